"""Type checks: from a value to the type that its place needs, and from constants to values."""

from collections.abc import Sequence
from dataclasses import replace

from rulekit.compiler.lower.context import Context
from rulekit.compiler.lower.values import (
    BOOL,
    INT,
    Ambiguous,
    Item,
    Items,
    Num,
    Stream,
    Value,
    Visit,
    Zone,
    describe,
    name_of,
)
from rulekit.compiler.resolve.types import general as general
from rulekit.diagnostics import Problem, Span, listing
from rulekit.ir.expressions import FALSE, Const, Expr, Local, bare, binary, table, within
from rulekit.ir.types import Bool, Int, Kind, Scalar, bounds
from rulekit.language import syntax
from rulekit.model.amounts import Amounts
from rulekit.model.data import Constant, Member

NONE = Num(FALSE, None)


def mismatch(span: Span, wanted: str, value: Value, hint: str = "") -> Problem:
    return Problem.at(
        span, "E301", f"this needs {wanted}, but it is {describe(value)}", hint or f"Write {wanted} here."
    )


def member(found: Member) -> Num:
    return Num(Const(found.number), found.kind)


def scalar(value: Value, span: Span, like: Scalar | None = None) -> Num:
    """A single value of any type. `like` settles a name that several kinds share."""
    if isinstance(value, Ambiguous):
        for found in value.members:
            if found.kind is like:
                return member(found)
        name, kinds = value.members[0].name, [found.kind.name for found in value.members]
        if like is not None:
            raise mismatch(span, name_of(like), value)
        message = f"`{name}` is a member of {listing(kinds)}"
        raise Problem.at(span, "E202", message, f"Say which you mean, as in `{kinds[0]}.{name}`.")
    if not isinstance(value, Num):
        is_many = isinstance(value, Items | Stream | Zone) and (like is None or isinstance(like, Int))
        raise mismatch(span, name_of(like) if like else "a single value", value, _counted(span) if is_many else "")
    return value


def _counted(span: Span) -> str:
    if span.text == "players":
        return "For how many play, write `player_count`."
    return "For how many it holds, write `len(...)`. For a total, `sum(...)`, and for one item, `first(...)`."


def _bridge(cx: Context, wanted: Scalar, found: Scalar | None, span: Span) -> str:
    """How to get from one type to the other, where a designer is likely to have meant that."""
    model, decks = cx.model, [deck.kind for deck in cx.model.decks.values()]
    if isinstance(wanted, Bool):
        return f"Compare it with something, as in `x {'> 0' if found is INT else '!= none'}`."
    if {wanted, found} == {model.board, model.space}:
        return "A board is all its spaces. Name one, as in `BOARD.first`, or make a list of the space: `[SPACE]`."
    if isinstance(wanted, Int):
        if isinstance(found, Bool):
            return "Write `1 if ... else 0` to turn it into a number."
        if found is model.die:
            return f"For what it shows, write `roll({quote(span)})`."
        if found is model.space:
            return "To move along a track, write `me.at = ahead(me.at, 3)`. A space's number is its `index`."
        return "Use one of its attributes, such as a rank." if found else ""
    if isinstance(found, Int):
        if wanted is model.die:
            return "Name a die from `dice`, such as `die: 1..6`."
        if wanted is model.space:
            return f"For the space with this number, write `BOARD[{quote(span)}]`."
        return f"For so many cards, write `count={quote(span)}`." if wanted in decks else ""
    if wanted in decks and isinstance(found, Kind) and found not in decks:
        return "To find cards by an attribute, write as in `any(card.suit == hearts for card in me.hand)`."
    return ""


def settle(cx: Context, value: Num, kind: Kind) -> Num:
    """Gives its kind to `none`, and to a local that started as `none`."""
    if value.binding and isinstance(value.binding.value, Num):
        value.binding.value = Num(value.binding.value.expr, kind)
        local = bare(value.expr)
        if isinstance(local, Local) and local in cx.named:
            cx.named[local] = replace(cx.named[local], type=kind)
        return Num(within(value.expr, *bounds(kind)), kind)
    return Num(binary("min", binary("max", value.expr, 0), bounds(kind)[1]), kind)


def is_untyped_item(value: Num) -> bool:
    """Whether this is an item of a list that started as `[]`, or a recursive call. It fits until its type is learnt."""
    return value.type is None and value.expr.low < 0


def typed(cx: Context, value: Value, type: Scalar, span: Span) -> Num:
    """A value of the given type, whose range is not checked."""
    if isinstance(type, Bool) and isinstance(value, Items | Stream | Zone):
        raise mismatch(span, name_of(type), value, "To ask whether it holds anything, write `len(...) > 0`.")
    if type is cx.model.board and isinstance(value, Items | Stream):
        raise mismatch(span, "a board", value, "To have a list on both sides, write `BOARD.spaces` for the board.")
    found = scalar(value, span, type)
    if found.type is None and isinstance(type, Kind):
        return settle(cx, found, type)
    if is_untyped_item(found):
        return Num(found.expr if isinstance(type, Int) else found.expr.ne(0), general(type))
    if general(found.type) is not general(type):
        raise mismatch(span, name_of(type), found, _bridge(cx, type, general(found.type), span))
    return found


