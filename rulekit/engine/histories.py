"""Guesses for games with clues or secret moves: whole games, in which a seat would have noticed just what it did.

A pool of such histories is kept from choice to choice. When some no longer fit, their hidden picks and chances are
changed at random, one or two at a time, until enough fit again. Changes are accepted by the Metropolis rule, with
every secret pick as likely as any other. Only `Recollection.follow` meets the real game, and it passes on nothing but
scenes. So equal experience gives equal guesses.
"""

from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from itertools import accumulate
from random import Random

from rulekit.backends.machine import Event, Machine
from rulekit.engine.perception import Perception, Scene
from rulekit.engine.rules import Rules
from rulekit.ir.program import ACTIONS, TURNS
from rulekit.ir.statements import Status, Watch

POOL = 48
# In steps of a machine, for each scene: what may go into a varied pool, and into finding any history at all.
_USUAL_WORK, _MOST_WORK = 2_000, 100_000
# The work that goes into mending one history before the next has its turn.
_PATIENCE = 10_000
_CHANGES_A_GUESS, _CHANGES_A_TWIN = 12, 4
# An answer that could not be changed so often in a row has probably come to light, and is seldom tried.
_SETTLED = 40
_CHANCE = int(Status.CHANCE)


@dataclass(frozen=True, slots=True)
class _Take:
    """One way in which a scene can have gone."""

    answers: tuple[int, ...]
    # The indices of the answers that the seat was not told.
    hidden: tuple[int, ...]
    chance: float
    end: bytes


History = tuple[_Take, ...]
Step = tuple[int, int]
# Stands for an answer that is to be picked afresh.
_AFRESH = -1


def answers_of(history: History) -> tuple[int, ...]:
    return tuple(answer for take in history for answer in take.answers)


class Recollection:
    """The histories that fit what one seat has noticed."""

    def __init__(self, rules: Rules, seat: int) -> None:
        self._rules, self._perception = rules, Perception(rules.program, seat)
        self._real = rules.start(0, True, Watch.EVENTS)
        self._opening = self._perception.heard(self._real.take_events())
        self._first, self._heard, self._followed = self._real.copy(), self._opening.copy(), 0
        self._action: int | None = None
        self.scenes: list[Scene] = []
        # They all cover the same scenes: all, unless the search has failed.
        self.pool: list[History] = [()] * POOL
        # For each hidden answer, by its scene and index: how many tries in a row have failed to change it.
        self._misses: dict[Step, int] = {}
        self._failures = 0
        self._close_scene()

    def copy(self) -> "Recollection":
        twin = copy(self)
        vars(twin).update({name: getattr(self, name).copy() for name in ("_real", "_heard", "_misses", "scenes")})
        return twin

    @property
    def is_lost(self) -> bool:
        return len(self.pool[0]) < len(self.scenes)

    def follow(self, answers: Sequence[int]) -> None:
        """Catches up with all choices and outcomes of the real game."""
        real, perception = self._real, self._perception
        for answer in answers[self._followed :]:
            is_choice = real.status == Status.CHOICE
            real.step(answer)
            events = real.take_events()
            if is_choice:
                self._action = answer if perception.hears(events[0]) else None
            self._heard += perception.heard(events)
            self._close_scene()
        self._followed = len(answers)

    def _close_scene(self) -> None:
        real = self._real
        if real.status != Status.CHANCE:
            self.scenes.append(Scene(self._action, self._heard, self._perception.sight(real, real.position())))
            self._heard = []
            search = _Search(self, len(self.scenes), self._misses)
            while self.is_lost and (pool := search.advanced(self.pool, _MOST_WORK >> min(self._failures, 5))):
                self.pool, self._failures = pool, 0
            self._failures += self.is_lost

    def pick(self, seed: int) -> History:
        search = _Search(self, seed, self._misses.copy())
        history = search.rng.choice(self.pool)
        for _ in range(_CHANGES_A_GUESS):
            history = search.changed(history) or history
        return history

    def start(self) -> tuple[Machine, Perception, Rules, int]:
        """For a search: a machine at the first pause, and how much the seat has heard by then."""
        return self._first.copy(), self._perception, self._rules, len(self._opening)


