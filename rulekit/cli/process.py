"""The standard streams and the signals of the command's process, made to behave alike on every system."""

import errno
import io
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, TextIO

# How long a process that is told to end may take to tidy up.
_GRACE_SECONDS = 10


def reader_has_gone(error: OSError) -> bool:
    """Whether a write failed because the other end of a pipe is closed, which Windows calls an invalid argument."""
    return isinstance(error, BrokenPipeError) or (sys.platform == "win32" and error.errno == errno.EINVAL)


class _Outlet(io.FileIO):
    """Drops what nobody reads any more, as after `| head`. The command still writes its files and gives its status."""

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if not reader_has_gone(error):
                raise
        if self.fileno() == 1:
            # Nobody sees a question now, so none waits for an answer.
            with open(os.devnull) as nothing:
                os.dup2(nothing.fileno(), 0)
        return len(data)


def prepare_streams() -> None:
    """Files and pipes get UTF-8. A terminal keeps its own encoding."""
    for name in ("stdin", "stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:  # the caller has closed it
            setattr(sys, name, open(os.devnull, "r" if name == "stdin" else "w", encoding="utf-8"))  # noqa: SIM115
        elif stream is not getattr(sys, f"__{name}__"):
            continue
        elif stream.isatty():
            stream.reconfigure(errors="backslashreplace")
            if name != "stdin":
                _takes_codes(stream)
        elif name == "stdin":
            stream.reconfigure(encoding="utf-8-sig", errors="backslashreplace")
        else:
            outlet = io.BufferedWriter(_Outlet(stream.fileno(), "w", closefd=False))
            by_line = stream.line_buffering or stream.write_through
            setattr(sys, name, io.TextIOWrapper(outlet, "utf-8", "backslashreplace", line_buffering=by_line))


def in_color(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and _takes_codes(stream)


def _takes_codes(terminal: TextIO) -> bool:
    """A Windows console prints the codes for colours as text, until it is told to obey them."""
    if sys.platform == "win32":
        import ctypes
        import msvcrt

        kernel, mode = ctypes.windll.kernel32, ctypes.c_uint32()
        console = ctypes.c_void_p(msvcrt.get_osfhandle(terminal.fileno()))
        obey_codes = 0x0001 | 0x0004  # ENABLE_PROCESSED_OUTPUT, ENABLE_VIRTUAL_TERMINAL_PROCESSING
        is_console = kernel.GetConsoleMode(console, ctypes.byref(mode))
        return bool(is_console and kernel.SetConsoleMode(console, mode.value | obey_codes))
    return True


@contextmanager
def tidy_ending() -> Iterator[None]:
    """`kill`, or a closed terminal, unwinds the command, which removes its part files and stops its compiler."""
    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]
    if threading.current_thread() is not threading.main_thread():
        numbers = []
    # What the caller has us ignore, as `nohup` does, stays ignored.
    numbers = [number for number in numbers if signal.getsignal(number) == signal.SIG_DFL]

    def end(number: int, _: object) -> None:
        # `timeout` and a closing terminal each send their signal twice.
        for each in numbers:
            signal.signal(each, signal.SIG_IGN)
        numbers.clear()
        with suppress(AttributeError):
            signal.alarm(_GRACE_SECONDS)
        raise SystemExit(128 + number)

    for number in numbers:
        signal.signal(number, end)
    try:
        yield
    finally:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)
