"""Finds a C compiler and runs it."""

import os
import platform
import shlex
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from rulekit.diagnostics.extras import how_to_install

HOW_TO_GET_SPEED = f"For native speed, install a C compiler such as gcc or clang, or {how_to_install('cc')}."
# Beyond this, the second level of optimisation would take longer than most runs save by it.
_MANY_STATEMENTS = 15_000
_FLAGS = ("-std=gnu11", "-shared", "-fPIC", "-fvisibility=hidden", "-w")


class NativeUnavailable(Exception):
    """Native code cannot be built or loaded on this machine."""

    def __init__(self, why: str) -> None:
        super().__init__(f"{why}. {HOW_TO_GET_SPEED}")


@cache
def _processor_flags() -> tuple[str, ...]:
    """The instructions for bit sets, where Linux says that this processor has them. Flags are in the cache's key."""
    with suppress(OSError), open("/proc/cpuinfo", encoding="ascii", errors="replace") as lines:
        found = next((line for line in lines if line.startswith("flags")), "").split()
        if platform.machine() == "x86_64" and {"popcnt", "bmi1", "bmi2"} <= set(found):
            return "-mpopcnt", "-mbmi", "-mbmi2"
    return ()


@dataclass(frozen=True)
class Compiler:
    command: tuple[str, ...]
    # Changes when the compiler does.
    stamp: str

    def flags(self, source: str) -> tuple[str, ...]:
        level = ["-O1", "-ftree-vectorize"] if source.count(";") > _MANY_STATEMENTS else ["-O2"]
        try:
            extra = tuple(shlex.split(os.environ.get("RULEKIT_CFLAGS", "")))
        except ValueError:
            raise NativeUnavailable("RULEKIT_CFLAGS has a quote that is not closed") from None
        depth = ["-fbracket-depth=4096"] if "ziglang" in self.command else []
        return *level, *_FLAGS, *depth, *_processor_flags(), *extra

    def build(self, source: Path, flags: tuple[str, ...], output: Path) -> None:
        name, seconds = shlex.join(self.command), _timeout()
        try:
            process = subprocess.Popen(
                [*self.command, *flags, "-o", str(output), str(source), "-lm"],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                cwd=source.parent,
                start_new_session=True,
            )
        except OSError as error:
            raise NativeUnavailable(f"The C compiler `{name}` cannot be started: {error.strerror}") from None
        with process:
            try:
                said = process.communicate(timeout=seconds)[0].decode(errors="replace").strip()
            except subprocess.TimeoutExpired:
                raise NativeUnavailable(f"The C compiler `{name}` did not finish in {seconds:g} s") from None
            finally:
                if process.returncode is None:
                    _kill(process)
        if process.returncode or not output.exists():
            reason = next((line for line in said.splitlines() if "error" in line), said.partition("\n")[0])[:300]
            raise NativeUnavailable(f"The C compiler `{name}` failed" + (f": {reason}" if reason else ""))


def _timeout() -> float:
    with suppress(ValueError):
        if 0 < (seconds := float(os.environ.get("RULEKIT_CC_TIMEOUT") or 180)) <= 86_400:
            return seconds
    raise NativeUnavailable("RULEKIT_CC_TIMEOUT must be a number of seconds, up to 86400")


def _kill(process: "subprocess.Popen[bytes]") -> None:
    """Ends a compiler, with the programs that it started."""
    with suppress(OSError, AttributeError):
        os.killpg(process.pid, signal.SIGKILL)
    process.kill()


def _stamp(path: str) -> str:
    status = os.stat(path)
    return f"{os.path.realpath(path)} {status.st_size} {status.st_mtime_ns}"


def find_compiler() -> Compiler:
    """`$CC` if it is set; otherwise `cc`, `gcc`, `clang`, or the `ziglang` package."""
    if wanted := os.environ.get("CC", "").strip():
        try:
            name, *arguments = shlex.split(wanted)
        except ValueError:
            name, arguments = wanted, []
        if path := shutil.which(name):
            return Compiler((os.path.abspath(path), *arguments), _stamp(path))
        raise NativeUnavailable(f"The C compiler `{wanted}`, which CC names, was not found")
    for name in ("cc", "gcc", "clang"):
        if path := shutil.which(name):
            return Compiler((os.path.abspath(path),), _stamp(path))
    if (zig := find_spec("ziglang")) and zig.origin:
        return Compiler((sys.executable, "-m", "ziglang", "cc", "-mcpu=baseline"), _stamp(zig.origin))
    raise NativeUnavailable("No C compiler was found")
