"""The latest events that a seat has heard, as a tensor. With its view, that is an information state."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rulekit.backends.machine import Event
from rulekit.engine.access import witness_of
from rulekit.engine.rules import Rules
from rulekit.engine.state import State
from rulekit.engine.witness import MANUAL
from rulekit.ir.program import Listed, Slots
from rulekit.ir.statements import Status, Watch
from rulekit.ir.types import bounds

_CHOICE, _CARD, _ROLL, _TOLD = range(4)
# Up to this many values are one-hot, and more are written in binary.
_MOST_ONE_HOT = 128
_USUAL_LENGTH, _MOST_LENGTH, _MOST_HISTORIES = 32, 256, 30_000

# The kind of an event; the player who acts or the zone that a card reaches; a value from 1, or 0 for a secret one.
_Heard = tuple[int, int, int]


class History:
    def __init__(self, rules: Rules, length: int | None = None, seat_relative: bool = False) -> None:
        """By default it is long enough for every game, if the game is small enough to find that out."""
        program, self._rules, self._seat_relative = rules.program, rules, seat_relative
        self._zones: dict[Slots, int] = {}
        actors = program.players
        for slots in program.variables:
            if slots.shape in ("hand", "pile"):
                self._zones[slots], actors = actors, actors + slots.sizes.size
        told = [type for site in program.sites if site.kind in ("say", "show") for type in site.types]
        ranges = [bounds(type.type if isinstance(type, Listed | Slots) else type) for type in told]
        values = [program.action_count, program.outcome_count, *(bounds(slots.type)[1] for slots in self._zones)]
        values += [min(high - low + 1, _MOST_ONE_HOT) for low, high in ranges]
        self._sizes = 4, actors, max(values) + 1
        self._widths = [size if size <= _MOST_ONE_HOT + 1 else size.bit_length() for size in self._sizes]
        self.length = self._longest(rules) if length is None else length
        self.size = self.length * sum(self._widths)

    def __reduce__(self) -> tuple[Any, ...]:
        return History, (self._rules, self.length, self._seat_relative)

    def _heard(self, events: list[Event], seat: int) -> Iterator[_Heard]:
        """Newest first."""
        model, shift = self._rules.model, seat * self._seat_relative
        for at in range(len(events) - 1, -1, -1):
            site, values = self._rules.program.sites[events[at][0]], events[at][1]
            if site.kind == "choice":
                yield _CHOICE, (values[0] - 1 - shift) % model.player_count, (values[1] + 1) * (values[2] >> seat & 1)
            elif site.kind == "move" and isinstance(target := site.types[1], Slots):
                each = target.sizes.size // model.player_count * (target.owner is model.player)
                zone = self._zones[target] + (values[1] - shift * each) % target.sizes.size
                yield _CARD, zone, values[2] * (values[3] >> seat & 1)
            elif site.kind == "roll":
                yield _ROLL, (values[0] - 1 - shift) % model.player_count, (values[3] + 1) * (values[2] >> seat & 1)
            elif site.kind in ("say", "show") and values[0] >> seat & 1:
                for type, value in reversed(list(zip(site.types, values[1:], strict=True))):
                    is_list = isinstance(type, Listed | Slots)
                    low = bounds(type.type if isinstance(type, Listed | Slots) else type)[0]
                    for item in [events[at - 1 - back][1][0] for back in range(value)] if is_list else [value]:
                        yield _TOLD, 0, (item - low) % (self._sizes[2] - 1) + 1
                    at -= value * is_list

    def _longest(self, rules: Rules) -> int:
        waiting, longest, count = [(MANUAL.start(rules, Watch.EVENTS), 0)], 1, 1
        while waiting:
            machine, heard = waiting.pop()
            events = machine.take_events()
            heard += max(len(list(self._heard(events, seat))) for seat in range(rules.program.players))
            options = machine.options() if machine.status <= Status.CHANCE else []
            longest, count = max(longest, heard), count + len(options)
            if count > _MOST_HISTORIES or longest > _MOST_LENGTH:
                return _USUAL_LENGTH
            for option in options:
                waiting.append((machine.copy(), heard))
                waiting[-1][0].step(option)
        return longest

    def encode(self, state: State, seat: int) -> NDArray[np.float32]:
        tensor = np.zeros((self.length, sum(self._widths)), np.float32)
        for row, heard in zip(tensor, self._heard(witness_of(state).events, seat), strict=False):
            at = 0
            for number, size, width in zip(heard, self._sizes, self._widths, strict=True):
                if size == width:
                    row[at + number] = 1
                else:
                    row[at : at + width] = number >> np.arange(width) & 1
                at += width
        return tensor.ravel()
