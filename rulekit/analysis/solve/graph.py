"""The positions of a game and the steps between them, as arrays. A step is one choice or one chance outcome."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.signedinteger[Any]]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
# Takes what is being done, how much of it is done, and how much there is at most.
Progress = Callable[[str, int, int], None]


class Unsolvable(Exception):
    """There is no exact answer to be had. The message says what to do instead."""


def quietly(doing: str, done: int, total: int) -> None:
    """The `Progress` that shows nothing."""


def spans(starts: Ints, sizes: Ints) -> Ints:
    """The ranges with these starts and sizes, end to end."""
    offsets: Ints = np.repeat(starts - (np.cumsum(sizes) - sizes), sizes)
    return offsets + np.arange(len(offsets))


@dataclass(frozen=True)
class Graph:
    """Play starts at position 0, with effect 0. Steps are in the order of the positions that they leave."""

    # For each position: who chooses (from 1, or 0 for nobody), and its number of steps.
    players: Ints
    sizes: Ints
    # For each step. `effects` are rows of `effect_rows`, which the module `explorers` describes.
    targets: Ints
    options: Ints
    weights: Ints
    effects: Ints
    effect_rows: Ints

    def __len__(self) -> int:
        return len(self.sizes)

    @cached_property
    def starts(self) -> Ints:
        """The first step of each position, and last the number of steps."""
        return np.concatenate([[0], np.cumsum(self.sizes, dtype=np.int64)])

    @cached_property
    def sources(self) -> Ints:
        return np.repeat(np.arange(len(self), dtype=np.int32), self.sizes)

    def steps_from(self, positions: Ints) -> Ints:
        return spans(self.starts[positions], self.sizes[positions])

    def only(self, kept: Flags) -> "Graph":
        """The same positions, with some of the steps."""
        return replace(
            self,
            sizes=np.bincount(self.sources[kept], minlength=len(self)),
            **{name: getattr(self, name)[kept] for name in ("targets", "options", "weights", "effects")},
        )
