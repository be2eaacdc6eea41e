"""Zones: counting their cards, looking at them, and shuffling them.

A pile is a row of places, bottom first. Shuffling decides nothing: it empties the places and counts their cards as
loose, and chance picks a loose card for an empty place when that place is first needed.
"""

from dataclasses import replace

from rulekit.compiler.cards import knowledge, sharing, sight
from rulekit.compiler.cards.copies import in_hand, of_deck
from rulekit.compiler.lower import chance, convert, narration, sequences
from rulekit.compiler.lower.context import Context
from rulekit.compiler.lower.layout import layout
from rulekit.compiler.lower.values import INT, Num, Place, Value, Zone
from rulekit.compiler.secrets import hidden_branches
from rulekit.diagnostics import Span
from rulekit.ir import statements as ir
from rulekit.ir.expressions import FALSE, TRUE, Const, Expr, select
from rulekit.ir.types import Kind, domain
from rulekit.model.data import Variable


def of_game(cx: Context, variable: Variable) -> Zone:
    return Zone(variable, layout(cx).slots[variable], FALSE, None)


def copies(cx: Context, zone: Zone, card: Expr) -> Expr:
    """How often a card lies in a zone. A copy that is in play lies only in its own."""
    if (own := of_deck(cx, zone.kind)) and card.high > len(zone.kind.members):
        card = cx.simple(card)
        plainly, where = copies(cx, zone, own.face(card)), own.where(card)
        exactly = where.eq(own.number(zone)) if in_hand(cx, zone) else select(where.eq(0), plainly, 0)
        return select(card > len(zone.kind.members), exactly, plainly)
    counted = zone.slots.counts[zone.count_index(card)]
    if zone.slots.shape == "hand":
        return counted
    total = cx.variable(counted, 0, counted.high)
    with cx.count(0, zone.size) as place:
        cx.assign(total, total + zone.slots.values[zone.place_index(place)].eq(card))
    return total


def name_of(home: Zone | Place, span: Span) -> tuple[str, list[tuple[Value, Span]]]:
    """What players call a zone or variable: a text with a `{}` for its owner and each index, and those values."""
    indices: list[tuple[Value, Span]] = []
    rest = home.instance
    for axis in reversed(home.slots.axes):
        values = domain(axis)
        indices.insert(0, (Num(rest % len(values) + values.start, convert.general(axis)), span))
        rest //= len(values)
    return ("{}'s " if home.slots.owner else "") + home.slots.name + "[{}]" * len(home.variable.per), indices


def name_of_place(pile: Zone, depth: Expr, span: Span) -> tuple[str, list[tuple[Value, Span]]]:
    name, values = name_of(pile, span)
    if depth.low == depth.high == 0:
        return f"the top card of {name}", values
    return f"card {{}} from the top of {name}", [(Num(depth + 1, INT), span), *values]


def pick_loose(cx: Context, zone: Zone, span: Span) -> Expr:
    """Chance picks one of the cards that have no place. It stays where it is."""
    kind: Kind = zone.kind
    source = cx.once((chance, kind), lambda: chance.outcomes(cx, kind, [(card,) for card in domain(kind)]))
    total = zone.size if zone.slots.shape == "hand" else zone.slots.loose[zone.instance]
    return chance.pick(cx, source, zone.slots.counts, zone.instance, total, span) + 1


def take_loose(cx: Context, zone: Zone, card: Expr) -> None:
    cx.increase(zone.slots.counts, zone.count_index(card), -1)
    if zone.slots.shape == "pile":
        cx.increase(zone.slots.loose, zone.instance, -1)


def with_inner_places(cx: Context) -> set[Variable]:
    """The piles in which a card can have its place between shuffled ones."""
    return cx.once(with_inner_places, set)


def look(cx: Context, pile: Zone, depth: Expr, span: Span) -> Num:
    """The card so far below the top of a pile, or `none`."""
    deciding = hidden_branches.way_here(cx)
    deciding.rise(None if isinstance(depth, Const) else cx.reading.level)
    sequences.note_contents(cx, pile)
    card, place = cx.variable(0, 0, len(pile.kind.members)), cx.keep(pile.size - 1 - depth)
    with cx.when((place >= 0) & (depth >= 0)):
        cx.assign(card, pile.slots.values[pile.place_index(place)])
        if cx.scope.pure:
            _refuse_if_shuffled(cx, pile, cx.scope.pure[0], span)
        else:
            cx.effects += 1
            if depth.high > 0:
                with_inner_places(cx).add(pile.variable)
            with cx.when(sight.is_shuffled(cx, pile) & card.eq(0)):
                cx.assign(card, pick_loose(cx, pile, span))
                take_loose(cx, pile, card)
                cx.store(pile.slots.values, pile.place_index(place), card)
                _tell_turned_up(cx, pile, place, depth, span)
            with cx.instrument(ir.Watch.KNOWLEDGE), cx.when(sight.is_shuffled(cx, pile)):
                knowledge.of(cx, pile.kind).looked(pile, place, sight.audience(cx, pile), deciding)
    cx.has_secrets |= not cx.scope.pure and pile.slots.visible != "all"
    return Num(card, pile.kind, reveal=knowledge.Peek(cx, pile, place, depth, card))


