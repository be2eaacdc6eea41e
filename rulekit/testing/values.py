"""The values behind a condition that does not hold."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from rulekit.backends.interpreter import Interpreter
from rulekit.backends.machine import Faulted
from rulekit.compiler import Options, compile_model
from rulekit.diagnostics import Reporter
from rulekit.engine.access import rules_of
from rulekit.engine.state import State
from rulekit.engine.views import as_text
from rulekit.ir.types import Bool, Int, Kind, spell
from rulekit.language import syntax, walk
from rulekit.testing.staging import probe

_MOST = 12


def values_behind(condition: syntax.Expression, state: State, options: Options) -> list[str]:
    """Phrases like "`p1.score` is 4": for the parts of a condition, then for the variables that it loops over."""
    view = {name: as_text(value) for name, value in state.view(None).items()}
    parts = {" ".join(part.span.text.split()): part for part in _parts(condition)}
    computed = _evaluate([part for text, part in parts.items() if text not in view], state, options)
    found = {text: view.get(text) or computed.get(part, text) for text, part in parts.items()}
    loops = (node for node in walk(condition) if isinstance(node, syntax.Comprehension))
    looped = {node.text for loop in loops for node in walk(loop) if isinstance(node, syntax.Name)}
    found |= {name: value for name, value in view.items() if name.partition("[")[0].rpartition(".")[2] in looped}
    phrases = [f"`{text}` is {value}" for text, value in found.items() if text != value]
    return phrases if len(phrases) <= _MOST else [*phrases[:_MOST], f"{len(phrases) - _MOST} more are left out"]


def _parts(node: syntax.Expression) -> Iterator[syntax.Expression]:
    """The operands that a reader would ask about, outermost first."""
    match node:
        case syntax.Logic() | syntax.Comparison() | syntax.Arithmetic():
            inner = node.operands
        case syntax.Unary():
            inner = (node.operand,)
        case syntax.Conditional():
            inner = (node.then, node.condition, node.otherwise)
        case syntax.Call():
            inner = node.arguments
        case _:
            inner = ()
    for part in inner:
        if isinstance(part, syntax.Name | syntax.Attribute | syntax.Index | syntax.Call | syntax.Arithmetic):
            yield part
        yield from _parts(part)


def _evaluate(parts: list[syntax.Expression], state: State, options: Options) -> dict[syntax.Expression, str]:
    """Compiles the game again with a probe for each part that is a single value, and plays it to the same point."""
    if not parts:
        return {}
    model = rules_of(state).model
    trial = compile_model(model, Reporter(), replace(options, probes=tuple(map(probe, parts))), link=False)
    typed = [(parts[number], type) for number, type in trial.usage.probe_types.items()]
    program = compile_model(model, Reporter(), replace(options, probes=tuple(probe(p) for p, _ in typed))).program
    if not program:
        return {}
    machine, found = Interpreter(program).start(0, manual=True), {}
    for action in state.history:
        machine.step(action)
    for number, (part, type) in enumerate(typed):
        with suppress(Faulted):
            value = machine.call(f"probe {number}")
            found[part] = spell(type, value) if isinstance(type, Bool | Int | Kind) else "none"
    return found
