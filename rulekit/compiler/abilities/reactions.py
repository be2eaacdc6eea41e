"""Abilities in a hidden zone. The owner is asked whether they hold one or not, so asking tells nothing."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import takewhile

from rulekit.compiler.abilities.listeners import Listener, Listeners, Source
from rulekit.compiler.cards import zones
from rulekit.compiler.lower import attributes, choices, convert, sequences
from rulekit.compiler.lower.context import Context
from rulekit.compiler.lower.operands import Operand
from rulekit.compiler.lower.values import BOOL, Binding, Num, Zone
from rulekit.compiler.secrets.secrecy import Secrecy
from rulekit.diagnostics import Span
from rulekit.ir.expressions import TRUE, Expr, Late, table, within
from rulekit.language import syntax
from rulekit.language.outline import outline
from rulekit.model.data import Attribute, Code, Constant


def _conditions(cx: Context, attribute: Attribute, public: bool = False) -> Attribute:
    """When each card can react: if its code is one `if` with no `else`, when that holds, and otherwise always.

    With `public`, only the first terms of the condition count, as far as they plainly read no secret.
    """
    values: dict[int, Constant | Code] = dict.fromkeys(attribute.values, True)
    bodies: dict[int, syntax.Block] = {}
    for card, code in attribute.values.items():
        match code:
            case Code(body=[syntax.If(branches=[(test, _)], otherwise=[])]):
                if kept := _public_start(cx, test) if public else test:
                    body = bodies.setdefault(id(code.body), (syntax.Evaluate(test.span, kept),))
                    values[card] = condition = replace(code, body=body, span=test.span)
                    cx.resolved.piece(condition, cx.resolved.piece(code).given)
    return Attribute(f"if {attribute.name.partition(' ')[2]}", attribute.span, values)


def _public_start(cx: Context, test: syntax.Expression) -> syntax.Expression | None:
    hidden = {variable.name for variable in cx.model.variables if variable.visible != "all"}
    terms = test.operands if isinstance(test, syntax.Logic) and test.operator == "and" else (test,)
    kept = tuple(takewhile(lambda term: not (own := outline(term)).calls and not own.names & hidden, terms))
    return syntax.Logic(test.span, "and", kept) if kept[1:] else kept[0] if kept else None


def _anyone_could(listeners: Listeners, source: Source, arguments: Sequence[Operand]) -> Expr:
    """False where all can tell that no card of the deck could react."""
    cx, attribute = listeners.cx, source.ability.attribute
    conditions = cx.once((_anyone_could, attribute), lambda: _conditions(cx, attribute, public=True))
    if any(conditions.values[card] is True for card in source.members):
        return TRUE
    found = cx.variable(0, 0, 1)
    with cx.watching(passing_on=False) as secrecy, cx.count(0, len(source.members)) as place:
        card = Num(cx.keep(table(source.members)[place]), source.ability.kind)
        cx.assign(found, found | _holds(listeners, conditions, card, arguments))
    return found | Late(lambda: secrecy.level is not None, 0, 1)


def _holds(listeners: Listeners, conditions: Attribute, card: Num, arguments: Sequence[Operand]) -> Expr:
    cx, span = listeners.cx, listeners.span
    with cx.inside(cx.purely("the `if` of a reaction", conditions.span or span)):
        value = attributes.evaluate(
            cx, conditions, Operand(card, syntax.Name(span, "self"), Secrecy()), span, arguments
        )
    return convert.typed(cx, value, BOOL, conditions.span or span).expr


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
    zone = replace(zone, owner=zone.owner and cx.scope.me)
    used, span = sequences.NewList(cx, len(source.members)), source.ability.attribute.span or span
    used.widen(kind, 1, len(kind.members))
    with cx.loop(len(source.members) + 1):
        cx.break_if(~_anyone_could(listeners, source, arguments()))
        with cx.watching(passing_on=False) as secrecy:
            sequences.note_contents(cx, zone)
            able = _able(listeners, source, zone, used, arguments())
        picked = cx.variable(0, 0, len(kind.members))
        with cx.inside(cx.scope.child()), cx.watching(passing_on=False):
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
    listeners: Listeners, source: Source, zone: Zone, used: sequences.NewList, arguments: Sequence[Operand]
) -> sequences.NewList:
    cx = listeners.cx
    attribute, kind = source.ability.attribute, source.ability.kind
    conditions = cx.once((_conditions, attribute), lambda: _conditions(cx, attribute))
    able = sequences.NewList(cx, len(source.members))
    with cx.count(0, len(source.members)) as place:
        card = Num(cx.keep(table(source.members)[place]), kind)
        fits = cx.variable(zones.copies(cx, zone, card.expr) > 0, 0, 1)
        with cx.count(0, within(used.length, 0, used.capacity)) as index:
            cx.assign(fits, fits & used.array[index].ne(card.expr))
        with cx.when(fits):
            cx.assign(fits, _holds(listeners, conditions, card, arguments))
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
