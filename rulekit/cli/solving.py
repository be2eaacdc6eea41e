"""What `solve` and `count` share."""

import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

from rulekit.cli.output import INTERRUPTED, USAGE, Failure

MaxPositions = Annotated[
    int | None,
    typer.Option(
        "--max-positions",
        metavar="N",
        min=1,
        max=10**9,
        help="Give up beyond this many positions. By default 5 million; fewer if large, or in the interpreter.",
    ),
]


@contextmanager
def working() -> Iterator[Callable[[str, int, int], None]]:
    """Shows the progress of exact work on a terminal, and turns a refusal into an error."""
    from rulekit.analysis.solve import Unsolvable

    try:
        if not sys.stderr.isatty():
            yield lambda doing, done, total: None
            return
        from rich.console import Console
        from rich.progress import BarColumn, Progress, TextColumn

        columns = TextColumn("{task.description}"), BarColumn(), TextColumn("{task.completed:,} of {task.total:,}")
        with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
            task = bar.add_task("Compiling", total=1)
            yield lambda doing, done, total: bar.update(task, description=doing, completed=done, total=total)
    except Unsolvable as refusal:
        raise Failure(USAGE, str(refusal)) from None
    except KeyboardInterrupt:
        # scipy cannot be stopped in a factorisation, and Python would wait for its thread to finish.
        if any(not thread.daemon and thread is not threading.main_thread() for thread in threading.enumerate()):
            sys.stderr.flush()
            os._exit(INTERRUPTED)
        raise
