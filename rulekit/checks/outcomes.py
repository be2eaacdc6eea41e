"""An `end` that does not judge the players as it seems to."""

from collections.abc import Iterator

from rulekit.compiler.resolve import Piece, Resolved
from rulekit.diagnostics import Diagnostic
from rulekit.document import Document
from rulekit.language import syntax
from rulekit.model.fields import child, entries

# These give the same whichever player their list starts from.
_UNORDERED = ("sum", "min", "max", "count", "any", "all")


def outcomes(document: Document, resolved: Resolved) -> Iterator[Diagnostic]:
    yield from _idle_payoff(document)
    yield from _winning_while_out(resolved)
    yield from _same_rank(resolved)


def _idle_payoff(document: Document) -> Iterator[Diagnostic]:
    payoff = entries(child(document.root.get("end"), "payoff"))
    if "value" not in payoff and (key := next((one for one in payoff if one in ("min", "max", "sum")), None)):
        hint = "Add what `me` gets, as in `value: me.gold`. Or remove the `payoff`, and bots play to win."
        yield Diagnostic("W801", "this `payoff` has no `value`, so nothing uses it", hint, payoff[key].key.span)


def _winning_while_out(resolved: Resolved) -> Iterator[Diagnostic]:
    model, end = resolved.model, resolved.model.end
    rank = end.rank or tuple(end.score.values())
    if end.eligible or not rank or model.player_counts[-1] == 1 or "out" not in resolved.survey.written:
        return
    if not any(symbol is model.out for piece in resolved.reach(*rank) for _, symbol in resolved.references(piece)):
        hint = "Under `end`, add `eligible: not me.out`. If those who are out may win, add `eligible: true`."
        yield Diagnostic("W813", "players can be `out`, and this ranks them with the rest", hint, rank[0].span)


def _same_rank(resolved: Resolved) -> Iterator[Diagnostic]:
    model, end = resolved.model, resolved.model.end
    rank = end.rank or tuple(end.score.values())
    if end.eligible or end.payoff or model.player_counts[-1] == 1:
        return
    pieces = resolved.reach(*rank)
    # A plain number can only be meant as a tie.
    if any(piece.outline.names for piece in pieces) and not any(map(_tells_players_apart, pieces)):
        hint = (
            "The rank is worked out for each player as `me`, and the highest wins: write as in `me.gold`. "
            "If all are meant to win together, add `eligible: true`."
        )
        yield Diagnostic("W822", "this is the same for every player, so all of them share the win", hint, rank[0].span)


def _tells_players_apart(piece: Piece) -> bool:
    unordered = {
        clause.source
        for call in piece.outline.calls
        if call.function.text in _UNORDERED
        for argument in call.arguments
        if isinstance(argument, syntax.Comprehension)
        for clause in argument.clauses
    }
    return any(
        name.text in ("me", "others") or (name.text == "players" and name not in unordered)
        for name in piece.outline.free
    )
