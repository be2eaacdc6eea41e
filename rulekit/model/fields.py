"""Read the document's nodes as what their place calls for: a number, a switch, a list, a point, or code."""

import re
from collections.abc import Iterator
from unicodedata import normalize

from rulekit.diagnostics import Problem, Reporter, listing
from rulekit.document.nodes import Entry, Mapping, Node, Scalar, Sequence
from rulekit.ir.types import INT_MAX, INT_MIN, Kind
from rulekit.language import parse_block, parse_expression, syntax
from rulekit.model.constants import Evaluator
from rulekit.model.data import Code, Member, Model
from rulekit.model.names import Names
from rulekit.model.values import SWITCHES, Items, Scope, Value, as_number, as_truth, filled, mismatch, within

PROSE = ("doc", "label", "assumed")

_DECIMAL = re.compile(r"[-+]?([0-9]{1,9}\.[0-9]{0,20}|\.[0-9]{1,20})")


def entries(node: Node | None) -> dict[str, Entry]:
    return node.entries if isinstance(node, Mapping) else {}


def child(node: Node | None, key: str) -> Node | None:
    return node.get(key) if isinstance(node, Mapping) else None


def declarations(node: Node | None) -> Iterator[tuple[str, Scalar, Mapping]]:
    """The name, key and body of each thing that a mapping declares. Prose beside them is passed over."""
    for name, entry in entries(node).items():
        if isinstance(entry.value, Mapping):
            yield name, entry.key, entry.value


def prose(node: Node | None, key: str) -> str:
    found = child(node, key)
    return found.text.strip() if isinstance(found, Scalar) else ""


def word(node: Node | None) -> str:
    """The text of a scalar, as a name."""
    return normalize("NFC", node.text.strip()) if isinstance(node, Scalar) else ""


def _statements(scalar: Scalar) -> syntax.Block:
    """A block, in which a lone expression may run over several lines."""
    try:
        block = parse_block(scalar)
    except Problem:
        if lone := _lone_expression(scalar):
            return lone
        raise
    # A second line that starts with `-` reads as a statement too, but would do nothing.
    if len(block) > 1 and all(isinstance(statement, syntax.Evaluate) for statement in block):
        return _lone_expression(scalar) or block
    return block


def _lone_expression(scalar: Scalar) -> syntax.Block:
    try:
        expression = parse_expression(scalar)
    except Problem:
        return ()
    return (syntax.Evaluate(expression.span, expression),)


