"""rulekit inside other tools: PettingZoo, OpenSpiel, editors and pre-commit."""

from importlib import import_module
from types import ModuleType


def __getattr__(name: str) -> ModuleType:
    # Some need an extra, so each is imported when it is first used.
    if name not in ("batched", "openspiel", "pettingzoo"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return import_module(f"{__name__}.{name}")
