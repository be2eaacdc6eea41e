"""Plays the corpus and the bundled games on native code. test_sanitizers.py runs this with the sanitizers loaded."""

import os
import subprocess
import sys
from functools import cache
from pathlib import Path

from corpus.agreement import Comparison
from corpus.chunks import all_chunks, rules_of
from corpus.scripts import Script

from rulekit.backends.native.build.toolchain import find_compiler
from rulekit.engine.rules import Rules, Setting

# `bounds-strict` sees an index that leaves one array of the machine and lands in the next.
FLAGS = "-O0 -fsanitize=address,undefined,bounds-strict -fno-sanitize-recover=all"


@cache
def sanitizing():
    """The environment for a process whose builds have GCC's sanitizers, or None where there are none."""
    asked = [*find_compiler().command, "-print-file-name=libasan.so"]
    library = subprocess.run(asked, capture_output=True, text=True).stdout.strip()
    if sys.platform != "linux" or not Path(library).is_absolute():
        return None
    return {
        **os.environ,
        "RULEKIT_CFLAGS": FLAGS,
        "LD_PRELOAD": library,
        "ASAN_OPTIONS": "detect_leaks=0:malloc_context_size=0:quarantine_size_mb=8",
        "PYTHONPATH": os.pathsep.join(filter(None, [str(Path(__file__).parent.parent), os.environ.get("PYTHONPATH")])),
    }


def main(name):
    # The compiler itself needs no sanitizer, and is much slower with one.
    os.environ.pop("LD_PRELOAD", None)
    if name.startswith("rules/"):
        for chunk in all_chunks():
            if chunk.is_valid and f"rules/{chunk.file}" == name:
                rules = rules_of(chunk.text, "native", chunk.file)
                Comparison(rules, native_only=True).play(chunk.games)
                Script(rules).run(chunk.steps)
                print("played", chunk)
    else:
        rules = Rules(Setting(name), "native")
        Comparison(rules, native_only=True).play(2)
        assert rules.backend.play_random(2, 0, 100).first_error is None
        print("played", name)


if __name__ == "__main__":
    for name in sys.argv[1:]:
        main(name)
