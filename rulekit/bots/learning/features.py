"""What a seat knows, as a vector of whole numbers called cells. `runtime/learning/features.h` fills it in.

It holds what the seat's view holds, its options, and a memory of the events that it has heard: where it last saw each
card go, each player's last choice, and what it was shown. Players are counted from the seat. Sums of other cells come
last, such as the coins in a hand.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate
from math import prod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulekit.backends.memory import Memory, contents, width
from rulekit.bots.learning.traits import traits_of
from rulekit.bots.records import offsets_of, record, table
from rulekit.engine.views import sees
from rulekit.ir import statements as ir
from rulekit.ir import walk
from rulekit.ir.expressions import Array, Local
from rulekit.ir.program import Frame, Listed, Named, Program, Slots
from rulekit.ir.types import INT_MAX, INT_MIN, Bool, Int, Kind, Scalar, bounds, domain
from rulekit.model.data import Model

_VALUES, _ITEMS, _FOLLOW = range(3)
_UNHEARD, _MOVED, _GATHERED, _CHOSE, _SHOWN, _LISTED = range(6)
_BLOCK = 64  # as in `net.h`
# Bounds on what is spelt out: the values of a tally, the places of a list, actions, and columns of a sum.
_MOST_TALLIED, _MOST_PLACES, _MOST_ACTIONS, _MOST_COLUMNS = 1024, 8, 256, 20


@dataclass(frozen=True, eq=False)
class Block:
    """Cells of one type from `first` on, numbered by `axes` with the last fastest."""

    name: str
    first: int
    axes: tuple[Scalar, ...]
    type: Scalar
    is_zone: bool = False

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(len(domain(axis)) for axis in self.axes)

    @property
    def cells(self) -> NDArray[np.int64]:
        return self.first + np.arange(prod(self.shape)).reshape(self.shape)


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


class Features:
    def __init__(self, program: Program, model: Model) -> None:
        self.program, self.model, self.player = program, model, model.player
        self.blocks: list[Block] = []
        self.size = 0
        # Each link adds a cell to a sum: (cell, the name that it must hold or -1 for a number, the sum, a weight).
        self._links: list[NDArray[np.int64]] = [np.zeros((0, 4), np.int64)]
        self._offsets = offsets_of(program)
        self._reads: list[list[_Read]] = [[] for _ in range(program.players)]
        self._zones = self._zone_numbers() if program.has_secrets else {}
        self._zone_cells = np.full((program.players, sum(slots.sizes.size for slots in self._zones)), -1, np.int32)

        last_verbs, last_actions = self._last_choices()
        sites, shown = self._sites()
        remembered = self.size
        self._add("seat", (), Kind("seat", self.player.members))
        declared = [block for slots in program.variables for block in self._variable(slots)]
        calls, call_reads, locals = self._calls()
        self._follow([*declared, *locals])
        verb_cells = self._add("offered verbs", (Kind("verb", [verb.name for verb in program.verbs]),), Bool()).first
        action_cells = -1
        if any(verb.arguments for verb in program.verbs) and program.action_count <= _MOST_ACTIONS:
            action_cells = self._add("offered actions", (Int(-program.action_count, -1),), Bool()).first
        measure = -1 if program.has_secrets else measure_of(program)
        measure_cells = self._add("measure", (self.player,), Int()).first if measure >= 0 else -1
        self._add("lead", (Int(1, measure >= 0),), Int())
        self._add("padding", (Int(1, -self.size % _BLOCK),), Int(0, 0))
        observed = self.size
        self._sums([*declared, *locals])
        self.links = np.concatenate(self._links)

        zones, first_ledger = self._ledgers()
        self.native = record(
            players=program.players,
            position_bytes=Memory(program).position.size,
            watch=int(ir.Watch.EVENTS if program.has_secrets else ir.Watch.NOTHING),
            has_chance=bool(program.outcomes),
            remembered=remembered,
            observed=observed,
            stack_offset=self._offsets[program.stack],
            stack_width=width(program.stack),
            top_offset=self._offsets[program.stack_top],
            top_width=width(program.stack_top),
            zone_count=len(zones),
            ledger_size=len(first_ledger),
            verb_count=len(program.verbs),
            last_verbs=last_verbs,
            last_actions=last_actions,
            verb_cells=verb_cells,
            action_cells=action_cells,
            measure=measure,
            measure_cells=measure_cells,
            reads=table([*call_reads, *(read for reads in self._reads for read in reads)]),
            seat_reads=table(list(accumulate(map(len, self._reads), initial=len(call_reads)))),
            calls=table(calls),
            zones=table(zones),
            zone_cells=self._zone_cells,
            first_ledger=table(first_ledger),
            sites=table(sites),
            shown=table(shown),
            verb_ends=table([verb.first + verb.size for verb in program.verbs]),
        )

    def _add(self, name: str, axes: tuple[Scalar, ...], type: Scalar, is_zone: bool = False) -> Block:
        self.blocks.append(Block(name, self.size, axes, type, is_zone))
        self.size += prod(self.blocks[-1].shape)
        return self.blocks[-1]

    # Memory.

    def _last_choices(self) -> tuple[int, int]:
        program = self.program
        if not program.has_secrets:
            return -1, -1
        verbs = self._add("last verb", (self.player,), Kind("verb", [verb.name for verb in program.verbs]))
        if program.action_count > _MOST_ACTIONS or not any(verb.arguments for verb in program.verbs):
            return verbs.first, -1
        return verbs.first, self._add("last action", (self.player,), Kind("action", [""] * program.action_count)).first

    def _zone_numbers(self) -> dict[Slots, int]:
        """The number of each variable's first zone. Those of one deck stand together."""
        zones = [slots for slots in self.program.variables if slots.shape in ("hand", "pile")]
        together = [slots for deck in dict.fromkeys(one.type for one in zones) for slots in zones if slots.type is deck]
        return dict(zip(together, accumulate((slots.sizes.size for slots in together), initial=0), strict=False))

    def _ledgers(self) -> tuple[list[tuple[int, ...]], list[int]]:
        zones: list[tuple[int, ...]] = []
        cards: list[int] = []
        for slots in self._zones:
            deck, kinds = [other for other in self._zones if other.type is slots.type], len(domain(slots.type))
            counts, places = contents(slots.counts), contents(slots.values) if slots.shape == "pile" else []
            for instance in range(slots.sizes.size):
                zones.append((kinds, len(cards), self._zones[deck[0]], sum(other.sizes.size for other in deck)))
                placed = np.bincount([0, *places[instance * slots.capacity :][: slots.capacity]], minlength=kinds + 1)
                cards += (placed[1:] + counts[instance * kinds :][:kinds]).tolist()
        return zones, cards

    def _sites(self) -> tuple[list[tuple[int, int, int]], list[tuple[int, ...]]]:
        sites: list[tuple[int, int, int]] = []
        shown: list[tuple[int, ...]] = []
        for site in self.program.sites if self.program.has_secrets else ():
            ends = [self._zones[end] for end in site.types if isinstance(end, Slots) and end in self._zones]
            if site.kind in ("move", "gather") and len(ends) == 2:
                sites.append((_MOVED if site.kind == "move" else _GATHERED, ends[0], ends[1]))
            elif site.kind == "show":
                start = len(shown)
                for type in site.types:
                    shown.append(self._shown(f"shown {len(shown)}", type))
                sites.append((_SHOWN, start, len(shown)))
            else:
                sites.append(({"choice": _CHOSE, "item": _LISTED}.get(site.kind, _UNHEARD), 0, 0))
        return sites, shown

    def _shown(self, name: str, type: Scalar | Listed | Slots) -> tuple[int, ...]:
        if not isinstance(type, Listed | Slots):
            return self._add(name, (), type).first, 0, 0, type is self.player
        axis = type.type if 0 < len(domain(type.type)) <= _MOST_TALLIED else Int(0, 15)
        return self._add(name, (axis,), Int(0, 255)).first, domain(axis).start, len(domain(axis)), axis is self.player

    # The position.

    def _instances(self, slots: Slots) -> Iterator[tuple[int, int, int]]:
        """Each seat, with each instance's number as that seat counts them, and its number in the position."""
        numbers = Block("", 0, slots.axes, slots.type).cells
        turning = tuple(place for place, axis in enumerate(slots.axes) if axis is self.player)
        for seat in range(self.program.players):
            for place, instance in enumerate((np.roll(numbers, -seat, turning) if turning else numbers).flat):
                yield seat, place, int(instance)

    def _values(self, seat: int, to: int, array: Array, start: int, count: int, holds_players: bool = False) -> None:
        reads, offset = self._reads[seat], self._offsets[array] + start * width(array)
        read = _Read(_VALUES, to, offset, width(array), count, holds_players)
        if reads and (last := reads[-1]) == read._replace(
            to=to - last.many, offset=offset - last.many * last.width, many=last.many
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
            blocks = self._sequence(name, slots.axes, slots.type, slots.capacity, _MOST_PLACES)
        else:
            blocks = [self._add(name, slots.axes, slots.type)]
        for seat, place, instance in self._instances(slots):
            if sees(slots, instance, seat) and slots.shape == "list":
                self._reads[seat].append(self._items_of(slots, instance, blocks, place))
            elif sees(slots, instance, seat):
                self._values(seat, blocks[0].first + place, slots.values, instance, 1, slots.type is self.player)
        return blocks

    def _sequence(self, name: str, axes: tuple[Scalar, ...], type: Scalar, most: int, places: int) -> list[Block]:
        """The blocks of a list or a zone: how many it holds of each value, its length, and its first items."""
        tallied = type if isinstance(type, Kind) or len(domain(type)) <= _MOST_TALLIED else Int(1, 0)
        return [
            self._add(name, (*axes, tallied), Int(0, most), is_zone=places < _MOST_PLACES),
            self._add(f"len({name})", axes, Int(0, most)),
            self._add(f"{name} in order", (*axes, Int(-min(most, places), -1)), type),
        ]

    def _items(self, blocks: list[Block], place: int, items: tuple[int, int], length: tuple[int, int]) -> _Read:
        tally, lengths, order = blocks
        values, places = tally.shape[-1], order.shape[-1]
        return _Read(_ITEMS, tally.first + place * values, *items, values, order.type is self.player, *length)._replace(
            length_to=lengths.first + place,
            low=domain(tally.axes[-1]).start,
            places=places,
            places_to=order.first + place * places,
        )

    def _items_of(self, slots: Slots, instance: int, blocks: list[Block], place: int) -> _Read:
        item, size = width(slots.values), width(slots.sizes)
        items = self._offsets[slots.values] + instance * slots.capacity * item, item
        read = self._items(blocks, place, items, (self._offsets[slots.sizes] + instance * size, size))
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
                self._values(seat, blocks[0].first + place * kinds, slots.counts, instance * kinds, kinds)
            elif slots in self._zones:
                self._zone_cells[seat, self._zones[slots] + instance] = blocks[0].first + place * kinds
        for seat, place, instance in self._instances(slots):
            self._values(seat, blocks[1].first + place, slots.sizes, instance, 1)
        return blocks

    def _calls(self) -> tuple[list[tuple[int, ...]], list[_Read], list[Block]]:
        """Where play is paused, and its locals. As in a view, the place is left out if it could tell a secret."""
        program, branches = self.program, self.program.hidden_branches
        places = None if branches else self._add("paused", (Int(-len(program.frames), -1),), Bool())
        rounds = set() if branches else _counters_of_repeats(program)
        locals: dict[object, list[Block]] = {}
        calls: list[tuple[int, ...]] = []
        reads: list[_Read] = []
        for statement, frame in program.frames.items():
            start = len(reads)
            unnamed = [Named("", Int(), local, None) for local in frame.locals if local in rounds]
            for named in () if isinstance(statement, ir.Chance) and program.has_secrets else (*frame.named, *unnamed):
                reads.append(self._local(frame, named, locals))
            is_hidden = isinstance(statement, ir.Choose) and not branches.get(statement.site, True)
            calls.append((frame.size, places.first + frame.number - 1 if places else -1, start, len(reads), is_hidden))
        return calls, reads, [block for blocks in locals.values() for block in blocks]

    def _local(self, frame: Frame, named: Named, made: dict[object, list[Block]]) -> _Read:
        held, size = named.items or named.local, width(self.program.stack)
        type = Int(max(held.low, INT_MIN), min(held.high, INT_MAX)) if isinstance(named.type, Int) else named.type
        key = named.name or named.local, type, named.items and named.items.size
        if key not in made:
            name = f"local {named.name or len(made)}"
            made[key] = (
                self._sequence(name, (), type, named.items.size, _MOST_PLACES)
                if named.items
                else [self._add(name, (), type)]
            )
        offset = frame.locals.index(named.local) * size
        if named.items:
            before = len(frame.locals) + sum(array.size for array in frame.lists[: frame.lists.index(named.items)])
            read = self._items(made[key], 0, (before * size, size), (offset, size))
        else:
            read = _Read(_VALUES, made[key][0].first, offset, size, 1, type is self.player)
        knower = frame.secrets.get(named.local, -1)
        if isinstance(knower, Local):
            return read._replace(knower_offset=frame.locals.index(knower) * size)
        return read._replace(knower=knower)

    def _follow(self, blocks: list[Block]) -> None:
        """What stands at the member that a single value names, as in `me.at.cubes`."""
        pointers = [block for block in blocks if block.axes in ((), (self.player,)) and block.type is not self.player]
        for pointer in [block for block in pointers if isinstance(block.type, Kind)][:_MOST_PLACES]:
            for block in blocks:
                if (
                    block.axes
                    and indexes(pointer.type, block.axes[0])
                    and 0 < (each := prod(block.shape[1:])) <= _MOST_COLUMNS
                ):
                    found = self._add(f"{block.name} at {pointer.name}", block.axes[1:], block.type)
                    for reads in self._reads:
                        reads += [
                            _Read(_FOLLOW, found.first + at, block.first + at, 0, each, pointer=pointer.first)
                            for at in range(each)
                        ]

    # Sums.

    def _sum(self, name: str, axes: tuple[Scalar, ...], cells: Any, weights: Any, most: int, by_name: bool) -> Block:
        """`cells` has a row for each sum of a column. `weights` has those columns, and a row for each cell of that row;
        or `by_name`, for each name that a cell can hold."""
        block = self._add(
            name, axes, Int(max(int(weights.min(initial=0)) * most, INT_MIN), min(int(weights.max()) * most, INT_MAX))
        )
        sums = block.cells.reshape(len(cells), 1, -1)
        rows, columns = np.nonzero(weights)
        sources = cells[:, :, None] if by_name else cells[:, None, rows]
        links = np.broadcast_arrays(sources, rows + 1 if by_name else -1, sums[..., columns], weights[rows, columns])
        self._links.append(np.stack(links, -1).reshape(-1, 4))
        return block

    def _sum_traits(self, name: str, axes: tuple[Scalar, ...], kind: Kind, cells: Any, most: int, names: bool) -> None:
        for trait in traits_of(self.model, kind):
            if trait.values.shape[1] <= _MOST_COLUMNS:
                cards = len(kind.members)
                weights = trait.values if names else np.tile(trait.values[:cards], (cells.shape[1] // cards, 1))
                more = (trait.kind,) if trait.kind else ()
                self._sum(f"{trait.name} of {name}", (*axes, *more), cells, weights, most, names)

    def _sums(self, blocks: list[Block]) -> None:
        owned: dict[Kind, list[Block]] = defaultdict(list)
        for block in filter(lambda block: block.cells.size, blocks):
            kind, most = block.axes[-1] if block.axes else None, bounds(block.type)[1]
            if block.is_zone and isinstance(kind, Kind):
                self._sum_traits(
                    block.name, block.axes[:-1], kind, block.cells.reshape(-1, block.shape[-1]), most, False
                )
                if block.axes[:-1] == (self.player,):
                    owned[kind].append(block)
                continue
            axes = block.axes[:1] if block.axes[:1] == (self.player,) else ()
            cells = block.cells.reshape(self.program.players if axes else 1, -1)
            count = cells.shape[1]
            if isinstance(block.type, Kind) and block.type is not self.player:
                self._sum_traits(block.name, axes, block.type, cells, count, True)
            if count >= 3 and isinstance(block.type, Kind) and 0 < most == len(block.type.members) <= _MOST_COLUMNS:
                self._sum(f"all {block.name}", (*axes, block.type), cells, np.eye(most, dtype=np.int64), count, True)
            elif count >= 3 and not isinstance(block.type, Kind) and bounds(block.type)[0] >= 0:
                self._sum(f"all {block.name}", axes, cells, np.ones((count, 1), np.int64), most * count, False)
        for kind, zones in owned.items():
            if len(zones) > 1:
                cells, most = np.hstack([zone.cells for zone in zones]), bounds(zones[0].type)[1]
                self._sum_traits(f"all {kind.name}", (self.player,), kind, cells, most, False)
                if len(kind.members) <= _MOST_COLUMNS * 2:
                    weights = np.tile(np.eye(len(kind.members), dtype=np.int64), (len(zones), 1))
                    self._sum(f"all {kind.name}", (self.player, kind), cells, weights, most, False)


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
