"""What to say when an optional library is not installed."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from rulekit.diagnostics.shell import shell_line

# A module that each extra brings.
_EXTRAS = {"cc": "ziglang", "dask": "distributed", "lsp": "pygls", "openspiel": "pyspiel", "pettingzoo": "pettingzoo"}


class MissingExtra(ModuleNotFoundError):
    """An optional library is needed, and is not installed."""


def how_to_install(extra: str) -> str:
    """The command that adds an extra to this very installation, with the tool that made it."""
    home, installer, origin = Path(sys.prefix), _record("INSTALLER").strip(), _origin()
    extras = [extra]
    if (home / "uv-receipt.toml").exists() or (home / "pipx_metadata.json").exists():
        tool = ["uv", "tool"] if (home / "uv-receipt.toml").exists() else ["pipx"]
        words = [*tool, "install", "--force"]
        # These tools may make the environment anew, with only the extras that are named.
        extras = [name for name, module in _EXTRAS.items() if name == extra or _is_installed(module)]
    elif installer == "uv":
        words = ["uv", "pip", "install", "--python", sys.executable]
    else:
        words = [sys.executable, "-m", "pip", "install"]
    if origin.get("dir_info", {}).get("editable"):
        words.append("--editable")
    source, named = _source(origin), f"[{','.join(extras)}]"
    wanted = f"rulekit-games{named} @ {source}" if source and "://" in source else f"{source or '.'}{named}"
    return f"run `{shell_line([*words, wanted])}`" + ("" if source else " in rulekit's folder")


def _record(name: str) -> str:
    from importlib.metadata import PackageNotFoundError, distribution

    try:
        return distribution("rulekit-games").read_text(name) or ""
    except PackageNotFoundError:
        return ""


def _origin() -> dict[str, Any]:
    """Where the installer says that rulekit came from."""
    try:
        return dict(json.loads(_record("direct_url.json")))
    except (ValueError, TypeError):
        return {}


def _source(origin: dict[str, Any]) -> str | None:
    """The address, or the path if it is still there. The bare name could fetch somebody else's package."""
    from urllib.request import url2pathname

    url: str = origin.get("url", "")
    if "vcs_info" in origin:
        return f"{origin['vcs_info']['vcs']}+{url}@{origin['vcs_info']['commit_id']}"
    if not url.startswith("file://"):
        return url or None
    path = url2pathname(url.removeprefix("file://"))
    return path if Path(path).exists() else None


def _is_installed(module: str) -> bool:
    try:
        return find_spec(module) is not None
    except ValueError:
        return False


@contextmanager
def needing(extra: str, what: str) -> Iterator[None]:
    """Around the imports that `what` needs: turns a missing module into one line on how to get it."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingExtra(f"{what} needs the extra `{extra}`: {how_to_install(extra)}.", name=error.name) from None
