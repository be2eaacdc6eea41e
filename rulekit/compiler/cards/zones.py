"""Cards moving between zones.

A pile is a row of places, bottom first. Shuffling decides nothing: it empties the places and counts their cards as
loose, and chance picks a loose card for an empty place when that place is first needed.
"""

from collections.abc import Callable
from dataclasses import replace

from rulekit.compiler.cards import knowledge
from rulekit.compiler.lower import chance, sequences
from rulekit.compiler.lower.context import Context
from rulekit.compiler.lower.layout import layout
from rulekit.compiler.lower.values import Num, Zone
from rulekit.compiler.secrets.secrecy import NOBODY, Level
from rulekit.diagnostics import Span
from rulekit.ir import statements as ir
from rulekit.ir.expressions import FALSE, Const, Expr, Late, Local, binary, same, within
from rulekit.ir.types import Kind, domain
from rulekit.model.data import Variable


def of_game(cx: Context, variable: Variable) -> Zone:
    cx.model.used.add(variable)
    return Zone(variable, layout(cx).slots[variable], FALSE, None)


def copies(cx: Context, zone: Zone, card: Expr) -> Expr:
    """How often a card lies in a zone."""
    counted = zone.slots.counts[zone.count_index(card)]
    if zone.slots.shape == "hand":
        return counted
    total = cx.variable(counted, 0, counted.high)
    with cx.count(0, zone.size) as place:
        cx.assign(total, total + zone.slots.values[zone.place_index(place)].eq(card))
    return total


def _is_lazy(cx: Context, pile: Zone) -> Expr:
    return Late(lambda: pile.variable in layout(cx).lazy, 0, 1)


def _pick_loose(cx: Context, zone: Zone, span: Span) -> Expr:
    """Chance takes one of the cards that have no place."""
    kind, slots = zone.kind, zone.slots
    source = cx.once((chance, kind), lambda: chance.outcomes(cx, kind, [(card,) for card in domain(kind)]))
    total = zone.size if slots.shape == "hand" else slots.loose[zone.instance]
    card = chance.pick(cx, source, slots.counts, zone.instance, total, span) + 1
    cx.increase(slots.counts, zone.count_index(card), -1)
    if slots.shape == "pile":
        cx.increase(slots.loose, zone.instance, -1)
    return card


def look(cx: Context, pile: Zone, depth: Expr, span: Span) -> Num:
    """The card so far below the top of a pile, or `none`."""
    sequences.note_contents(cx, pile)
    card, place = cx.variable(0, 0, len(pile.kind.members)), cx.keep(pile.size - 1 - depth)
    with cx.when((place >= 0) & (depth >= 0)):
        cx.assign(card, pile.slots.values[pile.place_index(place)])
        if pure := cx.scope.pure:
            message = (
                f"chance picks the cards of the shuffled pile `{pile.slots.name}`, which it cannot do in {pure[0]}"
            )
            hint = (
                "Move the card to another zone first, or look at it in a phase and keep it in a variable. "
                "If the pile is never meant to be shuffled, give it `shuffled: false`."
            )
            cx.later.append(
                lambda: cx.reporter.report(span, "E305", message, hint) if pile.variable in layout(cx).lazy else None
            )
        else:
            cx.effects += 1
            with cx.when(_is_lazy(cx, pile) & card.eq(0)):
                cx.assign(card, _pick_loose(cx, pile, span))
                cx.store(pile.slots.values, pile.place_index(place), card)
                with cx.instrument(ir.Watch.KNOWLEDGE):
                    if pile.slots.visible == "owner":
                        knowledge.of(cx, pile.kind).peeked(pile, place, knowledge.audience(cx, pile))
    if pile.slots.visible == "all":
        return Num(card, pile.kind)
    cx.has_secrets |= not cx.scope.pure

    def reveal(watchers: Expr) -> None:
        with cx.when(card.ne(0) & (place < pile.size)), cx.when(pile.slots.values[pile.place_index(place)].eq(card)):
            knowledge.of(cx, pile.kind).peeked(pile, place, watchers)

    return Num(card, pile.kind, reveal=reveal)


