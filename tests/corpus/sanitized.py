"""Plays the corpus and the bundled games on native code. test_sanitizers.py runs this with the sanitizers loaded."""

import os
import sys

from corpus.agreement import Comparison
from corpus.chunks import all_chunks, rules_of
from corpus.scripts import Script

from rulekit.engine.rules import Rules, Setting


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
