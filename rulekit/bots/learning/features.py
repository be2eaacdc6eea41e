"""What a seat knows, as a vector of whole numbers called cells. `runtime/learning/features.h` fills it in.

It holds the seat's memory, what its view holds, its options, and last some sums of those. Players are counted from the
seat.
"""

from collections.abc import Iterator
from itertools import accumulate
from math import prod
from typing import NamedTuple

import numpy as np

from rulekit.bots.learning.cells import MOST_ACTIONS, MOST_COLUMNS, MOST_PLACES, MOST_TALLIED, Block, Cells
from rulekit.bots.learning.memory import Remembered
from rulekit.bots.learning.sums import Sums
from rulekit.bots.records import record, table
from rulekit.engine.places import Place, Places
from rulekit.engine.views import sees
from rulekit.ir import statements as ir
from rulekit.ir import walk
from rulekit.ir.expressions import Local
from rulekit.ir.program import Frame, Named, Program, Slots
from rulekit.ir.types import INT_MAX, INT_MIN, Bool, Int, Kind, Scalar, domain
from rulekit.model.data import Model

_VALUES, _ITEMS, _FOLLOW = range(3)
_BLOCK = 64  # as in `net.h`


class _Read(NamedTuple):
    """As in `features.h`."""

    op: int
    to: int
    offset: int
    width: int
    many: int = 1
    holds_players: bool = False
    length_offset: int = 0
    length_width: int = 0
    length_to: int = 0
    low: int = 0
    places: int = 0
    places_to: int = 0
    from_top: bool = False
    pointer: int = 0
    knower: int = -1
    knower_offset: int = -1


def indexes(type: Scalar, axis: Scalar) -> bool:
    """Whether every value of a kind, a copy of a card included, has its place along an axis."""
    return isinstance(type, Kind) and isinstance(axis, Kind) and (axis.of is type or (axis is type and not type.copies))


def measure_of(program: Program) -> int:
    """The number of the entry that says best how a player stands, or -1. It may read secrets."""
    entries = list(program.entries)
    return next((entries.index(name) for name in ("estimate", "rank", "secret rank") if name in entries), -1)


