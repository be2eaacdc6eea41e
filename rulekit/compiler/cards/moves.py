"""A card moves in two steps, each a function that all rules share.

The first, one for each zone, settles which card it is and changes nothing else. The second, one for each pair of zones,
moves it. That is the single place for whatever follows from a move: its event, what the seats learn, and the
state of a copy.
"""

from collections.abc import Hashable
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from typing import Literal, NamedTuple

from rulekit.compiler.abilities import moving
from rulekit.compiler.cards import copies, knowledge, sharing, sight, zones
from rulekit.compiler.lower import chance, sequences
from rulekit.compiler.lower.context import Context
from rulekit.compiler.lower.layout import layout
from rulekit.compiler.lower.values import INT, Num, Zone
from rulekit.compiler.secrets import hidden_branches
from rulekit.compiler.secrets.secrecy import Secrecy
from rulekit.diagnostics import Span
from rulekit.ir import statements as ir
from rulekit.ir.expressions import FALSE, TRUE, Const, Expr, Storage, binary, select, within
from rulekit.ir.program import DEPTH
from rulekit.ir.types import Kind, bounds
from rulekit.model.data import MOVE


class Taken(NamedTuple):
    """A card that is about to leave its zone, and its place in a pile if that may not be the top."""

    card: Expr
    place: Expr | None = None
    # Whether it was looked for by its name. Otherwise, how deep it lies, if that is known before play.
    manner: Literal["named"] | int | None = 0


def move(
    cx: Context, source: Zone, target: Zone, card: Expr | None, under: Expr, span: Span, depth: Expr | None = None
) -> Expr:
    """Moves the given card; or else the top card of a pile, the one at a depth, or a random one of a hand.

    Gives the card, or `none` if an ability cancels the move.
    """
    if moving.listening(cx, source, target):
        return moving.move(cx, source, target, card, under, depth, span, partial(_move, cx, span))
    return _move(cx, span, source, target, card, under, depth)


def move_next(cx: Context, source: Zone, target: Zone, under: Expr) -> Expr:
    """Like `move` with no card given, from a zone that is known to have one."""
    if moving.listening(cx, source, target):
        return move(cx, source, target, None, under, cx.span)
    return transfer(cx, source, next_card(cx, source), target, under)


def _move(
    cx: Context, span: Span, source: Zone, target: Zone, card: Expr | None, under: Expr, depth: Expr | None
) -> Expr:
    if depth is not None:
        return transfer(cx, source, card_at(cx, source, depth, span), target, under)
    if card is None:
        cx.fail_if(zones.is_spent(cx, source), span, "E604", *_no_card_left(source))
        return transfer(cx, source, next_card(cx, source), target, under)
    place, own = None, copies.of_deck(cx, source.kind)
    if source.slots.shape == "hand":
        missing = zones.copies(cx, source, card).eq(0)
    else:
        found = _place_of(cx, source, copies.face(cx, source.kind, card))
        place, missing = within(found, 0, found.high), (found < 0) | (own.where(card).ne(0) if own else FALSE)
    text, hint = f"`{source.slots.name}` does not hold the card {{}}", "Test `card in zone` first."
    cx.fail_if(missing, span, "E604", text, hint, Num(card, source.kind))
    return transfer(cx, source, Taken(card, place, "named"), target, under)


def move_all(cx: Context, source: Zone, target: Zone) -> None:
    if moving.listening(cx, source, target):
        _move_each(cx, source, target)
    elif source.slots.shape == "pile":
        with cx.count(0, source.size):
            transfer(cx, source, next_card(cx, source), target, FALSE)
    elif own := copies.in_hand(cx, source):
        with cx.count(0, source.size), cx.when(source.size > 0):
            transfer(cx, source, Taken(own.oldest(source)), target, FALSE)
    else:
        with cx.count(1, len(source.kind.members) + 1) as card:
            held = zones.copies(cx, source, card)
            with cx.when(held > 0), cx.count(0, held) if held.high > 1 else nullcontext():
                transfer(cx, source, Taken(card), target, FALSE)


