"""Several expressions in a row, evaluated left to right."""

from collections.abc import Iterable
from dataclasses import dataclass

from rulekit.compiler.lower import sequences
from rulekit.compiler.lower.context import Context
from rulekit.compiler.lower.values import Value
from rulekit.compiler.secrets.secrecy import Secrecy
from rulekit.diagnostics import Span
from rulekit.language import syntax


@dataclass(frozen=True, eq=False)
class Operand:
    value: Value
    node: syntax.Expression
    secrecy: Secrecy

    @property
    def span(self) -> Span:
        return self.node.span


def lower_all(cx: Context, nodes: Iterable[syntax.Expression], passing_on: bool = True) -> list[Operand]:
    """Lowers expressions. One that a later one could change is saved first."""
    lowered = []
    for node in nodes:
        with cx.capture() as code, cx.watching(passing_on) as secrecy:
            lowered.append((code, Operand(cx.value(node), node, secrecy), cx.effects))
    result = []
    for code, operand, effects in lowered:
        cx.code += code
        result.append(operand if effects == cx.effects else saved(cx, operand))
    return result


def saved(cx: Context, operand: Operand) -> Operand:
    """An operand as it is now, whatever later statements change."""
    with cx.watching(passing_on=False) as secrecy:
        secrecy.follow(operand.secrecy)
        return Operand(sequences.frozen(cx, operand.value, operand.span), operand.node, secrecy)
