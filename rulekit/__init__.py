"""A rules engine for board and card games. The names in `__all__` are the public interface; the rest is private."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rulekit.analysis.simulate.simulation import simulate
    from rulekit.analysis.training import train
    from rulekit.analysis.tune.tuning import tune
    from rulekit.backends.native import NativeUnavailable
    from rulekit.bots.decision import Decision
    from rulekit.checks import validate
    from rulekit.diagnostics import Diagnostic, RulesError
    from rulekit.engine.actions import Action
    from rulekit.engine.faults import IllegalAction
    from rulekit.engine.game import Game, load
    from rulekit.engine.state import Result, State
    from rulekit.engine.views import View
    from rulekit.table.kit import print_kit
    from rulekit.table.playing import play
    from rulekit.testing.playtesting import playtest

# Each name is imported when it is first used, so that a command starts quickly.
_HOMES = {
    "Action": "engine.actions",
    "Decision": "bots.decision",
    "Diagnostic": "diagnostics",
    "Game": "engine.game",
    "IllegalAction": "engine.faults",
    "NativeUnavailable": "backends.native",
    "Result": "engine.state",
    "RulesError": "diagnostics",
    "State": "engine.state",
    "View": "engine.views",
    "load": "engine.game",
    "play": "table.playing",
    "print_kit": "table.kit",
    "playtest": "testing.playtesting",
    "simulate": "analysis.simulate.simulation",
    "train": "analysis.training",
    "tune": "analysis.tune.tuning",
    "validate": "checks",
}

__all__ = [
    "Action",
    "Decision",
    "Diagnostic",
    "Game",
    "IllegalAction",
    "NativeUnavailable",
    "Result",
    "RulesError",
    "State",
    "View",
    "load",
    "play",
    "playtest",
    "print_kit",
    "simulate",
    "train",
    "tune",
    "validate",
]


def __getattr__(name: str) -> object:
    if name == "adapters":
        return import_module("rulekit.adapters")
    if name not in _HOMES:
        raise AttributeError(f"module 'rulekit' has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f"rulekit.{_HOMES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return __all__
