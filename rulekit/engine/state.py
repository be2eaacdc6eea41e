"""One game in progress."""

import re
from contextlib import suppress
from dataclasses import dataclass
from operator import index
from typing import Any, Literal, SupportsIndex

from rulekit.backends.machine import Machine, row_of
from rulekit.diagnostics import Diagnostic, RulesError
from rulekit.engine import faults, seeds
from rulekit.engine.actions import Action, words
from rulekit.engine.guesses import guessed
from rulekit.engine.narration import Narrator
from rulekit.engine.rules import Rules
from rulekit.engine.views import View, build_view, knows_the_way, paused_calls
from rulekit.engine.witness import Origin, Witness
from rulekit.ir.program import DECISIONS
from rulekit.ir.statements import Status, Watch

Outcome = Literal["won", "shared", "no_winner", "unfinished", "error"]
OUTCOMES: tuple[Outcome, ...] = ("won", "shared", "no_winner", "unfinished", "error")
# Looking up a member of an enum takes as long as a step.
UNWATCHED, _FAULT = Watch.NOTHING, int(Status.FAULT)


@dataclass(frozen=True)
class Result:
    """How a game ended. `payoffs` has one number a seat; an unfinished game pays as if all were level."""

    outcome: Outcome
    winners: tuple[int, ...]
    payoffs: tuple[float, ...]
    metrics: dict[str, int]


def level_payoff(rules: Rules) -> float:
    """What each seat gets from a game that did not come to its end."""
    payoff, players = rules.model.end.payoff, rules.program.players
    if not payoff:
        return 1 / players
    return (payoff.low + payoff.high) / 2 if payoff.sum is None else payoff.sum / players


