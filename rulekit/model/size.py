"""Refuses more code than could be compiled, before it is parsed, since parsing it first would take long."""

import re
from collections.abc import Collection, Iterator

from rulekit.diagnostics import Span
from rulekit.document.nodes import Mapping, Scalar
from rulekit.model.fields import PROSE, entries
from rulekit.model.limits import CODE_LINES, Allowance

# A line counts as one statement, or with one of these in it, as this many. docs/limits.md has the table.
_WEIGHTS = {
    **dict.fromkeys(["draw", "move", "discard", "play", "move_all", "random", "choose"], 8),
    **dict.fromkeys(["shuffle", "roll"], 5),
    **dict.fromkeys(["+=", "-=", "tally", "sum", "count"], 4),
    **dict.fromkeys(["show", "say", "if"], 2),
}
_COSTLY = re.compile(r"^\s*(choose|tally|say|if)\b|([+-]=)|\b(\w+)\(")


def check_size(root: Mapping) -> None:
    hint = "Put what is repeated in a function or a loop."
    allowance, own = (
        Allowance(CODE_LINES, "lines of code, with costly ones counted as several", "E532", hint),
        entries(root.get("functions")),
    )
    for span, text in _blocks(root):
        allowance.spend(sum(_weight(line, own) for line in text.split("\n")), span)


def _blocks(node: Mapping) -> Iterator[tuple[Span, str]]:
    for name, entry in node.entries.items():
        if isinstance(entry.value, Mapping):
            yield from _blocks(entry.value)
        elif isinstance(entry.value, Scalar) and "\n" in entry.value.text and name not in (*PROSE, "description"):
            yield entry.key.span, entry.value.text


def _weight(line: str, functions: Collection[str]) -> int:
    if line.lstrip()[:1] in ("", "#"):
        return 0
    words = ("".join(found) for found in _COSTLY.findall(line[:200].partition('"')[0].partition("#")[0]))
    return max((_WEIGHTS.get(word, 1) for word in words if word not in functions), default=1)
