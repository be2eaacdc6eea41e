"""Ways for tests to make a game and to run the command."""

import os
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

import pytest

from rulekit.document import bundled_games
from rulekit.engine.game import Game
from rulekit.engine.rules import Rules, Setting

ROOT = Path(__file__).parent.parent
# Between them: dice, a grid, hands, a refilled pile, sealed bids and payoffs.
HANDFUL = ("connect_four", "crazy_eights", "goofspiel", "kuhn_poker", "pig", "smugglers")


def library(variants=True, also=()):
    """The bundled games by name, to parametrize a test. All but the `HANDFUL` and those in `also` are marked `slow`."""
    names = [name for name, path in bundled_games().items() if variants or path.parent.name != "variants"]
    return [pytest.param(name, marks=() if name in (*HANDFUL, *also) else pytest.mark.slow) for name in names]


def rules_text(text):
    """A rules file from an indented text, which may leave out `rulekit: 1`."""
    text = dedent(text).lstrip("\n")
    return text if "rulekit: 1" in text else f"rulekit: 1\n{text}"


def game_from(text, backend="interpreter", players=None, **params):
    setting = Setting.of("g.yaml", players, params)
    setting.files.texts["g.yaml"] = rules_text(text)
    return Game(Rules(setting, backend))


def cli(*arguments, cwd=None, stdin="", env=None):
    """Runs `rulekit` as a process, which must not end in a traceback."""
    done = subprocess.run(
        [sys.executable, "-m", "rulekit", *map(str, arguments)],
        cwd=cwd,
        input=stdin,
        env={**os.environ, **(env or {})},
        capture_output=True,
        encoding="utf-8",
        timeout=300,
    )
    assert "Traceback" not in done.stderr, done.stderr
    return done
