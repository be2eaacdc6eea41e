"""Which params a condition may rest on. It goes by names alone, and errs towards too many."""

import re
from collections import defaultdict
from collections.abc import Iterable
from unicodedata import normalize

from rulekit.checks.evidence import Evidence
from rulekit.compiler.resolve.graphs import reachable
from rulekit.document import Document, Mapping, Node, Scalar
from rulekit.language import syntax
from rulekit.language.outline import outline, target_name
from rulekit.model import Model
from rulekit.model.fields import PROSE

_SECTIONS = ("params", "kinds", "dice", "boards", "decks", "state", "functions")


class Dependence:
    def __init__(self, document: Document, model: Model, evidence: Evidence) -> None:
        self._rests_on: dict[str, set[str]] = defaultdict(set)
        for section in _SECTIONS:
            words = self._words(document.root.get(section))
            for kind in {"boards": ("Space", "Board"), "dice": ("Die",)}.get(section, ()):
                self._rests_on[kind] |= words
        for node in evidence.nodes():
            self._add_code(node, model)

    def _words(self, node: Node | None) -> set[str]:
        """The words written in a node. Each key in it rests on those written under it."""
        if node is None:
            return set()
        if isinstance(node, Scalar):
            return set(re.findall(r"[^\W\d]\w*", normalize("NFC", node.text))) | self._words(node.replaces)
        if not isinstance(node, Mapping):
            return set().union(*map(self._words, node.items))
        found: set[str] = set()
        for name, entry in node.entries.items():
            if name not in PROSE:
                words = self._words(entry.value)
                self._rests_on[name] |= words
                found |= words
        return found

    def _add_code(self, node: syntax.Node, model: Model) -> None:
        match node:
            case syntax.Let(name=name, value=value) | syntax.Clause(name=name, source=value):
                self._rests_on[name.text] |= outline(value).names
            case syntax.Assign() if target := target_name(node):
                # A variable of `state` can hold all of its type, whatever is put in it.
                if not any(variable.name == target.text for variable in model.variables):
                    self._rests_on[target.text] |= outline(node.value).names
            case syntax.Call(function=name) if name.text in model.functions:
                signature, given = model.functions[name.text].signature, outline(node).names - {name.text}
                for parameter in signature.parameters if signature else ():
                    self._rests_on[parameter.name.text] |= given | outline(parameter.type or ()).names

    def closure(self, names: Iterable[str]) -> set[str]:
        return set(reachable(names, lambda name: self._rests_on[name]))
