"""Numbers that play can change, such as a cost that is code or an attack that is modified, at each moment."""

import re

from rulekit.diagnostics import RulesError
from rulekit.document import dump
from rulekit.engine.rules import Rules
from rulekit.ir.types import Int, Kind
from rulekit.model.attributes import expression_of
from rulekit.model.data import Attribute, Code, Model
from rulekit.report.probes import Probes, Reading

_MOST_TRIALS = 6


class Values:
    """`probes` stands at the start of a game. `changing` has the attributes that give numbers."""

    def __init__(self, rules: Rules) -> None:
        model, found = rules.model, _candidates(rules)
        try:
            self.probes = Probes(model, found)
        except RulesError:
            # Some of them act, as an effect does. Only the compiler can tell which.
            found = [one for one in found[:_MOST_TRIALS] if _only_looks(model, one)]
            self.probes = Probes(model, found)
        self._readings = [one for one in found if isinstance(self.probes.types[one], Int)]
        self.changing = frozenset(attribute for _, attribute in self._readings)

    def of(self, kind: Kind, value: int, probes: Probes, discreet: bool) -> dict[str, int]:
        """Of a member, or of a copy of a card."""
        own = (one for one in self._readings if one[0] is kind and kind.face(value) in one[1].values)
        return {one[1].name: now for one in own if (now := probes.value(one, discreet, value)) is not None}


def _candidates(rules: Rules) -> list[Reading]:
    """Those that are surely numbers come first."""
    model, found = rules.model, []
    modified = set(re.findall(r"\bmodify\s+(\w+)", dump(rules.document)))
    for kind, attributes in model.attributes.items():
        for name, attribute in attributes.items() if kind is not model.space else ():
            codes = [value for value in attribute.values.values() if isinstance(value, Code)]
            acts = name == "effect" or name.startswith("on_") or not name.isidentifier()
            simple = all(expression_of(code) and not code.parameters for code in codes)
            found += [(kind, attribute)] if (codes or name in modified) and simple and not acts else []
    return sorted(found, key=lambda one: not _has_number(one[1]))


def _has_number(attribute: Attribute) -> bool:
    return any(type(value) is int for value in attribute.values.values())


def _only_looks(model: Model, reading: Reading) -> bool:
    try:
        Probes(model, [reading])
    except RulesError:
        return False
    return True
