"""Lowers statements. An error ends its statement only, so one run finds all independent ones."""

from collections.abc import Callable
from dataclasses import replace
from typing import assert_never

from rulekit.compiler.abilities import hooks
from rulekit.compiler.lower import (
    assignments,
    calls,
    convert,
    endings,
    large_picks,
    narration,
    operators,
    results,
    sequences,
)
from rulekit.compiler.lower.context import Context
from rulekit.compiler.lower.values import Item, Items, Num, Stream, Value, Visit, Void, Zone
from rulekit.compiler.secrets.secrecy import Secrecy
from rulekit.diagnostics import Problem, Span
from rulekit.ir import statements as ir
from rulekit.ir import walk
from rulekit.ir.expressions import FALSE, TRUE, Expr, Local, bare
from rulekit.language import syntax

# These may pause at chance, but change nothing.
_ONLY_LOOK = {"roll", "random", "top", "first"}


def block(cx: Context, body: syntax.Block) -> None:
    outer = cx.span
    with cx.inside(cx.scope.child()):
        for place, statement in enumerate(body):
            cx.span = statement.span
            cx.usage.reached.add(statement.span)
            cx.spend(2)
            with cx.reporter.recovering(), cx.watching(passing_on=False):
                cx.cover(statement.span)
                _lower(cx, statement)
            if walk.leaves(cx.code) and body[place + 1 :]:
                cx.skip(body[place + 1])
                break
    cx.span = outer


def _lower(cx: Context, node: syntax.Statement) -> None:
    match node:
        case syntax.Let():
            assignments.let(cx, node)
        case syntax.Assign():
            assignments.assign(cx, node)
        case syntax.Evaluate(value=syntax.Name(text="cancel")) if cx.routine.on_exit and "cancel" not in cx.scope.names:
            _return(cx, syntax.Return(node.span, None), cancelling=True)
        case syntax.Evaluate():
            _evaluate(cx, node.value)
        case syntax.If():
            _if(cx, node)
        case syntax.For():
            _for(cx, node)
        case syntax.While():
            _while(cx, node)
        case syntax.Repeat():
            _repeat(cx, node)
        case syntax.As():
            _as(cx, node)
        case syntax.Choose():
            large_picks.choose(cx, node)
        case syntax.Say():
            narration.say(cx, node)
        case syntax.Tally():
            _tally(cx, node)
        case syntax.Return():
            _return(cx, node)
        case syntax.Yield():
            _yield(cx, node)
        case syntax.Keyword():
            _keyword(cx, node)
        case syntax.Broken():
            raise Problem
        case _:
            assert_never(node)


def _evaluate(cx: Context, node: syntax.Expression) -> None:
    effects = cx.effects
    cx.unused = calls.call_span(node)
    value = cx.value(node)
    acted = cx.effects != effects and isinstance(node, syntax.Call | syntax.Attribute)
    only_looks = isinstance(node, syntax.Call) and node.function.text in _ONLY_LOOK - cx.model.functions.keys()
    if not isinstance(value, Void) and (only_looks or not acted):
        hint = "Keep it with `let x = ...`, assign it to a variable, or `return` it."
        if isinstance(node, syntax.Comparison) and node.operators[0].text == "==":
            hint = "To change a variable, write one `=`."
        raise Problem.at(node.span, "E304", "nothing is done with this value", hint)


def _condition(cx: Context, node: syntax.Expression) -> tuple[Expr, Secrecy]:
    """After an error, a condition that could go either way, so that the code under it is checked too."""
    condition: Expr = Local(0, 1)
    with cx.watching() as secrecy, cx.reporter.recovering():
        condition = convert.truth(cx, node)
    return condition, secrecy


def _is_announced(node: syntax.If) -> bool:
    """Whether all can hear which branch runs: each but one starts with a `say` of its own."""
    heard = [
        tuple(part for part in body[0].parts if isinstance(part, str))
        if body and isinstance(body[0], syntax.Say) and not body[0].to
        else None
        for body in (*(body for _, body in node.branches), node.otherwise)
    ]
    return len(set(heard)) == len(heard)


