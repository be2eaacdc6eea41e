"""Exact best play of a small game with secrets, by the linear program of the sequence form.

The method is that of Koller, Megiddo and von Stengel (1996). Two histories share an information set if the player who
chooses has the same `State.knowledge` in both.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rulekit.backends.machine import UNFINISHED, row_of
from rulekit.bots.tables import TableBot
from rulekit.diagnostics import RulesError
from rulekit.engine import faults
from rulekit.engine.narration import Narrator
from rulekit.engine.rules import Rules
from rulekit.engine.state import level_payoff
from rulekit.engine.witness import MANUAL, Witness
from rulekit.ir.statements import Status, Watch

Floats = NDArray[np.float64]
_DEEPEST = 1000
# The two players' programs must agree on the value to this share of the largest payoff.
_MOST_ERROR = 1e-7


class NoEquilibrium(Exception):
    """Says what stands in the way, in words that follow the game's name."""


@dataclass
class InformationSet:
    seat: int
    knowledge: str
    log: list[str]
    options: list[int]
    # The seat's sequence of own choices before this one, and the first of those that end here.
    before: int
    first: int
    chances: list[float] = field(default_factory=list)
    is_reached: bool = False


@dataclass(frozen=True)
class Equilibrium:
    information_sets: list[InformationSet]
    bot: TableBot
    histories: int
    # For each way that the game can end: its chance, its row as `Totals` takes it, and the payoffs.
    chances: Floats
    rows: NDArray[np.int64]
    payoffs: Floats


def histories_of(rules: Rules, most: int) -> int | None:
    """The nodes of the game tree, or None if there are more than `most`."""
    waiting, count = [(rules.start(0, True, Watch.NOTHING), 0)], 1
    while waiting:
        machine, depth = waiting.pop()
        options = machine.options() if machine.status <= Status.CHANCE else []
        count += len(options)
        if count > most or depth == _DEEPEST:
            return None
        for option in options:
            waiting.append((machine.copy(), depth + 1))
            waiting[-1][0].step(option)
    return count


class _Tree:
    """Nodes are numbered as they are expanded. A sequence is numbered for its seat, with 0 for the empty one."""

    def __init__(self, rules: Rules, tick: Callable[[int], None]) -> None:
        self.rules, self.sets = rules, dict[tuple[int, str], InformationSet]()
        self.sequences = [1, 1]
        self.sizes: list[int] = []
        # For each step: its option, its target, and the seat and sequence that it ends (or 0 and 0 at chance).
        self.steps: list[list[int]] = []
        self.endings: list[tuple[float, tuple[int, int], tuple[int, ...]]] = []
        waiting: list[tuple[Witness, list[int], int, float, tuple[int, int]]] = []
        waiting += self._expand(Witness(rules, MANUAL, True), [], 1.0, (0, 0))
        while waiting:
            parent, history, step, chance, sequences = waiting.pop()
            witness, self.steps[step][1] = parent.copy(), len(self.sizes)
            witness.follow(history)
            waiting += self._expand(witness, history, chance, sequences)
            tick(len(self.sizes))

    def _expand(self, witness: Witness, history: list[int], chance: float, sequences: tuple[int, int]) -> list[Any]:
        machine, children = witness.machine, []
        if machine.status == Status.FAULT:
            raise RulesError([faults.diagnose(self.rules.program, machine.fault())])
        options = machine.options() if machine.status <= Status.CHANCE else []
        self.sizes.append(len(options))
        if machine.status == Status.CHANCE:
            total = sum(weights := machine.weights())
            for option, weight in zip(options, weights, strict=True):
                children.append((witness, [*history, option], len(self.steps), chance * weight / total, sequences))
                self.steps.append([option, 0, 0, 0])
        elif machine.status == Status.CHOICE:
            found = self._set(witness, options, sequences[machine.player - 1])
            for option in options:
                own = found.first + found.options.index(option)
                after = (sequences[0], own) if found.seat else (own, sequences[1])
                children.append((witness, [*history, option], len(self.steps), chance, after))
                self.steps.append([option, 0, found.seat, own])
        else:
            self.endings.append((chance, sequences, row_of(self.rules.program, machine)))
        return children

    def _set(self, witness: Witness, options: list[int], before: int) -> InformationSet:
        seat = witness.machine.player - 1
        key = seat, witness.knowledge(seat)
        if key not in self.sets:
            log = Narrator(self.rules, seat, 0).tell(witness.events)
            self.sets[key] = InformationSet(*key, log, options, before, self.sequences[seat])
            self.sequences[seat] += len(options)
        assert self.sets[key].before == before  # a player's knowledge holds all their own choices
        return self.sets[key]

    def constraints(self, seat: int) -> Any:
        """Row 0 gives the empty sequence the weight 1. In the rest, a set's options share the weight before it."""
        from scipy.sparse import coo_array

        own = [one for one in self.sets.values() if one.seat == seat]
        entries = [(0, 0, 1.0)]
        for row, one in enumerate(own, 1):
            entries += [(row, one.before, -1.0), *((row, one.first + at, 1.0) for at in range(len(one.options)))]
        rows, columns, values = zip(*entries, strict=True)
        return coo_array((values, (rows, columns)), (len(own) + 1, self.sequences[seat]))


