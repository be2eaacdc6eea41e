"""`rulekit.tune`: tries settings until one meets the goals on fresh seeds."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from rulekit.analysis.playtest.bench import Bench, checked_effort
from rulekit.analysis.playtest.experiment import Design, watched_rules
from rulekit.analysis.playtest.sample import Sample, is_team
from rulekit.analysis.playtest.study import Play
from rulekit.analysis.playtest.subjects import Subjects
from rulekit.analysis.results import heading
from rulekit.analysis.tune.goals import Goal, Reading, ending
from rulekit.analysis.tune.search import Misses, Point, Searcher, loss_of
from rulekit.analysis.values import all_values, values_in
from rulekit.bots import policies
from rulekit.bots.learning import training
from rulekit.bots.learning.trained import Trained
from rulekit.bots.lineup import Bots, Given, name_of, one_a_seat
from rulekit.diagnostics import RulesError, printable
from rulekit.diagnostics.progress import progress_bar, reporting_to
from rulekit.engine import faults, seeds
from rulekit.engine.access import rules_of
from rulekit.engine.game import Game
from rulekit.engine.rules import Setting
from rulekit.model import SettingError
from rulekit.model.settings import as_text

Over = Mapping[str, str | Iterable[object] | None]
_MOST_VALUES, _TRIALS_A_SETTING = 1000, 25
# At an effort of 1, for a trial and for a confirmation: the most games, their seconds, and the effort of training.
_TRIAL, _CONFIRMATION = (8_000, 3.0, training.QUICK), (80_000, 20.0, 2 * training.QUICK)
_WHOLE = re.compile(r"-?[0-9]{1,18}")


@dataclass
class Trial:
    """`trouble` says why a setting could not be played."""

    values: dict[str, str]
    readings: list[Reading]
    games: int = 0
    trouble: str | None = None
    bot: Trained | None = None

    @property
    def misses(self) -> Misses | None:
        return None if self.trouble else {one.name: (one.offset, *one.harmless) for one in self.readings}

    @property
    def is_met(self) -> bool:
        return not self.trouble and all(one.is_met for one in self.readings)

    @property
    def is_sure(self) -> bool:
        return self.is_met and all(one.is_sure for one in self.readings)

    @property
    def standing(self) -> tuple[bool, bool, float]:
        """The lower the better."""
        return not self.is_sure, not self.is_met, loss_of(self.misses)

    def figures(self) -> dict[str, Any]:
        shown = (one for one in self.readings if one.name != "unfinished" or one.figure.value)
        return {one.name: one.document() for one in shown}


def _typed(values: dict[str, str]) -> dict[str, object]:
    truths = {"true": True, "false": False}
    return {name: int(text) if _WHOLE.fullmatch(text) else truths.get(text, text) for name, text in values.items()}


class Tuning:
    """After an interruption of `run`, `document` has the best so far. Raises `SettingError`, and as `Rules` does."""

    def __init__(
        self,
        setting: Setting,
        over: Over,
        goals: Sequence[str],
        bots: Bots,
        bench: Bench,
        effort: float,
        most: int | None,
    ) -> None:
        self.rules, self._bench, self._effort = watched_rules(setting), bench, effort
        self._bots, subjects = one_a_seat(self.rules, bots), Subjects(self.rules)
        if not goals or not over:
            raise SettingError(
                "`tune` needs something to vary and a goal, as in `--over target=20..60 --goal turns=24`."
            )
        self._goals = [Goal(text, subjects) for text in ([goals] if isinstance(goals, str) else goals)]
        self._axes = {name: self._values_of(name, given) for name, given in over.items()}
        numbers = [
            list(map(float, values)) if all(map(_WHOLE.fullmatch, values)) else len(values)
            for values in self._axes.values()
        ]
        self._searcher = Searcher(numbers, bench.seed)
        usual = round(_TRIALS_A_SETTING * len(over) * max(effort, 1))
        self._most = min(
            usual if most is None else seeds.whole(most, "the number of trials", 1, 100_000), self._searcher.size
        )
        self._trials: dict[Point, Trial] = {}
        self._confirmed: dict[Point, Trial] = {}
        self.is_complete = False

    def _values_of(self, name: str, given: str | Iterable[object] | None) -> list[str]:
        if name in self.rules.setting.params or name == "players":
            why = "Set it with `--players`, or see each count with `rulekit sweep`." if name == "players" else ""
            raise SettingError(printable(f"`{name}` cannot be tuned here. {why or 'It is also fixed with `--set`.'}"))
        if given is None:
            values = all_values(self.rules.model, name, _MOST_VALUES)
        else:
            text = (
                given
                if isinstance(given, str)
                else ",".join(as_text(one) for one, _ in zip(given, range(_MOST_VALUES + 1), strict=False))
            )
            values = list(dict.fromkeys(values_in(text, _MOST_VALUES)))
        if len(values) < 2:
            raise SettingError(printable(f"`{name}` has only one value. Give two or more, as in `{name}=1..5`."))
        self._check_name(name, values)
        return sorted(values, key=int) if all(map(_WHOLE.fullmatch, values)) else values

    def _check_name(self, name: str, values: list[str]) -> None:
        """A slip in a name shows at once. A value that the rules refuse only costs its trial."""
        try:
            self._setting({name: values[0]}).model()
        except RulesError as error:
            if any(found.code in ("E070", "E071") for found in error.diagnostics):
                raise
        except SettingError:
            if name not in self.rules.model.params:
                raise

    def _setting(self, values: dict[str, str]) -> Setting:
        return replace(self.rules.setting, params={**self.rules.setting.params, **values})

    def run(self) -> None:
        with progress_bar(f"Tuning {self.rules.model.name}", self._most) as advance, reporting_to(lambda done: None):
            while len(self._trials) < self._most and not any(one.is_sure for one in self._confirmed.values()):
                point = self._searcher.ask()
                self._trials[point] = self._try(point, _TRIAL, 0)
                self._searcher.tell(point, self._trials[point].misses)
                advance(len(self._trials))
                best = self._best_unconfirmed()
                if best and self._trials[best].is_met and len(self._trials) >= self._searcher.opening:
                    self._confirm(best)
            best = self._best_unconfirmed()
            if best and all(
                self._trials[best].standing[1:] < one.standing[1:] and not one.is_met
                for one in self._confirmed.values()
            ):
                self._confirm(best)
        self.is_complete = True

    def _best_unconfirmed(self) -> Point | None:
        left = [point for point, trial in self._trials.items() if point not in self._confirmed and not trial.trouble]
        return min(left, key=lambda point: self._trials[point].standing[1:], default=None)

    def _confirm(self, point: Point) -> None:
        """The best of many noisy trials looks too good, so it is measured again, on other seeds and with more games."""
        self._confirmed[point] = self._try(point, _CONFIRMATION, len(self._confirmed) + 1)
        self._searcher.tell(point, self._confirmed[point].misses)

    def _try(self, point: Point, size: tuple[int, float, float], series: int) -> Trial:
        values = {name: values[place] for (name, values), place in zip(self._axes.items(), point, strict=True)}
        try:
            subjects = Subjects(watched_rules(self._setting(values)))
            bots, bot = self._bots_for(subjects, point, size[2], series)
            games = max(int(size[0] * self._effort**0.6), 200)
            play = partial(self._bench.play, subjects, bots, most=games, seconds=max(size[1] * self._effort, 0.5))
            found = Play("", bots[0], "other", self._played(play, subjects, 2 * series, False))
        except (RulesError, SettingError) as error:
            return Trial(
                values, [], trouble=error.diagnostics[0].message if isinstance(error, RulesError) else str(error)
            )
        sample = found.games
        assert sample
        if sample.faults:
            why = (
                faults.diagnose(subjects.rules.program, sample.fault).message if sample.fault else "a game had a fault"
            )
            return Trial(values, [], sample.played, why)
        if any(goal.kind == "card" for goal in self._goals) and sample.gains():
            found.meddled = self._played(play, subjects, 2 * series + 1, True)
        try:
            readings = {one.name: one for goal in self._goals for one in goal.readings(found)}
        except SettingError as error:
            # A goal may not apply to one setting, as to a card of which there are none. If it fits none, it is a slip.
            earlier = [trial.trouble for trial in self._trials.values()]
            if len(earlier) + 1 >= min(self._searcher.opening, self._most) and all(earlier):
                raise
            return Trial(values, [], sample.played, str(error))
        return Trial(values, [*readings.values(), *ending(sample)], sample.played, None, bot)

    def _played(self, play: "partial[Sample]", subjects: Subjects, series: int, meddle: bool) -> Sample:
        is_together = any(goal.kind == "card" for goal in self._goals) and is_team(
            subjects.rules, [play(series=series, design=Design(), most=200)]
        )
        return play(series=series, design=Design(is_team=is_together), meddle=meddle)

    def _bots_for(
        self, subjects: Subjects, point: Point, effort: float, seed: int
    ) -> tuple[list[Given], Trained | None]:
        """`learned` goes on from the net of the nearest setting that has one."""
        rules = subjects.rules
        learns = [isinstance(bot, str) and policies.named(rules, bot).kind == "learned" for bot in self._bots]
        if not any(learns) or not rules.program.verbs:
            return ["random" if learner else bot for bot, learner in zip(self._bots, learns, strict=True)], None
        nets = {other: trial.bot.net for other, trial in self._trials.items() if trial.bot}
        nearest = min(nets, key=lambda other: sum(abs(a - b) for a, b in zip(point, other, strict=True)), default=None)
        effort, start = training.scaled(effort * self._effort), nearest and nets[nearest]
        trained = training.train(rules, effort, seed, jobs=self._bench.jobs, ranked=False, start=start or None)
        return [trained if learner else bot for bot, learner in zip(self._bots, learns, strict=True)], trained

    def document(self) -> dict[str, Any]:
        confirmed = [one for one in self._confirmed.values() if not one.trouble]
        tried = [trial for point, trial in self._trials.items() if not trial.trouble and point not in self._confirmed]
        best = min(confirmed or tried, key=lambda one: one.standing, default=None)
        return {
            **heading(Game(self.rules)),
            "bots": list(map(name_of, self._bots)),
            "seed": self._bench.seed,
            "goals": [goal.text for goal in self._goals],
            "best": best and _typed(best.values),
            "met": bool(confirmed and best and best.is_met),
            "confirmed": best.figures() if confirmed and best else {},
            "games": best.games if confirmed and best else 0,
            "complete": self.is_complete,
            "settings": self._searcher.size,
            "trials": [
                {
                    "values": _typed(trial.values),
                    "games": trial.games,
                    "figures": trial.figures(),
                    "trouble": trial.trouble,
                }
                for trial in self._trials.values()
            ],
        }


def tune(
    game: Game | str | os.PathLike[str],
    over: Over,
    goals: Sequence[str],
    *,
    bots: Bots = "learned",
    by: str | None = None,
    effort: float | str = 1,
    trials: int | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    cluster: object = None,
) -> dict[str, Any]:
    """Looks for a setting that meets the goals, and gives it as `rulekit tune --json` prints it.

    `over` has the values of each param or dotted path, as in `{"target": range(20, 61)}`. A goal is a text.
    """
    setting = rules_of(game).setting if isinstance(game, Game) else Setting.of(game, None, None)
    effort = checked_effort(effort)
    with closing(Bench(seed, jobs, cluster)) as bench:
        tuning = Tuning(replace(setting, by=by), over, goals, bots, bench, effort, trials)
        tuning.run()
        return tuning.document()
