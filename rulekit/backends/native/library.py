"""The native back end: builds a program's libraries when they are first needed, and calls them."""

import ctypes
import threading
from array import array
from collections.abc import Callable, Sequence
from ctypes import byref, c_char_p, c_int64, c_uint64, c_void_p
from functools import cached_property
from pathlib import Path

from rulekit.backends.machine import Backend, Machine, Totals, column_count
from rulekit.backends.native.build.cache import library_named
from rulekit.backends.native.build.toolchain import NativeUnavailable
from rulekit.backends.native.emit import module
from rulekit.backends.native.stepper import Stepper
from rulekit.ir.fingerprint import fingerprint
from rulekit.ir.program import Program
from rulekit.ir.statements import Watch


def loaded(path: Path) -> ctypes.CDLL:
    try:
        return ctypes.CDLL(str(path))
    except OSError as error:
        raise NativeUnavailable(f"The compiled rules cannot be loaded: {str(error).rpartition(': ')[2]}") from None


class Native(Backend):
    """The rules are built at most twice: for batches of random games, and for stepping, which all else calls."""

    name = "native"

    def __init__(self, program: Program, build: module.Build = module.USUAL) -> None:
        super().__init__(program)
        self.build = build
        self._libraries: dict[tuple[object, ...], ctypes.CDLL] = {}
        self._stepper: Stepper | None = None
        self._lock = threading.RLock()

    @cached_property
    def _fingerprint(self) -> str:
        return fingerprint(self.program)

    def _load(self, key: tuple[object, ...], write: Callable[[], str]) -> ctypes.CDLL:
        with self._lock:
            if key not in self._libraries:
                self._libraries[key] = loaded(library_named(repr((self._fingerprint, self.build, key)), write))
            return self._libraries[key]

    def _source(self, stepping: bool) -> str:
        parts = ["stepping.c", "methods.c"] if stepping else ["totals.h", "batch.c"]
        return module.source(self.program, parts, stepping, build=self.build)

    def _rules(self, stepping: bool) -> ctypes.CDLL:
        return self._load((stepping,), lambda: self._source(stepping))

    def library(self, parts: Sequence[str], fast: bool = False) -> ctypes.CDLL:
        """Some files of `runtime/`, which may use `machine.h`, and with `fast` also `FAST_MAIN`.

        Calls into the library release the GIL. Raises `NativeUnavailable`.
        """
        rules = self._rules(stepping=True)
        header = (c_char_p.in_dll(rules, "rk_header").value or b"").decode()
        library = self._load((*parts, fast), lambda: module.parts_source(header, parts, fast))
        library.rk_link(byref(c_void_p.in_dll(rules, "rk_rules")))
        return library

    def claims(self) -> tuple[int, list[str]]:
        """For a checked build: how many values it checked since the last call, and the lines of C with false claims."""
        checked, lines = 0, []
        for stepping in True, False:
            if not (library := self._libraries.get((stepping,))):
                continue
            count, line = c_int64.in_dll(library, "rk_values"), ctypes.c_int.in_dll(library, "rk_false_claim")
            checked += count.value
            lines += [self._source(stepping).splitlines()[line.value - 1]] if line.value else []
            count.value = line.value = 0
        return checked, lines

    def stepper(self) -> Stepper:
        if not self._stepper:
            self._stepper = Stepper(self.program, self._rules(stepping=True))
        return self._stepper

    def start(self, stream: int, manual: bool = False, watch: Watch = Watch.NOTHING) -> Machine:
        return (self._stepper or self.stepper()).start(stream, manual, watch)

    def play_random(self, seed: int, first: int, count: int, rows: bool = False) -> Totals:
        library = self._rules(stepping=False)
        batch = Batch(self.program, first, count, rows)
        if not library.rk_play_random(c_uint64(seed), c_int64(first), c_int64(count), batch.totals, batch.rows):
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
