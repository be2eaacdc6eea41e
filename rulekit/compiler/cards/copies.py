"""Cards that are told apart while they are in play, which is in a hand that all can see.

Such a hand counts its cards like any other, and also chains its copies in the order in which they came. A card becomes
a copy when it enters play, in the sight of all. So its number tells nobody anything, and piles and hidden hands keep
their counts and their exact odds.
"""

from collections.abc import Iterator

from rulekit.compiler.cards import sight
from rulekit.compiler.cards.sharing import shared
from rulekit.compiler.link import changes
from rulekit.compiler.lower import chance
from rulekit.compiler.lower.context import Context
from rulekit.compiler.lower.layout import layout
from rulekit.compiler.lower.values import Item, Num, Place, Value, Visit, Zone
from rulekit.diagnostics import Problem, Span
from rulekit.ir import statements as ir
from rulekit.ir.expressions import FALSE, Array, Const, Expr, Storage, select, table, within
from rulekit.ir.program import Slots
from rulekit.ir.types import Kind, Scalar, bounds, domain
from rulekit.model.data import Copies, Variable


class InPlay:
    """The copies of one deck."""

    def __init__(self, cx: Context, kind: Kind, declared: Copies) -> None:
        self.cx, self.kind, self.declared, self.highest = cx, kind, declared, bounds(kind)[1]
        slots = layout(cx).slots
        self._zone, self._owner = slots[declared.zone].values, slots[declared.owner].values
        self._faces = table(kind.face(value) for value in range(self.highest + 1))
        zones = bounds(declared.zone.type)[1]
        self.ranges = {"value": (1, self.highest), "zone": (1, zones)}
        # Entry n is the copy that came after copy n. Those after `highest` begin the chain of each zone.
        chain = [0] * (self.highest + zones + 1)
        for value in reversed(declared.started):
            head = self.highest + self._zone.values[value - 1]
            chain[value], chain[head] = chain[head], value
        self._next = cx.array(Storage.POSITION, len(chain), 0, self.highest, chain)

    def face(self, value: Expr) -> Expr:
        plain = len(self.kind.members)
        return value if value.high <= plain else within(self._faces[value], min(value.low, 1), plain)

    def is_token(self, value: Expr) -> Expr:
        return table(face in self.declared.tokens for face in self._faces.values)[value]

    def where(self, value: Expr) -> Expr:
        return self._zone[value - 1]

    def was_in_play(self, value: Expr) -> Expr:
        return (value > len(self.kind.members)) | self.where(value).ne(0) | self._owner[value - 1].ne(0)

    def number(self, hand: Zone) -> Expr:
        return hand.instance + self.declared.hands[hand.variable]

    def cases(self, number: Expr) -> Iterator[tuple[Expr, Zone]]:
        """Each hand that a `zone` could be an instance of: whether it is, and that instance."""
        for variable, first in self.declared.hands.items():
            slots = layout(self.cx).slots[variable]
            instance = within(number - first, 0, slots.sizes.size - 1)
            zone = sight.instance_of(self.cx, Zone(variable, slots, FALSE, None), instance)
            yield (number >= first) & (number < first + slots.sizes.size), zone

    def oldest(self, hand: Zone) -> Expr:
        return self.cx.keep(within(self._next[self.number(hand) + self.highest], 1, self.highest))

    def each(self, hand: Zone, visit: Visit) -> None:
        cx, most = self.cx, hand.slots.capacity
        last = cx.variable(self.number(hand) + self.highest, 0, self._next.size - 1)
        with cx.count(0, hand.size):
            cx.assign(last, self._next[last])
            visit.body(Item(Num(cx.keep(within(last, 1, self.highest)), self.kind), most, most, distinct=True))

    def pick(self, hand: Zone) -> Expr:
        """Chance picks one of a hand's copies."""
        cx, values = self.cx, domain(self.declared.kind)
        source = cx.once((self, "outcomes"), lambda: chance.outcomes(cx, self.kind, [(value,) for value in values]))
        weights = cx.once((self, "weights"), lambda: cx.array(Storage.POSITION, self.highest, 0, 1))

        def weigh(weight: int) -> None:
            self.each(hand, Visit(lambda item: cx.store(weights, _number_of(item.value) - 1, weight)))

        weigh(1)
        picked = chance.pick(cx, source, weights, FALSE, hand.size, cx.span) + 1
        weigh(0)
        return picked

    def state(self) -> list[Slots]:
        slots = layout(self.cx).slots
        return [slots[variable] for variable in self.declared.state if variable in slots]

    def entries(self, array: Array, value: Expr) -> Iterator[Expr]:
        """Writes a loop over a copy's part of an array of its state, if that has several entries."""
        if (each := array.size // self.highest) == 1:
            yield value - 1
        elif each:
            with self.cx.count(0, each) as at:
                yield (value - 1) * each + at

    def zones_on(self, value: Expr) -> Iterator[Zone]:
        for variable in self.declared.state:
            if variable.shape in ("hand", "pile") and (slots := layout(self.cx).slots.get(variable)):
                for instance in self.entries(slots.sizes, value):
                    yield Zone(variable, slots, self.cx.keep(instance), None)

    def moved(self, source: Zone, value: Expr, target: Zone) -> Expr:
        """Follows a card that has just moved, and gives it as the copy that it is or was."""
        cx, leaves, enters = self.cx, in_hand(self.cx, source), in_hand(self.cx, target)
        if not leaves and not enters:
            return value
        found = self._leave(self.number(source), value) if leaves else self._become(value)
        copy = within(found, 1, self.highest)
        self._reset(copy)
        if enters:
            self._enter(self.number(target), copy)
            if not leaves or target.owner:
                cx.store(self._owner, copy - 1, target.owner or source.owner or FALSE)
            if self.declared.host and (hosts := target.slots.owner) and hosts.of:
                each = target.slots.sizes.size // len(hosts.members)
                cx.store(layout(cx).slots[self.declared.host].values, copy - 1, target.instance // each + 1)
        return copy

    @shared("zone", "value")
    def _leave(self, zone: Expr, value: Expr) -> Expr:
        """Unchains a copy; or, for a plain card, its oldest copy in the zone."""
        cx = self.cx
        last = cx.variable(zone + self.highest, 0, self._next.size - 1)
        with cx.loop(self.highest):
            copy = cx.keep(self._next[last])
            with cx.when(copy.eq(value) | self._faces[copy].eq(value)):
                cx.store(self._next, last, self._next[copy])
                cx.store(self._next, copy, 0)
                cx.store(self._zone, copy - 1, 0)
                cx.add(ir.Return(copy))
            cx.assign(last, copy)
        return value

    @shared("zone", "value")
    def _enter(self, zone: Expr, copy: Expr) -> None:
        cx = self.cx
        last = cx.variable(zone + self.highest, 0, self._next.size - 1)
        with cx.loop(self.highest):
            cx.break_if(self._next[last].eq(0))
            cx.assign(last, self._next[last])
        cx.store(self._next, last, copy)
        cx.store(self._zone, copy - 1, zone)

    @shared("value")
    def _become(self, value: Expr) -> Expr:
        """A free copy of a card. They take turns, so that one which just left is not mistaken for a newcomer."""
        cx, values = self.cx, [range(0), *self.declared.values.values()]
        first, count = table(one.start for one in values)[self.face(value)], table(map(len, values))[self.face(value)]
        cx.branch((value > len(self.kind.members)) | (count < 2), [ir.Return(value)])
        turns = cx.array(Storage.POSITION, len(values), 0, count.high)
        with cx.count(0, count):
            copy = cx.keep(first + turns[value])
            cx.store(turns, value, select(turns[value] + 1 < count, turns[value] + 1, 0))
            cx.branch(self.where(copy).eq(0), [ir.Return(copy)])
        return value

    @shared("value")
    def _reset(self, copy: Expr) -> None:
        changes.untold(self.cx).add(self.cx.routine.function)
        host = [layout(self.cx).slots[self.declared.host]] if self.declared.host else []
        for slots in (slots for slots in self.state() + host if slots.shape in ("value", "list")):
            for array in (slots.values, slots.sizes) if slots.shape == "list" else (slots.values,):
                for index in self.entries(array, copy):
                    self.cx.store(array, index, table(array.values)[index])


def _number_of(value: Value) -> Expr:
    assert isinstance(value, Num)
    return value.expr


def of_deck(cx: Context, kind: Scalar | None) -> InPlay | None:
    deck = layout(cx).decks.get(kind) if isinstance(kind, Kind) else None
    declared = deck.copies if deck else None
    if not (deck and declared and declared.zone in layout(cx).slots and declared.owner in layout(cx).slots):
        return None
    return cx.once((InPlay, kind), lambda: InPlay(cx, deck.kind, declared))


def in_hand(cx: Context, zone: Zone) -> InPlay | None:
    """The deck's copies, if the cards of this zone are in play."""
    own = of_deck(cx, zone.kind)
    return own if own and zone.variable in own.declared.hands else None


def with_zones(cx: Context, value: Value) -> InPlay | None:
    """The deck's copies, if this is the `zone` of one."""
    decks = layout(cx).decks.values() if isinstance(value, Num) else ()
    found = (deck for deck in decks if deck.copies and deck.copies.zone.type is getattr(value, "type", None))
    return next((of_deck(cx, deck.kind) for deck in found), None)


def face(cx: Context, kind: Scalar | None, value: Expr) -> Expr:
    """The card that a value is, or is a copy of. Values of other kinds stay as they are."""
    own = of_deck(cx, kind) if isinstance(kind, Kind) and kind.copies else None
    return own.face(value) if own else value


def same(cx: Context, one: Num, other: Expr) -> Expr:
    """Whether two values of one type are equal. A card equals each of its copies, but those differ from each other."""
    if not (isinstance(one.type, Kind) and one.type.copies):
        return one.expr.eq(other)
    plain, mine, theirs = len(one.type.members), face(cx, one.type, one.expr), face(cx, one.type, other)
    if min(one.expr.high, other.high) <= plain:
        return mine.eq(theirs)
    return one.expr.eq(other) | mine.eq(other) | theirs.eq(one.expr)


def is_zone(cx: Context, one: Value, other: Value, span: Span) -> Expr | None:
    """Whether the `zone` of a copy is a certain zone, if that is what these two values are."""
    number, zone = (other, one) if isinstance(one, Zone) else (one, other)
    if not (isinstance(zone, Zone) and (own := with_zones(cx, number))):
        return None
    if zone.variable not in own.declared.hands:
        message = f"no `{own.kind.name}` card is in play in `{zone.slots.name}`, so that is never its `zone`"
        raise Problem.at(span, "E301", message, "Cards are in play in hands that all can see. Write `card in zone`.")
    return _number_of(number).eq(own.number(zone))


def _require_in_play(cx: Context, own: InPlay, value: Expr, name: str, span: Span) -> None:
    text = f"{{}} is not in play, so it has no `{name}` of its own"
    hint = "A card has its own state and owner only in a hand that is visible to all. Move it to such a zone first."
    cx.fail_if(~own.was_in_play(value), span, "E603", text, hint, Num(value, own.kind))


def holder(cx: Context, kind: Kind, variable: Variable, value: Expr, span: Span) -> Expr:
    """The member whose variable a value has: the copy itself for the deck's `state`, and otherwise its card."""
    if variable.owner is kind:
        return face(cx, kind, value)
    if (own := of_deck(cx, kind)) and variable is own.declared.owner:
        value = cx.simple(value)
        _require_in_play(cx, own, value, variable.name, span)
    return value


def _copy_at(slots: Slots, instance: Expr) -> Expr:
    assert slots.owner
    return instance // ((slots.values if slots.shape == "value" else slots.sizes).size // len(slots.owner.members)) + 1


def check_change(cx: Context, place: Place, span: Span) -> None:
    if not (place.slots.owner and (own := of_deck(cx, place.slots.owner.of))):
        return
    if place.variable in (own.declared.zone, own.declared.host):
        raise Problem.at(span, "E303", f"a card's `{place.slots.name}` cannot be set", "Use `move`.")
    _require_in_play(cx, own, _copy_at(place.slots, place.instance), place.slots.name, span)


def check_host(cx: Context, zone: Zone) -> None:
    if zone.slots.owner and (own := of_deck(cx, zone.slots.owner.of)):
        host = _copy_at(zone.slots, zone.instance)
        text, hint = "{} is not in play, so nothing can be attached to it", "Test `card.zone != none` first."
        cx.fail_if(own.where(host).eq(Const(0)), cx.span, "E603", text, hint, Num(host, own.kind))
