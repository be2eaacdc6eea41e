"""The functions that can be called while a game is paused: see `Program.entries`."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from rulekit.compiler.lower import attributes, convert, endings, players, scores, sequences, strategies, verbs
from rulekit.compiler.lower.context import Context
from rulekit.compiler.lower.operands import Operand
from rulekit.compiler.lower.values import Num
from rulekit.compiler.secrets import determinization
from rulekit.compiler.secrets.secrecy import Secrecy
from rulekit.ir import statements as ir
from rulekit.ir.expressions import Expr, Local
from rulekit.ir.types import INT_MAX, INT_MIN, Kind, bounds
from rulekit.language import syntax
from rulekit.model.data import Attribute, Code


def write_all(cx: Context) -> dict[str, ir.Function]:
    model, player = cx.model, (1, cx.model.player_count)
    found = {"invariants": _entry(cx, [], lambda: _invariants(cx))}
    if estimate := model.end.estimate:
        found["estimate"] = _entry(cx, [player], lambda me: _estimate(cx, estimate, me))
    if model.end.rank:
        secrecy = Secrecy()
        rank = _entry(cx, [player, (0, len(model.end.rank) - 1)], lambda me, place: _rank(cx, me, place, secrecy))
        found["rank" if secrecy.level is None else "secret rank"] = rank
    if model.end.score:
        hidden = Secrecy()
        score = _entry(cx, [player, (0, len(model.end.score) - 1)], lambda me, place: _score(cx, me, place, hidden))
        found["score" if hidden.level is None else "secret score"] = score
        if not model.end.estimate:
            found["estimate"] = _entry(cx, [player], lambda me: cx.add(ir.Return(scores.total(cx, me, model.span))))
    for name in model.strategies:
        found[f"strategy {name}"] = _strategy(cx, name)
    for number, code in enumerate(cx.options.probes):
        found[f"probe {number}"] = _probe(cx, number, code)
    for number, (kind, attribute) in enumerate(cx.options.readings, len(cx.options.probes)):
        found[f"probe {number}"] = _entry(cx, [(1, bounds(kind)[1])], partial(_read, cx, number, kind, attribute))
    return found


def guess(cx: Context) -> ir.Function:
    return cx.helper(
        "guess",
        [(1, cx.model.player_count)],
        lambda me: determinization.write_guess(cx, me) if cx.has_secrets else None,
    )


def _entry(cx: Context, ranges: list[tuple[int, int]], write: Callable[..., None]) -> ir.Function:
    """A function that has a step count of its own, and leaves that of the game as it was."""

    def inner(*parameters: Local) -> None:
        with cx.reporter.recovering():
            write(*parameters)

    def outer(*parameters: Local) -> None:
        steps, result = cx.keep(cx.steps[0]), cx.local(INT_MIN, INT_MAX)
        cx.store(cx.steps, 0, 0)
        cx.call(cx.helper(inner, ranges, inner), *parameters, result=result)
        cx.store(cx.steps, 0, steps)
        cx.add(ir.Return(result))

    return cx.helper(outer, ranges, outer)


def _invariants(cx: Context) -> None:
    me = cx.keep(players.current(cx))
    for name, code in cx.model.invariants.items():
        hint = "The last step before this broke it. Mend that rule, or the invariant."
        with cx.reporter.recovering():
            broken = ~endings.holds(cx, code, f"invariants.{name}", me)
            cx.fail_if(broken, code.span, "E611", f"the invariant `{name}` does not hold", hint)


def _estimate(cx: Context, code: Code, me: Expr) -> None:
    cx.add(ir.Return(sequences.rank(endings.look_at(cx, code, "end.estimate", me), code.span)))


def _rank(cx: Context, me: Expr, place: Expr, secrecy: Secrecy) -> None:
    """`rank(player, place)` gives one key of `end.rank`. The entry is named `secret rank` if any key reads a secret."""
    with cx.watching() as read:
        secrecy.follow(read)
        for number, code in enumerate(cx.model.end.rank):
            with cx.when(place.eq(number)):
                for key in endings.rank_keys(cx, code, me):
                    cx.add(ir.Return(key))


def _probe(cx: Context, number: int, code: Code) -> ir.Function:
    def write() -> None:
        value = convert.scalar(endings.look_at(cx, code, "this check", cx.keep(players.current(cx))), code.span)
        cx.usage.probe_types[number] = value.type
        cx.add(ir.Return(value.expr))

    return _entry(cx, [], write)


def _read(cx: Context, number: int, kind: Kind, attribute: Attribute, member: Local) -> None:
    span = attribute.span or cx.model.span
    subject = syntax.Name(span, "self")
    node = syntax.Attribute(span, subject, syntax.Name(span, attribute.name))
    with cx.inside(replace(cx.purely("a value on a card", span), me=cx.keep(players.current(cx)))):
        value = convert.scalar(attributes.of_member(cx, Operand(Num(member, kind), subject, Secrecy()), node), span)
    cx.usage.probe_types[number] = value.type
    cx.add(ir.Return(value.expr))


def _strategy(cx: Context, name: str) -> ir.Function:
    return _entry(cx, [(1, cx.model.player_count), (0, verbs.MOST_ACTIONS)], partial(strategies.write, cx, name))


def _score(cx: Context, me: Expr, place: Expr, secrecy: Secrecy) -> None:
    """`score(player, place)` gives one category. The entry is named `secret score` if any reads a secret."""
    with cx.watching() as read:
        secrecy.follow(read)
        for number, name in enumerate(cx.model.end.score):
            with cx.when(place.eq(number)):
                cx.add(ir.Return(scores.category(cx, name, me)))
