"""What each seat knows about hidden cards, and how the rest is dealt afresh.

For each seat and hidden zone, `known` holds the copies of each card that must be there. A place in a pile has a bit for
each seat that knows its card; such a card is not counted in `known`. Zones between which a card has moved unseen share
a `group`. All that enters or leaves a group is seen, so the seat can tell which cards a group holds, and pooling them
gives nothing away.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from rulekit.compiler.lower.context import Context
from rulekit.compiler.lower.layout import layout
from rulekit.compiler.lower.values import Num, Zone
from rulekit.ir import statements as ir
from rulekit.ir.expressions import FALSE, TRUE, Array, Const, Expr, Operand, Storage, binary, select, within
from rulekit.ir.types import Kind


def bit(player: Expr) -> Expr:
    return binary("<<", 1, player - 1)


def audience(cx: Context, zone: Zone) -> Expr:
    """A bit for each seat that sees a zone's cards."""
    if zone.slots.visible == "owner" and zone.owner:
        return bit(zone.owner)
    return cx.everyone if zone.slots.visible == "all" else FALSE


class Knowledge:
    """The bookkeeping for one deck. Its methods write code that belongs in instrumentation."""

    def __init__(self, cx: Context, kind: Kind) -> None:
        self.cx, self.kinds, self.seats = cx, len(kind.members), cx.model.player_count
        self.zones = [
            Zone(variable, slots, FALSE, None)
            for variable, slots in layout(cx).slots.items()
            if slots.type is kind and slots.shape in ("hand", "pile") and slots.visible != "all"
        ]
        self.first: dict[object, int] = {}
        self.seen: dict[object, Array] = {}
        known: list[int] = []
        self.count = 0
        for zone in self.zones:
            slots, everyone = zone.slots, cx.everyone.value
            self.first[slots] = self.count
            self.count += slots.sizes.size
            known += slots.counts.values
            if slots.shape == "pile":
                placed = [everyone if card else 0 for card in slots.values.values]
                self.seen[slots] = cx.array(Storage.KNOWLEDGE, slots.values.size, 0, everyone, placed)
        self.total = sum(layout(cx).decks[kind].counts.values())
        most = max(layout(cx).decks[kind].counts.values(), default=0)
        self.known = cx.array(Storage.KNOWLEDGE, max(len(known) * self.seats, 1), 0, most, known * self.seats)
        groups = list(range(self.count)) * self.seats
        self.group = cx.array(Storage.KNOWLEDGE, max(len(groups), 1), 0, self.count, groups)

    def number(self, zone: Zone) -> Expr:
        """A hidden zone's number, or -1 for an open one."""
        return zone.instance + self.first[zone.slots] if zone.slots in self.first else Const(-1)

    def row(self, seat: Expr, zone: Operand) -> Expr:
        return (seat * self.count + zone) * self.kinds

    def who_knows(self, zone: Zone, place: Expr) -> Expr:
        return self.seen[zone.slots][zone.place_index(place)] if zone.slots in self.seen else FALSE

    def set_who_knows(self, zone: Zone, place: Expr, seats: Operand) -> None:
        if zone.slots in self.seen:
            self.cx.store(self.seen[zone.slots], zone.place_index(place), seats)

    def moved(self, source: Zone, target: Zone, card: Expr, watchers: Expr, knew: Expr) -> None:
        """One card moved before `watchers`. `knew` has the seats that knew it by its place in a pile."""
        if source.slots in self.first or target.slots in self.first:
            cx, zones, seats = self.cx, (-1, self.count - 1), (0, self.cx.everyone.value)
            function = cx.helper((self, "moved"), [zones, zones, (1, self.kinds), seats, seats, (0, 1)], self._moved)
            cx.call(
                function, self.number(source), self.number(target), card, watchers, knew, target.slots.shape == "hand"
            )

    def _moved(self, source: Expr, target: Expr, card: Expr, watchers: Expr, knew: Expr, to_hand: Expr) -> None:
        cx = self.cx
        with cx.count(0, self.seats) as seat:
            with cx.when((source >= 0) & ~knew.has_bit(seat)):
                with cx.when(watchers.has_bit(seat)):
                    self._forget(self.row(seat, source) + (card - 1))
                with cx.when(~watchers.has_bit(seat)):
                    with cx.count(0, self.kinds) as other:
                        self._forget(self.row(seat, source) + other)
                    self._merge(seat, source, target)
            with cx.when((target >= 0) & to_hand & binary("|", watchers, knew).has_bit(seat)):
                cx.increase(self.known, self.row(seat, target) + (card - 1), 1)

    def _forget(self, index: Expr) -> None:
        self.cx.store(self.known, index, binary("max", self.known[index] - 1, 0))

    def _merge(self, seat: Expr, one: Expr, other: Expr) -> None:
        cx, start = self.cx, seat * self.count
        kept, gone = cx.keep(self.group[start + one]), cx.keep(self.group[start + other])
        with cx.when(kept.ne(gone)), cx.count(0, self.count) as zone, cx.when(self.group[start + zone].eq(gone)):
            cx.store(self.group, start + zone, kept)

    def peeked(self, pile: Zone, place: Expr, watchers: Expr) -> None:
        cx = self.cx
        card, knew = pile.slots.values[pile.place_index(place)], cx.keep(self.who_knows(pile, place))
        with cx.count(0, self.seats) as seat, cx.when(watchers.has_bit(seat) & ~knew.has_bit(seat)):
            self._forget(self.row(seat, self.number(pile)) + (card - 1))
        self.set_who_knows(pile, place, binary("|", knew, watchers))

    def shown(self, zone: Zone, watchers: Expr) -> None:
        """All cards of a zone were shown."""
        cx = self.cx
        if zone.slots not in self.first:
            return
        if zone.slots.shape == "pile":
            with cx.count(0, zone.size) as place, cx.when(zone.slots.values[zone.place_index(place)].ne(0)):
                self.peeked(zone, place, watchers)
        with cx.count(0, self.seats) as seat, cx.when(watchers.has_bit(seat)), cx.count(1, self.kinds + 1) as card:
            cx.store(
                self.known, self.row(seat, self.number(zone)) + (card - 1), zone.slots.counts[zone.count_index(card)]
            )

    def named(self, hand: Zone, card: Expr, watchers: Expr) -> None:
        """Some seats have heard that a hidden hand holds a card."""
        with self.cx.count(0, self.seats) as seat, self.cx.when(watchers.has_bit(seat)):
            index = self.row(seat, self.number(hand)) + (card - 1)
            self.cx.store(self.known, index, binary("max", self.known[index], 1))

    def unplaced(self, pile: Zone) -> None:
        """A pile's cards are about to lose their places."""
        cx = self.cx
        if pile.slots not in self.seen:
            return
        with cx.count(0, pile.size) as place:
            card = pile.slots.values[pile.place_index(place)]
            with cx.count(0, self.seats) as seat, cx.when(self.who_knows(pile, place).has_bit(seat)):
                cx.increase(self.known, self.row(seat, self.number(pile)) + (card - 1), 1)
            self.set_who_knows(pile, place, 0)

    def poured(self, source: Zone, pile: Zone) -> None:
        """All cards of a zone, none of them in a place, are about to be shuffled into a pile."""
        cx = self.cx
        watchers = binary("|", audience(cx, source), audience(cx, pile))
        with cx.count(0, self.seats) as seat:
            with cx.count(1, self.kinds + 1) as card:
                copies = source.slots.counts[source.count_index(card)]
                if source.slots in self.first:
                    index = self.row(seat, self.number(source)) + (card - 1)
                    copies = cx.keep(select(watchers.has_bit(seat), copies, self.known[index]))
                    cx.store(self.known, index, 0)
                if pile.slots in self.first:
                    cx.increase(self.known, self.row(seat, self.number(pile)) + (card - 1), copies)
            if source.slots in self.first and pile.slots in self.first:
                with cx.when(~watchers.has_bit(seat) & (source.size > 0)):
                    self._merge(seat, self.number(source), self.number(pile))

    def redeal(self, seat: Expr) -> None:
        cx, kinds = self.cx, self.kinds
        # For each zone, the cards whose place the seat does not know; and how many of them it cannot name.
        unseen = cx.scratch(self.count * kinds, 0, self.total)
        wanted, pools = cx.scratch(self.count, 0, self.total), cx.scratch(self.count * kinds, 0, self.total)
        pooled = cx.scratch(self.count, 0, self.total)
        for zone in self._each_zone():
            start = self.number(zone) * kinds
            with cx.count(1, kinds + 1) as card:
                cx.store(unseen, start + (card - 1), zone.slots.counts[zone.count_index(card)])
            with self._unseen_places(zone, seat) as index:
                cx.increase(unseen, start + (zone.slots.values[index] - 1), 1)
        with cx.count(0, self.count) as number:
            group = cx.keep(within(self.group[seat * self.count + number], 0, self.count - 1))
            with cx.count(0, kinds) as card:
                known = cx.keep(self.known[self.row(seat, number) + card])
                free = cx.keep(unseen[number * kinds + card] - known)
                cx.increase(pools, group * kinds + card, free)
                cx.increase(pooled, group, free)
                cx.increase(wanted, number, free)
                cx.store(unseen, number * kinds + card, known)
        with cx.count(0, self.count) as number:
            group = cx.keep(within(self.group[seat * self.count + number], 0, self.count - 1))
            with cx.count(0, wanted[number]):
                card = cx.random(pools, group * kinds, kinds, pooled[group])
                cx.increase(pools, group * kinds + card, -1)
                cx.increase(pooled, group, -1)
                cx.increase(unseen, number * kinds + card, 1)
        for zone in self._each_zone():
            self._put_back(zone, seat, unseen)

    def _put_back(self, zone: Zone, seat: Expr, unseen: Array) -> None:
        cx, start = self.cx, self.number(zone) * self.kinds
        left = cx.variable(0, 0, self.total)
        with cx.count(0, self.kinds) as card:
            cx.assign(left, left + unseen[start + card])
        with self._unseen_places(zone, seat) as index:
            card = cx.random(unseen, start, self.kinds, left)
            cx.increase(unseen, start + card, -1)
            cx.assign(left, left - 1)
            cx.store(zone.slots.values, index, card + 1)
        with cx.count(1, self.kinds + 1) as card:
            cx.store(zone.slots.counts, zone.count_index(card), unseen[start + (card - 1)])
        with cx.instrument(ir.Watch.KNOWLEDGE), cx.count(0, self.seats) as other, cx.when(other.ne(seat)):
            # What the others knew was about the real cards. They keep only what they can see now.
            sees = audience(cx, zone).has_bit(other)
            cx.store(self.group, other * self.count + self.number(zone), 0)
            with cx.count(0, self.kinds) as card:
                cx.store(self.known, self.row(other, self.number(zone)) + card, select(sees, unseen[start + card], 0))

    def _each_zone(self) -> Iterator[Zone]:
        """Writes a loop over the instances of each hidden zone in turn."""
        for zone in self.zones:
            instances = zone.slots.sizes.size
            with self.cx.count(0, instances) as instance:
                owner = instance // max(instances // self.seats, 1) + 1 if zone.slots.visible == "owner" else None
                yield Zone(zone.variable, zone.slots, instance, owner)

    @contextmanager
    def _unseen_places(self, zone: Zone, seat: Expr) -> Iterator[Expr]:
        """A loop over the places in a pile whose card is picked, but unknown to the seat. A hand has none."""
        cx, is_pile = self.cx, TRUE if zone.slots.shape == "pile" else FALSE
        with cx.count(0, zone.size * is_pile) as place:
            index = zone.place_index(place)
            with cx.when(zone.slots.values[index].ne(0) & ~self.who_knows(zone, place).has_bit(seat)):
                yield index


