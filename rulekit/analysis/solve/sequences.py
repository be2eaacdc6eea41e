"""Sequences by depth, counted one by one. That takes longer than going by positions, but next to no memory."""

from ctypes import byref
from functools import partial

import numpy as np

from rulekit.analysis.solve.exploration import fault_after, unlimited
from rulekit.analysis.solve.explorers import clear_counters
from rulekit.analysis.solve.graph import Progress
from rulekit.backends.machine import Backend
from rulekit.backends.native import Native
from rulekit.bots.records import interruptibly, record
from rulekit.diagnostics import RulesError
from rulekit.engine.rules import Rules
from rulekit.ir.statements import Status

# The sequences and the finished games at each depth, and the way to a fault if there is one.
_Counted = tuple[list[int], list[int], list[int] | None]
_FAULTED, _NO_MEMORY = 1, 2


def count_sequences(rules: Rules, depth: int, progress: Progress) -> tuple[list[int], list[int]]:
    """Raises `RulesError` at a fault that play can reach."""
    rules = unlimited(rules)
    sequences, finished, way = rules.use(partial(_on, depth=depth, progress=progress))
    while way and (shorter := rules.use(partial(_on, depth=len(way) - 1, progress=progress))[2]) is not None:
        way = shorter
    if way is not None:
        raise RulesError([fault_after(rules, [None] * rules.program.players, way)])
    return sequences, finished


def _on(backend: Backend, depth: int, progress: Progress) -> _Counted:
    return _compiled(backend, depth, progress) if isinstance(backend, Native) else _interpreted(backend, depth)


def _compiled(backend: Native, depth: int, progress: Progress) -> _Counted:
    (sequences, finished), way = np.zeros((2, depth + 1), np.int64), np.zeros(depth + 1, np.int32)
    count = record(depth=depth, reached=0, sequences=sequences, finished=finished, way=way, stop=0)
    library, first = backend.library(["sequences.c"]), len(backend.start(0, manual=True).options())

    def tick() -> None:
        progress("Counting from each first step", max(int(sequences[min(depth, 1)]) - 1, 0), first)

    state = interruptibly(lambda: library.rk_count(byref(count)), count, tick)
    if state == _NO_MEMORY:
        raise MemoryError
    return sequences.tolist(), finished.tolist(), way[: count.reached].tolist() if state == _FAULTED else None


def _interpreted(backend: Backend, depth: int) -> _Counted:
    sequences, finished = [0] * (depth + 1), [0] * (depth + 1)
    machine, way = backend.start(0, manual=True), list[int]()
    waiting = []
    while machine.status != Status.FAULT:
        sequences[len(way)] += 1
        finished[len(way)] += machine.status == Status.OVER
        if len(way) < depth and machine.status <= Status.CHANCE:
            clear_counters(backend.program, machine)
            waiting += [(machine, [*way, option]) for option in reversed(machine.options())]
        if not waiting:
            return sequences, finished, None
        before, way = waiting.pop()
        machine = before.copy()
        machine.step(way[-1])
    return sequences, finished, way
