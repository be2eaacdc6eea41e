"""Numbers as a card would print them, such as `2-4` and `1/2`, which the language reads as sums."""

import re
from collections.abc import Iterator

from rulekit.diagnostics import Diagnostic, Problem
from rulekit.document import Document, Mapping, Node, Scalar
from rulekit.language import parse_block, syntax, walk
from rulekit.model.fields import PROSE

_SUSPECT = re.compile(r"[0-9] *[-/] *[0-9]")
_NOT_CODE = (*PROSE, "description", "mechanics")


def printed_numbers(document: Document) -> Iterator[Diagnostic]:
    values = (
        entry.value for name, entry in document.root.entries.items() if name not in (*_NOT_CODE, "name", "extends")
    )
    for scalar in (scalar for value in values for scalar in _scalars(value) if _SUSPECT.search(scalar.text)):
        try:
            block = parse_block(scalar)
        except Problem:
            continue
        for node in walk(block):
            if isinstance(node, syntax.Arithmetic):
                yield from _judged(node, node.span.text == scalar.text.strip())


def _scalars(node: Node) -> Iterator[Scalar]:
    if isinstance(node, Scalar):
        yield node
    elif isinstance(node, Mapping):
        yield from (
            one for name, entry in node.entries.items() if name not in _NOT_CODE for one in _scalars(entry.value)
        )
    else:
        yield from (one for item in node.items for one in _scalars(item))


def _judged(node: syntax.Arithmetic, alone: bool) -> Iterator[Diagnostic]:
    match node.operands, node.operators[0].text:
        case [syntax.Literal(value=int(first)), syntax.Literal(value=int(second)), *rest], "-" | "/" as sign:
            written, tight = f"{first}{sign}{second}", node.span.text.startswith(f"{first}{sign}{second}")
        case _:
            return
    if sign == "/" and second and (first % second or (alone and tight and not rest)):
        message = f"`{written}` is a division, which gives the whole number {first // second}"
        hint = "For a share of something, multiply first, as in `gold * 1 / 2`. For two numbers, use two attributes."
    elif sign == "-" and ((first < second and (alone or tight)) or (alone and tight)):
        message = f"`{written}` is a subtraction, which gives {first - second}"
        low, high = sorted((first, second))
        hint = f"A range is `{low}..{high}`, and `random({low}..{high})` picks from it. Or write {first - second}."
    else:
        return
    yield Diagnostic("W812", message, hint, node.span)
