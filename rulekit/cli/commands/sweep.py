"""`rulekit sweep`."""

import re
from typing import TYPE_CHECKING, Annotated

import typer

from rulekit.cli import comparisons, options
from rulekit.cli.output import USAGE, Failure
from rulekit.diagnostics import did_you_mean
from rulekit.engine.access import rules_of

if TYPE_CHECKING:
    from rulekit.engine.game import Game

_RANGE = re.compile(r"(-?[0-9]{1,18})\s*\.\.\s*(-?[0-9]{1,18})")
_TOO_MANY = f"a sweep takes at most {comparisons.MOST_RUNS} values. List some with commas, as in `10,20,50`."

Over = Annotated[
    list[str],
    typer.Option(
        "--over",
        metavar="NAME=VALUES",
        help="A param, a dotted path or `players`, with `A,B,C` or `1..5`. A switch or `players` alone takes all.",
    ),
]


def command(
    game: options.GameName,
    over: Over,
    games: options.Games = 10_000,
    players: options.Players = None,
    seed: options.Seed = None,
    sets: options.Sets = None,
    bots: options.BotNames = "random",
    rotate: options.Rotate = False,
    backend: options.Backend = options.BackendChoice.auto,
    jobs: options.Jobs = None,
    as_json: options.Json = False,
    csv: comparisons.Csv = None,
    html: options.Html = None,
) -> None:
    """Play a game under several values of one setting, on the same seeds, and compare each with the first."""
    name, equals, text = (part.strip() for part in over[0].partition("="))
    if len(over) > 1 or not name:
        raise Failure(USAGE, "`--over` takes one name, as in `--over target=20,50`. Fix any others with `--set`.")
    if name in options.assignments(sets) or (name == "players" and players is not None):
        raise Failure(USAGE, f"`{name}` is both swept and fixed. Leave out one of the two.")
    values = _listed(text) if equals else _all_values(options.open_game(game, players, sets, backend), name)
    if len(values) < 2:
        raise Failure(USAGE, f"`--over {over[0]}` has only one value. Give two or more, as in `{name}=1,2` or `1..5`.")
    if len(values) > comparisons.MOST_RUNS:
        raise Failure(USAGE, _TOO_MANY)

    def opened(value: str) -> "Game":
        if name != "players":
            return options.open_game(game, players, [*(sets or ()), f"{name}={value}"], backend)
        if not re.fullmatch(r"[0-9]{1,9}", value):
            raise Failure(USAGE, f"`{value}` is not a number of players. Write it like `--over players=2..4`.")
        return options.open_game(game, int(value), sets, backend)

    sides = [(f"{name}={value}", opened(value)) for value in values]
    comparison = comparisons.prepare(sides, name, games, seed, bots, rotate, jobs)
    words = ["sweep", game, "--over", over[0], *comparisons.shared_words(players, sets, bots, rotate)]
    comparisons.conduct(comparison, words, as_json, csv, html)


def _listed(text: str) -> list[str]:
    """The numbers of a range, or else what stands between commas. In a list, a range is a value, such as a track."""
    if ends := _RANGE.fullmatch(text):
        first, last = int(ends[1]), int(ends[2])
        if abs(last - first) >= comparisons.MOST_RUNS:
            raise Failure(USAGE, _TOO_MANY)
        step = 1 if last >= first else -1
        return list(map(str, range(first, last + step, step)))
    values, depth = [""], 0
    for character in text:
        depth += (character in "([{") - (character in ")]}")
        if character == "," and not depth:
            values.append("")
        else:
            values[-1] += character
    if not all(value.strip() for value in values):
        raise Failure(USAGE, f"a value is missing in `{text or '--over'}`. Write them like `10,20,50` or `1..5`.")
    return [value.strip() for value in values]


def _all_values(game: "Game", name: str) -> list[str]:
    """Every player count in order, or every value of a switch with its default first."""
    from rulekit.model.settings import as_text

    model = rules_of(game).model
    if name == "players":
        return list(map(str, model.player_counts))
    param = model.params.get(name)
    if not param or not param.listed:
        hint = f"Give them, as in `--over {name}=1..5`."
        hint = hint if param or "." in name else did_you_mean(name, [*model.params, "players"], hint)
        raise Failure(USAGE, f"`{name}` has no list of values to sweep over. {hint}")
    values = sorted(param.values, key=lambda value: value != game.params[name])
    return list(map(as_text, values))
