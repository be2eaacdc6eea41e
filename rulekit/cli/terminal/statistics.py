"""The statistics of a run, for the terminal."""

from collections.abc import Mapping
from typing import Any

from rulekit.analysis.simulate.caveats import open_games, what_play_shows
from rulekit.cli.output import say, say_table
from rulekit.engine.phrases import counted
from rulekit.engine.views import as_text

_OUTCOMES = {
    "won": "one winner",
    "shared": "a shared win",
    "no_winner": "no winner",
    "unfinished": "unfinished",
    "error": "a fault in the rules",
}


def number(value: float | None, places: int = 2) -> str:
    return "-" if value is None else f"{value:,.{places}f}"


def interval(found: dict[str, Any]) -> str:
    return "-" if found["low"] is None else f"{number(found['low'])} to {number(found['high'])}"


def rate(found: dict[str, float]) -> list[str]:
    return [f"{found['value']:.2%}", f"{found['low']:.2%} to {found['high']:.2%}"]


def setting_words(players: int, params: Mapping[str, bool | int | str]) -> str:
    return ", ".join([counted(players, "player"), *(f"{name}={as_text(value)}" for name, value in params.items())])


def _say_standings(heads: list[str], labels: list[list[str]], standings: list[dict[str, Any]]) -> None:
    """How each seat did, or each bot."""
    shared, paid = any(one["shared"] for one in standings), "payoff" in standings[0]
    rows = []
    for label, one in zip(labels, standings, strict=True):
        rows.append([*label, f"{one['wins']:,}", *rate(one["win_rate"]), *[f"{one['shared']:,}"] * shared])
        rows[-1] += [number(one["payoff"]["mean"]), interval(one["payoff"])] if paid else []
    numbers = ["Wins", "Win rate", "95% interval", *["Shared"] * shared, *["Payoff", "95% interval"] * paid]
    say_table([*heads, *numbers], rows, left=len(heads))
    say()


def say_statistics(document: dict[str, Any]) -> None:
    games, run, bots = document["games"], document["run"], document["bots"]
    say(f"{document['game']}: {counted(games, 'game')}, seed {document['seed']}")
    say(f"{setting_words(document['players'], document['params'])}\n")
    seats = [f"p{seat}" for seat in range(1, len(bots) + 1)]
    if team := document["team"]:
        value, ends = rate(team)
        say(f"All players win or lose together. The team wins {value} of games (95% interval {ends}).")
        if (paid := document["seats"][0].get("payoff")) and paid["mean"] != team["value"]:
            say(f"Its mean payoff is {number(paid['mean'])} (95% interval {interval(paid)}).")
        say(f"Bots: {', '.join(bots)}\n")
    elif document["rotate"]:
        _say_standings(["Bot"], [[bot] for bot in bots], document["by_bot"])
        _say_standings(["Seat"], [[seat] for seat in seats], document["seats"])
    else:
        _say_standings(["Seat", "Bot"], list(map(list, zip(seats, bots, strict=True))), document["seats"])
    if groups := document.get("groups"):
        rows = ([one["name"], f"{one['players']:,}", *rate(one["wins" if team else "share"])] for one in groups)
        say_table([groups[0]["by"], "Players", "Team wins" if team else "Share of the wins", "95% interval"], rows)
        say()
    outcomes = [(words, count) for key, words in _OUTCOMES.items() if (count := document["outcomes"][key])]
    say_table(
        ["Outcome", "Games", "Share"], ([words, f"{count:,}", f"{count / games:.2%}"] for words, count in outcomes)
    )
    say()
    say_table(
        ["Metric", "Mean", "95% interval", "SD", "Min", "Max"],
        (
            [name, number(one["mean"]), interval(one), number(one["sd"]), number(one["min"], 0), number(one["max"], 0)]
            for name, one in document["metrics"].items()
        ),
    )
    speed = games / max(run["play_seconds"], 1e-9)
    where = "native code" if run["backend"] == "native" else "the interpreter"
    jobs = counted(run["jobs"], "job")
    say(f"\nPlayed in {run['play_seconds']:.2f} s ({speed:,.0f} games a second) in {where}, with {jobs}.")
    if open_games(document) and not team:
        say(f"The {open_games(document) / games:.2%} of games that did not finish could have gone to any seat.")
    say(what_play_shows(document))
