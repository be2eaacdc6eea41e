"""Params, functions, variables and attributes that nothing reads under any setting."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

from rulekit.checks.evidence import Declaration, Evidence
from rulekit.diagnostics import Diagnostic, Span, slip_for, span_of, with_related
from rulekit.document import Document, Mapping, Scalar
from rulekit.document.schema import Shape, game_shape
from rulekit.model import Model

_UNKNOWN = ("E201", "E203", "E204")
_COUNTS = ("qty", "quantity", "copies", "amount", "number", "num", "n", "times", "total", "count")
# Looking for a near name is slow, and nobody reads further than this.
_MOST_GUESSES = 100


def unused(model: Model, evidence: Evidence) -> list[Diagnostic]:
    """For a game with no errors. What only dead code reads is not reported: that code is."""
    found: list[Diagnostic] = []
    for declaration, span in evidence.declared.items():
        if declaration not in evidence.used:
            meant = _meant(declaration, model, evidence) if len(found) < _MOST_GUESSES else None
            found.append(_warning(declaration, span, meant))
    return found


def misspelt_loop_variables(document: Document, model: Model, evidence: Evidence) -> Iterator[Diagnostic]:
    """A variable of a `for` may only tell members apart. But it is an attribute too, and may be meant as one."""
    keys = {key.text: key.span for key in _loop_variables(document.root)}
    for kind, table in model.attributes.items():
        read = [name for name, attribute in table.items() if attribute in evidence.resolved[0].read and len(name) > 2]
        for name in sorted(keys.keys() & table.keys() - set(read))[:_MOST_GUESSES]:
            meant = slip_for(name, read)
            if meant and table[name].values.keys().isdisjoint(table[meant].values) and stands_once(keys[name]):
                yield _warning(Declaration("attribute", name, kind.name), keys[name], meant)


def _loop_variables(node: Mapping) -> Iterator[Scalar]:
    for name, entry in node.entries.items():
        if isinstance(entry.value, Mapping):
            yield from (
                (own.key for own in entry.value.entries.values()) if name == "for" else _loop_variables(entry.value)
            )


def stands_once(span: Span) -> bool:
    return len(re.findall(rf"\b{re.escape(span.text)}\b", span.source.text)) == 1


def blame_declarations(model: Model, evidence: Evidence, diagnostics: list[Diagnostic]) -> list[Diagnostic]:
    """For a game with errors: points out the misspelt declarations behind them, and keeps one error for each."""
    mentioned = {name for piece in evidence.pieces.values() for name in piece.outline.names}
    idle = {
        declaration: span
        for declaration, span in evidence.declared.items()
        if declaration not in evidence.used and declaration.name not in mentioned
    }
    uses: dict[str, list[Diagnostic]] = defaultdict(list)
    for found in diagnostics:
        if found.code in _UNKNOWN:
            uses[span_of(found).text].append(found)
    members = {span.text: span for span in model.declared.values() if span.text not in mentioned}
    for written in islice(uses, _MOST_GUESSES if len(members) < 1000 else 3):
        if (name := slip_for(written, members.keys() - {written})) and stands_once(members[name]):
            idle[Declaration("name", name)] = members[name]
    added: list[Diagnostic] = []
    dropped: set[Diagnostic] = set()
    for declaration, span in islice(idle.items(), _MOST_GUESSES):
        if slip := slip_for(
            declaration.name, (text for text in islice(uses, _MOST_GUESSES) if text != declaration.name)
        ):
            first, *others = uses.pop(slip)
            dropped.update([first, *others])
            label = f"nothing uses this {declaration.what}"
            added.append(with_related(first, label, span))
            # With one use, either place may be the slip. With more, it is the declaration.
            if others:
                added.append(_warning(declaration, span, slip))
        elif declaration.what == "attribute" and (meant := _meant(declaration, model, evidence)):
            added.append(_warning(declaration, span, meant))
    return [found for found in diagnostics if found not in dropped] + added


def _meant(declaration: Declaration, model: Model, evidence: Evidence) -> str | None:
    """The key of the format, or the name in use, that this name is a slip for."""
    if declaration.what == "function":
        return slip_for(declaration.name, sorted(other.name for other in evidence.used if other.what == "function"))
    if declaration.what != "attribute":
        return None
    if declaration.owner in model.decks and declaration.name.casefold() in _COUNTS:
        return "count"
    siblings = [other.name for other in evidence.used if other.owner == declaration.owner]
    keys = _shape_of(declaration.owner, model).keys
    return slip_for(declaration.name, sorted({*siblings, *keys} - {declaration.name}))


def _shape_of(kind: str, model: Model) -> Shape:
    """The place in the schema where a member of this kind is written."""
    path = ["kinds", kind, "member"]
    if kind in model.decks:
        path = ["decks", kind, "cards", "member"]
    elif any(part.member.kind.name == kind for part in model.parts):
        path = ["boards", "board", "parts", kind]
    shape = game_shape()
    for key in {"Board": ["boards", "b"], "Space": ["boards", "b", "spaces", "s"], "Die": ["dice", "d"]}.get(
        kind, path
    ):
        shape = shape.under(key) or shape
    return shape


def _warning(declaration: Declaration, span: Span, meant: str | None) -> Diagnostic:
    name = declaration.name
    if declaration.what == "function":
        message, hint = f"nothing calls the function `{name}`", "Call it, or remove it."
    else:
        owner = f" of `{declaration.owner}`" if declaration.owner else ""
        message, hint = f"nothing reads the {declaration.what} `{name}`{owner}", "Use it in a rule, or remove it."
    if declaration.what == "variable":
        hint = "Use it in a rule or under `end`, report it under `metrics`, or remove it."
    elif declaration.what == "attribute" and name == "effect":
        hint = "`play(zone)` runs the effect of a card. `draw`, `move` and `discard` do not."
    elif declaration.what == "attribute":
        hint = "Use it in a rule, or remove it. Notes go under `doc`."
    if meant == "count":
        message += ", and it does not say how many copies there are"
    return Diagnostic("W801", message, f"Did you mean `{meant}`?" if meant else hint, span)
