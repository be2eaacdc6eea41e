"""Attributes that are code, such as a cost that depends on the board: what they come to at each moment of play."""

from rulekit.diagnostics import RulesError
from rulekit.ir.types import Int, Kind
from rulekit.language import syntax
from rulekit.model.attributes import expression_of
from rulekit.model.data import Attribute, Code, Member, Model
from rulekit.report.probes import Probes

_MOST_PROBES, _MOST_TRIALS = 1000, 6


class Values:
    """`probes` stands at the start of a game. `changing` has the attributes that give numbers."""

    def __init__(self, model: Model) -> None:
        found = _candidates(model)
        try:
            self.probes = _probes(model, found)
        except RulesError:
            # Some of them act, as an effect does. Only the compiler can tell which.
            found = {one: found[one] for one in list(found)[:_MOST_TRIALS] if _only_looks(model, found[one])}
            self.probes = _probes(model, found)
        self._codes: dict[Member, dict[str, Code]] = {}
        changing = set()
        for attribute, codes in found.items():
            for member, code in codes.items():
                if isinstance(self.probes.types[code], Int):
                    self._codes.setdefault(member, {})[attribute.name] = code
                    changing.add(attribute)
        self.changing = frozenset(changing)

    def __bool__(self) -> bool:
        return bool(self._codes)

    def of(self, member: Member, probes: Probes, discreet: bool) -> dict[str, int]:
        codes = self._codes.get(member, {})
        return {name: value for name, code in codes.items() if (value := probes.value(code, discreet)) is not None}


def _candidates(model: Model) -> dict[Attribute, dict[Member, Code]]:
    found, room = {}, _MOST_PROBES
    for kind, attributes in model.attributes.items():
        for attribute in attributes.values() if kind is not model.space else ():
            codes = {number: value for number, value in attribute.values.items() if isinstance(value, Code)}
            acts = attribute.name == "effect" or attribute.name.startswith("on_") or not attribute.name.isidentifier()
            if codes and not acts and len(codes) <= room and all(map(expression_of, codes.values())):
                found[attribute] = {Member(kind, n): _reading(kind, n, attribute, code) for n, code in codes.items()}
                room -= len(codes)
    return found


def _reading(kind: Kind, number: int, attribute: Attribute, written: Code) -> Code:
    """`Kind.member.attribute`."""
    span = written.span
    node: syntax.Expression = syntax.Name(span, kind.name)
    for name in (kind.members[number - 1], attribute.name):
        node = syntax.Attribute(span, node, syntax.Name(span, name))
    return Code((syntax.Evaluate(span, node),), span, written.text)


def _probes(model: Model, found: dict[Attribute, dict[Member, Code]]) -> Probes:
    return Probes(model, [code for codes in found.values() for code in codes.values()])


def _only_looks(model: Model, codes: dict[Member, Code]) -> bool:
    try:
        Probes(model, list(codes.values()))
    except RulesError:
        return False
    return True
