"""Who sits at the table, and how its bots think."""

from collections.abc import Sequence
from threading import Lock

from rulekit.backends.native import NativeUnavailable
from rulekit.bots.decision import Decision
from rulekit.bots.lineup import BadBots, Lineup, names_in
from rulekit.bots.policies import named
from rulekit.diagnostics import RulesError
from rulekit.engine import seeds
from rulekit.engine.access import find_option, history_of, play_option
from rulekit.engine.rules import Rules
from rulekit.engine.state import State
from rulekit.engine.witness import MANUAL

HUMAN = "human"


class Players:
    """`names` has `human` or a bot for each seat. With fewer names than seats, the last takes those that are left.

    `at_once` seats a stand-in for each bot that is trained for one version of the rules. Raises as `Lineup` does.
    """

    def __init__(self, rules: Rules, bots: str | Sequence[str] | None, at_once: bool = False) -> None:
        self._rules, count = rules, rules.program.players
        self._adviser: tuple[str, Lineup] | None = None
        if bots is None:
            self._adviser = _best_at_hand(rules) if count > 1 else None
            bots = [HUMAN, self._adviser[0] if self._adviser else "casual"][:count]
        names = names_in(bots) if isinstance(bots, str) else list(bots)
        if not names or not all(isinstance(name, str) for name in names):
            raise BadBots("name `human` or a bot for each seat, as in `human,mcts`")
        self.names = names + names[-1:] * (count - len(names))
        trained = {name for name in self.names if name != HUMAN and named(rules, name).kind in ("learned", "saved")}
        self.stand_in = ""
        if at_once and trained:
            self._adviser = _best_at_hand(rules)
            self.stand_in = self._adviser[0] if self._adviser else "casual"
            self.names = [self.stand_in if name in trained else name for name in self.names]
        self.people = [seat for seat, name in enumerate(self.names) if name == HUMAN]
        self._lineup = Lineup(rules, ["random" if name == HUMAN else name for name in self.names])
        self._lineup.prepare()
        # Bots think on another thread, so they have a state of their own.
        self._lock, self._state = Lock(), State(rules, MANUAL)

    def _choose(self, lineup: Lineup, history: Sequence[int], streams: list[int], seat: int | None = None) -> int:
        with self._lock:
            known = history_of(self._state)
            if list(known) != list(history[: len(known)]):
                self._state = State(self._rules, MANUAL)
            for answer in history[len(history_of(self._state)) :]:
                play_option(self._state, find_option(self._state, int(answer)))
            decision = Decision(self._state, streams)
            return int(find_option(self._state, lineup.bots[decision.seat if seat is None else seat](decision)))

    def choose(self, history: Sequence[int], streams: list[int]) -> int:
        """The move of the bot whose turn it is. It draws on its own entry of `streams`."""
        return self._choose(self._lineup, history, streams)

    def advise(self, history: Sequence[int]) -> tuple[str, int] | None:
        """The name of a good bot, and its move from what the chooser knows. It leaves the game's streams alone."""
        streams = seeds.streams(0, len(history), self._rules.program.players)
        for seat, name in enumerate(self.names):
            if name.partition(":")[0] in ("learned", "mcts"):
                return name, self._choose(self._lineup, history, streams, seat)
        self._adviser = self._adviser or _best_at_hand(self._rules)
        return self._adviser and (self._adviser[0], self._choose(self._adviser[1], history, streams))


def _best_at_hand(rules: Rules) -> tuple[str, Lineup] | None:
    for name in ("mcts", *rules.model.strategies):
        try:
            lineup = Lineup(rules, name)
            lineup.prepare()
        except (RulesError, NativeUnavailable):
            continue
        return name, lineup
    return None
