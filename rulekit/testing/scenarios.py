"""Reads a file of scenario tests. What depends on the game is checked when the scenarios are staged."""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path

from rulekit.diagnostics import Problem, Reporter, RulesError, Span, did_you_mean, listing
from rulekit.document import Files, Mapping, Node, Scalar, Sequence, read_yaml
from rulekit.document.nodes import is_empty
from rulekit.engine.actions import words
from rulekit.language import parse_block, syntax

SEAT = re.compile(r"p[1-9][0-9]?")
_KEYS = ("doc", "players", "params", "given", "steps")
# Each kind of step, with an example. `p1` stands for every seat.
_EXAMPLES = {
    "p1": "p1: roll",
    "chance": "chance: [3, 5]",
    "skip": "skip: chance",
    "expect": "expect: p1.score == 5",
    "options": "options: [roll, hold]",
    "allowed": "allowed: hold",
    "refused": "refused: hold",
    "waits_for": "waits_for: p2",
    "seen_by": "seen_by: {p1.hand: [p1]}",
    "metrics": "metrics: {turns: 2}",
    "winners": "winners: [p1]",
    "payoffs": "payoffs: [1, -1]",
    "outcome": "outcome: no_winner",
}
_OUTCOMES = ("won", "shared", "no_winner", "unfinished")


@dataclass(eq=False)
class Step:
    """`kind` is the key. Its value is in `items`, in `pairs` for a group of keys, or in `conditions` for `expect`."""

    kind: str
    key: Span
    span: Span
    items: list[Scalar] = field(default_factory=list)
    pairs: list[tuple[Scalar, list[Scalar]]] = field(default_factory=list)
    conditions: list[syntax.Expression] = field(default_factory=list)


@dataclass(eq=False)
class Scenario:
    name: str
    span: Span
    players: Scalar | None = None
    params: dict[str, Scalar] = field(default_factory=dict)
    given: syntax.Block | None = None
    steps: list[Step] = field(default_factory=list)


def read_scenarios(path: str | Path, files: Files | None = None) -> list[Scenario]:
    """Raises `RulesError` with every mistake in the file, or `UnknownGame` if it cannot be opened."""
    reporter, found = Reporter(), []
    root = read_yaml(path, reporter, files)
    hint = "Start each scenario with its name and a colon, with no dash, and indent its `steps` under that."
    if empty := next((one for one in reporter.diagnostics if one.code == "E015"), None):
        raise RulesError([replace(empty, hint=hint)])
    if isinstance(root, Mapping):
        for name, entry in root.entries.items():
            with reporter.recovering():
                if name != "rulekit":
                    found.append(_scenario(entry.key, entry.value, reporter))
                elif not isinstance(entry.value, Scalar) or entry.value.text != "1":
                    raise _misshapen(entry.value.span, "the format version must be 1", "rulekit: 1")
    elif root:
        reporter.report(root.span, "E701", "this file must hold scenarios by name", hint)
    reporter.raise_errors()
    return found


def _misshapen(span: Span, message: str, example: str) -> Problem:
    return Problem.at(span, "E701", message, f"Write it like `{example}`.")


def _scenario(key: Scalar, body: Node, reporter: Reporter) -> Scenario:
    scenario = Scenario(" ".join(key.text.split()), key.span)
    if not isinstance(body, Mapping):
        hint = "Indent `steps:` under the scenario's name, and list the steps under that."
        raise Problem.at(key.span, "E701", f"`{scenario.name}` is not a scenario", hint)
    for name, entry in body.entries.items():
        value = entry.value
        with reporter.recovering():
            if name not in _KEYS:
                hint = did_you_mean(name, _KEYS, f"A scenario has {listing(_KEYS)}.")
                if name in _EXAMPLES or SEAT.fullmatch(name):
                    hint = "This is a step: put it under `steps`, after a dash."
                raise Problem.at(entry.key.span, "E702", f"a scenario has no key `{name}`", hint)
            if is_empty(value):
                continue
            if name == "players":
                scenario.players = _number(_single(value, "players: 3"), "players: 3")
            elif name == "params":
                example = "params: {target: 50}"
                scenario.params = {key.text: _single(one, example) for key, one in _pairs(value, example)}
            elif name == "given":
                scenario.given = parse_block(_single(value, "given: p1.score = 10"))
            elif name == "steps":
                scenario.steps = _steps(value, reporter)
    steps = body.get("steps")
    if (not steps and body.entries.keys() <= set(_KEYS)) or (steps and is_empty(steps)):
        raise Problem.at(key.span, "E701", "this scenario has no steps", "Add `steps:`, with one step after each dash.")
    return scenario


