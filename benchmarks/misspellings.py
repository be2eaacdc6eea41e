"""Misspells each word of a game in turn, and counts how often `validate` notices, and on which line.

    python benchmarks/misspellings.py [GAME...] [--every N] [--seed S] [--list] [--declarations]

A word is any name or keyword outside comments and prose, keys included. The slip leaves out, doubles, swaps or changes
a letter. The keys of attributes count as uses. Words that declare a name are measured apart, with `--declarations`:
another spelling of a phase, a verb or a card that nothing refers to is still a sound game.
"""

import argparse
import random
import re
from collections import Counter
from dataclasses import dataclass

from rulekit.checks import check
from rulekit.compiler import compile_model
from rulekit.compiler.builtins import BUILT_INS
from rulekit.compiler.resolve import Resolved
from rulekit.diagnostics import Reporter
from rulekit.document import Files, Mapping, Sequence, read_document, read_yaml
from rulekit.language import syntax, walk
from rulekit.model import build_model

PROSE = ("name", "description", "doc", "label", "assumed")
# The keys under these name something that nothing else needs to mention.
LABELLED = ("phases", "paths", "invariants", "metrics", "strategies")
WORD = re.compile(r"(?<!\w)[^\W\d]\w*")


@dataclass(frozen=True)
class Slip:
    line: int
    word: str
    written: str
    text: str
    declares: bool


def blanked(code):
    """Code with its comments and the words that `say` prints turned into spaces."""

    def blank(found):
        return (
            re.sub(r"(\{[^}]*\})|.", lambda part: part[1] or " ", found[0])
            if found[0][0] == '"'
            else " " * len(found[0])
        )

    return re.sub(r'"[^"\n]*"|#.*', blank, code)


def words(node, above=""):
    """The offset of each word in the file, the word, and whether it declares a label."""
    if isinstance(node, Mapping):
        for name, entry in node.entries.items():
            for offset, word, _ in words(entry.key):
                yield offset, word, above in LABELLED
            if name not in PROSE:
                yield from words(entry.value, name)
    elif isinstance(node, Sequence):
        for item in node.items:
            yield from words(item)
    else:
        code = blanked(node.text)
        for found in WORD.finditer(code):
            yield node.span_of(*found.span()).start, found[0], False


def declarations(game):
    """The offsets of the names that components and code declare."""
    model = check(game, Files()).model
    signatures = [function.signature for function in model.functions.values()]
    spans = [*model.declared.values(), *(each.span for each in [*model.params.values(), *model.variables])]
    spans += [each.name.span for signature in signatures for each in [signature, *signature.parameters]]
    for code in (piece.code for piece in Resolved(model, BUILT_INS).pieces):
        for node in walk(code.body):
            if isinstance(node, syntax.Let | syntax.Clause | syntax.Tally):
                spans.append(node.name.span)
            elif isinstance(node, syntax.Option):
                spans.append(node.verb.span)
    return {span.start for span in spans}


def misspelt(word, taken, chance):
    while True:
        at, letter = chance.randrange(len(word)), chance.choice("abcdefghijklmnopqrstuvwxyz")
        before, own, after = word[:at], word[at], word[at + 1 :]
        written = chance.choice(
            [before + after, before + own * 2 + after, before + after[:1] + own + after[1:], before + letter + after]
        )
        if written.isidentifier() and written not in taken:
            return written


def slips(game, seed=1):
    path = Files().find(game)
    root = read_yaml(path, Reporter())
    text, chance = root.span.source.text, random.Random(seed)
    found = sorted(set(words(root)))
    declared = declarations(game)
    taken = {word for _, word, _ in found}
    for offset, word, is_label in found:
        written = misspelt(word, taken, chance)
        changed = text[:offset] + written + text[offset + len(word) :]
        yield Slip(text.count("\n", 0, offset) + 1, word, written, changed, is_label or offset in declared)


def verdict(slip):
    files, reporter = Files.of({"game.yaml": slip.text}), Reporter()
    # `validate` starts with the default setting. If that shows the slip, the others need not be waited for.
    if document := read_document("game.yaml", reporter, files=files):
        compile_model(build_model(document, reporter), reporter, link=False)
    if [each.line for each in reporter.diagnostics] == [slip.line]:
        return "on its line"
    found = check("game.yaml", files).diagnostics
    return "on its line" if any(each.line == slip.line for each in found) else "elsewhere" if found else "unnoticed"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("games", nargs="*", default=["hugo", "fabulantis"], metavar="GAME")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="try only every Nth word")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--list", action="store_true", help="print each slip that gets nothing on its line")
    parser.add_argument("--declarations", action="store_true", help="misspell declarations in place of uses")
    given = parser.parse_args()
    for game in given.games:
        counts = Counter()
        for slip in [each for each in slips(game, given.seed) if each.declares == given.declarations][:: given.every]:
            counts[result := verdict(slip)] += 1
            if given.list and result != "on its line":
                print(f"  {result}: `{slip.word}` as `{slip.written}` in line {slip.line}", flush=True)
        total = max(counts.total(), 1)
        noticed, on_line = 1 - counts["unnoticed"] / total, counts["on its line"] / total
        print(f"{game}: {counts.total()} slips, {noticed:.1%} noticed, {on_line:.1%} on their line", flush=True)


if __name__ == "__main__":
    main()
