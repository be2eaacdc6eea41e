"""Looks for a group of spaces, such as a line, of which all or any pass one test.

The spaces that pass are one bit set, and each group is a constant one. A fixed number of groups is tried, so that no
branch depends on how many there are. All the groups of a board are tried at once, by shifting the set.
"""

from functools import reduce

from rulekit.backends.native.optimiser import bits, loops
from rulekit.backends.native.optimiser.masks import Masks, Varies
from rulekit.backends.native.optimiser.scope import Scope
from rulekit.backends.native.optimiser.speculation import Unsuitable, clamped
from rulekit.ir import statements as ir
from rulekit.ir import walk
from rulekit.ir.expressions import FALSE, Binary, Const, Expr, Load, Local, binary

_MOST_TRIED = 24
_MOST_GROUPS = 2_000
_MOST_SHAPES = 8


def with_group_sets(scope: Scope, loop: ir.Statement) -> ir.Block | None:
    if not isinstance(loop, ir.For):
        return None
    fixed, tried = isinstance(loop.start, Const) and isinstance(loop.stop, Const), scope.profile.longest(loop)
    if tried < 2 or (tried > _MOST_TRIED and not fixed):
        return None
    if (width := loop.stop.high - loop.start.low) > _MOST_GROUPS:
        return None
    summary, target, op, condition = loops.verdict(scope, loop)
    negated = op == "and"
    while type(condition) is Binary and condition.op == "==" and condition.right is summary.values.false:
        condition, negated = condition.left, not negated
    if type(condition) is not Binary or condition.op not in ("and", "or"):
        return None
    rounds = Masks(summary, Const(loop.start.low), width)
    passing, groups = _sets(rounds, loops.chain(rounds.here(condition), condition.op))
    # All pass if none fails.
    if condition.op == "and":
        passing, negated = binary("^", passing, bits.full(passing.high.bit_length())), not negated
    spaces, first, count = rounds.keep(passing), Local(0, width), Local(0, width)
    if fixed and tried > _MOST_TRIED // 3 and (found := _by_shapes(spaces, groups, negated)):
        hit = reduce(lambda a, b: binary("|", a, b), found).ne(0)
        many = sum(map(bits.count, found), target + 0)
        return [*rounds.code, ir.Assign(target, {"or": target | hit, "and": target & ~hit, "+": many}[op])]
    if tried > _MOST_TRIED:
        return None
    listed = scope.whole.table(groups + [0] * (tried + 1))
    hits: Expr = FALSE
    for place in reversed(range(tried)):
        common = binary("&", spaces, listed[first + place])
        hits = hits * 2 + (common.eq(0) if negated else common.ne(0))
    hits = binary("&", hits, binary("<<", 1, clamped(count, 0, tried)) - 1)
    total = {"or": target | hits.ne(0), "and": target & hits.eq(0), "+": target + bits.count(hits)}[op]
    quick = [*rounds.code, ir.Assign(first, clamped(loop.start - loop.start.low, 0, width)), ir.Assign(target, total)]
    return [
        ir.Assign(count, binary("max", loop.stop - loop.start, 0)),
        ir.If(bits.expected(count <= tried, True), quick, [loop]),
    ]


def _by_shapes(spaces: Expr, groups: list[int], negated: bool) -> list[Expr]:
    """For each shape, the places from which a group has one of the spaces; or with `negated`, none."""
    anchors: dict[int, int] = {}
    for group in filter(None, groups):
        lowest = group & -group
        anchors[group // lowest] = anchors.get(group // lowest, 0) | lowest
    if len(anchors) > _MOST_SHAPES or sum(one.bit_count() for one in anchors.values()) < len(groups):
        return []
    found = []
    for shape, places in anchors.items():
        moved = (binary(">>", spaces, at) for at in range(shape.bit_length()) if shape >> at & 1)
        some = binary("&", reduce(lambda a, b: binary("|", a, b), moved), places)
        found.append(binary("^", some, places) if negated else some)
    return found


def _sets(rounds: Masks, tests: list[Expr]) -> tuple[Expr, list[int]]:
    """The entries of an array that pass, and for each round those that are tested. The tests must be alike."""
    comparisons = list(map(rounds.comparison, tests))
    entry, sign, value = comparisons[0]
    array = entry.array
    if len({(one.array, sign, walk.shape(value)) for one, sign, value in comparisons}) > 1:
        raise Unsuitable
    if array.size > bits.MOST_BITS or any(rounds.varies(test) is not Varies.BY_STATE for test in tests):
        raise Unsuitable
    case, found = rounds.columns(*(one.index for one, _, _ in comparisons))
    if not isinstance(case, Const):
        raise Unsuitable
    rows = zip(*(columns[case.value] for columns in found), strict=True)
    groups = [sum(1 << place for place in set(row) if 0 <= place < array.size) for row in rows]
    return bits.scan(Load(array, FALSE, 0, 0), array.size, sign, value), groups
