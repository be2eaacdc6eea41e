"""Best play, worked out from the last stage back to the first. Play that never ends gains nothing.

Comparing gains alone is not enough where there are cycles: to put off a win seems as good as to take it, and to stall
as bad as the loss that it avoids. So gains are discounted at a vanishing rate, and a position has the terms of that
series (Veinott's sensitive discount optimality). Term 0 is the gain; by term 1, whoever is ahead hurries and the other
delays. A stage with cycles is solved by improving a policy until no step is better by those terms.
"""

from dataclasses import dataclass
from itertools import count

import numpy as np
from scipy.sparse.csgraph import breadth_first_order

from rulekit.analysis.solve.equations import Equations, imprecise
from rulekit.analysis.solve.graph import Flags, Floats, Graph, Ints, Progress, Unsolvable
from rulekit.analysis.solve.stages import Stage, adjacency, in_order_of_play
from rulekit.ir.program import TURNS

# Values this close are a tie.
_TIE = 1e-11
# Time is counted in turns, but no step is free.
_TIME_OF_A_STEP = 2.0**-10
_ROUNDS_TOGETHER = 12


@dataclass(frozen=True)
class Aims:
    """Each row of `gains` has a number from -1 to 1 for each effect. A player wants one row high (1) or low (-1)."""

    gains: Floats
    rows: tuple[int, ...]
    signs: tuple[int, ...]


class _Choices:
    """The steps of a stage, as those who choose among them see them."""

    def __init__(self, stage: Stage, aims: Aims) -> None:
        graph, self.stage = stage.graph, stage
        players = graph.players[stage.positions]
        # Where nothing is chosen the sign is 0, which makes every step a best one.
        self.signs = np.array([0, *aims.signs])[players] * (graph.sizes[stage.positions] > 1)
        self.step_signs = self.signs[stage.sources]
        self.step_rows = np.array([0, *aims.rows])[players][stage.sources]
        self.weights = graph.weights[stage.steps].astype(float)
        self.times = graph.effect_rows[graph.effects[stage.steps], 2 + TURNS] + _TIME_OF_A_STEP

    def best(self, worth: Floats, among: Flags) -> Flags:
        scores = np.where(among, worth * self.step_signs, -np.inf)
        top = np.maximum.reduceat(scores, self.stage.starts)
        return np.greater_equal(scores, (top - _TIE * np.maximum(np.abs(top), 1))[self.stage.sources])

    def first(self, among: Flags) -> Ints:
        """For each position, its first step among these."""
        return np.minimum.reduceat(np.where(among, np.arange(len(among)), len(among)), self.stage.starts)

    def chances(self, taken: Flags) -> Floats:
        weights: Floats = self.weights * taken
        return weights / np.add.reduceat(weights, self.stage.starts)[self.stage.sources]

    def mean(self, chances: Floats, worth: Floats) -> Floats:
        return np.add.reduceat(chances * worth, self.stage.starts, axis=-1)


def best_play(graph: Graph, aims: Aims, progress: Progress) -> tuple[Graph, Floats]:
    """The graph with only the steps that best play can take, and what it gains of each row."""
    kept, promised = best_steps(graph, aims, progress)
    graph = graph.only(kept)
    reached = np.zeros(len(graph), bool)
    reached[breadth_first_order(adjacency(graph), 0, return_predecessors=False)] = True
    return graph.only(reached[graph.sources]), promised


def best_steps(graph: Graph, aims: Aims, progress: Progress) -> tuple[Flags, Floats]:
    """Whether each step is among the best of its position, and what best play gains of each row."""
    terms = np.zeros((2, len(aims.gains), len(graph)))
    kept, done = np.zeros(len(graph.targets), bool), 0
    for positions, cyclic in reversed(in_order_of_play(graph)):
        stage = Stage(graph, positions, cyclic)
        choices, gains = _Choices(stage, aims), aims.gains[:, graph.effects[stage.steps]]
        if cyclic and len(gains) > 1 and choices.signs.any():
            raise Unsolvable(
                "best play is not defined here: positions can repeat, and the players are neither opponents nor a "
                "team. Give `end.payoff` a `sum`, or name strategies with `--bots`."
            )
        for row in range(len(gains)) if cyclic else ():
            beyond = [gains[row] + terms[0, row, stage.targets], terms[1, row, stage.targets]]
            terms[:, row, positions] = _settle(choices, beyond)
        worth = gains + terms[0][:, stage.targets]
        haste = terms[1][:, stage.targets] - choices.times * worth
        best = np.ones(len(stage.steps), bool)
        for term in (worth, haste):
            best = choices.best(term[choices.step_rows, np.arange(len(best))], best)
        kept[stage.steps] = best
        terms[:, :, positions] = choices.mean(choices.chances(best), np.stack([worth, haste]))
        done += len(positions)
        progress("Finding the best play", done, len(graph))
    return kept, aims.gains[:, 0] + terms[0, :, 0]


def _settle(choices: _Choices, beyond: list[Floats]) -> list[Floats]:
    """Terms 0 and 1 of a stage with cycles. `beyond` has those of where each step leads, or 0 if that is inside.

    At first both players improve at once, which is quick but can go round in circles. After that the first player waits
    until the other has a best reply, by one term more, and then every round is progress (Hoffman and Karp).
    """
    stage, signs = choices.stage, choices.signs
    everything = np.ones(len(stage.steps), bool)
    policy = choices.first(choices.best(beyond[0], everything))
    seen: set[int] = set()
    for round in count():
        taken = choices.step_signs == 0
        taken[policy] = True
        chances = choices.chances(taken)
        equations = Equations(stage, chances)
        terms, worth, best = [], np.zeros(len(taken)), everything
        for outer in (*beyond, 0):
            direct = outer - choices.times * worth
            terms.append(equations.values(choices.mean(chances, direct)))
            worth = direct + stage.inside * terms[-1][stage.places]
            best = choices.best(worth, best)
            if len(terms) == 1:
                regret = np.max((worth - terms[0][stage.sources]) * choices.step_signs)
            if len(terms) == 2:
                rising = ~best[policy] & (signs > 0)
                better = choices.first(best)
        falling = ~best[policy] & (signs < 0)
        if not (rising.any() or falling.any()):
            break
        together = round < _ROUNDS_TOGETHER
        if not together:
            # Only rounding can bring a policy back, and it does no harm if it is about ties.
            if (key := hash(policy.tobytes())) in seen:
                if regret > 100 * _TIE:
                    raise imprecise()
                break
            seen.add(key)
        if together or not falling.any():
            policy = np.where(rising, better, policy)
        policy = np.where(falling, choices.first(best), policy)
    return terms[:2]
