"""What a bare name means. Locals come first, then the designer's names, then the built-in ones."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from rulekit.compiler.lower import convert, players, sequences, variables
from rulekit.compiler.lower.context import Context
from rulekit.compiler.lower.layout import layout
from rulekit.compiler.lower.values import INT, Ambiguous, Binding, Item, Num, Stream, Value, Visit, describe
from rulekit.diagnostics import Problem, Span, did_you_mean
from rulekit.ir.expressions import Const, within
from rulekit.ir.types import Kind, bounds
from rulekit.language import syntax
from rulekit.model.data import Code


def _winners(cx: Context) -> Value:
    def run(visit: Visit) -> None:
        count = cx.model.player_count
        with cx.count(1, count + 1) as player:
            won = layout(cx).winners[0].has_bit(player - 1)
            visit.body(Item(Num(player, cx.model.player), count, count, True, won))

    return Stream(run)


BUILT_IN_VALUES: dict[str, tuple[str, Callable[[Context], Value]]] = {
    "me": ("the player being played as", lambda cx: Num(cx.scope.me, cx.model.player)),
    "players": ("all players, in turn order from `me`", lambda cx: players.around(cx, 0)),
    "others": ("the other players, in turn order from `me`", lambda cx: players.around(cx, 1)),
    "player_count": ("the number of players", lambda cx: Num(Const(cx.model.player_count), INT)),
    "current_player": ("the player whose turn it is", lambda cx: Num(players.current(cx), cx.model.player)),
    "next_player": ("who takes the next turn; it can be set", lambda cx: Num(players.following(cx), cx.model.player)),
    "turn_order": ("1 or -1: the direction of play; it can be set", lambda cx: Num(layout(cx).order.values[0], INT)),
    "turn_count": ("the number of turns begun so far", lambda cx: Num(layout(cx).turn_count.values[0], INT)),
    "winners": ("the winners, once the game is over", _winners),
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
    yield from (name for owner, name in layout(cx).variables if owner is None and "." not in name)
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


def resolve(cx: Context, name: syntax.Name) -> Value:
    value, what, declared = _resolve(cx, name)
    cx.usage.references[name.span] = (what or describe(value), declared)
    return value


def _resolve(cx: Context, name: syntax.Name) -> tuple[Value, str, Span | None]:
    model, code, text = cx.model, cx.scope.code, name.text
    if binding := cx.scope.names.get(text):
        return local(cx, binding), "", binding.span
    if code and text in code.variables:
        return convert.from_constant(cx, code.variables[text], name.span), "", None
    if code and code.part and (found := code.part.find(text)):
        return convert.member(found), "", model.declared.get(found)
    if param := model.params.get(text):
        model.used.add(param)
        return convert.from_constant(cx, param.value, name.span), f"a param. {param.doc}".strip(), param.span
    if variable := layout(cx).variables.get((None, text)):
        value = variables.read(cx, variables.place(cx, variable))
        return value, f"{describe(value)}. {variable.doc}".strip(), variable.span
    if members := model.members.get(text):
        value = convert.member(members[0]) if len(members) == 1 else Ambiguous(tuple(members))
        return value, "", model.declared.get(members[0])
    if kind := model.kinds.get(text):
        return sequences.members(cx, kind), "", model.declared.get(kind)
    if text in BUILT_IN_VALUES and text not in model.broken:
        what, make = BUILT_IN_VALUES[text]
        return make(cx), what, None
    raise missing(cx, name)


def _ended(cx: Context) -> dict[tuple[Code | None, str], Span]:
    """Where each local whose block is over was made."""
    return cx.once(_ended, dict)


def note_end_of_block(cx: Context) -> None:
    for text, binding in cx.scope.names.maps[0].items():
        _ended(cx).setdefault((cx.scope.code, text), binding.span)


def missing(cx: Context, name: syntax.Name) -> Problem:
    text = name.text
    if (made := _ended(cx).get((cx.scope.code, text))) and made.start < name.span.start:
        hint = f"Make it before that block with `let {text} = ...`, and inside the block write `{text} = ...`."
        return Problem.at(
            name.span, "E201", f"unknown name `{text}`: it ended with its block", hint, ("made here", made)
        )
    owner = next((kind for kind, own in layout(cx).variables if kind and own == text), None)
    owner = owner or next((kind for kind, own in cx.model.attributes.items() if text in own), None)
    if text in cx.model.functions:
        hint = f"It is a function: write `{text}()`."
    elif owner:
        whose = "me" if owner is cx.model.player else "self" if "self" in cx.scope.names else "x"
        hint = f"Each `{owner.name}` has one: say whose, as in `{whose}.{text}`."
    elif text == "turns":
        hint = "Reports call it `turns`. In the rules, write `turn_count`."
    elif text == "self":
        hint = "`self` exists only in the attributes of a member. The player is `me`."
    else:
        otherwise = f"Declare it under `state`, or make it here with `let {text} = ...`."
        hint = did_you_mean(text, [*_in_reach(cx), "pass", "break", "continue", "return"], otherwise)
    return unknown(cx, name.span, "E201", f"unknown name `{text}`", hint, text)


def shifted(cx: Context, node: syntax.Shifted) -> Value:
    part, text = cx.scope.code and cx.scope.code.part, node.name.text
    if part and (found := part.find(text, node.shift)):
        return convert.member(found)
    otherwise = "`@` works inside a part of a board that has a `for`."
    hint = did_you_mean(text, part.names if part else (), otherwise)
    raise unknown(cx, node.name.span, "E201", f"no other copy of a part has `{text}`", hint, text)
