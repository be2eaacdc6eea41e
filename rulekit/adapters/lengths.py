"""How long a game can be. Some of OpenSpiel's algorithms size their tables, or their search, by this."""

from math import prod

from rulekit.diagnostics import RulesError
from rulekit.engine.access import machine_of, rules_of
from rulekit.engine.game import Game
from rulekit.engine.state import State

# A game is searched only if that takes a moment: in steps, in depth, and in the product of the options along a line.
_MOST_STEPS, _DEEPEST, _WIDEST = 20_000, 100, 400_000


class _TooLarge(Exception):
    pass


def most_choices(game: Game) -> int:
    """The choices in the longest play of a small game, and otherwise the limit on actions."""
    limit = rules_of(game).model.action_limit
    try:
        return max(min(_Search().longest(game.start(chance="manual"), ()), limit), 1)
    except (_TooLarge, RulesError):
        return limit


class _Search:
    def __init__(self) -> None:
        self._known: dict[bytes, int] = {}
        self._steps = 0

    def longest(self, state: State, widths: tuple[int, ...]) -> int:
        """A game that can repeat a position gets too deep. One that was cut off leaves the answer open."""
        if result := state.result:
            if result.outcome == "unfinished":
                raise _TooLarge
            return 0
        position = bytes(machine_of(state).position())
        if position not in self._known:
            options = list(machine_of(state).options())
            self._steps += len(options)
            widths += (len(options),)
            if self._steps > _MOST_STEPS or len(widths) > _DEEPEST or prod(widths) > _WIDEST:
                raise _TooLarge
            lengths = []
            for option in options:
                after = state.copy()
                after.apply(option)
                lengths.append(self.longest(after, widths))
            self._known[position] = max(lengths) + (state.player is not None)
        return self._known[position]
