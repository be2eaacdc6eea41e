"""`rulekit.playtest`: the checks of the rules and the study of their play, as one report."""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from typing import Any

from rulekit.analysis.playtest import balance, course, document
from rulekit.analysis.playtest.bench import Bench, checked_effort
from rulekit.analysis.playtest.experiment import watched_rules
from rulekit.analysis.playtest.judging import Finding, Judge, names
from rulekit.analysis.playtest.study import Study
from rulekit.analysis.results import assumptions_of, heading
from rulekit.bots.lineup import Given, name_of, one_a_seat
from rulekit.bots.policies import BadBots
from rulekit.checks.validation import check
from rulekit.diagnostics import Diagnostic
from rulekit.diagnostics.formats import as_json
from rulekit.diagnostics.progress import progress_bar
from rulekit.diagnostics.shell import shell_line
from rulekit.engine import faults
from rulekit.engine.access import rules_of
from rulekit.engine.game import Game
from rulekit.engine.phrases import counted
from rulekit.engine.rules import Setting
from rulekit.testing.fuzzing import Fuzzer
from rulekit.testing.search import Search, Trial

# Each further number of players gets this share of the effort.
_OTHER_COUNTS = 0.4


class Playtest:
    """After an interruption of `run`, `document` has whatever was found. Raises as `Rules` does."""

    def __init__(
        self, setting: Setting, bench: Bench, effort: float, bots: Given | None = None, all_players: bool = False
    ) -> None:
        self.rules, self._bench, self._effort = watched_rules(setting), bench, effort
        if bots is not None and len(set(map(name_of, given := one_a_seat(self.rules, bots)))) > 1:
            raise BadBots("`playtest` takes one bot for all seats. To set bots against each other, use `simulate`.")
        self._bots = None if bots is None else given[0]
        self.study, self._search = Study(self.rules, bench, effort, self._bots), Search(self.rules, None, bench.seed)
        counts = self.rules.model.player_counts if all_players else ()
        self._counts = [count for count in counts if count != self.rules.program.players]
        self._others: list[Study] = []
        self._diagnostics: list[Diagnostic] = []
        self.is_complete = False

    def run(self) -> None:
        setting, parts = self.rules.setting, 1 + _OTHER_COUNTS * len(self._counts)
        with progress_bar(f"Playtesting {self.rules.model.name}", 1000) as advance:

            def part(start: float, size: float) -> Callable[[float], None]:
                return lambda done: advance(int(1000 * (start + size * min(done, 1)) / parts))

            self._diagnostics = check(setting.game, setting.files, setting.players, setting.params).diagnostics
            trial = Trial(Fuzzer(self.rules, self._bench.seed))
            self._search.trials.append(trial)
            trial.run(None, min(self._effort, 1) / 4, threading.Event())
            self.study.run(part(0.03, 0.97))
            for place, count in enumerate(self._counts):
                rules = watched_rules(replace(setting, players=count))
                self._others.append(Study(rules, self._bench, self._effort * _OTHER_COUNTS, self._bots))
                self._others[-1].run(part(1 + place * _OTHER_COUNTS, _OTHER_COUNTS), seats_only=True)
        self.is_complete = True

    def faults(self) -> list[Diagnostic]:
        """One for each place, from any setting that `validate` tries and from any of the games."""
        found = [one for one in self._diagnostics if one.severity == "error"]
        found += [one.diagnostic for one in self._search.findings() if one.diagnostic.severity == "error"]
        for study in (self.study, *self._others):
            found += [faults.diagnose(study.rules.program, one.fault) for one in study.samples if one.fault]
        return list({(one.code, one.file, one.line): one for one in found[::-1]}.values())[::-1]

    def document(self) -> dict[str, Any]:
        sound, judge = list[str](), _judge_of(self.study)
        faults, unreached = self.faults(), self._unreached()
        found = [*self._rule_findings(faults, unreached, sound), *(document.findings_of(judge, sound) if judge else ())]
        by_players = []
        for other in filter(None, [judge, *map(_judge_of, self._others)] if self._counts else ()):
            by_players.append({"players": other.players, "seats": document.seats_of(other)})
            if other is not judge:
                found += _at_count(other, sound)
        return {
            **heading(Game(self.rules)),
            "seed": self._bench.seed,
            "effort": self._effort,
            "games": self._search.games + self._bench.games,
            "complete": self.is_complete,
            "repeatable": self._bench.is_repeatable and all(one.is_repeatable for one in (self.study, *self._others)),
            "findings": [one.document() for one in sorted(found, key=lambda one: -one.importance)],
            "sound": sound,
            "assumptions": assumptions_of([self.rules.model]),
            **(document.evidence_of(judge) if judge else document.no_evidence()),
            "by_players": sorted(by_players, key=lambda one: one["players"]),
            "diagnostics": [as_json(one) for one in (*faults, *self._warnings())],
            "unreached": unreached,
        }

    def _warnings(self) -> list[Diagnostic]:
        return [one for one in self._diagnostics if one.severity == "warning"]

    def _unreached(self) -> list[dict[str, Any]]:
        """The lines of this setting that neither the search nor any bot reached, and the cards that never moved."""
        if not self.is_complete:
            return []
        (trial,), samples = self._search.trials, self.study.samples
        missed = {
            (span.source.name, span.line)
            for place, (span, reached) in enumerate(trial.fuzzer.marks())
            if not reached and not any(sample.covered[place] for sample in samples)
        }
        coverage = self._search.coverage()
        lines = [one for one in coverage["lines"]["unreached"] if (one["file"], one["line"]) in missed]
        moved = {
            (item.deck, item.card) for item in self.study.subjects.items if any(one.came_up(item) for one in samples)
        }
        cards = [
            one for one in coverage["cards"]["unreached"] if one["copies"] and (one["deck"], one["card"]) not in moved
        ]
        return [*lines, *({"text": one["card"], "file": one["file"], "line": one["line"]} for one in cards)]

    def _rule_findings(
        self, faults: list[Diagnostic], unreached: list[dict[str, Any]], sound: list[str]
    ) -> Iterator[Finding]:
        game, samples = self.rules.setting.game, self.study.samples
        games = self._search.games + self._bench.games
        if faults:
            first, failed = faults[0], sum(sample.faults for sample in samples)
            detail = f"{first.file}:{first.line}: {first.message}."
            detail += f" There {'is 1 more' if len(faults) == 2 else f'are {len(faults) - 1} more'}." * (
                len(faults) > 1
            )
            detail += f" The {counted(failed, 'game')} with a fault count in no other figure." * (failed > 1)
            step = f"{first.hint} `{shell_line(['rulekit', 'test', game])}` looks for a short game that shows it."
            yield Finding("rules", "The rules have a fault.", detail, 1000, step.strip())
        elif games:
            sound.append(f"The rules ran without a fault in {counted(games, 'game')}.")
        if warnings := self._warnings():
            headline = f"The rules may not say what was meant: they have {counted(len(warnings), 'warning')}."
            detail = f"{warnings[0].file}:{warnings[0].line}: {warnings[0].message}."
            yield Finding("rules", headline, detail, 19, f"`{shell_line(['rulekit', 'validate', game])}` explains.")
        if unreached and not faults:
            first_missed = unreached[0]
            texts = [one["text"].replace("`", "'")[:60] for one in unreached]
            detail = f"No game reached {names(texts, 3)} ({first_missed['file']}:{first_missed['line']})."
            step = "Write a scenario for what is only rare, and remove what cannot happen."
            yield Finding("unreached", "Some of the rules never came into play.", detail, 9, step)
        elif self.is_complete and not faults:
            sound.append("Every rule and every card came into play.")