def who_sees(cx: Context, source: Zone, target: Zone) -> Level:
    """Who surely sees a card that moves. Of two owners, `me` is preferred."""
    if "all" in (source.slots.visible, target.slots.visible):
        return None
    owners = [end.owner for end in (target, source) if end.owner and end.slots.visible == "owner"]
    return next((owner for owner in owners if same(owner, cx.scope.me)), owners[0] if owners else NOBODY)


def refill(cx: Context, zone: Zone, span: Span) -> None:
    """Shuffles its `refill` into a pile that is empty."""
    if other := zone.variable.refill:
        source = of_game(cx, other)
        if isinstance(other.owner, Kind):
            each = zone.slots.sizes.size // len(other.owner.members)
            instance = zone.instance if source.slots.sizes.size == zone.slots.sizes.size else zone.instance // each
            source = replace(source, instance=instance, owner=zone.owner)
        with cx.when(zone.size.eq(0)), cx.when(source.size > 0):
            shuffle(cx, zone, [source], span)


def move(cx: Context, source: Zone, target: Zone, card: Expr | None, under: Expr, span: Span) -> Expr:
    """Moves the given card; or else the top card of a pile, or a random one of a hand. Gives the card."""
    aware = knowledge.of(cx, source.kind)
    cx.moves += 1
    cx.unshow(target.slots)
    watchers = binary("|", knowledge.audience(cx, source), knowledge.audience(cx, target))
    cx.has_secrets |= who_sees(cx, source, target) is not None and not same(watchers, cx.everyone)
    name, slots = source.slots.name, source.slots
    knew = cx.local(0, cx.everyone.value)
    if card is None:
        refill(cx, source, span)
        hint = "Give the pile a `refill`, test `len(...) > 0` first, or allow a short draw with `up_to=`."
        cx.fail_if(source.size.eq(0), span, "E604", f"`{name}` has no card left to take", hint)
    if slots.shape == "hand":
        if card is None:
            card = _pick_loose(cx, source, span)
        else:
            _require(cx, slots.counts[source.count_index(card)].eq(0), source, card, span)
            cx.increase(slots.counts, source.count_index(card), -1)
        with cx.instrument(ir.Watch.KNOWLEDGE):
            cx.assign(knew, 0)
    else:
        card = _take_top(cx, source, knew, span) if card is None else _take_named(cx, source, card, knew, span)
    cx.increase(slots.sizes, source.instance, -1)
    if target.slots.shape == "hand":
        cx.increase(target.slots.counts, target.count_index(card), 1)
    else:
        place = cx.variable(target.size, 0, target.slots.capacity - 1)
        with cx.when(under):
            with cx.count(0, target.size) as step:
                _shift(cx, target, target.size - 1 - step, target.size - step)
            cx.assign(place, 0)
        cx.store(target.slots.values, target.place_index(place), card)
        with cx.instrument(ir.Watch.KNOWLEDGE):
            aware.set_who_knows(target, place, binary("|", watchers, knew))
    cx.increase(target.slots.sizes, target.instance, 1)
    with cx.instrument(ir.Watch.KNOWLEDGE):
        aware.moved(source, target, card, watchers, knew)
    cx.emit(cx.site("move", span, "", slots, target.slots), source.instance, target.instance, card, watchers)
    return card


def _require(cx: Context, missing: Expr, zone: Zone, card: Expr, span: Span) -> None:
    text, hint = f"`{zone.slots.name}` does not hold the card {{}}", "Test `card in zone` first."
    cx.fail_if(missing, span, "E604", text, hint, Num(card, zone.kind))


def _take_top(cx: Context, pile: Zone, knew: Local, span: Span) -> Expr:
    top = within(pile.size - 1, 0, pile.slots.capacity - 1)
    card = cx.variable(pile.slots.values[pile.place_index(top)], 0, len(pile.kind.members))
    with cx.when(_is_lazy(cx, pile) & card.eq(0)):
        cx.assign(card, _pick_loose(cx, pile, span))
    _vacate(cx, pile, top, knew)
    return within(card, 1, card.high)


