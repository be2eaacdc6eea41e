"""What can be told about the values in a counted loop before play."""

from rulekit.backends import memory
from rulekit.backends.native.optimiser import bits
from rulekit.backends.native.optimiser.scope import Scope, assigned
from rulekit.backends.native.optimiser.speculation import Unsuitable, safe
from rulekit.ir import statements as ir
from rulekit.ir import walk
from rulekit.ir.expressions import FALSE, OPERATIONS, Binary, Const, Expr, Load, Select, Storage, bare

_MIRRORED = {"==": "==", "!=": "!=", "<": ">", "<=": ">="}
_OPPOSITE = {"!=": "==", "<=": ">", ">=": "<"}


class Rounds:
    """`rounds` has every value that the counter can take."""

    def __init__(self, scope: Scope, loop: ir.For) -> None:
        self.known, self.loop = scope.known, loop
        self.rounds = range(loop.start.low, loop.stop.high)
        self.width = len(self.rounds)
        self._changing = assigned(loop.body) | scope.whole.written(loop.body)

    def column(self, value: Expr, given: dict[Expr, int] | None = None) -> list[int]:
        """The value in each round, of what depends on the counter, tables and the given values alone."""
        if given and value in given:
            return [given[value]] * self.width
        value = bare(value)
        if isinstance(value, Const):
            return [value.value] * self.width
        if value is self.loop.counter:
            return list(self.rounds)
        if isinstance(value, Load) and value.array.storage is Storage.TABLE:
            # An index is out of bounds only in a round that does not get this far.
            listed = value.array.values
            return [listed[at] if 0 <= at < len(listed) else 0 for at in self.column(value.index, given)]
        if isinstance(value, Binary) and (value.op != "<<" or value.right.high <= bits.MOST_BITS):
            return list(map(OPERATIONS[value.op], self.column(value.left, given), self.column(value.right, given)))
        if isinstance(value, Select):
            parts = (self.column(part, given) for part in (value.condition, value.then, value.otherwise))
            return [one if condition else other for condition, one, other in zip(*parts, strict=True)]
        raise Unsuitable

    def varies(self, value: Expr) -> bool:
        return any(part is self.loop.counter for part in walk.parts(value))

    def is_steady(self, value: Expr) -> bool:
        """Whether the loop changes nothing that a value depends on, but for its counter."""
        return not any((part.array if isinstance(part, Load) else part) in self._changing for part in walk.parts(value))

    def comparison(self, test: Expr) -> tuple[Load, str, Expr]:
        """A test as an entry of an array of bytes, a sign, and a byte that is the same in every round."""
        entry, sign, value = test, "!=", bare(FALSE)
        if isinstance(test, Binary) and test.op in _MIRRORED:
            mirrored = self.varies(test.right)
            entry, value = (bare(test.right), test.left) if mirrored else (bare(test.left), test.right)
            sign = _MIRRORED[test.op] if mirrored else test.op
        if not isinstance(entry, Load) or memory.width(entry.array) != 1 or self.varies(value):
            raise Unsuitable
        value = safe(value, self.known)
        if value.low < -128 or value.high > 127:
            raise Unsuitable
        return entry, sign, value


def scanned(first: Load, width: int, sign: str, value: Expr) -> Expr:
    # Where a test tells one end of the range from the rest, `==` does too, and the sets of a board can answer that.
    if isinstance(value, Const) and (sign, value.value) in ((">", first.array.low), ("<", first.array.high)):
        sign = "!="
    elif isinstance(value, Const) and (sign, value.value) in (("<=", first.array.low), (">=", first.array.high)):
        sign = "=="
    found = bits.scan(first, width, _OPPOSITE.get(sign, sign), value)
    return bits.others(found, width) if sign in _OPPOSITE else found
