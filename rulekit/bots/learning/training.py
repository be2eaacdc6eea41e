"""From rules to a bot. Several candidates start, half of them go on, and the winner is ranked."""

import os
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import combinations
from typing import Any

from rulekit.backends.random import GAMMA, MASK, mix
from rulekit.bots.agents import environment_of, native_of
from rulekit.bots.equilibrium import NoEquilibrium, equilibrium, histories_of
from rulekit.bots.learning import ladder
from rulekit.bots.learning.candidate import Candidate, Recipe, fresh_net
from rulekit.bots.learning.crew import all_cores, side_by_side
from rulekit.bots.learning.features import measure_of
from rulekit.bots.learning.matches import Arena, Match
from rulekit.bots.learning.net import Net, aligned, wiring_of
from rulekit.bots.learning.survey import Survey, survey
from rulekit.bots.learning.trained import Trained
from rulekit.bots.policies import BadBots, Policy
from rulekit.bots.tables import TableBot
from rulekit.diagnostics import RulesError, printable
from rulekit.diagnostics.progress import progress_bar
from rulekit.engine.rules import Rules

# Efforts. Time grows in step with them.
QUICK, USUAL, DEEP = 0.15, 1.0, 4.0
LEAST_EFFORT, MOST_EFFORT = 0.001, 1000.0
# The whole course of one candidate at the usual effort: its work, and the processor seconds that it may take at most.
_WORK, _SECONDS = 20e9, 40.0
# The part of the course after which half drop out, and those at which a candidate asks if it still improves.
_HEAT, _CHECKS = 0.2, (0.0125, 0.025, 0.05, 0.1, 0.2, 0.4)
_SHARP = 0.15  # the temperature of a net that need not keep the others guessing
_HISTORIES = 60_000  # of a game tree that the usual effort can solve
_MOST_ROWS_BY_SEAT = 200_000
_LEAST_FOR_PATIENCE = 0.1  # the effort below which there is no time to explore
_UNGUIDED = 0.0, 0.0


def checked_effort(effort: object, what: str = "the effort") -> float:
    try:
        if not isinstance(effort, bool) and LEAST_EFFORT <= (number := float(effort)) <= MOST_EFFORT:  # type: ignore[arg-type]
            return number
    except (TypeError, ValueError, OverflowError):
        pass
    rule = f"a number from {LEAST_EFFORT:g} to {MOST_EFFORT:g}, where 1 takes about a minute"
    raise BadBots(printable(f"{what} must be {rule}, not `{str(effort)[:80]}`."))


def scaled(effort: float) -> float:
    """An effort, times the one that the environment sets for all training that names none of its own."""
    return effort * checked_effort(os.environ.get("RULEKIT_EFFORT") or 1, "RULEKIT_EFFORT")


def _recipes(rules: Rules, found: Survey, effort: float) -> list[Recipe]:
    """Which suits a game cannot be told in advance. The first explores for long, and shows its worth only late."""
    program = rules.program
    by_seat = program.players > 1 and wiring_of(rules, found.ranges).wide_rows * program.players <= _MOST_ROWS_BY_SEAT
    patient = (
        Recipe(entropy=0.3)
        if found.payoffs.has_rivals or found.is_barren
        else Recipe(rate=0.005, entropy=0.4, near_trace=0.2)
    )
    # Where the game's own measure is a true guide, it teaches many times faster than the payoff.
    guided = Recipe(guidance=(5.0, 2.0), haste=5.0)
    if program.has_secrets:
        others = [guided, Recipe(entropy=0.15, by_seat=by_seat), Recipe(entropy=0.1, guidance=_UNGUIDED)]
    else:
        foreseeing = Recipe(foresight=16, rate=0.0006, entropy=0.04, far_trace=0.3, guidance=_UNGUIDED)
        others = [
            foreseeing,
            replace(foreseeing, by_seat=by_seat, rate=0.0015, far_trace=0.7),
            guided if program.outcomes and measure_of(program) >= 0 else Recipe(entropy=0.15, by_seat=by_seat),
        ]
    if found.is_barren:
        teachers = [place for place, name in enumerate(program.entries) if name.startswith("strategy ")]
        patient, last = replace(patient, entropy=0.15, curiosity=0.1), Recipe(curiosity=0.3, guidance=(1.5, -0.3))
        others = [Recipe(curiosity=0.1), replace(others[1], curiosity=0.03), last]
        others[2] = Recipe(entropy=0.03, teacher=teachers[0]) if teachers else last
    recipes = [replace(one, wandering=0.0 if program.outcomes else 0.4) for one in (patient, *others)]
    if effort < _LEAST_FOR_PATIENCE:
        return [replace(recipes[0], entropy=0.12), recipes[1]]
    if effort < 0.25:
        return [recipes[3 if others[2] is guided and found.payoffs.has_rivals else 0], recipes[1]]
    return recipes * (1 + (effort >= 2))


