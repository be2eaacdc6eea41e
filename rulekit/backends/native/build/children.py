"""Runs a program so that neither it nor any program that it starts outlives the wait for it."""

import atexit
import ctypes
import os
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

_running: set[Callable[[], None]] = set()


@atexit.register
def _end_all() -> None:
    """A thread that waits for a program is not unwound when Python exits."""
    for end in list(_running):
        end()


@contextmanager
def started(command: Sequence[str], folder: Path) -> Iterator["subprocess.Popen[bytes]"]:
    """The program, at work in a folder that also takes its temporary files. Raises `OSError` if it cannot start."""
    process = subprocess.Popen(
        command,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        cwd=folder,
        env={**os.environ, "TMPDIR": str(folder)},
        start_new_session=True,
    )
    with process, _family(process.pid) as end:
        _running.add(end)
        try:
            yield process
        finally:
            _running.discard(end)
            if process.returncode is None:
                end()
                process.kill()


if sys.platform == "win32":

    @contextmanager
    def _family(pid: int) -> Iterator[Callable[[], None]]:
        """A job object holds the process and all that it starts."""
        kernel = ctypes.WinDLL("kernel32")
        kernel.CreateJobObjectW.restype = kernel.OpenProcess.restype = ctypes.c_void_p
        job = ctypes.c_void_p(kernel.CreateJobObjectW(None, None))
        member = ctypes.c_void_p(kernel.OpenProcess(0x0100 | 0x0001, False, pid))  # SET_QUOTA, TERMINATE
        kernel.AssignProcessToJobObject(job, member)
        try:
            yield partial(kernel.TerminateJobObject, job, 1)
        finally:
            kernel.CloseHandle(member)
            kernel.CloseHandle(job)

else:

    @contextmanager
    def _family(pid: int) -> Iterator[Callable[[], None]]:
        def end() -> None:
            with suppress(OSError):
                os.killpg(pid, signal.SIGKILL)

        yield end
