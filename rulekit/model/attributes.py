"""Attributes start as code. Those that can be worked out become constants, each when it is first needed."""

from collections.abc import Callable
from dataclasses import replace
from itertools import islice

from rulekit.diagnostics import Problem, Reporter, Span
from rulekit.ir.types import Kind
from rulekit.language import syntax
from rulekit.model import limits
from rulekit.model.data import Attribute, Code, Constant, Member
from rulekit.model.names import Names
from rulekit.model.values import SWITCHES, Scope, blank

Slot = tuple[Attribute, Member]

# How many attributes may wait for each other on Python's stack.
_NESTING = 8
# How many members are asked for the type of an attribute.
_SAMPLES = 32


class _Postponed(Exception):
    """Unwinds a long chain of attributes, so that its far end is settled first."""

    def __init__(self, slot: Slot) -> None:
        self.slot = slot


def expression_of(code: Code) -> syntax.Expression | None:
    match code.body:
        case (syntax.Evaluate(value=value),):
            return value
    return None


def _is_run(attribute: Attribute, code: Code) -> bool:
    """Effects, abilities and attributes with parameters are code, even if they are one constant."""
    return attribute.name == "effect" or " " in attribute.name or bool(code.parameters)


class Attributes:
    def __init__(
        self, names: Names, reporter: Reporter, evaluate: Callable[[syntax.Expression, Scope], Constant]
    ) -> None:
        self._declared = names
        self._model = model = names.model
        self._reporter = reporter
        self._evaluate = evaluate
        self._pending: dict[Slot, None] = {}
        self._active: set[Slot] = set()
        self._circular: set[Slot] = set()
        self._blanks: dict[Attribute, Constant] = {}
        self._nesting = 0
        self.allowance = limits.Allowance(limits.ATTRIBUTE_VALUES, "attribute values")
        self.names: set[str] = {name for table in model.attributes.values() for name in table}

    def declare(self, kind: Kind, name: str, span: Span | None = None) -> Attribute:
        table = self._model.attributes.setdefault(kind, {})
        if name not in table:
            table[name] = Attribute(name, span)
            self.names.add(name)
        return table[name]

    def supply(self, member: Member, name: str, value: Constant) -> None:
        """Sets an attribute that the engine or a `for` gives."""
        attribute = self.declare(member.kind, name)
        attribute.values[member.number] = value
        self._pending.pop((attribute, member), None)

    def write(self, attribute: Attribute, member: Member, code: Code) -> None:
        attribute.spans[member.number] = code.span
        attribute.values[member.number] = code
        expression = None if _is_run(attribute, code) else expression_of(code)
        if isinstance(expression, syntax.Literal):
            attribute.values[member.number] = expression.value
        elif expression:
            self._pending[attribute, member] = None

    def settle_all(self) -> None:
        for slot in list(self._pending):
            self._settle(slot)

    def read(self, attribute: Attribute, member: Member, span: Span, trial: bool) -> Constant:
        self._model.used.add(attribute)
        if trial and f"modify {attribute.name}" in self.names:
            raise Problem
        if member.number not in attribute.values:
            return self._blank(attribute, member.kind, span)
        slot = attribute, member
        if slot in self._active:
            self._circular.add(slot)
            message = f"`{attribute.name}` of `{member.name}` depends on itself"
            self._reporter.report(span, "E405", message, "Give one of the attributes in the circle a plain value.")
            raise Problem
        if slot in self._pending:
            if not trial:
                self._settle(slot)
            elif self._nesting >= _NESTING:
                raise _Postponed(slot)
            else:
                self._attempt(slot)
        value = attribute.values[member.number]
        if not isinstance(value, Code):
            return value
        if trial or (value.body and isinstance(value.body[0], syntax.Broken)):
            raise Problem
        expression = expression_of(value)
        if expression is None or _is_run(attribute, value) or self._nesting >= _NESTING:
            raise self._not_constant(attribute, span, value.span)
        # A constant is needed here, so go through it again and let the reason be heard.
        self._nesting += 1
        try:
            return self._evaluate(expression, Scope(value.variables, value.part, member, in_attribute=True))
        finally:
            self._nesting -= 1

    def _not_constant(self, attribute: Attribute, span: Span, written: Span) -> Problem:
        message = f"`{attribute.name}` is not known until the game is played"
        return Problem.at(span, "E403", message, "Use an attribute that reads no state.", ("written here", written))

    def _blank(self, attribute: Attribute, kind: Kind, span: Span) -> Constant:
        """The value for members that leave the attribute out, which takes its type from the others."""
        if attribute not in self._blanks:
            # Working out a sample in the middle of another attribute could close a circle that the file lacks.
            for number, value in islice(attribute.values.items(), _SAMPLES):
                if not self._active:
                    self._settle((attribute, Member(kind, number)))
                    value = attribute.values[number]
                if not isinstance(value, Code):
                    self._blanks[attribute] = blank(value)
                    break
        if attribute not in self._blanks:
            raise self._not_constant(attribute, span, attribute.span or span)
        return self._blanks[attribute]

    def _settle(self, slot: Slot) -> None:
        if slot not in self._pending:
            return
        outer, self._nesting = self._nesting, 0
        waiting = [slot]
        while waiting:
            try:
                self._attempt(waiting[-1])
                waiting.pop()
            except _Postponed as postponed:
                self._active.add(waiting[-1])
                waiting.append(postponed.slot)
        self._nesting = outer

    def _attempt(self, slot: Slot) -> None:
        attribute, member = slot
        code = attribute.values[member.number]
        assert isinstance(code, Code)
        expression = expression_of(code)
        assert expression
        self._active.add(slot)
        self._nesting += 1
        try:
            scope = Scope(code.variables, code.part, member, in_attribute=True, trial=True, folding=True)
            attribute.values[member.number] = self._evaluate(expression, scope)
        except Problem:
            if slot in self._circular:
                attribute.values[member.number] = replace(code, body=(syntax.Broken(code.span),))
            elif isinstance(expression, syntax.Name) and self._is_switch(expression.text):
                attribute.values[member.number] = SWITCHES[expression.text.lower()]
        finally:
            self._nesting -= 1
            self._active.discard(slot)
        del self._pending[slot]

    def _is_switch(self, text: str) -> bool:
        """Whether this is `yes`, `no` or the like, and no name of the game."""
        return text.lower() in SWITCHES and text not in self._declared.taken and text not in self._model.members
