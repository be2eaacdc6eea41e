"""Boards and hands kept as bit sets too: the set of an array's entries that hold a value, for one or a few values.

Scanning an array just after a store to it stalls the processor, and a board is looked at just after each move. The
sets are no part of a position. They are worked out whenever play is taken up, and each store keeps them in step.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from rulekit.backends.memory import width
from rulekit.backends.native.optimiser import bits
from rulekit.ir import statements as ir
from rulekit.ir import walk
from rulekit.ir.expressions import FALSE, Array, Binary, Const, Expr, Load, Storage

_MOST_VALUES = 8
_FEWEST_ENTRIES = 5
_MOST_WORDS = 48


@dataclass(frozen=True)
class Sets:
    """Where the sets of one array lie in `Machine.sets`: one for each of `values`."""

    array: Array
    values: range
    first: int

    @property
    def words(self) -> int:
        return -(-self.array.size // 64)

    @property
    def stop(self) -> int:
        return self.first + len(self.values) * self.words

    def _of(self, value: object) -> str:
        return f"(g->sets + {self.first}" + (f" + {value} * {self.words})" if len(self.values) > 1 else ")")

    def answers(self, scan: Binary) -> bool:
        return scan.op == bits.SCANS["=="] and _wanted(self.array, scan.right) in (self.values, *_singles(self.values))

    def scan(self, first: str, value: str, width: int) -> str:
        found = f"bits_from({self._of(value)}, {first}, {width}, {self.words})"
        if first == "0LL" and width == self.array.size and self.words == 1:
            found = f"(int64_t){self._of(value)}[0]"
        return f"({found} ^ low_bits({width}, 0) * !{value})" if _is_truth(self.array) else found

    def storing(self, name: str) -> str:
        """Before `to` is stored at `at`."""
        word = "[at >> 6]" if self.words > 1 else "[0]"
        if len(self.values) == 1:
            only = self.values[0]
            differs = f"{name}[at] ^ to" if _is_truth(self.array) else f"({name}[at] == {only}) != (to == {only})"
            return f"{self._of(only)}{word} ^= (uint64_t)({differs}) << (at & 63);"
        return " ".join(f"{self._of(one)}{word} ^= 1ULL << (at & 63);" for one in (f"{name}[at]", "to"))

    def working_out(self, name: str) -> list[str]:
        first, size = f"(int8_t *)g + offsetof(Machine, {name.removeprefix('g->')})", self.array.size
        return [
            f"{self._of(value)}[{at // 64}] = bytes_equal({first} + {at}, {value}, {min(size - at, 64)});"
            for value in self.values
            for at in range(0, size, 64)
        ]


def _is_truth(array: Array) -> bool:
    return (array.low, array.high) == (0, 1)


def _singles(values: range) -> list[range]:
    return [range(value, value + 1) for value in values]


def _wanted(array: Array, value: Expr) -> range | None:
    """The values whose sets it takes to tell which entries equal this one. For truths, one set tells both."""
    if not array.low <= value.low <= value.high <= array.high:
        return None
    if _is_truth(array):
        return range(1, 2)
    if isinstance(value, Const):
        return range(value.value, value.value + 1)
    return range(array.high + 1) if array.low >= 0 and array.high < _MOST_VALUES else None


def kept(bodies: Iterable[ir.Block]) -> dict[Array, Sets]:
    """The arrays to keep sets of."""
    wanted: dict[Array, range] = {}
    for statement in (statement for body in bodies for statement in walk.statements(body)):
        for part in walk.parts(*walk.operands(statement)):
            if isinstance(part, Binary) and part.op == bits.SCANS["=="] and isinstance(part.left, Load):
                array = part.left.array
                values = _wanted(array, part.right) if part.high.bit_length() >= _FEWEST_ENTRIES else None
                if values and wanted.setdefault(array, values) != values:
                    wanted[array] = _wanted(array, array[FALSE]) or wanted[array]
    found, first = {}, 0
    for array, values in wanted.items():
        sets = Sets(array, values, first)
        if array.storage is Storage.POSITION and width(array) == 1 and sets.stop - first <= _MOST_WORDS:
            found[array], first = sets, sets.stop
    return found
