"""The types that the resolver infers. They hold no ranges or sizes: the lowering works those out.

`None` stands for a type that is not known, and fits everywhere, so one mistake spoils nothing around it.
"""

from dataclasses import dataclass
from enum import Enum, auto

from rulekit.ir.types import Bool, Int, Kind, Scalar
from rulekit.model.amounts import Amounts
from rulekit.model.data import Constant, Member, Model, Variable
from rulekit.model.symbols import Ambiguous

BOOL, INT = Bool(), Int()

# A function that calls itself with its argument in brackets would otherwise have no last version.
_DEEPEST_LIST = 3


class Odd(Enum):
    NONE = auto()  # `none`, which is a member of any kind
    VOID = auto()  # what code gives that has no value
    MIXED = auto()  # values that have no type in common


@dataclass(frozen=True, slots=True)
class ListOf:
    item: "Type"


@dataclass(frozen=True, slots=True)
class ZoneOf:
    variable: Variable


@dataclass(frozen=True, slots=True)
class TableOf:
    """A variable that still needs some of the indices of its `per`."""

    variable: Variable
    given: int = 0


@dataclass(frozen=True, slots=True)
class AmountsOf:
    kind: Kind


@dataclass(frozen=True, slots=True)
class DieOf:
    """A member of `Die`, with the type of its faces."""

    face: "Type"


Type = Scalar | Odd | Ambiguous | ListOf | ZoneOf | TableOf | AmountsOf | DieOf | None


def general(type: Scalar | None) -> Scalar | None:
    """A type without its range."""
    return INT if isinstance(type, Int) else BOOL if isinstance(type, Bool) else type


def list_of(item: Type) -> Type:
    inner, depth = item, 1
    while isinstance(inner, ListOf):
        inner, depth = inner.item, depth + 1
    return ListOf(item) if depth <= _DEEPEST_LIST else None


def of_scalar(model: Model, type: Scalar) -> Type:
    if type is model.die:
        return DieOf(join(*(general(die.type) for die in model.dice)))
    return general(type)


def of_constant(model: Model, value: Constant) -> Type:
    if isinstance(value, Amounts):
        return AmountsOf(value.kind)
    if isinstance(value, tuple):
        return list_of(join(*dict.fromkeys(of_constant(model, item) for item in value)))
    if isinstance(value, Member):
        is_die = value.kind is model.die and value.number <= len(model.dice)
        return DieOf(general(model.dice[value.number - 1].type)) if is_die else value.kind
    return Odd.NONE if value is None else BOOL if isinstance(value, bool) else INT


def of_variable(model: Model, variable: Variable, given: int = 0) -> Type:
    rest = variable.per[given:]
    if len(rest) == 1 and isinstance(rest[0], Kind) and variable.shape == "value" and isinstance(variable.type, Int):
        return AmountsOf(rest[0])
    if rest:
        return TableOf(variable, given)
    if variable.shape in ("hand", "pile"):
        return ZoneOf(variable)
    type = of_scalar(model, variable.type)
    return ListOf(type) if variable.shape == "list" else type


def scalar(model: Model, type: Type) -> Scalar | None:
    """The type of a single value, if this is one and it is known."""
    return model.die if isinstance(type, DieOf) else type if isinstance(type, Bool | Int | Kind) else None


def item_of(model: Model, type: Type) -> Type:
    """What a loop over this gives."""
    if isinstance(type, ListOf):
        return type.item
    if isinstance(type, ZoneOf):
        return type.variable.type
    for deck in model.decks.values():
        # The `zone` of a copy stands for a hand.
        if deck.copies and type is deck.copies.zone.type:
            return deck.kind
    return INT if isinstance(type, AmountsOf) else model.space if type is model.board else None


def is_open(type: Type) -> bool:
    """Whether a local that starts with this takes its type from what it is given later."""
    return is_open(type.item) if isinstance(type, ListOf) else type is None or type is Odd.NONE


def join(*types: Type) -> Type:
    """The type that all of these fit."""
    found: Type = None
    for type in types:
        found = found if type is None or type == found else type if found is None else _join(found, type)
    return found


def _join(one: Type, other: Type) -> Type:
    for a, b in ((one, other), (other, one)):
        match a, b:
            case Odd.NONE, Kind() | DieOf() | Ambiguous():
                return b
            case Ambiguous(members=members), Kind() if any(member.kind is b for member in members):
                return b
            case Ambiguous(members=members), Ambiguous(members=others):
                common = [member for member in members if any(member.kind is found.kind for found in others)]
                return Ambiguous(tuple(common)) if len(common) > 1 else common[0].kind if common else Odd.MIXED
            case AmountsOf(), ListOf():
                return a
            case ListOf(item=item), ListOf(item=second):
                return ListOf(join(item, second))
            case ListOf(item=item), ZoneOf(variable=variable):
                return ListOf(join(item, variable.type))
            case ZoneOf(variable=variable), ZoneOf(variable=second) if variable.type is second.type:
                return a
            case DieOf(face=face), DieOf(face=second):
                return DieOf(join(face, second))
    return Odd.MIXED
