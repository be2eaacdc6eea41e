"""The one way in which chance decides."""

from rulekit.compiler.lower.context import Context
from rulekit.diagnostics import Span
from rulekit.ir import statements as ir
from rulekit.ir.actions import Outcomes
from rulekit.ir.expressions import Array, Expr
from rulekit.ir.types import Scalar


def outcomes(cx: Context, type: Scalar, values: list[tuple[int, ...]]) -> Outcomes:
    """Numbers for the outcomes of a new source of chance."""
    last = cx.outcomes[-1] if cx.outcomes else None
    cx.outcomes.append(Outcomes(type, values, last.first + len(last.values) if last else 0))
    return cx.outcomes[-1]


def pick(cx: Context, source: Outcomes, weights: Array, row: Expr, total: Expr, span: Span) -> Expr:
    """The index of an outcome, picked by one row of weights."""
    width = len(source.values)
    index = cx.local(0, width - 1)
    cx.add(ir.Chance(index, weights, row, width, total, source.first, cx.site("chance", span)))
    with cx.instrument(ir.Watch.EVENTS), cx.when(weights[row * width + index] < total):
        cx.add(ir.Emit(cx.site("outcome", span), (index + source.first,)))
    return index
