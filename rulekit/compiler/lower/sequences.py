"""Loops over anything that has items: lists, ranges, kinds, boards, zones and comprehensions."""

from collections.abc import Callable
from dataclasses import replace

from rulekit.compiler.cards import copies
from rulekit.compiler.lower import convert
from rulekit.compiler.lower.context import MOST_SLOTS, Context, Scope
from rulekit.compiler.lower.values import BOOL, INT, Item, Items, Num, Stream, Value, Visit, Zone
from rulekit.compiler.secrets.secrecy import NOBODY, Secrecy
from rulekit.diagnostics import Problem, Span
from rulekit.ir import statements as ir
from rulekit.ir.expressions import FALSE, TRUE, Array, Const, Expr, Local, Storage, binary, select, table, within
from rulekit.ir.types import Kind, Scalar, bounds
from rulekit.language import syntax

ROOM = 100
_FEW = 8


def counting(cx: Context, low: Expr, high: Expr, type: Scalar) -> Stream:
    """The numbers or members from `low` to `high`."""
    low, high = cx.keep(low), cx.keep(high)

    def run(visit: Visit) -> None:
        most = high.high - low.low + 1
        if most > 0:
            with cx.count(low, high + 1) as index:
                visit.body(Item(Num(index, type), most, most, distinct=True))

    return Stream(run, stable=True, ends=(low, high) if type is INT else None)


def members(cx: Context, kind: Kind) -> Stream:
    count = len(kind.members)

    def in_table() -> Items:
        return Items(table(range(1, count + 2)), FALSE, cx.variable(count, 0, count), kind, 1, count, distinct=True)

    return replace(counting(cx, TRUE, Const(count), kind), kind=kind, tabled=in_table if count else None)


def note_contents(cx: Context, zone: Zone) -> None:
    """Records that the current expression depends on which cards a zone holds."""
    if zone.slots.visible != "all":
        cx.note(zone.owner if zone.slots.visible in ("owner", "team") else NOBODY, zone.slots)


def has_items(cx: Context, value: Value) -> bool:
    """Whether a value serves as a list."""
    return isinstance(value, Items | Stream | Zone) or (isinstance(value, Num) and value.type is cx.model.board)


def each(cx: Context, source: Value, span: Span, visit: Visit, keyed: bool = False) -> None:
    """Writes a loop over a value's items. Only with `keyed` may a comprehension have a `by`."""
    match source:
        case Stream():
            if source.by and not keyed:
                hint = "Remove it, or use `best(...)` or `sorted(...)`."
                raise Problem.at(source.by, "E305", "`by` has no meaning here", hint)
            if source.tabled and not (visit.ordered or source.kind):
                each(cx, source.tabled(), span, visit)
            else:
                source.run(visit)
        case Items():
            if source.capacity:
                with cx.count(0, source.length) as index:
                    value = Num(source.at(index), source.type)
                    visit.body(Item(value, source.capacity, source.capacity, source.distinct))
        case Zone() if source.slots.shape == "pile":
            each(cx, _pile_cards(cx, source), span, visit)
        case Zone() if in_play := copies.in_hand(cx, source):
            in_play.each(source, visit)
        case Zone():
            note_contents(cx, source)
            kinds = len(source.kind.members)
            with cx.count(1, kinds + 1) as card:
                held = source.slots.counts[source.count_index(card)]
                times = held if held.high > 1 else TRUE
                visit.body(Item(Num(card, source.kind), source.slots.capacity, kinds, True, held > 0, times))
        case Num() if source.type is cx.model.board:
            board = convert.present(cx, source, span)
            first = table([0, *(found.spaces.start for found in cx.model.boards)])[board]
            last = table([0, *(found.spaces.stop - 1 for found in cx.model.boards)])[board]
            counting(cx, within(first, 1, first.high), last, cx.model.space).run(visit)
        case Num() if convert.is_untyped_item(source):
            message = "this needs a list, but it is a single value or a function's call of itself"
            raise Problem.at(span, "E310", message, "A function that calls itself builds its list with `yield`.")
        case _:
            hint = ""
            if isinstance(source, Num) and source.type is INT:
                hint = "The size of a list or a zone is `len(...)`, and the numbers up to `n` are `1..n`."
            elif isinstance(source, Num) and source.type is BOOL:
                hint = "To test each item, write as in `count(card == gem for card in me.hand)`."
            raise convert.mismatch(span, "a list, a range, a kind, a board or a zone", source, hint)