def _move_each(cx: Context, source: Zone, target: Zone) -> None:
    """The cards that are there at first, as far as abilities leave them there."""
    if source.slots.shape == "pile":
        with cx.count(0, source.size):
            cx.break_if(source.size.eq(0))
            move(cx, source, target, None, FALSE, cx.span)
        return
    with cx.watching(passing_on=False):
        cards = sequences.copy(cx, source, cx.span)
        with cx.count(0, cards.length) as index:
            card = cx.keep(cards.at(index))
            with cx.when(zones.copies(cx, source, card) > 0):
                move(cx, source, target, card, FALSE, cx.span)


def shuffle(cx: Context, pile: Zone, sources: list[Zone], span: Span) -> None:
    """Shuffles a pile, with all cards of some other zones. Cards in play leave it one by one first."""
    for source in sources:
        if copies.in_hand(cx, source):
            move_all(cx, source, pile)
    zones.shuffle(cx, pile, [source for source in sources if not copies.in_hand(cx, source)], span)


def _no_card_left(zone: Zone) -> tuple[str, str]:
    text, refill = f"`{zone.slots.name}` has no card left to take", zone.variable.refill
    if refill:
        hint = (
            "Allow a short draw with `up_to=`, put more cards in the deck, or see that cards come back to be shuffled."
        )
        return f"{text}, and neither has its refill `{refill.name}`", hint
    first = "Give the pile a `refill`, test" if zone.slots.shape == "pile" else "Test"
    return text, f"{first} `len(...) > 0` first, or allow a short draw with `up_to=`."


def _refill(cx: Context, zone: Zone) -> None:
    if source := zones.refill_of(cx, zone):
        with cx.when(zone.size.eq(0)):
            shuffle(cx, zone, [source], cx.span)
            if copies.in_hand(cx, source):
                cx.fail_if(zone.size.eq(0), cx.span, "E604", *_no_card_left(zone))


def _card_at(cx: Context, pile: Zone, place: Expr) -> None:
    card = cx.keep(pile.slots.values[pile.place_index(place)])
    with cx.when(sight.is_shuffled(cx, pile) & card.eq(0)):
        cx.add(ir.Return(zones.pick_loose(cx, pile, cx.span)))
    cx.add(ir.Return(card))


def next_card(cx: Context, zone: Zone) -> Taken:
    """The top card of a pile, after any refill, or a random card of a hand. There must be one."""
    in_play = copies.in_hand(cx, zone)

    def write(own: Zone) -> None:
        _refill(cx, own)
        if own.slots.shape == "pile":
            _card_at(cx, own, _top(own))
        else:
            cx.add(ir.Return(in_play.pick(own) if in_play else zones.pick_loose(cx, own, cx.span)))

    card = cx.local(1, bounds(zone.kind)[1] if in_play else len(zone.kind.members))
    cx.moves += 1
    cx.add(replace(sharing.call(cx, next_card, [zone], write), target=card))
    return Taken(card)


def card_at(cx: Context, pile: Zone, depth: Expr, span: Span) -> Taken:
    """The card so far below the top of a pile. -1 is the bottom card, and -2 the one above it."""
    cx.fail_if(zones.is_spent(cx, pile), span, "E604", *_no_card_left(pile))
    _refill(cx, pile)
    depth, last = cx.simple(depth), pile.slots.capacity - 1
    place = cx.keep(select(depth < 0, Const(-1) - depth, pile.size - 1 - depth))
    text, hint = f"`{pile.slots.name}` has no card at {{}}: it holds {{}}", "Check `at` against `len(...)` first."
    cx.fail_if((place < 0) | (place >= pile.size), span, "E604", text, hint, Num(depth, INT), Num(pile.size, INT))
    card, place = cx.local(1, len(pile.kind.members)), within(place, 0, last)
    call = sharing.call(cx, card_at, [pile], lambda own, at: _card_at(cx, own, at), (place, last))
    cx.add(replace(call, target=card))
    return Taken(card, place, depth.value if isinstance(depth, Const) else None)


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
    cx.add(replace(sharing.call(cx, _place_of, [pile], write, (card, len(pile.kind.members))), target=place))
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


