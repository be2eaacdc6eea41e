"""`rulekit simulate`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rulekit.cli import batches, options
from rulekit.cli.output import (
    FAULT,
    INTERRUPTED,
    remark,
    say_json,
    write_file,
)
from rulekit.engine.access import rules_of

if TYPE_CHECKING:
    from rulekit.analysis.simulate.simulation import Run


_Csv = Annotated[Path | None, typer.Option("--csv", metavar="FILE", help="Write one row a game.", readable=False)]
_Profile = Annotated[bool, typer.Option("--profile", help="Show the lines in which random play spends its time.")]


def command(
    game: options.GameName,
    games: options.Games = 10_000,
    players: options.Players = None,
    seed: options.Seed = None,
    sets: options.Sets = None,
    bots: options.BotNames = "random",
    rotate: options.Rotate = False,
    by: batches.By = None,
    backend: options.Backend = options.BackendChoice.auto,
    jobs: options.Jobs = None,
    cluster: batches.Cluster = None,
    as_json: options.Json = False,
    csv: _Csv = None,
    html: options.Html = None,
    profile: _Profile = False,
) -> None:
    """Play many games with the bots of your choice, and give their statistics."""
    from rulekit.analysis.simulate.rows import RowWriter
    from rulekit.analysis.simulate.simulation import Run, grouped

    run = Run(grouped(options.open_game(game, players, sets, backend), by), games, seed, bots, jobs, rotate, cluster)
    batches.check_paths(run, csv, html)
    totals = run.play(rows=bool(csv))
    work = batches.Work(run.game.name, games, totals, lambda: run.played, lambda file: RowWriter(run.lineup, file).add)
    try:
        status = batches.play(work, csv)
    except typer.Exit as early:
        if as_json and early.exit_code == INTERRUPTED:
            say_json(run.document())
        raise
    _say_results(run, as_json, profile and not status)
    _write_page(run, html)
    raise typer.Exit(status or (FAULT if run.first_fault() else 0))


def _say_results(run: "Run", as_json: bool, profile: bool) -> None:
    from rulekit.cli.terminal.profile import measured, say_profile
    from rulekit.cli.terminal.statistics import say_statistics
    from rulekit.engine.access import rules_of

    if not as_json:
        say_statistics(run.document())
    lines = measured(rules_of(run.game).program, run.seed) if profile else None
    if as_json:
        say_json(run.document() | ({"profile": lines} if lines else {}))
    elif lines:
        say_profile(lines)
    batches.show_fault(run)


def _write_page(run: "Run", path: Path | None) -> None:
    if path and run.played < run.games:
        remark(f"`{path}` was not written, since the run did not finish.")
    elif path:
        from rulekit.report.simulation import simulation_page

        by = rules_of(run.game).setting.by
        more = [
            "-n",
            str(run.games),
            *["--rotate"] * run.lineup.rotate,
            *(["--by", by] if by else []),
            "--html",
            path.name,
        ]
        again = options.command_line("simulate", run.game, run.seed, run.lineup.names, *more)
        write_file(path, simulation_page(run, again))
