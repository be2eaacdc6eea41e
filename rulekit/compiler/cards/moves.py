"""A card moves in two steps, each a function that all rules share.

The first, one for each zone, settles which card it is and changes nothing else. The second, one for each pair of zones,
moves it. That is the single place for whatever follows from a move: its event, and what the seats learn.
"""

from dataclasses import replace

from rulekit.compiler.cards import knowledge, sight, zones
from rulekit.compiler.lower import chance
from rulekit.compiler.lower.context import Context
from rulekit.compiler.lower.layout import layout
from rulekit.compiler.lower.values import Num, Zone
from rulekit.compiler.secrets import hidden_branches
from rulekit.compiler.secrets.secrecy import Secrecy
from rulekit.diagnostics import Span
from rulekit.ir import statements as ir
from rulekit.ir.expressions import FALSE, TRUE, Const, Expr, Storage, binary, select, within
from rulekit.ir.program import DEPTH
from rulekit.ir.types import Kind


def move(cx: Context, source: Zone, target: Zone, card: Expr | None, under: Expr, span: Span) -> Expr:
    """Moves the given card; or else the top card of a pile, or a random one of a hand. Gives the card."""
    if card is None:
        cx.fail_if(zones.is_spent(cx, source), span, "E604", *_no_card_left(source))
        return transfer(cx, source, None, target, next_card(cx, source), under)
    if source.slots.shape == "hand":
        place: Expr = FALSE
        missing = source.slots.counts[source.count_index(card)].eq(0)
    else:
        place = _place_of(cx, source, card)
        missing = place < 0
    text, hint = f"`{source.slots.name}` does not hold the card {{}}", "Test `card in zone` first."
    cx.fail_if(missing, span, "E604", text, hint, Num(card, source.kind))
    return transfer(cx, source, within(place, 0, place.high), target, card, under)


def _no_card_left(zone: Zone) -> tuple[str, str]:
    text, refill = f"`{zone.slots.name}` has no card left to take", zone.variable.refill
    if refill:
        hint = (
            "Allow a short draw with `up_to=`, put more cards in the deck, or see that cards come back to be shuffled."
        )
        return f"{text}, and neither has its refill `{refill.name}`", hint
    first = "Give the pile a `refill`, test" if zone.slots.shape == "pile" else "Test"
    return text, f"{first} `len(...) > 0` first, or allow a short draw with `up_to=`."


def next_card(cx: Context, zone: Zone) -> Expr:
    """The top card of a pile, after any refill, or a random card of a hand. There must be one."""

    def write(own: Zone) -> None:
        zones.refill(cx, own)
        if own.slots.shape == "hand":
            cx.add(ir.Return(zones.pick_loose(cx, own, cx.span)))
            return
        card = cx.keep(own.slots.values[own.place_index(_top(own))])
        with cx.when(sight.is_shuffled(cx, own) & card.eq(0)):
            cx.add(ir.Return(zones.pick_loose(cx, own, cx.span)))
        cx.add(ir.Return(card))

    card = cx.local(1, len(zone.kind.members))
    cx.moves += 1
    cx.add(replace(zones.call(cx, next_card, [zone], write), target=card))
    return card


def _top(pile: Zone) -> Expr:
    return within(pile.size - 1, 0, pile.slots.capacity - 1)


def _place_of(cx: Context, pile: Zone, card: Expr) -> Expr:
    """Where a named card is taken from: the topmost copy that has a place, else any shuffled place, else -1."""
    last = pile.slots.capacity - 1

    def write(own: Zone, wanted: Expr) -> None:
        found, gap = cx.variable(-1, -1, last), cx.variable(-1, -1, last)
        with cx.count(0, own.size) as place:
            for value, result in ((wanted, found), (FALSE, gap)):
                with cx.when(own.slots.values[own.place_index(place)].eq(value)):
                    cx.assign(result, place)
        cx.branch((found >= 0) | own.slots.counts[own.count_index(wanted)].eq(0), [ir.Return(found)])
        routine = cx.routine

        def finish() -> None:
            with cx.writing(routine, TRUE):
                scattered = pile.variable in zones.with_inner_places(cx) & layout(cx).lazy
                cx.add(ir.Return(_pick_gap(cx, own) if scattered else gap))

        cx.later.append(finish)

    place = cx.local(-1, last)
    cx.add(replace(zones.call(cx, _place_of, [pile], write, (card, len(pile.kind.members))), target=place))
    return place


