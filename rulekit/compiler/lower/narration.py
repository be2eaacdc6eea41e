"""`say`, and the events that carry values to a seat."""

from collections.abc import Sequence

from rulekit.compiler.cards import knowledge
from rulekit.compiler.lower import convert, sequences
from rulekit.compiler.lower.context import Context
from rulekit.compiler.lower.values import INT, Items, Stream, Value, Zone
from rulekit.compiler.secrets.secrecy import Secrecy
from rulekit.diagnostics import Span
from rulekit.ir import statements as ir
from rulekit.ir.expressions import Expr
from rulekit.ir.program import Listed
from rulekit.ir.types import Kind, Scalar
from rulekit.language import syntax


def tell(cx: Context, kind: str, span: Span, text: str, audience: Expr, values: Sequence[tuple[Value, Span]]) -> None:
    """Emits an event whose text has a `{}` for each value."""
    types: list[Scalar | Listed] = []
    numbers, lists = [audience], []
    for value, place in values:
        if isinstance(value, Items | Stream | Zone):
            lists.append(sequences.listed(cx, value, place))
            types.append(Listed(lists[-1].type or INT))
            numbers.append(lists[-1].length)
        else:
            found = convert.scalar(value, place)
            types.append(found.type or Kind("none"))
            numbers.append(found.expr)
    with cx.instrument(ir.Watch.EVENTS):
        for items in lists:
            with cx.count(0, items.length) as index:
                cx.add(ir.Emit(cx.site("item", span), (items.at(index),)))
        cx.add(ir.Emit(cx.site(kind, span, text, *types), tuple(numbers)))


def say(cx: Context, node: syntax.Say) -> None:
    cx.act(node.span, "`say`")
    listener = None
    with cx.inside(cx.purely("the text of `say`", node.span)):
        if node.to:
            listener = convert.present(
                cx, convert.typed(cx, cx.value(node.to), cx.model.player, node.to.span), node.to.span
            )
        values = []
        for part in node.parts:
            if not isinstance(part, str):
                with cx.watching() as secrecy, cx.reporter.recovering():
                    value = cx.value(part)
                    values.append(
                        (sequences.copy(cx, value, part.span) if isinstance(value, Stream | Zone) else value, part.span)
                    )
                _warn_of_leak(cx, secrecy, listener, part.span)
    text = "".join(part.replace("{", "{{").replace("}", "}}") if isinstance(part, str) else "{}" for part in node.parts)
    tell(cx, "say", node.span, text, knowledge.bit(listener) if listener else cx.everyone, values)


def _warn_of_leak(cx: Context, secrecy: Secrecy, listener: Expr | None, span: Span) -> None:
    def check() -> None:
        if not secrecy.shown and not (listener and secrecy.only(listener)):
            hint = (
                'Reveal it on purpose with `show(...)` on the line before, or tell its owner only: `say "..." to me`.'
            )
            cx.reporter.report(span, "W701", "this tells a secret to players who cannot see it", hint)

    cx.later.append(check)
