"""The pages on the language are complete, and their examples run."""

import re

import pytest
from corpus.agreement import Comparison
from corpus.chunks import FOLDER, Chunk
from corpus.conformance import check
from support import ROOT

from rulekit.compiler.builtins import BUILT_INS
from rulekit.compiler.resolve import BUILT_IN_VALUES
from rulekit.document import Files
from rulekit.engine.rules import Rules, Setting
from rulekit.language.words import KEYWORDS, SOFT_KEYWORDS

PAGE = "".join(
    (ROOT / "docs" / name).read_text(encoding="utf-8") for name in ("language.md", "cards.md", "abilities.md")
)
BASE, *EXAMPLES = re.findall(r"^```yaml\n(.*?)^```$", PAGE, re.DOTALL | re.MULTILINE)
CORPUS = "".join(path.read_text(encoding="utf-8") for path in FOLDER.glob("*.yaml"))


@pytest.mark.parametrize("name", BUILT_INS)
def test_each_built_in_is_described_and_in_the_corpus(name):
    assert f"`{BUILT_INS[name].signature}`" in PAGE
    assert re.search(rf"\b{name}\(", CORPUS)


@pytest.mark.parametrize("word", sorted({*KEYWORDS, *SOFT_KEYWORDS, *BUILT_IN_VALUES}))
def test_each_word_is_described_and_in_the_corpus(word):
    described = PAGE.partition("These words cannot be names")[0]
    assert f"`{word}`" in PAGE
    assert any(re.search(rf"\b{word}\b", code) for code in re.findall(r"`+([^`]+)`+", described))
    assert re.search(rf"\b{word}\b", CORPUS)


@pytest.mark.parametrize("example", ["", *EXAMPLES], ids=lambda example: example[:40])
def test_each_example_plays_to_its_end(example):
    files = Files.of({"base.yaml": BASE, "g.yaml": f"rulekit: 1\nextends: base.yaml\n{example}"})
    rules = Rules(Setting("g.yaml", files=files), "interpreter")
    comparison = Comparison(rules)
    comparison.play(8)
    assert comparison.faults == [] and rules.program.unguessable is None
    assert sum(rules.backend.play_random(1, 0, 8).outcomes[:2]) == 8


def test_each_expression_gives_what_its_table_says():
    tables = re.findall(r"Example \| Gives \|\n.*\n((?:\|.*\n)+)", PAGE)
    rows = [re.findall(r"`([^`]+)`", row)[-2:] for table in tables for row in table.splitlines()]
    assert len(rows) > 40
    lines = "".join(f"  expect ({example}) == ({value})\n" for example, value in rows)
    check(Chunk("language.md", f"{BASE.removeprefix('rulekit: 1')}setup: |\n{lines}"), "interpreter")
