"""The machine that runs the translated functions."""

import threading
from collections.abc import Callable, Mapping
from functools import cached_property, partial
from itertools import islice
from typing import Any, Self

from rulekit.backends import random
from rulekit.backends.interpreter.translate import Translator
from rulekit.backends.machine import Backend, Event, Faulted, Machine, T, Totals, row_of
from rulekit.backends.memory import Memory, contents
from rulekit.ir.expressions import Array, Storage, lot
from rulekit.ir.headroom import headroom
from rulekit.ir.program import Program
from rulekit.ir.statements import Function, Status, Watch

Runnable = Callable[..., int]


class _Stopped(Exception):
    pass


class _Module:
    """Translates each function when it is first called. Most games never get to most of a large deck's effects."""

    def __init__(self, translator: Translator) -> None:
        self._translator, self._lock = translator, threading.Lock()
        self._space: dict[str, Any] = {"below": random.below, "lot": lot, "Faulted": Faulted, "Stopped": _Stopped}
        self._ready: dict[Function, Runnable] = {}

    def call(self, function: Function, *arguments: object) -> int:
        return (self._ready.get(function) or self._translated(function))(*arguments)

    def _translated(self, function: Function) -> Runnable:
        with self._lock:
            translator, space = self._translator, self._space
            functions, tables = len(translator.names), len(translator.tables)
            code = compile(translator.source(function), "<rules>", "exec")
            space.update(
                (name, partial(self.call, one)) for one, name in islice(translator.names.items(), functions, None)
            )
            space.update((name, array.values) for array, name in islice(translator.tables.items(), tables, None))
            exec(code, space)
            self._ready[function] = space[translator.name(function)]
            return self._ready[function]


class Interpreter(Backend):
    name = "interpreter"

    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self.memory = Memory(program)
        self.offsets: dict[Array, int] = {}
        self.fresh: list[int] = []
        for array in self.memory.arrays:
            self.offsets[array] = len(self.fresh)
            self.fresh += contents(array)
        self.position_size = sum(array.size for array in self.memory.sections[Storage.POSITION])

    def _load(self, roots: dict[str, Function], stepping: bool) -> dict[str, Runnable]:
        module = _Module(Translator(self.program, self.offsets, stepping))
        return {name: partial(module.call, function) for name, function in roots.items()}

    @cached_property
    def entries(self) -> dict[str, Runnable]:
        return self._load({"main": self.program.main, **self.program.entries}, stepping=True)

    @cached_property
    def _random_game(self) -> Runnable:
        return self._load({"main": self.program.main}, stepping=False)["main"]

    def start(self, stream: int, manual: bool = False, watch: Watch = Watch.NOTHING) -> Machine:
        machine = _Machine(self, [stream], manual, watch)
        machine.run(self.entries["main"])
        return machine

    def random_game(self, seed: int, game: int) -> Machine:
        """One game of a run, played to its end."""
        machine = _Machine(self, random.streams(seed, game, self.program.players), False, Watch.NOTHING)
        machine.run(self._random_game)
        return machine

    def play_random(self, seed: int, first: int, count: int, rows: bool = False) -> Totals:
        totals = Totals.empty(self.program)
        for game in range(first, first + count):
            row = row_of(self.program, self.random_game(seed, game))
            totals.add(game, row)
            if rows:
                totals.rows.extend(row)
        return totals


class _Machine(Machine):
    def __init__(self, backend: Interpreter, streams: list[int], manual: bool, watch: Watch) -> None:
        self.backend, self.streams, self.manual, self.watch = backend, streams, manual, int(watch)
        self.slots = backend.fresh.copy()
        self.status = self.player = self.site = 0
        self.listed: list[int] = []
        self.odds: list[int] = []
        self.events: list[Event] = []
        self.answer, self.resuming, self.paused = -1, False, False
        self._fault: Event = (0, ())

    @headroom
    def run(self, main: Runnable) -> None:
        self.paused = False
        try:
            main(self, self.slots)
        except _Stopped as stopped:
            self.status, self.listed = stopped.args[0], []
        except Faulted as faulted:
            self.status, self.listed, self._fault = Status.FAULT, [], faulted.fault

    def ask(self, options: list[int], player: int, site: int) -> None:
        self.status, self.listed, self.player, self.site, self.paused = Status.CHOICE, options, player, site, True

    def roll(self, weights: list[int], start: int, total: int) -> int:
        rest, index = random.below(self.streams, 0, total) - weights[start], start
        while rest >= 0:
            index += 1
            rest -= weights[index]
        return index - start

    def chance(self, weights: list[int], start: int, total: int, width: int, first: int, site: int) -> int:
        if not self.manual:
            return self.roll(weights, start, total)
        possible = [index for index in range(width) if weights[start + index]]
        if len(possible) > 1:
            self.listed, self.odds = (
                [first + index for index in possible],
                [weights[start + index] for index in possible],
            )
            self.status, self.player, self.site, self.paused = Status.CHANCE, 0, site, True
        return possible[0]

    def options(self) -> list[int]:
        return list(map(int, self.listed))

    def weights(self) -> list[int]:
        return list(self.odds)

    def step(self, answer: int) -> int:
        if answer not in self.listed:
            return -1
        return self._resume(int(answer))  # an `Action` is true even where its number is 0

    def advance(self, answer: int) -> int:
        return -1 if self.step(answer) < 0 else self.pause()

    def named(self, names: Mapping[int, T]) -> list[T]:
        return [names[int(number)] for number in self.listed]

    def _resume(self, answer: int) -> int:
        self.answer, self.resuming = answer, True
        self.run(self.backend.entries["main"])
        return self.status

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), slots=self.slots.copy(), streams=self.streams.copy(), events=[])
        return twin

    def read(self, array: Array) -> list[int]:
        if array.storage is Storage.TABLE:
            return array.values
        start = self.backend.offsets[array]
        return list(map(int, self.slots[start : start + array.size]))

    def write(self, array: Array, index: int, value: int) -> None:
        self.slots[self.backend.offsets[array] + index] = value

    def position(self) -> bytes:
        return self.backend.memory.position.pack(*self.slots[: self.backend.position_size])

    def restore(self, position: bytes) -> None:
        self.slots[: self.backend.position_size] = self.backend.memory.position.unpack(position)
        self.write(self.backend.program.steps, 0, 0)
        self._resume(-1)

    @headroom
    def call(self, entry: str, *arguments: int) -> int:
        before = self.slots.copy()
        try:
            return int(self.backend.entries[entry](self, self.slots, *arguments))
        except Faulted:
            self.slots = before
            raise

    def set_chance(self, stream: int, manual: bool) -> None:
        self.streams[0], self.manual = stream, manual

    def set_watch(self, watch: Watch) -> None:
        self.watch = int(watch)

    def take_events(self) -> list[Event]:
        events, self.events = self.events, []
        return [(site, tuple(map(int, values))) for site, values in events]

    def fault(self) -> Event:
        return self._fault[0], tuple(map(int, self._fault[1]))