def _payoffs(rules: Rules, rows: NDArray[np.int64]) -> Floats:
    program = rules.program
    winners = rows[:, 1:2] >> np.arange(program.players) & 1
    count, level = winners.sum(1, keepdims=True), level_payoff(rules)
    if program.payoffs:
        return np.where(rows[:, :1] < UNFINISHED, rows[:, -program.players :], level).astype(float)
    return np.where(count, winners / np.maximum(count, 1), level).astype(float)


def _best_plan(gains: Any, own: Any, other: Any) -> tuple[Floats, float]:
    """The weights of a player's sequences that gain most against the best reply, and that gain."""
    from scipy.optimize import linprog
    from scipy.sparse import coo_array, hstack

    sequences, sets = gains.shape[0], other.shape[0]
    found = linprog(
        -1.0 * (np.arange(sequences + sets) == sequences),
        A_ub=hstack([-gains.T, other.T]),
        b_ub=np.zeros(gains.shape[1]),
        A_eq=hstack([own, coo_array((own.shape[0], sets))]),
        b_eq=1.0 * (np.arange(own.shape[0]) == 0),
        bounds=[(0, None)] * sequences + [(None, None)] * sets,
        options={"primal_feasibility_tolerance": 1e-9, "dual_feasibility_tolerance": 1e-9},
    )
    if not found.success:
        raise NoEquilibrium("has odds too far apart for its equilibrium to be worked out precisely")
    return np.where(found.x[:sequences] > 1e-12, found.x[:sequences], 0), -float(found.fun)


def equilibrium(rules: Rules, tick: Callable[[int], None] = lambda histories: None) -> Equilibrium:
    """For one player, or two whose payoffs have a fixed sum. Raises `NoEquilibrium`, and `RulesError` at a fault."""
    from scipy.sparse import coo_array

    tree = _Tree(rules, tick)
    chances, sequences, rows = (np.array(column) for column in zip(*tree.endings, strict=True))
    payoffs = _payoffs(rules, rows)
    is_team = not rules.program.payoffs and set(rows[:, 1]) == {0, 3}
    if rules.program.players == 2 and (is_team or np.ptp(payoffs.sum(1))):
        raise NoEquilibrium("has secrets, and players who are not opponents with payoffs of a fixed sum")
    # The default payoff does not tell a lone player's win from a loss.
    aims = rows[:, 1] if rules.program.players == 1 and not rules.program.payoffs else payoffs[:, 0]
    aims = aims - aims.min()
    weights = chances * aims / (aims.max() or 1)
    gains = coo_array((weights, tuple(sequences.T)), tuple(tree.sequences)).tocsr()
    first, second = tree.constraints(0), tree.constraints(1)
    (one, gain), (other, loss) = _best_plan(gains, first, second), _best_plan(-gains.T, second, first)
    if abs(gain + loss) > _MOST_ERROR:
        raise NoEquilibrium("has odds too far apart for its equilibrium to be worked out precisely")

    plans, behaviour = (one, other), np.zeros((2, max(tree.sequences)))
    for found in tree.sets.values():
        own = slice(found.first, found.first + len(found.options))
        total = plans[found.seat][own].sum()
        behaviour[found.seat, own] = plans[found.seat][own] / total if total else 1 / len(found.options)
        found.chances, found.is_reached = behaviour[found.seat, own].tolist(), bool(total)
    options, targets, seats, ends = np.array(tree.steps, np.int32).reshape(-1, 4).T.copy()
    starts = np.cumsum([0, *tree.sizes]).astype(np.int32)
    bot = TableBot(starts, options, targets, behaviour[seats, ends].astype(np.float32))
    reached = chances * one[sequences[:, 0]] * other[sequences[:, 1]]
    return Equilibrium(list(tree.sets.values()), bot, len(tree.sizes), reached / reached.sum(), rows, payoffs)