def _pick_gap(cx: Context, pile: Zone) -> Expr:
    """Chance says in which run of shuffled places a card lies. The outcome is the depth at which the run begins."""
    slots, size = pile.slots, pile.slots.capacity
    depths = Kind(DEPTH, [f"{DEPTH}={depth}" for depth in range(size)])
    source = cx.once((_pick_gap, size), lambda: chance.outcomes(cx, depths, [(n + 1,) for n in range(size)]))
    lengths = cx.once((_pick_gap, size, "runs"), lambda: cx.array(Storage.POSITION, size, 0, size))
    start = cx.variable(0, 0, size)
    with cx.count(0, pile.size) as depth:
        with cx.capture() as shuffled:
            cx.increase(lengths, start, 1)
        is_gap = slots.values[pile.place_index(pile.size - 1 - depth)].eq(0)
        cx.branch(is_gap, shuffled, [ir.Assign(start, depth + 1)])
    picked = cx.local(0, size - 1)
    site = cx.site(DEPTH, cx.span)
    cx.add(ir.Chance(picked, lengths, FALSE, size, slots.loose[pile.instance], source.first, site))
    with cx.instrument(ir.Watch.EVENTS), cx.when(lengths[picked] < slots.loose[pile.instance]):
        cx.add(ir.Emit(cx.site("outcome", cx.span), (picked + source.first,)))
    with cx.count(0, pile.size) as depth:
        cx.store(lengths, depth, 0)
    return pile.size - 1 - picked


def transfer(cx: Context, source: Zone, place: Expr | None, target: Zone, card: Expr, under: Expr) -> Expr:
    """Moves a card that is known to be there. Without a `place`, it is the one that `next_card` gave."""
    from_pile = source.slots.shape == "pile"
    named, can_go_under = from_pile and place is not None, bool(under.high)

    def write(one: Zone, other: Zone, moved: Expr, at: Expr, beneath: Expr, seen: Expr) -> None:
        moved = within(moved, 1, moved.high)
        at = at if named else cx.keep(_top(one)) if from_pile else FALSE
        beneath = beneath if can_go_under else FALSE
        if from_pile and not named:
            face_down = sight.is_shuffled(cx, one) & one.slots.values[one.place_index(at)].eq(0)
            seen = cx.keep(select(face_down, sight.audience(cx, other), seen))
        _remove(cx, one, at, moved, named)
        _insert(cx, other, moved, beneath)
        with cx.instrument(ir.Watch.KNOWLEDGE):
            knowledge.of(cx, one.kind).moved(one, at, named, other, beneath, moved, seen)
        cx.emit(cx.site("move", cx.span, "", one.slots, other.slots), one.instance, other.instance, moved, seen)

    cx.moves += 1
    cx.unshow(target.slots)
    seen = binary("|", sight.audience(cx, source), sight.audience(cx, target))
    values = [(card, len(source.kind.members)), (place or FALSE, source.slots.capacity), (under, 1)]
    key = transfer, named, can_go_under
    aware, deciding = knowledge.of(cx, source.kind), hidden_branches.way_here(cx)
    aware.handled(source, "goes", named, deciding)
    cx.add(zones.call(cx, key, [source, target], write, *values, (seen, cx.everyone.value)))
    if isinstance(under, Const):
        aware.handled(target, "comes", can_go_under, deciding)
    else:
        aware.handled(target, "comes", None, Secrecy(deciding, cx.reading))
    return card


def _remove(cx: Context, zone: Zone, place: Expr, card: Expr, anywhere: bool) -> None:
    slots = zone.slots
    if slots.shape == "hand":
        zones.take_loose(cx, zone, card)
    else:
        with cx.when(sight.is_shuffled(cx, zone) & slots.values[zone.place_index(place)].eq(0)):
            zones.take_loose(cx, zone, card)
        if anywhere:
            with cx.count(place + 1, zone.size) as above:
                cx.store(slots.values, zone.place_index(above - 1), slots.values[zone.place_index(above)])
        cx.store(slots.values, zone.place_index(_top(zone)), Const(0))
    cx.increase(slots.sizes, zone.instance, -1)


def _insert(cx: Context, zone: Zone, card: Expr, under: Expr) -> None:
    slots = zone.slots
    if slots.shape == "hand":
        cx.increase(slots.counts, zone.count_index(card), 1)
    else:
        place = cx.variable(zone.size, 0, slots.capacity - 1)
        with cx.when(under):
            with cx.count(0, zone.size) as step:
                below = slots.values[zone.place_index(zone.size - 1 - step)]
                cx.store(slots.values, zone.place_index(zone.size - step), below)
            cx.assign(place, 0)
        cx.store(slots.values, zone.place_index(place), card)
    cx.increase(slots.sizes, zone.instance, 1)
