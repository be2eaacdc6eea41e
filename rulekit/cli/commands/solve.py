"""`rulekit solve`."""

from typing import Annotated, Any

import typer

from rulekit.cli import options
from rulekit.cli.output import USAGE, Failure, say, say_json, say_table
from rulekit.cli.solving import MaxPositions, working

Bots = Annotated[
    str | None,
    typer.Option(
        "--bots", metavar="A,B,...", help="For each seat or for all: `random` (the default), `casual` or a strategy."
    ),
]
Optimal = Annotated[
    bool, typer.Option("--optimal", help="Best play, for one or two players. With secrets, an equilibrium.")
]

_MOST_SHOWN = 40
_OUTCOMES = {"won": "one winner", "shared": "a shared win", "no_winner": "no winner", "unfinished": "never ends"}


def command(
    game: options.GameName,
    optimal: Optimal = False,
    players: options.Players = None,
    sets: options.Sets = None,
    bots: Bots = None,
    backend: options.Backend = options.BackendChoice.auto,
    max_positions: MaxPositions = None,
    as_json: options.Json = False,
) -> None:
    """Work out the exact odds and length of a small game."""
    from rulekit.analysis.solve import solve

    if optimal and bots is not None:
        raise Failure(USAGE, "`--optimal` plays every seat, so it cannot go with `--bots`. Leave one of them out.")
    opened = options.open_game(game, players, sets, backend)
    with working() as progress:
        document = solve(opened, "random" if bots is None else bots, optimal, max_positions, progress)
    (say_json if as_json else _say_odds)(document)


def _number(value: float) -> str:
    return f"{value:z,.7f}"


def _chance(value: float) -> str:
    """What is possible never reads as 0."""
    return f"{value:.1e}" if 0 < value < 1e-7 else _number(value)


def _say_odds(document: dict[str, Any]) -> None:
    from rulekit.cli.terminal.statistics import setting_words
    from rulekit.engine.phrases import counted

    states, outcomes = document["states"], document["outcomes"]
    size = f"{states:,} histories" if "equilibrium" in document else counted(states, "position")
    say(f"{document['game']}: exact odds from {size}")
    say(f"{setting_words(document['players'], document['params'])}\n")
    shared = bool(outcomes["shared"])
    rows = [
        [f"p{place}", bot, _chance(seat["win"]), *[_chance(seat["shared"])] * shared, _number(seat["payoff"])]
        for place, (seat, bot) in enumerate(zip(document["seats"], document["bots"], strict=True), 1)
    ]
    say_table(["Seat", "Bot", "Wins", *["Shares a win"] * shared, "Payoff"], rows, left=2)
    say()
    say_table(["Outcome", "Chance"], ([_OUTCOMES[key], _chance(value)] for key, value in outcomes.items() if value))
    say()
    if document["turns"] is None:
        say("Play can go on for ever, so its length and the other metrics have no mean.")
    else:
        say_table(["Metric", "Mean"], ([name, _number(mean)] for name, mean in document["metrics"].items()))
    if "equilibrium" in document:
        _say_equilibrium(document["equilibrium"])


def _say_equilibrium(information_sets: list[dict[str, Any]]) -> None:
    shown = [one for one in information_sets if one["reached"] and len(one["actions"]) > 1]
    say(f"\nThis is one equilibrium, over {len(information_sets):,} information sets. Any other pays the same.")
    if len(shown) > _MOST_SHOWN:
        say("`--json` lists how it plays, and the bot `learned` plays an equilibrium of a game that is small enough.")
        return
    rows = [
        [
            f"p{one['seat'] + 1}",
            "; ".join(line.strip(" .") for line in one["log"] if line.startswith(" ")),
            ", ".join(f"{option['action']} {option['chance']:.1%}" for option in one["actions"] if option["chance"]),
        ]
        for one in shown
    ]
    say()
    say_table(["Seat", "After", "Plays"], rows, left=3)
