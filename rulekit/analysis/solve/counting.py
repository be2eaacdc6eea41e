"""Sequences and positions by depth."""

from typing import Any

import numpy as np

from rulekit.analysis.results import heading
from rulekit.analysis.solve.exploration import TooLarge, explore
from rulekit.analysis.solve.graph import Ints, Progress, Unsolvable, quietly
from rulekit.engine.access import rules_of
from rulekit.engine.game import Game
from rulekit.ir.statements import Status


def count(game: Game, depth: int, max_positions: int | None = None, progress: Progress = quietly) -> dict[str, Any]:
    """As `rulekit count --json` prints it. A game that is over counts at its last depth, and is not extended."""
    try:
        graph = explore(rules_of(game), depth=depth, limit=max_positions, progress=progress)
    except TooLarge as large:
        raise Unsolvable(
            f"{game.name} has {large} within depth {large.depth + 1}. Use `--depth {large.depth}`, raise "
            "`--max-positions` if there is memory to spare, or measure whole games with `rulekit simulate`."
        ) from None
    ending = graph.effect_rows[:, 0] == Status.OVER
    here: Ints = np.zeros(1, np.int32)
    ways: np.ndarray[Any, Any] = np.ones(1, np.int64)
    sequences, positions, finished = [1], [1], [int(ending[0])]
    widest = int(graph.sizes.max())
    for done in range(depth):
        if sequences[-1] * widest >= 2**63:
            ways = ways.astype(object)  # Python's integers have no limit
        steps, carried = graph.steps_from(here), np.repeat(ways, graph.sizes[here])
        here, places = np.unique(graph.targets[steps], return_inverse=True)
        ways = np.zeros(len(here), ways.dtype)
        np.add.at(ways, places, carried)
        sequences.append(int(ways.sum()))
        positions.append(len(here))
        finished.append(int(carried[ending[graph.effects[steps]]].sum()))
        progress("Counting", done + 1, depth)
    return {
        **heading(game),
        "sequences": sequences,
        "positions": positions,
        "finished": finished,
    }
