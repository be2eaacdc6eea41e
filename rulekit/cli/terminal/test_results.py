"""The results of `rulekit test`, for the terminal."""

import sys
from itertools import groupby
from pathlib import Path
from typing import Any

from rulekit.cli.output import say, show_diagnostics
from rulekit.diagnostics import listing
from rulekit.engine.phrases import counted
from rulekit.testing.playing import Verdict
from rulekit.testing.search import Finding, Search

_LOG_LINES = 12
_LISTED = 30


def _say_log(log: list[str]) -> None:
    if len(log) > _LOG_LINES:
        say(f"    ({counted(len(log) - _LOG_LINES, 'earlier line')})")
    for line in log[-_LOG_LINES:]:
        say(f"    {line}")
    say()


def say_scenarios(verdicts: list[Verdict], file: str | None, game: str) -> None:
    if not file:
        say(f"Scenarios: none. They would go in {Path(game).with_suffix('.test.yaml')}.")
        return
    for verdict in verdicts:
        if verdict.failure:
            say(f"Failed: {verdict.scenario.name}")
            show_diagnostics([verdict.failure], sys.stdout)
            if verdict.log:
                say("  The game until then:")
                _say_log(verdict.log)
    failed = sum(bool(verdict.failure) for verdict in verdicts)
    say(f"Scenarios: {len(verdicts) - failed:,} passed{f', {failed:,} failed' * bool(failed)}.")


def say_search(search: Search, findings: list[Finding]) -> None:
    faults = sum(finding.diagnostic.severity == "error" for finding in findings)
    played = f"{counted(search.games, 'random game')} under {counted(len(search.trials), 'setting')}"
    say(f"Search: {counted(faults, 'fault') if faults else 'no fault'} in {played}, seed {search.seed}.")
    if findings:
        say()
    for finding in findings:
        show_diagnostics([finding.diagnostic], sys.stdout)
        setting = finding.setting
        words = [f"--players {setting.players}"] if setting.players else []
        words += [f"--set {name}={value}" for name, value in setting.params.items()]
        under = f"with {' '.join(words)}" if words else "with the default setting"
        if not finding.state:
            say(f"  The rules cannot be played {under}.\n")
            continue
        length = counted(len(finding.state.history), "step")
        say(f"  Seen in {counted(finding.games, 'game')}. The shortest takes {length}, {under}:")
        _say_log(finding.state.log(None))


def say_coverage(coverage: dict[str, Any], after_faults: bool) -> None:
    parts = [
        f"{part['reached']:,} of {counted(part['total'], name[:-1])}"
        for name, part in coverage.items()
        if part["total"]
    ]
    if not parts:
        return
    say(f"Coverage: {', '.join(parts)}.")
    lines = [f"{_at(line)}: never run: {line['text']}" for line in coverage["lines"]["unreached"]]
    actions = [f"{_at(action)}: never chosen: `{action['action']}`" for action in coverage["actions"]["unreached"]]
    cards = []
    for (at, deck, exist), group in groupby(
        coverage["cards"]["unreached"], lambda card: (_at(card), card["deck"], card["copies"] > 0)
    ):
        why = "" if exist else ", which has no copy of it"
        cards.append(f"{at}: never drawn or moved: {listing(card['card'] for card in group)} of `{deck}`{why}")
    for found in (cards, actions, lines):
        for line in found[:_LISTED]:
            say(f"  {line}")
        if found[_LISTED:]:
            say(f"  ... and {len(found) - _LISTED:,} more, which --json lists")
    if after_faults and (cards or actions or lines):
        say("  A fault ends a game early, so mend the faults first.")


def _at(found: dict[str, Any]) -> str:
    return f"{found['file']}:{found['line']}"
