import gc
import json
import os
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pytest
from in_process import called
from support import rules_text

import rulekit

# Tests share one build cache, and leave the user's alone.
os.environ["RULEKIT_CACHE"] = str(Path(__file__).parent.parent / ".pytest_cache" / "native")
# Most tests spend longer building than playing, and this level takes half the time. See `quick_builds` too.
os.environ.setdefault("RULEKIT_CFLAGS", "-O1 -ftree-vectorize")
# Commands that tests start share their bytecode, since compiling their imports takes longer than their work.
os.environ["PYTHONPYCACHEPREFIX"] = str(Path(__file__).parent.parent / ".pytest_cache" / "bytecode")
# The bot `learned` trains for a moment only.
os.environ["RULEKIT_EFFORT"] = "0.005"
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


def pytest_collection_finish():
    """As in the command: searching all that is imported for cycles, again and again, slows the compiler down."""
    gc.freeze()
    gc.set_threshold(100_000)


@pytest.fixture(params=["interpreter", "native"])
def backend(request):
    return request.param


@pytest.fixture(params=["-O0", pytest.param("-O2", marks=pytest.mark.slow)])
def quick_builds(request, monkeypatch):
    """For tests that build much and play little. The C compiler optimises only in their slow run."""
    monkeypatch.setenv("RULEKIT_CFLAGS", request.param)


class Done(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture(scope="session")
def bundled():
    """Loads a bundled game, once for all tests."""
    return cache(lambda name, backend="interpreter", **params: rulekit.load(name, params=params, backend=backend))


@pytest.fixture
def command(tmp_path, monkeypatch):
    """Runs `rulekit` in this process, in an empty folder. `rules` is written to `g.yaml` first."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, rules=None, typed=()):
        if rules:
            (tmp_path / "g.yaml").write_text(rules_text(rules), encoding="utf-8")
        done = called(*arguments, stdin="".join(f"{line}\n" for line in typed))
        return Done(done.returncode, done.stdout, done.stderr)

    return run
