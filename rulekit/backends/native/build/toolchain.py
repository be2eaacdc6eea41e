"""Finds the C compilers, and runs one after another until one gives a library that loads."""

import _ctypes
import ctypes
import os
import platform
import shutil
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from itertools import takewhile
from pathlib import Path

from rulekit.backends.native.build.children import started
from rulekit.diagnostics.extras import how_to_install
from rulekit.diagnostics.notices import notice
from rulekit.diagnostics.shell import shell_line, shell_words

# Beyond this, the second level of optimisation would take longer than most runs save by it.
_MANY_STATEMENTS = 15_000
# Marks a source that loses by having neighbouring statements joined into vector instructions, as rules do.
SCALAR = "/* scalar code */"
_PADDING = "-mbranches-within-32B-boundaries"
_FLAGS = ("-std=gnu11", "-shared", "-fPIC", "-fvisibility=hidden", "-w")
# Seconds: for a build, for the work that zig does once on a machine, and until the user is told of that work.
_BUILD_SECONDS, _PREPARING_SECONDS, _SILENT_SECONDS = 180, 3600, 3

Command = tuple[str, ...]
# In this process: the compilers that failed where another worked, and those that are ready to build.
_failed: set[Command] = set()
_prepared: set[Command] = set()


class NativeUnavailable(Exception):
    """Native code cannot be built or loaded on this machine."""

    def __init__(self, why: str) -> None:
        super().__init__(f"{why}. For native speed, {_advice()}.")


class _Failed(Exception):
    """One compiler gave no library."""


def _advice() -> str:
    if os.environ.get("CC", "").strip():
        return f"correct CC, or unset it and {how_to_install('cc')}"
    if find_spec("ziglang"):
        return "install another C compiler, such as gcc or clang"
    return f"{how_to_install('cc')}, which brings a C compiler"


@cache
def _processor() -> dict[str, str]:
    """What Linux says of the first core of an x86 machine."""
    with suppress(OSError), open("/proc/cpuinfo", encoding="ascii", errors="replace") as lines:
        if platform.machine() == "x86_64":
            pairs = (line.partition(":") for line in takewhile(str.strip, lines))
            return {name.strip(): value.strip() for name, _, value in pairs}
    return {}


def _processor_flags() -> tuple[str, ...]:
    """The instructions for bit sets, if this processor has them. Flags are in the cache's key."""
    has_them = {"popcnt", "bmi1", "bmi2"} <= set(_processor().get("flags", "").split())
    return ("-mpopcnt", "-mbmi", "-mbmi2") if has_them else ()


def _pads_jumps(command: Command) -> bool:
    """On Intel's Skylake family, a jump that touches the end of a 32-byte block is slow. GNU's assembler can pad."""
    vendor, family, model = (_processor().get(name) for name in ("vendor_id", "cpu family", "model"))
    is_skylake = (vendor, family) == ("GenuineIntel", "6") and model in ("78", "85", "94", "142", "158", "165", "166")
    return is_skylake and "gcc" in Path(os.path.realpath(command[0])).name


@dataclass(frozen=True)
class Compiler:
    # Each one that was found, in the order in which they are tried.
    commands: tuple[Command, ...]
    # Changes when any of them does.
    stamp: str

    @property
    def command(self) -> Command:
        return self.commands[0]

    def flags(self, source: str) -> tuple[str, ...]:
        level = ["-O1", "-ftree-vectorize"] if source.count(";") > _MANY_STATEMENTS else ["-O2"]
        level += ["-fno-tree-slp-vectorize"] * (SCALAR in source)
        try:
            extra = shell_words(os.environ.get("RULEKIT_CFLAGS", ""))
        except ValueError:
            raise NativeUnavailable("RULEKIT_CFLAGS has a quote that is not closed") from None
        return *level, *_FLAGS, *_processor_flags(), *extra

    def build(self, source: Path, flags: tuple[str, ...], output: Path) -> None:
        reasons: dict[Command, str] = {}
        waiting = sorted(self.commands, key=_failed.__contains__)
        for command in waiting:
            try:
                _build(command, source, flags, output)
                if command != waiting[-1]:
                    _try_loading(output)
            except _Failed as failure:
                reasons[command] = f"The C compiler `{shell_line(command)}` {failure}"
                output.unlink(missing_ok=True)
            else:
                _failed.update(reasons)
                return
        raise NativeUnavailable(". ".join(reasons.values()))


