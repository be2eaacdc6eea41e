"""Before 3.11.5, Python's `(?:...)*+` keeps what a failed last round had read. `(?>...)*+` is the same, and works."""

import re

from support import ROOT

_TOKEN = re.compile(r"\\.|\[\^?\]?(?:\\.|[^]\\])*\]|\((?:\?>)?|\)(?:(?:[*+?]|\{[0-9,]+\})\+)?")


def unsafe_groups(line):
    opened = []
    for token in _TOKEN.findall(line):
        if token[0] == "(":
            opened.append(token)
        elif token[0] == ")" and opened and opened.pop() != "(?>" and token[1:]:
            yield token


def test_a_group_that_repeats_possessively_is_atomic():
    assert list(unsafe_groups(r"(?>[(]\)(?:a b)++)*+")) == [")++"]
    lines = (line for path in (ROOT / "rulekit").rglob("*.py") for line in path.read_text("utf-8").splitlines())
    assert [line for line in lines if "+" in line and any(unsafe_groups(line))] == []
