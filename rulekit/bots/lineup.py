"""Who plays each seat, and games between them."""

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Any, Protocol, runtime_checkable

from rulekit.backends.machine import Backend, Totals, row_of
from rulekit.backends.native import Native
from rulekit.bots import policies
from rulekit.bots.agents import Agent, Mind, native_of
from rulekit.bots.decision import Bot, Decision
from rulekit.bots.native import Line, NativeBots, Stopped
from rulekit.bots.policies import BadBots, Policy
from rulekit.bots.seating import bots_by_seat
from rulekit.engine import faults, seeds
from rulekit.engine.access import find_option, machine_of, play_option
from rulekit.engine.actions import Action
from rulekit.engine.phrases import counted
from rulekit.engine.rules import Rules
from rulekit.engine.state import State
from rulekit.engine.witness import Origin

__all__ = ["BadBots", "Bots", "Lineup", "names_in"]


@runtime_checkable
class Ready(Protocol):
    """A bot that has been trained or read from its file."""

    @property
    def name(self) -> str: ...

    @property
    def policy(self) -> Policy: ...


Given = str | Bot | Ready
Bots = Given | Sequence[Given]


def names_in(text: str) -> list[str]:
    return [name.strip() for name in text.split(",")]


def one_a_seat(rules: Rules, bots: Bots) -> list[Given]:
    """Raises `BadBots`."""
    given: list[Given] = [
        *(names_in(bots) if isinstance(bots, str) else bots if isinstance(bots, Iterable) else [bots])
    ]
    given = [os.fspath(bot) if isinstance(bot, os.PathLike) else bot for bot in given]
    for bot in given:
        if isinstance(bot, str):
            policies.named(rules, bot)
        elif not (callable(bot) or isinstance(bot, Ready)):
            raise BadBots(f"a bot is a name, or a function that takes a Decision, not {bot!r}")
    players = rules.program.players
    if len(given) not in (1, players):
        seats = counted(players, "player")
        raise BadBots(f"there are {len(given)} bots for {seats}. Name one for each seat, or one for all.")
    return given * (players // len(given))


def name_of(bot: Given) -> str:
    if isinstance(bot, Ready):
        return bot.name
    return bot if isinstance(bot, str) else getattr(bot, "__name__", type(bot).__name__)


def _readied(rules: Rules, name: str) -> str | Ready:
    policy = policies.named(rules, name)
    if policy.kind not in ("learned", "saved"):
        return name
    from rulekit.bots.learning.store import bot_for

    return bot_for(rules, policy, name)


class Lineup:
    """One bot a seat. `names` has the name of each, as reports give it, and `policies` has None for one in Python.

    `learned` is trained here, if need be, and a saved bot is read. In `given` they then stand in place of their names.
    With `rotate`, the bots change seats from game to game, as `seating.py` has it.
    """

    def __init__(self, rules: Rules, bots: Bots = "random", rotate: bool = False) -> None:
        given = one_a_seat(rules, bots)
        self.rules, self.rotate, self.names = rules, bool(rotate), list(map(name_of, given))
        if any(isinstance(bot, str) and policies.named(rules, bot).kind == "mcts" for bot in given):
            faults.require_guessable(rules.program)
        readied = {name: _readied(rules, name) for name in dict.fromkeys(bot for bot in given if isinstance(bot, str))}
        self.given: list[Any] = [readied[bot] if isinstance(bot, str) else bot for bot in given]
        self.policies = [
            policies.named(rules, bot) if isinstance(bot, str) else bot.policy if isinstance(bot, Ready) else None
            for bot in self.given
        ]
        self.playouts = [policy.budget if policy else 0 for policy in self.policies]
        self.bots: list[Bot] = [
            partial(self._choose, policy) if policy else bot
            for policy, bot in zip(self.policies, self.given, strict=True)
        ]
        self._native: NativeBots | None = None
        self._minds: dict[Agent, Mind] = {}
        searches = any(policy and policy.kind == "mcts" for policy in self.policies)
        self._is_all_in_c = all(self.policies) and not (searches and rules.program.has_clues)
        self._all_random = all(policy and policy.kind == "random" for policy in self.policies)

    def seated(self, index: int) -> list[str]:
        """The names by seat in one game. A lineup of these that does not rotate plays that game too."""
        return [self.names[self._bot_at(seat, index)] for seat in range(len(self.names))]

    def _bot_at(self, seat: int, index: int) -> int:
        return bots_by_seat(len(self.names), index)[seat] if self.rotate else seat

    def _choose(self, policy: Policy, decision: Decision) -> Action:
        if policy.kind == "mcts":
            return self._in_c(native_of(self.rules, "mcts")).search(policy.budget, decision)
        if policy.agent:
            return self._mind(policy.agent)(decision)
        return policies.pick(self.rules, policy, decision)

    def _mind(self, agent: Agent) -> Mind:
        if agent not in self._minds:
            self._minds[agent] = Mind(self.rules, native_of(self.rules, "learned"), agent)
        return self._minds[agent]

    def _in_c(self, backend: Native) -> NativeBots:
        if not self._native:
            named = [policy or Policy("random") for policy in self.policies]
            self._native = NativeBots(self.rules, backend, named, self.rotate)
        return self._native

    def prepare(self) -> None:
        """Builds what the bots need of native code. Raises `NativeUnavailable`."""
        for policy in filter(None, self.policies):
            if policy.kind == "mcts":
                self._in_c(native_of(self.rules, "mcts"))
            elif policy.agent:
                self._mind(policy.agent)

    def steps(self, seed: int, index: int) -> Iterator[State]:
        """One state, at the start of game `index` and after each choice.

        A fault of the game ends it, and is not raised. One in a strategy or an estimate raises `RulesError`.
        """
        self.prepare()
        streams = seeds.streams(seed, index, self.rules.program.players)
        state = State(self.rules, Origin(streams[0], manual=False))
        yield state
        while not state.over:
            decision = Decision(state, streams)
            play_option(state, find_option(state, self.bots[self._bot_at(decision.seat, index)](decision)))
            yield state

    def compile(self) -> bool:
        """Builds all that `play` needs, and says whether it runs in C, where threads can share the work."""
        self.prepare()
        self.play(0, 0, 0, False, Line())
        if self._is_all_in_c and self.rules.backend.name == "native":
            return True
        if not self._all_random:
            next(self.steps(0, 0))
        return False

    def play(self, seed: int, first: int, count: int, rows: bool, line: Line) -> Totals:
        """Plays `count` games from `first` on. Unless all seats play at random, `line.stop` ends it with `Stopped`."""

        def on(backend: Backend) -> Totals:
            if self._all_random:
                return backend.play_random(seed, first, count, rows)
            if self._is_all_in_c and isinstance(backend, Native):
                return self._in_c(backend).play(seed, first, count, rows, line)
            totals = Totals.empty(self.rules.program)
            for index in range(first, first + count):
                for state in self.steps(seed, index):  # noqa: B007
                    if line.stop:
                        raise Stopped
                row = row_of(self.rules.program, machine_of(state))
                totals.add(index, row)
                totals.rows.extend(row if rows else ())
            return totals

        return self.rules.use(on)
