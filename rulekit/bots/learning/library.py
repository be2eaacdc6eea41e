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
# The instructions for each width of vector, and numpy's names for having them.
_TARGETS = {512: "avx2,avx512f,avx512dq,avx512bw,avx512vl", 256: "avx2"}
_NAMES = {512: {"AVX512_SKX", "X86_V4"}, 256: {"AVX2", "X86_V3"}}
_BEFORE_VECTORS = """
#ifdef __clang__
#pragma clang attribute push(__attribute__((target("{0}"))), apply_to = function)
#else
#pragma GCC target("{0}")
#endif
"""
_AFTER_VECTORS = "#ifdef __clang__\n#pragma clang attribute pop\n#endif"


def vector_widths() -> list[int]:
    """The bits of the vectors that this processor has, widest first. 0 stands for plain C."""
    extensions = np.show_config(mode="dicts").get("SIMD Extensions", {})
    found = {*extensions.get("baseline", ()), *extensions.get("found", ())}
    return [*(bits for bits, names in _NAMES.items() if names & found), 0]


def source(bits: int) -> str:
    folder = files("rulekit.backends.native").joinpath("runtime", "learning")
    return "\n".join(
        [
            *(f"#include <{header}.h>" for header in ("math", "stddef", "stdint", "stdlib", "string")),
            f"#define VECTOR_BITS {bits}",
            f"enum {{ WIDE = {WIDE}, NARROW = {NARROW} }};",
            _PLAIN,
            _BEFORE_VECTORS.format(_TARGETS[bits]) if bits else "",
            *(folder.joinpath(part).read_text(encoding="utf-8") for part in _PARTS),
            _AFTER_VECTORS if bits else "",
        ]
    )


def library_path() -> Path:
    """It lies in the build cache, and its name changes whenever the learner does."""
    return library_for(source(vector_widths()[0]))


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
