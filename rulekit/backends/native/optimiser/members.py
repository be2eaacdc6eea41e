"""A list that a loop searches time and again, as in `card in cards`, becomes the bit set of its items before the loop.

Whether it holds all or any of a constant list, such as the cards of a meld, is then one test against a constant set.
"""

from contextlib import suppress

from rulekit.backends.native.optimiser import bits, loops
from rulekit.backends.native.optimiser.masks import Masks
from rulekit.backends.native.optimiser.scope import Scope
from rulekit.backends.native.optimiser.speculation import Unsuitable
from rulekit.ir import statements as ir
from rulekit.ir import walk
from rulekit.ir.expressions import FALSE, Array, Binary, Const, Expr, Load, Local, Storage, bare, binary, same

_FEWEST_SEARCHES = 4
_LONGEST_ROW = 64


def with_member_sets(scope: Scope, outer: ir.Statement) -> ir.Block | None:
    if not isinstance(outer, ir.For):
        return None
    held: dict[tuple[Array, object], Local] = {}
    before: ir.Block = []
    tests: dict[Local, ir.Statement] = {}
    often = _FEWEST_SEARCHES * scope.profile.runs(outer)
    if not often and outer.stop.low - outer.start.high < _FEWEST_SEARCHES:
        return None
    for loop in walk.statements(outer.body):
        if isinstance(loop, ir.For) and scope.profile.runs(loop) >= often and _may_search(loop):
            with suppress(Unsuitable):
                target, array, wanted = _search(scope, loop)
                length = _before(scope, outer, loop.stop)
                if array in scope.usage.of(outer).written:
                    continue
                if (key := (array, walk.shape(length))) not in held:
                    held[key], place = Local(0, bits.full(array.high + 1)), Local(0, array.size - 1)
                    adding = ir.Assign(held[key], binary("|", held[key], binary("<<", 1, array[place])))
                    before += ir.Assign(held[key], FALSE), ir.For(place, FALSE, length, [adding], loop.span)
                tests[loop.counter] = ir.Assign(target, target | held[key].has_bit(wanted))

    def change(one: ir.Statement) -> ir.Block:
        return [tests.get(one.counter, one) if isinstance(one, ir.For) else one]

    return [*before, *walk.rewrite([outer], change)] if tests else None


def _may_search(loop: ir.For) -> bool:
    parts = (part for one in loop.body for part in walk.parts(*walk.operands(one)))
    return same(loop.start, FALSE) and any(_is_item(part, loop) for part in parts)


def _is_item(value: Expr, loop: ir.For) -> bool:
    if not (type(value) is Load and bare(value.index) is loop.counter and value.array.storage is not Storage.TABLE):
        return False
    return value.array.low >= 0 and value.array.high < bits.MOST_BITS - 1 and not isinstance(loop.stop, Const)


def _search(scope: Scope, loop: ir.For) -> tuple[Local, Array, Expr]:
    """The flag that a loop sets if a list holds a value; that list; and the value."""
    summary, target, op, test = loops.verdict(scope, loop)
    if op == "or" and type(test) is Binary and test.op == "==":
        for item, wanted in (test.left, test.right), (test.right, test.left):
            plain = type(wanted) in (Local, Const) and wanted not in summary.unknown and wanted is not loop.counter
            if (
                type(item) is Load
                and _is_item(item, loop)
                and plain
                and 0 <= wanted.low <= wanted.high < bits.MOST_BITS
            ):
                return target, item.array, wanted
    raise Unsuitable


def _before(scope: Scope, outer: ir.For, length: Expr) -> Expr:
    """The length of a list as it can be read before a loop, which must leave it alone."""
    length, written = bare(length), scope.usage.of(outer).written
    sources = [one for one in walk.statements([outer]) if walk.assigned(one) is length]
    if len(sources) == 1 and isinstance(sources[0], ir.Assign) and length not in scope.usage.of(outer).shared:
        return _before(scope, outer, sources[0].value)
    if type(length) is Local and not sources and all(array.length is not length for array in written):
        return length
    lasting = type(length) is Load and length.array.storage is Storage.POSITION and length.array not in written
    if lasting and isinstance(length, Load) and isinstance(length.index, Const):
        return length.array[length.index]
    raise Unsuitable


def with_row_sets(scope: Scope, loop: ir.Statement) -> ir.Block | None:
    if not (isinstance(loop, ir.For) and 2 <= (width := loop.stop.high - loop.start.low) <= _LONGEST_ROW):
        return None
    parts = (part for one in loop.body for part in walk.parts(*walk.operands(one)))
    if not isinstance(loop.start, Const) or not any(type(part) is Binary and part.op == ">>" for part in parts):
        return None
    summary, target, op, test = loops.verdict(scope, loop)
    lacking = op == "and"
    while type(test) is Binary and test.op == "==" and test.right is summary.values.false:
        test, lacking = test.left, not lacking
    match test:
        case Binary(op="&", left=Binary(op=">>", left=held, right=item), right=Const(value=1)) if op != "+":
            rounds = Masks(summary, loop.start, width)
        case _:
            return None
    running = summary.values.binary("<", loop.counter, loop.stop)
    case, (items, flags) = rounds.columns(rounds.here(item), rounds.here(running))
    rows = ({one for one, runs in zip(*row, strict=True) if runs} for row in zip(items, flags, strict=True))
    row = rounds.by_case(case, (sum(1 << one for one in row if 0 <= one < bits.MOST_BITS) for row in rows))
    common = binary("&", rounds.steady(rounds.here(held)), row)
    hit = common.ne(row) if lacking else common.ne(0)
    return [*rounds.code, ir.Assign(target, target | hit if op == "or" else target & ~hit)]
