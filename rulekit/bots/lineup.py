"""Who plays each seat, and games between them."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from rulekit.backends.machine import Backend, Totals, row_of
from rulekit.backends.native import Native, NativeUnavailable
from rulekit.bots import policies
from rulekit.bots.decision import Bot, Decision
from rulekit.bots.native import Line, NativeBots, Stopped
from rulekit.bots.policies import BadBots, Policy
from rulekit.engine import faults, seeds
from rulekit.engine.access import find_option, machine_of, play_option
from rulekit.engine.actions import Action
from rulekit.engine.phrases import counted
from rulekit.engine.rules import Rules
from rulekit.engine.state import State
from rulekit.engine.witness import Origin

__all__ = ["BadBots", "Bots", "Lineup", "names_in"]

Bots = str | Bot | Sequence[str | Bot]


def names_in(text: str) -> list[str]:
    return [name.strip() for name in text.split(",")]


class Lineup:
    """One bot a seat. `names` has the name of each, as reports give it, and `policies` has None for one in Python.

    With `rotate`, every bot sits one seat further on in each game than in the one before.
    """

    def __init__(self, rules: Rules, bots: Bots = "random", rotate: bool = False) -> None:
        given: list[str | Bot] = [
            *(names_in(bots) if isinstance(bots, str) else bots if isinstance(bots, Iterable) else [bots])
        ]
        for bot in given:
            if not (isinstance(bot, str) or callable(bot)):
                raise BadBots(f"a bot is a name, or a function that takes a Decision, not {bot!r}")
        found = [policies.named(rules, bot) if isinstance(bot, str) else None for bot in given]
        players = rules.program.players
        if len(given) not in (1, players):
            seats = counted(players, "player")
            raise BadBots(f"there are {len(given)} bots for {seats}. Name one for each seat, or one for all.")
        self.rules, self.rotate = rules, bool(rotate)
        self.given, self.policies = given * (players // len(given)), found * (players // len(given))
        self.names = [
            bot if isinstance(bot, str) else getattr(bot, "__name__", type(bot).__name__) for bot in self.given
        ]
        self.playouts = [policy.budget if policy else 0 for policy in self.policies]
        self.bots: list[Bot] = [
            partial(self._choose, policy) if policy else bot  # type: ignore[misc]
            for policy, bot in zip(self.policies, self.given, strict=True)
        ]
        self._native: NativeBots | None = None
        self._all_random = all(policy and policy.kind == "random" for policy in self.policies)
        if any(self.playouts):
            faults.require_guessable(rules.program)

    def seated(self, index: int) -> list[str]:
        """The names by seat in one game. A lineup of these that does not rotate plays that game too."""
        return [self.names[self._bot_at(seat, index)] for seat in range(len(self.names))]

    def _bot_at(self, seat: int, index: int) -> int:
        return (seat - index * self.rotate) % len(self.names)

    def _choose(self, policy: Policy, decision: Decision) -> Action:
        if policy.kind == "mcts":
            return self._search().search(policy.budget, decision)
        return policies.pick(self.rules, policy, decision)

    def _in_c(self, backend: Native) -> NativeBots:
        if not self._native:
            named = [policy or Policy("random") for policy in self.policies]
            self._native = NativeBots(self.rules, backend, named, self.rotate)
        return self._native

    def _search(self) -> NativeBots:
        if self.rules.wanted == "interpreter":
            raise _NoSearch("Leave out `--backend interpreter`, or take `casual` or a strategy.")
        backend = self.rules.backend
        try:
            return self._in_c(backend if isinstance(backend, Native) else Native(self.rules.program))
        except NativeUnavailable as error:
            raise _NoSearch(str(error)) from None

    def prepare(self) -> None:
        """Builds the search, if a bot needs it. Raises `NativeUnavailable`."""
        if any(self.playouts):
            self._search()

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
        if all(self.policies) and self.rules.backend.name == "native":
            return True
        if not self._all_random:
            next(self.steps(0, 0))
        return False

    def play(self, seed: int, first: int, count: int, rows: bool, line: Line) -> Totals:
        """Plays `count` games from `first` on. Unless all seats play at random, `line.stop` ends it with `Stopped`."""

        def on(backend: Backend) -> Totals:
            if self._all_random:
                return backend.play_random(seed, first, count, rows)
            if all(self.policies) and isinstance(backend, Native):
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


class _NoSearch(NativeUnavailable):
    def __init__(self, advice: str) -> None:
        Exception.__init__(self, f"`mcts` searches in native code only. {advice}")
