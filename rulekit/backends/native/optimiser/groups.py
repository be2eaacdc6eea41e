"""Looks for a group of spaces, such as a line, of which all or any pass one test.

The spaces that pass are one bit set, and each group is a constant one. A fixed number of groups is tried, so that no
branch depends on how many there are.
"""

from rulekit.backends.native.optimiser import bits, loops
from rulekit.backends.native.optimiser.effects import Kind, effects
from rulekit.backends.native.optimiser.rounds import Rounds, scanned
from rulekit.backends.native.optimiser.scope import Scope
from rulekit.backends.native.optimiser.speculation import Unsuitable, clamped
from rulekit.ir import statements as ir
from rulekit.ir import walk
from rulekit.ir.expressions import FALSE, Binary, Expr, Load, Local, bare, binary, table

_MOST_TRIED = 24
_MOST_GROUPS = 2_000


def with_group_sets(scope: Scope, loop: ir.Statement) -> ir.Block | None:
    if not isinstance(loop, ir.For) or not 2 <= (tried := scope.profile.longest(loop)) <= _MOST_TRIED:
        return None
    rounds = Rounds(scope, loop)
    if rounds.width > _MOST_GROUPS:
        return None
    found = effects(scope.whole, loop.body, scope.private(loop.body))
    results = loops.results_of(found)
    if len(results) != 1 or any(one.kind is Kind.FAIL for one in found):
        return None
    condition, negated = bare(results[0].condition), False
    if isinstance(condition, Binary) and condition.op == "==" and condition.right.low == condition.right.high == 0:
        condition, negated = bare(condition.left), True
    if not isinstance(condition, Binary) or condition.op not in ("and", "or") or not rounds.is_steady(condition):
        return None
    passing, groups = _sets(rounds, _chain(condition, condition.op))
    # All pass if none fails.
    if condition.op == "and":
        passing, negated = bits.others(passing, passing.high.bit_length()), not negated
    spaces, first, count = Local(0, passing.high), Local(0, rounds.width), Local(0, rounds.width)
    listed = table(groups + [0] * (tried + 1))
    hits: Expr = FALSE
    for place in reversed(range(tried)):
        common = binary("&", spaces, listed[first + place])
        hits = hits * 2 + (common.eq(0) if negated else common.ne(0))
    hits = bits.both(hits, binary("<<", 1, clamped(count, 0, tried)) - 1, tried)
    quick = [
        ir.Assign(spaces, passing),
        ir.Assign(first, clamped(loop.start - rounds.rounds.start, 0, rounds.width)),
        loops.result(results[0], hits),
    ]
    return [
        ir.Assign(count, binary("max", loop.stop - loop.start, 0)),
        ir.If(bits.expected(count <= tried, True), quick, [loop]),
    ]


def _chain(value: Expr, op: str) -> list[Expr]:
    value = bare(value)
    return _chain(value.left, op) + _chain(value.right, op) if isinstance(value, Binary) and value.op == op else [value]


def _sets(rounds: Rounds, tests: list[Expr]) -> tuple[Expr, list[int]]:
    """The entries of an array that pass, and for each round those that are tested. The tests must be alike."""
    comparisons = list(map(rounds.comparison, tests))
    entry, sign, value = comparisons[0]
    array = entry.array
    if len({(one.array, sign, walk.shape(value)) for one, sign, value in comparisons}) > 1:
        raise Unsuitable
    if array.size > bits.MOST_BITS:
        raise Unsuitable
    columns = [rounds.column(one.index) for one, _, _ in comparisons]
    groups = [sum(1 << place for place in set(row) if 0 <= place < array.size) for row in zip(*columns, strict=True)]
    return scanned(Load(array, FALSE, 0, 0), array.size, sign, value), groups
