"""Dice: their faces, and the weight of each."""

import re
from dataclasses import replace

from rulekit.diagnostics import Problem
from rulekit.document.nodes import Mapping, Node, Sequence
from rulekit.ir.types import INT_MAX, Bool, Int, Kind, Scalar
from rulekit.language import is_name
from rulekit.model import limits
from rulekit.model.data import Die, Member
from rulekit.model.fields import Reader, word
from rulekit.model.members import Family
from rulekit.model.values import Scope, Value, alike, as_number, describe, filled, stored

# A die as a rulebook writes it: `6`, `d6` or `1-6`.
_SIDES = re.compile(r"(?:1?[dD]|1 ?- ?)?([1-9][0-9]{0,2})")


def declare_dice(reader: Reader, node: Node | None) -> list[tuple[Member, Scope, Mapping]]:
    return Family(reader, reader.model.die, own_keys=["faces"]).fill(node)


def _face_nodes(faces: Node | None) -> list[Node]:
    if isinstance(faces, Mapping):
        return [entry.key for entry in faces.entries.values()]
    return faces.items if isinstance(faces, Sequence) else []


def declare_faces(reader: Reader, die: Member, body: Mapping) -> None:
    """Makes the kind of a die whose faces are names that nothing else declares."""
    names, model = reader.names, reader.model
    faces: dict[str, Node] = {}
    for node in _face_nodes(body.get("faces")):
        faces.setdefault(word(node), node)
    faces.pop("none", None)
    for name in faces:
        if not is_name(name) or name in ("true", "false", "player_count") or name in model.broken:
            return
        if name in names.taken or name in names.promised or names.members(name):
            return
    if faces and die.name not in model.kinds:
        with reader.reporter.recovering():
            kind = names.add_kind(die.name, model.declared[die])
            names.reserve(kind, len(faces), body.span)
            for name, node in faces.items():
                with reader.reporter.recovering():
                    names.check_free(name, node.span)
                names.add_member(kind, name, node.span, written=True)


def build_die(reader: Reader, member: Member, scope: Scope, body: Mapping) -> None:
    span = reader.model.declared[member]
    # A die with an error keeps its place, so that dice stand in the order of their kind.
    die = Die(member, span, Int(1, 1), {1: 1})
    reader.model.dice.append(die)
    with reader.reporter.recovering():
        try:
            node = body.get("faces")
            faces = _faces(reader, node, scope.of(member)) if node else []
            die.type, die.weights = _weigh(faces, node or body)
        except Problem as problem:
            reader.model.broken.add(member.name)
            if problem.diagnostic and (sides := _SIDES.fullmatch(word(node))):
                raise Problem(replace(problem.diagnostic, hint=f"List its faces, as in `1..{sides[1]}`.")) from None
            raise


def _shared_kind(reader: Reader, nodes: list[Node]) -> Kind | None:
    """The kind that has the most of these names, which settles those that several kinds share."""
    votes: dict[Kind, int] = {}
    for node in nodes:
        for member in reader.names.members(word(node)):
            votes[member.kind] = votes.get(member.kind, 0) + 1
    best = [kind for kind, count in votes.items() if count == max(votes.values())]
    return best[0] if len(best) == 1 else None


def _faces(reader: Reader, node: Node, scope: Scope) -> list[tuple[Value, int, Node]]:
    nodes = _face_nodes(node)
    if len(nodes) > limits.MEMBERS:
        raise limits.too_many(node.span, "faces")
    if isinstance(node, Mapping | Sequence):
        values = reader.values(Sequence(nodes, node.span), scope, _shared_kind(reader, nodes))
        weights = [1] * len(nodes)
        for place, entry in enumerate(node.entries.values() if isinstance(node, Mapping) else ()):
            weights[place] = as_number(reader.value(entry.value, scope), entry.value.span)
            if weights[place] < 0:
                raise Problem.at(entry.value.span, "E409", "a weight cannot be negative", "Write 0 or more.")
        return [(value, weight, at) for (value, at), weight in zip(values, weights, strict=True)]
    items = reader.items(node, scope)
    if isinstance(items, range):
        filled(items, node.span)
    if len(items) > limits.MEMBERS:
        raise limits.too_many(node.span, "faces")
    reader.evaluator.spend(len(items), node.span, scope)
    return [(item, 1, node) for item in items]


def _weigh(faces: list[tuple[Value, int, Node]], node: Node) -> tuple[Scalar, dict[int, int]]:
    total = sum(weight for _, weight, _ in faces)
    sample = next((face for face, _, _ in faces if face is not None), None)
    if not total or sample is None:
        raise Problem.at(node.span, "E409", "this die has no face to show", "Give it a face with a weight above 0.")
    if total > INT_MAX:
        message = f"the weights add up to more than {INT_MAX:,}"
        raise Problem.at(node.span, "E409", message, "Divide them all by the same number.")
    type: Scalar = sample.kind if isinstance(sample, Member) else Bool() if isinstance(sample, bool) else Int()
    weights: dict[int, int] = {}
    for face, weight, at in faces:
        hint = "The faces of a die are all numbers, or all members of one kind."
        if isinstance(face, tuple | range):
            raise Problem.at(at.span, "E409", f"a face cannot be {describe(face)}", hint)
        if not alike(sample, face):
            raise Problem.at(at.span, "E409", f"this die mixes {describe(sample)} with {describe(face)}", hint)
        if weight:
            number = stored(face, type, at.span, "a face")
            weights[number] = weights.get(number, 0) + weight
    return Int(min(weights), max(weights)) if isinstance(type, Int) else type, weights