def _refuse_if_shuffled(cx: Context, pile: Zone, where: str, span: Span) -> None:
    message = f"chance picks the cards of the shuffled pile `{pile.slots.name}`, which it cannot do in {where}"
    hint = (
        "Move the card to another zone first, or look at it in a phase and keep it in a variable. "
        "If the pile is never meant to be shuffled, give it `shuffled: false`."
    )
    cx.later.append(
        lambda: cx.reporter.report(span, "E305", message, hint) if pile.variable in layout(cx).lazy else None
    )


def _tell_turned_up(cx: Context, pile: Zone, place: Expr, depth: Expr, span: Span) -> None:
    if sight.audience(cx, pile).high:
        name, values = name_of_place(pile, depth if depth.high == 0 else pile.size - 1 - place, span)
        card = Num(pile.slots.values[pile.place_index(place)], pile.kind)
        narration.tell(cx, "show", span, f"{name} is {{}}", sight.audience(cx, pile), [*values, (card, span)])


def refill_of(cx: Context, zone: Zone) -> Zone | None:
    if not (other := zone.variable.refill):
        return None
    source = of_game(cx, other)
    if not isinstance(other.owner, Kind):
        return source
    each = zone.slots.sizes.size // len(other.owner.members)
    instance = zone.instance if source.slots.sizes.size == zone.slots.sizes.size else zone.instance // each
    return replace(source, instance=instance, owner=zone.owner)


def is_spent(cx: Context, zone: Zone) -> Expr:
    """Whether no card can be taken from a zone, even with its `refill`."""
    source = refill_of(cx, zone)
    return (zone.size + source.size if source else zone.size).eq(0)


def shuffle(cx: Context, pile: Zone, sources: list[Zone], span: Span) -> None:
    """Shuffles a pile, with all cards of some other zones. None of those may be in play."""
    sight.note_shuffle(cx, pile)
    cx.moves += 1
    cx.add(sharing.call(cx, _loosen, [pile], lambda own: _loosen(cx, own)))
    before = cx.keep(pile.size)
    for source in sources:
        apart = source.instance.ne(pile.instance) if source.slots is pile.slots else TRUE
        with cx.when(apart & (source.size > 0)):
            if source.slots.shape == "pile":
                cx.add(sharing.call(cx, _loosen, [source], lambda own: _loosen(cx, own)))
            cx.add(sharing.call(cx, _pour, [source, pile], lambda one, other: _pour(cx, one, other)))
            cx.emit(cx.site("gather", span, "", source.slots, pile.slots), source.instance, pile.instance)
    with cx.instrument(ir.Watch.KNOWLEDGE):
        knowledge.of(cx, pile.kind).shuffled(pile)
    with cx.when(pile.size.eq(before)):
        cx.emit(cx.site("shuffle", span, "", pile.slots), pile.instance)


def _loosen(cx: Context, pile: Zone) -> None:
    slots = pile.slots
    with cx.count(0, pile.size) as place:
        card = cx.keep(slots.values[pile.place_index(place)])
        with cx.when(card.ne(0)):
            cx.increase(slots.counts, pile.count_index(card), 1)
            cx.store(slots.values, pile.place_index(place), 0)
    cx.store(slots.loose, pile.instance, pile.size)


def _pour(cx: Context, source: Zone, pile: Zone) -> None:
    with cx.instrument(ir.Watch.KNOWLEDGE):
        knowledge.of(cx, pile.kind).poured(source, pile)
    with cx.count(1, len(pile.kind.members) + 1) as card:
        cx.increase(pile.slots.counts, pile.count_index(card), source.slots.counts[source.count_index(card)])
        cx.store(source.slots.counts, source.count_index(card), 0)
    cx.increase(pile.slots.sizes, pile.instance, source.size)
    cx.store(pile.slots.loose, pile.instance, pile.size)
    cx.store(source.slots.sizes, source.instance, 0)
    if source.slots.shape == "pile":
        cx.store(source.slots.loose, source.instance, 0)
