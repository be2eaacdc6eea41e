"""A random search for stuck games, faults and broken invariants, over the settings of a game."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from typing import Any

from rulekit.analysis.workers.batches import all_cores
from rulekit.compiler import Options
from rulekit.diagnostics import Diagnostic, RulesError, span_of
from rulekit.diagnostics.formats import as_json
from rulekit.document import Mapping
from rulekit.engine import seeds
from rulekit.engine.access import rules_of
from rulekit.engine.game import Game
from rulekit.engine.replays import Replay
from rulekit.engine.rules import Rules, Setting
from rulekit.engine.state import State
from rulekit.model import SettingError
from rulekit.testing.coverage import Coverage
from rulekit.testing.fuzzing import UNFINISHED, Fuzzer, play_again
from rulekit.testing.playing import trouble
from rulekit.testing.settings import settings_to_try

# With no number of games given: the work for all settings together, and the most games for one.
_WORK = {"native": 48_000_000, "interpreter": 480_000}
_MOST_GAMES = 1_000_000
# A batch is short, so that Ctrl-C is served in time.
_BATCHES = 240
# After so many faulty games a setting is left: more would only shorten the examples a little.
_ENOUGH_FAULTS = 200
_COVERED = Options(coverage=True)


@dataclass(eq=False)
class Trial:
    """The search under one setting."""

    fuzzer: Fuzzer
    games: int = 0
    faults: int = 0
    progress: float = 0.0
    # For each site of a fault, and for UNFINISHED: how many games ended so, and the steps and index of the shortest.
    counts: dict[int, int] = field(default_factory=dict)
    shortest: dict[int, tuple[int, int]] = field(default_factory=dict)

    def run(self, games: int | None, share: float, stop: threading.Event) -> None:
        work = 0
        while self.progress < 1 and not stop.is_set():
            backend = self.fuzzer.rules.backend
            left = (games or _MOST_GAMES) - self.games
            batch = self.fuzzer.play(self.games, left, _WORK[backend.name] // _BATCHES if self.games else 1)
            self.games, work = self.games + batch.games, work + batch.work
            for index, site, steps in batch.troubles:
                if self.faults < _ENOUGH_FAULTS:
                    self.faults += site != UNFINISHED
                    self.counts[site] = self.counts.get(site, 0) + 1
                    self.shortest[site] = min(self.shortest.get(site, (steps, index)), (steps, index))
                    self.games = index + 1 if self.faults == _ENOUGH_FAULTS else self.games
            spent = 0 if games else work / (_WORK[self.fuzzer.rules.backend.name] * share)
            self.progress = min(max(self.games / (games or _MOST_GAMES), spent, self.faults / _ENOUGH_FAULTS), 1)


@dataclass(frozen=True)
class Finding:
    """What went wrong, in how many games, and the shortest of them. Rules that do not compile have no game."""

    diagnostic: Diagnostic
    setting: Setting
    games: int = 0
    state: State | None = None


class Search:
    """`games` is the number for each setting. With None, a fixed amount of work is shared among the settings."""

    def __init__(self, rules: Rules, games: int | None, seed: int | None, jobs: int | None = None) -> None:
        self.rules, self.seed, self.trials = rules, seeds.settle(seed), list[Trial]()
        self._games, self._jobs = games, jobs or all_cores()
        self._uncompiled: dict[object, Finding] = {}

    @property
    def games(self) -> int:
        return sum(trial.games for trial in self.trials)

    def run(self, advance: Callable[[float], None] = lambda done: None) -> None:
        """`advance` gets the share that is done. After an interruption, what was found so far can still be read."""
        settings = settings_to_try(self.rules.setting, self.rules.model)
        pool, stop, running = ThreadPoolExecutor(self._jobs), threading.Event(), list[Future[None]]()
        try:
            for setting in settings:
                if rules := self._compile(setting):
                    self.trials.append(Trial(Fuzzer(rules, self.seed)))
                    running.append(pool.submit(self.trials[-1].run, self._games, 1 / len(settings), stop))
            while wait(running, 0.1).not_done:
                advance(sum(trial.progress for trial in self.trials) / len(self.trials))
            for future in running:
                future.result()
        finally:
            stop.set()
            pool.shutdown(cancel_futures=True)

    def _compile(self, setting: Setting) -> Rules | None:
        try:
            return Rules(setting, self.rules.wanted, _COVERED)
        except SettingError:
            # What one param allows may rest on another, or on the player count.
            return None
        except RulesError as error:
            for found in error.diagnostics:
                self._uncompiled.setdefault((found.code, found.file, span_of(found).start), Finding(found, setting))
            return None

    def findings(self) -> list[Finding]:
        """One for each place with a fault, in the order of the file; then one for the games that never finished."""
        groups: dict[tuple[bool, str, int, str], list[tuple[Trial, int]]] = {}
        for trial in self.trials:
            for number in trial.counts:
                site = trial.fuzzer.program.sites[number] if number != UNFINISHED else None
                key = (False, site.span.source.name, site.span.start, site.code) if site else (True, "", 0, "")
                groups.setdefault(key, []).append((trial, number))
        return [*self._uncompiled.values(), *(self._shortest(groups[key]) for key in sorted(groups))]

    def _shortest(self, group: list[tuple[Trial, int]]) -> Finding:
        trial, site = min(group, key=lambda found: found[0].shortest[found[1]])
        (steps, index), setting = trial.shortest[site], trial.fuzzer.rules.setting
        state = play_again(Rules(setting, "interpreter"), self.seed, index, steps)
        games = sum(trial.counts[site] for trial, site in group)
        found = trouble(state, Options()) if site != UNFINISHED else _never_finished(state, games, self.games)
        assert found, "both back ends play the same game"
        return Finding(found, setting, games, state)

    def coverage(self) -> dict[str, Any]:
        coverage = Coverage()
        for trial in self.trials:
            coverage.add(trial.fuzzer)
        return coverage.document()

    def document(self, findings: list[Finding]) -> dict[str, Any]:
        return {
            "seed": self.seed,
            "games": self.games,
            "settings": [
                {
                    **_setting(trial.fuzzer.rules),
                    "games": trial.games,
                    "errors": trial.faults,
                    "unfinished": trial.counts.get(UNFINISHED, 0),
                }
                for trial in self.trials
            ],
            "findings": [_as_json(finding) for finding in findings],
        }


def _setting(rules: Rules) -> dict[str, Any]:
    return {"players": rules.program.players, "params": Game(rules).params}


def _as_json(finding: Finding) -> dict[str, Any]:
    state, setting = finding.state, finding.setting
    return {
        **as_json(finding.diagnostic),
        **(_setting(rules_of(state)) if state else {"players": setting.players, "params": dict(setting.params)}),
        "games": finding.games,
        "steps": Replay.of(state).step_lines() if state else None,
    }


def _never_finished(state: State, games: int, total: int) -> Diagnostic:
    model, result = rules_of(state).model, state.result
    assert result
    unit = "actions" if result.metrics["actions"] >= model.action_limit else "turns"
    limits = rules_of(state).document.root.get("limits")
    written = limits.get(unit) if isinstance(limits, Mapping) else None
    share = f"{games:,} of {total:,} random games" if games < total else "every random game"
    message = f"{share} stopped unfinished, at the limit of {result.metrics[unit]:,} {unit}"
    hint = f"Check that the game can always be ended. If random players are just slow, raise `limits.{unit}`."
    return Diagnostic("W750", message, hint, (model.end.when or written or model).span)
