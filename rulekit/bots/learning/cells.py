"""A cell holds one whole number of what a seat knows. Cells are handed out in blocks."""

from dataclasses import dataclass
from math import prod

import numpy as np
from numpy.typing import NDArray

from rulekit.ir.types import Scalar, domain

# Bounds on what is spelt out: the values of a tally, the places of a list, actions, and the columns of a sum.
MOST_TALLIED, MOST_PLACES, MOST_ACTIONS, MOST_COLUMNS = 1024, 8, 256, 20


@dataclass(frozen=True, eq=False)
class Block:
    """Cells of one type from `first` on, numbered by `axes` with the last fastest."""

    name: str
    first: int
    axes: tuple[Scalar, ...]
    type: Scalar
    is_zone: bool = False
    # Whether it adds up other cells, and so moves by large steps.
    is_sum: bool = False

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(len(domain(axis)) for axis in self.axes)

    @property
    def cells(self) -> NDArray[np.int64]:
        return self.first + np.arange(prod(self.shape)).reshape(self.shape)


class Cells:
    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self.size = 0

    def add(
        self, name: str, axes: tuple[Scalar, ...], type: Scalar, is_zone: bool = False, is_sum: bool = False
    ) -> Block:
        self.blocks.append(Block(name, self.size, axes, type, is_zone, is_sum))
        self.size += prod(self.blocks[-1].shape)
        return self.blocks[-1]
