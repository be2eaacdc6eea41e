"""Some random games, which show the ranges of a game's numbers and whether its players compete."""

import ctypes
from ctypes import byref, c_int64
from dataclasses import dataclass

import numpy as np

from rulekit.bots.learning.library import learner
from rulekit.bots.learning.net import Net, Payoffs, features_of
from rulekit.bots.records import Table, interruptibly, record
from rulekit.engine.rules import Rules

_GAMES, _DECISIONS, _CELLS_READ = 1000, 50_000, 10**8


@dataclass(frozen=True)
class Survey:
    ranges: Table
    payoffs: Payoffs
    decisions: int
    # Whether nearly all games paid the same, which leaves nothing to learn from.
    is_barren: bool


def survey(rules: Rules, environment: ctypes.c_void_p) -> Survey:
    features, players = features_of(rules), rules.program.players
    none = np.zeros(1, np.float32)
    net = Net(np.zeros((features.size, 3), np.int32), none, none, Payoffs(0, 1, 0, False), False).native(rules)
    seen = record(
        **dict.fromkeys(("games", "decisions", "finished", "won", "has_rivals"), 0),
        lowest=np.inf,
        highest=-np.inf,
        sum=0.0,
        squares=0.0,
        stop=0,
    )
    ranges = np.tile(np.array([2**31 - 1, -(2**31), 0], np.int64), (features.size, 1))
    limits = c_int64(_GAMES), c_int64(min(_DECISIONS, _CELLS_READ // features.size))
    if not interruptibly(
        lambda: learner().rk_survey(byref(net), environment, byref(seen), *limits, ranges.ctypes), seen
    ):
        raise MemoryError
    ranges[:, 2] = np.round(ranges[:, 2] / max(seen.decisions, 1))
    ranges *= bool(seen.decisions)

    has_rivals, declared = bool(seen.has_rivals), rules.model.end.payoff
    if not declared:
        payoffs = Payoffs(1 / players if has_rivals else 0.5, 0.5, 0.0, has_rivals)
        is_barren = seen.won < seen.games / 100
    elif seen.lowest < seen.highest:
        mean = seen.sum / seen.finished / players
        deviation = max(seen.squares / seen.finished / players - mean * mean, 0) ** 0.5
        spread = max(deviation, (seen.highest - seen.lowest) / 4)
        payoffs, is_barren = Payoffs(mean, spread, seen.lowest, has_rivals), deviation < 0.4 * spread
    else:
        spread = max(declared.high - declared.low, 1) / 2
        payoffs, is_barren = Payoffs(declared.low + spread, spread, declared.low, has_rivals), True
    return Survey(ranges.astype(np.int32), payoffs, seen.decisions, is_barren)
