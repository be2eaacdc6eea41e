"""What each seat can tell of where the cards of one deck are. The code written here never reads the position.

Every card lies in a *row*, and the rows of a zone are consecutive, a pile's from the bottom. For one seat, a row is
either *pinned* to a card that the seat can name, or holds a set of *lots*. A lot is some cards that the seat has lost
sight of together, such as a shuffled pile. So the seat knows that the unpinned rows hold the cards of all lots, each
row a card of one of its lots. "These five lie on top, in some order" is five rows that share a lot of five.

Each step keeps every arrangement that is still possible. It may keep more: a row's set cannot say how many cards of a
hand came from which lot.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import accumulate

from rulekit.compiler.cards import sight
from rulekit.compiler.cards.sharing import shared
from rulekit.compiler.lower.context import Context
from rulekit.compiler.lower.layout import layout
from rulekit.compiler.lower.values import Zone
from rulekit.ir import statements as ir
from rulekit.ir.expressions import Array, Const, Expr, Local, Operand, Storage, binary, select, table
from rulekit.ir.types import INT_MAX, INT_MIN, Kind, domain

# Lots count from 1, so that a set of them fits an integer. When all are in use, the last takes any further cards.
LOTS = 30
# Whether chance has picked the card of a row in a pile, as far as the seat can tell.
SHUFFLED, SETTLED, EITHER = range(3)


def lot_bit(lot: Operand) -> Expr:
    return binary("<<", 1, lot)


def both(one: Operand, other: Operand) -> Expr:
    return binary("&", one, other)


def either(one: Operand, other: Operand) -> Expr:
    return binary("|", one, other)


def without(lots: Expr, others: Operand) -> Expr:
    return binary("max", lots - both(lots, others), 0)


class Beliefs:
    """`zones` are those that can hide a card. They are numbered by instance, and `open` stands for all others."""

    def __init__(self, cx: Context, kind: Kind, zones: list[Zone], secret_looks: bool) -> None:
        self.cx, self.zones, self.seats, self.kinds = cx, zones, cx.model.player_count, len(kind.members)
        # Whether chance may have picked a card of a pile with some seats unaware.
        self.secret_looks = secret_looks
        counts = [layout(cx).decks[kind].counts.get(card, 0) for card in domain(kind)]
        self.total = sum(counts)
        # The copies of a card are consecutive *tokens*. Each token is in one lot, or in none (0).
        self.tokens = table([0, 0, *accumulate(counts)])
        self.faces = table(card for card, count in enumerate(counts, 1) for _ in range(count))
        instances = [sight.instance_of(cx, zone, Const(n)) for zone in zones for n in range(zone.slots.sizes.size)]
        self.open = len(instances)
        self.viewers = table([*(sight.audience(cx, zone).low for zone in instances), cx.everyone.value])
        self.is_pile = table([*(zone.slots.shape == "pile" for zone in instances), 0])
        self.ranges = {
            "seat": (0, self.seats - 1),
            "seats": (0, cx.everyone.value),
            "zone": (0, self.open),
            "row": (0, self.total),
            "card": (1, self.kinds),
            "lot": (1, LOTS),
            "truth": (0, 1),
        }
        self._allocate(instances)

    def _allocate(self, instances: list[Zone]) -> None:
        """Everyone knows what each zone starts with, but not the order of a shuffled pile."""
        rows: list[int] = []
        states: list[int] = []
        lots, starts, used, lot = [0] * self.total, [0], Counter[int](), 0
        for zone in instances:
            slots, number = zone.slots, zone.instance.low
            counts = slots.counts.values[number * self.kinds : (number + 1) * self.kinds]
            cards = [card for card, count in enumerate(counts, 1) for _ in range(count)]
            states += [SHUFFLED if slots.shape == "pile" else SETTLED] * len(cards)
            if slots.shape == "pile" and len(set(cards)) > 1:
                lot = min(lot + 1, LOTS)
                rows += [1 << lot] * len(cards)
                for card in cards:
                    lots[self.tokens.values[card] + used[card]] = lot
                    used[card] += 1
            else:
                rows += [-card for card in cards]
            if slots.shape == "pile" and not cards:
                first, size = number * slots.capacity, slots.sizes.values[number]
                rows += [-card for card in slots.values.values[first : first + size]]
                states += [SETTLED] * size
            starts.append(len(rows))

        def for_each_seat(low: int, high: int, values: list[int]) -> Array:
            padded = values + [0] * (self.total - len(values))
            return self.cx.array(Storage.KNOWLEDGE, self.total * self.seats, low, high, padded * self.seats)

        self.starts = self.cx.array(Storage.KNOWLEDGE, len(starts), 0, self.total, starts)
        # A row holds its set of lots, or minus the card that it is pinned to. The rows of open zones hold 0.
        self.rows = for_each_seat(INT_MIN, INT_MAX, rows)
        self.states = for_each_seat(0, EITHER, states)
        self.lots = for_each_seat(0, LOTS, lots)

    def span(self, seat: Expr, zone: Operand) -> tuple[Expr, Expr]:
        """The indices at which a seat's rows of a zone begin and end."""
        cx, base = self.cx, seat * self.total
        return cx.keep(base + self.starts[zone]), cx.keep(base + self.starts[binary("+", zone, 1)])

    def lots_at(self, index: Expr) -> Expr:
        return binary("max", self.rows[index], 0)

    def new_set(self) -> Local:
        return self.cx.variable(0, 0, INT_MAX)

    @contextmanager
    def each_row(self, seat: Expr) -> Iterator[Expr]:
        with self.cx.count(seat * self.total, seat * self.total + self.starts[self.open]) as index:
            yield index

    @contextmanager
    def each_token(self, seat: Expr, card: Expr | None = None) -> Iterator[Expr]:
        first, stop = (0, self.total) if card is None else (self.tokens[card], self.tokens[card + 1])
        with self.cx.count(seat * self.total + first, seat * self.total + stop) as index:
            yield index

    def size_of(self, lots: Expr) -> Expr:
        cx = self.cx
        rest, size = cx.variable(lots, 0, INT_MAX), cx.variable(0, 0, LOTS)
        with cx.loop(LOTS):
            cx.break_if(rest.eq(0))
            cx.assign(rest, both(rest, binary("max", rest - 1, 0)))
            cx.assign(size, size + 1)
        return size

    def lots_with(self, seat: Expr, card: Expr | None = None) -> Expr:
        """The lots that hold a card, or any card."""
        found = self.new_set()
        with self.each_token(seat, card) as token:
            self.cx.assign(found, either(found, lot_bit(self.lots[token])))
        return self.cx.keep(without(found, 1))

    @shared("seat")
    def new_lot(self, seat: Expr) -> Expr:
        cx, used = self.cx, self.lots_with(seat)
        with cx.count(1, LOTS) as lot:
            cx.branch(~used.has_bit(lot), [ir.Return(lot)])
        return Const(LOTS)

    def relot(self, seat: Expr, card: Expr, old: Operand, new: Operand) -> None:
        """Moves one copy of a card from one lot to another."""
        with self.each_token(seat, card) as token, self.cx.when(self.lots[token].eq(old)):
            self.cx.store(self.lots, token, new)
            self.cx.add(ir.Break())

    @shared("seat", "row", "lot")
    def unpin(self, seat: Expr, row: Expr, lot: Expr) -> None:
        index = self.cx.keep(seat * self.total + row)
        with self.cx.when(self.rows[index] < 0):
            self.relot(seat, self.cx.keep(Const(0) - self.rows[index]), 0, lot)
            self.cx.store(self.rows, index, lot_bit(lot))

    @shared("seat", "row", "card")
    def pin(self, seat: Expr, row: Expr, card: Expr) -> None:
        """The seat sees the card of a row."""
        cx, index = self.cx, self.cx.keep(seat * self.total + row)
        cx.branch(self.rows[index] < 0, [ir.Return(Const(0))])
        possible = cx.keep(both(self.lots_at(index), self.lots_with(seat, card)))
        cx.store(self.rows, index, Const(0) - card)
        # Of several lots with this card, the one that is spread over the fewest rows gives it up.
        giver, fewest = cx.variable(1, 1, LOTS), cx.variable(INT_MAX, 0, INT_MAX)
        with cx.count(1, LOTS + 1) as lot, cx.when(possible.has_bit(lot)):
            spread = self.new_set()
            with cx.when(possible.ne(lot_bit(lot))), self.each_row(seat) as other:
                cx.assign(spread, spread + self.lots_at(other).has_bit(lot))
            cx.branch(spread < fewest, [ir.Assign(giver, lot), ir.Assign(fewest, spread)])
        self.relot(seat, card, giver, 0)
        with cx.count(1, LOTS + 1) as lot, cx.when(possible.has_bit(lot) & lot.ne(giver)):
            self._stand_in(seat, card, lot, giver)
        used = self.lots_with(seat)
        with self.each_row(seat) as other, cx.when(self.rows[other] > 0):
            cx.store(self.rows, other, both(self.lots_at(other), used))

    def _stand_in(self, seat: Expr, card: Expr, lot: Expr, giver: Expr) -> None:
        """The copy that was seen may have been that of `lot`. So one that is left may lie where the giver's could."""
        cx = self.cx
        beyond = cx.variable(0, 0, 1)
        with self.each_row(seat) as other:
            cx.assign(beyond, beyond | (self.lots_at(other).has_bit(giver) & ~self.lots_at(other).has_bit(lot)))
        with cx.when(beyond):
            own = self._lot(seat)
            self.relot(seat, card, lot, own)
            with (
                self.each_row(seat) as other,
                cx.when(self.lots_at(other).has_bit(giver) | self.lots_at(other).has_bit(lot)),
            ):
                cx.store(self.rows, other, either(self.lots_at(other), lot_bit(own)))

    def _lot(self, seat: Expr) -> Expr:
        return self.cx.variable(self.new_lot(seat), 1, LOTS)

    @shared("seat", "zone", "truth")
    def mix(self, seat: Expr, zone: Expr, shuffled_only: Expr) -> None:
        """The seat loses track of which of a zone's rows is which."""
        cx, (first, stop) = self.cx, self.span(seat, zone)

        def mixed(index: Expr) -> Expr:
            return (index >= first) & (index < stop) & (~shuffled_only | self.states[index].eq(SHUFFLED))

        inside, outside = self.new_set(), self.new_set()
        last, pinned, differ = cx.variable(0, INT_MIN, INT_MAX), cx.variable(0, 0, 1), cx.variable(0, 0, 1)
        with self.each_row(seat) as index:
            with cx.capture() as taking:
                cx.assign(inside, either(inside, self.lots_at(index)))
                cx.assign(pinned, pinned | (self.rows[index] < 0))
                cx.assign(differ, differ | (last.ne(0) & last.ne(self.rows[index])))
                cx.assign(last, self.rows[index])
            cx.branch(mixed(index), taking, [ir.Assign(outside, either(outside, self.lots_at(index)))])
        cx.branch(~differ, [ir.Return(Const(0))])
        # The pinned cards, and the lots that lie nowhere else, become one lot.
        whole = cx.keep(without(inside, outside))
        with cx.when(pinned | whole.ne(0)):
            lot = self._lot(seat)
            with self.each_token(seat) as token, cx.when(whole.has_bit(self.lots[token])):
                cx.store(self.lots, token, lot)
            with cx.count(first, stop) as index, cx.when(mixed(index)):
                self.unpin(seat, index - seat * self.total, lot)
            cx.assign(inside, either(without(inside, whole), lot_bit(lot)))
        with cx.count(first, stop) as index, cx.when(mixed(index)):
            cx.store(self.rows, index, inside)

    @shared("seat", "zone", "row", "card")
    def find(self, seat: Expr, zone: Expr, found: Expr, card: Expr) -> None:
        """The seat learns that one of a zone's rows holds a card. It becomes the last, before `found` earlier finds."""
        cx, (first, end) = self.cx, self.span(seat, zone)
        stop, wanted = cx.keep(end - found), self.lots_with(seat, card)
        best, fewest = cx.variable(stop - 1, 0, INT_MAX), cx.variable(INT_MAX, 0, INT_MAX)
        possible = self.new_set()
        with (
            cx.count(first, stop) as index,
            cx.when(self.rows[index].eq(Const(0) - card) | both(self.lots_at(index), wanted).ne(0)),
        ):
            size = self.size_of(self.lots_at(index))
            cx.assign(possible, either(possible, self.lots_at(index)))
            cx.branch(size < fewest, [ir.Assign(best, index), ir.Assign(fewest, size)])
        with cx.when(self.rows[best] > 0):
            # If the card was really in another row, that row now stands for this one.
            own = cx.keep(self.lots_at(best))
            with cx.count(first, stop) as index, cx.when(both(self.lots_at(index), wanted).ne(0)):
                cx.store(self.rows, index, either(self.lots_at(index), own))
            cx.store(self.rows, best, possible)
            self.pin(seat, best - seat * self.total, card)
        cx.store(self.rows, best, self.rows[stop - 1])
        cx.store(self.rows, stop - 1, Const(0) - card)

    @shared("seat", "zone", "card", "truth")
    def search(self, seat: Expr, zone: Expr, card: Expr, sees: Expr) -> Expr:
        """A card is taken from a place in a pile that the seat is not told. Gives the row that now stands for it."""
        cx, (first, stop) = self.cx, self.span(seat, zone)
        wanted, possible, base = self.lots_with(seat, card), self.new_set(), seat * self.total
        low, high = cx.variable(-1, -1, INT_MAX), cx.variable(first, 0, INT_MAX)
        certain = cx.variable(0, 0, 1)

        def may_be(index: Expr) -> Expr:
            fits = self.rows[index].eq(Const(0) - card) | both(self.lots_at(index), wanted).ne(0)
            passed_over = certain & self.states[index].eq(SHUFFLED) & Const(not self.secret_looks)
            return ~sees | (fits & ~passed_over)

        # The topmost copy that is not shuffled is taken, so one that the seat knows of rules out all below it.
        with (
            cx.count(first, stop) as index,
            cx.when(sees & self.rows[index].eq(Const(0) - card) & self.states[index].eq(SETTLED)),
        ):
            cx.assign(certain, 1)
            cx.assign(low, index)
        with cx.count(binary("max", low, first), stop) as index, cx.when(may_be(index)):
            cx.assign(low, select(low < 0, index, low))
            cx.assign(high, index)
        differ = cx.variable(0, 0, 1)
        with cx.count(low, high) as index:
            cx.assign(differ, differ | self.rows[index].ne(self.rows[high]))
        with cx.when(differ):
            with cx.count(low, high + 1) as index:
                with cx.when(self.rows[index] < 0):
                    self.unpin(seat, index - base, self._lot(seat))
                cx.assign(possible, either(possible, self.lots_at(index)))
            # Each row in between now holds its own card, or the one above it.
            with cx.count(low, high) as index:
                cx.store(self.rows, index, either(self.lots_at(index), self.lots_at(index + 1)))
            cx.store(self.rows, high, possible)
        with cx.count(low, high) as index, cx.when(self.states[index].ne(self.states[index + 1])):
            cx.store(self.states, index, EITHER)
        return high - base

    @shared("seat", "row", "row")
    def carry(self, seat: Expr, start: Expr, end: Expr) -> None:
        """Moves a row to another index. Those in between close up."""
        cx, base = self.cx, self.cx.keep(seat * self.total)
        held, step = cx.keep(self.rows[base + start]), cx.keep(select(start < end, 1, -1))
        index = cx.variable(base + start, 0, INT_MAX)
        with cx.count(0, binary("max", end - start, start - end)):
            for array in (self.rows, self.states):
                cx.store(array, index, array[index + step])
            cx.assign(index, index + step)
        cx.store(self.rows, index, held)
        cx.store(self.states, index, SETTLED)

    def _destination(self, source: Expr, target: Expr, under: Expr) -> Expr:
        """Gives a row of the source to the target, and tells its index there."""
        cx = self.cx
        with cx.count(source + 1, target + 1) as zone:
            cx.increase(self.starts, zone, -1)
        with cx.count(target + 1, source + 1) as zone:
            cx.increase(self.starts, zone, 1)
        above = self.starts[binary("min", target + 1, self.open)] - 1
        return cx.keep(select(under | target.eq(self.open), self.starts[target], above))

    @shared("zone", "row", "truth", "zone", "truth", "card", "seats")
    def moved(self, source: Expr, place: Expr, named: Expr, target: Expr, under: Expr, card: Expr, seen: Expr) -> None:
        """A card goes from one zone to another. The seats in `seen` see it."""
        cx = self.cx
        taken = cx.scratch(self.seats, 0, self.total)
        with cx.count(0, self.seats) as seat:
            sees, row = cx.keep(seen.has_bit(seat)), cx.variable(self.starts[source] + place, 0, self.total)
            with cx.when(source.eq(self.open)):
                cx.assign(row, self.starts[source])
                cx.store(self.rows, seat * self.total + row, Const(0) - card)
            with cx.when(source.ne(self.open) & ~self.is_pile[source]):
                cx.assign(row, self.starts[source + 1] - 1)
                with cx.when(sees):
                    self.find(seat, source, 0, card)
                with cx.when(~sees):
                    self.mix(seat, source, 0)
            with cx.when(self.is_pile[source] & named & ~self.viewers[source].has_bit(seat)):
                cx.assign(row, self.search(seat, source, card, sees))
            with cx.when(sees):
                self.pin(seat, row, card)
            with cx.when(target.eq(self.open)):
                cx.store(self.rows, seat * self.total + row, 0)
            cx.store(taken, seat, row)
        end = self._destination(source, target, under)
        with cx.count(0, self.seats) as seat:
            self.carry(seat, taken[seat], end)

    @shared("zone", "zone")
    def poured(self, source: Expr, pile: Expr) -> None:
        """All cards of a zone go to a pile that is about to be shuffled. Nobody sees more of them than before."""
        cx = self.cx
        with cx.count(0, self.starts[source + 1] - self.starts[source]):
            row = cx.keep(self.starts[source])
            end = self._destination(source, pile, Const(0))
            with cx.count(0, self.seats) as seat:
                self.carry(seat, row, end)

    @shared("zone")
    def shuffled(self, pile: Expr) -> None:
        cx = self.cx
        with cx.count(0, self.seats) as seat:
            self.mix(seat, pile, 0)
            with cx.count(*self.span(seat, pile)) as index:
                cx.store(self.states, index, SHUFFLED)

    @shared("zone", "seats")
    def blurred(self, pile: Expr, aware: Expr) -> None:
        """The seats that neither see a pile nor are `aware` lose its order."""
        cx = self.cx
        with cx.count(0, self.seats) as seat, cx.when(~either(aware, self.viewers[pile]).has_bit(seat)):
            self.mix(seat, pile, 0)
            with cx.count(*self.span(seat, pile)) as index:
                cx.store(self.states, index, EITHER)

    @shared("zone", "row", "card", "seats", "truth")
    def looked(self, pile: Expr, place: Expr, card: Expr, seen: Expr, openly: Expr) -> None:
        """A card of a pile is looked at by the seats in `seen`. If `openly`, the others know that it happened."""
        cx, row = self.cx, self.cx.keep(self.starts[pile] + place)
        with cx.count(0, self.seats) as seat:
            with cx.when(seen.has_bit(seat)):
                self.pin(seat, row, card)
            with cx.when(seen.has_bit(seat) | openly):
                cx.store(self.states, seat * self.total + row, SETTLED)

    @shared("zone", "row", "card", "seats")
    def held(self, zone: Expr, found: Expr, card: Expr, seen: Expr) -> None:
        """Some seats learn that a zone holds a card, apart from the `found` that they have just learnt of."""
        with self.cx.count(0, self.seats) as seat, self.cx.when(seen.has_bit(seat)):
            self.find(seat, zone, found, card)

    def lacks(self, zone: Expr, ruled_out: Array) -> None:
        """All learn that a zone holds none of some cards. Those leave its lots for new ones, which lie elsewhere."""
        cx = self.cx
        with cx.count(0, self.seats) as seat:
            (first, stop), held, barred, free = self.span(seat, zone), self.new_set(), self.new_set(), self.new_set()

            def is_barred(token: Expr) -> Expr:
                return ruled_out[self.faces[token - seat * self.total] - 1].ne(0)

            with cx.count(first, stop) as index:
                cx.assign(held, either(held, self.lots_at(index)))
            with self.each_token(seat) as token:
                bit = cx.keep(lot_bit(self.lots[token]))
                cx.branch(
                    is_barred(token), [ir.Assign(barred, either(barred, bit))], [ir.Assign(free, either(free, bit))]
                )
            with cx.count(1, LOTS + 1) as lot, cx.when(both(held, barred).has_bit(lot)):
                away = cx.variable(lot, 1, LOTS)
                with cx.when(free.has_bit(lot)):
                    cx.assign(away, binary("max", binary("min", self.new_lot(seat), LOTS), 1))
                # The last lot may be in use already. The seat then learns nothing.
                with cx.when(~free.has_bit(lot) | (away < LOTS)):
                    with self.each_token(seat) as token, cx.when(self.lots[token].eq(lot) & is_barred(token)):
                        cx.store(self.lots, token, away)
                    with self.each_row(seat) as index, cx.when(self.lots_at(index).has_bit(lot)):
                        wider, is_inside = either(self.lots_at(index), lot_bit(away)), (index >= first) & (index < stop)
                        cx.store(self.rows, index, without(wider, is_inside * lot_bit(away)))

    @shared("zone", "seats")
    def in_doubt(self, pile: Expr, seats: Expr) -> Expr:
        """Those of some seats that cannot tell which of a pile's cards are shuffled."""
        cx, found = self.cx, self.new_set()
        with cx.count(0, self.seats) as seat, cx.count(*self.span(seat, pile)) as index:
            doubt = self.states[index].ne(SETTLED) if self.secret_looks else self.states[index].eq(EITHER)
            cx.assign(found, either(found, doubt * lot_bit(seat)))
        return without(both(found, seats), self.viewers[pile])

    @shared("zone", "row", "card", "seats")
    def listed(self, pile: Expr, place: Expr, card: Expr, seen: Expr) -> None:
        with self.cx.count(0, self.seats) as seat, self.cx.when(seen.has_bit(seat)):
            self.pin(seat, self.starts[pile] + place, card)

    @shared("zone", "seats", "seats")
    def after_listing(self, pile: Expr, seen: Expr, doubting: Expr) -> None:
        """The list of a pile's cards does not tell the order of the shuffled ones."""
        cx = self.cx
        with cx.count(0, self.seats) as seat, cx.when(seen.has_bit(seat)):
            self.mix(seat, pile, ~doubting.has_bit(seat))
            with cx.when(doubting.has_bit(seat)), cx.count(*self.span(seat, pile)) as index:
                cx.store(self.states, index, EITHER)
