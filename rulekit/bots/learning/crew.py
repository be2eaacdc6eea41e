"""Runs jobs side by side. They spend their time in native code, so threads are enough."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from threading import Semaphore, Thread
from typing import TypeVar

T = TypeVar("T")


def all_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def side_by_side(work: Sequence[Callable[[], T]], jobs: int, tick: Callable[[], None]) -> list[T]:
    """Calls `tick` now and then while it waits. The threads are daemons, so Ctrl-C need not wait for them."""
    futures, free = [Future[T]() for _ in work], Semaphore(jobs)

    def do(job: Callable[[], T], future: Future[T]) -> None:
        with free:
            try:
                future.set_result(job())
            except Exception as error:
                future.set_exception(error)

    for pair in zip(work, futures, strict=True):
        Thread(target=do, args=pair, daemon=True).start()
    while wait(futures, 0.1).not_done:
        tick()
    return [future.result() for future in futures]
