"""The calls of built-ins that act, and the zones that they are given, as the checks on cards read them."""

from collections.abc import Iterator
from dataclasses import dataclass

from rulekit.compiler.resolve import Piece, Resolved, Signature
from rulekit.compiler.resolve.types import ZoneOf
from rulekit.language import syntax
from rulekit.model.data import Variable

# The built-ins that take the top card of a pile, unless they are given a `card`.
TAKING = ("move", "draw", "discard", "play")


@dataclass(frozen=True, eq=False)
class CardCall:
    """A call of a built-in that acts, with its arguments by name."""

    piece: Piece
    node: syntax.Call
    name: str
    arguments: dict[str, syntax.Expression]


def acting_calls(piece: Piece) -> Iterator[CardCall]:
    for node in piece.outline.calls:
        if isinstance(symbol := piece.symbols.get(node.function), Signature) and (symbol.acts or symbol.name == "top"):
            yield CardCall(piece, node, symbol.name, node.by_name(symbol.names))


def zones_of(resolved: Resolved, piece: Piece, node: syntax.Node | None) -> list[Variable]:
    return [type.variable for type in resolved.types_of(piece, node) if isinstance(type, ZoneOf)] if node else []
