"""Deals afresh the cards that a seat cannot name, from its `Beliefs` and a random stream alone.

Each unpinned row gets a card of one of its lots. Rows with few lots choose first, which makes all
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
        # The token of each unpinned row, and those rows in the order in which they got one.
        self.given, self.served = cx.scratch(self.total, 0, self.total), cx.scratch(self.total, 0, self.total)
        self.count = cx.variable(0, 0, self.total)
        # The tokens that have no row yet: `left` of each lot, from `firsts` on.
        self.bag = cx.scratch(self.total, 0, self.total)
        self.left, self.firsts = cx.scratch(LOTS + 1, 0, self.total), cx.scratch(LOTS + 2, 0, self.total)
        self.highest = cx.variable(0, 0, LOTS)

    def write(self) -> None:
        cx, beliefs = self.cx, self.beliefs
        self._fill_bag()
        self._serve_rows()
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

    def _lot_in(self, row: Expr) -> Expr:
        return self.beliefs.lots[self.base + self.given[row]]

    def _card_in(self, row: Expr) -> Expr:
        held = self.beliefs.rows[self.base + row]
        return self.cx.keep(select(held < 0, Const(0) - held, self.beliefs.faces[self.given[row]]))

    def _fill_bag(self) -> None:
        cx, lots = self.cx, self.beliefs.lots
        with self.beliefs.each_token(self.seat) as token:
            cx.increase(self.firsts, lots[token] + 1, 1)
            cx.assign(self.highest, binary("max", self.highest, lots[token]))
        with cx.count(1, self.highest + 1) as lot:
            cx.increase(self.firsts, lot, self.firsts[lot - 1])
        with cx.count(0, self.total) as token:
            lot = cx.keep(lots[self.base + token])
            cx.store(self.bag, self.firsts[lot] + self.left[lot], token)
            cx.increase(self.left, lot, 1)

    def _take(self, lot: Expr, index: Expr) -> Expr:
        cx = self.cx
        token = cx.keep(self.bag[self.firsts[lot] + index])
        cx.increase(self.left, lot, -1)
        cx.store(self.bag, self.firsts[lot] + index, self.bag[self.firsts[lot] + self.left[lot]])
        return token

    def _serve_rows(self) -> None:
        cx, beliefs = self.cx, self.beliefs
        # For each lot, the last set that had it. A later set that does not contain that one crosses it.
        latest, crossed = cx.scratch(LOTS + 1, 0, INT_MAX), cx.variable(0, 0, 1)
        size, own, own_size = cx.variable(1, 0, LOTS + 1), beliefs.new_set(), cx.variable(0, 0, LOTS)
        available = cx.variable(0, 0, self.total)
        with cx.loop(LOTS):
            following = cx.variable(LOTS + 1, 0, LOTS + 1)
            cx.assign(own, 0)
            with cx.count(0, beliefs.starts[beliefs.open]) as row, cx.when(self._lots_of(row) > 0):
                with cx.when(self._lots_of(row).ne(own)):
                    cx.assign(own, self._lots_of(row))
                    cx.assign(own_size, beliefs.size_of(own))
                    cx.assign(following, select(own_size > size, binary("min", following, own_size), following))
                    cx.assign(available, 0)
                    with cx.when(own_size.eq(size)), cx.count(1, self.highest + 1) as lot, cx.when(own.has_bit(lot)):
                        cx.assign(available, available + self.left[lot])
                        cx.assign(crossed, crossed | without(latest[lot], own).ne(0))
                        cx.store(latest, lot, own)
                with cx.when(own_size.eq(size)):
                    self._serve(row, own, available)
            cx.break_if(following > LOTS)
            cx.assign(size, following)
        with cx.when(crossed), cx.count(0, self.count * _SWAPS_A_ROW):
            one, other = (cx.keep(self.served[self._below(self.count)]) for _ in range(2))
            fits = self._lots_of(one).has_bit(self._lot_in(other)) & self._lots_of(other).has_bit(self._lot_in(one))
            with cx.when(fits):
                token = cx.keep(self.given[one])
                cx.store(self.given, one, self.given[other])
                cx.store(self.given, other, token)

    def _serve(self, row: Expr, own: Expr, available: Local) -> None:
        cx = self.cx
        with cx.capture() as picking:
            rest = cx.variable(self._below(available), -self.total, self.total)
            cx.assign(available, available - 1)
            with cx.count(1, self.highest + 1) as lot:
                here = cx.keep(self.left[lot] * own.has_bit(lot))
                with cx.when(rest < here):
                    cx.store(self.given, row, self._take(lot, rest))
                    cx.add(ir.Break())
                cx.assign(rest, rest - here)
        with cx.capture() as trading:
            self._trade(row, own)
        cx.branch(available > 0, picking, trading)
        cx.store(self.served, self.count, row)
        cx.assign(self.count, self.count + 1)

    def _trade(self, row: Expr, own: Expr) -> None:
        """All lots of a row are used up, so earlier rows hand on their cards, along an augmenting path."""
        cx = self.cx
        # For each lot that is reached, a row that could take one of its cards.
        takers = cx.scratch(LOTS + 1, 0, self.total)
        reached, spare = cx.variable(own, 0, INT_MAX), cx.variable(0, 0, LOTS)
        with cx.count(0, LOTS):
            with cx.count(0, self.count) as at:
                other = cx.keep(self.served[at])
                further = cx.keep(without(self._lots_of(other), reached))
                with cx.when(reached.has_bit(self._lot_in(other)) & further.ne(0)):
                    cx.assign(reached, either(reached, further))
                    with cx.count(1, self.highest + 1) as lot, cx.when(further.has_bit(lot)):
                        cx.store(takers, lot, other)
                        cx.assign(spare, select(self.left[lot] > 0, lot, spare))
                    cx.break_if(spare.ne(0))
            cx.break_if(spare.ne(0))
        with cx.when(spare.ne(0)):
            token = cx.variable(self._take(spare, self._below(self.left[spare])), 0, self.total)
            with cx.loop(LOTS):
                lot = cx.keep(self.beliefs.lots[self.base + token])
                cx.break_if(own.has_bit(lot))
                freed = cx.keep(self.given[takers[lot]])
                cx.store(self.given, takers[lot], token)
                cx.assign(token, freed)
            cx.store(self.given, row, token)

    def _put_back(self, zone: Zone, number: Expr) -> None:
        """Cards that are shuffled as far as the seat knows are left to chance."""
        cx, beliefs, slots = self.cx, self.beliefs, zone.slots
        first = cx.keep(beliefs.starts[number])
        with cx.count(1, beliefs.kinds + 1) as card:
            cx.store(slots.counts, zone.count_index(card), 0)
        if slots.shape == "pile":
            cx.store(slots.loose, zone.instance, 0)
        with cx.count(0, zone.size) as place:
            card = self._card_in(first + place)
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
            cx.store(beliefs.rows, index, Const(0) - self._card_in(row))
            with cx.when(shuffled | ~beliefs.viewers[zone].has_bit(other)):
                beliefs.unpin(other, row, 1)
