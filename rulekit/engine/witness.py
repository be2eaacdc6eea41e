"""How a game began, and a second machine that plays it again with its eyes open.

A `State` keeps no events and no record of who saw what, which makes stepping quick. A witness catches up with it when
a log, a seat's knowledge or a guess is wanted.
"""

from collections.abc import Sequence
from copy import copy
from typing import NamedTuple

from rulekit.backends.machine import Event, Machine
from rulekit.engine.histories import Recollection
from rulekit.engine.narration import Narrator
from rulekit.engine.rules import Rules
from rulekit.engine.views import View, as_text, build_view, pause_of
from rulekit.ir.expressions import Array, Storage
from rulekit.ir.program import TURNS
from rulekit.ir.statements import Status, Watch

EVERYTHING = Watch.EVENTS | Watch.KNOWLEDGE


def _beside(rules: Rules) -> list[Array]:
    return [array for array in rules.program.arrays if array.storage is not Storage.POSITION]


class Origin(NamedTuple):
    """The chance stream that a game starts with. A guess starts from a `snapshot` in place of the setup."""

    stream: int
    manual: bool
    # The position, and the contents of each array beside it.
    snapshot: tuple[bytes, tuple[list[int], ...]] | None = None
    # For a saved game that is played on: its choices and outcomes, which end at a choice. Then the stream takes over.
    opening: tuple[int, ...] = ()
    # For a guess that is a whole history: the choices and outcomes that led to its snapshot.
    past: tuple[int, ...] | None = None

    @classmethod
    def at(cls, rules: Rules, machine: Machine, stream: int, manual: bool) -> "Origin":
        return cls(stream, manual, (machine.position(), tuple(map(machine.read, _beside(rules)))))

    def start(self, rules: Rules, watch: Watch) -> Machine:
        if self.opening:
            machine = rules.start(0, True, watch)
            for answer in self.opening:
                machine.step(answer)
            machine.set_chance(self.stream, self.manual)
            return machine
        machine = rules.start(self.stream, self.manual, watch)
        if self.snapshot:
            position, contents = self.snapshot
            for array, values in zip(_beside(rules), contents, strict=True):
                for index, (old, new) in enumerate(zip(machine.read(array), values, strict=True)):
                    if old != new:
                        machine.write(array, index, new)
            machine.set_chance(self.stream, self.manual)
            machine.restore(position)
            machine.take_events()
        return machine


MANUAL = Origin(0, manual=True)


class Witness:
    """With `remembering`, it also keeps each seat's knowledge: its events, and how its view changed at each choice."""

    def __init__(self, rules: Rules, origin: Origin, remembering: bool) -> None:
        self.rules, self.remembering = rules, remembering
        self.machine = origin.start(rules, EVERYTHING)
        self.turns_before = self.machine.read(rules.program.counters)[TURNS] if origin.snapshot else 0
        self.steps = 0
        self._past, self.recollections = origin.past if origin.snapshot else (), dict[int, Recollection]()
        self.events: list[Event] = []
        # The places in `events` of the choices that had only one option.
        self.forced: set[int] = set()
        # For each seat: its last view, and all that it knew then.
        self._memories: list[tuple[View | None, str]] = [(None, "")] * rules.program.players if remembering else []
        self._remembered, self._turns = 0, self.turns_before
        self._look()

    def copy(self) -> "Witness":
        twin = copy(self)
        twin.machine, twin.events, twin.forced = self.machine.copy(), self.events.copy(), self.forced.copy()
        twin.recollections = {seat: one.copy() for seat, one in self.recollections.items()}
        return twin

    def recollection(self, seat: int) -> Recollection | None:
        """The histories that fit what a seat has noticed, if the game has clues and a known beginning."""
        if self._past is None or not self.rules.program.has_clues:
            return None
        if seat not in self.recollections:
            self.recollections[seat] = Recollection(self.rules, seat)
        told = ((self.rules.program.sites[site].kind, values) for site, values in self.events)
        answers = (values[kind == "choice"] for kind, values in told if kind in ("choice", "outcome"))
        self.recollections[seat].follow((*self._past, *answers))
        return self.recollections[seat]

    def follow(self, history: Sequence[int]) -> None:
        for answer in history[self.steps :]:
            if self.machine.status == Status.CHOICE and len(self.machine.options()) == 1:
                self.forced |= {len(self.events)}
            self.machine.step(answer)
            self.steps += 1
            self._look()

    def knowledge(self, seat: int) -> str:
        return self._memories[seat][1] + self._news(seat)[0]

    def _news(self, seat: int) -> tuple[str, int]:
        narrator = Narrator(self.rules, seat, self._turns, exact=True)
        return "".join(f"{line}\n" for line in narrator.tell(self.events[self._remembered :])), narrator.turns

    def _look(self) -> None:
        self.events += self.machine.take_events()
        # Whether chance pauses can depend on hidden cards, so nobody looks then.
        if not self.remembering or self.machine.status == Status.CHANCE:
            return
        memories: list[tuple[View | None, str]] = []
        turns = self._turns
        for seat, (last, known) in enumerate(self._memories):
            view, (news, turns) = build_view(self.rules.program, self.machine, seat), self._news(seat)
            changes = [
                f"{name}={as_text(value)}" for name, value in view.items() if not last or last.get(name, ...) != value
            ]
            place = ".".join(map(str, pause_of(view)))
            memories.append(
                (view, f"{known}{news}p{seat + 1} sees at {place}: {' '.join(changes)}\n{self._more(view)}")
            )
        self._memories, self._remembered, self._turns = memories, len(self.events), turns

    def _more(self, view: View) -> str:
        """What a seat learns beside its view: who won, and options that could depend on what it does not see."""
        program, machine = self.rules.program, self.machine
        if machine.status != Status.CHOICE:
            return f"ended as {Status(machine.status).name.lower()}, winners {machine.read(program.winners)[0]:b}\n"
        if view.player != view.seat or not program.has_secrets:
            return ""
        return f"may choose: {', '.join(map(str, machine.named(self.rules.vocabulary.choices)))}\n"
