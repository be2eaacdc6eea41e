"""Where in the rules random play spends its time. One thread plays, and another looks at it now and then."""

import ctypes
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from ctypes import c_int64, c_uint64
from threading import Event

from rulekit.backends.native.build.cache import library_for
from rulekit.backends.native.emit import module
from rulekit.backends.native.library import Batch, loaded
from rulekit.diagnostics import Span
from rulekit.ir.program import Program

_INTERVAL = 0.0005


def samples(program: Program, seed: int, wanted: int) -> Counter[Span]:
    """How often play was found in each loop, choice and function. Raises `NativeUnavailable`."""
    source, places = module.timed_source(program, ["totals.h", "batch.c"])
    library, enough = loaded(library_for(source)), Event()
    place = ctypes.c_int.in_dll(library, "rk_place")

    def play() -> None:
        first, count = 0, 1
        while not enough.is_set():
            began, batch = time.monotonic(), Batch(program, first, count, False)
            library.rk_play_random(c_uint64(seed), c_int64(first), c_int64(count), batch.totals, batch.rows)
            place.value = -1
            first += count
            count *= 2 if time.monotonic() - began < 0.05 else 1

    found: Counter[Span] = Counter()
    with ThreadPoolExecutor(1) as pool:
        playing = pool.submit(play)
        try:
            while found.total() < wanted and not playing.done():
                time.sleep(_INTERVAL)
                found.update([places[number]] if (number := place.value) >= 0 else [])
        finally:
            enough.set()
        playing.result()
    return found
