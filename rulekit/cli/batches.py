"""What the commands that play many games share: their options, and losing none of the work."""

import logging
import os
import signal
import sys
import threading
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Generic, TextIO, TypeVar

import typer

from rulekit.cli import options
from rulekit.cli.output import (
    INTERRUPTED,
    NO_MEANS,
    USAGE,
    Failure,
    check_target,
    complain,
    remark,
    show_diagnostics,
    writing,
)
from rulekit.diagnostics.progress import progress_bar
from rulekit.engine.access import rules_of

if TYPE_CHECKING:
    from rulekit.analysis.simulate.simulation import Run

Batch = TypeVar("Batch")


def _hush_dask(address: str | None) -> str | None:
    """Dask logs tracebacks when a connection breaks, which the command puts into one sentence."""
    if address:
        logging.disable()
    return address


Cluster = Annotated[
    str | None,
    typer.Option(
        "--cluster", metavar="ADDRESS", help="Play on the workers of this Dask scheduler.", callback=_hush_dask
    ),
]
By = Annotated[
    str | None, typer.Option("--by", metavar="EXPR", help="Group the players by a value, such as `me.faction`.")
]
Effort = Annotated[
    str, typer.Option("--effort", metavar="X", help="`quick`, `deep` or a number. Time grows in step with it.")
]


def need_native(command: str, backend: options.BackendChoice) -> None:
    if backend == "interpreter":
        raise Failure(NO_MEANS, f"`{command}` plays in native code only. Leave out `--backend interpreter`.")


@contextmanager
def reaching_cluster() -> Iterator[None]:
    from rulekit.analysis.workers.cluster import ClusterError

    try:
        yield
    except ClusterError as error:
        raise Failure(NO_MEANS, str(error)) from None


def as_far_as_it_goes(work: Callable[[], None], comfort: str) -> int:
    """Gives the exit status of work that keeps its results if Ctrl-C or a lost cluster ends it."""
    from rulekit.analysis.workers.cluster import ClusterError

    try:
        work()
    except KeyboardInterrupt:
        remark(f"Interrupted. {comfort}")
        return INTERRUPTED
    except ClusterError as error:
        complain(f"{error} {comfort}")
        return NO_MEANS
    return 0


@dataclass
class Work(Generic[Batch]):
    """`played` counts the games that `batches` has handed out. `writer` gives what adds a batch to a CSV file."""

    label: str
    games: int
    batches: Generator[Batch, None, None]
    played: Callable[[], int]
    writer: Callable[[TextIO], Callable[[Batch], None]]


def check_paths(run: "Run", *given: Path | None) -> None:
    """Finds a slip before the games are played, and not after."""
    paths = [path for path in given if path]
    for path in paths:
        check_target(path, rules_of(run.game).setting.files.texts)
    if len(set(map(os.path.realpath, paths))) < len(paths):
        raise Failure(USAGE, "`--csv` and `--html` name the same file. Give each its own.")


def play(work: Work[Batch], csv: Path | None) -> int:
    """Plays as far as it can, and gives the exit status. Whatever happens, the games that were played are kept."""
    from rulekit.analysis.workers.cluster import ClusterError

    status = 0

    def keep_playing(write: Callable[[Batch], None] | None) -> None:
        nonlocal status
        try:
            for batch in work.batches:
                if write:
                    with _undisturbed():
                        write(batch)
                advance(work.played())
        except KeyboardInterrupt:
            remark(f"Interrupted after {work.played():,} of {work.games:,} games.")
            status = INTERRUPTED
        except ClusterError as error:
            played = work.played()
            complain(f"{error} It had played {played:,} of {work.games:,} games." if played else str(error))
            status = NO_MEANS
        if status and not work.played():  # with nothing to show, an earlier file stays too
            raise typer.Exit(status)

    with progress_bar(work.label, work.games) as advance, closing(work.batches):
        if not csv:
            keep_playing(None)
            return status
        try:
            with writing(csv) as file:
                keep_playing(work.writer(file))
        except BrokenPipeError:  # the rows go to a reader that has seen enough
            if not work.played():
                raise
        except Failure as failure:
            complain(str(failure))
            if not status:
                keep_playing(None)
            return status or failure.status
    return status


@contextmanager
def _undisturbed() -> Iterator[None]:
    """Holds back one Ctrl-C until the block is done, so that the file has the games of the statistics."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    pressed = False

    def hold(*_: object) -> None:
        nonlocal pressed
        pressed = True
        signal.signal(signal.SIGINT, before)

    before = signal.getsignal(signal.SIGINT)
    try:
        signal.signal(signal.SIGINT, hold)
        yield
    finally:
        signal.signal(signal.SIGINT, before)
    if pressed:
        signal.raise_signal(signal.SIGINT)


def show_fault(run: "Run", label: str | None = None) -> None:
    """The first game with a fault, if there is one, and the command that plays it again."""
    if found := run.first_fault():
        index, fault = found
        show_diagnostics([fault], sys.stderr)
        again = options.command_line("run", run.game, run.seed, run.lineup.seated(index), "--index", str(index))
        remark(f"This happened in game {index}{f' of {label}' if label else ''}. To see it: {again}")
