"""The numbering of actions, in code. `ir.actions` describes the scheme.

The range of a number argument is the union over all places that offer the verb, so numbers are `Late`.
"""

from collections.abc import Sequence
from math import comb

from rulekit.compiler.lower import sequences
from rulekit.compiler.lower.context import Context
from rulekit.compiler.lower.values import INT, Items, Num, name_of
from rulekit.diagnostics import Problem, Span
from rulekit.ir.actions import Argument, Verb
from rulekit.ir.expressions import Array, Expr, Late, table, within
from rulekit.ir.types import Kind, bounds
from rulekit.language import syntax

MOST_ACTIONS = 1_000_000


class TooManyPicks(Exception):
    """An option with `subsets` has too many actions to number, so it must be chosen part by part."""

    def __init__(self, option: syntax.Option) -> None:
        self.option = option


def _is_too_large(verb: Verb) -> bool:
    return any((argument.most or 0) > 1000 for argument in verb.arguments) or verb.size > MOST_ACTIONS


def _too_many(span: Span, name: str) -> Problem:
    message = f"with `{name}`, the game has more than {MOST_ACTIONS:,} different actions, which is the limit"
    return Problem.at(span, "E531", message, "Split the choice into several smaller ones, or narrow its ranges.")


def _argument(clause: syntax.Clause, value: Num | Items) -> Argument:
    name, span = clause.name.text, clause.source.span
    low, high = (value.low, value.high) if isinstance(value, Items) else (value.expr.low, value.expr.high)
    if value.type is None:
        raise Problem.at(span, "E301", f"`{name}` is always `none`", "Offer members, numbers, or true and false.")
    if value.type is not INT:
        low, high = min(low, 1) if isinstance(value.type, Kind) else 0, bounds(value.type)[1]
    if high - low > MOST_ACTIONS:
        hint = "Give the variables and parameters that it depends on a range, or bound it, as in `1..min(x, 20)`."
        raise Problem.at(span, "E307", f"`{name}` needs bounds that are known before play", hint)
    return Argument(name, value.type, low, high, value.capacity if isinstance(value, Items) else None)


def declare(cx: Context, option: syntax.Option, values: Sequence[Num | Items]) -> Verb:
    """Records one more place that offers a verb, which must agree with the earlier ones."""
    name, span = option.verb.text, option.verb.span
    arguments = [_argument(clause, value) for clause, value in zip(option.arguments, values, strict=True)]
    if any(argument.most is not None for argument in arguments) and _is_too_large(Verb(name, span, arguments)):
        raise TooManyPicks(option)
    verb = cx.verbs.setdefault(name, Verb(name, span, arguments))

    def form(argument: Argument) -> object:
        return argument.type, argument.most and (argument.most, argument.low, argument.high)

    if list(map(form, arguments)) != list(map(form, verb.arguments)):
        first = (
            ", ".join("a pick of other size" if one.most else name_of(one.type) for one in verb.arguments) or "nothing"
        )
        message = f"the action `{name}` takes other things here than where it is first offered ({first})"
        raise Problem.at(span, "E306", message, "Give one of the two another verb.", ("first offered here", verb.span))
    for known, new in zip(verb.arguments, arguments, strict=True):
        known.low, known.high = min(known.low, new.low), max(known.high, new.high)
    if verb.size > MOST_ACTIONS:
        del cx.verbs[name]
        raise _too_many(span, name)
    return verb


def assign_numbers(cx: Context) -> None:
    total = 0
    for verb in sorted(cx.verbs.values(), key=lambda verb: verb.name):
        verb.first = total
        total += verb.size
        if total > MOST_ACTIONS:
            raise _too_many(verb.span, verb.name)


def _binomials(cx: Context, argument: Argument) -> tuple[Array, int]:
    """What each code adds to a pick's number at each place, and the number of codes."""
    codes = argument.high - argument.low + 2
    places = range(argument.most or 0)
    return cx.once(argument, lambda: table(comb(c + at, at + 1) for at in places for c in range(codes))), codes


def encode(cx: Context, verb: Verb, values: Sequence[Num | Items]) -> Expr:
    parts: list[Expr] = []
    for argument, value in zip(verb.arguments, values, strict=True):
        if isinstance(value, Num):
            parts.append(value.expr)
            continue
        (binomials, codes), rank = _binomials(cx, argument), cx.variable(0, 0, argument.size - 1)
        with cx.count(0, value.length) as index:
            place = index + value.capacity - value.length
            cx.assign(rank, rank + binomials[place * codes + value.at(index) + (1 - argument.low)])
        parts.append(rank)

    def number() -> Expr | int:
        total: Expr | int = verb.first
        for place, (argument, part) in enumerate(zip(verb.arguments, parts, strict=True)):
            total = (part - (argument.low if argument.most is None else 0)) * verb.stride(place) + total
        return total

    return Late(number, 0, MOST_ACTIONS)


def is_verb(verb: Verb, action: Expr) -> Expr:
    return Late(lambda: (action >= verb.first) & (action < verb.first + verb.size), 0, 1)


def decode(cx: Context, verb: Verb, place: int, action: Expr, low: int, high: int) -> Num | Items:
    """One argument of an action of this verb, which is known to lie between `low` and `high`."""
    argument = verb.arguments[place]

    def code() -> Expr:
        own = within(action, verb.first, verb.first + verb.size - 1) - verb.first
        return own // verb.stride(place) % argument.size

    if argument.most is None:
        return Num(cx.keep(Late(lambda: code() + argument.low, low, high)), argument.type)
    (binomials, codes), most = _binomials(cx, argument), argument.most
    rest, found = cx.variable(Late(code, 0, argument.size - 1), 0, argument.size - 1), cx.scratch(most + 1, 0, codes)
    with cx.count(0, most) as step:
        at, largest = cx.keep(step * -1 + (most - 1)), cx.variable(0, 0, codes - 1)
        with cx.count(1, codes) as candidate, cx.when(binomials[at * codes + candidate] <= rest):
            cx.assign(largest, candidate)
        cx.assign(rest, rest - binomials[at * codes + largest])
        cx.store(found, at, largest)
    picked = sequences.NewList(cx, most)
    with cx.count(0, most) as at:
        picked.add(
            Num(within(found[at] + (argument.low - 1), argument.low, argument.high), argument.type), found[at] > 0
        )
    return picked.done()
