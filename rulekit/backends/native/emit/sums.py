"""Sums over a whole array that each store keeps up to date. Like the bit sets, they lie beside the position."""

from collections.abc import Iterable
from typing import NamedTuple

from rulekit.ir import statements as ir
from rulekit.ir import walk
from rulekit.ir.expressions import Array, Binary, Expr, Load


class Sum(NamedTuple):
    """As `bits.kept_sum` has it."""

    array: Array
    terms: Array

    def storing(self, total: str, array: str, terms: str) -> str:
        """Before `to` is stored at `at`."""
        row = f"({terms} + at * {self.array.high + 1})"
        return f"{total} += (int64_t){row}[to] - {row}[{array}[at]];"

    def working_out(self, total: str, array: str, terms: str) -> str:
        term = f"(int64_t){terms}[i * {self.array.high + 1} + {array}[i]]"
        return f"{total} = 0; for (int i = 0; i < {self.array.size}; i++) {total} += {term};"


def sum_of(value: Expr) -> Sum | None:
    match value:
        case Binary(op="kept_sum", left=Load(array=array), right=Load(array=terms)):
            return Sum(array, terms)
    return None


def kept(bodies: Iterable[ir.Block], first: int) -> dict[Sum, int]:
    """Each sum, and its place in `Machine.sets`, from `first` on."""
    parts = (part for body in bodies for one in walk.statements(body) for part in walk.parts(*walk.operands(one)))
    return {one: place for place, one in enumerate(dict.fromkeys(filter(None, map(sum_of, parts))), first)}
