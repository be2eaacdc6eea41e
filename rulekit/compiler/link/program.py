"""Makes a program of the lowered functions, and holds it to the limits on the whole."""

from rulekit.compiler.link import bounds, changes, frames, passes, steps
from rulekit.compiler.lower.context import MOST_CALLS, MOST_SLOTS, MOST_STATEMENTS, Context, TooLarge
from rulekit.compiler.lower.layout import layout
from rulekit.compiler.resolve.graphs import reachable
from rulekit.compiler.secrets import hidden_branches
from rulekit.ir import statements as ir
from rulekit.ir import walk
from rulekit.ir.expressions import Storage
from rulekit.ir.program import Program


def is_far_from_limits(cx: Context) -> bool:
    """Whether linking surely passes no limit. It adds under ten statements for each, and a call saves a local once."""
    if 10 * cx.written > MOST_STATEMENTS:
        return False
    lists = sum(array.size for function in cx.routines for array in walk.arrays(function.body) if array.length)
    depth = 2 * (MOST_CALLS + 1) if any(routine.recursive for routine in cx.routines.values()) else 1
    return sum(array.size for array in cx.arrays) + depth * (2 * cx.written + lists) < MOST_SLOTS


def link(cx: Context, main: ir.Function, found: dict[str, ir.Function]) -> Program:
    roots = [main, *found.values()]
    passes.unwind_turns(cx, walk.reachable(roots))
    passes.fold(walk.reachable(roots), passes.settle_late)
    passes.drop_idle(cx, walk.reachable(roots))
    functions = walk.reachable(roots)
    bounds.bound_walks(functions)
    groups = passes.call_groups(functions)
    passes.limit_depth(cx, functions, groups)
    counted = set(_played([function for function in roots if function is not found["guess"]]))
    steps.StepCounter(cx).count([group for group in groups if group[0] in counted])
    every = [statement for function in functions for statement in walk.statements(function.body)]
    if len(every) > MOST_STATEMENTS:
        raise TooLarge(max(functions, key=lambda function: len(list(walk.statements(function.body)))).span)
    branches = hidden_branches.settle(cx, groups)
    changes.announce(cx, _played([main]))
    saved = frames.lay_out(cx, functions)
    stack, stack_top = frames.stack(cx, groups, saved)
    state = layout(cx)
    numbered = sorted(cx.verbs.values(), key=lambda verb: verb.first)
    most = max((statement.most for statement in every if isinstance(statement, ir.Choose)), default=0)
    return Program(
        players=cx.model.player_count,
        main=main,
        entries=found,
        arrays=[array for array in cx.arrays if cx.has_secrets or array.storage is not Storage.KNOWLEDGE],
        stack=stack,
        stack_top=stack_top,
        frames=saved,
        sites=cx.sites,
        variables=[slots for slots in state.slots.values() if slots.shown],
        verbs=numbered,
        outcomes=cx.outcomes,
        counters=cx.counters,
        counter_names=cx.counter_names,
        steps=cx.steps,
        winners=state.winners,
        payoffs=state.payoffs,
        most_options=min(most, sum(verb.size for verb in numbered)),
        unguessable=cx.unguessable if cx.has_secrets else None,
        has_secrets=cx.has_secrets,
        hidden_branches=branches,
        covered=cx.covered,
        marks=list(cx.marks),
        asked=cx.asked,
        by_type=cx.by_type,
    )


def _played(roots: list[ir.Function]) -> list[ir.Function]:
    """The functions that run on a machine which watches nothing."""

    def unwatched(statement: ir.Statement) -> ir.Block:
        return [] if isinstance(statement, ir.Instrumentation) else [statement]

    return reachable(roots, lambda function: walk.called(walk.rewrite(function.body, unwatched)))