def _if(cx: Context, node: syntax.If) -> None:
    arms: list[tuple[ir.Block, Expr, ir.Block]] = []
    decided, announced = Secrecy(), _is_announced(node)
    for test, body in (*node.branches, (None, node.otherwise)):
        if arms and arms[-1][1].low:
            cx.skip(body[0] if body else None)
            continue
        # A test may reveal a local, which then stays revealed only where the test is sure to have run.
        with cx.capture() as before, cx.inside(cx.scope.child() if arms else cx.scope):
            condition, secrecy = _condition(cx, test) if test else (TRUE, Secrecy())
        decided = decided if announced else Secrecy(decided, secrecy)
        with cx.capture() as code, cx.depending_on(decided):
            if condition.high:
                cx.block(body)
            else:
                cx.skip(body[0])
        arms.append((before, condition, code))
    cx.first_of(arms)


def _loop_body(cx: Context, body: syntax.Block, secrecy: Secrecy) -> None:
    with cx.inside(replace(cx.scope, loops=cx.scope.loops + 1)), cx.depending_on(secrecy):
        cx.block(body)


def _each(
    cx: Context,
    source: syntax.Expression,
    where: syntax.Expression | None,
    body: syntax.Block,
    enter: Callable[..., None],
) -> None:
    """A loop over the items that a source has at its start. `enter` gets each item, or None after an error."""
    ran = False

    def round(value: Value | None) -> None:
        nonlocal ran
        ran = True
        with cx.inside(cx.scope.child()), cx.watching(passing_on=False) as known:
            known.follow(secrecy)
            enter(value, known)
            with cx.inside(cx.purely("`where`", where.span) if where else cx.scope):
                condition, reasons = _condition(cx, where) if where else (TRUE, Secrecy())
            if condition.high:
                with cx.when(condition):
                    _loop_body(cx, body, Secrecy(known, reasons))
            else:
                cx.skip(body[0])

    def visit(item: Item) -> None:
        with cx.when(item.guard):
            round(item.value)

    with cx.watching() as secrecy:
        try:
            items = cx.value(source)
            if isinstance(items, Zone | Items | Stream):
                items = (
                    sequences.copy(cx, items, source.span)
                    if isinstance(items, Zone)
                    else sequences.frozen(cx, items, source.span)
                )
            sequences.each(cx, items, source.span, Visit(visit))
        except Problem:
            if not ran:
                with cx.capture(), cx.reporter.recovering():
                    round(None)
            raise
    if not ran:
        cx.skip(body[0])


def _for(cx: Context, node: syntax.For) -> None:
    name = node.clause.name

    def enter(value: Value | None, secrecy: Secrecy) -> None:
        if value is None:
            cx.bind(name, None, secrecy)
        else:
            assignments.define(cx, name, value, secrecy, node.clause.source.span)

    _each(cx, node.clause.source, node.clause.where, node.body, enter)


def _become(cx: Context, value: Value, span: Span) -> None:
    """Makes a player `me` for the rest of the current scope."""
    player = convert.present(cx, convert.typed(cx, value, cx.model.player, span), span)
    steady = any(
        isinstance(found.value, Num) and not found.mutable and bare(found.value.expr) is bare(player)
        for found in cx.scope.names.values()
    )
    cx.scope = replace(cx.scope, me=player if steady and isinstance(bare(player), Local) else cx.keep(player))
    cx.routine.changes_me = True


def _as(cx: Context, node: syntax.As) -> None:
    if node.each:
        _each(cx, node.who, node.where, node.body, lambda who, _: _become(cx, who, node.who.span) if who else None)
        return
    with cx.inside(cx.scope):
        with cx.reporter.recovering():
            value = cx.value(node.who)
            if isinstance(value, Items | Stream):
                raise convert.mismatch(node.who.span, "one player", value, "For several, write `as each of ...:`.")
            _become(cx, value, node.who.span)
        cx.block(node.body)


