"""A net as plain data, which can be saved or sent to a worker, and how it is joined to the rules that it plays."""

from dataclasses import dataclass, field
from threading import Lock
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from rulekit.bots.agents import Joined
from rulekit.bots.learning.features import Features
from rulekit.bots.learning.library import NARROW, WIDE, learner
from rulekit.bots.learning.wiring import Wiring
from rulekit.bots.records import Table
from rulekit.engine.rules import Rules
from rulekit.ir.statements import Watch

Weights = NDArray[np.float32]

_lock = Lock()
_wirings = WeakKeyDictionary[Rules, tuple[Features, dict[bytes, Wiring]]]()


def features_of(rules: Rules) -> Features:
    with _lock:
        if rules not in _wirings:
            _wirings[rules] = Features(rules.program, rules.model), {}
        return _wirings[rules][0]


def wiring_of(rules: Rules, ranges: Table) -> Wiring:
    features, key = features_of(rules), ranges.tobytes()
    with _lock:
        known = _wirings[rules][1]
        if key not in known:
            known[key] = Wiring(features, ranges)
        return known[key]


def aligned(weights: Weights) -> Weights:
    """A copy whose rows start at cache lines."""
    room = np.empty(weights.size + 16, np.float32)
    copy = room[-room.ctypes.data % 64 // 4 :][: weights.size].reshape(weights.shape)
    copy[:] = weights
    return copy


@dataclass(frozen=True)
class Payoffs:
    """The net works with (payoff - centre) / spread. `nothing` is what it takes a game that is cut off to pay.

    Without rivals, all seats win or lose together, and it takes the default payoff to be 1 for a win and 0 for none.
    """

    centre: float
    spread: float
    nothing: float
    has_rivals: bool


@dataclass(frozen=True, eq=False)
class Net:
    ranges: Table = field(repr=False)
    wide: Weights = field(repr=False)
    narrow: Weights = field(repr=False)
    payoffs: Payoffs
    # Whether each seat has weights of its own, as where the seats play from different sides of a board.
    by_seat: bool
    # How many of its options it tries out, to pick by the value of where they lead.
    foresight: int = 0
    temperature: float = 1.0
    simulations: int = 0

    @staticmethod
    def shapes(wiring: Wiring, by_seat: bool) -> tuple[tuple[int, int], tuple[int, int]]:
        players = wiring.features.program.players
        copies = players if by_seat else 1
        return (copies * wiring.wide_rows, WIDE), (WIDE + 1 + 2 * players + copies * wiring.option_rows, NARROW)

    def fits(self, rules: Rules) -> bool:
        """Whether it has the shape that these rules need, as it may if it was trained with other params."""
        if self.ranges.shape != (features_of(rules).size, 3):
            return False
        return (self.wide.shape, self.narrow.shape) == self.shapes(wiring_of(rules, self.ranges), self.by_seat)

    def native(self, rules: Rules) -> Any:
        """The `Net` of `runtime/learning/net.h`, which shares these weights."""
        return wiring_of(rules, self.ranges).native(
            self.wide,
            self.narrow,
            by_seat=self.by_seat,
            simulations=self.simulations,
            foresight=self.foresight,
            temperature=float(self.temperature),
            centre=float(self.payoffs.centre),
            spread=float(self.payoffs.spread),
            nothing=float(self.payoffs.nothing),
            has_payoffs=bool(rules.program.payoffs),
            has_rivals=self.payoffs.has_rivals,
        )

    def join(self, rules: Rules) -> Joined:
        return Joined(learner().rk_agent(), self.native(rules), Watch(features_of(rules).native.watch))
