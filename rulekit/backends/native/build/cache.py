"""The build cache: a folder private to the user, with one library for each program, compiler and machine.

A library's name holds a digest of its bytes, which is checked before loading: a damaged library would kill the process.
Files are built elsewhere and renamed into place, so several processes can fill one cache.
"""

import atexit
import os
import platform
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path

from rulekit.backends.native.build.toolchain import NativeUnavailable, find_compiler
from rulekit.diagnostics.notices import notice

_MOST_FILES = 500


def _wanted_folder() -> Path:
    if chosen := os.environ.get("RULEKIT_CACHE"):
        return Path(chosen).absolute()
    base = os.environ.get("LOCALAPPDATA" if sys.platform == "win32" else "XDG_CACHE_HOME")
    return Path(base or os.path.expanduser("~/.cache")).absolute() / "rulekit"


@cache
def _stand_in(wanted: Path, why: str) -> Path:
    try:
        folder = tempfile.mkdtemp(prefix="rulekit-")
    except OSError as error:
        raise NativeUnavailable(f"There is no folder to build in: {error.strerror}") from None
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    notice(f"The build cache {wanted} {why}, so a temporary folder stands in. Set RULEKIT_CACHE to a private folder.")
    return Path(folder)


def _folder() -> Path:
    wanted = _wanted_folder()
    try:
        wanted.mkdir(mode=0o700, parents=True, exist_ok=True)
        status = wanted.stat()
    except OSError:
        return _stand_in(wanted, "cannot be made")
    if sys.platform != "win32" and (status.st_uid != os.getuid() or status.st_mode & 0o022):
        return _stand_in(wanted, "can be changed by other users")
    return wanted if status.st_mode & 0o200 and os.access(wanted, os.W_OK) else _stand_in(wanted, "is read-only")


def _digest(data: bytes) -> str:
    return sha256(data).hexdigest()[:32]


@cache
def _own_digest() -> str:
    """Stands for all the code that turns a program into a library."""
    root = Path(__file__).parents[3]
    paths = sorted(path for package in ("backends", "ir") for path in (root / package).rglob("*.*"))
    return _digest(b"\0".join(path.read_bytes() for path in paths if path.suffix in (".py", ".c", ".h")))


def library_for(source: str) -> Path:
    """The path of a sound library for this source, which is built if need be."""
    return library_named(source, lambda: source)


def library_named(name: str, write: Callable[[], str]) -> Path:
    """Like `library_for`, but the source is only written if no library of this name is kept."""
    compiler, folder = find_compiler(), _folder()
    tools = [_own_digest(), *compiler.command, *compiler.flags(""), compiler.stamp, sys.platform, platform.machine()]
    key = _digest("\0".join([name, *tools]).encode())
    for path in folder.glob(f"{key}-*.so"):
        with suppress(OSError):
            if path.stem == f"{key}-{_digest(path.read_bytes())}":
                os.utime(path)
                return path
            path.unlink()
    source = write()

    def build(folder: Path) -> Path:
        with tempfile.TemporaryDirectory(prefix="build-", dir=folder) as workshop:
            text, output = Path(workshop, "rules.c"), Path(workshop, "rules.so")
            text.write_text(source, encoding="utf-8")
            compiler.build(text, compiler.flags(source), output)
            return output.replace(folder / f"{key}-{_digest(output.read_bytes())}.so")

    _trim(folder)
    with suppress(OSError):
        return build(folder)
    try:
        return build(_stand_in(folder, "cannot be written to"))
    except OSError as error:
        raise NativeUnavailable(f"The library cannot be written: {error.strerror}") from None


def _trim(folder: Path) -> None:
    """Removes the libraries that were used longest ago, once there are many. One used in the last hour stays."""
    with suppress(OSError):
        libraries = sorted(folder.glob(f"{'[0-9a-f]' * 32}-*.so"), key=lambda path: path.stat().st_mtime)
        for path in libraries[:-_MOST_FILES]:
            if path.stat().st_mtime < time.time() - 3600:
                path.unlink()
