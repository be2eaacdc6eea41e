"""What totals cannot tell, learnt by playing the first games of a run again and watching them.

Watching is slow, so metrics, which need none of it, come from a broader sample. Samples are bounded by
counting work, not by a clock, so one seed always gives the same ones.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from math import prod
from typing import Literal

from rulekit.analysis.simulate.simulation import Run
from rulekit.backends.machine import ERROR, Event, column_count
from rulekit.engine.access import history_of, origin_of, rules_of
from rulekit.engine.rules import Rules
from rulekit.engine.state import State
from rulekit.engine.views import paused_calls
from rulekit.ir.expressions import Array
from rulekit.ir.program import Slots
from rulekit.ir.statements import Status, Watch
from rulekit.ir.types import domain

_MOST_GAMES, _BROAD_GAMES, _BROAD_STEPS = 5_000, 20_000, 10_000_000
# In events watched: a few seconds of Python.
_WORK = 1_500_000
_BOARD_WORK = 150_000
# A search plays about this many steps in the time of one event, and its playouts are about this long at most.
_SEARCH_STEPS, _PLAYOUT = 100, 200
# However slow the search, a tenth of the run is played again, up to this many games.
_SEARCHED_GAMES = 100


@dataclass
class Patterns:
    """A game with an error is left out of all of it."""

    games: int = 0
    # Each game's value, in the broad sample.
    metrics: dict[str, list[int]] = field(default_factory=lambda: defaultdict(list))
    # The turns by the most that was asked of anyone in them: no choice, one with a single option, or a real one.
    turns: list[int] = field(default_factory=lambda: [0, 0, 0])
    # The choices by their number of options.
    options: Counter[int] = field(default_factory=Counter)
    # For each space, over the first `board_games`: the arrivals of figures, or else the changes of its own variables.
    heat: Counter[int] = field(default_factory=Counter)
    heat_of: Literal["figures", "marks"] | None = None
    board_games: int = 0


def patterns_of(run: Run, share: float = 1.0) -> Patterns:
    """`share` is the part of the usual work to spend."""
    watcher, lineup = _Watcher(rules_of(run.game), share), run.lineup
    least = min(run.played // 10, int(_SEARCHED_GAMES * share)) if any(lineup.playouts) else 0
    searching = 0.0
    for index in range(min(run.played, _MOST_GAMES)):
        if watcher.work >= _WORK * share or (index >= least and watcher.work + searching >= _WORK * share):
            break
        *_, state = lineup.steps(run.seed, index)
        watcher.watch(state)
        steps = len(history_of(state))
        searching += sum(lineup.playouts) / len(lineup.playouts) * steps * min(steps, _PLAYOUT) / _SEARCH_STEPS
    found = watcher.found
    if found.games and not any(lineup.playouts):
        length = 1 + (sum(found.metrics["turns"]) + sum(found.metrics["actions"])) / found.games
        games = min(run.played, _BROAD_GAMES, int(_BROAD_STEPS * share / length))
        if games > 2 * found.games:
            _broaden(run, games, found)
    return found


def _broaden(run: Run, games: int, found: Patterns) -> None:
    """Plays the games unwatched, for their results."""
    program, lineup = rules_of(run.game).program, run.lineup
    again = Run(run.game, games, run.seed, lineup.given, None if run.cluster else run.jobs, lineup.rotate)
    rows, width = [value for batch in again.play(rows=True) for value in batch.rows], 2 + column_count(program)
    sound = [index for index in range(games) if rows[index * width] != ERROR]
    for column, name in enumerate(program.counter_names, 2):
        found.metrics[name] = [rows[index * width + column] for index in sound]


class _Watcher:
    def __init__(self, rules: Rules, share: float) -> None:
        self._rules, self._board_left = rules, _BOARD_WORK * share
        self.found, self.work = Patterns(), 0
        model, variables = rules.model, rules.program.variables
        self._figures = [slots for slots in variables if slots.type is model.space and model.space not in slots.axes]
        self._marks = [] if self._figures else [slots for slots in variables if model.space in slots.axes]
        if model.boards:
            self.found.heat_of = "figures" if self._figures else "marks" if self._marks else None

    def watch(self, state: State) -> None:
        result, found = state.result, self.found
        assert result
        if result.outcome == "error":
            self.work += 10 * (len(history_of(state)) + 1000)
            return
        found.games += 1
        for name, value in result.metrics.items():
            found.metrics[name].append(value)
        events = self._follow(state)
        self.work += len(events) + 3 * len(history_of(state)) + 20
        if found.heat_of and self._board_left > 0:
            self._trace(self._answers(events))

    def _follow(self, state: State) -> list[Event]:
        """Counts turns and options. Gives the events."""
        program, found = self._rules.program, self.found
        machine = origin_of(state).start(self._rules, Watch.EVENTS)
        sites, flows = program.sites, self._rules.model.flow
        events: list[Event] = []
        turns: list[int] = []
        for action in [*history_of(state), None]:
            fresh = machine.take_events()
            events += fresh
            turns += [0 for site, _ in fresh if sites[site].kind == "turn"]
            if action is None:
                break
            count = len(machine.options())
            found.options[count] += 1
            self.work += count // 4
            # A `flow` may ask for choices between turns. It counts as a phase itself, so a turn's is a second.
            if turns and (not flows or sum(bool(call.frame.phase) for call in paused_calls(program, machine)) > 1):
                turns[-1] = max(turns[-1], min(count, 2))
            machine.step(action)
        for most in range(3):
            found.turns[most] += turns.count(most)
        return events

    def _answers(self, events: list[Event]) -> list[int]:
        """Every choice and outcome."""
        places, sites = {"outcome": 0, "choice": 1}, self._rules.program.sites
        return [values[places[sites[site].kind]] for site, values in events if sites[site].kind in places]

    def _trace(self, answers: list[int]) -> None:
        """Plays with manual chance, so that the board is also seen between two rolls."""
        machine = self._rules.use(lambda backend: backend.start(0, manual=True))
        watched = [(slots, self._array(slots)) for slots in self._figures or self._marks]
        last = [[*array.values, *[0] * (array.size - len(array.values))] for _, array in watched]
        for answer in [*answers, None]:
            for place, (slots, array) in enumerate(watched):
                now = machine.read(array)
                self._board_left -= 1 + array.size / 16
                if now != last[place]:
                    changed = [at for at, value in enumerate(now) if value != last[place][at]]
                    self.found.heat.update(self._spaces(slots, changed, now))
                    last[place] = now
            if answer is not None and machine.status <= Status.CHANCE:
                machine.step(answer)
        self.found.board_games += 1

    def _array(self, slots: Slots) -> Array:
        return slots.values if self._figures or slots.shape == "value" else slots.sizes

    def _spaces(self, slots: Slots, changed: list[int], values: list[int]) -> list[int]:
        if self._figures:
            return [values[at] for at in changed if values[at]]
        space = self._rules.model.space
        stride = prod(len(domain(axis)) for axis in slots.axes[slots.axes.index(space) + 1 :])
        return [at // stride % len(space.members) + 1 for at in changed]
