"""One net in training. Its course is counted in work and not in seconds, so a seed always gives the same net."""

import ctypes
import time
import weakref
from ctypes import byref, c_int64, c_uint64, c_void_p
from dataclasses import dataclass, replace

import numpy as np

from rulekit.bots.learning.features import measure_of
from rulekit.bots.learning.library import NARROW, WIDE, learner
from rulekit.bots.learning.net import Net, aligned, wiring_of
from rulekit.bots.learning.survey import Survey
from rulekit.bots.records import record
from rulekit.engine.rules import Rules

# A unit of work is about a nanosecond. The rates are set afresh after each stretch.
_STRETCHES = 200
# Weights of the first layer end on this grid, where their sums are exact and so do not depend on their order.
_GRID = 4096
_LAST_ENTROPY = 0.005


@dataclass(frozen=True)
class Recipe:
    rate: float = 0.002
    entropy: float = 0.08
    # Lambda: for the values, over a round, and for the advantages.
    far_trace: float = 0.85
    near_trace: float = 0.6
    by_seat: bool = False
    foresight: int = 0
    # The weight of the game's own estimate or rank as a reward on the way, at the start and at the end of the course.
    # Below 0 it counts as 0, so it may be gone before the end.
    guidance: tuple[float, float] = (0.5, -0.1)
    # How strongly it prefers an early gain in that measure to a late one.
    haste: float = 0.02
    # The share of games that open at random.
    wandering: float = 0.0
    # For games that random play never wins: a reward for what is rare, or the entry of a strategy to imitate at first.
    curiosity: float = 0.0
    teacher: int = -1


def fresh_net(rules: Rules, found: Survey, recipe: Recipe, seed: int) -> Net:
    """The first layer starts small, since most cells matter little and their noise would have to be unlearnt. Rows that
    random play never used start at zero."""
    wiring, random = wiring_of(rules, found.ranges), np.random.Generator(np.random.PCG64(seed))
    wide, narrow = (aligned(np.zeros(shape, np.float32)) for shape in Net.shapes(wiring, recipe.by_seat))

    def scattered(rows: int, width: int, most: float) -> np.ndarray:
        return (random.random((rows, width), np.float32) * 2 - 1) * np.float32(most)

    used = np.tile(wiring.used, len(wide) // wiring.wide_rows)
    wide[used] = scattered(int(used.sum()), WIDE, 0.04)
    narrow[:] = scattered(len(narrow), NARROW, 0.03)
    narrow[:WIDE] = scattered(WIDE, NARROW, (6 / WIDE) ** 0.5)
    return Net(found.ranges, wide, narrow, found.payoffs, recipe.by_seat, recipe.foresight)


class Candidate:
    """`work` is that of the whole course, and `seconds` the processor time after which it must be over in any case."""

    def __init__(
        self, rules: Rules, environment: c_void_p, net: Net, recipe: Recipe, seed: int, work: float, seconds: float
    ) -> None:
        self.recipe, self.work, self._seconds, self._net = recipe, work, seconds, net
        self.progress = self.spent = 0.0
        self.was_timed = False
        # Where each choice learns from the next of any seat, it takes a round to get as far.
        seats = 1 if rules.program.has_secrets or not net.payoffs.has_rivals else rules.program.players
        self.lesson = record(
            **dict.fromkeys(("rate", "entropy", "curiosity", "guidance"), 0.0),
            haste=float(recipe.haste),
            far_trace=1 - (1 - recipe.far_trace) / seats,
            near_trace=recipe.near_trace,
            wandering=recipe.wandering,
            teacher=-1,
            guide=measure_of(rules.program),
            **dict.fromkeys(("games", "decisions", "work", "won", "stop"), 0),
        )
        self._native, self._library = net.native(rules), learner()
        self._trainer = ctypes.c_void_p(self._library.rk_open_trainer(byref(self._native), environment, c_uint64(seed)))
        if not self._trainer:
            raise MemoryError
        weakref.finalize(self, self._library.rk_close_trainer, self._trainer).atexit = False

    def train(self, until: float) -> None:
        """Goes on to this part of its course, from 0 to 1, over which the rate falls to nothing."""
        recipe, lesson = self.recipe, self.lesson
        while self.progress < until - 1e-9 and not lesson.stop:
            done, began, before = self.progress, time.thread_time(), lesson.work
            lesson.rate = recipe.rate * min(1.0, 1.5 * (1 - done))
            lesson.entropy = _LAST_ENTROPY + (recipe.entropy - _LAST_ENTROPY) * (1 - done) * (1 - done)
            first, last = recipe.guidance
            lesson.guidance = max(first + (last - first) * done, 0.0) * (lesson.guide >= 0)
            lesson.curiosity = recipe.curiosity * max(1 - 2 * done, 0.0)
            lesson.teacher = recipe.teacher if done < 0.08 else -1
            if not self._library.rk_train(
                self._trainer, byref(lesson), c_int64(before + 1 + int(self.work / _STRETCHES))
            ):
                raise MemoryError
            self.spent += time.thread_time() - began
            self.progress += (lesson.work - before) / self.work
            if self.spent > self._seconds * (self.progress + 0.1):
                self.progress, self.was_timed = self.spent / self._seconds - 0.1, True

    def hurry(self) -> None:
        """Lets the rest of the course take half as much work as has been done."""
        self.work = min(self.work, self.lesson.work / 2 / (1 - self.progress))

    def net(self, temperature: float = 1.0) -> Net:
        """A copy of the net as it stands."""
        net = self._net
        return replace(
            net,
            wide=aligned(np.round(net.wide * _GRID) / np.float32(_GRID)),
            narrow=aligned(net.narrow),
            payoffs=replace(net.payoffs, has_rivals=bool(self._native.has_rivals)),
            temperature=temperature,
        )
