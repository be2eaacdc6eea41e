"""Choices that play comes to only because of a secret. Where such a choice stands in the rules is a secret too."""

from collections import Counter
from dataclasses import dataclass

from rulekit.compiler.link.passes import is_recursive
from rulekit.compiler.lower.context import Context
from rulekit.compiler.secrets.secrecy import Secrecy
from rulekit.ir import statements as ir
from rulekit.ir import walk
from rulekit.ir.expressions import Expr
from rulekit.language import syntax


@dataclass(frozen=True, eq=False)
class _Choice:
    verbs: list[str]
    chooser: Expr
    way: Secrecy


def _choices(cx: Context) -> dict[int, _Choice]:
    return cx.once(_Choice, dict)


def way_here(cx: Context) -> Secrecy:
    """All that decides whether play comes to the current statement."""
    return Secrecy(cx.control, cx.routine.returns, cx.routine.callers)


def record(cx: Context, site: int, node: syntax.Choose) -> None:
    _choices(cx)[site] = _Choice([option.verb.text for option in node.options], cx.scope.me, way_here(cx))


def settle(cx: Context, groups: list[list[ir.Function]]) -> dict[int, bool]:
    """`Program.hidden_branches`. A guess keeps the pause, so it is refused if the chooser could be elsewhere."""
    choices = _choices(cx)
    hidden = {site: one.way.known_to(one.chooser) for site, one in choices.items() if one.way.level is not None}
    if not hidden or not cx.has_secrets:
        return {}
    ways = _ways_to_verbs(groups, choices)
    for site, known in hidden.items():
        if not known and any(ways[verb] > 1 for verb in choices[site].verbs):
            why = (
                "a secret decides how play comes to this choice; if all may know, start that branch with a `say`, "
                "and if not, ask outside the branch"
            )
            cx.refuse_guesses(cx.sites[site].span, why)
    return hidden


def _ways_to_verbs(groups: list[list[ir.Function]], choices: dict[int, _Choice]) -> Counter[str]:
    """For each verb, whether one chain of calls leads to it or several. Callers come last in `groups`."""
    ways: Counter[str] = Counter()
    entered: Counter[ir.Function] = Counter()
    for group in reversed(groups):
        for function in group:
            own = 2 if is_recursive(group) else min(max(entered[function], 1), 2)
            for statement in walk.statements(function.body):
                if isinstance(statement, ir.Call):
                    entered[statement.function] += own
                elif isinstance(statement, ir.Choose):
                    ways.update(dict.fromkeys(choices[statement.site].verbs, own))
    return ways