class State:
    """A game that waits for a choice or for chance, or is `over`. `Game.start` makes one.

    `player` is the seat that must choose, from 0. It is None at chance and at the end.
    """

    __slots__ = (
        "_advance",
        "_history",
        "_machine",
        "_named",
        "_origin",
        "_pauses",
        "_rules",
        "_table",
        "_witness",
        "over",
        "player",
    )

    over: bool
    player: int | None

    def __init__(self, rules: Rules, origin: Origin, machine: Machine | None = None) -> None:
        self._rules, self._origin, self._pauses = rules, origin, rules.vocabulary.pauses
        self._machine = machine = machine or origin.start(rules, UNWATCHED)
        self._advance, self._named = machine.advance, machine.named
        self._history: list[Action] = []
        self._witness: Witness | None = None
        self.over, self.player, self._table = self._pauses[machine.pause()]

    @property
    def history(self) -> list[Action]:
        """All that was applied. Given to a game that was started the same way, it leads to this state."""
        return self._history.copy()

    def actions(self) -> list[Action]:
        """What can be applied now, in the order in which the rules list it: choices, outcomes, or nothing."""
        return self._named(self._table)

    def chances(self) -> list[tuple[Action, float]]:
        """At chance, each outcome with its probability. Otherwise nothing."""
        return self._machine.chances(self._table, self._rules.vocabulary.evenly)

    def apply(self, action: Action | str | SupportsIndex) -> None:
        """Plays an action, its text or its number. Raises `IllegalAction`, or `RulesError` at a fault of the rules."""
        if type(action) is not Action or action._table is not self._table:
            # Only numbers that the table holds are known to be small enough for the machine.
            action = (type(action) is int and self._table.get(action)) or self._find(action)
        pause = self._advance(action)
        if pause < 0:
            raise faults.refusal(self._rules, self._machine, str(action), action)
        self.over, self.player, self._table = self._pauses[pause]
        self._history.append(action)
        if self.over and pause % 8 == _FAULT:
            self._raise_fault()

    def _play(self, action: Action) -> None:
        """Applies an option that is known to be one. A fault ends the game, and is not raised."""
        pause = self._advance(action)
        assert pause >= 0
        self.over, self.player, self._table = self._pauses[pause]
        self._history.append(action)

    def _find(self, given: Action | str | SupportsIndex) -> Action:
        """The option that is meant. Raises `IllegalAction`."""
        options, vocabulary = self._machine.options(), self._rules.vocabulary
        number: int | None = None
        if type(given) is int or (isinstance(given, Action) and given._table is self._table):
            number = given
        elif isinstance(given, str) or (isinstance(given, Action) and given._text):
            text = str(given)
            number = vocabulary.outcome(text, options) if self.player is None else vocabulary.parse(text)
            if number not in options and "#" not in text:
                # A card's name will do for its copy, if only one is on offer.
                alike = [one for one in options if words(re.sub(r"#\d+", "", str(self._table[one]))) == words(text)]
                number = alike[0] if len(alike) == 1 else number
        elif hasattr(given, "__index__") and not isinstance(given, bool):
            with suppress(TypeError):  # an array has the method, but is no number
                number = index(given)
        if number is None or number not in options:
            raise faults.refusal(self._rules, self._machine, str(given), number)
        return self._table[number]

    def _fault(self, discreet: bool = False) -> Diagnostic | None:
        if self._machine.status != Status.FAULT:
            return None
        return faults.diagnose(self._rules.program, self._machine.fault(), discreet)

    def _raise_fault(self) -> None:
        if fault := self._fault():
            raise RulesError([fault])

    @property
    def result(self) -> Result | None:
        """None until the game is over."""
        if not self.over:
            return None
        program = self._rules.program
        outcome, bits, *columns = row_of(program, self._machine)
        seats, counted = range(program.players), len(program.counter_names)
        winners = tuple(seat for seat in seats if bits >> seat & 1)
        payoffs = [level_payoff(self._rules)] * program.players
        if self._machine.status == Status.OVER and program.payoffs:
            payoffs = list(map(float, columns[counted:]))
        elif winners:
            payoffs = [(seat in winners) / len(winners) for seat in seats]
        return Result(
            OUTCOMES[outcome], winners, tuple(payoffs), dict(zip(program.counter_names, columns, strict=False))
        )

    def _seat(self, seat: int) -> int:
        return seeds.whole(seat, "the seat", 0, self._rules.program.players - 1)

    def view(self, seat: int | None) -> View:
        """What a seat sees now. With None, what the referee sees."""
        return build_view(self._rules.program, self._machine, None if seat is None else self._seat(seat))

    def _watched(self, remembering: bool = False) -> Witness:
        if not self._witness or remembering > self._witness.remembering:
            self._witness = Witness(self._rules, self._origin, remembering)
        self._witness.follow(self._history)
        return self._witness

    def log(self, seat: int | None) -> list[str]:
        """The game so far in plain words, as a seat heard it. With None, as the referee did."""
        seat, witness = None if seat is None else self._seat(seat), self._watched()
        return Narrator(self._rules, seat, witness.turns_before).tell(witness.events)

    def knowledge(self, seat: int) -> str:
        """All that a seat has seen and heard. It is equal for two states exactly if the seat cannot tell them apart."""
        return self._watched(remembering=True).knowledge(self._seat(seat))

    def guess(self, seat: int, seed: int | None = None) -> "State":
        """A state that the seat cannot tell from this one, with all that it has not seen decided afresh.

        It has no history, and a chance stream of its own. Raises `RulesError` if the secrets cannot be guessed soundly.
        """
        program, seat = self._rules.program, self._seat(seat)
        if self._machine.status != Status.CHOICE:
            raise ValueError("a guess can be made only while a player must choose")
        faults.require_guessable(program)
        known = all(call.knows(local, seat) for call in paused_calls(program, self._machine) for local in call.locals)
        if not known or (seat != self.player and not knows_the_way(program, self._machine, seat)):
            raise ValueError(f"seat {seat} can have no guess while another player is in the middle of a secret")
        dealing, playing = seeds.streams(seed, 0, 1)
        machine, past = guessed(self._watched(), seat, dealing)
        # How often the others had a real choice, and what was tallied, could give their secrets away.
        for counter in range(DECISIONS, program.counters.size):
            machine.write(program.counters, counter, 0)
        machine.set_chance(playing, self._origin.manual)
        machine.restore(machine.position())
        machine.take_events()
        origin = Origin.at(self._rules, machine, playing, self._origin.manual)._replace(past=past)
        machine.set_watch(UNWATCHED)
        return State(self._rules, origin, machine)

    def copy(self) -> "State":
        """An independent state with the same future: chance will fall the same way in both."""
        twin = State(self._rules, self._origin, self._machine.copy())
        twin._history, twin._witness = self._history.copy(), self._witness and self._witness.copy()
        return twin

    __copy__ = copy

    def __deepcopy__(self, memo: object) -> "State":
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        return _replayed, (self._rules, self._origin, list(map(int, self._history)))

    def __str__(self) -> str:
        return str(self.view(None))

    def __repr__(self) -> str:
        waits = "over" if self.over else "at chance" if self.player is None else f"seat {self.player} to choose"
        return f"<State of {self._rules.model.name}: {waits}, after {len(self._history)} steps>"


def _replayed(rules: Rules, origin: Origin, history: list[int]) -> State:
    state = State(rules, origin)
    for number in history:
        state._play(state._table[number])
    return state
