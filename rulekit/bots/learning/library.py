"""The learner's native library. It holds no game, so one build serves them all."""

import ctypes
from ctypes import c_void_p
from functools import cache
from importlib.resources import files
from pathlib import Path

import numpy as np

from rulekit.backends.native import NativeUnavailable
from rulekit.backends.native.build.cache import library_for

# The units of the net's two layers.
WIDE, NARROW = 64, 32
_HEADERS = ("basics.h", "../agents.h", "features.h", "net.h", "foresight.h", "lookahead.h")
_PARTS = (*_HEADERS, "playing.c", "training.c", "survey.c", "tables.c")
_PLAIN = """
#ifdef __clang__
#pragma STDC FP_CONTRACT OFF
#else
#pragma GCC optimize("O3", "fp-contract=off", "no-math-errno")
#endif
"""
_AVX2 = """
#define WITH_AVX2
#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2"))), apply_to = function)
#else
#pragma GCC target("avx2")
#endif
"""
_AFTER_AVX2 = "#ifdef __clang__\n#pragma clang attribute pop\n#endif"


def has_avx2() -> bool:
    extensions = np.show_config(mode="dicts").get("SIMD Extensions", {})
    return bool({"AVX2", "X86_V3"} & {*extensions.get("baseline", ()), *extensions.get("found", ())})


def source(avx2: bool) -> str:
    folder = files("rulekit.backends.native").joinpath("runtime", "learning")
    return "\n".join(
        [
            *(f"#include <{header}.h>" for header in ("math", "stddef", "stdint", "stdlib", "string")),
            f"enum {{ WIDE = {WIDE}, NARROW = {NARROW} }};",
            _PLAIN + _AVX2 * avx2,
            *(folder.joinpath(part).read_text(encoding="utf-8") for part in _PARTS),
            _AFTER_AVX2 * avx2,
        ]
    )


def library_path() -> Path:
    """It lies in the build cache, and its name changes whenever the learner does."""
    return library_for(source(has_avx2()))


@cache
def learner() -> ctypes.CDLL:
    """It gives the same numbers with and without vector instructions. Raises `NativeUnavailable`."""
    try:
        library = ctypes.CDLL(str(library_path()))
    except OSError as error:
        raise NativeUnavailable(f"The learner cannot be loaded: {str(error).rpartition(': ')[2]}") from None
    for function in (library.rk_agent, library.rk_walker, library.rk_open_trainer):
        function.restype = c_void_p
    return library
