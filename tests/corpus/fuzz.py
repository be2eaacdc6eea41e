"""Tries random programs on the compiler and both back ends.

    PYTHONPATH=tests python -m corpus.fuzz --first 0 --count 1000 [--native 5]
    PYTHONPATH=tests python -m corpus.fuzz --show 17

Even seeds give well-typed programs, whose games must also be what meaning.py says. Odd seeds give ill-typed ones:
by turns a program with a few slips, and what the compiler lets pass of many lines that are full of them.
"""

import argparse
import time
import traceback
from collections import Counter
from contextlib import suppress
from random import Random

from corpus.agreement import Comparison
from corpus.chunks import diagnostics_of, rules_of
from corpus.generator import Writer
from corpus.meaning import Fault, Meaning, Unsure, Zone

from rulekit import RulesError
from rulekit.compiler.builtins import BUILT_INS
from rulekit.engine.game import Game

# A well-typed program may still have no bounds, divide by a constant 0, or be too large.
_NOT_OF_TYPES = {"E307", "E308", "E530", "E531", "E532"}
_MOST_SECONDS = 20


def program(seed):
    if seed % 4 == 3:
        return _without_errors(Writer(seed, list(BUILT_INS.values()), 0.6).odd_lines(120))
    slips = Random(seed).choice([0.002, 0.004, 0.01, 0.1]) if seed % 2 else 0
    return Writer(seed, list(BUILT_INS.values()), slips).program()


def is_about_types(found):
    """The items of a list that is always empty have no type, and count as `none`."""
    return found.code not in _NOT_OF_TYPES and "`none`" not in found.message


def _without_errors(text):
    lines = text.split("\n")
    for found in diagnostics_of(text):
        for line in [found.line, *(span.line for _, span in found._related)] if found.severity == "error" else ():
            if lines[line - 2].startswith("  if case"):
                lines[line - 1] = "    pass"
    return "\n".join(lines)


class Table:
    """Plays a game of the engine as `Meaning` plays its own, and checks that each pause is the same."""

    def __init__(self, rules, seed):
        self.random, self.meaning, self.state = Random(seed), Meaning(rules.model, self), None
        with suppress(RulesError):
            self.state = Game(rules).start(chance="manual")

    def check(self):
        try:
            winners = self.meaning.play()
        except Fault:
            assert not self.state, "the engine misses a fault"
            return "faults"
        except Unsure:
            return "left open"
        assert self.state and self.state.over, "the engine does not end the game"
        result = self.state.result
        assert winners == (None if result.outcome == "unfinished" else [f"p{seat + 1}" for seat in result.winners])
        assert result.metrics.get("points", 0) == self.meaning.points, "the tally differs"
        self._compare()
        return "ends"

    def choose(self, player, options):
        assert self.state, "the engine has a fault too many"
        assert list(map(str, self.state.actions())) == options, f"{self.state.actions()} are not {options}"
        assert f"p{self.state.player + 1}" == player
        self._compare()
        return self._apply(self.random.choice(options))

    def chance(self, weights):
        assert self.state, "the engine has a fault too many"
        odds = {str(outcome): round(share * weights.total(), 6) for outcome, share in self.state.chances()}
        assert odds == weights, f"{odds} are not {weights}"
        return self._apply(self.random.choice(sorted(weights)))

    def _apply(self, action):
        try:
            self.state.apply(action)
        except RulesError:
            self.state = None
        return action

    def _compare(self):
        view = self.state.view(None)
        for name, value in self.meaning.state.items():
            if isinstance(value, Zone | range | list):
                value = tuple(value.places if isinstance(value, Zone) and value.is_pile else value)
            if name in view:
                assert view[name] == value, f"`{name}` is {view[name]}, not {value}"


def attempt(seed, backend):
    """Says what became of a program and of its games. Raises if anything is wrong."""
    began = time.process_time()
    try:
        rules = rules_of(program(seed), backend)
    except RulesError as error:
        wrong = list(filter(is_about_types, error.diagnostics))
        assert seed % 2 or not wrong, f"a well-typed program is refused: {wrong[0]}"
        assert all(found.message and found.hint for found in error.diagnostics) and error.diagnostics
        return ["refused"]
    finally:
        assert time.process_time() - began < _MOST_SECONDS, "the compiler is too slow"
    Comparison(rules, seed).play(60 if seed % 4 == 3 else 4)
    games = [] if seed % 2 else [Table(rules, game).check() for game in range(4)]
    return [f"played on the {backend} back end", *(f"games checked: {end}" for end in games)]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=1000, help="how many programs")
    parser.add_argument(
        "--native", type=int, default=1, metavar="N", help="build one pair of programs in N; 0 for none"
    )
    parser.add_argument("--show", type=int, metavar="SEED", help="print one program")
    options, counts = parser.parse_args(), Counter()
    if options.show is not None:
        print(program(options.show))
        return 0
    for seed in range(options.first, options.first + options.count):
        try:
            counts.update(
                attempt(seed, "native" if options.native and seed // 2 % options.native == 0 else "interpreter")
            )
        except Exception as error:
            counts["failed"] += 1
            place = traceback.extract_tb(error.__traceback__)[-1]
            print(f"seed {seed}: {error!r:.300} at {place.name}, line {place.lineno}", flush=True)
    print(dict(counts))
    return bool(counts["failed"])


if __name__ == "__main__":
    raise SystemExit(main())
