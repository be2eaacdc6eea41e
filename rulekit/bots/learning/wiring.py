"""Which rows of the net each cell and each action selects. `runtime/learning/net.h` reads these tables."""

from collections.abc import Iterator
from hashlib import sha256
from math import comb
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rulekit.bots.learning.cells import Block
from rulekit.bots.learning.features import Features
from rulekit.bots.learning.traits import traits_of
from rulekit.bots.records import Table, record, table
from rulekit.ir.actions import Argument
from rulekit.ir.types import Int, Kind, Scalar, bounds, domain

_TABLES = "cells levels link_lists links verbs arguments pointers lists parts binomials"
_STEP = 16  # as in `net.h`
# A number has this many knots over the range seen in random play, and some more, ever further apart, beyond each end.
# Each knot that a change passes costs time, so sums and very large blocks have few.
_KNOTS, _FEW_KNOTS, _FURTHER = 16, 5, (1, 2, 3, 4, 6, 8, 11, 15, 20, 28, 40, 64)
_MOST_LEVELS, _MOST_ROWS_A_BLOCK = 4096, 40_000
_MOST_OWN_ROWS, _MOST_POINTERS, _MOST_NAMES = 4096, 20, 128


def _knots(block: Block, seen_low: int, seen_high: int) -> list[int]:
    low, high = bounds(block.type)
    seen_low, seen_high = (min(max(end, low), high) for end in (seen_low, seen_high))
    few = block.cells.size * _KNOTS * 2 > _MOST_ROWS_A_BLOCK
    knots = _FEW_KNOTS if few or block.is_sum else _KNOTS
    step, further = max(-((seen_low - seen_high) // knots), 1), _FURTHER[:: 6 if few else 1]
    beyond = [end + sign * step * far for end, sign in ((seen_low, -1), (seen_high, 1)) for far in further]
    return sorted({min(max(knot, low), high) for knot in (*range(seen_low, seen_high, step), seen_high, *beyond)})


class Wiring:
    """`ranges` has each cell's least, greatest and usual value in random play."""

    def __init__(self, features: Features, ranges: Table) -> None:
        self.features, self.ranges = features, ranges
        self.wide_rows, self.option_rows, self._most_parts = 1, 0, 1
        # Whether random play has used each row of the first layer.
        self._used: list[NDArray[np.bool_]] = [np.ones(1, np.bool_)]
        self._cells = np.zeros((features.size, 8), np.int32)
        self._levels: list[int] = []
        self._rows_a_cell: dict[Block, int] = {}
        for block in features.blocks:
            if block.cells.size:
                self._wire(block)
        self.used = np.concatenate(self._used)
        self._link_lists, self._links = self._link()
        self._lists: list[int] = []
        self._parts: list[int] = []
        self._binomials: list[int] = []
        self._arguments: list[tuple[int, ...]] = []
        self._pointers: list[tuple[int, ...]] = []
        self._verbs = list(self._wire_verbs())
        self._tables = {name: table(getattr(self, f"_{name}")) for name in _TABLES.split()}

    @property
    def inputs(self) -> list[list[Any]]:
        """What the rows of the first layer stand for. For each block: its name, its shape, and the rows of a cell."""
        return [[block.name, list(block.shape), rows] for block, rows in self._rows_a_cell.items()]

    @property
    def digest(self) -> str:
        """With equal `inputs`, it is equal if weights mean the same."""
        return sha256(b"".join(part.astype("<i4").tobytes() for part in self._tables.values())).hexdigest()

    def native(self, wide: NDArray[np.float32], narrow: NDArray[np.float32], **settings: Any) -> Any:
        """The `Net` of `net.h`. `settings` are its fields from `by_seat` to `has_rivals`."""
        return record(
            features=self.features.native,
            cell_count=self.features.size,
            wide_rows=self.wide_rows,
            option_rows=self.option_rows,
            most_parts=self._most_parts,
            **settings,
            **self._tables,
            wide=wide,
            narrow=narrow,
        )

    # The first layer.

    def _wire(self, block: Block) -> None:
        at, count = slice(block.first, block.first + block.cells.size), block.cells.size
        seen, cells = self.ranges[at].astype(np.int64), self._cells[at]
        if isinstance(block.type, Kind):
            names = len(block.type.names)
            rows = names if names * count <= 4 * _MOST_ROWS_A_BLOCK else 1
            cells[:] = 1, 0, 0, rows, 0, 0, 0, -1
            used = np.ones((count, rows), np.bool_)
        else:
            knots = _knots(block, int(seen[:, 0].min()), int(seen[:, 1].max()))
            rows, low, high = len(knots) - 1, knots[0], knots[-1]
            shift = ((high - low) // _MOST_LEVELS).bit_length()
            values = np.arange(low, high + 1, 1 << shift)
            before = np.searchsorted(knots, values, "right") - 1
            gaps = np.diff([*knots, high + 1])[before]
            levels = _STEP * before + _STEP * (values - np.array(knots)[before]) // gaps
            cells[:] = 0, 0, low, high, shift, len(self._levels), 0, -1
            self._levels += levels.tolist()
            cells[:, 6] = np.clip(seen[:, 2], low, high)
            least, most = levels[np.clip(seen[:, :2], low, high) - low >> shift].T
            used = (least[:, None] // _STEP <= np.arange(rows)) & (np.arange(rows) * _STEP < most[:, None])
        cells[:, 1] = self.wide_rows + rows * np.arange(count)
        self._rows_a_cell[block] = rows
        self._used.append(used.ravel())
        self.wide_rows += rows * count

    def _link(self) -> tuple[Any, Any]:
        cell, name, target, weight = self.features.links.T
        is_name, highest = self._cells[:, 0], self._cells[:, 3]
        lists = np.zeros(len(self._cells), np.int64)
        lists[cell] = 1 + (is_name * highest)[cell]
        starts = np.cumsum(lists) - lists
        self._cells[cell, 7] = starts[cell]
        kept = name <= np.where(is_name[cell], highest[cell], 0)
        number = (starts[cell] + np.maximum(name, 0))[kept]
        order = np.argsort(number, kind="stable")
        return np.searchsorted(number[order], np.arange(lists.sum() + 1)), np.stack([target, weight], 1)[kept][order]

    # The options.

    def _rows(self, count: int) -> int:
        self.option_rows += count
        return self.option_rows - count

    def _wire_verbs(self) -> Iterator[tuple[int, ...]]:
        for verb in self.features.program.verbs:
            start, arguments = len(self._arguments), verb.arguments
            is_compound = len(arguments) > 1 or any(argument.most for argument in arguments)
            names_players = any(argument.type is self.features.player for argument in arguments)
            own = self._rows(verb.size) if is_compound and verb.size <= _MOST_OWN_ROWS and not names_players else -1
            parts = 3 + sum(self._wire_argument(one, verb.stride(place)) for place, one in enumerate(arguments))
            self._most_parts = max(self._most_parts, parts)
            yield verb.first, self._rows(1), own, start, len(self._arguments)

    def _wire_argument(self, argument: Argument, stride: int) -> int:
        """Gives the most rows that it can select."""
        values, most = np.arange(argument.low, argument.high + 1), argument.most or 0
        holds_players = argument.type is self.features.player
        if holds_players and not most:  # counted from the chooser, any player can turn up
            holds_players = argument.low <= 1 and argument.high == self.features.program.players
        elif holds_players:
            holds_players = (argument.low, argument.high) == (1, self.features.program.players)
        rows = np.stack(list(self._rows_by_value(argument.type, values)), 1)
        lists, first_pointer, binomials = len(self._lists), len(self._pointers), len(self._binomials)
        self._lists += (len(self._parts) + np.cumsum([0, *(rows >= 0).sum(1)])).tolist()
        self._parts += rows[rows >= 0].tolist()
        if len(values) <= _MOST_OWN_ROWS and (holds_players or argument.type is not self.features.player):
            self._point(argument.type, values)
        self._binomials += [comb(c + place, place + 1) for place in range(most) for c in range(len(values) + 1)]
        self._arguments.append(
            (
                *(stride, argument.size, argument.low, len(values), holds_players, lists),
                *(first_pointer, len(self._pointers), most, binomials, self._rows(most + 1)),
            )
        )
        return 1 + max(most, 1) * (int((rows >= 0).sum(1).max()) + len(self._pointers) - first_pointer)

    def _rows_by_value(self, type: Scalar, values: NDArray[np.int64]) -> Iterator[NDArray[np.int64]]:
        """Each column has a row of the net for each value, or -1."""
        if not isinstance(type, Kind):
            yield from self._buckets(values, _MOST_OWN_ROWS)
            return
        yield self._rows(len(type.members) + 1) + np.array([type.face(value) for value in values])
        for trait in traits_of(self.features.model, type):
            held = np.vstack([np.zeros_like(trait.values[:1]), trait.values])[values]
            if not trait.kind:
                yield from self._buckets(held[:, 0], _KNOTS)
                continue
            first = self._rows(held.shape[1])
            for columns in np.argsort(-held, 1, kind="stable").T[: min(held.sum(1).max(), 4)]:
                yield np.where(held[np.arange(len(held)), columns], first + columns, -1)

    def _buckets(self, numbers: NDArray[np.int64], most: int) -> Iterator[NDArray[np.int64]]:
        """A row for each number, and ever coarser ones that neighbours share."""
        distinct, ranks = np.unique(numbers, return_inverse=True)
        count = min(len(distinct), most)
        while True:
            yield self._rows(count) + ranks * count // len(distinct)
            if count < 6:
                return
            count = -(-count // 4)

    def _point(self, type: Scalar, values: NDArray[np.int64]) -> None:
        """Lets an argument bring along the cells that it indexes, or that one of its attributes does."""
        targets = [(type, values)]
        if isinstance(type, Kind) and type.copies:
            owners = dict.fromkeys(kind for kind in self.features.program.whereabouts if kind and kind.of is type)
            targets = [*((kind, values) for kind in owners), (type, np.array([type.face(value) for value in values]))]
        for trait in traits_of(self.features.model, type) if isinstance(type, Kind) else ():
            if trait.kind and trait.kind is not self.features.player:
                named = np.array([0, *np.where(trait.values.any(1), trait.values.argmax(1) + 1, 0)])
                targets.append((trait.kind, named[values]))
        found = [
            (rank, block, cells)
            for target, indices in targets
            for block in self._rows_a_cell
            for rank, cells in self._indexed(block, target, indices)
        ]
        for _, block, cells in sorted(found, key=lambda one: one[0])[:_MOST_POINTERS]:
            self._pointers.append((len(self._lists), -1, self._rows(self._rows_a_cell[block] + 1)))
            self._lists += cells.tolist()
        holders = [block for block in self._rows_a_cell if block.type is type and block.cells.size <= 8]
        for holder in [int(cell) for block in holders for cell in block.cells.flat][:8]:
            self._pointers.append((0, holder, self._rows(1)))

    def _indexed(self, block: Block, type: Scalar, values: NDArray[np.int64]) -> Iterator[tuple[int, Any]]:
        """For each line of a block along an axis of this type: how far it is from the first, and each value's cell."""
        for place, axis in enumerate(block.axes):
            fits = domain(axis) == range(values[0], values[-1] + 1) if isinstance(axis, Int) else axis is type
            if not fits or isinstance(axis, Int) != isinstance(type, Int) or self._rows_a_cell[block] > _MOST_NAMES:
                continue
            lines = np.moveaxis(block.cells, place, -1).reshape(-1, block.shape[place])
            at = values - domain(axis).start
            for rank, line in enumerate(lines if len(lines) <= 8 else ()):
                if not block.is_zone or (self.ranges[line, 1].max() > 1 or not self._is_single(block)):
                    yield rank, np.where(at >= 0, line[at], -1)

    def _is_single(self, zone: Block) -> bool:
        """Where each card is the only one of its kind, a card that can be played tells all about where it is."""
        decks = self.features.model.decks.values()
        return all(max(deck.counts.values(), default=0) <= 1 for deck in decks if deck.kind is zone.axes[-1])
