"""The code that `base()` runs, in a file that has no base. It stands below the code that replaced it:

    me.gold += 1
    base()
    where base() is:
      me.gold *= 2

Reading this gives the same two scalars as a variant and its base do, so the compiler sees the same program.
"""

import re
from dataclasses import replace

from rulekit.document.nodes import Entry, Mapping, Node, Scalar, Sequence
from rulekit.document.scalars import part, pieces
from rulekit.document.schema import Shape

_HEADING = "where base() is:"
_WRITTEN = re.compile(r"^where +base *\( *\) +is *: *(?:#.*)?\n((?>(?: .*)?(?:\n|\Z))*+)\Z", re.M)
_CALL = re.compile(r"\bbase(?>\s|#.*)*+\(")
# Code declares its verbs, its tallies and the built-in variables that it uses, even if it never runs.
_DECLARES = re.compile(r"\b(?:choose|tally|turn_count|out|next_player|turn_order|end\s+turn)\b")
# A chain is at most as long as the bases and the `--set` options that made it.
_LONGEST_CHAIN = 100


def read_replaced(code: Scalar, room: int = _LONGEST_CHAIN) -> Scalar:
    """The code above the heading, which `replaces` the code below it. A scalar with no heading stays as it is."""
    found = _WRITTEN.search(code.text) if room and "\nwhere" in code.text else None
    if not found or not found[1].strip():
        return code
    lines, at = list(re.finditer(r"^(?!\Z)( *)(.*)\n?", found[1], re.M)), found.start(1)
    indent = min(len(line[1]) for line in lines if line[2].strip())
    below = pieces(code, [(at + min(line.start() + indent, line.end(1)), at + line.end()) for line in lines])
    return replace(part(code, 0, found.start()), replaces=read_replaced(below, room - 1))


def replacing(code: Scalar, old: Scalar) -> Scalar:
    """`code` in the place of `old`, which comes after any code that it replaces already."""
    return replace(code, replaces=replacing(code.replaces, old) if code.replaces else old)


def calls_base(text: str) -> bool:
    return bool(_CALL.search(text))


def with_replaced_code(node: Node, shape: Shape) -> Node:
    """A copy in which the text of each scalar holds the code that it replaces."""
    if isinstance(node, Sequence):
        return Sequence([with_replaced_code(item, shape) for item in node.items], node.span)
    if isinstance(node, Scalar):
        return Scalar(_whole_text(node), node.span) if node.replaces and shape.title != "prose" else node
    entries = {
        name: Entry(entry.key, with_replaced_code(entry.value, shape.under(name) or shape))
        for name, entry in node.entries.items()
    }
    return Mapping(entries, node.span)


def _whole_text(code: Scalar) -> str:
    text = code.text.rstrip() if "\n" in code.text.rstrip() else code.text.strip()
    if not code.replaces:
        return text
    old = _whole_text(code.replaces)
    if calls_base(text):
        heading = _HEADING
    elif _DECLARES.search(old):
        heading = f"{_HEADING}  # never run, but its verbs and tallies still exist"
    else:
        return text
    return "\n".join([text, heading, *(f"  {line}" for line in old.split("\n"))])
