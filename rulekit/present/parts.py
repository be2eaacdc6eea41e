"""A choice made part by part: a verb, then each argument, and each item of a pick. The terminal and the table share it.

The verb may be given at any point, or not at all if the other parts leave only one. So a click on a card is enough.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from rulekit.engine.actions import Vocabulary
from rulekit.ir.actions import Argument, Verb
from rulekit.ir.types import Bool, Kind, Scalar

# The part that ends a pick.
DONE = "."
# An option's number, and the stored values of each of its arguments.
_Option = tuple[int, tuple[tuple[int, ...], ...]]


def part_of(type: Scalar, value: int) -> str:
    """How a value is written as a part. It names the same thing under every verb."""
    return f"{type.name if isinstance(type, Kind) else '?' if isinstance(type, Bool) else '#'}:{value}"


def verb_part(verb: Verb) -> str:
    return f"!:{verb.name}"


@dataclass(frozen=True)
class Step:
    """How a verb can go on. With no `argument` left, it only has to be named."""

    verb: Verb
    # The values of the arguments that are settled, and the items of a pick that is under way.
    given: tuple[tuple[int, ...], ...]
    picked: tuple[int, ...]
    argument: Argument | None
    # The stored values that can come next, and whether a pick can end here.
    values: list[int]
    can_end: bool


class _Draft(NamedTuple):
    verb: Verb
    options: list[_Option]
    place: int = 0
    picked: tuple[int, ...] = ()

    def step(self) -> Step:
        verb, options, place, picked = self
        given = options[0][1][:place]
        if place == len(verb.arguments):
            return Step(verb, given, (), None, [], False)
        held, distinct = Counter(picked), dict.fromkeys(values[place] for _, values in options)
        onward = dict.fromkeys(value for values in distinct for value in Counter(values) - held)
        is_pick = verb.arguments[place].most is not None
        can_end = is_pick and tuple(sorted(picked)) in distinct
        return Step(verb, given, picked, verb.arguments[place], sorted(onward) if is_pick else list(onward), can_end)

    def after(self, part: str) -> "_Draft | None":
        step, place = self.step(), self.place
        if not step.argument:
            return None
        if part == DONE and step.can_end:
            whole = tuple(sorted(self.picked))
            return _Draft(self.verb, [one for one in self.options if one[1][place] == whole], place + 1)
        value = next((one for one in step.values if part_of(step.argument.type, one) == part), None)
        if value is None:
            return None
        picked = (*self.picked, value)
        options = [one for one in self.options if one[1][place].count(value) >= picked.count(value)]
        # A full pick ends by itself, unless that would make the move: then it waits to be confirmed.
        full = all(len(values[place]) == len(picked) for _, values in options)
        if step.argument.most is None or (full and place + 1 < len(self.verb.arguments)):
            return _Draft(self.verb, options, place + 1)
        return _Draft(self.verb, options, place, picked)


class Menu:
    """The options of one choice."""

    def __init__(self, vocabulary: Vocabulary, options: Iterable[int]) -> None:
        decode, found = cache(Argument.decode), dict[Verb, list[_Option]]()
        shape = cache(lambda verb: [(one, verb.stride(n), one.size) for n, one in enumerate(verb.arguments)])
        for number in map(int, options):
            verb = vocabulary.verb_of(number)
            values = tuple(decode(one, (number - verb.first) // stride % size) for one, stride, size in shape(verb))
            found.setdefault(verb, []).append((number, values))
        self._drafts = [_Draft(verb, listed) for verb, listed in found.items()]

    def _after(self, parts: Sequence[str]) -> Iterator[_Draft]:
        verbs = {part for part in parts if part.startswith("!:")}
        for first in self._drafts:
            draft = first if verbs <= {verb_part(first.verb)} else None
            for part in (part for part in parts if part not in verbs):
                draft = draft and draft.after(part)
            if draft:
                yield draft

    def follow(self, parts: Sequence[str]) -> int | list[Step]:
        """The option that some parts make, or else the ways to go on. There are none if no option starts so."""
        drafts = list(self._after(parts))
        if parts and len(drafts) == 1 and drafts[0].place == len(drafts[0].verb.arguments):
            return drafts[0].options[0][0]
        return [draft.step() for draft in drafts]
