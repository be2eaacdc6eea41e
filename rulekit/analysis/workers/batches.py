"""Shares the games of a run among workers, and hands back their totals in the order of the games."""

import os
import time
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Generator
from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial
from queue import SimpleQueue
from threading import Thread

from rulekit.backends.machine import ERROR, WON, Totals, column_count
from rulekit.bots.lineup import Lineup
from rulekit.bots.native import Line
from rulekit.bots.seating import seats_by_bot
from rulekit.ir.program import Program

# Bounds on a batch, which keep memory constant: in games, and in the numbers of its rows.
_MOST_GAMES, _MOST_NUMBERS = 1_000_000, 250_000


def all_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@dataclass
class Played:
    """One batch. In `by_bot`, which only a rotating lineup has, the bots stand where `totals` has the seats."""

    totals: Totals
    by_bot: Totals | None
    seconds: float
    backend: str


@dataclass
class Job:
    """The games of one run, any range of which can be played, as often as need be."""

    lineup: Lineup
    seed: int
    rows: bool

    @property
    def most(self) -> int:
        """The games in the largest batch."""
        width = 2 + column_count(self.lineup.rules.program)
        return max(_MOST_NUMBERS // width, 1) if self.rows or self.lineup.rotate else _MOST_GAMES

    def play(self, first: int, count: int, line: Line) -> Played:
        began, lineup = time.perf_counter(), self.lineup
        totals = lineup.play(self.seed, first, count, self.rows or lineup.rotate, line)
        by_bot = _by_bot(lineup.rules.program, first, totals) if lineup.rotate else None
        if not self.rows:
            del totals.rows[:]
        return Played(totals, by_bot, time.perf_counter() - began, lineup.rules.backend.name)


def _by_bot(program: Program, first: int, totals: Totals) -> Totals:
    """The wins and payoffs of each bot, from the rows of a batch."""
    import numpy as np

    found, players, counted = Totals.empty(program), program.players, program.counters.size
    table = np.frombuffer(totals.rows, dtype=np.intc).reshape(-1, 2 + column_count(program))
    sound = np.flatnonzero(table[:, 0] != ERROR)
    alone, winners = table[sound, 0] == WON, table[sound, 1]
    for bot, seats in enumerate(seats_by_bot(players, first, len(table))[sound].T):
        won = (winners >> seats & 1).astype(bool)
        found.wins[bot], found.shared[bot] = int((won & alone).sum()), int((won & ~alone).sum())
        if program.payoffs and len(sound):
            column = counted + bot
            values, times = (part.tolist() for part in np.unique(table[sound, 2 + counted + seats], return_counts=True))
            found.sums[column] = sum(value * n for value, n in zip(values, times, strict=True))
            found.squares[column] = sum(value * value * n for value, n in zip(values, times, strict=True))
            found.lowest[column], found.highest[column] = values[0], values[-1]
    return found


class Workers(ABC):
    """Something that plays batches. `jobs` is how many it plays at once."""

    jobs = 1
    # A batch takes about this long, so that a progress bar moves, and Ctrl-C loses little.
    seconds = 0.05

    def __init__(self, job: Job) -> None:
        self.job = job

    @abstractmethod
    def submit(self, first: int, count: int) -> Callable[[], Played]:
        """Asks for a batch, and gives a function that waits for it."""

    @abstractmethod
    def close(self) -> None:
        """Gives up what is left, and does not wait for it."""


class Here(Workers):
    """The caller's own thread, which is where bots in Python run."""

    def submit(self, first: int, count: int) -> Callable[[], Played]:
        return partial(self.job.play, first, count, Line())

    def close(self) -> None:
        pass


class Threads(Workers):
    """Daemon threads, since a pool of the standard library would hold up the exit for a batch that is under way."""

    def __init__(self, job: Job, jobs: int) -> None:
        super().__init__(job)
        self.jobs = jobs
        self._queue = SimpleQueue[tuple[int, int, Line, Future[Played]] | None]()
        self._lines: dict[int, Line] = {}
        self._threads = 0

    def submit(self, first: int, count: int) -> Callable[[], Played]:
        future, self._lines[first] = Future[Played](), Line()
        self._queue.put((first, count, self._lines[first], future))
        if self._threads < self.jobs:
            Thread(target=self._serve, args=(self._threads,), daemon=True).start()
            self._threads += 1
        return future.result

    def play(self, thread: int, first: int, count: int, line: Line) -> Played:
        return self.job.play(first, count, line)

    def _serve(self, thread: int) -> None:
        while task := self._queue.get():
            first, count, line, future = task
            try:
                if not line.stop:
                    future.set_result(self.play(thread, first, count, line))
            except Exception as error:
                future.set_exception(error)
            del self._lines[first]

    def close(self) -> None:
        for line in list(self._lines.values()):
            line.stop = 1
        for _ in range(self._threads + 1):
            self._queue.put(None)


def in_batches(workers: Workers, first: int, games: int) -> Generator[Played, None, None]:
    """Consecutive batches that cover the games from `first` up to `games`. It closes the workers."""
    waiting, size = deque[tuple[int, Callable[[], Played]]](), 1
    try:
        while first < games or waiting:
            # Several batches wait for each worker, so that none idles behind a slow one.
            while first < games and len(waiting) < (4 * workers.jobs if workers.jobs > 1 else 2):
                count = max(min(size, workers.job.most, -((first - games) // workers.jobs)), 1)
                waiting.append((count, workers.submit(first, count)))
                first += count
            count, wait = waiting.popleft()
            played = wait()
            size = int(min(count * workers.seconds / max(played.seconds, 1e-9), 8 * size, 64 * count)) or 1
            yield played
    finally:
        workers.close()
