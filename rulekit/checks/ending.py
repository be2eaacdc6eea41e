"""A game that has no way to end."""

from rulekit.checks.evidence import Evidence
from rulekit.compiler import Usage
from rulekit.diagnostics import Reporter, listing
from rulekit.language import syntax, walk
from rulekit.language.outline import outline
from rulekit.model.data import Code, Model

# What changes in play though no rule assigns to it.
_MOVING = {"turn_count", "current_player", "next_player", "seat"}


def check_ending(model: Model, usage: Usage, evidence: Evidence, reporter: Reporter) -> None:
    when = model.end.when
    if usage.can_end and (_ends_by_itself(model.flow) or usage.ends_by_rule):
        return
    message = "the game has no way to end"
    if when is None:
        hint = "Say when it is over under `end: {when: ...}`, or use `win(player)` or `end game` in a rule."
        reporter.report(model.flow.body[-1].span if model.flow else model.span, "W803", message, hint)
    elif not usage.can_end:
        hint = "Check the condition against the ranges of its variables under `state`."
        reporter.report(when.span, "W803", f"{message}: this condition can never hold", hint)
    elif stuck := _never_changed(when, model, evidence):
        hint = "Change it in a phase or an effect. As it is, the game ends in the first round or never."
        reporter.report(when.span, "W803", f"the end waits for {listing(stuck)}, which no rule changes", hint)


def _ends_by_itself(flow: Code | None) -> bool:
    """Whether there is a flow that can run out, which ends the game."""
    match flow.body if flow else None:
        case [*_, syntax.While(condition=syntax.Literal(value=True))] as body:
            return any(isinstance(node, syntax.Return) or _is_word(node, "break") for node in walk(body))
    return flow is not None


def _is_word(node: syntax.Node, word: str) -> bool:
    return isinstance(node, syntax.Keyword) and node.word == word


def _never_changed(when: Code, model: Model, evidence: Evidence) -> list[str]:
    """The variables that a condition reads, if it is plain that nothing which it reads can change."""
    names = outline(when.body).names
    computed = {
        name
        for table in model.attributes.values()
        for name, attribute in table.items()
        if name in names and any(isinstance(value, Code) for value in attribute.values.values())
    }
    if computed or names & {"base", *_MOVING, *model.functions} or any(edge.condition for edge in model.edges):
        return []
    read = [variable for variable in model.variables if variable.name in names]
    changed = {name.text for piece in evidence.pieces.values() for name in piece.outline.targets}
    if names & changed or any(variable.shape != "value" for variable in read):
        return []
    return sorted({variable.name for variable in read} | (names & {"out"}))
