"""A chain of look-ups in constant tables, such as `me.at.board.last`, becomes one look-up."""

from rulekit.backends.native.optimiser import bits
from rulekit.backends.native.optimiser.scope import Scope
from rulekit.ir import statements as ir
from rulekit.ir import walk
from rulekit.ir.expressions import Array, Binary, Const, Expr, Load, Select, Storage, Within, bare, table

_MOST_ENTRIES = 2_048


def with_joined_tables(scope: Scope, statement: ir.Statement) -> ir.Block:
    return [walk.with_operands(scope.descend(statement), lambda value: _joined(value, scope.whole.joined))]


def _joined(value: Expr, made: dict[tuple[Array, Array, int], Array]) -> Expr:
    if isinstance(value, Within):
        return Within(_joined(value.value, made), value.low, value.high)
    if isinstance(value, Select):
        return Select(*(_joined(part, made) for part in (value.condition, value.then, value.otherwise)))
    if isinstance(value, Binary):
        # The first entry of a scan stands for a whole row.
        left = value.left if value.op in bits.SCANS.values() else _joined(value.left, made)
        return Binary(value.op, left, _joined(value.right, made), value.low, value.high)
    if not isinstance(value, Load):
        return value
    index = _joined(value.index, made)
    inner, offset = bare(index), 0
    if isinstance(inner, Binary) and inner.op == "+" and isinstance(inner.right, Const):
        offset, inner = inner.right.value, bare(inner.left)
    outer = value.array
    if not (isinstance(inner, Load) and outer.storage is inner.array.storage is Storage.TABLE):
        return Load(outer, index, value.low, value.high)
    if inner.array.size > _MOST_ENTRIES:
        return Load(outer, index, value.low, value.high)
    key = outer, inner.array, offset
    if key not in made:
        # Play never gets to an entry that leads out of bounds.
        made[key] = table(outer.values[min(max(at + offset, 0), outer.size - 1)] for at in inner.array.values)
    return Load(made[key], inner.index, value.low, value.high)
