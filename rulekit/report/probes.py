"""Works out, as a game goes on, how far its parts are turned and which of its paths are open."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, field

from rulekit.backends.interpreter import Interpreter
from rulekit.backends.machine import Faulted
from rulekit.compiler import Options, compile_model
from rulekit.diagnostics import Reporter
from rulekit.engine.views import secret_arrays
from rulekit.ir import walk
from rulekit.ir.program import Program
from rulekit.ir.statements import Status
from rulekit.ir.types import Kind
from rulekit.model.data import Attribute, Code, Model, PartCopy

Reading = tuple[Kind, Attribute]


@dataclass
class Pose:
    """A part or condition is missing if it is not known: it reads a secret, or cannot be worked out yet."""

    angles: dict[PartCopy, float] = field(default_factory=dict)
    open: dict[Code, bool] = field(default_factory=dict)


class Probes:
    """Plays along with a game of manual chance, to work out the board's code and some `readings` of attributes.

    Raises `RulesError` for a fault in one of them.
    """

    def __init__(self, model: Model, readings: Sequence[Reading] = ()) -> None:
        self._parts = {part: part.turned for part in model.parts if isinstance(part.turned, Code)}
        self._conditions = list(dict.fromkeys(edge.condition for edge in model.edges if edge.condition))
        codes = (*self._parts.values(), *self._conditions)
        self._machine = None
        asked: list[Code | Reading] = [*codes, *readings]
        self._entries = {one: f"probe {number}" for number, one in enumerate(asked)}
        self._secret: set[Code | Reading] = set()
        self.types: dict[Code | Reading, object] = {}
        if asked:
            reporter = Reporter()
            compiled = compile_model(model, reporter, Options(probes=codes, readings=tuple(readings)))
            reporter.raise_errors()
            assert compiled.program
            self._machine = Interpreter(compiled.program).start(0, manual=True)
            self._secret = {code for code, name in self._entries.items() if _reads_secrets(compiled.program, name)}
            self.types = {code: compiled.usage.probe_types.get(number) for number, code in enumerate(asked)}

    def copy(self) -> "Probes":
        twin = copy(self)
        twin._machine = self._machine and self._machine.copy()  # noqa: SLF001
        return twin

    def follow(self, answer: int) -> None:
        if self._machine:
            self._machine.step(answer)

    def value(self, code: Code | Reading, discreet: bool = False, *member: int) -> int | None:
        """None if it cannot be worked out now. With `discreet`, code that could read a secret is never run."""
        assert self._machine
        if self._machine.status == Status.FAULT or (discreet and code in self._secret):
            return None
        try:
            return self._machine.call(self._entries[code], *member)
        except Faulted:
            return None

    def pose(self, discreet: bool = False) -> Pose:
        codes = (*self._parts.values(), *self._conditions)
        values = {code: value for code in codes if (value := self.value(code, discreet)) is not None}
        return Pose(
            {part: values[code] for part, code in self._parts.items() if code in values},
            {code: bool(values[code]) for code in self._conditions if code in values},
        )


def _reads_secrets(program: Program, entry: str) -> bool:
    """Whether the result of one of `Program.entries` could depend on what some seat does not see."""
    hidden = {array for slots in program.variables for array in secret_arrays(slots)}
    functions = walk.reachable([program.entries[entry]])
    return any(array.size and array in hidden for function in functions for array in walk.arrays(function.body))
