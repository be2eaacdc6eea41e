"""What `run` and `replay` print of a game: its narration, its last position and its result."""

import shutil
import sys
from collections.abc import Collection
from textwrap import shorten
from typing import Any

from rulekit.cli.output import say
from rulekit.cli.terminal.statistics import setting_words
from rulekit.diagnostics import Diagnostic
from rulekit.diagnostics.formats import as_json
from rulekit.engine.access import fault_of, machine_of, rules_of, witness_of
from rulekit.engine.game import Game
from rulekit.engine.phrases import counted, verdict
from rulekit.engine.replays import Replay, ending
from rulekit.engine.rules import Rules
from rulekit.engine.state import State
from rulekit.ir.program import TURNS
from rulekit.present.scores import ranks
from rulekit.present.story import Story
from rulekit.present.tabletop import columns, lay_out

_LONGEST_KEY = 50


def width() -> int:
    return max(shutil.get_terminal_size().columns, 40) if sys.stdout.isatty() else 100


def heading(rules: Rules, *more: str) -> str:
    game = Game(rules)
    return ", ".join([f"{game.name}: {setting_words(game.players, game.params)}", *more])


class Teller:
    """Prints a game as it goes on: what all of some `seats` hear, or with None what the referee does."""

    def __init__(self, rules: Rules, seats: Collection[int] | None, told: int = 0, turns: int = 0) -> None:
        self._rules, self._seats, self._told = rules, seats, told
        self._narrator = Story(rules, seats, turns)

    def copy(self) -> "Teller":
        return Teller(self._rules, self._seats, self._told, self._narrator.turns)

    def news(self, state: State) -> list[str]:
        witness, first = witness_of(state), not self._told
        forced = () if fault_of(state) else witness.forced  # the choice that led to a fault is no idle one
        lines = self._narrator.news(witness.events, self._told, len(witness.events), forced)
        self._told = len(witness.events)
        return ["Setup", *lines] if first and lines and lines[0].startswith(" ") else lines

    def catch_up(self, state: State) -> None:
        for line in self.news(state):
            say(line)


def say_position(state: State, seat: int | None) -> None:
    if lines := lay_out(state, seat, width()):
        say("\n".join(["", *lines]))


def _say_ranks(state: State, discreet: bool) -> None:
    """Each key of `end.rank` for each player. If one reads a secret, only the referee hears them."""
    model, rows = rules_of(state).model, []
    for code, values in zip(model.end.rank, ranks(rules_of(state), machine_of(state), discreet), strict=False):
        key = shorten(code.text, _LONGEST_KEY, placeholder=" ...")
        rows.append([key, *("-" if value is None else str(value) for value in values)])
    if rows:
        say("\n".join(["", *columns([["Final ranking", *model.player.members], *rows], gap=3)]))


def say_result(state: State, discreet: bool) -> None:
    """With `discreet`, a seat is looking on."""
    result, rules = state.result, rules_of(state)
    turns = machine_of(state).read(rules.program.counters)[TURNS]
    after = f"After {counted(turns, 'turn')}"
    if not result:
        say(f"\nPlay stops in {f'turn {turns:,}' if turns else 'the setup'}. The game is not over.")
        return
    if result.outcome != "error":
        _say_ranks(state, discreet)
    if result.outcome != "error" and rules.program.payoffs:
        say(f"\nPayoffs: {', '.join(f'p{seat} {paid:.10g}' for seat, paid in enumerate(result.payoffs, 1))}.")
    else:
        say()
    say(f"{after}, {verdict(result.outcome, result.winners)}.")


def document(state: State, seat: int | None, fault: Diagnostic | None) -> dict[str, Any]:
    """The keys that `run --json` and `replay --json` share. A seat gets no steps and no metrics: they hold secrets."""
    game, result = Game(rules_of(state)), ending(state)
    if result and state.result and seat is None:
        result["metrics"] = state.result.metrics
    return {
        "game": game.name,
        "players": game.players,
        "params": game.params,
        "seat": seat,
        "log": state.log(seat),
        "steps": Replay.of(state).step_lines() if seat is None else None,
        "view": dict(state.view(seat)),
        "result": result,
        "error": fault and as_json(fault),
    }
