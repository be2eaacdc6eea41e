"""The passes in order: resolve, lower, link.

Only code that can run under this setting is lowered, starting from setup, the flow and the end. A program comes back
only if there are no errors. Its names are all resolved and its values all typed, so back ends check neither again.
"""

from dataclasses import dataclass

from rulekit.compiler.builtins import BUILT_INS
from rulekit.compiler.link import frames, passes
from rulekit.compiler.lower import endings, entries, expressions, statements, turns, uncalled, verbs
from rulekit.compiler.lower.context import MOST_STATEMENTS, Context, TooLarge
from rulekit.compiler.lower.layout import layout
from rulekit.compiler.lower.values import Value
from rulekit.compiler.options import Options, Usage
from rulekit.compiler.resolve import Resolved
from rulekit.compiler.secrets import hidden_branches
from rulekit.diagnostics import Reporter
from rulekit.ir import statements as ir
from rulekit.ir import walk
from rulekit.ir.expressions import Storage
from rulekit.ir.headroom import headroom
from rulekit.ir.program import Program
from rulekit.language import syntax
from rulekit.model.data import Model


@dataclass(frozen=True)
class Compiled:
    program: Program | None
    usage: Usage
    resolved: Resolved


class _Lowering(Context):
    def value(self, node: syntax.Expression) -> Value:
        return expressions.lower(self, node)

    def block(self, block: syntax.Block) -> None:
        statements.block(self, block)


@headroom
def compile_model(model: Model, reporter: Reporter, options: Options | None = None, link: bool = True) -> Compiled:
    """Without `link`, the rules are checked but no program is made; limits on the whole of it go unchecked."""
    options = options or Options()
    resolved = Resolved(model, BUILT_INS, (*options.probes, *filter(None, [options.given])))
    cx = _Lowering(resolved, reporter, options)
    program = None
    try:
        with reporter.recovering():
            _check_counters(cx)
            layout(cx)
            main = turns.main(cx)
            endings.ranking(cx)
            endings.concluding(cx)
            found = entries.write_all(cx)
            for code in options.uncalled:
                uncalled.check(cx, code)
            verbs.assign_numbers(cx)
            for check in cx.later:
                check()
            if link and not reporter.failed:
                program = _link(cx, main, found)
    except TooLarge as large:
        message = f"the rules grow to more than {MOST_STATEMENTS:,} statements here, which is the limit"
        reporter.report(large.span, "E532", message, "Put code that is repeated in a function or a loop.")
    return Compiled(None if reporter.failed else program, cx.usage, resolved)


def _check_counters(cx: Context) -> None:
    places = [*cx.survey.tallies.items(), *((name, code.span) for name, code in cx.model.metrics.items())]
    for place, (name, span) in enumerate(places, 3):
        if cx.counter_names.index(name) < place:
            cx.reporter.report(span, "E205", f"there is already a metric or tally named `{name}`", "Pick another name.")


def _link(cx: Context, main: ir.Function, found: dict[str, ir.Function]) -> Program:
    roots = [main, *found.values()]
    passes.unwind_turns(cx, walk.reachable(roots))
    passes.fold(walk.reachable(roots), passes.settle_late)
    passes.drop_idle(cx, walk.reachable(roots))
    functions = walk.reachable(roots)
    groups = passes.call_groups(functions)
    passes.limit_depth(cx, functions, groups)
    counted = set(_played([function for function in roots if function is not found["guess"]]))
    passes.StepCounter(cx).count([group for group in groups if group[0] in counted])
    every = [statement for function in functions for statement in walk.statements(function.body)]
    if len(every) > MOST_STATEMENTS:
        raise TooLarge(max(functions, key=lambda function: len(list(walk.statements(function.body)))).span)
    branches = hidden_branches.settle(cx, groups)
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
    )


def _played(roots: list[ir.Function]) -> list[ir.Function]:
    """The functions that run on a machine which watches nothing."""
    found = dict.fromkeys(roots)
    waiting = list(roots)
    while waiting:
        body = walk.rewrite(waiting.pop().body, lambda found: [] if isinstance(found, ir.Instrumentation) else [found])
        fresh = [callee for callee in walk.called(body) if callee not in found]
        found.update(dict.fromkeys(fresh))
        waiting += fresh
    return list(found)
