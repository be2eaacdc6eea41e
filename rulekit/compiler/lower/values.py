"""What an expression of the rules lowers to. The class and fields of a value are its static type."""

from collections.abc import Callable
from dataclasses import dataclass, field

from rulekit.compiler.resolve import types
from rulekit.compiler.resolve.types import BOOL as BOOL
from rulekit.compiler.resolve.types import INT as INT
from rulekit.compiler.secrets.secrecy import Secrecy
from rulekit.diagnostics import Span
from rulekit.ir.expressions import FALSE, TRUE, Array, Expr, Operand, within
from rulekit.ir.program import Slots
from rulekit.ir.types import Bool, Kind, Scalar
from rulekit.model.data import Constant, Model, Variable
from rulekit.model.symbols import Ambiguous as Ambiguous


@dataclass(eq=False)
class Redo:
    """A secret roll or pick, which a guess can make afresh. `again` writes the code that does, given the knower."""

    knower: Expr
    again: Callable[[Expr], Expr]
    # The loops that it was made in. Inside a further one, it could be kept many times.
    loops: int
    kept: bool = False


@dataclass(frozen=True, eq=False)
class Num:
    """True or false, a number, or a member. A type of None is `none`, or a member of a kind that is not known yet."""

    expr: Expr
    type: Scalar | None
    redo: Redo | None = None
    # For a value read from a hidden place: writes the code that marks the place as seen by an audience.
    reveal: Callable[[Expr], None] | None = None
    # For a local of a kind that is not known yet.
    binding: "Binding | None" = None
    # The variable that it was just read from.
    place: "Place | None" = None


@dataclass(frozen=True, eq=False)
class Items:
    """A list: `length` entries of an array from `offset` on, each between `low` and `high`."""

    array: Array
    offset: Expr
    length: Expr
    type: Scalar | None
    low: int
    high: int
    distinct: bool = False
    constant: tuple[Constant, ...] | None = None
    # Whether this is a sorted pick from `subsets`.
    pick: bool = False
    # For amounts: the kind that has one entry for each member.
    axis: Kind | None = None
    redo: Redo | None = None
    reveal: Callable[[Expr], None] | None = None
    place: "Place | None" = None

    @property
    def capacity(self) -> int:
        return self.length.high

    def at(self, index: Operand) -> Expr:
        return within(self.array[self.offset + index], self.low, self.high)


@dataclass(frozen=True, eq=False)
class Zone:
    variable: Variable
    slots: Slots
    instance: Expr
    # The player who owns it, if one does.
    owner: Expr | None

    @property
    def kind(self) -> Kind:
        assert isinstance(self.slots.type, Kind)
        return self.slots.type

    @property
    def size(self) -> Expr:
        return self.slots.sizes[self.instance]

    def count_index(self, card: Expr) -> Expr:
        return self.instance * len(self.kind.members) + (card - 1)

    def place_index(self, place: Operand) -> Expr:
        return self.instance * self.slots.capacity + place


@dataclass(frozen=True, eq=False)
class Item:
    """One round of the loop over a sequence. It counts `times` over, and only if `guard` holds.

    `capacity` bounds the items in all, and `rounds` the rounds. The value is safe to evaluate whatever the guard.
    """

    value: "Value"
    capacity: int
    rounds: int
    distinct: bool = False
    guard: Expr = TRUE
    times: Expr = TRUE
    keys: tuple[Expr, ...] = ()


@dataclass(frozen=True, eq=False)
class Visit:
    """How a sequence is consumed. `body` writes the loop's body, once, or never if the sequence is always empty.

    A body that breaks must make `stop` true first, so that outer loops end too.
    """

    body: Callable[[Item], None]
    stop: Expr = FALSE
    ordered: bool = True


@dataclass(frozen=True, eq=False)
class Stream:
    """A sequence that is not stored. A `stable` one is a single loop that no change of state disturbs."""

    run: Callable[[Visit], None]
    stable: bool = False
    kind: Kind | None = None  # if it is the name of a kind
    ends: tuple[Expr, Expr] | None = None  # if it is a range
    by: Span | None = None  # if it has a `by`
    # Gives the items as part of a table, if one holds them.
    tabled: Callable[[], Items] | None = None
    # For `subsets`: the sorted items, and how few and how many a pick takes.
    pool: tuple[Items, Expr, Expr] | None = None
    # For a constant list of lists: how many there are, and the one at an index.
    rows: tuple[Expr, Callable[[Expr], Items]] | None = None


@dataclass(frozen=True, eq=False)
class Place:
    """A variable, perhaps still waiting for the indices of its `per`."""

    variable: Variable
    slots: Slots
    instance: Expr
    owner: Expr | None
    given: int = 0


@dataclass(frozen=True, eq=False)
class Void:
    """What code gives that has no value."""


Value = Num | Ambiguous | Items | Zone | Stream | Place | Void


@dataclass(eq=False)
class Binding:
    """A local name. Its value is None after an error in its definition."""

    value: Value | None
    span: Span
    secrecy: Secrecy = field(default_factory=Secrecy)
    mutable: bool = False


def type_of(model: Model, value: Value) -> types.Type:
    """A single value, a list or a zone, as the resolver sees it."""
    if isinstance(value, Num):
        return types.of_scalar(model, value.type) if value.type else types.Odd.NONE
    if isinstance(value, Items) and value.axis:
        return types.AmountsOf(value.axis)
    if isinstance(value, Items):
        return types.ListOf(value.type and types.of_scalar(model, value.type))
    return types.ZoneOf(value.variable) if isinstance(value, Zone) else None


def name_of(type: Scalar | None) -> str:
    if isinstance(type, Kind):
        return f"a member of `{type.name}`"
    return "`none`" if type is None else "true or false" if isinstance(type, Bool) else "a number"


def describe(value: Value) -> str:
    """A value's type, in a designer's words."""
    match value:
        case Num(type=type):
            return name_of(type)
        case Ambiguous(members=members):
            return name_of(members[0].kind)
        case Zone():
            return f"a zone of `{value.kind.name}` cards"
        case Stream(kind=Kind(name=name)):
            return f"the whole kind `{name}`"
        case Items(axis=Kind(name=name)):
            return f"amounts of `{name}`"
        case Items() | Stream():
            return "a list"
        case Place():
            return "a variable that still needs an index in `[...]`"
    return "code that gives no value"
