"""The value of a bare name, from the symbol that the resolver bound it to."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from rulekit.compiler.lower import convert, players, sequences, variables
from rulekit.compiler.lower.context import Context
from rulekit.compiler.lower.layout import layout
from rulekit.compiler.lower.values import INT, Ambiguous, Binding, Item, Num, Stream, Value, Visit
from rulekit.compiler.resolve import BUILT_IN_VALUES, BuiltInValue, Piece, Symbol, hints
from rulekit.compiler.resolve.tree import Given
from rulekit.diagnostics import Problem, Span, did_you_mean
from rulekit.ir.expressions import Const, within
from rulekit.ir.types import Kind, bounds
from rulekit.language import syntax
from rulekit.model.data import Member, Param, Variable
from rulekit.model.symbols import Fixed
from rulekit.model.values import SWITCHES


def _winners(cx: Context) -> Value:
    def run(visit: Visit) -> None:
        count = cx.model.player_count
        with cx.count(1, count + 1) as player:
            won = layout(cx).winners[0].has_bit(player - 1)
            visit.body(Item(Num(player, cx.model.player), count, count, True, won))

    return Stream(run)


_BUILT_IN_VALUES: dict[str, Callable[[Context], Value]] = {
    "me": lambda cx: Num(cx.scope.me, cx.model.player),
    "players": lambda cx: players.around(cx, 0),
    "others": lambda cx: players.around(cx, 1),
    "player_count": lambda cx: Num(Const(cx.model.player_count), INT),
    "current_player": lambda cx: Num(players.current(cx), cx.model.player),
    "next_player": lambda cx: Num(players.following(cx), cx.model.player),
    "turn_order": lambda cx: Num(layout(cx).order.values[0], INT),
    "turn_count": lambda cx: Num(layout(cx).turn_count.values[0], INT),
    "winners": _winners,
}


def unknown(cx: Context, span: Span, code: str, message: str, hint: str, name: str) -> Problem:
    """An error about a name, unless an earlier mistake may explain it."""
    return Problem() if cx.model.damaged or name in cx.model.broken else Problem.at(span, code, message, hint)


def _in_reach(cx: Context) -> Iterator[str]:
    model, code = cx.model, cx.scope.code
    yield from cx.scope.names
    if code:
        yield from code.variables
        yield from code.part.names if code.part else ()
    yield from (name for owner, name in cx.model.state if owner is None and "." not in name)
    yield from (*model.params, *model.kinds, *BUILT_IN_VALUES, "true", "false", "none")
    yield from list(model.members)[:3000]


def local(cx: Context, binding: Binding) -> Value:
    value = binding.value
    if value is None:
        raise Problem
    cx.reading.follow(binding.secrecy)
    if isinstance(value, Num) and binding.mutable:
        if isinstance(value.type, Kind):
            return Num(within(value.expr, *bounds(value.type)), value.type)
        return replace(value, binding=binding)
    return value


def piece(cx: Context) -> Piece:
    assert cx.scope.code
    return cx.resolved.piece(cx.scope.code)


def symbol(cx: Context, name: syntax.Name) -> Symbol | None:
    return piece(cx).symbols.get(name)


def resolve(cx: Context, name: syntax.Name) -> Value:
    if binding := cx.scope.names.get(name.text):
        return local(cx, binding)
    found = symbol(cx, name)
    if isinstance(found, Given):
        # A score sees the arguments of the verb where it is first offered, and no others of that name.
        found = piece(cx).of_game(cx.model, name.text)
    match found:
        case Fixed(value=value) | Param(value=value):
            return convert.from_constant(cx, value, name.span)
        case Member():
            return convert.member(found)
        case Ambiguous():
            return found
        case Variable():
            return variables.read(cx, variables.place(cx, found))
        case Kind():
            return sequences.members(cx, found)
        case BuiltInValue():
            return _BUILT_IN_VALUES[found.name](cx)
    raise missing(cx, name)


def missing(cx: Context, name: syntax.Name) -> Problem:
    text = name.text
    if made := piece(cx).outline.ended.get(name):
        hint = f"Make it before that block with `let {text} = ...`, and inside the block write `{text} = ...`."
        return Problem.at(
            name.span, "E201", f"unknown name `{text}`: it ended with its block", hint, ("made here", made.span)
        )
    owner = next((kind for kind, own in cx.model.state if kind and own == text), None)
    owner = owner or next((kind for kind, own in cx.model.attributes.items() if text in own), None)
    if text in cx.model.functions:
        hint = f"It is a function: write `{text}()`."
    elif owner:
        whose = "me" if owner is cx.model.player else "self" if "self" in cx.scope.names else "x"
        hint = f"Each `{owner.name}` has one: say whose, as in `{whose}.{text}`."
    elif text.lower() in SWITCHES:
        hint = f"In code, write `{str(SWITCHES[text.lower()]).lower()}`."
    else:
        hint = hints.for_name(piece(cx), text, [*_in_reach(cx), "pass", "break", "continue", "return"])
    return unknown(cx, name.span, "E201", f"unknown name `{text}`", hint, text)


def shifted(cx: Context, node: syntax.Shifted) -> Value:
    part, text = cx.scope.code and cx.scope.code.part, node.name.text
    if isinstance(found := symbol(cx, node.name), Member):
        return convert.member(found)
    otherwise = "`@` works inside a part of a board that has a `for`."
    hint = did_you_mean(text, part.names if part else (), otherwise)
    raise unknown(cx, node.name.span, "E201", f"no other copy of a part has `{text}`", hint, text)
