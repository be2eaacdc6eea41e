"""A game as a row of moments, with all its secrets. `film` makes of them what one seat sees."""

from dataclasses import dataclass

from rulekit.backends.machine import Event, Machine
from rulekit.diagnostics import Diagnostic
from rulekit.engine.access import fault_of, history_of, machine_of, witness_of
from rulekit.engine.replays import CHANCE
from rulekit.engine.rules import Rules
from rulekit.engine.state import Result, State
from rulekit.ir.statements import Status
from rulekit.report.probes import Probes


@dataclass(frozen=True)
class Moment:
    machine: Machine
    probes: Probes
    # How many steps and events lead here.
    steps: int
    events: int
    # Whether only the referee may stop here. Whether a draw pauses can depend on hidden cards.
    secret: bool
    result: Result | None
    # The fault that ended the game, for the referee and for a seat.
    faults: tuple[Diagnostic | None, Diagnostic | None]


class Reel:
    """It stops at each choice, at each roll, at a draw that opens a turn, and at the end."""

    def __init__(self, rules: Rules, probes: Probes) -> None:
        self._program, self._probes = rules.program, probes.copy()
        self._rolls = {site.span for site in rules.program.sites if site.kind == "roll"}
        self.moments: list[Moment] = []
        self.events: list[Event] = []
        self.forced: set[int] = set()
        # As a replay has them.
        self.steps: list[tuple[str, str]] = []
        self._player: int | None = None

    def follow(self, state: State, last: bool = False) -> None:
        """Give it a state of manual chance, at the start and after each step. A replay stops at the `last`."""
        for answer in history_of(state)[len(self.steps) :]:
            self._probes.follow(answer)
            self.steps.append((f"p{(self._player or 0) + 1}" if answer.verb else CHANCE, str(answer)))
        machine, sites, self._player = machine_of(state), self._program.sites, state.player
        witness = witness_of(state)
        self.events += witness.events[len(self.events) :]
        self.forced = witness.forced
        draws = machine.status == Status.CHANCE and sites[machine.site].span not in self._rolls
        news = self.events[self.moments[-1].events if self.moments else 0 :] if draws else []
        if draws and not last and not any(sites[site].kind == "turn" for site, _ in news):
            return
        counts, faults = (len(self.steps), len(self.events)), (fault_of(state), fault_of(state, discreet=True))
        secret = draws and self._program.has_secrets
        self.moments.append(Moment(machine.copy(), self._probes.copy(), *counts, secret, state.result, faults))

    def cut(self, moments: int) -> None:
        """Keeps so many moments, of which the last is a choice."""
        del self.moments[moments:]
        last = self.moments[-1]
        self.forced = {place for place in self.forced if place < last.events}
        del self.steps[last.steps :], self.events[last.events :]
        self._probes, self._player = last.probes.copy(), last.machine.player - 1
