"""The course of a game: setup, the flow, and the phases of a turn."""

from collections.abc import Callable

from rulekit.compiler.abilities import hooks
from rulekit.compiler.lower import calls, endings, players
from rulekit.compiler.lower.context import Context, Routine
from rulekit.compiler.lower.layout import layout
from rulekit.compiler.lower.values import Void
from rulekit.compiler.secrets import determinization
from rulekit.diagnostics import Problem
from rulekit.ir import statements as ir
from rulekit.ir import walk
from rulekit.ir.expressions import FALSE, TRUE, Expr, Local, table, within
from rulekit.ir.program import TURNS
from rulekit.model.data import SETUP, TURN, Code, Trigger


def _perform(cx: Context, code: Code, name: str, trigger: Trigger | None) -> None:
    """Runs code for what it does, with the abilities that listen for it."""

    def perform() -> None:
        with cx.reporter.recovering():
            cx.unused = code.span
            if not isinstance(calls.run(cx, calls.Source(code, name, code, phase=name), [], code.span), Void):
                raise Problem.at(code.span, "E305", f"`{name}` cannot yield values", "Move this into a function.")

    if trigger:
        hooks.phase(cx, trigger, code.span, perform)
    else:
        perform()


def main(cx: Context) -> ir.Function:
    model = cx.model
    routine = Routine(ir.Function([], model.span), "the game", "setup")
    with cx.writing(routine, TRUE):
        if setup := cx.options.given or model.setup:
            _perform(cx, setup, "setup", SETUP)
        else:
            hooks.phase(cx, SETUP, model.span, lambda: None)
        routine.part = "flow"
        cx.store(endings.phase_slot(cx), 0, 2)
        if model.flow:
            _perform(cx, model.flow, "flow", None)
            endings.end_game(cx, None)
        else:
            _round_the_table(cx)
    return routine.function


def _round_the_table(cx: Context) -> None:
    end = cx.model.end
    # Every round takes a turn, and turns are limited, so the loop needs no steps of its own.
    with cx.loop(most=1):
        player = players.following(cx)
        text = "every player is out, but the game is not over"
        hint = "End the game with them, as in `end: {when: all(p.out for p in players)}`."
        cx.fail_if(player.eq(0), end.when.span if end.when else cx.model.span, "E608", text, hint)
        if layout(cx).forced.shown:
            cx.store(layout(cx).forced.values, 0, 0)
        cx.call(turn(cx), within(player, 1, player.high))


def turn(cx: Context) -> ir.Function:
    """The function that gives a player, who is not out, one turn."""
    return cx.helper(turn, [(1, cx.model.player_count)], lambda me: _turn(cx, me))


def _turn(cx: Context, me: Local) -> None:
    model, state = cx.model, layout(cx)
    cx.routine.changes_me = True
    with cx.when(cx.counters[TURNS] >= model.turn_limit):
        endings.give_up(cx)
    cx.increase(cx.counters, TURNS, 1)
    if state.turn_count.shown:
        cx.increase(state.turn_count.values, 0, 1)
    cx.store(cx.steps, 0, 0)
    cx.store(state.current.values, 0, me)
    cx.emit(cx.site("turn", model.span), me)
    if TURN in model.abilities:
        _until_turn_ends(cx, me, lambda: hooks.phase(cx, TURN, model.span, lambda: _until_turn_ends(cx, cx.scope.me)))
    else:
        _until_turn_ends(cx, me)
    if model.flow:
        cx.store(endings.phase_slot(cx), 0, 2)
    if model.end.when:
        over = endings.holds(cx, model.end.when, "end.when", me)
        if over.high:
            with cx.when(over):
                endings.end_game(cx, None)
    _reset_turn_variables(cx)


def _until_turn_ends(cx: Context, me: Expr, write: Callable[[], None] | None = None) -> None:
    """Runs the phases, or other code, in a function of its own, which is as far as `end turn` unwinds."""
    routine = Routine(ir.Function([Local(me.low, me.high)], cx.model.span), "the turn", "turn")
    with cx.writing(routine, routine.function.parameters[0]):
        if write:
            write()
        else:
            _phases(cx)
    cx.call(routine.function, me)
    cx.deferred_exits.add(cx.code[-1])
    if cx.survey.ends_turns:
        cx.store(cx.leaving, 0, 0)


def _phases(cx: Context) -> None:
    out = layout(cx).out.values
    for number, phase in enumerate(cx.model.phases):
        cx.branch(out[cx.scope.me - 1] if number else FALSE, [ir.Return(FALSE)])
        condition = endings.holds(cx, phase.when, "when")
        if not condition.high:
            cx.skip(phase.do.body[0] if phase.do.body else None)
            continue
        with cx.when(condition):
            cx.store(endings.phase_slot(cx), 0, number + 3)
            _perform(cx, phase.do, phase.name, Trigger("phase", phase.name))
        if walk.leaves(cx.code):
            break


def _reset_turn_variables(cx: Context) -> None:
    for variable, slots in layout(cx).slots.items():
        if variable.owner != "turn":
            continue
        for array in (slots.values, slots.sizes) if slots.shape == "list" else (slots.values,):
            with cx.count(0, array.size) as index:
                cx.store(array, index, table(array.values)[index])
        determinization.record_reset(cx, slots)
