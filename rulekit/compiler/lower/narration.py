"""`say`, and the events that carry values to a seat."""

from collections.abc import Sequence

from rulekit.compiler.cards import knowledge
from rulekit.compiler.lower import convert, sequences
from rulekit.compiler.lower.context import Context
from rulekit.compiler.lower.values import INT, Items, Num, Stream, Value, Zone
from rulekit.compiler.secrets.secrecy import Secrecy
from rulekit.diagnostics import Span
from rulekit.ir import statements as ir
from rulekit.ir.expressions import Const, Expr
from rulekit.ir.program import Listed
from rulekit.ir.types import Kind, Scalar, domain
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
    cx.act(node.span, "`say`", undoable=True)
    listener = None
    with cx.inside(cx.purely("the text of `say`", node.span)):
        if node.to:
            listener = convert.present(
                cx, convert.typed(cx, cx.value(node.to), cx.model.player, node.to.span), node.to.span
            )
        text, values = "", list[tuple[Value, Span]]()
        for part in node.parts:
            if isinstance(part, str):
                text += part.replace("{", "{{").replace("}", "}}")
                continue
            with cx.watching() as secrecy, cx.reporter.recovering():
                holes, found = spoken(cx, cx.value(part), part.span)
                text, values = text + holes, values + found
            _warn_of_leak(cx, secrecy, listener, part.span)
    if not cx.scope.trial:
        tell(cx, "say", node.span, text, knowledge.bit(listener) if listener else cx.everyone, values)


def spoken(cx: Context, value: Value, span: Span) -> tuple[str, list[tuple[Value, Span]]]:
    """A text with a `{}` for each part of a value, and the parts. Amounts read "2 wood, 0 stone"."""
    if isinstance(value, Items) and value.axis:
        members = domain(value.axis)
        parts = [(Num(value.at(member - 1), INT), Num(Const(member), value.axis)) for member in members]
        return ", ".join(["{} {}"] * len(members)), [(part, span) for pair in parts for part in pair]
    return "{}", [(sequences.copy(cx, value, span) if isinstance(value, Stream | Zone) else value, span)]


def _warn_of_leak(cx: Context, secrecy: Secrecy, listener: Expr | None, span: Span) -> None:
    def check() -> None:
        if not secrecy.shown and not (listener and secrecy.only(listener)):
            hint = (
                'Reveal it on purpose with `show(...)` on the line before, or tell its owner only: `say "..." to me`.'
            )
            cx.reporter.report(span, "W701", "this tells a secret to players who cannot see it", hint)

    cx.later.append(check)
