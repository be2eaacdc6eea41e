"""`rulekit train`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from rulekit.cli import options
from rulekit.cli.output import USAGE, Failure, check_target, remark, say, say_json, say_table
from rulekit.diagnostics.shell import shell_line
from rulekit.engine.access import rules_of

_Output = Annotated[
    Path | None,
    typer.Option("-o", "--output", metavar="FILE", help="Where to save the bot. By default, GAME.bot.", readable=False),
]
_Effort = Annotated[
    float | None,
    typer.Option("--effort", metavar="X", help="How long to train: 1 is about a minute on two cores. By default, 3."),
]

_PLAYS = {
    "net": "It plays by its net alone.",
    "search": "It searches, which did better than its net alone.",
    "mcts": "It plays as `mcts`.",
    "equilibrium": "It plays an equilibrium, which no way of playing can beat on average.",
}


def command(
    game: options.GameName,
    output: _Output = None,
    effort: _Effort = None,
    players: options.Players = None,
    seed: options.Seed = None,
    sets: options.Sets = None,
    backend: options.Backend = options.BackendChoice.auto,
    jobs: options.Jobs = None,
    as_json: options.Json = False,
) -> None:
    """Train a bot by self-play, rank it against the others, and save it for `--bots`."""
    from rulekit.analysis.training import train

    opened = options.open_game(game, players, sets, backend)
    output = output or Path(f"{Path(game).stem.replace(',', '_')}.bot")
    if "," in output.name:
        raise Failure(USAGE, f"`--bots` would split the name `{output.name}` at its comma. Choose another.")
    check_target(output, rules_of(opened).setting.files.texts)
    document = train(opened, output, effort=effort, seed=seed, jobs=jobs)
    (say_json if as_json else _say_ladder)(document)
    for warning in document["warnings"]:
        remark(f"warning: {warning}")
    remark(f"Wrote {output}. Use it with `--bots {shell_line([str(output)])}`.")


def _spelt(figure: dict[str, float | None], form: str) -> str:
    interval = "" if figure["low"] is None else f" ({figure['low']:{form}} to {figure['high']:{form}})"
    return f"{figure['value']:{form}}{interval}"


def _say_ladder(document: dict[str, Any]) -> None:
    from rulekit.cli.terminal.statistics import setting_words
    from rulekit.engine.phrases import counted

    facts, ladder = document["training"], document["ladder"]
    games = counted(facts["games"], "game")
    say(f"{document['game']}: trained on {games} in {facts['seconds']:.1f} s, seed {facts['seed']}")
    say(setting_words(document["players"], document["params"]))
    say(f"{_PLAYS[document['plays']]}\n")
    if not ladder:
        return
    key, word, form = ("payoff", "payoff", "z,.2f") if "payoff" in ladder[0] else ("share", "wins", ".1%")
    rows = [
        [
            rung["bot"],
            rung["standing"],
            f"{rung['games']:,}",
            *(_spelt(rung[one + key], form) for one in ("", "learned_")),
        ]
        for rung in ladder
    ]
    say_table(["Rival", "It is", "Games", f"Its {word}", f"This bot's {word}"], rows, left=2)
    if document["competitive"]:
        say("\nThe rival takes each seat in turn, and this bot the rest. Figures are for one seat, with 95% intervals.")
    else:
        say("\nThe rival takes all seats, and then this bot plays the same deals. Intervals are 95%.")
