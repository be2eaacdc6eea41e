"""The options that commands share."""

import os
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rulekit.cli.output import USAGE, Failure, expect_json, remark
from rulekit.diagnostics import span_of
from rulekit.diagnostics.shell import shell_line

if TYPE_CHECKING:
    from rulekit.engine.game import Game
    from rulekit.engine.rules import Rules


class BackendChoice(StrEnum):
    auto = "auto"
    native = "native"
    interpreter = "interpreter"


def complete_game(incomplete: str) -> list[str]:
    from glob import escape, glob

    from rulekit.document import bundled_games

    paths = glob(f"{escape(incomplete)}*.y*ml") + glob(f"{escape(incomplete)}*/")
    return [*(name for name in bundled_games() if name.startswith(incomplete)), *sorted(paths)]


_GAME = "A rules file, or the name of a bundled game."
GameName = Annotated[str, typer.Argument(metavar="GAME", help=_GAME, autocompletion=complete_game)]
GameNames = Annotated[list[str], typer.Argument(metavar="GAME...", help=_GAME, autocompletion=complete_game)]
Players = Annotated[int | None, typer.Option("--players", metavar="N", help="The number of players.")]
Seed = Annotated[
    int | None, typer.Option("--seed", metavar="S", min=0, max=2**64 - 1, help="Makes the run repeatable.")
]
Sets = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="NAME=VALUE", help="Sets a param, or a dotted path into the file. Repeatable."),
]
BOTS = "`random`, `casual`, `mcts[:N]`, `learned`, a strategy or a saved bot."
BotNames = Annotated[str, typer.Option("--bots", metavar="A,B,...", help=f"For each seat or for all: {BOTS}")]
Backend = Annotated[BackendChoice, typer.Option("--backend", help="`auto` is native code where it can be built.")]
Jobs = Annotated[
    int | None, typer.Option("--jobs", metavar="J", min=1, max=1024, help="How many cores to use. By default, all.")
]
Games = Annotated[int, typer.Option("-n", "--games", metavar="N", min=1, max=2**62, help="How many games to play.")]
Rotate = Annotated[bool, typer.Option("--rotate", help="Seat the bots in every order, and report by bot too.")]
Html = Annotated[Path | None, typer.Option("--html", metavar="FILE", help="Write a report page.", readable=False)]
Json = Annotated[bool, typer.Option("--json", callback=expect_json, help="Print one JSON document.")]


def assignments(sets: list[str] | None) -> dict[str, str]:
    """The `--set` options by name. A later one wins."""
    found: dict[str, str] = {}
    for text in sets or ():
        name, equals, value = text.partition("=")
        if not equals or not name.strip():
            raise Failure(USAGE, f"`--set {text}` needs a name and a value, as in `--set target=50`.")
        found.pop(name.strip(), None)
        found[name.strip()] = value
    return found


def open_game(name: str, players: int | None, sets: list[str] | None, backend: BackendChoice) -> "Game":
    from rulekit.engine.game import Game
    from rulekit.engine.rules import Rules, Setting

    rules = Rules(Setting(name, players, assignments(sets)), backend.value)
    _mention_warnings(rules)
    return Game(rules)


# The texts of the games that were looked at, since a sweep opens one many times.
_looked_at: set[tuple[str | bytes, ...]] = set()


def _mention_warnings(rules: "Rules") -> None:
    """Someone who never runs `validate` would take the figures of a game that is not the one they meant."""
    from rulekit.document import bundled_games

    game, files = rules.setting.game, rules.setting.files
    path, key = files.find(game), (os.path.abspath(game), *files.texts.values())
    if key in _looked_at or (path != game and game in bundled_games()):
        return
    _looked_at.add(key)
    from rulekit.checks.validation import warnings_in

    document = rules.document
    if found := document.warnings or warnings_in(document, path, rules.program.players, rules.set_params):
        first, command = found[0], shell_line(["rulekit", "validate", game])
        text = f"`{game}` has warnings, which `{command}` lists. {span_of(first)}: {first.message}. {first.hint}"
        remark("note: " + " ".join(text.split()))


def seat_named(text: str | None, players: int) -> int | None:
    """The seat of `--as`, from 0."""
    names = [f"p{seat}" for seat in range(1, players + 1)]
    if text is not None and text.lower() not in names:
        raise Failure(USAGE, f"`--as {text}` is not a seat. The seats are {', '.join(names)}.")
    return None if text is None else names.index(text.lower())


def command_line(command: str, game: "Game", seed: int, bots: list[str], *more: str) -> str:
    """The command that plays the same games again."""
    from rulekit.engine.access import rules_of

    setting = rules_of(game).setting
    words = ["rulekit", command, setting.game, *(["--players", str(setting.players)] if setting.players else [])]
    for name, value in setting.params.items():
        words += ["--set", f"{name}={value}"]
    if set(bots) != {"random"}:
        words += ["--bots", ",".join(bots if len(set(bots)) > 1 else bots[:1])]
    return shell_line([*words, "--seed", str(seed), *more])
