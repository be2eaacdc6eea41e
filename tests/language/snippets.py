"""Scalars made from bare code, and syntax trees written out briefly."""

from dataclasses import fields

import pytest

from rulekit.diagnostics import Problem, Source, Span
from rulekit.document.nodes import Scalar
from rulekit.language import syntax


def scalar(code):
    return Scalar(code, Span(Source("game.yaml", code), 0, len(code)), "literal")


def failure(parse, node):
    with pytest.raises(Problem) as caught:
        parse(node)
    return caught.value.diagnostic


def unmark(marked):
    """The text without ⟦ and ⟧, and the offsets that they stood at."""
    return marked.replace("⟦", "").replace("⟧", ""), (marked.index("⟦"), marked.index("⟧") - 1)


def sketch(node):
    """`Index(a [1])`: each node with its fields in order, and `_` for a part that is absent."""
    match node:
        case syntax.Name():
            return node.text
        case syntax.Literal():
            return str(node.value).lower()
        case syntax.Node():
            parts = " ".join(sketch(getattr(node, field.name)) for field in fields(node)[1:] if field.name != "call")
            return f"{type(node).__name__}({parts})"
        case tuple():
            return f"[{' '.join(map(sketch, node))}]"
    return "_" if node is None else repr(node)
