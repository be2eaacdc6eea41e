"""`rulekit sweep`."""

import re
from typing import TYPE_CHECKING, Annotated

import typer

from rulekit.analysis.values import all_values, values_in
from rulekit.cli import batches, comparisons, options
from rulekit.cli.output import USAGE, Failure
from rulekit.engine.access import rules_of

if TYPE_CHECKING:
    from rulekit.engine.game import Game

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
    cluster: batches.Cluster = None,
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
    if equals:
        values = values_in(text, comparisons.MOST_RUNS)
    else:
        values = all_values(
            rules_of(options.open_game(game, players, sets, backend)).model, name, comparisons.MOST_RUNS
        )
    if len(values) < 2:
        raise Failure(USAGE, f"`--over {over[0]}` has only one value. Give two or more, as in `{name}=1,2` or `1..5`.")

    def opened(value: str) -> "Game":
        if name != "players":
            return options.open_game(game, players, [*(sets or ()), f"{name}={value}"], backend)
        if not re.fullmatch(r"[0-9]{1,9}", value):
            raise Failure(USAGE, f"`{value}` is not a number of players. Write it like `--over players=2..4`.")
        return options.open_game(game, int(value), sets, backend)

    sides = [(f"{name}={value}", opened(value)) for value in values]
    comparison = comparisons.prepare(sides, name, games, seed, bots, rotate, jobs, cluster)
    words = ["sweep", game, "--over", over[0], *comparisons.shared_words(players, sets, bots, rotate)]
    comparisons.conduct(comparison, words, as_json, csv, html)