def _policy(net: Net) -> Policy:
    return Trained(net).policy


class _Training:
    def __init__(self, rules: Rules, effort: float, seed: int, jobs: int, start: Net | None) -> None:
        self.rules, self.effort, self.jobs = rules, effort, jobs
        backend = native_of(rules, "learned")
        environment = environment_of(backend)
        found = self.survey = survey(rules, environment)
        seeds = (mix(mix(seed) + number * GAMMA & MASK) for number in range(1, 99))
        self.arena = Arena(rules, backend, found.payoffs, next(seeds))
        recipes = _recipes(rules, found, effort)
        self.candidates: list[Candidate] = []
        for recipe, own in zip(recipes, seeds, strict=False):
            if start:
                net = replace(start, wide=aligned(start.wide), narrow=aligned(start.narrow))
                recipe = Recipe(entropy=recipe.entropy / 3, guidance=_UNGUIDED)
            else:
                net = fresh_net(rules, found, recipe, own)
            share = effort * 4 / max(len(recipes), 4) * bool(found.decisions) or 1e-6
            self.candidates.append(Candidate(rules, environment, net, recipe, own, share * _WORK, share * _SECONDS + 1))
        # Of two that start afresh, the one that is behind after the heat often wins in the end.
        self._finalists = max(len(recipes) // 2, 1 + (effort >= _LEAST_FOR_PATIENCE and not start))
        self._earlier: dict[Candidate, tuple[Net, int]] = {}
        self.tick: Callable[[], None] = lambda: None

    @property
    def progress(self) -> float:
        count = len(self.candidates)
        return sum(one.progress for one in self.candidates) / (count * _HEAT + self._finalists * (1 - _HEAT))

    def stop(self) -> None:
        self.arena.stop()
        for candidate in self.candidates:
            candidate.lesson.stop = 1

    def together(self, work: Sequence[Callable[[], Any]]) -> list[Any]:
        return side_by_side(work, self.jobs, self.tick)

    def affordable(self, candidate: Candidate, share: float) -> int:
        """The games that take about this share of the work that a candidate has done. Play costs half of training."""
        return int(min(max(2 * share * candidate.lesson.games, 8), 10_000))

    def _match(self, guest: Net, host: Net, games: int) -> Match:
        return self.arena.match(_policy(guest), _policy(host), games, 1 + 3 * self.effort)

    def _train(self, candidate: Candidate, until: float) -> None:
        """A candidate that twice fails to beat its self of half the training ago hurries to its end."""
        for check in (check for check in _CHECKS if candidate.progress < check - 1e-9 and check <= until):
            candidate.train(check)
            games, net = self.affordable(candidate, 0.04), candidate.net(_SHARP)
            earlier, failures = self._earlier.get(candidate, (None, 0))
            if earlier and games >= 1000 and (candidate.lesson.won or not self.survey.is_barren):
                leads = self._match(net, earlier, games).leads
                failures = failures + 1 if leads.mean + leads.error < 0.06 else 0
                if failures >= 2:
                    candidate.hurry()
            self._earlier[candidate] = net, failures
        candidate.train(until)

    def _best_first(self, candidates: list[Candidate], share: float) -> list[Candidate]:
        """By a round robin."""
        if len(candidates) == 1:
            return candidates
        nets = {one: one.net(_SHARP) for one in candidates}
        self.arena.payoffs = max((net.payoffs for net in nets.values()), key=lambda payoffs: payoffs.has_rivals)
        pairs, games = list(combinations(candidates, 2)), min(self.affordable(one, share) for one in candidates)
        matches = self.together([partial(self._match, nets[guest], nets[host], games) for guest, host in pairs])
        leads = dict.fromkeys(candidates, 0.0)
        for (guest, host), match in zip(pairs, matches, strict=True):
            leads[guest] += match.leads.mean
            leads[host] -= match.leads.mean
        return sorted(candidates, key=lambda one: -leads[one])

    def best(self) -> tuple[Net, int]:
        """The winner, and the games that it can afford in a match."""
        self.together([partial(self._train, one, _HEAT) for one in self.candidates])
        finalists = self.candidates
        if len(finalists) > self._finalists:
            spared = finalists[:1] if len(finalists) > 2 else []
            finalists = [*spared, *self._best_first(finalists[len(spared) :], 0.06)][: self._finalists]
        self.together([partial(self._train, one, 1.0) for one in finalists])
        winner = self._best_first(finalists, 0.025)[0]
        net, games = winner.net(_SHARP), self.affordable(winner, 0.02)
        self.arena.payoffs = net.payoffs
        if self.rules.program.has_secrets and net.payoffs.has_rivals:
            # Where mixing is right, each option pays the same, and sticking to one of them gains nothing.
            (match,) = self.together([partial(self._match, net, winner.net(), games)])
            net = winner.net() if match.leads.mean < 0.02 and match.leads.error < 0.04 else net
        return net, games


def _equilibrium(rules: Rules, effort: float) -> TableBot | None:
    """Self-play is erratic at bluffing, so a game with secrets that is small enough is solved."""
    native_of(rules, "learned")
    most = int(min(max(_HISTORIES * effort, 2000), 10 * _HISTORIES))
    if rules.program.has_secrets and rules.program.players == 2 and histories_of(rules, most):
        with suppress(NoEquilibrium, RulesError):
            return equilibrium(rules).bot
    return None


def train(
    rules: Rules,
    effort: float = USUAL,
    seed: int = 0,
    *,
    jobs: int | None = None,
    ranked: bool = True,
    start: Net | None = None,
) -> Trained:
    """Without `ranked` there is no ladder and no search. `start` is a net for a neighbouring setting, which is trained
    further if it fits. Raises `NativeUnavailable`."""
    began = time.perf_counter()
    with progress_bar(f"Learning {rules.model.name}", 100) as advance:
        table = _equilibrium(rules, effort)
        training = _Training(
            rules,
            min(effort, QUICK / 3) if table else effort,
            seed,
            jobs or all_cores(),
            start if start and start.fits(rules) else None,
        )
        training.tick = lambda: advance(min(int(85 * training.progress), 85))
        try:
            net, games = training.best()
            trained = Trained(net, equilibrium=table)
            trained = ladder.rank(trained, training.arena, games, effort, training.together) if ranked else trained
        finally:
            training.stop()
    lessons = [one.lesson for one in training.candidates]
    facts = {
        "effort": effort,
        "seed": seed,
        "games": sum(lesson.games for lesson in lessons),
        "seconds": time.perf_counter() - began,
        "repeatable": not any(one.was_timed for one in training.candidates),
    }
    plays = "equilibrium" if table else "mcts" if trained.falls_back else "search" if trained.net.simulations else "net"
    summary = {"training": facts, "plays": plays, "competitive": net.payoffs.has_rivals, "ladder": [], "warnings": []}
    return replace(trained, report=summary | trained.report)
