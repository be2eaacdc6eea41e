"""Tells each seat's `Beliefs` what happens to the cards. All code written here belongs in instrumentation.

Which piles can hide a card, and whether the game has secrets at all, is known only when all rules are lowered. So the
rules call functions that are empty at first, and `write_redeal` fills them in.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import cached_property

from rulekit.compiler.cards import copies
from rulekit.compiler.cards.beliefs import Beliefs, without
from rulekit.compiler.cards.dealing import Deal
from rulekit.compiler.cards.sight import bit
from rulekit.compiler.lower.context import Context
from rulekit.compiler.lower.layout import layout
from rulekit.compiler.lower.values import Num, Zone
from rulekit.compiler.secrets.secrecy import Secrecy
from rulekit.ir import statements as ir
from rulekit.ir.expressions import FALSE, TRUE, Array, Expr, Late, Operand, Storage
from rulekit.ir.program import Slots
from rulekit.ir.types import Kind

__all__ = ["Knowledge", "Peek", "bit", "held_in", "of", "write_redeal"]


class Knowledge:
    """The bookkeeping for one deck."""

    def __init__(self, cx: Context, kind: Kind) -> None:
        self.cx, self.kind = cx, kind
        self._first: dict[Slots, int] = {}
        self._open = 0
        self._unwritten: list[tuple[ir.Function, Callable[..., object]]] = []
        self._looks: list[Secrecy] = []
        self._manners: dict[Hashable, list[tuple[Hashable, Secrecy]]] = {}
        self._zones = sum(slots.sizes.size for slots in layout(cx).slots.values() if slots.type is kind)

    def _can_hide(self, zone: Zone) -> bool:
        return zone.slots.visible != "all" or zone.variable in layout(self.cx).lazy

    def _number(self, zone: Zone) -> Expr:
        def number() -> Operand:
            return zone.instance + self._first[zone.slots] if zone.slots in self._first else self._open

        return Late(number, 0, self._zones)

    def _tell(self, key: Hashable, write: Callable[..., object], zones: list[Zone], *values: Operand) -> None:
        """Calls a function, if one of the zones can hide a card. `write` gets the beliefs and then the values."""
        cx, most = self.cx, max(self._zones, zones[0].slots.capacity, len(self.kind.members), self.cx.everyone.value)

        def declare() -> ir.Function:
            function = cx.helper((self, key, "function"), [(0, most)] * len(values), lambda *_: None)
            self._unwritten.append((function, write))
            return function

        with cx.when(Late(lambda: any(zone.slots in self._first for zone in zones), 0, 1)):
            cx.call(cx.once((self, key), declare), *values)

    def moved(self, source: Zone, place: Expr, named: bool, target: Zone, under: Expr, card: Expr, seen: Expr) -> None:
        values = self._number(source), place, named, self._number(target), under, card, seen
        self._tell("moved", Beliefs.moved, [source, target], *values)

    def handled(self, pile: Zone, way: str, manner: Hashable, deciding: Secrecy) -> None:
        """A card comes or goes (the `way`) in some `manner`, such as under the pile; None if play decides which.

        Nobody is told the manner. If a secret decides between several, only a player who knows it keeps the order.
        """
        if pile.slots.shape != "pile" or pile.slots.visible == "all":
            return
        cx, me, uses = self.cx, self.cx.scope.me, self._manners.setdefault((pile.slots, way), [])
        uses += [(one, deciding) for one in ((False, True) if manner is None else (manner,))]

        def is_unclear() -> bool:
            return deciding.level is not None and len({one for one, why in uses if why.level is not None}) > 1

        aware = Late(lambda: bit(me) if deciding.only(me) else 0, 0, cx.everyone.value)
        with cx.when(Late(is_unclear, 0, 1)), cx.instrument(ir.Watch.KNOWLEDGE):
            self._tell("blurred", Beliefs.blurred, [pile], self._number(pile), aware)

    def poured(self, source: Zone, pile: Zone) -> None:
        """All cards of a zone, none of them in a place, are about to be shuffled into a pile."""

        def write(beliefs: Beliefs, instance: Expr, target: Expr) -> None:
            cx, zone = self.cx, replace(source, instance=instance)
            if zone.slots in self._first:
                beliefs.poured(self._number(zone), target)
                return
            with cx.count(1, beliefs.kinds + 1) as card, cx.count(0, zone.slots.counts[zone.count_index(card)]):
                beliefs.moved(beliefs.open, 0, 0, target, 0, card, cx.everyone)

        self._tell(("poured", source.slots), write, [pile], source.instance, self._number(pile))

    def shuffled(self, pile: Zone) -> None:
        self._tell("shuffled", Beliefs.shuffled, [pile], self._number(pile))

    def looked(self, pile: Zone, place: Expr, seen: Expr, deciding: Secrecy | None = None) -> None:
        """Some seats see the card in a place. All know that it was looked at, unless `deciding` is a secret."""
        openly: Expr = FALSE
        if deciding:
            self._looks.append(deciding)
            openly = Late(lambda: deciding.level is None, 0, 1)
        card = pile.slots.values[pile.place_index(place)]
        self._tell("looked", Beliefs.looked, [pile], self._number(pile), place, card, seen, openly)

    def named(self, hand: Zone, card: Expr, seen: Expr) -> None:
        """Some seats have heard that a hidden hand holds a card."""
        self._tell("held", Beliefs.held, [hand], self._number(hand), 0, card, seen)

    @cached_property
    def ruled_out(self) -> Array:
        """For `lacks`: a flag for each card."""
        return self.cx.array(Storage.KNOWLEDGE, len(self.kind.members), 0, 1)

    def lacks(self, hand: Zone) -> None:
        """All can tell that a hidden hand holds none of the cards that are `ruled_out`."""
        self._tell("lacks", lambda beliefs, zone: beliefs.lacks(zone, self.ruled_out), [hand], self._number(hand))

    def shown(self, zone: Zone, seen: Expr) -> None:
        """Some seats are given the list of a zone's cards."""

        def write(beliefs: Beliefs, instance: Expr, seats: Expr) -> None:
            if zone.slots in self._first:
                show = self._show_hand if zone.slots.shape == "hand" else self._show_pile
                show(beliefs, replace(zone, instance=instance), seats)

        self._tell(("shown", zone.slots), write, [zone], zone.instance, seen)

    def _show_hand(self, beliefs: Beliefs, hand: Zone, seen: Expr) -> None:
        cx = self.cx
        found = cx.variable(0, 0, beliefs.total)
        with cx.count(1, beliefs.kinds + 1) as card, cx.count(0, hand.slots.counts[hand.count_index(card)]):
            beliefs.held(self._number(hand), found, card, seen)
            cx.assign(found, found + 1)

    def _show_pile(self, beliefs: Beliefs, pile: Zone, seen: Expr) -> None:
        """A seat that cannot tell which places are shuffled learns only which cards the pile holds."""
        cx, slots, number = self.cx, pile.slots, self.cx.keep(self._number(pile))
        doubting, found = beliefs.in_doubt(number, seen), cx.variable(0, 0, beliefs.total)

        def tell(place: Expr, card: Expr) -> None:
            beliefs.listed(number, place, card, without(seen, doubting))
            beliefs.held(number, found, card, doubting)
            cx.assign(found, found + 1)

        with cx.count(0, pile.size) as depth:
            place = cx.keep(pile.size - 1 - depth)
            with cx.when(slots.values[pile.place_index(place)].ne(0)):
                tell(place, slots.values[pile.place_index(place)])
        gap = cx.variable(-1, -1, slots.capacity)
        with cx.count(1, beliefs.kinds + 1) as card, cx.count(0, slots.counts[pile.count_index(card)]):
            with cx.loop(slots.capacity):
                cx.assign(gap, gap + 1)
                cx.break_if(slots.values[pile.place_index(gap)].eq(0))
            tell(gap, card)
        beliefs.after_listing(number, seen, doubting)

    def write(self, player: Expr) -> None:
        """Fills in the functions that the rules call, and deals afresh for a player."""
        cx = self.cx
        zones = [Zone(variable, slots, FALSE, None) for variable, slots in layout(cx).slots.items()]
        zones = [zone for zone in zones if zone.slots.shape in ("hand", "pile") and zone.kind is self.kind]
        zones = list(filter(self._can_hide, zones))
        if not zones or not zones[0].slots.capacity:
            return
        for zone in zones:
            self._first[zone.slots] = self._open
            self._open += zone.slots.sizes.size
        beliefs = Beliefs(cx, self.kind, zones, any(look.level is not None for look in self._looks))
        for function, write in self._unwritten:
            with cx.writing(cx.routines[function], TRUE):
                write(beliefs, *function.parameters)
        deal = cx.helper((self, Deal), [beliefs.ranges["seat"]], lambda seat: Deal(beliefs, seat).write())
        cx.call(deal, player - 1)


