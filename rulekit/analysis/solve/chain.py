"""How often each effect comes about, when every step has a fixed chance."""

import numpy as np

from rulekit.analysis.solve.equations import Equations
from rulekit.analysis.solve.graph import Floats, Graph, Progress
from rulekit.analysis.solve.stages import Stage, in_order_of_play


def frequencies(graph: Graph, weights: Floats, progress: Progress) -> tuple[Floats, float | None]:
    """The mean number of times that a game has each effect, and the chance of an endless cycle if there is one.

    Play must be able to reach every position that has steps.
    """
    visits, times, endless = np.zeros(len(graph)), np.zeros(len(graph.effect_rows)), None
    visits[0] = times[0] = 1
    done = 0
    for positions, cyclic in in_order_of_play(graph):
        stage = Stage(graph, positions, cyclic)
        own, here = weights[stage.steps], visits[positions]
        chances = own / np.add.reduceat(own, stage.starts)[stage.sources]
        if cyclic:
            equations = Equations(stage, chances)
            here = np.maximum(equations.visits(here), 0)
            if equations.trapped.any():
                endless = (endless or 0.0) + float(here[equations.trapped].sum())
                here[equations.trapped] = 0
        flow = here[stage.sources] * chances
        np.add.at(visits, stage.targets, flow)
        np.add.at(times, graph.effects[stage.steps], flow)
        done += len(positions)
        progress("Adding up the odds", done, len(graph))
    return times, endless