def _steps(node: Node, reporter: Reporter) -> list[Step]:
    if not isinstance(node, Sequence) or not node.items:
        raise Problem.at(node.span, "E701", "`steps` must list some steps", "Start each step with a dash.")
    steps = []
    for item in node.items:
        with reporter.recovering():
            if not isinstance(item, Mapping) or not item.entries:
                raise _misshapen(item.span, "a step is a key, a colon, a space and a value", "- p1: roll")
            first, *more = item.entries.values()
            if more:
                raise Problem.at(more[0].key.span, "E701", "a step has one key", "Start this one with its own dash.")
            steps.append(_step(first.key, first.value))
    return steps


def _step(key: Scalar, value: Node) -> Step:
    kind = key.text
    example = _EXAMPLES.get("p1" if SEAT.fullmatch(kind) else kind)
    if not example:
        hint = did_you_mean(kind, _EXAMPLES, f"The steps are {listing(_EXAMPLES, most=20)}.")
        raise Problem.at(key.span, "E702", f"there is no step `{kind}`", hint)
    step = Step(kind, key.span, value.span)
    if is_empty(value) or (isinstance(value, Sequence) and not value.items and kind != "winners"):
        raise _misshapen(key.span, f"`{kind}` needs a value", example)
    if kind == "metrics":
        step.pairs = [(name, [_number(_single(one, example), example)]) for name, one in _pairs(value, example)]
    elif kind == "seen_by":
        step.pairs = [(name, _several(seats, example)) for name, seats in _pairs(value, example)]
    elif kind in ("skip", "waits_for", "outcome"):
        step.items = [_single(value, example)]
    else:
        step.items = _several(value, example)
    if kind == "expect":
        step.conditions = [condition for item in step.items for condition in _conditions(item)]
    elif kind == "payoffs":
        step.items = [_number(item, example) for item in step.items]
    elif (known := {"skip": ("chance",), "outcome": _OUTCOMES}.get(kind)) and step.items[0].text not in known:
        hint = f"Write {listing(known, 'or')}."
        raise Problem.at(value.span, "E702", f"`{kind}` cannot be `{step.items[0].text}`", hint)
    return step


def _conditions(item: Scalar) -> list[syntax.Expression]:
    conditions = []
    for statement in parse_block(item):
        if not isinstance(statement, syntax.Evaluate):
            hint = "To compare, write `==`. To set up a position, use `given`."
            raise Problem.at(statement.span, "E701", "`expect` takes conditions, one to a line", hint)
        conditions.append(statement.value)
    if not conditions:
        raise _misshapen(item.span, "`expect` needs a condition", _EXAMPLES["expect"])
    return conditions


def _single(node: Node, example: str) -> Scalar:
    if not isinstance(node, Scalar) or not words(node.text):
        raise _misshapen(node.span, "one value must stand here", example)
    return node


def _several(node: Node, example: str) -> list[Scalar]:
    return [_single(item, example) for item in (node.items if isinstance(node, Sequence) else [node])]


def _pairs(node: Node, example: str) -> list[tuple[Scalar, Node]]:
    if not isinstance(node, Mapping) or not node.entries:
        raise _misshapen(node.span, "names with values must stand here", example)
    return [(entry.key, entry.value) for entry in node.entries.values()]


def _number(item: Scalar, example: str) -> Scalar:
    if not re.fullmatch(r"-?(0|[1-9][0-9]{0,19})", item.text.strip()):
        raise _misshapen(item.span, "a whole number must stand here", example)
    return item
