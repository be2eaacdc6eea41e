"""A secret choice whose pick everyone can see at once, by the size of a zone or in a visible variable."""

from collections import Counter
from collections.abc import Iterator

from rulekit.checks.card_calls import TAKING, CardCall, acting_calls
from rulekit.compiler.resolve import Piece, Resolved
from rulekit.diagnostics import Diagnostic, Span
from rulekit.language import syntax, walk
from rulekit.language.outline import outline
from rulekit.model.data import Variable

_MOVING = (*TAKING, "move_all")


def visible_picks(resolved: Resolved) -> Iterator[Diagnostic]:
    if resolved.model.player_counts[-1] == 1:
        return
    for piece in resolved.pieces:
        for block in _blocks(piece):
            for place, node in enumerate(block):
                if isinstance(node, syntax.Choose) and node.secretly:
                    yield from _judged(resolved, piece, node, block[place + 1 :])


def _blocks(piece: Piece) -> Iterator[syntax.Block]:
    yield piece.code.body
    for node in piece.outline.nodes:
        if isinstance(node, syntax.If):
            yield from (*(body for _, body in node.branches), node.otherwise)
        elif isinstance(node, syntax.For | syntax.While | syntax.Repeat | syntax.As | syntax.Option):
            yield node.body


def _judged(resolved: Resolved, piece: Piece, choice: syntax.Choose, after: syntax.Block) -> Iterator[Diagnostic]:
    moves = {call.node: call for call in acting_calls(piece) if call.name in _MOVING}
    variables = {name: one for name, one in resolved.references(piece) if isinstance(one, Variable)}
    bodies = [_at_once(after if choice.one_line else option.body) for option in choice.options]
    ways = [Counter(_way(moves[node]) for node in walk(body) if node in moves) for body in bodies]
    if any(way != ways[0] for way in ways):
        yield _size_tells(next(node.span for body in bodies for node in walk(body) if node in moves))
    for option, body in zip(choice.options, bodies, strict=True):
        picks = {clause.name.text for clause in option.arguments}
        for call in (moves[node] for node in walk(body) if node in moves):
            if outline(node for name, node in call.arguments.items() if name != "card").names & picks:
                yield _size_tells(call.node.span)
        for name, assignment in outline(body).targets.items():
            tells = len(choice.options) > 1 or outline(assignment).names & picks
            if tells and name in variables and variables[name].visible == "all":
                message = f"everyone sees `{name.text}`, so this gives away the secret pick"
                hint = "Keep the pick in a variable with `visible: owner`, and copy it here when it is revealed."
                yield Diagnostic("W817", message, hint, name.span)


def _at_once(block: syntax.Block) -> syntax.Block:
    """The statements up to the next choice or call of a function, after which the pick may be revealed on purpose."""
    for place, statement in enumerate(block):
        if outline(statement).called - {*_MOVING, "len", "min", "max"} or any(
            isinstance(node, syntax.Choose | syntax.Say) for node in walk(statement)
        ):
            return block[:place]
    return block


def _way(call: CardCall) -> tuple[str, ...]:
    return tuple(node.span.text for name in ("from", "to", "count") if (node := call.arguments.get(name)))


def _size_tells(span: Span) -> Diagnostic:
    hint = "Keep the pick in a variable with `visible: owner`, and move the cards when it is revealed."
    return Diagnostic("W817", "everyone sees how many cards a zone has, so this gives away the secret pick", hint, span)
