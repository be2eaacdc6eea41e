"""Cuts a graph into stages, so that play never returns to an earlier stage and each can be solved on its own."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from rulekit.analysis.solve.graph import Flags, Graph, Ints, spans

# A stage is cut at about this many positions, where that splits no cycle.
STAGE_SIZE = 10_000


def adjacency(graph: Graph) -> csr_array:
    matrix = csr_array((np.ones(len(graph.targets)), graph.targets.copy(), graph.starts.copy()), (len(graph),) * 2)
    matrix.sum_duplicates()  # scipy's search for components can go wrong on repeated entries
    return matrix


@dataclass(frozen=True)
class Stage:
    """Some positions, in rising order, each with at least one step. Unless it is `cyclic`, every step leaves it."""

    graph: Graph
    positions: Ints
    cyclic: bool

    @cached_property
    def steps(self) -> Ints:
        return self.graph.steps_from(self.positions)

    @cached_property
    def targets(self) -> Ints:
        return self.graph.targets[self.steps]

    @cached_property
    def sources(self) -> Ints:
        """For each step, the place among `positions` of the one that it leaves."""
        return np.repeat(np.arange(len(self.positions)), self.graph.sizes[self.positions])

    @cached_property
    def starts(self) -> Ints:
        """For each position, the place among `steps` of its first."""
        sizes = self.graph.sizes[self.positions]
        return np.cumsum(sizes) - sizes

    @cached_property
    def places(self) -> Ints:
        """For each step that stays `inside`, the place among `positions` of the one that it reaches."""
        return np.minimum(self.positions.searchsorted(self.targets), len(self.positions) - 1)

    @cached_property
    def inside(self) -> Flags:
        return np.equal(self.positions[self.places], self.targets)


def in_order_of_play(graph: Graph) -> list[tuple[Ints, bool]]:
    """The positions of each stage, and whether it is cyclic. Peels off the components that nothing leads to."""
    count, labels = connected_components(adjacency(graph), connection="strong")
    members = np.argsort(labels, kind="stable").astype(np.int32)
    sizes = np.bincount(labels, minlength=count)
    starts = np.cumsum(sizes) - sizes
    reached = labels[graph.targets]
    stays = labels[graph.sources] == reached
    cyclic = np.bincount(reached[stays], minlength=count) > 0
    waiting = np.bincount(reached[~stays], minlength=count)
    stages: list[tuple[Ints, bool]] = []
    ready = np.flatnonzero(waiting == 0)
    while len(ready := ready[graph.sizes[members[starts[ready]]] > 0]):
        freed = []
        for kind in (False, True):
            alike = ready[cyclic[ready] == kind]
            cuts = np.flatnonzero(np.diff(np.cumsum(sizes[alike]) // STAGE_SIZE)) + 1
            for part in np.split(alike, cuts) if len(alike) else ():
                positions = np.sort(members[spans(starts[part], sizes[part])])
                stages.append((positions, kind))
                steps = graph.steps_from(positions)
                onward = reached[steps[~stays[steps]]]
                np.subtract.at(waiting, onward, 1)
                freed.append(onward[waiting[onward] == 0])
        ready = np.unique(np.concatenate(freed))
    return stages