def of(cx: Context, kind: Kind) -> Knowledge:
    return cx.once((Knowledge, kind), lambda: Knowledge(cx, kind))


def write_redeal(cx: Context, player: Expr) -> None:
    for deck in cx.model.decks.values():
        if found := cx.made((Knowledge, deck.kind)):
            found.write(player)


@dataclass(frozen=True, eq=False)
class Peek:
    """Reveals a card that was looked at in a pile, if it is still in its place."""

    cx: Context
    pile: Zone
    place: Expr
    depth: Expr
    card: Expr

    def __call__(self, seen: Expr) -> None:
        cx, pile, place = self.cx, self.pile, self.place
        if pile.slots.visible != "all":
            with (
                cx.when(self.card.ne(0) & (place < pile.size)),
                cx.when(pile.slots.values[pile.place_index(place)].eq(self.card)),
            ):
                of(cx, pile.kind).looked(pile, place, seen)


def held_in(cx: Context, zone: Zone, card: Num) -> Num:
    """A card that is in a hidden hand, or on top of a hidden pile. Showing it tells so, unless cards move first."""
    if zone.slots.visible == "all":
        return card
    moves, loops, face = cx.moves, cx.scope.loops, copies.face(cx, zone.kind, card.expr)

    def reveal(seen: Expr) -> None:
        if (moves, loops) != (cx.moves, cx.scope.loops):
            return
        with cx.when(card.expr.ne(0) & (zone.size > 0)):
            if zone.slots.shape == "hand":
                with cx.when(zone.slots.counts[zone.count_index(face)] > 0):
                    of(cx, zone.kind).named(zone, face, seen)
            else:
                with cx.when(zone.slots.values[zone.place_index(zone.size - 1)].eq(face)):
                    of(cx, zone.kind).looked(zone, zone.size - 1, seen)

    return replace(card, reveal=reveal)
