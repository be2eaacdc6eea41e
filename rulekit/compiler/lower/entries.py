"""The functions that can be called while a game is paused: see `Program.entries`."""

from collections.abc import Callable
from dataclasses import replace

from rulekit.compiler.lower import calls, convert, endings, names, players, sequences, verbs
from rulekit.compiler.lower.context import Context
from rulekit.compiler.lower.operands import Operand
from rulekit.compiler.secrets import determinization
from rulekit.compiler.secrets.secrecy import Secrecy
from rulekit.diagnostics import Span, did_you_mean
from rulekit.ir import statements as ir
from rulekit.ir.expressions import Expr, Local
from rulekit.ir.types import INT_MAX, INT_MIN
from rulekit.language import syntax
from rulekit.model.data import Code


def write_all(cx: Context) -> dict[str, ir.Function]:
    model, player = cx.model, (1, cx.model.player_count)
    found = {"invariants": _entry(cx, [], lambda: _invariants(cx))}
    if estimate := model.end.estimate:
        found["estimate"] = _entry(cx, [player], lambda me: _estimate(cx, estimate, me))
    if model.end.rank:
        secrecy = Secrecy()
        rank = _entry(cx, [player, (0, len(model.end.rank) - 1)], lambda me, place: _rank(cx, me, place, secrecy))
        found["rank" if secrecy.level is None else "secret rank"] = rank
    for name, scores in model.strategies.items():
        found[f"strategy {name}"] = _strategy(cx, name, scores)
    for number, code in enumerate(cx.options.probes):
        found[f"probe {number}"] = _probe(cx, number, code)
    found["guess"] = cx.helper(
        "guess", [player], lambda me: determinization.write_guess(cx, me) if cx.has_secrets else None
    )
    return found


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


def _strategy(cx: Context, name: str, scores: dict[str, tuple[Span, Code]]) -> ir.Function:
    def write(me: Local, action: Local) -> None:
        for verb, (span, code) in scores.items():
            with cx.reporter.recovering(), cx.inside(replace(cx.purely("a strategy", code.span), me=me)):
                _score(cx, name, verb, span, code, action)

    return _entry(cx, [(1, cx.model.player_count), (0, verbs.MOST_ACTIONS)], write)


def _score(cx: Context, strategy: str, name: str, span: Span, code: Code, action: Local) -> None:
    verb, me = cx.verbs.get(name), cx.scope.me
    if not verb:
        if name in cx.survey.verbs or cx.survey.broken:
            return
        hint = did_you_mean(name, cx.survey.verbs, "A strategy lists the verbs that `choose` offers.")
        raise names.unknown(cx, span, "E201", f"unknown action `{name}`", hint, name)
    with cx.when(verbs.is_verb(verb, action)), cx.watching() as secrecy:
        arguments = [
            Operand(verbs.decode(cx, verb, place, action, one.low, one.high), syntax.Name(span, one.name), Secrecy())
            for place, one in enumerate(verb.arguments)
        ]
        source = calls.Source(code, strategy, code, [one.name for one in verb.arguments])
        cx.add(ir.Return(sequences.rank(calls.run(cx, source, arguments, code.span), code.span)))
    if not secrecy.known_to(me):
        hint = "A strategy may use what is visible to all, and what `me` owns."
        cx.reporter.report(code.span, "E309", f"the strategy `{strategy}` reads something that `me` cannot see", hint)
