"""What a bot is given when it must choose."""

from collections.abc import Callable
from functools import cached_property
from hashlib import sha256
from random import Random
from typing import SupportsIndex

from rulekit.backends.random import below
from rulekit.engine.actions import Action
from rulekit.engine.state import State
from rulekit.engine.views import View


class Decision:
    """All that one seat may know when it must choose. A bot is a function from this to one of its `actions`.

    It holds only during the call of the bot.
    """

    def __init__(self, state: State, streams: list[int]) -> None:
        assert state.player is not None
        self._state, self._streams = state, streams
        self.seat: int = state.player
        self.actions: list[Action] = state.actions()

    @cached_property
    def view(self) -> View:
        return self._state.view(self.seat)

    @property
    def log(self) -> list[str]:
        return self._state.log(self.seat)

    @property
    def knowledge(self) -> str:
        return self._state.knowledge(self.seat)

    @cached_property
    def random(self) -> Random:
        """A generator for this decision. Use it, and a run can be repeated from its seed."""
        # The digest keeps the seed of the run, which could be worked out from the stream, from the bot.
        return Random(sha256(random_below(self, 2**64).to_bytes(8)).digest())

    def guess(self) -> State:
        """A whole state that fits what this seat knows, to search in. Each call gives another."""
        return self._state.guess(self.seat, self.random.getrandbits(64))


def state_of(decision: Decision) -> State:
    """The real state, secrets and all. It is for rulekit's own bots, which take care to read only what the seat may."""
    return decision._state


def streams_of(decision: Decision) -> list[int]:
    return decision._streams


def random_below(decision: Decision, bound: int) -> int:
    """A number from the seat's own stream."""
    return below(decision._streams, decision.seat + 1, bound)


Bot = Callable[[Decision], Action | str | SupportsIndex]
