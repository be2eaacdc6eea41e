"""Values during constant evaluation: their types, and how messages speak of them."""

from dataclasses import dataclass, field

from rulekit.diagnostics import Problem, Span
from rulekit.ir.types import INT_MAX, INT_MIN, Bool, Int, Kind, Scalar
from rulekit.model.amounts import Amounts
from rulekit.model.data import Constant, Member, PartCopy

# A range stays lazy, so that its size can be checked before anything is made of it.
Value = Constant | range
Items = tuple[Constant, ...] | range

SWITCHES = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


@dataclass(slots=True)
class Scope:
    """What names mean at one place in the file, beside the game's own."""

    variables: dict[str, Constant] = field(default_factory=dict)
    part: PartCopy | None = None
    member: Member | None = None  # `self`
    # An attribute means what it would in play, where a deck is its draw pile and `players` starts at `me`.
    in_attribute: bool = False
    # Whether this is only an attempt, whose failure nobody will read.
    trial: bool = False
    # Whether an attribute is being folded into a table. That narrows the bounds of what reads it, and bounds decide
    # the numbers of actions. So only the forms that format 1 folded are: any other attribute runs as code in play.
    folding: bool = False

    def with_variables(self, more: dict[str, Constant]) -> "Scope":
        return Scope(self.variables | more, self.part, self.member, self.in_attribute, self.trial, self.folding)

    def of(self, member: Member) -> "Scope":
        return Scope(self.variables, self.part, member)


def describe(value: Value) -> str:
    if isinstance(value, Member):
        return f"`{value.name}`, a member of `{value.kind.name}`"
    if isinstance(value, tuple | range):
        return "amounts" if isinstance(value, Amounts) else "a list" if isinstance(value, tuple) else "a range"
    return f"the number {value}" if type(value) is int else f"`{str(value).lower()}`"


def mismatch(span: Span, wanted: str, value: Value, hint: str = "") -> Problem:
    return Problem.at(span, "E404", f"this must be {wanted}, but is {describe(value)}", hint or f"Write {wanted} here.")


def as_number(value: Value, span: Span) -> int:
    if type(value) is not int:
        raise mismatch(span, "a whole number", value)
    return value


def as_rank(value: Value, span: Span) -> int:
    """A value to put things in order by: a number, or true above false."""
    return int(value) if isinstance(value, bool) else as_number(value, span)


def as_truth(value: Value, span: Span) -> bool:
    if not isinstance(value, bool):
        raise mismatch(span, "true or false", value, "Write `true`, `false`, or a comparison such as `n > 0`.")
    return value


def checked(number: int, span: Span) -> int:
    if not INT_MIN <= number <= INT_MAX:
        raise Problem.at(span, "E408", f"{number} is too large", f"Keep numbers from {INT_MIN} to {INT_MAX}.")
    return number


def within(number: int, low: int, high: int, span: Span, what: str) -> int:
    if not low <= number <= high:
        allowed = f"{low} or more" if high == INT_MAX else f"{high} or less" if low == INT_MIN else f"{low} to {high}"
        raise Problem.at(span, "E406", f"{what} cannot be {number}", f"It must be {allowed}.")
    return number


def filled(numbers: range, span: Span) -> range:
    if not numbers:
        message = f"the range {numbers.start}..{numbers.stop - 1} is empty"
        raise Problem.at(span, "E407", message, "Write the lower end first. Both ends are included.")
    return numbers


def alike(one: Value, other: Value) -> bool:
    """Whether two values can be compared, or stand in one list."""
    if isinstance(one, Member) and isinstance(other, Member):
        return one.kind is other.kind
    if isinstance(one, tuple | range) and isinstance(other, tuple | range):
        return not one or not other or alike(one[0], other[0])
    if isinstance(one, Member | None):
        return isinstance(other, Member | None)
    return type(one) is type(other)


def uniform(items: list[Constant], span: Span) -> tuple[Constant, ...]:
    """The items as a list, in which all have one type."""
    sample = next((item for item in items if item is not None and item != ()), None)
    for item in items:
        if sample is not None and not alike(sample, item):
            message = f"this list mixes {describe(sample)} with {describe(item)}"
            raise Problem.at(span, "E404", message, "Give all items of a list the same type.")
    return tuple(items)


def blank(sample: Constant) -> Constant:
    """What a member has that leaves out an attribute of this type."""
    if isinstance(sample, tuple):
        return Amounts(sample.kind, [0] * len(sample)) if isinstance(sample, Amounts) else ()
    return False if isinstance(sample, bool) else 0 if isinstance(sample, int) else None


def stored(value: Value, type: Scalar, span: Span, what: str) -> int:
    """The integer that stands for `value` in a variable of this type."""
    if isinstance(type, Bool):
        return int(as_truth(value, span))
    if isinstance(type, Int):
        return within(as_number(value, span), type.low, type.high, span, what)
    if value is None:
        return 0
    if not isinstance(value, Member) or value.kind is not type:
        raise mismatch(span, f"a member of `{type.name}`", value)
    return value.number


def kind_of(value: Value) -> Kind | None:
    return value.kind if isinstance(value, Member) else None
