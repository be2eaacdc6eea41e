"""Holds rulekit's cards to the independent oracle in tests/cards/, on many generated programs.

    python benchmarks/card_oracle.py [--programs 10000] [--first 0] [--native-every 50] [--clues]

Each rules file has a seed, and up to sixteen programs. Exits with 1 if any program breaks a promise of docs/cards.md.
"""

import argparse
import gc
import sys
import time
from collections import Counter
from itertools import count
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

from cards.comparison import Comparison
from cards.programs import RulesFile


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--programs", type=int, default=10_000)
    parser.add_argument("--first", type=int, default=0, help="the seed of the first file")
    parser.add_argument("--native-every", type=int, default=50, help="one file in so many runs as native code")
    parser.add_argument("--clues", action="store_true", help="end each program with a clue, so guesses are histories")
    arguments, totals, began = parser.parse_args(), Counter(), time.process_time()
    gc.set_threshold(50_000)
    for seed in count(arguments.first):
        if totals["programs"] >= arguments.programs:
            break
        file, is_native = RulesFile(seed, arguments.clues), (seed + 1) % arguments.native_every == 0
        try:
            totals.update(vars(Comparison(file, "native" if is_native else "interpreter").run()))
        except AssertionError as error:
            print(f"Seed {seed}: {error}", flush=True)
            totals.update(programs=len(file.programs), failed=1)
        totals.update(files=1, native=len(file.programs) * is_native)
    print("{programs:,} programs in {files:,} files, {native:,} of them as native code".format_map(totals))
    print("{games:,} games, and {guesses:,} guesses in {situations:,} situations".format_map(totals))
    for key, words in ("unreasoned", "draw no conclusion from the rules"), ("forgetful", "forget something"):
        print(f"Situations in which guesses {words}: {totals[key]:,} ({totals[key] / totals['situations']:.1%})")
    print(f"Files that failed: {totals['failed']}. CPU time: {time.process_time() - began:.0f} s")
    sys.exit(bool(totals["failed"]))


if __name__ == "__main__":
    main()