def of(cx: Context, kind: Kind) -> Knowledge:
    return cx.once((Knowledge, kind), lambda: Knowledge(cx, kind))


def held_in(cx: Context, zone: Zone, card: Num) -> Num:
    """A card that is in a hidden hand, or on top of a hidden pile. Showing it tells so, unless cards move first."""
    if zone.slots.visible == "all":
        return card
    moves, loops = cx.moves, cx.scope.loops

    def reveal(watchers: Expr) -> None:
        if (moves, loops) != (cx.moves, cx.scope.loops):
            return
        with cx.when(card.expr.ne(0) & (zone.size > 0)):
            if zone.slots.shape == "hand":
                with cx.when(zone.slots.counts[zone.count_index(card.expr)] > 0):
                    of(cx, zone.kind).named(zone, card.expr, watchers)
            else:
                with cx.when(zone.slots.values[zone.place_index(zone.size - 1)].eq(card.expr)):
                    of(cx, zone.kind).peeked(zone, zone.size - 1, watchers)

    return replace(card, reveal=reveal)


def write_redeal(cx: Context, player: Expr) -> None:
    for deck in cx.model.decks.values():
        if (found := cx.made((Knowledge, deck.kind))) and found.count and found.kinds:
            cx.call(cx.helper((found, "redeal"), [(0, found.seats - 1)], found.redeal), player - 1)
