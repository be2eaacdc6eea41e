"""What the functions of one C file share: their names, and those of the arrays."""

from dataclasses import dataclass, field

from rulekit.backends.memory import Memory, width
from rulekit.backends.native.emit.sets import Sets
from rulekit.backends.native.emit.sums import Sum
from rulekit.diagnostics import Span
from rulekit.ir import statements as ir
from rulekit.ir.expressions import Array, Local, Storage
from rulekit.ir.program import Program


def c_type(array: Array) -> str:
    return f"int{8 * width(array)}_t"


@dataclass
class Names:
    program: Program
    memory: Memory
    # The functions that have a fast form, and those of them whose fast form also serves for stepping.
    # One that is seldom called and never pauses may have only a stepping form.
    fast: set[ir.Function] = field(default_factory=set)
    shared: set[ir.Function] = field(default_factory=set)
    # The functions in which the game can stop, and those to write into their callers.
    halting: set[ir.Function] = field(default_factory=set)
    inlined: set[ir.Function] = field(default_factory=set)
    # The functions that the C compiler need not optimise.
    cold: set[ir.Function] = field(default_factory=set)
    # Whether the code checks every range that the IR claims.
    checked: bool = False
    # In a build that is to be timed: the places of labelled blocks, and all places by the numbers that the code notes.
    labels: dict[Local, Span] | None = None
    places: dict[Span, int] = field(default_factory=dict)
    # The arrays that are also kept as bit sets.
    sets: dict[Array, Sets] = field(default_factory=dict)
    # The sums that are kept up to date, and where.
    sums: dict[Sum, int] = field(default_factory=dict)
    # Optimised listings, for choices of stepping functions on a machine that watches nothing.
    listings: dict[ir.Choose, ir.Call] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.listers = {call.function for call in self.listings.values()}
        self.tables: dict[Array, str] = {}
        self.faces: dict[tuple[Array, int], Array] = {}
        self.scanned: set[Array] = set()
        self._functions: dict[ir.Function, int] = {}
        self._fields = {one: f"g->{one.storage.name[0].lower()}.a{n}" for n, one in enumerate(self.memory.arrays)}

    def function(self, function: ir.Function, stepping: bool) -> str:
        letter = "f" if function in (self.shared if stepping else self.fast) else "s"
        return f"{letter}{self._functions.setdefault(function, len(self._functions))}"

    def array(self, array: Array) -> str:
        if array.storage is Storage.TABLE:
            return self.tables.setdefault(array, f"T{len(self.tables)}")
        return self._fields[array]

    def _sums_of(self, array: Array) -> list[tuple[Sum, tuple[str, str, str]]]:
        own = (one for one in self.sums if one.array is array)
        return [(one, (f"g->sets[{self.sums[one]}]", self.array(array), self.array(one.terms))) for one in own]

    def storing(self, array: Array) -> list[str]:
        """What keeps the sets and sums of an array in step, before `to` is stored at `at`."""
        sets = [self.sets[array].storing(self.array(array))] if array in self.sets else []
        return sets + [one.storing(*names) for one, names in self._sums_of(array)]

    def working_out(self, array: Array) -> list[str]:
        """What works them out afresh."""
        sets = self.sets[array].working_out(self.array(array)) if array in self.sets else []
        return sets + [one.working_out(*names) for one, names in self._sums_of(array)]

    def declaration(self, array: Array, name: str) -> str:
        return f"{c_type(array)} {name}[{array.size}{' + SCAN_ROOM' * (array in self.scanned)}]"
