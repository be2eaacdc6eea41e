"""A game as a `pyspiel.Game`, with explicit chance."""

import re
from collections.abc import Callable, Mapping
from functools import cached_property
from hashlib import sha256
from typing import Any

import numpy as np

from rulekit.adapters.common import GameLike, as_game, is_rescaled, rewards
from rulekit.adapters.history import History
from rulekit.adapters.lengths import most_choices
from rulekit.adapters.writer import Writer
from rulekit.diagnostics.extras import needing
from rulekit.engine.access import machine_of, rules_of
from rulekit.engine.game import Game
from rulekit.engine.phrases import verdict
from rulekit.engine.state import State
from rulekit.engine.views import pause_of

with needing("openspiel", "the OpenSpiel adapter"):
    import pyspiel

__all__ = ["load"]

_CHANCE, _TERMINAL = int(pyspiel.PlayerId.CHANCE), int(pyspiel.PlayerId.TERMINAL)
# OpenSpiel adds the bounds on choices and on chance in 32 bits.
_LONGEST = 2**30 - 1


def load(game: GameLike, players: int | None = None, params: Mapping[str, object] | None = None) -> Any:
    """A `pyspiel.Game` for a `Game`, a rules file or a bundled name. It is also registered, under its `short_name`."""
    game = as_game(game, players, params)
    kind, info = _describe(game)
    # OpenSpiel lets go of its factories after Python has shut down. A class is still alive then; a closure is not.
    factory = type(kind.short_name, (_Game,), {"_game": game, "_description": (kind, info)})
    pyspiel.register_game(kind, factory)
    return factory()


def _short_name(game: Game) -> str:
    """The same in every process for the same rules and settings, which OpenSpiel's game strings could not hold."""
    setting = rules_of(game).setting
    texts = [text if isinstance(text, bytes) else text.encode() for text in setting.files.texts.values()]
    paths = [item for item in setting.params.items() if item[0] not in game.params]
    digest = sha256(repr((texts, game.players, game.params, paths)).encode()).hexdigest()
    return "_".join(["rulekit", *re.findall("[a-z0-9]+", game.name.lower()), digest[:8]])


def _utility(game: Game) -> tuple[float, float, float | None]:
    """The least and the most that a seat can get, and the sum if it is fixed."""
    if payoff := rules_of(game).model.end.payoff:
        return payoff.low, max(payoff.high, payoff.low + 1), payoff.sum
    return (-1 / (game.players - 1), 1, 0) if is_rescaled(game) else (0, 1, 1)


def _describe(game: Game) -> tuple[Any, Any]:
    program, kinds, (low, high, total) = rules_of(game).program, pyspiel.GameType, _utility(game)
    fixed_sum = kinds.Utility.CONSTANT_SUM if total else kinds.Utility.ZERO_SUM
    kind = kinds(
        short_name=_short_name(game),
        long_name=game.name,
        dynamics=kinds.Dynamics.SEQUENTIAL,
        chance_mode=kinds.ChanceMode.EXPLICIT_STOCHASTIC if program.outcomes else kinds.ChanceMode.DETERMINISTIC,
        information=(
            kinds.Information.IMPERFECT_INFORMATION if program.has_secrets else kinds.Information.PERFECT_INFORMATION
        ),
        utility=kinds.Utility.GENERAL_SUM if total is None else fixed_sum,
        reward_model=kinds.RewardModel.TERMINAL,
        min_num_players=game.players,
        max_num_players=game.players,
        provides_information_state_string=True,
        provides_information_state_tensor=True,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification={},
    )
    info = pyspiel.GameInfo(
        num_distinct_actions=max(game.action_count, 1),
        max_chance_outcomes=program.outcome_count,
        num_players=game.players,
        min_utility=low,
        max_utility=high,
        utility_sum=total,
        max_game_length=min(most_choices(game), _LONGEST),
    )
    return kind, info


