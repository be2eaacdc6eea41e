"""A bot that is a table: for each step of a game's graph, the chance with which it is taken."""

from dataclasses import dataclass, fields

import numpy as np
from numpy.typing import NDArray

from rulekit.bots.agents import Joined
from rulekit.bots.learning.library import learner
from rulekit.bots.records import record
from rulekit.engine.rules import Rules
from rulekit.ir.statements import Watch


@dataclass(frozen=True, eq=False)
class TableBot:
    """Play starts at node 0. It hears secret steps too, so nodes that look alike must have equal chances."""

    # For each node its first step, and last the number of steps.
    starts: NDArray[np.int32]
    # For each step.
    options: NDArray[np.int32]
    targets: NDArray[np.int32]
    chances: NDArray[np.float32]

    @property
    def simulations(self) -> int:
        return 0

    def arrays(self) -> dict[str, NDArray[np.generic]]:
        return {one.name: getattr(self, one.name) for one in fields(self)}

    def is_sound(self) -> bool:
        """Native code trusts all of this."""
        starts, targets = self.starts, self.targets
        return (
            [array.dtype for array in self.arrays().values()] == [np.int32, np.int32, np.int32, np.float32]
            and starts.ndim == 1 < len(starts)
            and self.options.shape == targets.shape == self.chances.shape == (starts[-1],)
            and bool((starts >= 0).all() and (np.diff(starts) >= 0).all())
            and bool(((targets >= 0) & (targets < len(starts) - 1)).all())
        )

    def join(self, rules: Rules) -> Joined:
        places = np.array([{"choice": 1, "outcome": 0}.get(site.kind, -1) for site in rules.program.sites], np.int32)
        return Joined(learner().rk_walker(), record(**self.arrays(), places=places), Watch.EVENTS)
