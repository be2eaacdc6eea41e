"""Plays as many games of an experiment as a budget allows.

The budget is in seconds of one core, but it is spent by an estimate from counted steps, so that a seed gives the same
games. Only where the estimate is far too low does the clock end a run.
"""

from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from typing import Any

import numpy as np

from rulekit.analysis.playtest.experiment import Design, Experiment, Observed
from rulekit.analysis.playtest.sample import Sample
from rulekit.analysis.playtest.subjects import Subjects
from rulekit.analysis.workers import cluster as clusters
from rulekit.analysis.workers.batches import Threads, Workers, all_cores, in_batches
from rulekit.backends.memory import Memory
from rulekit.backends.random import GAMMA, MASK, mix
from rulekit.bots.learning import training
from rulekit.bots.learning.net import Net
from rulekit.bots.lineup import Given, Lineup
from rulekit.bots.policies import BadBots, Policy
from rulekit.diagnostics import printable
from rulekit.diagnostics.progress import progress_bar
from rulekit.engine import seeds

# A few games first show what one costs, and what a seat usually gets.
_PILOT, _SEARCHING_PILOT = 120, 8
_PATIENCE = 3
_EFFORTS = {"quick": training.QUICK, "usual": training.USUAL, "deep": training.DEEP}
# About one choice of each player in a game is made at random, and never more than this share.
_MOST_MEDDLING = 0.3


def checked_effort(effort: object) -> float:
    """A number, or a word for one. Raises `BadBots`."""
    if isinstance(effort, str) and effort in _EFFORTS:
        return _EFFORTS[effort]
    try:
        return training.checked_effort(effort)
    except BadBots:
        numbers = f"a number from {training.LEAST_EFFORT:g} to {training.MOST_EFFORT:g}"
        problem = f"the effort must be `quick`, `deep` or {numbers}, where 1 is the usual, not `{str(effort)[:80]}`."
        raise BadBots(printable(problem)) from None


class Bench:
    """`cluster` is a Dask client or a scheduler's address. Close the bench to let go of a connection that it made."""

    def __init__(self, seed: int | None, jobs: int | None = None, cluster: object = None) -> None:
        self.seed = seeds.settle(seed)
        self.jobs = all_cores() if jobs is None else seeds.whole(jobs, "the number of jobs", 1, 1024)
        if cluster is not None:
            clusters.check(cluster)
        self._own = isinstance(cluster, str)
        self._client: Any = clusters.connect(cluster) if isinstance(cluster, str) else cluster
        self.games, self.is_repeatable = 0, True

    def close(self) -> None:
        if self._own:
            with suppress(Exception):
                self._client.close(timeout=0.5)

    def play(
        self,
        subjects: Subjects,
        bots: Sequence[Given],
        series: int,
        most: int,
        seconds: float,
        design: Design,
        *,
        meddle: bool = False,
        rotate: bool = False,
        keep: Callable[[Sample], None] = lambda sample: None,
    ) -> Sample:
        """Each `series` has seeds of its own. If the run is cut short, `keep` still gets the games so far."""
        lineup = Lineup(subjects.rules, bots, rotate)
        if not all(lineup.policies):
            raise BadBots("a bot that is written in Python cannot play here. Name a strategy or a built-in bot.")
        if subjects.rules.program.has_clues and any(policy and policy.kind == "mcts" for policy in lineup.policies):
            raise BadBots("`mcts` is too slow for this in a game with clues. Take `learned` or a strategy.")
        players, batches = subjects.rules.program.players, list[Observed]()
        job = Experiment(lineup, mix(self.seed + series * GAMMA & MASK), True, subjects, design)
        if self._client is None:
            job.native  # noqa: B018  Built once, before the threads ask for it.
        searches = any(lineup.playouts)
        pilot = _whole_rounds(min(_SEARCHING_PILOT if searches else _PILOT, most), players)
        try:
            with progress_bar("Playing", 1000) as advance:
                self._play(job, batches, pilot, seconds, lambda done: None)
                first = Sample(subjects, batches)
                if first.games:
                    games = _whole_rounds(min(int(seconds / _cost(first, job.policies)), most), players)
                    meddling = min(players / max(first.metric("decisions").value, 1), _MOST_MEDDLING) * meddle
                    usual = () if searches else tuple(first.results.mean(1).flatten().tolist())
                    job.design = replace(design, meddling=meddling, usual=usual)
                    self._play(job, batches, games, seconds, lambda done: advance(int(1000 * done)))
        finally:
            if batches:
                sample = Sample(subjects, batches)
                self.games += sample.played
                keep(sample)
        return sample

    def _play(
        self, job: Experiment, batches: list[Observed], games: int, seconds: float, advance: Callable[[float], None]
    ) -> None:
        played, spent = sum(len(batch.rows) for batch in batches), sum(batch.processor_seconds for batch in batches)
        if played >= games:
            return
        workers: Workers = (
            Threads(job, self.jobs) if self._client is None else clusters.Cluster(job, self._client, job.parcel())
        )
        with closing(in_batches(workers, played, games)) as found:
            for batch in found:
                assert isinstance(batch, Observed)
                batch.items += batches[-1].items if batches else 0
                batches.append(batch)
                for earlier in batches[-2:-1]:
                    earlier.items = np.zeros(0)
                played, spent = played + len(batch.rows), spent + batch.processor_seconds
                advance(max(played / games, spent / (_PATIENCE * seconds + 1)))
                if spent > _PATIENCE * seconds + 1 and played < games:
                    self.is_repeatable = False
                    return


def _whole_rounds(games: int, players: int) -> int:
    return -(-games // players) * players


def _cost(sample: Sample, policies: list[Policy]) -> float:
    """About the seconds that a game takes."""
    turns, actions, decisions = (sample.metric(name).value for name in ("turns", "actions", "decisions"))
    options = sample.course["options"] / max(sample.course["decisions"], 1)
    step = 0.25 + Memory(sample.subjects.rules.program).position.size / 1000 + options / 20

    def choice(policy: Policy) -> float:
        if policy.kind == "mcts":
            return float(policy.budget * step * min(actions + turns, 200) / 4)
        if not isinstance(policy.agent, Net):
            return float(step * (policy.kind == "strategy"))
        look = 1 + 2 * step
        return float(look * (1 + min(options, policy.agent.foresight) + 2 * policy.agent.simulations))

    return float(2 + (turns + actions) * step + decisions * sum(map(choice, policies)) / len(policies)) * 1e-6
