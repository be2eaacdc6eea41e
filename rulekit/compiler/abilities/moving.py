"""Abilities that listen for the move of a card: `after move(card, from hand, to board)`."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from rulekit.compiler.abilities import events
from rulekit.compiler.abilities.listeners import Listeners
from rulekit.compiler.cards import sight
from rulekit.compiler.lower import calls
from rulekit.compiler.lower.context import Context
from rulekit.compiler.lower.layout import layout
from rulekit.compiler.lower.operands import Operand
from rulekit.compiler.lower.values import BOOL, INT, Num, Value, Zone
from rulekit.compiler.secrets.secrecy import Secrecy
from rulekit.diagnostics import Span
from rulekit.ir.expressions import FALSE, TRUE, Const, Expr, select, within
from rulekit.ir.types import bounds
from rulekit.language import syntax
from rulekit.model import resolve_type
from rulekit.model.abilities import zones_named
from rulekit.model.data import MOVE, Ability, Code

# Moves one card between the zones, given the card if it is named, whether it goes under, and its depth if it has one.
Mover = Callable[[Zone, Zone, Expr | None, Expr, Expr | None], Expr]


def listening(cx: Context, source: Zone, target: Zone) -> Sequence[Ability]:
    """The abilities for a move between these zones. Cards listen for their own deck, unless they name another."""
    if MOVE not in cx.model.abilities:
        return ()
    ends = {"from": source.variable, "to": target.variable}

    def applies(ability: Ability, code: object) -> bool:
        assert isinstance(code, Code)
        deck = code.parameters[0].type if code.parameters else None
        named = [(ends[one.name.text], one.type) for one in code.parameters[1:] if one.type]
        is_own = all(any(zone.type is ability.kind for zone in zones_named(cx.model, node)) for _, node in named)
        own = ability.kind if ability.kind in layout(cx).decks and is_own else source.kind
        if (resolve_type(deck, cx.model) if deck else own) is not source.kind:
            return False
        return all(zone in zones_named(cx.model, node) for zone, node in named)

    def narrowed(ability: Ability) -> Ability | None:
        values = {member: code for member, code in ability.attribute.values.items() if applies(ability, code)}
        narrow = replace(ability, attribute=replace(ability.attribute, values=values))
        return cx.once((listening, ability, *values), lambda: narrow) if values else None

    return cx.once((listening, *ends.values()), lambda: list(filter(None, map(narrowed, cx.model.abilities[MOVE]))))


def move(
    cx: Context,
    source: Zone,
    target: Zone,
    card: Expr | None,
    under: Expr,
    depth: Expr | None,
    span: Span,
    mover: Mover,
) -> Expr:
    """Gives the card, or `none` if the move is cancelled. Before it, a card that is yet to be drawn is `none`."""
    kind, node = source.kind, syntax.Name(span, "card")
    may_be_named = card is not None or 0 in events.changeable_by(cx, listening(cx, source, target))

    def perform(arguments: list[Operand]) -> Value:
        named, one, other, beneath, at = (argument.value for argument in arguments)
        assert isinstance(named, Num) and isinstance(beneath, Num) and isinstance(at, Num)
        assert isinstance(one, Zone) and isinstance(other, Zone)
        sight.note_move(cx, one, other, card is not None)
        cx.act(span, "a move")
        goes_under, result = beneath.expr if under.high else FALSE, cx.variable(0, 0, bounds(kind)[1])
        is_drawn = named.expr.eq(0) if may_be_named else TRUE
        if card is None:
            with cx.when(is_drawn):
                cx.assign(result, mover(one, other, None, goes_under, at.expr if depth else None))
        else:
            cx.fail_if(is_drawn, span, "E603", "an ability has changed the card to `none`", "Use `cancel`.")
        if may_be_named:
            with cx.when(~is_drawn):
                cx.assign(result, mover(one, other, within(named.expr, 1, result.high), goes_under, None))
        return Num(within(result, 1, result.high), kind)

    def moved(listeners: Listeners, value: Value) -> tuple[list[Operand], Expr]:
        assert isinstance(value, Num)
        ends = [calls.parameter(cx, name, span) for name in ("from", "to")]
        left, arrived = (end.value for end in ends)
        assert isinstance(left, Zone) and isinstance(arrived, Zone)
        entry: Expr = Const(-1)
        visible = [own for own in listeners.sources if not own.is_hidden]
        # A card that listens where it arrives hears of the move there.
        staying = {member for own in visible if own.holder is arrived.variable for member in own.members}
        for own in visible:
            if own.holder is left.variable and (leaving := set(own.members) - staying):
                hears = listeners.hears(own.only(leaving) if staying else own, value.expr)
                entry = cx.keep(select(hears, listeners.entry(own, left.instance, value.expr), -1))
        return [Operand(value, node, Secrecy(cx.reading)), *ends], entry

    event = events.Event(
        (move, source.variable, target.variable, card is None, depth is None, bool(under.high)),
        "move",
        ("card", "from", "to", "goes under", "its depth"),
        listening(cx, source, target),
        perform,
        result=lambda: kind,
        moved=moved,
    )
    values = (Num(card or FALSE, kind), source, target, Num(under, BOOL), Num(depth or FALSE, INT))
    with cx.watching(passing_on=False) as secret:
        if card is not None:
            sight.note_move(cx, source, target, True)
    cx.unshow(target.slots)
    unused, cx.unused = cx.unused, None
    result = events.run(
        cx, event, [Operand(value, node, secret if value is values[0] else Secrecy()) for value in values], span
    )
    cx.unused = unused
    assert isinstance(result, Num)
    return result.expr if events.can_be_cancelled(cx, event.abilities) else within(result.expr, 1, result.expr.high)