def _build(command: Command, source: Path, flags: tuple[str, ...], output: Path) -> None:
    if "ziglang" in command or Path(command[0]).stem == "zig":
        command = *command, "-fbracket-depth=4096"
        if command not in _prepared:
            # A tiny file takes that work on itself, so that the limit on a build holds for the game alone.
            tiny = source.with_name("first.c")
            tiny.write_text("int first;\n", encoding="ascii")
            why = "Waiting for the C compiler. It prepares itself only once, which can take five minutes on Windows."
            _run((*command, *flags), tiny, tiny.with_suffix(".so"), _timeout(_PREPARING_SECONDS), why)
            _prepared.add(command)
    if _pads_jumps(command):
        try:
            return _run((*command, *flags, f"-Wa,{_PADDING}"), source, output, _timeout(_BUILD_SECONDS))
        except _Failed as failure:
            if _PADDING not in str(failure):  # an assembler from before 2020 does not know it
                raise
    return _run((*command, *flags), source, output, _timeout(_BUILD_SECONDS))


def _run(command: Command, source: Path, output: Path, seconds: float, why_slow: str = "") -> None:
    try:
        with started([*command, "-o", str(output), str(source), "-lm"], source.parent) as process:
            if why_slow and seconds > _SILENT_SECONDS:
                try:
                    process.communicate(timeout=_SILENT_SECONDS)
                except subprocess.TimeoutExpired:
                    notice(why_slow)
            said = process.communicate(timeout=seconds)[0].decode(errors="replace").strip()
    except subprocess.TimeoutExpired:
        raise _Failed(f"did not finish in {seconds:g} s") from None
    except OSError as error:
        raise _Failed(f"cannot be started: {error.strerror}") from None
    if process.returncode or not output.exists():
        reason = next((line for line in said.splitlines() if "error" in line), said.partition("\n")[0])[:300]
        raise _Failed("failed" + (f": {reason.rstrip('.')}" if reason else ""))


def _try_loading(library: Path) -> None:
    """A compiler for another processor, such as a 32-bit MinGW, ends well and is of no use."""
    try:
        handle = ctypes.CDLL(str(library))._handle  # noqa: SLF001
    except OSError:
        raise _Failed("wrote a library that cannot be loaded") from None
    getattr(_ctypes, "FreeLibrary" if os.name == "nt" else "dlclose")(handle)


def _timeout(default: float) -> float:
    with suppress(ValueError):
        if 0 < (seconds := float(os.environ.get("RULEKIT_CC_TIMEOUT") or default)) <= 86_400:
            return seconds
    raise NativeUnavailable("RULEKIT_CC_TIMEOUT must be a number of seconds, up to 86400")


def _stamp(path: str) -> str:
    status = os.stat(path)
    return f"{os.path.realpath(path)} {status.st_size} {status.st_mtime_ns}"


@cache
def _is_stand_in(path: str) -> bool:
    """On a Mac without developer tools, `/usr/bin/cc` only opens a window that offers to install them."""
    if platform.system() != "Darwin" or not path.startswith("/usr/bin/"):
        return False
    with suppress(OSError, subprocess.TimeoutExpired):
        return subprocess.run(["/usr/bin/xcode-select", "-p"], capture_output=True, timeout=10).returncode != 0
    return False


def find_compiler() -> Compiler:
    """`$CC` alone if it is set; otherwise `cc`, `gcc`, `clang` and the `ziglang` package."""
    if wanted := os.environ.get("CC", "").strip():
        name, arguments = wanted, list[str]()
        if not shutil.which(wanted):  # a path with spaces needs no quotes
            with suppress(ValueError):
                name, *arguments = shell_words(wanted)
        if path := shutil.which(name):
            return Compiler(((os.path.abspath(path), *arguments),), _stamp(path))
        raise NativeUnavailable(f"The C compiler `{wanted}`, which CC names, was not found")
    found: dict[str, Command] = {}
    for name in ("cc", "gcc", "clang"):
        if (path := shutil.which(name)) and not _is_stand_in(path):
            found.setdefault(_stamp(path), (os.path.abspath(path),))
    if (zig := find_spec("ziglang")) and zig.origin:
        found[_stamp(zig.origin)] = sys.executable, "-m", "ziglang", "cc", "-mcpu=baseline"
    if not found:
        raise NativeUnavailable("No C compiler was found")
    return Compiler(tuple(found.values()), "\n".join(found))
