"""The generated C, stepping and batch, under the address and undefined-behaviour sanitizers."""

import subprocess
import sys

import pytest
from corpus.chunks import FOLDER
from corpus.sanitized import sanitizing

from rulekit.document import bundled_games

NAMES = [*(f"rules/{path.name}" for path in sorted(FOLDER.glob("*.yaml"))), *bundled_games()]
# The others are `slow`. These have a board, hands and piles between them.
QUICK = ["connect_four", "crazy_eights"]


def python(*arguments):
    if not sanitizing():
        pytest.skip("needs GCC's sanitizers on Linux")
    return subprocess.run([sys.executable, *arguments], env=sanitizing(), capture_output=True, text=True, timeout=600)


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