def _pile_cards(cx: Context, pile: Zone) -> Items:
    """The cards in their places from the top, then those that chance has yet to place, in the deck's order."""
    note_contents(cx, pile)
    cards = NewList(cx, pile.slots.capacity)
    with cx.count(0, pile.size) as depth:
        card = cx.keep(pile.slots.values[pile.place_index(pile.size - 1 - depth)])
        cards.add(Num(within(card, 1, card.high), pile.kind), card.ne(0))
    with cx.when(pile.slots.loose[pile.instance] > 0), cx.count(1, len(pile.kind.members) + 1) as card:
        cards.add(Num(card, pile.kind), TRUE, pile.slots.counts[pile.count_index(card)])
    return cards.done()


class NewList:
    """A local list being filled. Its type, range and capacity follow from what is added."""

    def __init__(self, cx: Context, capacity: int = 0) -> None:
        self.cx, self.capacity = cx, capacity
        self.length = cx.variable(0, 0, MOST_SLOTS)
        self.array = Array(Storage.LOCAL, 1, 0, 0, length=self.length)
        self.type: Scalar | None = None
        self._ends: tuple[int, int] | None = None

    def widen(self, type: Scalar | None, low: int, high: int) -> None:
        self.type = self.type or type
        self._ends = (min(self._ends[0], low), max(self._ends[1], high)) if self._ends else (low, high)
        self.array.low, self.array.high = min(self._ends[0], 0), max(self._ends[1], 0)

    def add(self, value: Num, guard: Expr = TRUE, times: Expr = TRUE) -> None:
        cx = self.cx
        self.widen(value.type, value.expr.low, value.expr.high)
        if isinstance(times, Const) and times.value == 1:
            # Writing one past the end saves a branch; the array has room for it.
            guard = cx.simple(guard)
            cx.store(self.array, self.length, value.expr)
            cx.assign(self.length, self.length + guard)
        else:
            with cx.when(guard), cx.count(0, times):
                self.add(value)

    def extend(self, source: Value, span: Span, once: bool = False) -> bool:
        """Adds all items of a value, or with `once` one of each run of copies. Says whether they are distinct."""
        distinct = True

        def body(item: Item) -> None:
            nonlocal distinct
            if not isinstance(item.value, Num) and isinstance(item.value, Items | Stream | Zone):
                hint = "Loop over it directly, or join the lists: `[x for xs in ... for x in xs]`."
                raise Problem.at(span, "E301", "a list of lists or of zones cannot be kept", hint)
            value = convert.typed(self.cx, item.value, self.type, span) if self.type else item.value
            self.capacity += min(item.rounds, item.capacity) if once else item.capacity
            distinct = item.distinct and (once or item.times.high == 1)
            self.add(convert.scalar(value, span), item.guard, TRUE if once else item.times)

        each(self.cx, source, span, Visit(body))
        return distinct

    def done(self, distinct: bool = False) -> Items:
        if self.capacity > MOST_SLOTS:
            hint = "Give the numbers that it depends on a range in `state`, or bound them with `min(..., 20)`."
            raise Problem.at(self.cx.span, "E307", "this list has no known bound on its length", hint)
        self.length.high, self.array.size = self.capacity, self.capacity + 1
        length = self.length if self.capacity else FALSE
        return Items(self.array, FALSE, length, self.type, *(self._ends or (0, 0)), distinct)


def copy(cx: Context, source: Value, span: Span) -> Items:
    """The items of a value in a new local list."""
    result = NewList(cx)
    if isinstance(source, Items):
        result.type = source.type
    items = result.done(result.extend(source, span))
    if isinstance(source, Items):
        return replace(
            items, pick=source.pick, axis=source.axis, redo=source.redo, reveal=source.reveal, place=source.place
        )
    return items