class Features(Cells):
    def __init__(self, program: Program, model: Model) -> None:
        super().__init__()
        self.program, self.model, self.player = program, model, model.player
        self._places = Places(program)
        self._reads: list[list[_Read]] = [[] for _ in range(program.players)]
        memory = self._memory = Remembered(program, self.player, self)
        self._zone_cells = np.full((program.players, len(memory.ledgers)), -1, np.int32)
        self.add("seat", (), Kind("seat", self.player.members))
        declared = [block for slots in program.variables for block in self._variable(slots)]
        calls, call_reads, locals = self._calls()
        self._follow([*declared, *locals])
        verb_cells = self.add("offered verbs", (Kind("verb", [verb.name for verb in program.verbs]),), Bool()).first
        action_cells = -1
        if any(verb.arguments for verb in program.verbs) and program.action_count <= MOST_ACTIONS:
            action_cells = self.add("offered actions", (Int(-program.action_count, -1),), Bool()).first
        measure = -1 if program.has_secrets else measure_of(program)
        measure_cells = self.add("measure", (self.player,), Int()).first if measure >= 0 else -1
        self.add("lead", (Int(1, measure >= 0),), Int())
        self.add("padding", (Int(1, -self.size % _BLOCK),), Int(0, 0))
        observed = self.size
        self.links = Sums(model, self, [*declared, *locals]).links

        self.native = record(
            players=program.players,
            position_bytes=self._places.size,
            watch=int(ir.Watch.EVENTS if program.has_secrets else ir.Watch.NOTHING),
            has_chance=bool(program.outcomes),
            remembered=memory.size,
            observed=observed,
            **self._places.stack(),
            zone_count=len(memory.ledgers),
            ledger_size=len(memory.first_ledger),
            verb_count=len(program.verbs),
            last_verbs=memory.last_verbs,
            last_actions=memory.last_actions,
            verb_cells=verb_cells,
            action_cells=action_cells,
            measure=measure,
            measure_cells=measure_cells,
            reads=table([*call_reads, *(read for reads in self._reads for read in reads)]),
            seat_reads=table(list(accumulate(map(len, self._reads), initial=len(call_reads)))),
            calls=table(calls),
            zones=table(memory.ledgers),
            zone_cells=self._zone_cells,
            first_ledger=table(memory.first_ledger),
            sites=table(memory.sites),
            shown=table(memory.shown),
            verb_ends=table([verb.first + verb.size for verb in program.verbs]),
        )

    def _instances(self, slots: Slots) -> Iterator[tuple[int, int, int]]:
        """Each seat, with each instance's number as that seat counts them, and its number in the position."""
        numbers = Block("", 0, slots.axes, slots.type).cells
        turning = tuple(place for place, axis in enumerate(slots.axes) if axis is self.player)
        for seat in range(self.program.players):
            for place, instance in enumerate((np.roll(numbers, -seat, turning) if turning else numbers).flat):
                yield seat, place, int(instance)

    def _values(self, seat: int, to: int, place: Place, count: int, holds_players: bool = False) -> None:
        reads, read = self._reads[seat], _Read(_VALUES, to, *place, count, holds_players)
        if reads and (last := reads[-1]) == read._replace(
            to=to - last.many, offset=place.offset - last.many * last.width, many=last.many
        ):
            reads[-1] = last._replace(many=last.many + count)
        else:
            reads.append(read)

    def _variable(self, slots: Slots) -> list[Block]:
        name = f"{slots.owner.name}.{slots.name}" if slots.owner else slots.name
        if slots.shape in ("hand", "pile"):
            return self._zone(name, slots)
        if slots.visible == "nobody":
            return []
        if slots.shape == "list":
            blocks = self._sequence(name, slots.axes, slots.type, slots.capacity, MOST_PLACES)
        else:
            blocks = [self.add(name, slots.axes, slots.type)]
        for seat, place, instance in self._instances(slots):
            if sees(slots, instance, seat) and slots.shape == "list":
                self._reads[seat].append(self._items_of(slots, instance, blocks, place))
            elif sees(slots, instance, seat):
                value = self._places.contents(slots, instance)
                self._values(seat, blocks[0].first + place, value, 1, slots.type is self.player)
        return blocks

    def _sequence(self, name: str, axes: tuple[Scalar, ...], type: Scalar, most: int, places: int) -> list[Block]:
        """The blocks of a list or a zone: how many it holds of each value, its length, and its first items."""
        tallied = type if isinstance(type, Kind) or len(domain(type)) <= MOST_TALLIED else Int(1, 0)
        return [
            self.add(name, (*axes, tallied), Int(0, most), is_zone=places < MOST_PLACES),
            self.add(f"len({name})", axes, Int(0, most), is_sum=True),
            self.add(f"{name} in order", (*axes, Int(-min(most, places), -1)), type),
        ]

    def _items(self, blocks: list[Block], place: int, items: Place, length: Place) -> _Read:
        tally, lengths, order = blocks
        values, places = tally.shape[-1], order.shape[-1]
        return _Read(_ITEMS, tally.first + place * values, *items, values, order.type is self.player, *length)._replace(
            length_to=lengths.first + place,
            low=domain(tally.axes[-1]).start,
            places=places,
            places_to=order.first + place * places,
        )

    def _items_of(self, slots: Slots, instance: int, blocks: list[Block], place: int) -> _Read:
        read = self._items(
            blocks, place, self._places.contents(slots, instance), self._places.of(slots.sizes, instance)
        )
        return read._replace(from_top=slots.shape == "pile")

    def _zone(self, name: str, slots: Slots) -> list[Block]:
        """An open zone is read from the position, and any other is remembered."""
        kinds = len(domain(slots.type))
        shows_top = slots.shape == "pile" and slots.visible != "nobody"
        blocks = self._sequence(name, slots.axes, slots.type, slots.capacity, int(shows_top))
        for seat, place, instance in self._instances(slots):
            if sees(slots, instance, seat) and slots.shape == "pile":
                self._reads[seat].append(self._items_of(slots, instance, blocks, place))
            elif sees(slots, instance, seat):
                self._values(seat, blocks[0].first + place * kinds, self._places.contents(slots, instance), kinds)
            elif slots in self._memory.zones:
                self._zone_cells[seat, self._memory.zones[slots] + instance] = blocks[0].first + place * kinds
        for seat, place, instance in self._instances(slots):
            self._values(seat, blocks[1].first + place, self._places.of(slots.sizes, instance), 1)
        return blocks

    def _calls(self) -> tuple[list[tuple[int, ...]], list[_Read], list[Block]]:
        """Where play is paused, and its locals. As in a view, the place is left out if it could tell a secret."""
        program, branches = self.program, self.program.hidden_branches
        places = None if branches else self.add("paused", (Int(-program.listed_frames, -1),), Bool())
        rounds = set() if branches else _counters_of_repeats(program)
        locals: dict[object, list[Block]] = {}
        calls: list[tuple[int, ...]] = []
        reads: list[_Read] = []
        for statement, frame in program.frames.items():
            start = len(reads)
            unnamed = [Named("", Int(), local, None) for local in frame.locals if frame.listed and local in rounds]
            for named in () if isinstance(statement, ir.Chance) and program.has_secrets else (*frame.named, *unnamed):
                reads.append(self._local(frame, named, locals))
            is_hidden = isinstance(statement, ir.Choose) and not branches.get(statement.site, True)
            cell = places.first + frame.number - 1 if places and frame.listed else -1
            calls.append((frame.size, cell, start, len(reads), is_hidden))
        return calls, reads, [block for blocks in locals.values() for block in blocks]

    def _local(self, frame: Frame, named: Named, made: dict[object, list[Block]]) -> _Read:
        type, items, place = named.type, named.items, self._places.in_call(frame, named.local)
        if isinstance(type, Int):
            # The range that the compiler works out for a number may change, and a saved bot must not.
            type = Int(max(items.low, INT_MIN), min(items.high, INT_MAX)) if items else Int()
        key = named.name or named.local, type, items and items.size
        if key not in made:
            name = f"local {named.name or len(made)}"
            made[key] = self._sequence(name, (), type, items.size, MOST_PLACES) if items else [self.add(name, (), type)]
        if items:
            read = self._items(made[key], 0, self._places.in_call(frame, items), place)
        else:
            read = _Read(_VALUES, made[key][0].first, *place, 1, type is self.player)
        knower = frame.secrets.get(named.local, -1)
        if isinstance(knower, Local):
            return read._replace(knower_offset=self._places.in_call(frame, knower).offset)
        return read._replace(knower=knower)

    def _follow(self, blocks: list[Block]) -> None:
        """What stands at the member that a single value names, as in `me.at.cubes`."""
        pointers = [block for block in blocks if block.axes in ((), (self.player,)) and block.type is not self.player]
        for pointer in [block for block in pointers if isinstance(block.type, Kind)][:MOST_PLACES]:
            for block in blocks:
                if (
                    block.axes
                    and indexes(pointer.type, block.axes[0])
                    and 0 < (each := prod(block.shape[1:])) <= MOST_COLUMNS
                ):
                    found = self.add(f"{block.name} at {pointer.name}", block.axes[1:], block.type)
                    for reads in self._reads:
                        reads += [
                            _Read(_FOLLOW, found.first + at, block.first + at, 0, each, pointer=pointer.first)
                            for at in range(each)
                        ]


def _counters_of_repeats(program: Program) -> set[Local]:
    """The counters of loops that do not read them. They tell how many rounds have gone, and no more."""
    return {
        loop.counter
        for function in walk.reachable([program.main])
        if function.pauses
        for loop in walk.statements(function.body)
        if isinstance(loop, ir.For)
        and not any(
            part is loop.counter for inner in walk.statements(loop.body) for part in walk.parts(*walk.operands(inner))
        )
    }
