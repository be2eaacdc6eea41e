"""A game as a PettingZoo environment, in which agents take turns."""

from collections.abc import Mapping
from typing import Any, Literal, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from rulekit.adapters.common import GameLike, as_game, rewards
from rulekit.adapters.history import History
from rulekit.adapters.writer import Writer
from rulekit.diagnostics.extras import needing
from rulekit.engine import seeds
from rulekit.engine.access import machine_of, rules_of
from rulekit.engine.game import Game
from rulekit.engine.phrases import verdict
from rulekit.engine.state import State
from rulekit.ir.statements import Status
from rulekit.present.tabletop import lay_out

with needing("pettingzoo", "the PettingZoo adapter"):
    from gymnasium import logger, spaces
    from pettingzoo import AECEnv

__all__ = ["env"]

RenderMode = Literal["ansi", "human"] | None
_NUMPY_INTS = frozenset({np.int64, np.int32})


def env(
    game: GameLike,
    players: int | None = None,
    params: Mapping[str, object] | None = None,
    *,
    render_mode: RenderMode = None,
    seat_relative: bool = False,
    history: int = 0,
) -> "_Environment":
    """An `AECEnv` for a `Game`, a rules file or a bundled name. Seat 0 is the agent `player_0`.

    `seat_relative` counts the players of an observation from its agent. `history` adds that many of the latest events.
    """
    length = seeds.whole(history, "the history", 0, 10_000)
    return _Environment(as_game(game, players, params), render_mode, seat_relative, length)


class _Environment(AECEnv):  # type: ignore[misc]
    def __init__(self, game: Game, render_mode: RenderMode, seat_relative: bool, history: int) -> None:
        super().__init__()
        if render_mode not in (None, "ansi", "human"):
            raise ValueError(f"render_mode must be 'ansi', 'human' or None, not {render_mode!r}")
        if not game.action_count:
            raise ValueError(f"nobody ever chooses in {game.name}, so there is nothing for an agent to do")
        self.game, self.render_mode = game, render_mode
        self.metadata = {"name": game.name, "render_modes": ["ansi", "human"], "is_parallelizable": False}
        self.possible_agents = [f"player_{seat}" for seat in range(game.players)]
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents)}
        self._writer = Writer(rules_of(game), seat_relative)
        self._history = History(rules_of(game), history, seat_relative) if history else None
        size = self._writer.encoder.size + (self._history.size if self._history else 0)
        # Each agent has spaces of its own, because a space holds a random generator.
        self.action_spaces = {agent: spaces.Discrete(game.action_count) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(-1, 1, (size,), np.float32),
                action_mask=spaces.Box(0, 1, (game.action_count,), np.int8),
            )
            for agent in self.possible_agents
        }
        self._rewards: dict[tuple[int, ...], list[float]] = {}
        self._state: State | None = None
        # Drawn at the first reset, so that copies of a new environment deal games of their own.
        self._seed: int | None = None
        self._games, self._has_chance = 0, bool(rules_of(game).program.outcomes)

    @property
    def game_state(self) -> State:
        """The game in progress, with all its secrets. Move it on with `step` only."""
        if self._state is None:
            raise AttributeError("no game has begun: call reset() first")
        return self._state

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Starts game 0 of the run with this seed, or without one, the next game of the run."""
        if seed is not None or self._seed is None:
            self._seed, self._games = seeds.settle(seed), 0
        self._games += 1
        # A game with no chance starts quicker if it is not given a number.
        self._state = self.game.start(self._seed, index=(self._games - 1) * self._has_chance)
        self.agents = self.possible_agents.copy()
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = self.rewards.copy()
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = self.terminations.copy()
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._skip_agent_selection = None
        self._move_on()

    def observe(self, agent: str) -> dict[str, NDArray[Any]]:
        state, seat = self._state or self.game_state, self._seats[agent]
        seen = self._writer.observe(state, seat)
        if self._history:
            seen["observation"] = np.concatenate([seen["observation"], self._history.encode(state, seat)])
        return seen

    def step(self, action: SupportsIndex | str | None) -> None:
        state = self._state or self.game_state
        if not state.over:
            # A plain int is looked up at once, and a numpy one is the usual action.
            state.apply(int(action) if type(action) in _NUMPY_INTS else "None" if action is None else action)  # type: ignore[arg-type]
            if state.player is None or self.render_mode:
                self._move_on()
            else:
                self.agent_selection = self.possible_agents[state.player]
        elif self.agents:
            self._was_dead_step(action)
        else:
            raise ValueError("the game is over and every agent has left: call reset()")

    def _move_on(self) -> None:
        state = self.game_state
        self.agent_selection = self.possible_agents[state.player or 0]
        if state.over:
            # Nothing is paid before the end, and a seat that is out stays until then, since it may yet win.
            self.rewards = dict(zip(self.agents, self._paid(state), strict=True))
            self._cumulative_rewards = self.rewards.copy()
            ended = self.truncations if machine_of(state).status == Status.UNFINISHED else self.terminations
            ended.update(dict.fromkeys(self.agents, True))
        if self.render_mode == "human":
            self.render()

    def _paid(self, state: State) -> list[float]:
        """Working out a result takes as long as several steps, and by the default payoff the winners decide it."""
        machine, program = machine_of(state), rules_of(state).program
        if program.payoffs:
            return rewards(self.game, state)
        ending = machine.status, *machine.read(program.winners)
        if ending not in self._rewards:
            self._rewards[ending] = rewards(self.game, state)
        return self._rewards[ending]

    def render(self) -> str | None:
        """The table as the selected agent sees it."""
        if self.render_mode is None:
            logger.warn("There is nothing to render: make the environment with render_mode='ansi' or 'human'.")
            return None
        state, seat = self.game_state, self._seats[self.agent_selection]
        if result := state.result:
            last = f"The end: {verdict(result.outcome, result.winners)}."
        else:
            last = f"p{seat + 1} to choose: {', '.join(f'{action} ({action:d})' for action in state.actions())}"
        text = "\n".join([*lay_out(state, seat), last])
        if self.render_mode == "ansi":
            return text
        print(text, end="\n\n")
        return None

    def close(self) -> None:
        """There is nothing to release."""