class _Game(pyspiel.Game):  # type: ignore[misc]
    _game: Game
    _description: tuple[Any, Any]

    def __init__(self, params: Mapping[str, object] | None = None) -> None:
        super().__init__(*self._description, {})

    @cached_property
    def _first(self) -> State:
        return self._game.start(chance="manual")

    @cached_property
    def _writer(self) -> Writer:
        return Writer(rules_of(self._game))

    @cached_property
    def _history(self) -> History:
        return History(rules_of(self._game))

    def new_initial_state(self) -> "_State":
        return _State(self, self._first.copy())

    def max_chance_nodes_in_history(self) -> int:
        return _LONGEST if rules_of(self._game).program.outcomes else 0

    def make_py_observer(self, iig_obs_type: Any = None, params: Any = None) -> "_Observer | None":
        # With no type, OpenSpiel passes the params in its place.
        if isinstance(iig_obs_type, dict):
            iig_obs_type, params = None, iig_obs_type
        if params:
            raise ValueError(f"observers take no parameters, but got {params}")
        if iig_obs_type is None:
            return _Observer(self._writer, None)
        own = iig_obs_type.private_info == pyspiel.PrivateInfoType.SINGLE_PLAYER
        if not iig_obs_type.public_info or (rules_of(self._game).program.has_secrets and not own):
            return None  # which is how OpenSpiel's own games say that they have no such observer
        return _Observer(self._writer, self._history if iig_obs_type.perfect_recall else None)

    def __reduce__(self) -> tuple[Any, ...]:
        return load, (self._game,)


class _State(pyspiel.State):  # type: ignore[misc]
    """OpenSpiel copies and pickles each attribute by itself, so they are few and share nothing."""

    def __init__(self, game: _Game, state: State) -> None:
        super().__init__(game)
        self._state = state
        # After resampling: the seat, what it knew, and the length of the knowledge with which the guess began.
        self._past: tuple[int, str, int] | None = None

    def current_player(self) -> int:
        state = self._state
        return _TERMINAL if state.over else _CHANCE if state.player is None else state.player

    def is_terminal(self) -> bool:
        return self._state.over

    def _legal_actions(self, player: int) -> list[int]:
        return sorted(machine_of(self._state).options())

    def chance_outcomes(self) -> list[tuple[int, float]]:
        return sorted((int(outcome), probability) for outcome, probability in self._state.chances())

    def _apply_action(self, action: int) -> None:
        self._state.apply(action)

    def _action_to_string(self, player: int, action: int) -> str:
        rules, chance = rules_of(self._state), player == _CHANCE
        if not 0 <= action < (rules.program.outcome_count if chance else rules.program.action_count):
            raise ValueError(f"the game has no {'outcome' if chance else 'action'} with the number {action}")
        return str((rules.vocabulary.outcomes if chance else rules.vocabulary.choices)[action])

    def returns(self) -> list[float]:
        return rewards(self.get_game()._game, self._state)

    def _knowledge(self, seat: int) -> str:
        known = self._state.knowledge(seat)
        if self._past and self._past[0] == seat:
            return self._past[1] + known[self._past[2] :]
        return known

    def resample_from_infostate(self, player: int, sampler: Callable[[], float]) -> Any:
        """A state in which the player has the same information state. If the game has secrets, it has no history."""
        if not rules_of(self._state).program.has_secrets:
            return self.clone()
        guess = self._state.guess(player, int(sampler() * 2**53))
        twin = _State(self.get_game(), guess)
        twin._past = player, self._knowledge(player), len(guess.knowledge(player))
        return twin

    def __str__(self) -> str:
        # Some algorithms tell states apart by this text, and a view leaves out what the rules do not name.
        position = sha256(machine_of(self._state).position()).hexdigest()[:16]
        result = self._state.result
        ending = f"\n{verdict(result.outcome, result.winners)}" if result else ""
        return f"{self._state}\nposition {position}{ending}"

    def __deepcopy__(self, memo: object) -> Any:
        return self.clone()

    def __reduce__(self) -> tuple[Any, ...]:
        return _deserialized, (self.get_game(), self.serialize())


def _deserialized(game: _Game, text: str) -> Any:
    return game.deserialize_state(text)


class _Observer:
    """What a seat sees now or, with a history, all that it has seen."""

    def __init__(self, writer: Writer, history: History | None) -> None:
        self._writer, self._history, size = writer, history, writer.encoder.size
        self.tensor = np.zeros(size + (history.size if history else 0), np.float32)
        self.dict = {"observation": self.tensor[:size]} | ({"history": self.tensor[size:]} if history else {})

    def set_from(self, state: _State, player: int) -> None:
        self.dict["observation"][:] = self._writer.observe(state._state, state._state._seat(player))["observation"]
        if self._history:
            self.dict["history"][:] = self._history.encode(state._state, player)

    def string_from(self, state: _State, player: int) -> str:
        if self._history:
            return state._knowledge(player)
        view = state._state.view(player)
        return f"p{player + 1} sees at {'.'.join(map(str, pause_of(view)))}\n{view}"