def _judge_of(study: Study) -> Judge | None:
    return Judge(study) if study.best.games and study.best.games.games else None


def _at_count(judge: Judge, sound: list[str]) -> Iterator[Finding]:
    own, opening = list[str](), f"With {counted(judge.players, 'player')}, "
    for find in (balance.seat_findings, course.team_findings, course.stall_findings):
        for found in find(judge, own if find is balance.seat_findings else []):
            if not found.is_habit:
                yield replace(found, headline=opening + _lowered(found.headline), weight=0.9 * found.weight)
    sound += [opening + _lowered(text) for text in own]


def _lowered(sentence: str) -> str:
    return sentence[:1].lower() + sentence[1:]


def playtest(
    game: Game | str | os.PathLike[str],
    *,
    by: str | None = None,
    effort: float | str = 1,
    seed: int | None = None,
    bots: str | None = None,
    all_players: bool = False,
    jobs: int | None = None,
    cluster: object = None,
) -> dict[str, Any]:
    """Checks a game, learns to play it, and gives the report as `rulekit playtest --json` prints it.

    `effort` is a number, `quick` or `deep`. `bots` names one bot to play all seats, in place of training.
    """
    setting = rules_of(game).setting if isinstance(game, Game) else Setting.of(game, None, None)
    effort = checked_effort(effort)
    with closing(Bench(seed, jobs, cluster)) as bench:
        test = Playtest(replace(setting, by=by), bench, effort, bots, all_players)
        test.run()
        return test.document()
