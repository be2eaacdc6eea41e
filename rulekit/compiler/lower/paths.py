"""Which spaces are next to which, now that some paths open and close.

Where the conditions of a space's paths read only a few small variables, every answer is worked out before play, and the
variables index a table. Otherwise a function tests the conditions one by one.
"""

from collections.abc import Hashable
from dataclasses import dataclass
from itertools import accumulate, product
from math import prod

from rulekit.compiler.lower import calls, convert, endings, results, sequences
from rulekit.compiler.lower.context import Context
from rulekit.compiler.lower.operands import Operand
from rulekit.compiler.lower.values import Items, Num, Value
from rulekit.compiler.secrets.secrecy import Secrecy
from rulekit.diagnostics import Span
from rulekit.ir import walk
from rulekit.ir.expressions import TRUE, Array, Const, Expr, Load, Local, Storage, table, within
from rulekit.language import syntax
from rulekit.model.data import Code, Edge

_MOST_CASES = 256
_MOST_COLUMNS = 4
Slot = tuple[Array, int]


@dataclass(frozen=True)
class _Tables:
    """The list for a space is row `first[space] + sum((variable - its lowest value) * stride[space])`."""

    first: Array
    # For each variable that an answer can depend on: its array, and by space, its index and its stride.
    columns: list[tuple[Array, Array, Array]]
    # Rows are this far apart, or if that would waste much room, they lie end to end.
    starts: Array | int
    lengths: Array
    spaces: Array


def exits(cx: Context) -> list[list[Edge]]:
    """The edges that leave each space, by its number."""

    def make() -> list[list[Edge]]:
        found: list[list[Edge]] = [[] for _ in range(len(cx.model.space.members) + 1)]
        for edge in cx.model.edges:
            found[edge.start].append(edge)
        return found

    return cx.once(exits, make)


def is_fixed(cx: Context) -> bool:
    return cx.once(is_fixed, lambda: not any(edge.condition for edge in cx.model.edges))


def neighbours(cx: Context, space: Expr, span: Span, any_path: bool = False) -> Items:
    """The spaces one open path away, in the order in which the paths are written."""
    tables = cx.once((_Tables, any_path), lambda: _tabulate(cx, any_path))
    if not tables:
        callee = calls.Callee(neighbours, "neighbours", ["space"], lambda: _test_each(cx, span))
        argument = Operand(Num(space, cx.model.space), syntax.Name(span, "space"), Secrecy())
        with cx.inside(cx.purely("the `while` of a path", span)):
            found: Value = calls.invoke(cx, callee, [argument], span)
        assert isinstance(found, Items)
        return found
    row = tables.first[space]
    for array, indices, strides in tables.columns:
        row = row + (array[indices[space]] - array.low) * strides[space]
    row = cx.simple(within(row, 0, tables.lengths.size - 1))
    count = len(cx.model.space.members)
    start = row * tables.starts if isinstance(tables.starts, int) else tables.starts[row]
    return Items(tables.spaces, start, tables.lengths[row], cx.model.space, 1, count, distinct=True)


def around(cx: Context, space: Expr, span: Span) -> Items:
    """The neighbours. Where most spaces have equally many, the others repeat one, so that all loops are as long."""

    def make() -> tuple[int, Array] | None:
        rows = [list(dict.fromkeys(edge.end for edge in edges)) for edges in exits(cx)[1:]]
        most = max(map(len, rows))
        if not (is_fixed(cx) and all(rows) and most * len(rows) <= 1.4 * sum(map(len, rows))):
            return None
        return most, table(space for row in [rows[0], *rows] for space in (row + row[-1:] * most)[:most])

    if not (even := cx.once(around, make)):
        return neighbours(cx, space, span)
    return Items(even[1], space * even[0], Const(even[0]), cx.model.space, 1, len(cx.model.space.members))


def _plain_condition(cx: Context, code: Code) -> Expr | None:
    """A condition as one expression over fixed, public slots, if it is one."""
    with cx.capture() as statements, cx.watching(passing_on=False) as secrecy:
        condition = endings.holds(cx, code, "while", Local(1, cx.model.player_count))
    fixed = all(
        isinstance(part.index, Const) or part.array.storage is Storage.TABLE
        for part in walk.parts(condition)
        if isinstance(part, Load)
    )
    has_locals = any(isinstance(part, Local) for part in walk.parts(condition))
    return condition if fixed and not (statements or has_locals or secrecy.level) else None


