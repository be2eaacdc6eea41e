"""Built-ins that make one number or truth value out of many."""

from rulekit.compiler.builtins.registry import Arguments, always, built_in
from rulekit.compiler.lower import convert, operators, scores, sequences
from rulekit.compiler.lower.context import Context
from rulekit.compiler.lower.values import BOOL, INT, Item, Items, Num, Stream, Value, Visit, Zone
from rulekit.diagnostics import Problem
from rulekit.ir.expressions import FALSE, Expr, binary, select, within
from rulekit.ir.types import INT_MAX, INT_MIN


def _some(cx: Context, args: Arguments, wanted: bool) -> Expr:
    source, found, possible = args["items"], cx.variable(0, 0, 1), False

    def body(item: Item) -> None:
        nonlocal possible
        value = convert.typed(cx, item.value, BOOL, source.span).expr
        hit = item.guard & (value if wanted else ~value)
        possible |= bool(hit.high)
        operators.settle_on(cx, found, hit, item)

    sequences.each(cx, source.value, source.span, Visit(body, found, ordered=False))
    return found if possible else FALSE


@built_in("any", "items", gives=always(BOOL))
def any_(cx: Context, args: Arguments) -> Value:
    """Whether at least one item is true."""
    return Num(_some(cx, args, True), BOOL)


@built_in("all", "items", gives=always(BOOL))
def all_(cx: Context, args: Arguments) -> Value:
    """Whether no item is false."""
    return Num(~_some(cx, args, False), BOOL)


def _total(cx: Context, args: Arguments, mode: str) -> Value:
    source, total = args["items"], cx.variable(0, 0, 0)

    def body(item: Item) -> None:
        value = item.value
        if mode == "sum":
            amount = sequences.rank(value, source.span)
        else:
            amount = value.expr if mode == "count" and isinstance(value, Num) and value.type is BOOL else ~FALSE
        # More rounds than this pass the limit on steps, so the total stays within 64 bits.
        most = min(item.capacity, 2**31)
        total.low, total.high = min(amount.low, 0) * most, max(amount.high, 0) * most
        cx.assign(total, total + amount * item.times * item.guard)

    sequences.each(cx, source.value, source.span, Visit(body, ordered=False))
    return Num(operators.checked(cx, total if total.low < total.high else FALSE, args.span), INT)


@built_in("sum", "items", gives=always(INT))
def sum_(cx: Context, args: Arguments) -> Value:
    """The total of some numbers."""
    return _total(cx, args, "sum")


@built_in("count", "items", gives=always(INT))
def count(cx: Context, args: Arguments) -> Value:
    """How many items there are; of true/false items, how many are true."""
    return _total(cx, args, "count")


@built_in("len", "items", gives=always(INT))
def len_(cx: Context, args: Arguments) -> Value:
    """How many items a list has, or how many cards a zone. The size of a zone is no secret."""
    value = args["items"].value
    if isinstance(value, Zone | Items):
        return Num(value.size if isinstance(value, Zone) else value.length, INT)
    if ends := getattr(value, "ends", None):
        return Num(operators.checked(cx, binary("max", ends[1] - ends[0] + 1, 0), args.span), INT)
    if kind := getattr(value, "kind", None):
        return Num(FALSE + len(kind.members), INT)
    if isinstance(value, Stream) and value.tabled:
        return Num(value.tabled().length, INT)
    return _total(cx, args, "len")


def _extreme(cx: Context, args: Arguments, op: str) -> Value:
    source = args["items"]
    if args.rest:
        result = args.number("items")
        for other in args.rest:
            result = cx.shallow(binary(op, result, convert.typed(cx, other.value, INT, other.span).expr))
        return Num(result, INT)
    empty = INT_MAX + 1 if op == "min" else INT_MIN - 1
    best, ends = cx.variable(empty, INT_MIN - 1, INT_MAX + 1), [0, 0]

    def body(item: Item) -> None:
        value = convert.typed(cx, item.value, INT, source.span).expr
        ends[:] = value.low, value.high
        cx.assign(best, binary(op, best, select(item.guard, value, empty)))

    sequences.each(cx, source.value, source.span, Visit(body, ordered=False))
    hint = f"Test that the list is not empty, or add a value to fall back on: `{op}([0] + ...)`."
    cx.fail_if(best.eq(empty), args.span, "E609", f"`{op}` is given an empty list", hint)
    return Num(within(best, *ends), INT)


@built_in("min", "items ...", gives=always(INT))
def min_(cx: Context, args: Arguments) -> Value:
    """The lowest of a list of numbers, or of several numbers."""
    return _extreme(cx, args, "min")


@built_in("max", "items ...", gives=always(INT))
def max_(cx: Context, args: Arguments) -> Value:
    """The highest of a list of numbers, or of several numbers."""
    return _extreme(cx, args, "max")


@built_in("abs", "number", gives=always(INT))
def abs_(cx: Context, args: Arguments) -> Value:
    """A number without its sign."""
    number = cx.simple(args.number("number"))
    size = binary("max", number, FALSE - number)
    return Num(operators.checked(cx, within(size, 0, size.high), args.span), INT)


@built_in("score", "player", gives=always(INT))
def score(cx: Context, args: Arguments) -> Value:
    """A player's points now: the sum of the categories under `end.score`."""
    if not cx.model.end.score:
        hint = "Name the categories under `end: score:`, or declare a function `score` of your own."
        raise Problem.at(args.span, "E204", "unknown function `score`: the game has no `end.score`", hint)
    return Num(scores.total(cx, args.member("player", cx.model.player), args.span), INT)