def growable(cx: Context, source: Value, span: Span) -> Items:
    """A copy for a local that is assigned to later. It has room for at least `ROOM` items of any size."""
    result = NewList(cx)
    result.type = source.type if isinstance(source, Items) else None
    result.extend(source, span)
    result.capacity = max(result.capacity, ROOM)
    result.widen(None, *bounds(result.type or INT))
    return replace(result.done(), axis=source.axis if isinstance(source, Items) else None)


def tabled(source: Value) -> Value:
    return source.tabled() if isinstance(source, Stream) and source.tabled else source


def listed(cx: Context, source: Value, span: Span) -> Items:
    """A value's items where they can be indexed, to be used before anything changes."""
    source = tabled(source)
    return source if isinstance(source, Items) else copy(cx, source, span)


def frozen(cx: Context, value: Value, span: Span) -> Value:
    """The value as it is now, whatever later statements change. A zone stays the same zone."""
    match value:
        case Num():
            return replace(value, expr=cx.keep(value.expr), binding=None)
        case Zone():
            return replace(value, instance=cx.keep(value.instance))
        case Items() if value.array.storage is Storage.TABLE:
            return replace(value, offset=cx.keep(value.offset), length=cx.keep(value.length))
        case Items() | Stream(stable=False):
            return copy(cx, value, span)
    return value


def distinct(cx: Context, source: Value, span: Span, body: Callable[[Item], None]) -> None:
    """Loops over each different item once, in the order in which they first come."""

    def filtered(item: Item) -> None:
        if not item.distinct and isinstance(item.value, Num):
            value = cx.keep(item.value.expr)
            seen.widen(item.value.type, value.low, value.high)
            seen.capacity = min(item.rounds, value.high - value.low + 1)
            fresh = cx.variable(item.guard, 0, 1)
            with cx.count(0, within(seen.length, 0, seen.capacity)) as index:
                cx.assign(fresh, fresh & seen.array[index].ne(value))
            seen.add(Num(value, item.value.type), fresh)
            seen.done()
            item = replace(item, value=Num(value, item.value.type), guard=fresh, rounds=seen.capacity)
        body(item)

    seen = NewList(cx)
    each(cx, source, span, Visit(filtered))


def guarded(cx: Context, guard: Expr, lower: Callable[[], Expr]) -> Expr:
    """`guard and lower()`. Any statements that the second needs run only if the first holds."""
    with cx.capture() as code:
        condition = lower()
    if not code or isinstance(guard, Const):
        cx.branch(guard, code)
        return cx.shallow(guard & condition)
    result = cx.variable(guard, 0, 1)
    cx.branch(result, [*code, ir.Assign(result, condition)])
    return FALSE if condition.high == 0 else result


def comprehension(cx: Context, node: syntax.Comprehension) -> Stream:
    home = cx.purely("a list with `for`", node.span)
    # The first source is worked out once, before the loop, so it may roll or draw.
    with cx.watching() as first_secrecy:
        first = cx.value(node.clauses[0].source)

    def run(visit: Visit) -> None:
        consumer = cx.scope

        def clause(place: int, scope: Scope, capacity: int, rounds: int) -> None:
            own = node.clauses[place]

            def body(item: Item) -> None:
                with cx.inside(scope.child()):
                    value = item.value
                    if isinstance(value, Num) and not isinstance(value.expr, Const | Local) and value.expr.depth:
                        value = replace(value, expr=cx.keep(value.expr))
                    cx.bind(own.name, value, source_secrecy)
                    guard = item.guard
                    if where := own.where:
                        guard = guarded(cx, guard, lambda: convert.truth(cx, where))
                    item = replace(item, guard=guard, capacity=capacity * item.capacity, rounds=rounds * item.rounds)
                    if guard.high == 0:
                        cx.skip(node.item)
                    elif place + 1 == len(node.clauses):
                        _produce(cx, node, item, consumer, visit)
                    else:
                        with cx.when(guard):
                            if item.times.high == 1:
                                clause(place + 1, cx.scope, item.capacity, item.rounds)
                            else:
                                with cx.count(0, item.times):
                                    clause(place + 1, cx.scope, item.capacity, item.capacity)
                                    cx.break_if(visit.stop)
                        cx.break_if(visit.stop)

            with cx.inside(scope):
                with cx.watching() as source_secrecy:
                    source = cx.value(own.source) if place else first
                    source_secrecy.follow(Secrecy() if place else first_secrecy)
                each(cx, source, own.source.span, replace(visit, body=body))

        clause(0, home, 1, 1)

    return Stream(run, by=node.by.span if node.by else None)


