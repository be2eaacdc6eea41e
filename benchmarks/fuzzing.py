"""Damages the bundled games at random, and looks for a traceback, a hang, or a game that validates and will not load.

    python benchmarks/fuzzing.py [--seconds 300] [--first SEED] [--keep FOLDER]

Each seed makes one file: a game with up to three changes to its characters, words, numbers or lines. A file that
validates is loaded and played for a few steps, and every 20th such file is built as native code too.
"""

import argparse
import random
import re
import resource
import signal
import sys
import time
import traceback
from collections import Counter
from contextlib import suppress
from pathlib import Path

from rulekit import Game, RulesError
from rulekit.checks import check
from rulekit.compiler.builtins import BUILT_INS
from rulekit.compiler.lower.names import BUILT_IN_VALUES
from rulekit.diagnostics.text import render
from rulekit.document import Files, bundled_games
from rulekit.engine.rules import Rules, Setting
from rulekit.language import KEYWORDS

PIECES = [
    *"[]{}():,.-+*/%=<>?!&|'\"#@\\\t\n \xa0é🎲",
    ": ",
    "- ",
    "\n  ",
    "..",
    "null",
    "&a ",
    "*a",
    "base()",
    " if ",
    "[0]",
]
NUMBERS = ["0", "1", "-1", "2", "31", "100", "40000", "2147483647", "-2147483648", "010", "1.5", "none", "true", "[]"]
WORDS = sorted({*KEYWORDS, *BUILT_INS, *BUILT_IN_VALUES, "Player", "Space", "self", "int", "bool"})
VALUE = r"\b[a-z_]\w*(?:\.\w+)*(?:\([^()\n]*\))?"
HANG_SECONDS = 30
MOST_BYTES = 2 << 30


def replace_one(pattern, choices, text, chance):
    found = list(re.finditer(pattern, text))
    if not found:
        return text
    target = chance.choice(found)
    return text[: target.start()] + chance.choice(choices or [each[0] for each in found]) + text[target.end() :]


def change_characters(text, chance):
    at = chance.randrange(len(text) + 1)
    return text[:at] + chance.choice([*PIECES, ""]) + text[at + chance.choice([0, 0, 1, 8]) :]


def change_lines(text, chance):
    lines = text.split("\n")
    at, other = chance.randrange(len(lines)), chance.choice(lines)
    own = lines[at]
    copied = own[: len(own) - len(own.lstrip())] + other.lstrip()
    lines[at : at + 1] = chance.choice([[], [], [own, own], [copied], [copied, own], ["  " + own], [own[2:]]])
    return "\n".join(lines)


CHANGES = [
    change_characters,
    change_lines,
    change_lines,
    lambda text, chance: replace_one(r"\b[^\W\d]\w*\b(?!:)", None, text, chance),
    lambda text, chance: replace_one(r"\b[^\W\d]\w*", WORDS, text, chance),
    lambda text, chance: replace_one(rf"(?<=[ (\[]){VALUE}(?![:\w])", None, text, chance),
    lambda text, chance: replace_one(r"\b\d+\b", NUMBERS, text, chance),
    lambda text, chance: replace_one(r" (?:[-+*/%<>]|[-+=!<>]?=|and|or|in) ", None, text, chance),
]


def mutant(seed, games):
    chance = random.Random(seed)
    text = bundled_games()[chance.choice(games)].read_text(encoding="utf-8")
    for _ in range(chance.choice([1, 1, 1, 2, 3])):
        text = chance.choice(CHANGES)(text, chance)
    return text


def examine(text, backend="interpreter"):
    """Whether the file validates. Raises if anything is amiss."""
    found = check("game.yaml", Files.of({"game.yaml": text})).diagnostics
    for each in found:
        assert each.hint and render(each), each
        assert not re.search("Token|jsonschema|[Ll]ark|<unicode string>|object at 0x", each.message + each.hint), each
    if any(each.severity == "error" for each in found):
        return False
    game = Game(Rules(Setting("game.yaml", files=Files.of({"game.yaml": text})), backend))
    with suppress(RulesError):
        state, chance = game.start(seed=1), random.Random(1)
        for _ in range(30):
            if not state.over:
                state.apply(chance.choice(state.actions()))
    return True


def hang(*_):
    raise TimeoutError(f"still busy after {HANG_SECONDS} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seconds", type=float, default=300, help="of CPU time")
    parser.add_argument("--first", type=int, default=0, metavar="SEED")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="where to save the files that show a fault")
    given = parser.parse_args()
    resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
    signal.signal(signal.SIGPROF, hang)
    seed, counts = given.first, Counter()
    while time.process_time() < given.seconds:
        text = mutant(seed, list(bundled_games()))
        signal.setitimer(signal.ITIMER_PROF, HANG_SECONDS)
        try:
            counts["valid" if examine(text, "interpreter" if counts["valid"] % 20 else "native") else "refused"] += 1
        except Exception as error:
            counts["faults"] += 1
            print(f"seed {seed}:", *traceback.format_exception(error, limit=-2), flush=True)
            if given.keep:
                (given.keep / f"{seed}.yaml").write_text(text, encoding="utf-8")
        signal.setitimer(signal.ITIMER_PROF, 0)
        seed += 1
    results = ", ".join(f"{counts[result]:,} {result}" for result in ("refused", "valid", "faults"))
    print(f"{counts.total():,} files in {time.process_time():.0f} s of CPU: {results}")
    sys.exit(1 if counts["faults"] else 0)


if __name__ == "__main__":
    main()
