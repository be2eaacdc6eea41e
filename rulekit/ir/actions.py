"""The numbering of actions and of chance outcomes.

Actions are numbered by verb, then by each argument in the order of its type, the last argument changing fastest.
An unordered pick of at most K values is numbered as a sorted K-tuple of codes, with 0 for "no value".
"""

from bisect import bisect_right
from dataclasses import dataclass, field
from functools import lru_cache
from math import comb, prod

from rulekit.diagnostics import Span
from rulekit.ir.types import Scalar, spell


@lru_cache(maxsize=4096)
def _picked(code: int, low: int, high: int, most: int) -> tuple[int, ...]:
    picked = []
    for place in range(most, 0, -1):
        found = bisect_right(range(high - low + 2), code, key=lambda c: comb(c + place - 1, place)) - 1
        code -= comb(found + place - 1, place)
        picked.append(found)
    return tuple(low + found - 1 for found in reversed(picked) if found)


@dataclass(eq=False)
class Argument:
    name: str
    type: Scalar
    low: int
    high: int
    # For an unordered pick, the most values it can hold.
    most: int | None = None

    @property
    def size(self) -> int:
        values = self.high - self.low + 1
        return values if self.most is None else comb(values + self.most, self.most)

    def decode(self, code: int) -> tuple[int, ...]:
        """The stored integers that a code stands for: one, unless this is a pick."""
        if self.most is None:
            return (self.low + code,)
        return _picked(code, self.low, self.high, self.most)

    def encode(self, values: tuple[int, ...]) -> int:
        if self.most is None:
            return values[0] - self.low
        codes = [0] * (self.most - len(values)) + sorted(value - self.low + 1 for value in values)
        return sum(comb(code + place, place + 1) for place, code in enumerate(codes))


@dataclass(eq=False)
class Verb:
    name: str
    span: Span
    arguments: list[Argument]
    first: int = 0

    @property
    def size(self) -> int:
        return prod(argument.size for argument in self.arguments)

    def stride(self, place: int) -> int:
        return prod(argument.size for argument in self.arguments[place + 1 :])

    def decode(self, number: int) -> list[tuple[int, ...]]:
        rest, found = number - self.first, []
        for argument in reversed(self.arguments):
            rest, code = divmod(rest, argument.size)
            found.append(argument.decode(code))
        return found[::-1]

    def text(self, number: int) -> str:
        words = [self.name]
        for argument, values in zip(self.arguments, self.decode(number), strict=True):
            spelt = " ".join(spell(argument.type, value) for value in values)
            words.append(spelt if argument.most is None else f"[{spelt}]")
        return " ".join(words)


@dataclass(eq=False)
class Outcomes:
    """What one source of chance can give: the cards of a deck, faces, or handfuls of faces."""

    type: Scalar
    values: list[tuple[int, ...]] = field(repr=False)
    first: int

    def text(self, number: int) -> str:
        return " ".join(spell(self.type, value) for value in self.values[number - self.first])
