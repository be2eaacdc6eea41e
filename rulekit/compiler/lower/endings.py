"""How a game ends: winners, payoffs and metrics."""

from dataclasses import replace

from rulekit.compiler.lower import calls, convert, players, scores, sequences
from rulekit.compiler.lower.context import Context
from rulekit.compiler.lower.layout import layout
from rulekit.compiler.lower.values import BOOL, INT, Items, Num, Value
from rulekit.ir import statements as ir
from rulekit.ir.expressions import TRUE, Array, Const, Expr, Storage, binary
from rulekit.ir.types import INT_MAX, INT_MIN, Int, Kind
from rulekit.model.data import Code, Payoff


def phase_slot(cx: Context) -> Array:
    """Holds the number of the phase under way, for the messages of faults. 1 is setup, and 2 the flow."""
    return cx.once(phase_slot, lambda: cx.array(Storage.BESIDE, 1, 0, len(cx.model.phases) + 2, [1]))


def current_phase(cx: Context) -> Num:
    names = ["`setup`", "`flow`", *(f"the phase `{phase.name}`" for phase in cx.model.phases)]
    return Num(phase_slot(cx)[0], Kind("phase", names))


def look_at(cx: Context, code: Code, name: str, me: Expr | None = None) -> Value:
    """The value of code that may only look at the game."""
    with cx.inside(replace(cx.purely(f"`{name}`", code.span), me=me or cx.scope.me)):
        value = calls.evaluate(cx, code, name)
        return value if isinstance(value, Num) else sequences.frozen(cx, value, code.span)


def holds(cx: Context, code: Code | None, name: str, me: Expr | None = None) -> Expr:
    """A condition's value. After an error it could go either way."""
    condition: Expr = cx.local(0, 1) if code else TRUE
    with cx.reporter.recovering():
        if code:
            condition = convert.typed(cx, look_at(cx, code, name, me), BOOL, code.span).expr
    return condition


def end_game(cx: Context, winners: Expr | None) -> None:
    """Ends the game with the given seats as winners, or else by rank."""
    cx.usage.can_end = True
    cx.usage.ends_by_rule |= cx.scope.code is not None
    if winners is None:
        cx.call(ranking(cx))
    else:
        cx.store(layout(cx).winners, 0, winners)
    cx.call(concluding(cx))
    cx.add(ir.Stop(ir.Status.OVER))


def give_up(cx: Context) -> None:
    """Stops a game that has reached a limit."""
    cx.call(measuring(cx))
    cx.add(ir.Stop(ir.Status.UNFINISHED))


def ranking(cx: Context) -> ir.Function:
    return cx.helper(ranking, [], lambda: _rank(cx))


def concluding(cx: Context) -> ir.Function:
    return cx.helper(concluding, [], lambda: _conclude(cx))


def measuring(cx: Context) -> ir.Function:
    return cx.helper(measuring, [], lambda: _measure(cx))


def _rank(cx: Context) -> None:
    end, winners = cx.model.end, layout(cx).winners
    if not (end.rank or end.eligible or end.score):
        return
    with cx.capture() as loop, cx.count(1, cx.model.player_count + 1) as me:
        eligible = holds(cx, end.eligible, "end.eligible", me)
        with cx.when(eligible):
            keys = tuple(cx.keep(key) for code in end.rank for key in rank_keys(cx, code, me))
            if end.score and not end.rank:
                keys = (cx.keep(scores.total(cx, me, cx.model.span)),)
            best = tuple(cx.local(INT_MIN, INT_MAX) for _ in keys)
            with cx.when(winners[0].eq(0) | sequences.outranks(keys, best)):
                cx.store(winners, 0, 0)
                for local, key in zip(best, keys, strict=True):
                    cx.assign(local, key)
            with cx.when(~sequences.outranks(best, keys)):
                cx.store(winners, 0, binary("|", winners[0], binary("<<", 1, me - 1)))
    for local in best:
        cx.assign(local, 0)
    cx.code += loop


def rank_keys(cx: Context, code: Code, me: Expr) -> list[Expr]:
    with cx.reporter.recovering():
        value = look_at(cx, code, "end.rank", me)
        if isinstance(value, Items):
            hint = "Under `rank:`, write each tie-breaker on a line of its own, after a dash: `- me.score`."
            raise convert.mismatch(code.span, "a number", value, hint)
        return [sequences.rank(value, code.span)]
    return []


def _conclude(cx: Context) -> None:
    if payoff := cx.model.end.payoff:
        with cx.reporter.recovering():
            _pay(cx, payoff)
    cx.call(measuring(cx))


def _pay(cx: Context, payoff: Payoff) -> None:
    payoffs, span = layout(cx).payoffs, payoff.value.span
    assert payoffs
    total = cx.variable(0, INT_MIN * 32, INT_MAX * 32)
    with cx.count(1, cx.model.player_count + 1) as me:
        value = convert.typed(cx, look_at(cx, payoff.value, "end.payoff", me), INT, span).expr
        cx.store(payoffs, me - 1, convert.fitted(cx, value, Int(payoff.low, payoff.high), span, "end.payoff"))
        cx.assign(total, total + payoffs[me - 1])
    if payoff.sum is not None:
        text = f"the payoffs add up to {{}}, but their `sum` is given as {payoff.sum}"
        cx.fail_if(total.ne(payoff.sum), span, "E601", text, "Correct the payoff, or leave `sum` out.", Num(total, INT))


def _measure(cx: Context) -> None:
    first = 3 + len(cx.survey.tallies)
    me = cx.keep(players.current(cx)) if cx.model.metrics else Const(1)
    for index, (name, code) in enumerate(cx.model.metrics.items(), first):
        with cx.reporter.recovering():
            cx.store(cx.counters, index, sequences.rank(look_at(cx, code, f"metrics.{name}", me), code.span))
    seats, first = cx.model.player_count, first + len(cx.model.metrics)
    for place, name in enumerate(cx.model.end.score):
        with cx.reporter.recovering(), cx.count(0, seats) as seat:
            cx.store(cx.counters, seat + (first + place * seats), scores.category(cx, name, cx.keep(seat + 1)))
    if by := cx.options.by:
        with cx.reporter.recovering(), cx.count(1, seats + 1) as seat:
            value = convert.scalar(look_at(cx, by, "--by", seat), by.span)
            cx.by_type = value.type or INT
            cx.store(cx.counters, seat + (len(cx.counter_names) - seats - 1), value.expr)
