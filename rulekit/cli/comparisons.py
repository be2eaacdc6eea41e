"""What `compare` and `sweep` share: playing the runs, and writing the result."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rulekit.cli import batches
from rulekit.cli.output import (
    FAULT,
    remark,
    say_json,
    write_file,
)
from rulekit.diagnostics.shell import shell_line

if TYPE_CHECKING:
    from rulekit.analysis.compare.comparison import Comparison
    from rulekit.engine.game import Game

MOST_RUNS = 50

Csv = Annotated[
    Path | None, typer.Option("--csv", metavar="FILE", help="Write one row a game and run.", readable=False)
]


def prepare(
    sides: "list[tuple[str, Game]]",
    over: str | None,
    games: int,
    seed: int | None,
    bots: str,
    rotate: bool,
    jobs: int | None,
    cluster: str | None,
) -> "Comparison":
    from rulekit.analysis.compare.comparison import Comparison
    from rulekit.analysis.simulate.simulation import Run
    from rulekit.analysis.workers.batches import all_cores
    from rulekit.engine.seeds import settle

    # The runs play at the same time. Each gets twice its share of the cores, since some are slower than others.
    jobs, seed = jobs or all_cores(), settle(seed)
    each = min(jobs, -(-2 * jobs // len(sides)))
    runs = [Run(game, games, seed, bots, each, rotate, cluster) for _, game in sides]
    return Comparison(runs, [label for label, _ in sides], over)


def shared_words(players: int | None, sets: list[str] | None, bots: str, rotate: bool) -> list[str]:
    """The options that a page needs to make itself again."""
    words = ["--players", str(players)] if players else []
    words += [word for text in sets or () for word in ("--set", text)]
    return words + ["--bots", bots] * (bots != "random") + ["--rotate"] * rotate


def conduct(comparison: "Comparison", words: list[str], as_json: bool, csv: Path | None, html: Path | None) -> None:
    """Plays and reports, and ends the command. `words` are its name and arguments."""
    from rulekit.analysis.compare.paired_rows import PairedRowWriter

    runs, labels = comparison.runs, comparison.labels
    for run in runs:
        batches.check_paths(run, csv, html)
    work = batches.Work(
        "Comparing",
        runs[0].games,
        comparison.play(),
        lambda: comparison.played,
        lambda file: PairedRowWriter(runs, labels, file).add,
    )
    status = batches.play(work, csv)
    _say_results(comparison, as_json)
    _write_page(comparison, words, html)
    raise typer.Exit(status or (FAULT if any(run.first_fault() for run in runs) else 0))


def _say_results(comparison: "Comparison", as_json: bool) -> None:
    from rulekit.cli.terminal.comparison import say_comparison

    (say_json if as_json else say_comparison)(comparison.document())
    for label, run in zip(comparison.labels, comparison.runs, strict=True):
        batches.show_fault(run, label)


def _write_page(comparison: "Comparison", words: list[str], path: Path | None) -> None:
    first = comparison.runs[0]
    if path and comparison.played < first.games:
        remark(f"`{path}` was not written, since the runs did not finish.")
    elif path:
        from rulekit.report.comparison import comparison_page

        again = shell_line(["rulekit", *words, "--seed", str(first.seed), "-n", str(first.games), "--html", path.name])
        write_file(path, comparison_page(comparison.runs, comparison.labels, comparison.document(), again))
