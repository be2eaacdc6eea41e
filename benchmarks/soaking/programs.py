"""Generated programs on both back ends. Builds are costly, so many programs share a file, and setup picks one."""

from collections import Counter
from textwrap import indent

from corpus.agreement import Comparison
from corpus.chunks import rules_of
from corpus.fuzz import Table, is_about_types
from corpus.generator import COMPONENTS, Writer

from rulekit import RulesError
from rulekit.backends.machine import ERROR, column_count
from rulekit.compiler.builtins import BUILT_INS

IN_A_FILE = 40
# One file in so many is also built for stepping, and played with every check.
_STEPPED = 8


def _file(programs):
    """The text, and for each of its lines the program that it belongs to."""
    parts = [
        (None, f"{COMPONENTS}          x += 1\nsetup: program = random({list(programs)})\nfunctions:\n  idle: pass\n")
    ]
    parts += [(number, indent(function, "  ")) for number, (function, _) in programs.items()]
    parts += [(None, "turn: |\n")]
    parts += [(number, f"  if program == {number}:\n{indent(turn, '    ')}") for number, (_, turn) in programs.items()]
    return "".join(text for _, text in parts), [number for number, text in parts for _ in text.splitlines()]


def _loaded(programs):
    """Leaves out the programs that are refused, as for a list with no bound."""
    while True:
        text, owners = _file(programs)
        try:
            return rules_of(text, "native")
        except RulesError as error:
            refused = {owners[one.line - 1] for one in error.diagnostics}
            if any(map(is_about_types, error.diagnostics)) or not refused - {None}:
                raise
            programs = {number: program for number, program in programs.items() if number not in refused}


def programs(chance):
    """A program counts only if a batch played it to its end on both back ends."""
    seed = chance.getrandbits(32)
    rules = _loaded(dict(enumerate(Writer(seed, list(BUILT_INS.values())).short_programs(IN_A_FILE))))
    played = rules.backend.play_random(seed, 0, 4 * IN_A_FILE, rows=True)
    assert played == rules.interpreter.play_random(seed, 0, 4 * IN_A_FILE, rows=True), "the batches differ"
    ends = Counter()
    if seed % _STEPPED == 0:
        Comparison(rules, seed).play(IN_A_FILE // 2)
        ends.update(f"games held to the plain model: {Table(rules, game).check()}" for game in range(IN_A_FILE))
    width, column = 2 + column_count(rules.program), 2 + rules.program.counter_names.index("ran")
    rows = zip(played.rows[::width], played.rows[column::width], strict=True)
    return ends + Counter({"played on both back ends": len({ran for outcome, ran in rows if outcome != ERROR})})
