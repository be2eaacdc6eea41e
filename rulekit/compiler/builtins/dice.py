"""Rolling dice, and picking at random."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping
from itertools import combinations_with_replacement
from math import comb, factorial, prod

from rulekit.compiler.builtins.registry import Arguments, built_in
from rulekit.compiler.cards import knowledge
from rulekit.compiler.lower import chance, convert, narration, sequences
from rulekit.compiler.lower.context import Context
from rulekit.compiler.lower.values import Items, Num, Redo, Value
from rulekit.compiler.resolve.types import DieOf, ListOf, Type
from rulekit.diagnostics import Problem
from rulekit.ir import statements as ir
from rulekit.ir.actions import Outcomes
from rulekit.ir.expressions import FALSE, TRUE, Array, Const, Expr, Load, Storage, bare, table
from rulekit.ir.program import Listed
from rulekit.ir.types import INT_MAX, Kind, bounds
from rulekit.model.data import Die, Model

MOST_HANDFULS = 20_000


def _possible(cx: Context, die: Expr) -> list[Die]:
    """The dice that an expression can mean."""
    found = bare(die)
    numbers = set(found.array.values) if isinstance(found, Load) and found.array.storage is Storage.TABLE else None
    return [
        one
        for one in cx.model.dice
        if die.low <= one.member.number <= die.high and (numbers is None or one.member.number in numbers)
    ]


def _weights(cx: Context, dice: tuple[Die, ...], counts: range) -> tuple[Outcomes, Array, Array]:
    """The handfuls that these dice can give, and for each die and count, their weights and the total."""
    faces = sorted({face for die in dice for face in die.weights})
    handfuls = [handful for count in counts for handful in combinations_with_replacement(faces, count)]
    by_number = {die.member.number: die for die in dice}
    weights: list[int] = []
    totals: list[int] = []
    for number in range(min(by_number), max(by_number) + 1):
        own = by_number.get(number, dice[0]).weights
        for count in counts:
            weights += [_ways(handful, own) if len(handful) == count else 0 for handful in handfuls]
            totals.append(sum(own.values()) ** count)
    return chance.outcomes(cx, dice[0].type, handfuls), table(weights), table(totals)


def _ways(handful: tuple[int, ...], weights: dict[int, int]) -> int:
    orders = factorial(len(handful)) // prod(map(factorial, Counter(handful).values()))
    return orders * prod(weights.get(face, 0) for face in handful)


def _check(args: Arguments, dice: tuple[Die, ...], counts: range) -> None:
    if any(die.member.name in args.cx.model.broken for die in dice) or not dice:
        raise Problem
    if len({convert.general(die.type) for die in dice}) > 1:
        hint = "Roll them in the branches of an `if`, or give them faces of one type."
        raise Problem.at(args["die"].span, "E301", "the dice that this can mean have faces of different types", hint)
    faces, most = len({face for die in dice for face in die.weights}), counts[-1]
    if most > 64 or (
        most > 1
        and (
            sum(comb(faces + count - 1, count) for count in counts) * len(dice) > MOST_HANDFULS
            or max(sum(die.weights.values()) for die in dice) ** most > INT_MAX
        )
    ):
        message = f"a handful of up to {most:,} such dice has more outcomes than the limit allows"
        hint = "Bound the count, as in `min(n, 6)`, or roll the dice one at a time in a `repeat`."
        raise Problem.at(args["count"].span, "E534", message, hint)


def _faces(_model: Model, given: Mapping[str, Type]) -> Type:
    die = given.get("die")
    face = die.face if isinstance(die, DieOf) else None
    return ListOf(face) if "count" in given else face


@built_in("roll", "die count= secretly=", acts=True, gives=_faces)
def roll(cx: Context, args: Arguments) -> Value:
    """The face that a die shows. With `count`, a sorted list of faces. With `secretly=true`, only `me` sees them."""
    die, count = args.member("die", cx.model.die), args.number("count") if "count" in args else TRUE
    if "count" in args:
        count = cx.fit(count, 0, INT_MAX, args["count"].span, "E601", "{} dice cannot be rolled", "Use `max(n, 0)`.")
    secretly = args.truth("secretly") if "secretly" in args else FALSE
    if not isinstance(secretly, Const):
        hint = "Write `true`, or a param."
        raise Problem.at(args["secretly"].span, "E301", "`secretly` must be known before play", hint)
    dice, counts = tuple(_possible(cx, _origin(cx, die))), range(count.low, count.high + 1)
    _check(args, dice, counts)
    source, weights, totals = cx.once((roll, dice, counts), lambda: _weights(cx, dice, counts))
    row = cx.simple((die - dice[0].member.number) * len(counts) + (count - counts.start))
    index = chance.pick(cx, source, weights, row, totals[row], args.span)
    type = convert.general(dice[0].type)
    assert type
    redo = None
    if secretly.value:
        cx.note(cx.scope.me)
        cx.has_secrets |= cx.model.player_count > 1
        if len(dice) == 1:
            faces, odds = table(dice[0].weights), table(dice[0].weights.values())
            total = Const(sum(odds.values))
            redo = Redo(cx.scope.me, lambda _: faces[cx.random(odds, FALSE, odds.size, total)], cx.scope.loops)
    for argument in args.values():
        cx.reading.follow(argument.secrecy)
    audience = knowledge.bit(cx.scope.me) if secretly.value else cx.everyone
    with cx.instrument(ir.Watch.EVENTS):
        site = cx.site("roll", args.span, "", cx.model.die, Listed(type) if "count" in args else type)
        cx.add(ir.Emit(site, (cx.scope.me, die, audience, index + source.first)))
    if "count" in args:
        lists = cx.once((source, "lists"), lambda: _lists(source, counts[-1]))
        return Items(lists, index * counts[-1], count, type, *_ends(source), redo=redo)
    values = [face for (face,) in source.values]
    consecutive = values == list(range(values[0], values[0] + len(values)))
    return Num(index + values[0] if consecutive else table(values)[index], type, redo=redo)


def _origin(cx: Context, value: Expr) -> Expr:
    """The expression that a saved value was copied from, if that is plain to see."""
    for statement in reversed(cx.code[-6:]):
        if isinstance(statement, ir.Assign) and statement.target is bare(value) and not cx.can_change(value):
            value = statement.value
    return value


def _lists(source: Outcomes, width: int) -> Array:
    return table(face for handful in source.values for face in (*handful, *[0] * (width - len(handful))))


def _ends(source: Outcomes) -> tuple[int, int]:
    faces = [face for handful in source.values for face in handful] or [0]
    return min(faces), max(faces)


@built_in("random", "items", acts=True)
def random(cx: Context, args: Arguments) -> Value:
    """One of the items, picked by chance in the open. An item that stands twice is twice as likely."""
    span = args["items"].span
    items = sequences.listed(cx, args["items"].value, span)
    cx.fail_if(items.length.eq(0), args.span, "E609", "`random` is given an empty list", "Test with `len(...)` first.")
    if not items.type:
        raise convert.mismatch(span, "values of a known type", args["items"].value)
    low, high = (min(items.low, 1), bounds(items.type)[1]) if isinstance(items.type, Kind) else (items.low, items.high)
    # The numbers that can come up. Of a constant list whose numbers lie far apart, only those that stand in it.
    is_sparse = high - low >= MOST_HANDFULS and items.array.storage is Storage.TABLE
    values = tuple(sorted(set(items.array.values))) if is_sparse else range(low, high + 1)
    if len(values) > MOST_HANDFULS:
        hint = "Give the variables that they come from a range in `state`, or bound them, as in `1..min(x, 20)`."
        raise Problem.at(span, "E307", "the numbers to pick from need bounds that are known before play", hint)
    type, width = items.type, len(values)

    def make() -> tuple[Outcomes, Array]:
        source = chance.outcomes(cx, type, [(value,) for value in values])
        # Play may pause at the pick, so the weights are part of the position. At all other times they are 0.
        return source, cx.array(Storage.POSITION, width, 0, items.capacity)

    source, weights = cx.once((random, type, values, items.capacity), make)
    places = table(bisect_left(values, value) for value in items.array.values) if is_sparse else None
    with cx.count(0, items.length) as index:
        cx.increase(weights, places[items.offset + index] if places else items.at(index) - low, 1)
    place = chance.pick(cx, source, weights, FALSE, cx.keep(items.length), args.span)
    picked = Num(table(values)[place] if is_sparse else place + low, type)
    with cx.count(0, width) as index:
        cx.store(weights, index, 0)
    narration.tell(cx, "say", args.span, "Chance picks {}.", cx.everyone, [(picked, span)])
    return picked
