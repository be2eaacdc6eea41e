"""What the environments share: how a game is named to them, and what it pays."""

import os
from collections.abc import Mapping

from rulekit.engine.access import rules_of
from rulekit.engine.game import Game, load
from rulekit.engine.state import State

GameLike = Game | str | os.PathLike[str]


def as_game(game: GameLike, players: int | None, params: Mapping[str, object] | None) -> Game:
    if not isinstance(game, Game):
        return load(game, players, params)
    if players is not None or params:
        raise ValueError("a loaded game has its players and params already: give them to rulekit.load")
    return game


def is_rescaled(game: Game) -> bool:
    """The default payoff shares out one point. Both libraries expect 1 for a win, 0 for a draw and a sum of 0."""
    return rules_of(game).model.end.payoff is None and game.players > 1


def rewards(game: Game, state: State) -> list[float]:
    """For each seat; all 0 until the game is over."""
    result, players = state.result, game.players
    if result is None:
        return [0.0] * players
    if not is_rescaled(game):
        return list(result.payoffs)
    # Worked out from the winners, so that a draw is exactly 0.
    count = len(result.winners)
    return [
        (players * (seat in result.winners) - count) / (count * (players - 1)) if count else 0.0
        for seat in range(players)
    ]
