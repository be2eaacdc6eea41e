"""Worker processes for the interpreter, whose threads could only take turns.

They are plain subprocesses that talk in pickles. `multiprocessing` would run the user's script again in each.
"""

import os
import pickle
import subprocess
import sys
from contextlib import suppress
from threading import Lock

from rulekit.analysis.workers.batches import Job, Played, Threads
from rulekit.analysis.workers.parcels import Parcel
from rulekit.bots.native import Line
from rulekit.diagnostics import RulesError
from rulekit.diagnostics.notices import notice


class Processes(Threads):
    """Each thread hands its batches to a process of its own."""

    seconds = 0.2

    def __init__(self, job: Job, jobs: int) -> None:
        super().__init__(job, jobs)
        self._parcel = Parcel.of(job, "interpreter")
        self._processes: dict[int, subprocess.Popen[bytes]] = {}
        self._lock = Lock()

    def play(self, thread: int, first: int, count: int, line: Line) -> Played:
        try:
            with self._lock:
                if thread not in self._processes and not line.stop:
                    self._processes[thread] = _start()
                process = self._processes[thread]
            assert process.stdin and process.stdout
            pickle.dump((self._parcel, first, count), process.stdin)
            process.stdin.flush()
            answer: Played | RulesError = pickle.load(process.stdout)
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            if line.stop:
                raise
            notice("A worker process was lost, so its games are played by the main one.")
            return self.job.play(first, count, line)
        if isinstance(answer, RulesError):
            raise answer
        return answer

    def close(self) -> None:
        super().close()
        with self._lock:
            for process in self._processes.values():
                process.kill()
            for process in self._processes.values():
                with suppress(OSError), process:
                    pass


def _start() -> "subprocess.Popen[bytes]":
    """A session of its own keeps Ctrl-C from the worker, which ends when its input does."""
    return subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env={**os.environ, "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
        start_new_session=True,
    )


def _serve() -> None:
    with suppress(EOFError, BrokenPipeError):
        while True:
            parcel, first, count = pickle.load(sys.stdin.buffer)
            try:
                answer = parcel.play(first, count, Line())
            except RulesError as error:
                answer = error
            pickle.dump(answer, sys.stdout.buffer)
            sys.stdout.buffer.flush()


if __name__ == "__main__":
    _serve()
