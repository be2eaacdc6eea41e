"""Calling C: structs that are made from Python values, and calls that Ctrl-C can end."""

import ctypes
from collections.abc import Callable
from concurrent.futures import Future, wait
from threading import Thread
from typing import Any

import numpy as np
from numpy.typing import NDArray

Table = NDArray[np.int32]


def table(rows: Any) -> Table:
    """An array of structs whose fields are all int32_t."""
    return np.ascontiguousarray(rows if len(rows) else [0], np.int32)


def record(**fields: Any) -> Any:
    """A struct with these fields, in order. An int or a truth becomes an int64_t and a float a double. A numpy array or
    another struct becomes a pointer to it, and is kept alive."""
    converted = {name: _as_field(value) for name, value in fields.items()}

    class Record(ctypes.Structure):
        _fields_ = tuple((name, type(value)) for name, value in converted.items())

    made = Record(**converted)
    made.pointed_at = fields
    return made


def _as_field(value: Any) -> Any:
    if isinstance(value, int):
        return ctypes.c_int64(value)
    if isinstance(value, float):
        return ctypes.c_double(value)
    if isinstance(value, ctypes.Structure):
        return ctypes.c_void_p(ctypes.addressof(value))
    return ctypes.c_void_p(value.ctypes.data) if hasattr(value, "ctypes") else value


def interruptibly(call: Callable[[], int], line: Any, tick: Callable[[], None] | None = None) -> int:
    """Python sees Ctrl-C only between native calls, so a long one is made on another thread. It heeds `line.stop`."""
    result = Future[int]()
    try:
        Thread(target=lambda: result.set_result(call()), daemon=True).start()
        while tick and wait([result], 0.1).not_done:
            tick()
        return result.result()
    except BaseException:
        line.stop = 1
        raise
