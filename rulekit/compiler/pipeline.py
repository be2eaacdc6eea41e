"""The passes in order: resolve, lower, link.

Only code that can run under this setting is lowered, starting from setup, the flow and the end. A program comes back
only if there are no errors. Its names are all resolved and its values all typed, so back ends check neither again.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from rulekit.compiler.abilities import hooks
from rulekit.compiler.builtins import BUILT_INS
from rulekit.compiler.link import program as linking
from rulekit.compiler.lower import endings, entries, expressions, statements, turns, uncalled, verbs
from rulekit.compiler.lower.context import MOST_STATEMENTS, Context, TooLarge
from rulekit.compiler.lower.layout import layout
from rulekit.compiler.lower.operands import Operand
from rulekit.compiler.lower.values import Value
from rulekit.compiler.options import Options, Usage
from rulekit.compiler.resolve import Resolved
from rulekit.diagnostics import Reporter, Span
from rulekit.ir.headroom import headroom
from rulekit.ir.program import Program
from rulekit.language import syntax
from rulekit.model.data import Attribute, Model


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

    def modified(self, attribute: Attribute, subject: Operand, span: Span, arguments: Sequence[Operand]) -> Value:
        return hooks.attribute(self, attribute, subject, span, arguments)


@headroom
def compile_model(model: Model, reporter: Reporter, options: Options | None = None, link: bool = True) -> Compiled:
    """Without `link`, the rules are checked in full, but a program comes back only if checking needed it."""
    options = options or Options()
    resolved = Resolved(model, BUILT_INS, (*options.probes, *filter(None, [options.given, options.by])))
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
            # It is long for a card game, and can hold no mistake.
            if link or not linking.is_far_from_limits(cx):
                found["guess"] = entries.guess(cx)
            for code in options.uncalled:
                uncalled.check(cx, code)
            verbs.assign_numbers(cx)
            for check in cx.later:
                check()
            if not reporter.failed and "guess" in found:
                program = linking.link(cx, main, found)
    except TooLarge as large:
        message = f"the rules grow to more than {MOST_STATEMENTS:,} statements here, which is the limit"
        reporter.report(large.span, "E532", message, "Put code that is repeated in a function or a loop.")
    return Compiled(None if reporter.failed else program, cx.usage, resolved)


def _check_counters(cx: Context) -> None:
    places = [*cx.survey.tallies.items(), *((name, code.span) for name, code in cx.model.metrics.items())]
    scores = [code.span for code in cx.model.end.score.values() for _ in cx.model.player.members]
    places += zip(cx.counter_names[3 + len(places) :], scores, strict=False)
    for place, (name, span) in enumerate(places, 3):
        if cx.counter_names.index(name) < place:
            cx.reporter.report(span, "E205", f"there is already a metric or tally named `{name}`", "Pick another name.")