def _produce(cx: Context, node: syntax.Comprehension, item: Item, consumer: Scope, visit: Visit) -> None:
    with cx.capture() as code:
        value = cx.value(node.item)
        keys = node.by.items if isinstance(node.by, syntax.List) else (node.by,) if node.by else ()
        ranks = tuple(rank(cx.value(key), key.span) for key in keys)
    unchanged = isinstance(node.item, syntax.Name) and [node.item.text] == [own.name.text for own in node.clauses]
    item = replace(item, value=value, keys=ranks, distinct=item.distinct and unchanged)
    with cx.inside(consumer):
        if code or not isinstance(value, Num):
            with cx.when(item.guard):
                cx.code += code
                visit.body(replace(item, guard=TRUE))
        else:
            visit.body(item)


def rank(value: Value, span: Span) -> Expr:
    """A value to put things in order by: a number, or true above false."""
    found = convert.scalar(value, span)
    if not (found.type or convert.is_untyped_item(found)) or isinstance(found.type, Kind):
        raise convert.mismatch(span, "a number", found, "Use one of its attributes, such as a rank.")
    return found.expr


def outranks(keys: tuple[Expr, ...], others: tuple[Expr, ...]) -> Expr:
    """Whether the first keys are higher; later keys break ties."""
    result: Expr = FALSE
    for key, other in zip(reversed(keys), reversed(others), strict=True):
        result = (key > other) | (key.eq(other) & result)
    return result


def _bits(items: Items) -> int:
    return (items.high - items.low).bit_length()


def _network(size: int) -> list[tuple[int, int]]:
    """The places to compare and swap, in turn, that sort any list of this size: Batcher's odd-even merge sort."""
    powers = [1 << power for power in range((size - 1).bit_length())]
    return [
        (at, at + gap)
        for run in powers
        for gap in reversed(powers)
        if gap <= run
        for start in range(gap % run, size - gap, 2 * gap)
        for at in range(start, min(start + gap, size - gap))
        if at // (2 * run) == (at + gap) // (2 * run)
    ]


def _sort_few(cx: Context, items: Items, keys: tuple[Items, ...]) -> None:
    """With no branch that depends on the items. Each is packed into one number, after its keys and its place."""
    size = items.capacity
    with cx.when(items.length > 1):
        packed = []
        for place in range(size):
            at, number = cx.keep(within(binary("min", items.length - 1, place), 0, place)), FALSE + 0
            for column in keys:
                number = cx.keep(number * (1 << _bits(column)) + (column.at(at) - column.low))
            number = (number * size + place if keys else FALSE) * (1 << _bits(items)) + (items.at(at) - items.low)
            packed.append(cx.keep(select(items.length > place, number, 2**61)))
        for one, other in _network(size):
            packed[one], packed[other] = (cx.keep(binary(op, packed[one], packed[other])) for op in ("min", "max"))
        for place, number in enumerate(packed):
            value = binary("&", number, (1 << _bits(items)) - 1) + items.low
            cx.store(items.array, place, within(value, items.low, items.high))


def sort(cx: Context, items: Items, keys: tuple[Items, ...] = ()) -> None:
    """Sorts a local list upwards in place, by its values or by lists of keys. Equal items keep their order."""
    columns = (items, *keys)
    if items.capacity <= _FEW and sum(map(_bits, columns)) + _FEW.bit_length() <= 60:
        _sort_few(cx, items, keys)
        return
    with cx.count(1, items.length) as end:
        place = cx.variable(end, 0, items.capacity)
        moving = tuple(cx.keep(column.at(end)) for column in columns)
        with cx.loop(items.capacity):
            cx.break_if(place.eq(0))
            before = tuple(column.at(within(place - 1, 0, items.capacity)) for column in columns)
            cx.break_if(~outranks(before[1:] or before, moving[1:] or moving))
            for column, value in zip(columns, before, strict=True):
                cx.store(column.array, place, value)
            cx.assign(place, place - 1)
        for column, value in zip(columns, moving, strict=True):
            cx.store(column.array, place, value)
