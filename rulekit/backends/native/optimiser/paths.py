"""A test of each space in one of many constant lists, such as a ray or the neighbours, on a board that fits a bit set.

The spaces that pass are one set, and the list is another. The lists lie in one table, so a second table has, for each
place in it, the exclusive or of the bits of all spaces before. Two of its entries give the set of any stretch.
"""

from itertools import accumulate
from operator import xor

from rulekit.backends.native.optimiser import bits, loops
from rulekit.backends.native.optimiser.masks import Masks
from rulekit.backends.native.optimiser.scope import Scope
from rulekit.backends.native.optimiser.speculation import Unsuitable, clamped
from rulekit.ir import statements as ir
from rulekit.ir import walk
from rulekit.ir.expressions import FALSE, Array, Binary, Const, Expr, Load, Storage, binary, same

_FEWEST_ROUNDS, _LARGEST_TABLE = 2, 4_000
# A table of spaces, where a list starts in it, and what to add to a space for its place in an array of this size.
Row = tuple[Array, Expr, int, int]


def with_path_sets(scope: Scope, loop: ir.Statement) -> ir.Block | None:
    if not (isinstance(loop, ir.For) and same(loop.start, FALSE) and scope.profile.longest(loop) >= _FEWEST_ROUNDS):
        return None
    if not {Storage.TABLE, Storage.POSITION} <= {one.storage for one in walk.arrays(loop.body)}:
        return None
    summary, target, op, test = loops.verdict(scope, loop)
    rounds, rows = Masks(summary, FALSE, loop.stop.high), set[Row]()
    passing = _passing(rounds, rounds.here(test), rows)
    if len(rows) != 1:
        return None
    ((spaces, start, shift, size),) = rows
    own = (1 << one + shift if 0 <= one + shift < size else 0 for one in spaces.values)
    before = scope.whole.table(accumulate(own, xor, initial=0))
    first, length = rounds.steady(start), rounds.keep(binary("max", loop.stop, 0))
    row = rounds.keep(binary("^", *(before[clamped(at, 0, spaces.size)] for at in (first, first + length))))
    hits = binary("&", passing, row)
    total = {"or": target | hits.ne(0), "and": target & hits.eq(row), "+": target + bits.count(hits)}[op]
    # A list that holds a space twice has fewer bits.
    return [*rounds.code, ir.If(bits.expected(bits.count(row).eq(length), True), [ir.Assign(target, total)], [loop])]


def _passing(rounds: Masks, test: Expr, rows: set[Row]) -> Expr:
    """The spaces of the whole board that pass a test. `rows` learns which of them the loop looks at."""
    if type(test) is Binary and test.op in ("and", "or"):
        parts = (_passing(rounds, part, rows) for part in (test.left, test.right))
        return rounds.keep(binary("&" if test.op == "and" else "|", *parts))
    entry, sign, value = rounds.comparison(test)
    array, space, shift = entry.array, entry.index, 0
    if type(space) is Binary and space.op == "+" and type(space.right) is Const:
        shift = space.right.value
        space = space.left
    if array.storage is not Storage.POSITION or array.size > bits.MOST_BITS or type(space) is not Load:
        raise Unsuitable
    start, rest = rounds.terms(space.index)
    if space.array.storage is not Storage.TABLE or space.array.size > _LARGEST_TABLE or rest is not rounds.lane:
        raise Unsuitable
    rows.add((space.array, start, shift, array.size))
    return rounds.keep(bits.scan(Load(array, FALSE, 0, 0), array.size, sign, value))
