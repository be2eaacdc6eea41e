"""The categories of `end.score`. Their sum is the score of a player."""

from dataclasses import replace

from rulekit.compiler.lower import calls, endings, results, sequences
from rulekit.compiler.lower.context import Context
from rulekit.compiler.lower.operators import checked
from rulekit.compiler.lower.values import INT, Num
from rulekit.diagnostics import Span
from rulekit.ir.expressions import FALSE, Expr


def category(cx: Context, name: str, player: Expr) -> Expr:
    code = cx.model.end.score[name]

    def write() -> None:
        with cx.watching() as secrecy:
            points = sequences.rank(endings.look_at(cx, code, f"end.score.{name}"), code.span)
        results.give(cx, Num(points, INT), code.span, secrecy)

    with cx.inside(replace(cx.purely("`end.score`", code.span), me=player)):
        return sequences.rank(
            calls.invoke(cx, calls.Callee((category, name), name, [], write), [], code.span), code.span
        )


def total(cx: Context, player: Expr, span: Span) -> Expr:
    found: Expr = FALSE
    for name in cx.model.end.score:
        found = checked(cx, found + category(cx, name, player), span)
    return found
