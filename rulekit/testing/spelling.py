"""Checks the names in the steps of scenarios, so that a slip of the pen cannot make a check pass."""

import re
from collections.abc import Collection, Iterable

from rulekit.compiler.builtins import BUILT_INS
from rulekit.compiler.resolve import Resolved
from rulekit.diagnostics import Problem, Reporter, Span, did_you_mean, listing
from rulekit.document import Scalar
from rulekit.engine.actions import words
from rulekit.engine.rules import Rules
from rulekit.engine.views import instance_names
from rulekit.ir.program import Program, Slots
from rulekit.ir.types import Kind
from rulekit.testing.scenarios import SEAT, Scenario, Step

_PLAIN = re.compile(r"-?[0-9]+|true|false|none")


def variables(program: Program) -> dict[str, tuple[Slots, int]]:
    """Each instance of each variable, by the name that the rules give it."""
    return {name: (slots, place) for slots in program.variables for place, name in enumerate(instance_names(slots))}


def seats_in(items: list[Scalar]) -> list[str]:
    """The seats that some items name. `none` and `nobody` name no seat."""
    return sorted({word for item in items for word in words(item.text)} - {"none", "nobody"})


def check_names(rules: Rules, scenarios: list[Scenario], reporter: Reporter) -> None:
    checker = _Checker(rules)
    for step in (step for scenario in scenarios for step in scenario.steps):
        with reporter.recovering():
            checker.step(step)


def _require(word: str, known: Collection[str], span: Span, what: str, plural: str) -> None:
    if word not in known:
        listed = f"The {plural} are {listing(known)}." if known else f"There are no {plural}."
        hint = listed if SEAT.fullmatch(word) else did_you_mean(word, known, listed)
        raise Problem.at(span, "E703", f"the game has no {what} `{word}`", hint)


class _Checker:
    def __init__(self, rules: Rules) -> None:
        model, self.program = rules.model, rules.program
        self.seats = model.player.members
        # A verb that this setting cuts off can still be `refused`.
        self.verbs = dict.fromkeys(
            [*Resolved(model, BUILT_INS).survey.verbs, *(verb.name for verb in self.program.verbs)]
        )
        self.members = dict.fromkeys(name for kind in model.kinds.values() for name in kind.members)

    def step(self, step: Step) -> None:
        if SEAT.fullmatch(step.kind):
            self._seats([step.kind], step.key)
        elif step.kind == "winners":
            self._seats(seats_in(step.items), step.span)
        elif step.kind == "waits_for":
            self._seats({step.items[0].text} - {"chance"}, step.span)
        elif step.kind == "payoffs" and len(step.items) != len(self.seats):
            message = f"there are {len(step.items)} payoffs for {len(self.seats)} players"
            raise Problem.at(step.span, "E703", message, "List one for each seat, from p1 on.")
        elif step.kind == "refused":
            for item in step.items:
                self._conceivable(item)
        for name, values in step.pairs:
            if step.kind == "metrics":
                _require(name.text, self.program.counter_names, name.span, "metric or tally", "metrics")
            else:
                _require(name.text, variables(self.program), name.span, "variable or zone", "variables")
                self._seats(set(seats_in(values)) - {"all"}, step.span)

    def _seats(self, names: Iterable[str], span: Span) -> None:
        for name in sorted(names):
            _require(name, self.seats, span, "seat", "seats")

    def _conceivable(self, item: Scalar) -> None:
        """Requires an action or an outcome that makes sense in this game."""
        name, *rest = words(item.text)
        if name not in self.verbs and (name in self.members or _PLAIN.fullmatch(name)):
            rest.append(name)
        else:
            _require(name, self.verbs, item.span, "action", "actions")
        verb = next((verb for verb in self.program.verbs if verb.name == name), None)
        fixed = verb and all(argument.most is None for argument in verb.arguments)
        if verb and fixed and len(rest) != len(verb.arguments):
            shape = " ".join([name, *(argument.name.upper() for argument in verb.arguments)])
            raise Problem.at(item.span, "E703", f"the game has no action `{item.text}`", f"Write it as `{shape}`.")
        for place, word in enumerate(rest):
            type = verb.arguments[place].type if verb and fixed else None
            if isinstance(type, Kind) and word != "none":
                _require(word, type.members, item.span, f"`{type.name}` called", "members")
            elif not _PLAIN.fullmatch(word):
                _require(word, self.members, item.span, "name", "names")
