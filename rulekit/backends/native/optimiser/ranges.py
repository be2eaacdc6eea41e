"""A local list that the rules may assign to has room for any number. Here it gets the range of what is put in it."""

from dataclasses import replace

from rulekit.ir import statements as ir
from rulekit.ir import walk
from rulekit.ir.expressions import Array, Expr, Load, Storage


def with_narrow_lists(body: ir.Block) -> ir.Block:
    ends: dict[Array, tuple[int, int]] = {}
    for one in walk.statements(body):
        if isinstance(one, (ir.Store, ir.Append)) and one.array.storage is Storage.LOCAL:
            low, high = ends.get(one.array, (0, 0))
            ends[one.array] = min(low, one.value.low), max(high, one.value.high)
    narrow = {
        array: replace(array, low=max(low, array.low), high=min(high, array.high))
        for array, (low, high) in ends.items()
        if 2 * (high - low) < array.high - array.low
    }

    def entry(part: Expr) -> Expr:
        return narrow[part.array][part.index] if isinstance(part, Load) and part.array in narrow else part

    def change(one: ir.Statement) -> ir.Block:
        if isinstance(one, (ir.Store, ir.Append)) and one.array in narrow:
            one = replace(one, array=narrow[one.array])
        return [walk.renamed(one, entry)]

    return walk.rewrite(body, change) if narrow else body
