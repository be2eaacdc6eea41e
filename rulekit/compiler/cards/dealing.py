"""Deals afresh the cards that a seat cannot name, from its `Beliefs` and a random stream alone.

Each unpinned row gets one of its lots, and then a card of that lot. Rows with few lots choose first, which makes all
deals equally likely as long as any two rows' sets are nested or apart. Random swaps even out the other cases.
"""

from rulekit.compiler.cards.beliefs import LOTS, SETTLED, SHUFFLED, Beliefs, either, without
from rulekit.compiler.lower.values import Zone
from rulekit.ir import statements as ir
from rulekit.ir.expressions import FALSE, Const, Expr, Local, binary, select
from rulekit.ir.types import INT_MAX

_SWAPS_A_ROW = 6


class Deal:
    """Writes the body of the function that deals for one seat."""

    def __init__(self, beliefs: Beliefs, seat: Expr) -> None:
        self.cx = cx = beliefs.cx
        self.beliefs, self.seat, self.total = beliefs, seat, beliefs.total
        self.base = cx.keep(seat * beliefs.total)
        # For each row: first its lot, then its card. For each lot: how many of its cards have no row yet.
        self.given = cx.scratch(self.total, 0, max(LOTS, beliefs.kinds))
        self.left = cx.scratch(LOTS + 1, 0, self.total)
        self.unpinned, self.count = cx.scratch(self.total, 0, self.total), cx.variable(0, 0, self.total)

    def write(self) -> None:
        cx, beliefs = self.cx, self.beliefs
        highest = cx.variable(0, 0, LOTS)
        with beliefs.each_token(self.seat) as token:
            cx.increase(self.left, beliefs.lots[token], 1)
            cx.assign(highest, binary("max", highest, beliefs.lots[token]))
        bag, ends = cx.scratch(self.total, 0, beliefs.kinds), cx.scratch(LOTS + 1, 0, self.total)
        with cx.count(1, highest + 1) as lot:
            cx.store(ends, lot, ends[lot - 1] + self.left[lot - 1])
        with cx.count(0, self.total) as token:
            lot = cx.keep(beliefs.lots[self.base + token])
            cx.store(bag, ends[lot], beliefs.faces[token])
            cx.increase(ends, lot, 1)
        self._give_lots(highest)
        # `left` is 0 by now, and counts the cards that have been taken from the end of each lot.
        with cx.count(0, self.count) as at:
            row = cx.keep(self.unpinned[at])
            lot = cx.keep(self.given[row])
            stop = cx.keep(ends[lot] - self.left[lot])
            pick = cx.keep(ends[lot - 1] + self._below(stop - ends[lot - 1]))
            cx.store(self.given, row, bag[pick])
            cx.store(bag, pick, bag[stop - 1])
            cx.increase(self.left, lot, 1)
        first = 0
        for zone in beliefs.zones:
            with cx.count(0, zone.slots.sizes.size) as instance:
                self._put_back(Zone(zone.variable, zone.slots, instance, None), instance + first)
            first += zone.slots.sizes.size
        with cx.instrument(ir.Watch.KNOWLEDGE), cx.count(0, beliefs.seats) as other, cx.when(other.ne(self.seat)):
            self._start_over(other)

    def _below(self, bound: Expr) -> Local:
        number = self.cx.local(0, self.total)
        self.cx.add(ir.Random(number, bound))
        return number

    def _lots_of(self, row: Expr) -> Expr:
        return self.beliefs.lots_at(self.base + row)

    def _give_lots(self, highest: Expr) -> None:
        cx, beliefs = self.cx, self.beliefs
        sizes, widest = cx.scratch(self.total, 0, LOTS), cx.variable(0, 0, LOTS)
        with cx.count(0, beliefs.starts[beliefs.open]) as row:
            cx.store(sizes, row, beliefs.size_of(self._lots_of(row)))
            cx.assign(widest, binary("max", widest, sizes[row]))
            cx.store(self.given, row, binary("max", Const(0) - beliefs.rows[self.base + row], 0))
        with (
            cx.count(1, widest + 1) as size,
            cx.count(0, beliefs.starts[beliefs.open]) as row,
            cx.when(sizes[row].eq(size)),
        ):
            self._give_lot(row, highest)
            cx.store(self.unpinned, self.count, row)
            cx.assign(self.count, self.count + 1)
        with cx.when(widest > 1), cx.count(0, self.count * _SWAPS_A_ROW):
            one, other = (cx.keep(self.unpinned[self._below(self.count)]) for _ in range(2))
            mine, theirs = cx.keep(self.given[one]), cx.keep(self.given[other])
            with cx.when(self._lots_of(one).has_bit(theirs) & self._lots_of(other).has_bit(mine)):
                cx.store(self.given, one, theirs)
                cx.store(self.given, other, mine)

    def _give_lot(self, row: Expr, highest: Expr) -> None:
        cx, own = self.cx, self.cx.keep(self._lots_of(row))
        total = cx.variable(0, 0, self.total)
        with cx.count(1, highest + 1) as lot:
            cx.assign(total, total + self.left[lot] * own.has_bit(lot))
        with cx.capture() as picking:
            rest = cx.variable(self._below(total), -self.total, self.total)
            with cx.count(1, highest + 1) as lot:
                cx.assign(rest, rest - self.left[lot] * own.has_bit(lot))
                with cx.when(rest < 0):
                    cx.store(self.given, row, lot)
                    cx.increase(self.left, lot, -1)
                    cx.add(ir.Break())
        with cx.capture() as trading:
            self._trade(row, own)
        cx.branch(total > 0, picking, trading)

    def _trade(self, row: Expr, own: Expr) -> None:
        """All lots of a row are used up, so earlier rows change theirs, along an augmenting path."""
        cx = self.cx
        takers = cx.scratch(LOTS + 1, 0, self.total)
        reached, spare = cx.variable(own, 0, INT_MAX), cx.variable(0, 0, LOTS)
        with cx.count(1, LOTS + 1) as lot:
            cx.store(takers, lot, row)
        with cx.count(0, LOTS):
            with cx.count(0, self.count) as at:
                other = cx.keep(self.unpinned[at])
                further = cx.keep(without(self._lots_of(other), reached))
                with cx.when(reached.has_bit(self.given[other]) & further.ne(0)):
                    cx.assign(reached, either(reached, further))
                    with cx.count(1, LOTS + 1) as lot, cx.when(further.has_bit(lot)):
                        cx.store(takers, lot, other)
                        cx.assign(spare, select(self.left[lot] > 0, lot, spare))
                    cx.break_if(spare.ne(0))
            cx.break_if(spare.ne(0))
        cx.increase(self.left, spare, -1)
        with cx.count(0, LOTS):
            taker = cx.keep(takers[spare])
            freed = cx.keep(self.given[taker])
            cx.store(self.given, taker, spare)
            cx.break_if(taker.eq(row))
            cx.assign(spare, freed)

    def _put_back(self, zone: Zone, number: Expr) -> None:
        """Cards that are shuffled as far as the seat knows are left to chance."""
        cx, beliefs, slots = self.cx, self.beliefs, zone.slots
        first = cx.keep(beliefs.starts[number])
        with cx.count(1, beliefs.kinds + 1) as card:
            cx.store(slots.counts, zone.count_index(card), 0)
        if slots.shape == "pile":
            cx.store(slots.loose, zone.instance, 0)
        with cx.count(0, zone.size) as place:
            card = cx.keep(self.given[first + place])
            if slots.shape == "hand":
                cx.increase(slots.counts, zone.count_index(card), 1)
                return
            shuffled = cx.keep(beliefs.states[self.base + first + place].eq(SHUFFLED))
            cx.store(slots.values, zone.place_index(place), select(shuffled, FALSE, card))
            cx.increase(slots.counts, zone.count_index(card), shuffled)
            cx.increase(slots.loose, zone.instance, shuffled)

    def _start_over(self, other: Expr) -> None:
        """What another seat knew was about the real cards. It keeps only what it can see now."""
        cx, beliefs = self.cx, self.beliefs
        with beliefs.each_token(other) as token:
            cx.store(beliefs.lots, token, 0)
        with cx.count(0, beliefs.open) as zone, cx.count(beliefs.starts[zone], beliefs.starts[zone + 1]) as row:
            shuffled, index = cx.keep(beliefs.states[self.base + row].eq(SHUFFLED)), other * self.total + row
            cx.store(beliefs.states, index, select(shuffled, SHUFFLED, SETTLED))
            cx.store(beliefs.rows, index, Const(0) - self.given[row])
            with cx.when(shuffled | ~beliefs.viewers[zone].has_bit(other)):
                beliefs.unpin(other, row, 1)
