"""Rules about cards that read one way and play another: shared state, and orders that are not what they seem."""

from collections.abc import Iterator

from rulekit.checks.card_calls import TAKING, CardCall, acting_calls, zones_of
from rulekit.checks.face_down import face_down_lists
from rulekit.compiler.resolve import Piece, Resolved, Signature
from rulekit.diagnostics import Diagnostic
from rulekit.ir.types import Kind
from rulekit.language import syntax, walk
from rulekit.model.data import Member, Variable


def card_order(resolved: Resolved) -> Iterator[Diagnostic]:
    model = resolved.model
    if not model.decks:
        return
    calls = [call for piece in resolved.pieces for call in acting_calls(piece)]

    def zones(call: CardCall, parameter: str) -> list[Variable]:
        return zones_of(resolved, call.piece, call.arguments.get(parameter))

    shuffles = [(call, pile) for call in calls if call.name == "shuffle" for pile in zones(call, "pile")]
    shuffled = {pile for pile in model.variables if pile.is_declared_shuffled}
    shuffled.update(pile for _, pile in shuffles)
    drawn = {pile for call in calls if call.name == "top" for pile in zones(call, "pile")}
    taking = (call for call in calls if call.name in TAKING and "card" not in call.arguments)
    drawn.update(pile for call in taking for pile in zones(call, "from"))
    for call in calls:
        if call.name == "move_all" and any(zone.shape == "hand" for zone in zones(call, "from")):
            for pile in (zone for zone in zones(call, "to") if zone.shape == "pile" and zone in drawn):
                if not any(other is pile and _may_follow(shuffle, call, resolved) for shuffle, other in shuffles):
                    yield _in_deck_order(call, pile)
    for piece in resolved.pieces:
        yield from _digging(resolved, piece, shuffled)
        yield from _shared_state(resolved, piece)
    yield from face_down_lists(resolved, calls, shuffled)


def _may_follow(later: CardCall, call: CardCall, resolved: Resolved) -> bool:
    if later.piece is call.piece:
        return later.node.span.start > call.node.span.start
    return later.piece.code is not resolved.model.setup


def _in_deck_order(call: CardCall, pile: Variable) -> Diagnostic:
    message = f"a hand has no order, so these cards land on `{pile.name}` as the deck lists them, and are drawn so"
    hint = f"Add `shuffle({call.arguments['to'].span.text})`, or let the player `choose` each card to put there."
    return Diagnostic("W818", message, hint, call.node.span)


def _digging(resolved: Resolved, piece: Piece, shuffled: set[Variable]) -> Iterator[Diagnostic]:
    """A search for the first card of some sort in a pile whose order chance has yet to decide."""
    for node in piece.outline.nodes:
        match node:
            case syntax.Call(function=name, arguments=[syntax.Comprehension(clauses=[clause, *_])]) if (
                isinstance(symbol := piece.symbols.get(name), Signature) and symbol.name == "first"
            ):
                pass
            case syntax.Index(owner=syntax.Comprehension(clauses=[clause, *_])):
                pass
            case syntax.For(clause=clause, body=body) if any(map(_stops_early, walk(body))):
                pass
            case _:
                continue
        for pile in shuffled.intersection(zones_of(resolved, piece, clause.source)):
            message = f"this meets the shuffled cards of `{pile.name}` as the deck lists them, not as they lie"
            hint = (
                "To dig through a pile, take its cards one by one until one fits, as in `discard(PILE, until=CARDS)`."
            )
            yield Diagnostic("W816", message, hint, clause.source.span)


def _stops_early(node: syntax.Node) -> bool:
    if isinstance(node, syntax.Return):
        return not isinstance(node.value, syntax.Literal)
    return isinstance(node, syntax.Keyword) and node.word == "break"


def _shared_state(resolved: Resolved, piece: Piece) -> Iterator[Diagnostic]:
    """A change to a variable of one card, which all its copies have together."""
    model, outline = resolved.model, piece.outline
    for node in (node for node in outline.attributes if node.name in outline.targets):
        for kind in (type for type in resolved.types_of(piece, node.owner) if isinstance(type, Kind)):
            deck, variable = model.decks.get(kind.name), model.state.get((kind, node.name.text))
            if (
                deck
                and variable
                and variable.owner is kind
                and max(deck.counts.values(), default=0) > 1
                and _is_a_copy(resolved, piece, node.owner)
            ):
                message = f"this changes `{variable.name}` for every copy of the card at once"
                hint = (
                    f"To give each copy its own, declare it on the deck: `decks: {deck.name}: state: {variable.name}:`."
                )
                yield Diagnostic("W815", message, hint, node.name.span, (("one for each sort of card", variable.span),))


def _is_a_copy(resolved: Resolved, piece: Piece, card: syntax.Expression) -> bool:
    """False for a card that is named, or taken from the list of the deck's sorts: that stands for all its copies."""
    if not isinstance(card, syntax.Name):
        return True
    declaration = piece.outline.locals.get(card)
    for node in piece.outline.nodes:
        if isinstance(node, syntax.Clause) and node.name is declaration:
            return not (isinstance(node.source, syntax.Attribute) and node.source.name.text == "cards")
    return not isinstance(piece.symbols.get(card), Member)
