"""A progress bar on standard error, where that is a terminal."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from rulekit.diagnostics.wording import printable

_outer = ContextVar[Callable[[float], None] | None]("outer", default=None)


@contextmanager
def reporting_to(advance: Callable[[float], None]) -> Iterator[None]:
    """Within the block, work shows no bar of its own. It gives `advance` the share of it that is done."""
    token = _outer.set(advance)
    try:
        yield
    finally:
        _outer.reset(token)


@contextmanager
def progress_bar(label: str, total: int) -> Iterator[Callable[[int], None]]:
    """Gives a function that takes how much is done."""
    if outer := _outer.get():
        yield lambda done: outer(done / total)
        return
    if not sys.stderr.isatty():
        yield lambda done: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(printable(label), total=total)
        yield lambda done: bar.update(task, completed=done)
