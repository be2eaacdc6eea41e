"""Numbers the positions of a game breadth first, a batch at a time, with the same result on both back ends.

A batch has a row for each position (the player who chooses or 0, and its number of steps) and a row for each step (the
position reached, the option taken, its weight, its effect). Effects are numbered too. One holds the status if play has
stopped, the winners, what the step added to each counter, and the payoffs if the game has its own.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from ctypes import c_int32, c_int64, c_void_p

import numpy as np
from numpy.typing import NDArray

from rulekit.backends.machine import Backend, Faulted, Machine, column_count
from rulekit.backends.native import Native
from rulekit.bots.policies import best_scored
from rulekit.ir.program import Program
from rulekit.ir.statements import Status

Rows = NDArray[np.int32]
MOST_IN_BATCH = 1 << 16
_FAULTED, _NO_MEMORY = 1, 2


class Explorer(ABC):
    """`strategies` names an entry of the program for each seat whose best options alone are to be followed."""

    found = expanded = 0
    # Set at a fault of the rules: the option taken at the position `expanded`, or -1 if a strategy failed there.
    fault: int | None = None

    @abstractmethod
    def set_out(self) -> None:
        """The first pause becomes position 0, and the way there effect 0."""

    @abstractmethod
    def expand(self, stop: int, limit: int) -> tuple[Rows, Rows]:
        """The next positions, up to the number `stop`. It ends early at a fault, or once it knows over `limit`."""

    @abstractmethod
    def effects(self) -> Rows: ...

    @abstractmethod
    def close(self) -> None:
        """Frees the positions."""


def explorer_for(backend: Backend, strategies: Sequence[str | None]) -> Explorer:
    return _Compiled(backend, strategies) if isinstance(backend, Native) else _Interpreted(backend, strategies)


class _Compiled(Explorer):
    def __init__(self, backend: Native, strategies: Sequence[str | None]) -> None:
        library = self._library = backend.library(["positions.c"])
        library.rk_new_explorer.restype = library.rk_effects.restype = c_void_p
        library.rk_most_options.restype = c_int64
        self._width = 2 + column_count(backend.program)
        self._nodes = np.empty((MOST_IN_BATCH, 2), np.int32)
        self._steps = np.empty((4 * MOST_IN_BATCH + library.rk_most_options(), 4), np.int32)
        entries = list(backend.program.entries)
        numbers = [entries.index(name) if name else -1 for name in strategies]
        address = library.rk_new_explorer((c_int32 * len(numbers))(*numbers))
        if not address:
            raise MemoryError
        self._head = (c_int64 * 4).from_address(address)

    def _note(self, state: int) -> None:
        if state == _NO_MEMORY:
            raise MemoryError
        self.found, self.expanded, self._effect_count, option = self._head
        self.fault = option if state == _FAULTED else None

    def set_out(self) -> None:
        self._note(self._library.rk_set_out(self._head))

    def expand(self, stop: int, limit: int) -> tuple[Rows, Rows]:
        first, nodes, steps = self.expanded, self._nodes, self._steps
        bounds = c_int64(min(stop, first + len(nodes))), c_int64(limit)
        self._note(self._library.rk_expand(self._head, *bounds, nodes.ctypes, steps.ctypes, c_int64(len(steps))))
        nodes = nodes[: self.expanded - first]
        return nodes.copy(), steps[: nodes[:, 1].sum()].copy()

    def effects(self) -> Rows:
        numbers = (c_int32 * (self._width * self._effect_count)).from_address(self._library.rk_effects(self._head))
        return np.array(numbers, np.int32).reshape(-1, self._width)

    def close(self) -> None:
        self._library.rk_free_explorer(self._head)


def clear_counters(program: Program, machine: Machine) -> None:
    for index in range(program.counters.size):
        machine.write(program.counters, index, 0)
    machine.write(program.steps, 0, 0)


def best_options(machine: Machine, strategy: str | None) -> list[int]:
    """Raises `Faulted`."""
    options = machine.options()
    return best_scored(machine, strategy, options) if strategy and len(options) > 1 else options


class _Interpreted(Explorer):
    def __init__(self, backend: Backend, strategies: Sequence[str | None]) -> None:
        self._backend, self._program, self._strategies = backend, backend.program, strategies
        self._keys: list[bytes] = []
        self._numbers: dict[bytes, int] = {}
        self._effects: dict[tuple[int, ...], int] = {}

    def _arrive(self, machine: Machine) -> tuple[int, int]:
        program, key = self._program, machine.position() + bytes([machine.status])
        target = self._numbers.setdefault(key, self.found)
        if target == self.found:
            self._keys.append(key)
            self.found += 1
        effect = (
            machine.status if machine.status > Status.CHANCE else 0,
            *machine.read(program.winners),
            *machine.read(program.counters),
            *(machine.read(program.payoffs) if program.payoffs else ()),
        )
        return target, self._effects.setdefault(effect, len(self._effects))

    def set_out(self) -> None:
        self._machine = self._backend.start(0, manual=True)
        if self._machine.status == Status.FAULT:
            self.fault = -1
            return
        self._arrive(self._machine)
        clear_counters(self._program, self._machine)

    def _steps_from(self, position: bytes) -> list[tuple[int, int, int, int]]:
        machine = self._machine
        machine.restore(position)
        if machine.status == Status.CHANCE:
            options, weights = machine.options(), machine.weights()
        else:
            try:
                options = best_options(machine, self._strategies[machine.player - 1])
            except Faulted:
                self.fault = -1
                return []
            weights = [1] * len(options)
        steps = []
        for option, weight in zip(options, weights, strict=True):
            after = machine.copy()
            if after.step(option) == Status.FAULT:
                self.fault = option
                return []
            target, effect = self._arrive(after)
            steps.append((target, option, weight, effect))
        return steps

    def expand(self, stop: int, limit: int) -> tuple[Rows, Rows]:
        nodes, steps = [], []
        while self.expanded < min(stop, self.found) and self.found <= limit:
            key = self._keys[self.expanded]
            own = self._steps_from(key[:-1]) if key[-1] <= Status.CHANCE else []
            if self.fault is not None:
                break
            nodes.append((self._machine.player if own else 0, len(own)))
            steps += own
            self.expanded += 1
        return np.array(nodes, np.int32).reshape(-1, 2), np.array(steps, np.int32).reshape(-1, 4)

    def effects(self) -> Rows:
        return np.array(list(self._effects), np.int32)

    def close(self) -> None:
        self._keys, self._numbers = [], {}
