"""Batches of watched games in native code, here or on a cluster. `runtime/experiment.c` explains the method."""

import pickle
import time
from ctypes import byref, c_int64, c_uint64
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from rulekit.analysis.playtest.subjects import MOST_GAUGES, Subjects
from rulekit.analysis.workers.batches import Job, Played
from rulekit.analysis.workers.parcels import Parcel
from rulekit.backends.machine import Event, column_count
from rulekit.backends.native.library import Batch
from rulekit.bots.agents import native_of
from rulekit.bots.learning.net import Net
from rulekit.bots.lineup import Lineup
from rulekit.bots.native import Line, NativeBots
from rulekit.bots.policies import Policy
from rulekit.bots.records import record
from rulekit.compiler import Options
from rulekit.engine.rules import Rules, Setting
from rulekit.ir.statements import Watch

# The scales on which a result is measured: a share of the win, being among the winners, and the game's own payoff.
SHARE, WINS, PAY = range(3)
BY_SCORE, BY_FORECAST = range(2)
TENTHS = 11
# A trait that did not last the game.
CHANGED = -(2**31)

ITEM_SUMS = np.dtype(
    [(name, float) for name in ("offered", "taken", "forced", "moved", "gained", "picked", "chance", "chance_squares")]
    + [(name, float, 3) for name in ("sum", "squares", "products")]
)
COURSE = np.dtype(
    [
        *((name, float) for name in ("games", "rounds", "decisions", "options")),
        ("lead_changes", float, 2),
        ("led", float, (2, TENTHS)),
        ("leader_shares", float, (2, TENTHS)),
        ("weights", float, 2),
        ("gauges", float, (MOST_GAUGES, 2, TENTHS)),
    ]
)


def watched_rules(setting: Setting) -> Rules:
    """One build serves the search for faults, the training and the games, and notes which rules they reach."""
    return Rules(setting, "native", Options(coverage=True))


@dataclass(frozen=True)
class Design:
    """What is done to the games. The fields are those of `Design` in C."""

    is_team: bool = False
    meddling: float = 0.0
    singled: int = -1
    insists: bool = False
    usual: tuple[float, ...] = ()


@dataclass
class Observed(Played):
    """`items` and `course` are sums, as plain doubles."""

    rows: NDArray[np.int32]
    traits: NDArray[np.int32]
    items: NDArray[np.float64]
    course: NDArray[np.float64]
    covered: NDArray[np.uint8]
    fault: Event | None
    processor_seconds: float


class _Watched(NativeBots):
    more_parts = ("experiment.c",)

    def observe(self, subjects: Subjects, design: object, seed: int, first: int, count: int, line: Line) -> Observed:
        began, used, program = time.perf_counter(), time.thread_time(), self.rules.program
        batch, watch = Batch(program, first, count, True), self._watch | Watch.EVENTS * bool(self.rules.model.decks)
        items, course = np.zeros(subjects.item_count * ITEM_SUMS.itemsize // 8), np.zeros(COURSE.itemsize // 8)
        traits = np.zeros((count, len(subjects.traits), program.players), np.int32)
        covered, fault = np.zeros(len(program.marks), np.uint8), np.full(5, -1, np.int64)
        games = c_uint64(seed), c_int64(first), c_int64(count), batch.totals, batch.rows
        outputs = (array.ctypes for array in (items, course, traits, covered, fault))
        self._check(self._library.rk_experiment(byref(self._plan), byref(line), watch, *games, design, *outputs), line)
        totals, (site, *values) = batch.result(), fault.tolist()
        rows = np.array(totals.rows, np.int32).reshape(count, 2 + column_count(program))
        del totals.rows[:]
        event = (site, tuple(values[: len(program.sites[site].types)])) if site >= 0 else None
        seconds = time.perf_counter() - began
        return Observed(
            totals, None, seconds, "native", rows, traits, items, course, covered, event, time.thread_time() - used
        )


@dataclass
class Experiment(Job):
    subjects: Subjects
    design: Design = field(default_factory=Design)

    @property
    def most(self) -> int:
        return 20_000

    @cached_property
    def policies(self) -> list[Policy]:
        return [policy for policy in self.lineup.policies if policy]

    @cached_property
    def native(self) -> _Watched:
        rules = self.lineup.rules
        return _Watched(rules, native_of(rules, "playtest"), self.policies, self.lineup.rotate)

    def play(self, first: int, count: int, line: Line) -> Observed:
        program, design = self.lineup.rules.program, self.design
        nets = [policy.agent for policy in self.policies if isinstance(policy.agent, Net)]
        scale = -1
        if len(nets) == program.players:
            scale = PAY if program.payoffs else SHARE if nets[0].payoffs.has_rivals else WINS
        is_plain = len(nets) == sum(bool(policy.agent) for policy in self.policies)
        fields = record(
            **self.subjects.tables,
            is_team=design.is_team,
            forecast_scale=scale,
            can_be_limited=is_plain and not any(policy.budget for policy in self.policies),
            singled=design.singled,
            insists=design.insists,
            meddling=float(design.meddling),
            usual=np.array(design.usual or [1 / program.players] * 3 * program.players, float),
        )
        return self.native.observe(self.subjects, byref(fields), self.seed, first, count, line)

    def parcel(self) -> Parcel:
        lineup, setting = self.lineup, pickle.dumps(self.lineup.rules.setting)
        return _Parcel(setting, "native", lineup.given, lineup.rotate, self.seed, True, self.design)


@dataclass(frozen=True)
class _Parcel(Parcel):
    design: Design

    def play(self, first: int, count: int, line: Line) -> Observed:
        subjects = _subjects_of(self.setting)
        lineup = Lineup(subjects.rules, self.bots, self.rotate)
        return Experiment(lineup, self.seed, True, subjects, self.design).play(first, count, line)


@lru_cache(maxsize=8)
def _subjects_of(setting: bytes) -> Subjects:
    return Subjects(watched_rules(pickle.loads(setting)))
