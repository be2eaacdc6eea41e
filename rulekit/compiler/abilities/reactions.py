"""Abilities in a hidden zone. The owner is asked whether they hold one or not, so asking tells nothing."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from rulekit.compiler.abilities.listeners import Listener, Listeners, Source
from rulekit.compiler.lower import attributes, choices, convert, sequences
from rulekit.compiler.lower.context import Context
from rulekit.compiler.lower.operands import Operand
from rulekit.compiler.lower.values import BOOL, Binding, Num
from rulekit.compiler.secrets.secrecy import Secrecy
from rulekit.diagnostics import Span
from rulekit.ir.expressions import table, within
from rulekit.language import syntax
from rulekit.model.data import Attribute, Code, Constant


def _conditions(cx: Context, attribute: Attribute) -> Attribute:
    """When each card can react: if its code is one `if` with no `else`, when that holds, and otherwise always."""
    values: dict[int, Constant | Code] = {}
    bodies: dict[int, syntax.Block] = {}
    for card, code in attribute.values.items():
        match code:
            case Code(body=[syntax.If(branches=[(test, _)], otherwise=[])]):
                body = bodies.setdefault(id(code.body), (syntax.Evaluate(test.span, test),))
                values[card] = condition = replace(code, body=body, span=test.span)
                cx.resolved.piece(condition, cx.resolved.piece(code).given)
            case _:
                values[card] = True
    return Attribute(f"if {attribute.name.partition(' ')[2]}", attribute.span, values)


def offer(
    listeners: Listeners,
    listener: Listener,
    arguments: Callable[[], Sequence[Operand]],
    use: Callable[[Num], None],
    span: Span,
) -> None:
    """Asks until the owner passes. Each card can be used once for one event."""
    cx, source = listeners.cx, listener.source
    zone, kind = listeners.zone(source, listener.instance), source.ability.kind
    used, span = sequences.NewList(cx, len(source.members)), source.ability.attribute.span or span
    used.widen(kind, 1, len(kind.members))
    with cx.loop(len(source.members) + 1):
        with cx.watching(passing_on=False) as secrecy, cx.inside(cx.purely("the `if` of a reaction", span)):
            sequences.note_contents(cx, zone)
            able = _able(listeners, listener, used, arguments())
        picked = cx.variable(0, 0, len(kind.members))
        with cx.inside(cx.scope.child()):
            cx.scope.names["the zone"] = Binding(zone, span)
            cx.scope.names["a card whose ability applies"] = Binding(able.done(distinct=True), span, secrecy)
            cx.scope.names["the card"] = Binding(Num(picked, kind), span, mutable=True)
            choices.choose(cx, _question(cx, source, span))
        cx.break_if(picked.eq(0))
        card = Num(within(picked, 1, picked.high), kind)
        used.add(card)
        use(card)
        cx.break_if(zone.size.eq(0))
    used.done()


def _able(
    listeners: Listeners, listener: Listener, used: sequences.NewList, arguments: Sequence[Operand]
) -> sequences.NewList:
    cx, source = listeners.cx, listener.source
    attribute, kind = source.ability.attribute, source.ability.kind
    conditions, span = cx.once((_conditions, attribute), lambda: _conditions(cx, attribute)), listeners.span
    able = sequences.NewList(cx, len(source.members))
    with cx.count(0, len(source.members)) as place:
        card = Num(cx.keep(table(source.members)[place]), kind)
        fits = cx.variable(listeners.holds(replace(listener, member=card)) > 0, 0, 1)
        with cx.count(0, within(used.length, 0, used.capacity)) as index:
            cx.assign(fits, fits & used.array[index].ne(card.expr))
        with cx.when(fits):
            holds = attributes.evaluate(
                cx, conditions, Operand(card, syntax.Name(span, "self"), Secrecy()), span, arguments
            )
            cx.assign(fits, convert.typed(cx, holds, BOOL, attribute.span or span).expr)
        able.add(card, fits)
    return able


def _question(cx: Context, source: Source, span: Span) -> syntax.Choose:
    """`choose: react(card in the zone) where its ability applies; pass`, in names that no rule can spell."""

    def name(text: str) -> syntax.Name:
        return syntax.Name(span, text)

    reacting = {zone.type for zone in cx.model.active if zone.visible != "all"}
    verb = "react" if len(reacting) == 1 and "react" not in cx.survey.verbs else f"react_{source.ability.kind.name}"
    applies = syntax.Comparison(span, (name("card"), name("a card whose ability applies")), (name("in"),))
    keep = (syntax.Assign(span, name("the card"), "=", name("card")),)
    react = syntax.Option(span, name(verb), (syntax.Clause(span, name("card"), name("the zone"), None),), applies, keep)
    return syntax.Choose(span, (react, syntax.Option(span, name("pass"), (), None, ())), False, False, None)
