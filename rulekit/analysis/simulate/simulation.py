"""Many games, and their statistics."""

import os
import time
from collections.abc import Generator
from contextlib import closing
from copy import copy
from dataclasses import replace
from typing import Any

from rulekit.analysis import statistics
from rulekit.analysis.results import heading
from rulekit.analysis.simulate.groups import Groups
from rulekit.analysis.workers import cluster as clusters
from rulekit.analysis.workers.batches import Here, Job, Played, Threads, Workers, all_cores, in_batches
from rulekit.analysis.workers.processes import Processes
from rulekit.backends.machine import ERROR, SHARED, WON, Totals
from rulekit.bots.lineup import Bots, Lineup
from rulekit.diagnostics import Diagnostic
from rulekit.diagnostics.formats import as_json
from rulekit.engine import seeds
from rulekit.engine.access import fault_of, rules_of
from rulekit.engine.game import Game, load
from rulekit.engine.rules import Rules
from rulekit.engine.state import OUTCOMES

# The interpreter first plays alone for a moment, to learn whether the run is worth starting worker processes for.
_TRIAL_SECONDS, _START_SECONDS = 0.1, 0.5


class Run:
    """Games 0 to `games - 1` of one seed. `totals` covers those that `play` has handed out so far."""

    def __init__(
        self,
        game: Game,
        games: int,
        seed: int | None = None,
        bots: Bots = "random",
        jobs: int | None = None,
        rotate: bool = False,
        cluster: object = None,
    ) -> None:
        self.game, self.lineup = game, Lineup(rules_of(game), bots, rotate)
        self.games, self.seed = seeds.whole(games, "the number of games", 1, seeds.MOST_GAMES), seeds.settle(seed)
        self.jobs = all_cores() if jobs is None else seeds.whole(jobs, "the number of jobs", 1, 1024)
        if cluster is not None:
            clusters.check(cluster)
        self.cluster = cluster
        self.totals, self.by_bot = Totals.empty(rules_of(game).program), Totals.empty(rules_of(game).program)
        by = rules_of(game).setting.by
        self.groups = None if by is None else Groups(rules_of(game).program, by)
        self.compile_seconds = self.play_seconds = 0.0
        self._backend: str | None = None
        self._fault: tuple[int, Diagnostic] | None = None

    @property
    def played(self) -> int:
        return sum(self.totals.outcomes)

    def play(self, rows: bool = False) -> Generator[Totals, None, None]:
        """Plays the games, and gives each batch in their order. With `rows`, a batch has a row for each game."""
        began = time.perf_counter()
        in_c = self.cluster is None and self.lineup.compile()
        compiled = time.perf_counter()
        self.compile_seconds = compiled - began
        with closing(self._batches(Job(self.lineup, self.seed, rows or bool(self.groups)), in_c)) as batches:
            for batch in batches:
                # All are replaced at once, so that Ctrl-C cannot leave a batch half counted.
                self.totals, self.by_bot, self.groups = (
                    _merged(self.totals, batch.totals),
                    _merged(self.by_bot, batch.by_bot),
                    self.groups and self.groups.plus(batch.totals),
                )
                self.play_seconds, self._backend = time.perf_counter() - compiled, batch.backend
                yield batch.totals

    def _batches(self, job: Job, in_c: bool) -> Generator[Played, None, None]:
        workers: Workers
        if self.cluster is not None:
            workers = clusters.Cluster(job, self.cluster)
        elif in_c:
            workers = Threads(job, self.jobs)
        else:
            jobs, self.jobs = self.jobs if all(self.lineup.policies) else 1, 1
            for batch in in_batches(Here(job), 0, self.games):
                yield batch
                left = self.play_seconds / self.played * (self.games - self.played)
                useful = min(jobs, self.games - self.played, int(left / _START_SECONDS))
                if useful > 1 and self.play_seconds > _TRIAL_SECONDS:
                    break
            else:
                return
            workers = Processes(job, useful)
        with closing(in_batches(workers, self.played, self.games)) as batches:
            self.jobs = workers.jobs
            for batch in batches:
                self.jobs = max(self.jobs, workers.jobs)
                yield batch

    def first_fault(self) -> tuple[int, Diagnostic] | None:
        """The first game with a fault of the rules, played again to say what it was."""
        index = self.totals.first_error
        if index is None or self._fault:
            return self._fault
        *_, state = self.lineup.steps(self.seed, index)
        fault = fault_of(state) or Diagnostic(
            "E613",
            "this game had a fault, but not when it was played again",
            "A bot of your own must take its chances from `decision.random`.",
            rules_of(self.game).model.span,
        )
        self._fault = index, fault
        return self._fault

    def _summaries(self, totals: Totals) -> list[dict[str, Any]]:
        sound = self.played - self.totals.outcomes[ERROR]
        columns = zip(totals.sums, totals.squares, totals.lowest, totals.highest, strict=True)
        return [statistics.summary(sound, *column) for column in columns]

    def _standings(self, totals: Totals) -> list[dict[str, Any]]:
        """How each seat did, or each bot."""
        standings: list[dict[str, Any]] = [
            {"wins": wins, "shared": shared, "win_rate": statistics.share(wins, self.played)}
            for wins, shared in zip(totals.wins, totals.shared, strict=True)
        ]
        payoffs = self._summaries(totals)[len(rules_of(self.game).program.counter_names) :]
        for standing, payoff in zip(standings, payoffs, strict=False):
            standing["payoff"] = payoff
        return standings

    def _team(self) -> dict[str, float] | None:
        """How often all win, if several players always fared alike, and not merely because every game was a draw."""
        totals, rules = self.totals, rules_of(self.game)
        end, together, paid = rules.model.end, totals.outcomes[SHARED], rules.program.counters.size
        alike = (
            set(totals.shared) == {together}
            and len(set(zip(totals.sums[paid:], totals.squares[paid:], strict=True))) < 2
        )
        is_team = end.payoff.sum is None if end.payoff else bool(together) and not (end.rank or end.score)
        if self.game.players > 1 and is_team and alike and not totals.outcomes[WON]:
            return statistics.share(together, self.played)
        return None

    def document(self) -> dict[str, Any]:
        """The statistics, as `simulate --json` prints them. A game with an error counts in `outcomes` alone."""
        game, totals, names = self.game, self.totals, rules_of(self.game).program.counter_names
        by_bot = zip(self.lineup.names, self._standings(self.by_bot), strict=True)
        fault = self.first_fault()
        return {
            **heading(game),
            "bots": self.lineup.names,
            "rotate": self.lineup.rotate,
            "seed": self.seed,
            "games": self.played,
            "outcomes": dict(zip(OUTCOMES, totals.outcomes, strict=True)),
            "seats": self._standings(totals),
            **({"by_bot": [{"bot": name, **standing} for name, standing in by_bot]} if self.lineup.rotate else {}),
            "team": self._team(),
            **({"groups": self.groups.document()} if self.groups else {}),
            "metrics": {
                name: summary
                for name, summary in zip(names, self._summaries(totals), strict=False)
                if not name.endswith(".by")
            },
            "first_error": fault and {"index": fault[0], **as_json(fault[1])},
            "run": {
                "backend": self._backend or rules_of(game).backend.name,
                "jobs": self.jobs,
                "compile_seconds": self.compile_seconds,
                "play_seconds": self.play_seconds,
            },
        }


def _merged(totals: Totals, more: Totals | None) -> Totals:
    merged = copy(totals)
    if more:
        merged.merge(more)
    return merged


def grouped(game: Game, by: str | None) -> Game:
    """The game with its players grouped by an expression, if there is one."""
    rules = rules_of(game)
    return game if by is None else Game(Rules(replace(rules.setting, by=by), rules.wanted))


def simulate(
    game: Game | str | os.PathLike[str],
    games: int = 10_000,
    seed: int | None = None,
    *,
    bots: Bots = "random",
    rotate: bool = False,
    jobs: int | None = None,
    cluster: object = None,
    by: str | None = None,
) -> dict[str, Any]:
    """Plays many games, and gives their statistics as `rulekit simulate --json` prints them.

    A bot is a name, or a function from a `Decision` to an action. `cluster` is a Dask client or a scheduler's address.
    `by` groups the players by an expression, such as `me.faction`.
    """
    run = Run(grouped(game if isinstance(game, Game) else load(game), by), games, seed, bots, jobs, rotate, cluster)
    for _ in run.play():
        pass
    return run.document()
