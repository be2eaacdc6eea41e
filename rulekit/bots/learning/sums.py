"""Cells that add up others: the coins in a hand, all the cards that a player owns, the stones on a board."""

from collections import defaultdict
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rulekit.bots.learning.cells import MOST_COLUMNS, Block, Cells
from rulekit.bots.learning.traits import traits_of
from rulekit.ir.types import INT_MAX, INT_MIN, Int, Kind, Scalar, bounds
from rulekit.model.data import Model


class Sums:
    """Each row of `links` adds a cell to a sum. It has the cell, the name that it must hold or -1 if it is a number,
    the sum, and a weight."""

    def __init__(self, model: Model, cells: Cells, blocks: list[Block]) -> None:
        self.model, self.player, self._add = model, model.player, cells.add
        self._links: list[NDArray[np.int64]] = [np.zeros((0, 4), np.int64)]
        self._sums(blocks)
        self.links = np.concatenate(self._links)

    def _sum(self, name: str, axes: tuple[Scalar, ...], cells: Any, weights: Any, most: int, by_name: bool) -> Block:
        """`cells` has a row for each sum of a column. `weights` has those columns, and a row for each cell of that row;
        or `by_name`, for each name that a cell can hold."""
        span = Int(max(int(weights.min(initial=0)) * most, INT_MIN), min(int(weights.max()) * most, INT_MAX))
        block = self._add(name, axes, span, is_sum=True)
        sums = block.cells.reshape(len(cells), 1, -1)
        rows, columns = np.nonzero(weights)
        sources = cells[:, :, None] if by_name else cells[:, None, rows]
        links = np.broadcast_arrays(sources, rows + 1 if by_name else -1, sums[..., columns], weights[rows, columns])
        self._links.append(np.stack(links, -1).reshape(-1, 4))
        return block

    def _sum_traits(self, name: str, axes: tuple[Scalar, ...], kind: Kind, cells: Any, most: int, names: bool) -> None:
        for trait in traits_of(self.model, kind):
            if trait.values.shape[1] <= MOST_COLUMNS:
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
            cells = block.cells.reshape(self.model.player_count if axes else 1, -1)
            count = cells.shape[1]
            if isinstance(block.type, Kind) and block.type is not self.player:
                self._sum_traits(block.name, axes, block.type, cells, count, True)
            if count >= 3 and isinstance(block.type, Kind) and 0 < most == len(block.type.members) <= MOST_COLUMNS:
                self._sum(f"all {block.name}", (*axes, block.type), cells, np.eye(most, dtype=np.int64), count, True)
            elif count >= 3 and not isinstance(block.type, Kind) and bounds(block.type)[0] >= 0:
                self._sum(f"all {block.name}", axes, cells, np.ones((count, 1), np.int64), most * count, False)
        for kind, zones in owned.items():
            if len(zones) > 1:
                cells, most = np.hstack([zone.cells for zone in zones]), bounds(zones[0].type)[1]
                self._sum_traits(f"all {kind.name}", (self.player,), kind, cells, most, False)
                if len(kind.members) <= MOST_COLUMNS * 2:
                    weights = np.tile(np.eye(len(kind.members), dtype=np.int64), (len(zones), 1))
                    self._sum(f"all {kind.name}", (self.player, kind), cells, weights, most, False)
