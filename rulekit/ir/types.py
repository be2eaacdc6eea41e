"""What the integers of a position stand for."""

from dataclasses import dataclass, field

INT_MIN = -(2**31)
INT_MAX = 2**31 - 1


@dataclass(frozen=True, slots=True)
class Bool:
    """0 is false and 1 is true."""


@dataclass(frozen=True, slots=True)
class Int:
    low: int = INT_MIN
    high: int = INT_MAX


@dataclass(eq=False)
class Kind:
    """A finite set of named things. Members are numbered from 1, and 0 is `none`."""

    name: str
    members: list[str] = field(default_factory=list, repr=False)
    # The `label` of each member that has one, by number.
    labels: dict[int, str] = field(default_factory=dict, repr=False)
    # For a deck whose cards have copies: the name and the card of each value after the members.
    copies: list[tuple[str, int]] = field(default_factory=list, repr=False)
    # For the kind that owns the variables of such a deck's copies, with a member for each value: that deck.
    of: "Kind | None" = field(default=None, repr=False)

    @property
    def names(self) -> list[str]:
        """Of all values but `none`."""
        return self.members + [name for name, _ in self.copies]

    def face(self, value: int) -> int:
        """The member that a value is, or is a copy of."""
        return value if value <= len(self.members) else self.copies[value - len(self.members) - 1][1]


Scalar = Bool | Int | Kind


def bounds(type: Scalar) -> tuple[int, int]:
    """The least and greatest integer that a variable of this type can hold."""
    if isinstance(type, Int):
        return type.low, type.high
    return 0, len(type.members) + len(type.copies) if isinstance(type, Kind) else 1


def domain(type: Scalar) -> range:
    """The values that can index a variable: all of the type but `none` and copies."""
    low, high = (1, len(type.members)) if isinstance(type, Kind) else bounds(type)
    return range(low, high + 1)


def decode(type: Scalar, number: int) -> bool | int | str | None:
    """A stored integer as Python users see it."""
    if isinstance(type, Kind):
        if number > len(type.members):
            return type.copies[number - len(type.members) - 1][0]
        return type.members[number - 1] if number else None
    return bool(number) if isinstance(type, Bool) else number


def spell(type: Scalar, number: int) -> str:
    """A stored integer as the rules language writes it."""
    value = decode(type, number)
    return value if isinstance(value, str) else str(value).lower()
