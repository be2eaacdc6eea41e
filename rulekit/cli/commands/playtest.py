"""`rulekit playtest`."""

from contextlib import closing
from typing import Annotated

import typer

from rulekit.cli import batches, options
from rulekit.cli.output import FAULT, check_target, say_json, write_file

_Bots = Annotated[
    str | None, typer.Option("--bots", metavar="BOT", help="Play with this bot in all seats, and train none.")
]
_AllPlayers = Annotated[bool, typer.Option("--all-players", help="Also judge the seats at every number of players.")]


def command(
    game: options.GameName,
    effort: batches.Effort = "1",
    by: batches.By = None,
    all_players: _AllPlayers = False,
    players: options.Players = None,
    seed: options.Seed = None,
    sets: options.Sets = None,
    bots: _Bots = None,
    backend: options.Backend = options.BackendChoice.auto,
    jobs: options.Jobs = None,
    cluster: batches.Cluster = None,
    as_json: options.Json = False,
    html: options.Html = None,
) -> None:
    """Check a game, learn to play it, and say whether it works, whether it is fair, and what to change."""
    from rulekit.analysis.playtest.bench import Bench, checked_effort
    from rulekit.cli.terminal.playtest import say_playtest
    from rulekit.engine.game import Game
    from rulekit.engine.rules import Setting
    from rulekit.testing.playtesting import Playtest

    batches.need_native("playtest", backend)
    amount, setting = checked_effort(effort), Setting(game, players, options.assignments(sets), by=by)
    with batches.reaching_cluster(), closing(Bench(seed, jobs, cluster)) as bench:
        test = Playtest(setting, bench, amount, bots, all_players)
        if html:
            check_target(html, setting.files.texts)
        status = batches.as_far_as_it_goes(test.run, "The report has what was found so far.")
    document = test.document()
    (say_json if as_json else say_playtest)(document)
    if html:
        from rulekit.report.playtest import playtest_page

        more = (
            ["--effort", effort] * (amount != 1) + ["--by", by or ""] * bool(by) + ["--bots", bots or ""] * bool(bots)
        )
        more += [*["--all-players"] * all_players, "--html", html.name]
        again = options.command_line("playtest", Game(test.rules), bench.seed, ["random"], *more)
        write_file(html, playtest_page(test.rules, document, again))
    raise typer.Exit(status or (FAULT if test.faults() else 0))