def _while(cx: Context, node: syntax.While) -> None:
    with cx.capture() as code:
        condition, secrecy = _condition(cx, node.condition)
    if not condition.high:
        cx.code += code
        cx.skip(node.body[0])
        return
    with cx.loop():
        cx.code += code
        cx.break_if(~condition)
        _loop_body(cx, node.body, secrecy)


def _repeat(cx: Context, node: syntax.Repeat) -> None:
    times: Expr = Local(0, 1)
    with cx.watching() as secrecy, cx.reporter.recovering():
        times = convert.number(cx, node.times)
    if times.high <= 0:
        cx.skip(node.body[0])
        return
    with cx.count(0, times):
        _loop_body(cx, node.body, secrecy)


def _tally(cx: Context, node: syntax.Tally) -> None:
    cx.act(node.span, "`tally`", undoable=True)
    index = cx.counter_names.index(node.name.text, 3)
    amount = sequences.rank(cx.value(node.amount), node.amount.span) if node.amount else TRUE
    if not cx.scope.trial:
        cx.store(cx.counters, index, operators.checked(cx, cx.counters[index] + amount, node.span))


def _return(cx: Context, node: syntax.Return, cancelling: bool = False) -> None:
    routine = cx.routine
    routine.exits.follow(cx.control)
    routine.returns = Secrecy(routine.returns, cx.control)
    if node.value is None:
        routine.bare_return = routine.bare_return or node.span
        if routine.on_exit:
            routine.on_exit(cancelling)
        cx.add(ir.Return(FALSE))
    elif routine.is_ability:
        hint = "To stop the event, write `cancel` in a `before` ability. To change a value, use `modify`."
        raise Problem.at(node.value.span, "E304", f"`{routine.name}` gives no value with `return`", hint)
    elif routine.phase or routine.collector:
        what = "a function that yields" if routine.collector else f"`{routine.name}`"
        raise Problem.at(node.value.span, "E304", f"{what} gives no value with `return`", "Write `return` alone.")
    else:
        with cx.watching() as secrecy:
            results.give(cx, cx.value(node.value), node.value.span, secrecy)


def _yield(cx: Context, node: syntax.Yield) -> None:
    routine, source = cx.routine, node.value
    with cx.watching() as secrecy:
        routine.secrecy.follow(Secrecy(secrecy, cx.control))
        if not node.each:
            results.collect(cx, cx.value(source), TRUE, source.span)
            return
        function = cx.model.functions.get(source.function.text) if isinstance(source, syntax.Call) else None
        if function and isinstance(source, syntax.Call):
            cx.unused = source.span if cx.resolved.outline(function.code).yields else None
            value = hooks.call(cx, function, source, into=routine.collector if cx.unused else None)
        else:
            value = cx.value(source)
        if not (function and isinstance(value, Void)):
            results.collect_all(cx, value, source.span)


def _keyword(cx: Context, node: syntax.Keyword) -> None:
    if node.word in ("break", "continue"):
        if not cx.scope.loops:
            hint = "Use `return` to leave a function or phase, or `end turn`."
            raise Problem.at(node.span, "E305", f"`{node.word}` stands outside any loop", hint)
        cx.routine.exits.follow(cx.control)
        cx.add(ir.Break() if node.word == "break" else ir.Continue())
    elif node.word == "end turn":
        cx.act(node.span, "`end turn`")
        if cx.routine.part != "turn":
            hint = "Use `return` to leave this code, or `end game`."
            raise Problem.at(
                node.span, "E305", f"`end turn` is reached from `{cx.routine.part}`, where no turn is under way", hint
            )
        cx.store(cx.leaving, 0, 1)
        cx.add(ir.Return(FALSE))
    elif node.word == "end game":
        cx.act(node.span, "`end game`")
        endings.end_game(cx, None)