def fitted(cx: Context, value: Expr, type: Scalar, span: Span, name: str) -> Expr:
    """A value checked against the range of what is to hold it."""
    low, high = bounds(type)
    text = f"`{name}` would be {{}}, outside its range {low}..{high}"
    hint = "Widen the range, or keep the value inside it with `min`, `max` or a condition."
    return cx.fit(value, low, high, span, "E601", text, hint)


def present(cx: Context, value: Num, span: Span) -> Expr:
    """A member checked not to be `none`."""
    if value.expr.low > 0:
        return value.expr
    found = cx.simple(value.expr)
    text = f"`{quote(span)}` is `none` here"
    cx.fail_if(found.eq(0), span, "E603", text, "Give it a value first, or test that it is not `none`.")
    return within(found, 1, found.high)


def quote(span: Span) -> str:
    """A piece of the rules, short and safe to put in the text of a site."""
    text = " ".join(span.text[:200].split())
    return (text if len(text) <= 60 else text[:57] + "...").replace("{", "{{").replace("}", "}}")


def truth(cx: Context, node: syntax.Expression) -> Expr:
    return typed(cx, cx.value(node), BOOL, node.span).expr


def number(cx: Context, node: syntax.Expression) -> Expr:
    return typed(cx, cx.value(node), INT, node.span).expr


def zone(value: Value, span: Span) -> Zone:
    if not isinstance(value, Zone):
        hint = "Name a deck, or a `hand` or `pile` from `state`."
        if isinstance(value, Num) and isinstance(value.type, Kind):
            hint += " Zones come first and the card last, as in `move(me.hand, table, card)`."
        raise mismatch(span, "a zone of cards", value, hint)
    return value


def unify(cx: Context, values: Sequence[Value], spans: Sequence[Span]) -> list[Num]:
    """Single values, brought to one type."""
    like = next((value.type for value in values if isinstance(value, Num) and value.type), None)
    shared = [{found.kind for found in value.members} for value in values if isinstance(value, Ambiguous)]
    if like is None and shared and len(common := set.intersection(*shared)) == 1:
        like = common.pop()
    pairs = zip(values, spans, strict=True)
    return [typed(cx, value, like, span) if like else scalar(value, span) for value, span in pairs]


def stored(constant: Constant) -> int:
    assert not isinstance(constant, tuple)
    return constant.number if isinstance(constant, Member) else int(constant or 0)


def constant_type(constants: Sequence[Constant], spans: Sequence[Span]) -> Scalar | None:
    """The one type of some single constants."""
    type: Scalar | None = None
    none: Span | None = None
    for constant, span in zip(constants, spans, strict=True):
        if isinstance(constant, tuple):
            raise Problem.at(span, "E301", "lists and single values are mixed here", "Make them all lists, or none.")
        if constant is None:
            none = span
            continue
        own = constant.kind if isinstance(constant, Member) else BOOL if isinstance(constant, bool) else INT
        if type and own is not type:
            message = f"this is {name_of(own)}, but the values before it are each {name_of(type)}"
            raise Problem.at(span, "E301", message, "Give them all the same type.")
        type = own
    if none and type and not isinstance(type, Kind):
        raise mismatch(none, name_of(type), NONE)
    return type


def from_constant(cx: Context, constant: Constant, span: Span) -> Value:
    if not isinstance(constant, tuple):
        return Num(Const(stored(constant)), constant_type([constant], [span]))
    if constant and all(isinstance(row, tuple) for row in constant):
        return rows(cx, Const(0), Const(len(constant)), ListTable(constant, [span] * len(constant)))
    return replace(
        ListTable([constant], [span]).row(FALSE),
        constant=constant,
        axis=constant.kind if isinstance(constant, Amounts) else None,
    )


class ListTable:
    """Constant lists of one type, stored end to end."""

    def __init__(self, lists: Sequence[Constant], spans: Sequence[Span]) -> None:
        flat: list[Constant] = []
        places: list[Span] = []
        starts, lengths = [], []
        self.distinct = True
        for row, span in zip(lists, spans, strict=True):
            if not isinstance(row, tuple):
                raise Problem.at(span, "E301", "lists and single values are mixed here", "Write this as a list too.")
            starts.append(len(flat))
            lengths.append(len(row))
            flat += row
            places += [span] * len(row)
            self.distinct &= len(set(row)) == len(row)
        self.type = constant_type(flat, places)
        self.axis = lists[0].kind if lists and isinstance(lists[0], Amounts) else None
        self._items, self._starts, self._lengths = table(map(stored, flat)), table(starts), table(lengths)
        self._width = lengths[0] if len(set(lengths)) == 1 else None

    def row(self, index: Expr) -> Items:
        start = self._starts[index] if self._width is None else index * self._width
        items = self._items
        return Items(items, start, self._lengths[index], self.type, items.low, items.high, self.distinct)


def rows(cx: Context, first: Expr, count: Expr, lists: ListTable) -> Stream:
    """Consecutive lists of a table, as a list of lists."""
    first, count = cx.keep(first), cx.keep(count)

    def run(visit: Visit) -> None:
        if count.high:
            with cx.count(first, first + count) as index:
                visit.body(Item(lists.row(index), count.high, count.high))

    return Stream(run, stable=True, rows=(count, lambda index: lists.row(cx.simple(first + index))))
