"""The native back end: builds a program's libraries when they are first needed, and calls them."""

import ctypes
import threading
import time
from array import array
from collections.abc import Sequence
from ctypes import c_int64, c_uint64, c_void_p

from rulekit.backends.machine import Backend, Machine, Totals, column_count
from rulekit.backends.native.build.cache import library_for
from rulekit.backends.native.build.toolchain import NativeUnavailable
from rulekit.backends.native.emit import module
from rulekit.backends.native.stepper import Stepper
from rulekit.ir.program import Program
from rulekit.ir.statements import Watch


class Native(Backend):
    name = "native"

    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self.compile_seconds = 0.0
        self._libraries: dict[tuple[object, ...], ctypes.CDLL] = {}
        self._stepper: Stepper | None = None
        self._lock = threading.RLock()

    def library(
        self, parts: Sequence[str], stepping: bool, fast: bool, watch: Watch = module.EVERYTHING
    ) -> ctypes.CDLL:
        """The program with some files of `runtime/`. Calls into it release the GIL. Raises `NativeUnavailable`."""
        key = (*parts, stepping, fast, watch)
        with self._lock:
            if key not in self._libraries:
                began = time.perf_counter()
                path = library_for(module.source(self.program, parts, stepping, fast, watch))
                try:
                    self._libraries[key] = ctypes.CDLL(str(path))
                except OSError as error:
                    raise NativeUnavailable(
                        f"The compiled rules cannot be loaded: {str(error).rpartition(': ')[2]}"
                    ) from None
                self.compile_seconds += time.perf_counter() - began
            return self._libraries[key]

    def stepper(self) -> Stepper:
        if not self._stepper:
            self._stepper = Stepper(self.program, self.library(["stepping.c", "methods.c"], stepping=True, fast=False))
        return self._stepper

    def start(self, stream: int, manual: bool = False, watch: Watch = Watch.NOTHING) -> Machine:
        return (self._stepper or self.stepper()).start(stream, manual, watch)

    def play_random(self, seed: int, first: int, count: int, rows: bool = False) -> Totals:
        play = self.library(["totals.h", "batch.c"], stepping=False, fast=True).rk_play_random
        batch = Batch(self.program, first, count, rows)
        if not play(c_uint64(seed), c_int64(first), c_int64(count), batch.totals, batch.rows):
            raise MemoryError
        return batch.result()


class Batch:
    """Room for the `Totals` of `totals.h`, and for rows if they are wanted."""

    def __init__(self, program: Program, first: int, count: int, rows: bool) -> None:
        # ctypes would cut larger numbers short without a word.
        if not (0 <= count < 2**31 and 0 <= first < 2**63 - count):
            raise ValueError(f"games {first} to {first + count} are not a batch")
        self._seats, self._columns = program.players, column_count(program)
        self.totals = (c_int64 * (6 + 2 * self._seats + 5 * self._columns))()
        self.rows = (ctypes.c_int32 * (count * (2 + self._columns)))() if rows else c_void_p()

    def result(self) -> Totals:
        numbers = iter(self.totals)
        sizes = (5, 1, self._seats, self._seats, *[self._columns] * 5)
        outcomes, (error,), wins, shared, sums, low, high, lowest, highest = (
            [next(numbers) for _ in range(n)] for n in sizes
        )
        squares = [a + (b << 32) for a, b in zip(low, high, strict=True)]
        rows = array("i", b"" if isinstance(self.rows, c_void_p) else bytes(self.rows))
        return Totals(outcomes, wins, shared, sums, squares, lowest, highest, None if error < 0 else error, rows)