class _Search:
    def __init__(self, recollection: Recollection, seed: int, misses: dict[Step, int]) -> None:
        self.machine, self.perception, self.rules, self._opening = recollection.start()
        self.scenes, self.misses, self.rng = recollection.scenes, misses, Random(seed)
        self._first = self._at = self.machine.position()
        self.work = 0
        # How much of the last scene that failed did fit.
        self._reach = 0

    def advanced(self, pool: list[History], most_work: int) -> list[History]:
        """A pool that covers one more scene, or nothing."""
        self.work, found, stuck = 0, [], []
        for history in pool:
            if take := self._play(history):
                found.append((*history, take))
            else:
                stuck.append((history, self._reach))
        stuck.sort(key=lambda pair: -pair[1])
        while stuck and len(found) < POOL // 2 and self.work < (_USUAL_WORK if found else most_work):
            at = self.work // _PATIENCE % len(stuck)
            changed = self.changed(stuck[at][0])
            if changed is None and self.rng.random() < 0.9:
                continue
            history = changed or stuck[at][0]
            if take := self._play(history):
                found.append((*history, take))
                del stuck[at]
            elif self._reach >= stuck[at][1] or self.rng.random() < 0.1:
                stuck[at] = history, self._reach
        self.work, fitting = 0, len(found)
        while 0 < len(found) < POOL:
            twin = found[len(found) % fitting]
            for _ in range(_CHANGES_A_TWIN):
                twin = (self.work < _USUAL_WORK and self.changed(twin)) or twin
            found.append(twin)
        self.misses.update({(len(history) - 1, index): 0 for history in found for index in history[-1].hidden})
        return found

    def changed(self, history: History) -> History | None:
        """The history with one hidden answer picked afresh, or two exchanged, if that fits and is accepted."""
        self.work += 1
        if not self.misses:
            return None
        odds = [1 if misses < _SETTLED else _SETTLED / 10 / misses for misses in self.misses.values()]
        steps = self.rng.choices(list(self.misses), odds, k=1 + (self.rng.random() < 0.2))
        if not all(scene < len(history) and index < len(history[scene].answers) for scene, index in steps):
            return None
        wanted = {scene: list(history[scene].answers) for scene, _ in steps}
        (one, i), (other, j) = steps[0], steps[-1]
        if steps[0] != steps[-1]:
            wanted[one][i], wanted[other][j] = wanted[other][j], wanted[one][i]
            return self._replayed(history, wanted)
        wanted[one][i] = _AFRESH
        new = self._replayed(history, wanted)
        is_new = new and new[one].answers != history[one].answers
        self.misses[one, i] = 0 if is_new else self.misses[one, i] + 1
        return new

    def _replayed(self, history: History, wanted: dict[int, list[int]]) -> History | None:
        new, ratio = history[: min(wanted)], 1.0
        for scene in range(len(new), len(history)):
            old = history[scene]
            if scene > max(wanted) and new[-1].end == history[scene - 1].end:
                new += history[scene:]
                break
            if not (take := self._play(new, wanted.get(scene, old.answers))):
                return None
            new, ratio = (*new, take), ratio * take.chance / old.chance
        return new if self.rng.random() < ratio else None

    def _go_to(self, position: bytes) -> None:
        if position is not self._at:
            self.work += 1
            for counter in (TURNS, ACTIONS):
                self.machine.write(self.rules.program.counters, counter, 0)
            self.machine.restore(position)
            self.machine.take_events()
            self._at = position

    def _play(self, before: History, wanted: Sequence[int] = ()) -> _Take | None:
        """The next scene, with the wanted answers where they fit. Each step takes the first answer that does."""
        scene, machine, perception = self.scenes[len(before)], self.machine, self.perception
        position, heard = (before[-1].end, 0) if before else (self._first, self._opening)
        answers: list[int] = []
        hidden: list[int] = []
        chance, self._reach = 1.0, -1
        self._go_to(position)
        while (before and not answers) or machine.status == _CHANCE:
            options, is_chance = machine.options(), machine.status == _CHANCE
            weights = machine.weights() if is_chance else None
            known = None if is_chance else scene.action
            liked = wanted[len(answers)] if len(answers) < len(wanted) else None
            for answer in self._in_turn(options, weights, known, liked):
                self._go_to(position)
                machine.step(answer)
                self._at, events, self.work = machine.position(), machine.take_events(), self.work + 1
                if (reach := self._fit(scene, heard, perception.heard(events))) is not None:
                    break
            else:
                return None
            if known is None:
                chance *= weights[options.index(answer)] / sum(weights) if weights else 1 / len(options)
                hidden += [len(answers)] * (not is_chance or not self._is_told(answer, events))
            answers.append(answer)
            position, heard = self._at, reach
        return _Take(tuple(answers), tuple(hidden), chance, position)

    def _fit(self, scene: Scene, before: int, news: Sequence[object]) -> int | None:
        """How much of a scene has been heard after a step, if that step fits."""
        expected, reach = scene.heard[before : before + len(news)], before + len(news)
        if news != expected:
            reach = before + sum(accumulate((a == b for a, b in zip(news, expected, strict=False)), min))
        elif self.machine.status == _CHANCE or (
            reach == len(scene.heard) and self.perception.sight(self.machine, self._at) == scene.sight
        ):
            return reach
        self._reach = max(self._reach, reach)
        return None

    def _in_turn(
        self, options: list[int], weights: list[int] | None, known: int | None, liked: int | None
    ) -> Iterator[int]:
        """The answers to try. One that is picked afresh has even odds, as the Metropolis rule here assumes."""
        if known is not None:
            yield from [known] * (known in options)
            return
        if liked is not None and liked in options:
            yield liked
        left = [n for n, option in enumerate(options) if option != liked]
        while left:
            odds = [weights[n] for n in left] if weights and liked != _AFRESH else None
            yield options[left.pop(self.rng.choices(range(len(left)), odds)[0])]

    def _is_told(self, outcome: int, events: list[Event]) -> bool:
        sites, source = self.rules.program.sites, self.rules.vocabulary.source_of(outcome)
        for event in events[1:2]:
            if sites[event[0]].kind == "roll":
                return self.perception.hears(event)
            if sites[event[0]].kind == "move":
                return self.perception.hears(event) and source.values[outcome - source.first] == event[1][2:3]
        return False
