"""What a function knows of its arguments. Calls whose arguments have the same shapes share one version of it."""

from collections.abc import Hashable
from dataclasses import dataclass, replace

from rulekit.compiler.cards import sight
from rulekit.compiler.lower import convert, sequences
from rulekit.compiler.lower.context import Context
from rulekit.compiler.lower.operands import Operand
from rulekit.compiler.lower.values import INT, Items, Num, Value, Zone
from rulekit.compiler.secrets.secrecy import NOBODY
from rulekit.ir.expressions import FALSE, Const, Local, Storage, same
from rulekit.ir.types import Kind, Scalar, bounds
from rulekit.language import syntax

# After so many versions of one function, the bounds of its number parameters are rounded, and then dropped.
_EXACT_VERSIONS, _MOST_VERSIONS = 8, 16


@dataclass(frozen=True)
class Shape:
    """All that the body of a function may know about one argument."""

    form: str  # "me", "value", "list" or "zone"
    type: object
    low: int = 0
    high: int = 0
    capacity: int = 0
    distinct: bool = False
    secret: str = ""  # "", "mine" or "nobody"
    axis: Kind | None = None


@dataclass(frozen=True)
class Passing:
    """One parameter of a function."""

    key: Hashable
    name: str
    declared: Scalar | None
    assigned: bool

    def prepare(self, cx: Context, argument: Operand, versions: int, recursive: bool) -> tuple[Operand, Shape]:
        """The argument as it is passed to a function that has so many versions already, and its shape."""
        if versions >= _EXACT_VERSIONS:
            argument = _rounded(cx, argument, self, recursive)
        crowded = versions >= (_EXACT_VERSIONS if recursive else _MOST_VERSIONS)
        loose = crowded or self.assigned or (recursive and _is_number(argument.value))
        return argument, _shape(cx, argument, loose, None if self.assigned else self.declared)


def _shape(cx: Context, argument: Operand, loose: bool, declared: Scalar | None) -> Shape:
    value, secrecy, me = argument.value, argument.secrecy, cx.scope.me
    secret = "" if secrecy.level is None else "mine" if secrecy.only(me) else "nobody"
    if isinstance(value, Zone):
        return Shape("zone", value.variable, distinct=bool(value.owner and same(value.owner, me)), secret=secret)
    if isinstance(value, Items):
        low, high = bounds(value.type) if loose and value.type else (value.low, value.high)
        return Shape("list", value.type, low, high, value.capacity, value.distinct and not loose, secret, value.axis)
    value = convert.scalar(value, argument.span)
    if value.type is cx.model.player and same(value.expr, me) and not loose:
        return Shape("me", value.type)
    low, high = value.expr.low, value.expr.high
    if isinstance(value.type, Kind):
        low, high = 0 if loose else min(low, 1), bounds(value.type)[1]
    elif value.type and (loose or value.type is not INT):
        fits = declared and bounds(declared)[0] <= low and high <= bounds(declared)[1]
        low, high = bounds(declared if declared and fits else value.type)
    return Shape("value", value.type, low, high, secret=secret)


def _rounded(cx: Context, argument: Operand, passing: Passing, recursive: bool) -> Operand:
    """An argument with wider bounds, so that more calls share one version of a function."""
    value, name = argument.value, passing.name
    if isinstance(value, Num) and value.type is INT and not passing.declared:
        low, high = ((1 << max(end, 0).bit_length()) - 1 for end in (-1 - value.expr.low, value.expr.high))
        value = Num(cx.variable(value.expr, -1 - low if value.expr.low < 0 else 0, high), INT)
    elif isinstance(value, Items) and recursive and not value.axis:
        capacity = value.capacity
        room = cx.once((_rounded, passing.key), lambda: max(capacity, sequences.ROOM))
        text, hint = f"`{name}` would hold {{}} values, but has room for {room}", "Keep a longer list in `state`."
        result = sequences.NewList(cx)
        result.type = value.type
        result.extend(
            replace(value, length=cx.fit(value.length, 0, room, argument.span, "E609", text, hint)), argument.span
        )
        result.capacity = room
        value = result.done()
    return replace(argument, value=value)


def _is_number(value: Value) -> bool:
    return isinstance(value, Num | Items) and value.type is INT


def bind(cx: Context, name: syntax.Name, shape: Shape, example: Value) -> None:
    me, routine = cx.scope.me, cx.routine
    mutable = name.text in routine.assigned
    example = cx.foreseen(name, example) if mutable else example

    def parameter(low: int, high: int) -> Local:
        routine.function.parameters.append(cx.local(low, high))
        return routine.function.parameters[-1]

    with cx.watching(passing_on=False) as secrecy:
        secrecy.rise({"": None, "mine": me, "nobody": NOBODY}[shape.secret])
        value: Value
        if shape.form == "me":
            value = Num(me, cx.model.player)
        elif isinstance(example, Zone):
            zone = sight.instance_of(cx, example, parameter(0, example.slots.sizes.size - 1))
            value = replace(zone, owner=me) if shape.distinct else zone
        elif isinstance(example, Items):
            box = cx.array(Storage.BESIDE, max(shape.capacity, 1), min(shape.low, 0), max(shape.high, 0))
            routine.inboxes.append(box)
            boxed = Items(box, FALSE, parameter(0, shape.capacity), example.type, shape.low, shape.high, shape.distinct)
            boxed = replace(boxed, axis=shape.axis)
            value = sequences.growable(cx, boxed, name.span) if mutable else sequences.copy(cx, boxed, name.span)
        else:
            type = convert.scalar(example, name.span).type
            local = parameter(*((0, 32_767) if mutable and shape.type is None else (shape.low, shape.high)))
            value = Num(Const(local.low) if local.low == local.high and not mutable else local, type)
    if mutable:
        secrecy.follow(routine.exits)
    cx.bind(name, value, secrecy, mutable)
