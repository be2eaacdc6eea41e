"""A job as it travels to another process, which needs no file: the text of the rules goes with it."""

import pickle
from dataclasses import dataclass

from rulekit.analysis.workers.batches import Job, Played
from rulekit.bots.decision import Bot
from rulekit.bots.lineup import Lineup
from rulekit.bots.native import Line
from rulekit.engine.rules import unpickled


@dataclass(frozen=True)
class Parcel:
    setting: bytes
    backend: str
    bots: list[str | Bot]
    rotate: bool
    seed: int
    rows: bool

    @classmethod
    def of(cls, job: Job, backend: str) -> "Parcel":
        lineup = job.lineup
        return cls(pickle.dumps(lineup.rules.setting), backend, lineup.given, lineup.rotate, job.seed, job.rows)

    def play(self, first: int, count: int, line: Line) -> Played:
        lineup = Lineup(unpickled(self.setting, self.backend), self.bots, self.rotate)
        lineup.compile()
        return Job(lineup, self.seed, self.rows).play(first, count, line)
