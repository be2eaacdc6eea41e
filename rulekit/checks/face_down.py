"""A visible pile whose face-down cards the players cannot work out, but whose list the rules take for public."""

from collections.abc import Iterator

from rulekit.checks.card_calls import TAKING, CardCall, zones_of
from rulekit.compiler.resolve import Piece, Resolved, Signature
from rulekit.diagnostics import Diagnostic
from rulekit.language import syntax
from rulekit.model.data import Variable


def face_down_lists(resolved: Resolved, calls: list[CardCall], shuffled: set[Variable]) -> Iterator[Diagnostic]:
    """One warning for each pile, at its first listing."""
    unknown = {pile for pile in _mixed_unseen(resolved, calls) if pile in shuffled and pile.visible == "all"}
    for piece in resolved.pieces if unknown else ():
        for node in _listed(piece):
            for pile in unknown.intersection(zones_of(resolved, piece, node)):
                unknown.remove(pile)
                message = f"players cannot tell which cards lie face down in `{pile.name}`, but this counts as public"
                hint = "Give the pile `visible: nobody`. If its cards are to lie face up, do not shuffle it."
                yield Diagnostic("W820", message, hint, node.span, (("visible to all", pile.span),))


def _mixed_unseen(resolved: Resolved, calls: list[CardCall]) -> Iterator[Variable]:
    """The piles that hidden cards are shuffled into, or whose next card can go to a hidden zone."""
    alone = resolved.model.player_counts[-1] == 1

    def is_hidden(zone: Variable) -> bool:
        return zone.visible != "all" and not (alone and zone.visible in ("owner", "team"))

    yield from (pile for pile in resolved.model.variables if pile.refill and is_hidden(pile.refill))
    for call in calls:
        if call.name == "shuffle":
            pile, others = call.arguments.get("pile"), list(call.node.arguments[1:])
        # `play` shows its card on the way.
        elif call.name in TAKING and call.name != "play" and "card" not in call.arguments and "to" in call.arguments:
            pile, others = call.arguments.get("from"), [call.arguments["to"]]
        else:
            continue
        if any(is_hidden(zone) for node in others for zone in zones_of(resolved, call.piece, node)):
            yield from zones_of(resolved, call.piece, pile)


def _listed(piece: Piece) -> Iterator[syntax.Expression]:
    """The expressions that are read as lists."""
    for node in piece.outline.nodes:
        match node:
            case syntax.Clause():
                yield node.source
            case syntax.Arithmetic():
                yield from node.operands
            case syntax.Comparison():
                yield from (
                    one for sign, one in zip(node.operators, node.operands[1:], strict=True) if "in" in sign.text
                )
            case syntax.Say():
                yield from (part for part in node.parts if not isinstance(part, str))
            case syntax.Call() if isinstance(symbol := piece.symbols.get(node.function), Signature):
                # The size of a pile is public, and `first` turns its top card up.
                if symbol.name not in ("len", "first") and (items := node.by_name(symbol.names).get("items")):
                    yield items
