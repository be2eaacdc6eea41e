"""The generated C, stepping and batch, under the address and undefined-behaviour sanitizers."""

import os
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest
from corpus.chunks import FOLDER
from support import ROOT

from rulekit.backends.native.build.toolchain import find_compiler
from rulekit.document import bundled_games

# `bounds-strict` sees an index that leaves one array of the machine and lands in the next.
FLAGS = "-O0 -fsanitize=address,undefined,bounds-strict -fno-sanitize-recover=all"
NAMES = [*(f"rules/{path.name}" for path in sorted(FOLDER.glob("*.yaml"))), *bundled_games()]
# The others are `slow`. These have lists, a board, hands, piles and effects between them.
QUICK = ["rules/lists.yaml", "connect_four", "crazy_eights", "smugglers"]


@cache
def environment():
    asked = [*find_compiler().command, "-print-file-name=libasan.so"]
    library = subprocess.run(asked, capture_output=True, text=True).stdout.strip()
    if sys.platform != "linux" or not Path(library).is_absolute():
        pytest.skip("needs GCC's sanitizers on Linux")
    return {
        **os.environ,
        "RULEKIT_CFLAGS": FLAGS,
        "LD_PRELOAD": library,
        "ASAN_OPTIONS": "detect_leaks=0:malloc_context_size=0:quarantine_size_mb=8",
        "PYTHONPATH": os.pathsep.join(filter(None, [str(ROOT / "tests"), os.environ.get("PYTHONPATH")])),
    }


def python(*arguments):
    return subprocess.run([sys.executable, *arguments], env=environment(), capture_output=True, text=True, timeout=600)


def shares(names, count, marks=()):
    return [pytest.param(names[share::count], id=names[share], marks=marks) for share in range(count)]


@pytest.mark.parametrize(
    "names", shares(QUICK, 1) + shares([name for name in NAMES if name not in QUICK], 8, pytest.mark.slow)
)
def test_native_code_is_clean(names):
    done = python("-m", "corpus.sanitized", *names)
    assert done.returncode == 0, done.stdout[-500:] + done.stderr[-4000:]
    assert done.stdout.count("played") >= len(names)


@pytest.mark.parametrize(
    ("body", "complaint"),
    [
        ("return n + 2147483647;", "signed integer overflow"),
        ("struct { int a[1], b[4]; } s = {0}; return s.a[n];", "out of bounds"),
        ("volatile char *p = __builtin_malloc(n); __builtin_free((void *)p); return *p;", "heap-use-after-free"),
    ],
)
def test_the_sanitizers_are_on(body, complaint):
    source = f'__attribute__((visibility("default"))) int bad(int n) {{ {body} }}'
    load = "import ctypes; from rulekit.backends.native.build.cache import library_for"
    done = python("-c", f"{load}; ctypes.CDLL(str(library_for({source!r}))).bad(2)")
    assert done.returncode and complaint in done.stderr
