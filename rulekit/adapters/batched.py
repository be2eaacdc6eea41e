"""Many games at once, on numpy arrays. One call plays one action in each, in native code."""

from collections.abc import Mapping
from ctypes import addressof, byref, c_char, c_int64, c_uint64, c_void_p
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rulekit.adapters.common import GameLike, as_game, is_rescaled
from rulekit.adapters.tensors import Encoder
from rulekit.adapters.writer import Layout
from rulekit.backends.native import Native
from rulekit.bots.records import record
from rulekit.diagnostics import RulesError
from rulekit.engine import faults, seeds
from rulekit.engine.access import rules_of
from rulekit.engine.game import Game
from rulekit.engine.state import level_payoff

__all__ = ["env"]

_NO_CHOICE = -2


class Step(NamedTuple):
    """Each array has a row for each game. The first three are of the choice to come, and the rest of the step taken."""

    observations: NDArray[np.float32]
    masks: NDArray[np.int8]
    players: NDArray[np.int32]
    rewards: NDArray[np.float32]
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]


def env(
    game: GameLike,
    size: int,
    players: int | None = None,
    params: Mapping[str, object] | None = None,
    *,
    seat_relative: bool = False,
) -> "_Batch":
    """`size` games of a `Game`, a rules file or a bundled name. Raises `NativeUnavailable`."""
    return _Batch(as_game(game, players, params), seeds.whole(size, "the size of a batch", 1, 2**24), seat_relative)


def _address(array: Any) -> int:
    """Several times quicker than numpy's own way."""
    return addressof(c_char.from_buffer(array.data))


class _Batch:
    def __init__(self, game: Game, size: int, seat_relative: bool) -> None:
        if not game.action_count:
            raise ValueError(f"nobody ever chooses in {game.name}, so there is nothing for an agent to do")
        rules = rules_of(game)
        encoder = Encoder(rules, seat_relative)
        self.game, self.size, self.observation_size = game, size, encoder.size
        backend = rules.backend if isinstance(rules.backend, Native) else Native(rules.program)
        self._library = backend.library(["tensors.h", "batched.c"])
        self._library.rk_step_all.restype = self._library.rk_machine_size.restype = c_int64
        self._games, self._has_begun = np.zeros(size, np.int64), False
        self._batch = record(
            layout=Layout(rules, encoder).native,
            size=size,
            is_rescaled=is_rescaled(game),
            level=float(level_payoff(rules)),
            seed=c_uint64(),
            machines=np.zeros((size, self._library.rk_machine_size()), np.uint8),
            games=self._games,
            fault_game=-1,
            fault_site=0,
            fault_values=(c_int64 * 4)(),
        )

    def __reduce__(self) -> tuple[Any, ...]:
        raise TypeError("a batch of games cannot be copied or pickled: make one in each process")

    @property
    def indices(self) -> NDArray[np.int64]:
        """For each place, the `index` with which `Game.start` deals the game that is under way there."""
        return self._games.copy()

    def reset(self, seed: int | None = None) -> Step:
        """Starts games 0 to `size - 1` of the run with this seed, or without one, the next games of the run."""
        if seed is not None or not self._has_begun:
            self._batch.seed = seeds.settle(seed)
            self._games[:] = np.arange(-self.size, 0)
        self._has_begun = True
        return self._advance(None)

    def step(self, actions: ArrayLike) -> Step:
        """Takes a number for each game. A game that ends pays its rewards, and the next one takes its place at once."""
        if not self._has_begun:
            raise ValueError("no game has begun: call reset() first")
        given = np.asarray(actions)
        if given.shape != (self.size,) or given.dtype.kind not in "iu":
            wanted = f"{self.size} whole numbers, one for each game"
            raise ValueError(f"the actions must be {wanted}, not an array of {given.dtype} with shape {given.shape}")
        return self._advance(given.astype(np.int64))

    def _advance(self, actions: NDArray[np.int64] | None) -> Step:
        size, game, batch = self.size, self.game, self._batch
        step = Step(
            np.empty((size, self.observation_size), np.float32),
            np.empty((size, game.action_count), np.int8),
            np.empty(size, np.int32),
            np.zeros((size, game.players), np.float32),
            np.zeros(size, np.bool_),
            np.zeros(size, np.bool_),
        )
        told = (c_void_p * len(step))(*map(_address, step))
        refused = self._library.rk_step_all(
            byref(batch), c_void_p(None if actions is None else _address(actions)), told
        )
        if refused >= 0 and actions is not None:
            raise faults.IllegalAction(f"the action {actions[refused]} is not allowed at place {refused} of the batch")
        if batch.fault_game >= 0:
            program, index, batch.fault_game = rules_of(game).program, batch.fault_game, -1
            values = tuple(batch.fault_values[: len(program.sites[batch.fault_site].types)])
            self._has_begun = False
            error = RulesError([faults.diagnose(program, (batch.fault_site, values))])
            error.add_note(f"This happened in game {index} of the seed {batch.seed}. Call reset() to play on.")
            raise error
        if refused == _NO_CHOICE:
            self._has_begun = False
            raise ValueError(f"in 10,000 games of {game.name} nobody had to choose, so an agent has nothing to do")
        return step
