"""Sequences and positions by depth."""

from math import log
from typing import Any

import numpy as np

from rulekit.analysis.results import heading
from rulekit.analysis.solve.exploration import TooLarge, explore
from rulekit.analysis.solve.graph import Graph, Ints, Progress, Unsolvable, quietly
from rulekit.analysis.solve.sequences import count_sequences
from rulekit.engine.access import rules_of
from rulekit.engine.game import Game
from rulekit.engine.rules import Rules
from rulekit.ir.statements import Status

# Where the positions do not fit, about this many sequences are counted alone without being asked.
_MOST_UNASKED = {"native": 200_000_000, "interpreter": 1_000_000}


def count(
    game: Game,
    depth: int,
    max_positions: int | None = None,
    progress: Progress = quietly,
    *,
    sequences_only: bool = False,
) -> dict[str, Any]:
    """As `rulekit count --json` prints it. A game that is over counts at its last depth, and is not extended."""
    rules = rules_of(game)
    if not sequences_only:
        try:
            return _by_positions(
                game, explore(rules, depth=depth, limit=max_positions, progress=progress), depth, progress
            )
        except TooLarge as large:
            if max_positions or not _is_within_reach(rules, depth, progress):
                raise Unsolvable(
                    f"{game.name} has {large} within depth {large.depth + 1}. Use `--depth {large.depth}`, raise "
                    "`--max-positions` if there is memory to spare, count with `--sequences-only` if there is time, "
                    "or measure whole games with `rulekit simulate`."
                ) from None
    sequences, finished = count_sequences(rules, depth, progress)
    return {**heading(game), "sequences": sequences, "positions": None, "finished": finished}


def _is_within_reach(rules: Rules, depth: int, progress: Progress) -> bool:
    """Counts the first few depths, and supposes that the rest grow as the last two did."""
    most = _MOST_UNASKED[rules.backend.name]
    for tried in range(2, min(depth, 64)):
        sequences, _ = count_sequences(rules, tried, progress)
        if sum(sequences) > most / 2000 and sequences[-1]:
            growth = log(sequences[-1] / sequences[-3]) / 2
            return log(sum(sequences)) + max(growth, 0) * (depth - tried) < log(most)
    return depth <= 64


def _by_positions(game: Game, graph: Graph, depth: int, progress: Progress) -> dict[str, Any]:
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