def _take_named(cx: Context, pile: Zone, card: Expr, knew: Local, span: Span) -> Expr:
    """Takes the topmost placed copy of a card, or else a loose one, and closes the gap."""
    slots = pile.slots
    found, gap = cx.variable(-1, -1, slots.capacity - 1), cx.variable(-1, -1, slots.capacity - 1)
    with cx.count(0, pile.size) as place:
        for wanted, result in ((card, found), (Const(0), gap)):
            with cx.when(slots.values[pile.place_index(place)].eq(wanted)):
                cx.assign(result, place)
    with cx.when(found < 0):
        _require(cx, slots.counts[pile.count_index(card)].eq(0), pile, card, span)
        cx.increase(slots.counts, pile.count_index(card), -1)
        cx.increase(slots.loose, pile.instance, -1)
        cx.assign(found, gap)
    _vacate(cx, pile, within(found, 0, found.high), knew)
    with cx.count(found + 1, pile.size) as place:
        _shift(cx, pile, place, place - 1)
    cx.store(slots.values, pile.place_index(pile.size - 1), 0)
    with cx.instrument(ir.Watch.KNOWLEDGE):
        knowledge.of(cx, pile.kind).set_who_knows(pile, pile.size - 1, 0)
    return card


def _vacate(cx: Context, pile: Zone, place: Expr, knew: Local) -> None:
    aware = knowledge.of(cx, pile.kind)
    cx.store(pile.slots.values, pile.place_index(place), 0)
    with cx.instrument(ir.Watch.KNOWLEDGE):
        cx.assign(knew, aware.who_knows(pile, place))
        aware.set_who_knows(pile, place, 0)


def _shift(cx: Context, pile: Zone, start: Expr, end: Expr) -> None:
    aware = knowledge.of(cx, pile.kind)
    cx.store(pile.slots.values, pile.place_index(end), pile.slots.values[pile.place_index(start)])
    with cx.instrument(ir.Watch.KNOWLEDGE):
        aware.set_who_knows(pile, end, aware.who_knows(pile, start))


def shuffle(cx: Context, pile: Zone, sources: list[Zone], span: Span) -> None:
    """Shuffles a pile, with all cards of some other zones."""
    layout(cx).lazy.add(pile.variable)
    cx.moves += 1
    _call(cx, "loosen", [pile], lambda own: _loosen(cx, own))
    before = cx.keep(pile.size)
    for source in sources:
        apart = source.instance.ne(pile.instance) if source.slots is pile.slots else Const(1)
        with cx.when(apart & (source.size > 0)):
            if source.slots.shape == "pile":
                _call(cx, "loosen", [source], lambda own: _loosen(cx, own))
            _call(cx, "pour", [source, pile], lambda one, other: _pour(cx, one, other))
            cx.emit(cx.site("gather", span, "", source.slots, pile.slots), source.instance, pile.instance)
    with cx.when(pile.size.eq(before)):
        cx.emit(cx.site("shuffle", span, "", pile.slots), pile.instance)


def _call(cx: Context, name: str, zones: list[Zone], write: Callable[..., None]) -> None:
    """Calls a helper that all instances of these zones share."""

    def body(*instances: Expr) -> None:
        each = [max(zone.slots.sizes.size // cx.model.player_count, 1) for zone in zones]
        write(
            *(
                replace(zone, instance=instance, owner=zone.owner and instance // count + 1)
                for zone, instance, count in zip(zones, instances, each, strict=True)
            )
        )

    function = cx.helper((name, *(zone.slots for zone in zones)), [(0, z.slots.sizes.size - 1) for z in zones], body)
    cx.call(function, *(zone.instance for zone in zones))


def _loosen(cx: Context, pile: Zone) -> None:
    slots = pile.slots
    with cx.instrument(ir.Watch.KNOWLEDGE):
        knowledge.of(cx, pile.kind).unplaced(pile)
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