def _slots(condition: Expr) -> list[Slot]:
    loads = (part for part in walk.parts(condition) if isinstance(part, Load))
    return [(load.array, load.index.low) for load in loads if load.array.storage is not Storage.TABLE]


def _is_open(condition: Expr, values: dict[Slot, int]) -> bool:
    def fill(part: Expr) -> Expr:
        return (
            Const(values[part.array, part.index.low])
            if isinstance(part, Load) and part.array.storage is not Storage.TABLE
            else part
        )

    return bool(walk.substitute(condition, fill).low)


def _tabulate(cx: Context, any_path: bool) -> _Tables | None:
    conditions: dict[Code | None, Expr] = {None: TRUE}
    for edge in cx.model.edges:
        if edge.condition and edge.condition not in conditions:
            if not (plain := TRUE if any_path else _plain_condition(cx, edge.condition)):
                return None
            conditions[edge.condition] = plain
    columns: dict[Hashable, tuple[Array, list[int], list[int]]] = {}
    rows: list[list[int]] = []
    first, spaces = [], exits(cx)
    for space, edges in enumerate(spaces):
        slots = list(dict.fromkeys(slot for edge in edges for slot in _slots(conditions[edge.condition])))
        ranges = [range(array.low, array.high + 1) for array, _ in slots]
        if prod(map(len, ranges)) > _MOST_CASES or len(rows) > 200_000:
            return None
        for place, (array, index) in enumerate(slots):
            key = array, sum(other is array for other, _ in slots[:place])
            _, indices, strides = columns.setdefault(key, (array, [0] * len(spaces), [0] * len(spaces)))
            indices[space], strides[space] = index, prod(map(len, ranges[place + 1 :]))
        first.append(len(rows))
        for case in product(*ranges):
            values = dict(zip(slots, case, strict=True))
            ends = (edge.end for edge in edges if not edge.condition or _is_open(conditions[edge.condition], values))
            rows.append(list(dict.fromkeys(ends)))
    if len(columns) > _MOST_COLUMNS:
        return None
    lengths = list(map(len, rows))
    stride = 1 << (max(lengths) - 1).bit_length()
    evenly = stride * len(rows) <= 6 * sum(lengths)
    flat = [space for row in rows for space in (row + [0] * (stride - len(row)) if evenly else row)]
    starts = stride if evenly else table(accumulate([0, *lengths[:-1]]))
    listed = [(array, table(indices), table(strides)) for array, indices, strides in columns.values()]
    return _Tables(table(first), listed, starts, table(lengths), table(flat))


def _test_each(cx: Context, span: Span) -> None:
    space = cx.scope.names["space"].value
    assert isinstance(space, Num)
    edges = [edge for own in exits(cx) for edge in own]
    codes = list(dict.fromkeys(edge.condition for edge in edges if edge.condition))
    number = {code: place for place, code in enumerate(codes, 1)}
    tests = table(number[edge.condition] if edge.condition else 0 for edge in edges)
    starts, total = [], 0
    for own in exits(cx):
        starts.append(total)
        total += len(own)
    found = sequences.NewList(cx, max(map(len, exits(cx))))
    start = cx.keep(table(starts)[space.expr])
    with cx.watching() as secrecy, cx.count(0, table(map(len, exits(cx)))[space.expr]) as step:
        test, is_open = cx.keep(tests[start + step]), cx.variable(1, 0, 1)

        def branch(low: int, stop: int) -> None:
            if stop - low == 1:
                cx.assign(is_open, endings.holds(cx, codes[low - 1], "while"))
                return
            middle = (low + stop) // 2
            with cx.capture() as below:
                branch(low, middle)
            with cx.capture() as above:
                branch(middle, stop)
            cx.branch(test < middle, below, above)

        with cx.when(test > 0):
            branch(1, len(codes) + 1)
        found.add(Num(table(edge.end for edge in edges)[start + step], cx.model.space), is_open)
    once = sequences.NewList(cx, found.capacity)
    sequences.distinct(cx, found.done(), span, lambda item: once.add(convert.scalar(item.value, span), item.guard))
    results.give(cx, once.done(distinct=True), span, secrecy)