class Reader:
    """Everything that the parts of the build share."""

    def __init__(self, model: Model, reporter: Reporter) -> None:
        self.model = model
        self.reporter = reporter
        self.names = Names(model)
        self.evaluator = Evaluator(self.names, reporter)
        self.attributes = self.evaluator.attributes
        self._bodies: dict[Node, syntax.Block] = {}
        self._lists: dict[Sequence, syntax.List] = {}

    def expression(self, node: Node) -> syntax.Expression:
        if isinstance(node, Scalar):
            return parse_expression(node)
        if isinstance(node, Mapping):
            if not node.entries:
                return syntax.List(node.span, ())
            names = tuple(syntax.Name(entry.key.span, name) for name, entry in node.entries.items())
            return syntax.Amounts(node.span, names, tuple(self.expression(one.value) for one in node.entries.values()))
        if node not in self._lists:
            items = []
            for item in node.items:
                with self.reporter.recovering():
                    items.append(self.expression(item))
            self._lists[node] = syntax.List(node.span, tuple(items))
        if len(self._lists[node].items) < len(node.items):
            raise Problem
        return self._lists[node]

    def code(self, node: Node, scope: Scope | None = None, parameters: tuple[syntax.Parameter, ...] = ()) -> Code:
        if node not in self._bodies:
            self._bodies[node] = (syntax.Broken(node.span),)
            with self.reporter.recovering():
                if isinstance(node, Scalar):
                    self._bodies[node] = _statements(node)
                else:
                    self._bodies[node] = (syntax.Evaluate(node.span, self.expression(node)),)
        scope = scope or Scope()
        text = node.text if isinstance(node, Scalar) else node.span.text
        base = self.code(node.replaces, scope, parameters) if isinstance(node, Scalar) and node.replaces else None
        return Code(self._bodies[node], node.span, text, scope.variables, scope.part, base, parameters)

    def value(self, node: Node, scope: Scope | None = None, expect: Kind | None = None) -> Value:
        return self.evaluator.value(self.expression(node), scope or Scope(), expect)

    def number(self, node: Node, what: str, low: int = INT_MIN, high: int = INT_MAX, scope: Scope | None = None) -> int:
        return within(as_number(self.value(node, scope), node.span), low, high, node.span, what)

    def switch_or_value(self, node: Node, scope: Scope | None = None) -> Value:
        """A value in a place where `yes` and the like are true or false, unless a param has that name."""
        text = word(node)
        if text.lower() in SWITCHES and text not in self.names.param_tasks:
            return SWITCHES[text.lower()]
        return self.value(node, scope)

    def switch(self, node: Node | None, default: bool, scope: Scope | None = None) -> bool:
        """A true/false field. After an error, its default."""
        if node:
            with self.reporter.recovering():
                return as_truth(self.switch_or_value(node, scope), node.span)
        return default

    def items(self, node: Node, scope: Scope, expect: Kind | None = None) -> Items:
        """A list, range or kind. A range may come out empty, but not be written so."""
        expression = self.expression(node)
        items = self.evaluator.items(expression, scope, expect)
        match expression, items:
            case syntax.Range(low=syntax.Literal(), high=syntax.Literal()), range() as numbers:
                filled(numbers, node.span)
        return items

    def values(self, node: Node, scope: Scope, expect: Kind | None = None) -> list[tuple[Value, Node]]:
        """Each item of a YAML list, or the one value of a scalar, with its node. Every faulty item is reported."""
        nodes = node.items if isinstance(node, Sequence) else [node]
        found: list[tuple[Value, Node]] = []
        for item in nodes:
            with self.reporter.recovering():
                found.append((self.value(item, scope, expect), item))
        if len(found) < len(nodes):
            raise Problem
        return found

    def keywords(self, node: Node, allowed: tuple[str, ...]) -> list[tuple[str, syntax.Expression]]:
        """The words that a field can come to, with the one that holds in this setting first."""
        found = []
        for branch in self.evaluator.branches(self.expression(node), Scope()):
            text = branch.text if isinstance(branch, syntax.Name) else ""
            hint = f"Write {listing(allowed, 'or')}."
            if text in allowed:
                found.append((text, branch))
                continue
            if text and text not in self.names.param_tasks:
                raise self.names.unknown(text, branch.span, "word", allowed, hint)
            value = self.evaluator.value(branch, Scope())
            if not isinstance(value, Member) or value.name not in allowed:
                raise mismatch(branch.span, listing(allowed, "or"), value, hint)
            found.append((value.name, branch))
        return found

    def decimal(self, node: Node) -> float | None:
        return float(word(node)) if _DECIMAL.fullmatch(word(node)) else None

    def point(self, node: Node, scope: Scope) -> tuple[float, float]:
        numbers: list[float] = []
        if isinstance(node, Sequence):
            for item in node.items[:3]:
                decimal = self.decimal(item)
                numbers.append(as_number(self.value(item, scope), item.span) if decimal is None else decimal)
        else:
            numbers += [as_number(item, node.span) for item in self.items(node, scope)[:3]]
        if len(numbers) != 2:
            raise Problem.at(node.span, "E404", "a point must be two numbers", "Write it as `[x, y]`.")
        return float(numbers[0]), float(numbers[1])

    def misplaced(self, body: Mapping, key: str, message: str, hint: str = "") -> None:
        """Reports a key that means nothing where it stands, if it is there."""
        if key in body.entries:
            self.reporter.report(body.entries[key].key.span, "E414", message, hint or f"Remove `{key}`.")
