"""A view as a vector of numbers from -1 to 1. It reads nothing but the view, so it can hold no secret."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from rulekit.engine.rules import Rules
from rulekit.engine.views import Seen, View, instance_names, pause_of
from rulekit.ir.program import Named, Slots
from rulekit.ir.types import Bool, Int, Kind, Scalar, bounds, domain

# Over a wider range than this, scaling would leave the usual small values all alike.
_WIDEST_SCALED = 1000
# A pile or list spends about this many entries on the order of its items, and always tells the first few.
_ROOM_FOR_ORDER, _FEWEST_PLACES = 256, 4

Entries = dict[int, float]


class Field(Protocol):
    size: int

    def write(self, value: Seen, at: int, entries: Entries) -> None: ...

    def name_entries(self, at: int) -> Iterator[tuple[int, dict[str, int]]]:
        """Each run of entries that stand for names: where it starts, and the place of each name in it."""


class Single:
    """One value of any of some types: an entry for each name, then one for a number or a truth."""

    def __init__(self, types: Iterable[Scalar]) -> None:
        types = list(types)
        names = dict.fromkeys(name for type in types if isinstance(type, Kind) for name in type.names)
        self.places = {name: place for place, name in enumerate(names)}
        ends = [abs(end) for type in types if isinstance(type, Int | Bool) for end in bounds(type)]
        largest = max([1, *ends])
        self.scale = largest if largest <= _WIDEST_SCALED else 0
        self.size = len(names) + bool(ends)

    def write(self, value: Seen, at: int, entries: Entries) -> None:
        if isinstance(value, str):
            entries[at + self.places[value]] = 1
        elif isinstance(value, int):
            entries[at + len(self.places)] = value / (self.scale or abs(value) + 10)

    def name_entries(self, at: int) -> Iterator[tuple[int, dict[str, int]]]:
        yield at, self.places


class Several:
    """A zone or a list: its length, how many of each name it holds, and its first items in order."""

    def __init__(self, item: Single, capacity: int, ordered: bool, most: dict[str, int]) -> None:
        self.item, self.capacity, self.most = item, max(capacity, 1), most
        room = max(_ROOM_FOR_ORDER // max(item.size, 1), _FEWEST_PLACES)
        # Numbers have no counts to fall back on, so each has its place.
        self.places = 0 if not ordered else capacity if item.size > len(item.places) else min(capacity, room)
        self.size = 1 + len(item.places) + self.places * item.size

    def write(self, value: Seen, at: int, entries: Entries) -> None:
        assert isinstance(value, tuple)
        entries[at] = len(value) / self.capacity
        names = self.item.places
        for name in set(value):
            if isinstance(name, str) and name in names:
                entries[at + 1 + names[name]] = value.count(name) / self.most.get(name, self.capacity)
        for place, item in enumerate(value[: self.places]):
            self.item.write(item, at + 1 + len(names) + place * self.item.size, entries)

    def name_entries(self, at: int) -> Iterator[tuple[int, dict[str, int]]]:
        yield at + 1, self.item.places
        for place in range(self.places):
            yield at + 1 + len(self.item.places) + place * self.item.size, self.item.places


class Optional:
    """A value that a view may lack: an entry that says it is there, then the value."""

    def __init__(self, single: Field, several: Field | None = None) -> None:
        self.single, self.several = single, several
        self.size = 1 + single.size + (several.size if several else 0)

    def write(self, value: Seen, at: int, entries: Entries) -> None:
        entries[at] = 1
        if self.several and isinstance(value, tuple):
            self.several.write(value, at + 1 + self.single.size, entries)
        else:
            self.single.write(value, at + 1, entries)

    def name_entries(self, at: int) -> Iterator[tuple[int, dict[str, int]]]:
        yield from self.single.name_entries(at + 1)
        yield from self.several.name_entries(at + 1 + self.single.size) if self.several else ()


def _variable(slots: Slots, copies: dict[Scalar, dict[str, int]]) -> Field | None:
    if slots.visible == "nobody":
        return Several(Single([]), slots.capacity, False, {}) if slots.shape in ("hand", "pile") else None
    item = Single([slots.type])
    if slots.shape in ("hand", "pile"):
        return Several(item, slots.capacity, slots.shape == "pile", copies[slots.type])
    if slots.shape == "value":
        return item if slots.visible == "all" else Optional(item)
    items = Several(item, slots.capacity, True, {})
    return items if slots.visible == "all" else Optional(items)


def _local(uses: list[Named]) -> Field:
    """Locals of one name share a field, whatever their types, as they share a key in the view."""

    def type_of(use: Named) -> Scalar:
        held = use.items or use.local
        return Int(held.low, held.high) if isinstance(use.type, Int) else use.type

    lists = [use for use in uses if use.items]
    capacity = max((use.items.size for use in uses if use.items), default=0)
    several = Several(Single(map(type_of, lists)), capacity, True, {}) if lists else None
    return Optional(Single(type_of(use) for use in uses if not use.items), several)


class Encoder:
    """The vector holds the seat, the seat that must choose, the paused calls, the variables and the locals.

    With `seat_relative`, all but the first of those count the players from the seat, as if it were the first.
    """

    def __init__(self, rules: Rules, seat_relative: bool = False) -> None:
        program = rules.program
        copies: dict[Scalar, dict[str, int]] = {
            deck.kind: {deck.kind.members[card - 1]: count for card, count in deck.counts.items()}
            for deck in rules.model.decks.values()
        }
        self._players = program.players
        self.size = 2 * program.players + program.listed_frames
        self.fields: dict[str, tuple[int, Field]] = {}
        for slots in program.variables:
            if field := _variable(slots, copies):
                for name in instance_names(slots):
                    self._add(name, field)
        locals = defaultdict(list)
        for frame in program.frames.values():
            for named in frame.named:
                locals[named.name + "'" * (named.name in self.fields)].append(named)
        for name, uses in locals.items():
            self._add(name, _local(uses))
        self.locals = set(locals)
        # For each seat, the entry that comes at each place.
        self.orders = [self._order(rules, seat) for seat in range(program.players)] if seat_relative else []

    def _order(self, rules: Rules, seat: int) -> NDArray[np.intp]:
        player, count = rules.model.player, self._players
        order, turned = np.arange(self.size), np.roll(np.arange(count), -seat)
        order[count : 2 * count] = count + turned
        for at, field in self.fields.values():
            for start, places in field.name_entries(at):
                if all(name in places for name in player.members):
                    entries = start + np.array([places[name] for name in player.members])
                    order[entries] = entries[turned]
        for slots in rules.program.variables:
            axes, first = tuple(n for n, axis in enumerate(slots.axes) if axis is player), instance_names(slots)[:1]
            if axes and first and first[0] in self.fields:
                at, field = self.fields[first[0]]
                block = order[at : at + len(instance_names(slots)) * field.size]
                block[:] = np.roll(block.reshape(*(len(domain(axis)) for axis in slots.axes), -1), -seat, axes).ravel()
        return order

    def _add(self, name: str, field: Field) -> None:
        self.fields[name] = self.size, field
        self.size += field.size

    def encode(self, view: View) -> NDArray[np.float32]:
        assert view.seat is not None
        entries: Entries = {view.seat: 1}
        if view.player is not None:
            entries[self._players + view.player] = 1
        for frame in pause_of(view):
            entries[2 * self._players + frame - 1] = 1
        for name, value in view.items():
            at, field = self.fields[name]
            field.write(value, at, entries)
        tensor = np.zeros(self.size, np.float32)
        tensor[list(entries)] = list(entries.values())
        return tensor[self.orders[view.seat]] if self.orders else tensor
