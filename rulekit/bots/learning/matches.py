"""Games that tell which of two bots plays better."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from threading import Event, Thread

import numpy as np
from numpy.typing import NDArray

from rulekit.backends.machine import SHARED, UNFINISHED, WON, column_count
from rulekit.backends.native import Native
from rulekit.bots.learning.net import Payoffs
from rulekit.bots.lineup import Lineup
from rulekit.bots.native import Line, NativeBots, Stopped
from rulekit.bots.policies import Policy
from rulekit.engine.rules import Rules


@dataclass(frozen=True)
class Sample:
    values: NDArray[np.float64]

    @property
    def mean(self) -> float:
        return float(self.values.mean()) if len(self.values) else 0.0

    @property
    def error(self) -> float:
        """The standard error of the mean."""
        return float(self.values.std(ddof=1)) / len(self.values) ** 0.5 if len(self.values) > 1 else np.inf


@dataclass(frozen=True)
class Match:
    """For each game: what a seat of the guest and of the host got, and the guest's lead, in spreads of the payoff."""

    shares: Sample
    payoffs: Sample
    host_shares: Sample
    host_payoffs: Sample
    leads: Sample
    seconds: float  # of the processor

    @property
    def games(self) -> int:
        return len(self.shares.values)

    @property
    def evidence(self) -> float:
        """The guest's lead, in standard errors as they would be between equals. So four wins in four give only 2."""
        leads = self.leads.values
        return float(leads.sum() / (leads @ leads) ** 0.5) if leads.any() else 0.0


@dataclass(frozen=True)
class _Seated:
    policy: Policy
    name: str = ""


def _watch(line: Line, is_over: Event, deadline: float) -> None:
    """One game of a slow bot can take longer than the whole match may."""
    while not is_over.wait(0.2):
        if time.process_time() > deadline:
            line.stop = 1


class Arena:
    """Where players compete, one guest sits among hosts, one seat further on in each game. Where they do not, the guest
    takes all seats, and then the host plays the same deals."""

    def __init__(self, rules: Rules, backend: Native, payoffs: Payoffs, seed: int) -> None:
        self.rules, self.payoffs, self._backend, self._seed = rules, payoffs, backend, seed
        self._lines: list[Line] = []
        self._stopped = False

    def stop(self) -> None:
        self._stopped = True
        for line in self._lines:
            line.stop = 1

    def match(
        self, guest: Policy, host: Policy, games: int, seconds: float, enough: Callable[[Match], bool] | None = None
    ) -> Match:
        """It ends early after `seconds` of processor time, or once it has played `enough`."""
        players, compete = self.rules.program.players, self.payoffs.has_rivals
        seatings = [[guest, *[host] * (players - 1)]] if compete else [[guest] * players, [host] * players]
        lineups = [self._lineup(seating, compete) for seating in seatings]
        columns, line, began = np.zeros((5, 0)), Line(self._stopped), time.thread_time()
        self._lines.append(line)

        def so_far() -> Match:
            shares, payoffs, host_shares, host_payoffs, leads = map(Sample, columns)
            return Match(shares, payoffs, host_shares, host_payoffs, leads, time.thread_time() - began)

        is_over = Event()
        Thread(target=_watch, args=(line, is_over, time.process_time() + 3 * seconds + 2), daemon=True).start()
        try:
            while (played := columns.shape[1]) < games and time.thread_time() - began < seconds:
                count = players * (1 + played // 4 // players)
                columns = np.hstack([columns, self._play(lineups, played, count, line)])
                if enough and enough(so_far()):
                    break
        except Stopped:
            pass
        finally:
            is_over.set()
        return so_far()

    def _lineup(self, seating: list[Policy], rotate: bool) -> NativeBots | Lineup:
        bots = NativeBots(self.rules, self._backend, seating, rotate)
        return bots if bots.plays_batches else Lineup(self.rules, list(map(_Seated, seating)), rotate)

    def _play(self, lineups: list[NativeBots | Lineup], first: int, count: int, line: Line) -> NDArray[np.float64]:
        results = np.array([self._results(lineup, first, count, line) for lineup in lineups])
        players, games = self.rules.program.players, np.arange(count)
        if len(lineups) > 1:
            guest, host = results.mean(-1)
        else:
            guest = results[0][:, games, (first + games) % players]
            host = (results[0].sum(-1) - guest) / (players - 1)
        return np.array([*guest, *host, (guest[1] - host[1]) / self.payoffs.spread])

    def _results(
        self, lineup: NativeBots | Lineup, first: int, count: int, line: Line
    ) -> tuple[NDArray[np.float64], ...]:
        """Each seat's share of the win and its payoff, by game, as `judge` in `net.h` has them."""
        program = self.rules.program
        rows = np.array(lineup.play(self._seed, first, count, True, line).rows).reshape(-1, 2 + column_count(program))
        is_over = rows[:, :1] < UNFINISHED
        shares = (rows[:, 1:2] >> np.arange(program.players) & 1) * np.isin(rows[:, :1], (WON, SHARED)) * 1.0
        if self.payoffs.has_rivals:
            winners = shares.sum(1, keepdims=True)
            shares = np.where(winners, shares / np.maximum(winners, 1), 1 / program.players)
        payoffs = rows[:, -program.players :] if program.payoffs else shares
        return shares, np.where(is_over, payoffs, self.payoffs.nothing)