def transfer(cx: Context, source: Zone, taken: Taken, target: Zone, under: Expr) -> Expr:
    """Moves a card that is known to be there. Gives it, as a copy if it is or was one."""
    from_pile, own = source.slots.shape == "pile", copies.of_deck(cx, source.kind)
    anywhere, can_go_under = taken.place is not None, bool(under.high)
    named, highest = anywhere and taken.manner == "named", bounds(source.kind)[1]

    def write(one: Zone, other: Zone, value: Expr, at: Expr, beneath: Expr, seen: Expr) -> None:
        value = within(value, 1, highest)
        card = cx.simple(copies.face(cx, one.kind, value))
        at = at if anywhere else cx.keep(_top(one)) if from_pile else FALSE
        beneath = beneath if can_go_under else FALSE
        _send_token_home(cx, one, value, other)
        if from_pile and not named:
            face_down = sight.is_shuffled(cx, one) & one.slots.values[one.place_index(at)].eq(0)
            seen = cx.keep(select(face_down, sight.audience(cx, other), seen))
        _remove(cx, one, at, card, anywhere)
        _insert(cx, other, card, beneath)
        with cx.instrument(ir.Watch.KNOWLEDGE):
            knowledge.of(cx, one.kind).moved(one, at, named, other, beneath, card, seen)
        cx.emit(cx.site("move", cx.span, "", one.slots, other.slots), one.instance, other.instance, card, seen)
        if own:
            value = own.moved(one, value, other)
            _detach(cx, one, value, heard=False)
            cx.add(ir.Return(value))

    cx.moves += 1
    cx.unshow(target.slots)
    copies.check_host(cx, target)
    seen = binary("|", sight.audience(cx, source), sight.audience(cx, target))
    values = [
        (taken.card, highest),
        (taken.place or FALSE, source.slots.capacity),
        (under, 1),
        (seen, cx.everyone.value),
    ]
    call = sharing.call(cx, (transfer, anywhere, named, can_go_under), [source, target], write, *values)
    aware, deciding = knowledge.of(cx, source.kind), hidden_branches.way_here(cx)

    def handled(pile: Zone, way: str, manner: Hashable) -> None:
        aware.handled(pile, way, manner, Secrecy(deciding, cx.reading) if manner is None else deciding)

    handled(source, "goes", taken.manner)
    result = cx.local(1, highest) if own else None
    cx.add(replace(call, target=result))
    handled(target, "comes", can_go_under if isinstance(under, Const) else None)
    if result and cx.routine.function not in sharing.functions(cx):
        _detach(cx, source, result, heard=True)
    return result or taken.card


def _detach(cx: Context, source: Zone, host: Expr, heard: bool) -> None:
    """What was attached to a card that left its zone is discarded. Moves that abilities hear of are the caller's."""
    own = copies.in_hand(cx, source)
    if own and (not heard or MOVE in cx.model.abilities):
        for attached in own.zones_on(host):
            discards = zones.of_game(cx, layout(cx).decks[attached.kind].discards)
            if bool(moving.listening(cx, attached, discards)) == heard:
                move_all(cx, attached, discards)


def _send_token_home(cx: Context, source: Zone, value: Expr, target: Zone) -> None:
    """A token that leaves play goes back to the supply, wherever it was sent."""
    own = copies.in_hand(cx, source)
    if own and (supply := own.declared.supply) and target.variable is not supply and not copies.in_hand(cx, target):
        with cx.when(own.is_token(value)):
            cx.add(ir.Return(transfer(cx, source, Taken(value), zones.of_game(cx, supply), FALSE)))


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
