"""Loops that only fill or copy a row. For those the C compiler would use string instructions, which start slowly."""

from typing import NamedTuple

from rulekit.backends.memory import width
from rulekit.ir import statements as ir
from rulekit.ir.expressions import Const, Expr, Load, bare, same

_FEWEST_ENTRIES = 24


class Row(NamedTuple):
    store: ir.Store
    # The entry that is copied, or 0.
    source: Expr


def row_of(loop: ir.For) -> Row | None:
    """If this loop fills the start of an array with 0, or with the start of another as wide."""
    match loop.body:
        case [ir.Store() as store]:
            source = bare(store.value)
        case [ir.Assign(local, value), ir.Store() as store] if same(store.value, local):
            source = bare(value)
        case _:
            return None
    if not (same(store.index, loop.counter) and loop.start.low == loop.start.high == 0):
        return None
    if loop.stop.high < _FEWEST_ENTRIES or loop.stop.low < 0:
        return None
    if isinstance(source, Load):
        alike = source.array is not store.array and width(source.array) == width(store.array)
        return Row(store, source) if alike and same(source.index, loop.counter) else None
    return Row(store, source) if isinstance(source, Const) and not source.value else None
