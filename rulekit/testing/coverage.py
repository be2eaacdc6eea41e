"""Rule coverage: the lines, cards and actions that no game reached, under any setting."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from rulekit.diagnostics import Span
from rulekit.language import syntax, walk
from rulekit.model.data import Code, Model
from rulekit.testing.fuzzing import Fuzzer

# Each setting reads the files anew, so a place is known by its file's name and its offset.
_Place = tuple[str, int]


def _place(span: Span) -> _Place:
    return span.source.name, span.start


def _where(span: Span) -> dict[str, Any]:
    return {"file": span.source.name, "line": span.line}


@dataclass
class _Card:
    span: Span
    copies: int = 0
    moved: bool = False


class Coverage:
    def __init__(self) -> None:
        self._reached: set[_Place] = set()
        self._statements: dict[_Place, Span] = {}
        self._options: dict[_Place, syntax.Option] = {}
        self._cards: dict[tuple[str, str], _Card] = {}

    def add(self, fuzzer: Fuzzer) -> None:
        model = fuzzer.rules.model
        self._reached.update(_place(span) for span, reached in fuzzer.marks() if reached)
        for node in (node for code in _rules_of_play(model) for node in walk(code.body)):
            if isinstance(node, syntax.Option):
                self._options[_place(node.span)] = node
            elif isinstance(node, syntax.Statement):
                self._statements[_place(node.span)] = node.span
        for member, copies, moved in fuzzer.cards():
            span = model.declared.get(member) or model.decks[member.kind.name].span
            card = self._cards.setdefault((member.kind.name, member.name), _Card(span))
            card.copies, card.moved = max(card.copies, copies), card.moved or moved

    def document(self) -> dict[str, Any]:
        """For each of the three: how many there are, how many were reached, and where the others stand."""
        lines: dict[tuple[str, int], Span | None] = {}
        for place, span in sorted(self._statements.items()):
            line = span.source.name, span.line
            lines[line] = lines.get(line) or (None if place in self._reached else span)
        actions = [
            {"action": option.verb.text, **_where(option.span)}
            for place, option in sorted(self._options.items())
            if place not in self._reached
        ]
        cards = [
            {"deck": deck, "card": name, "copies": card.copies, **_where(card.span)}
            for (deck, name), card in self._cards.items()
            if not card.moved
        ]
        missed = [{"text": span.source.line(span.line).strip(), **_where(span)} for span in lines.values() if span]
        return {
            name: {"total": total, "reached": total - len(unreached), "unreached": unreached}
            for name, total, unreached in (
                ("lines", len(lines), missed),
                ("cards", len(self._cards), cards),
                ("actions", len(self._options), actions),
            )
        }


def _rules_of_play(model: Model) -> Iterator[Code]:
    """The code that a game could run. What only bots and pictures use is left out, and so is replaced code."""
    end = model.end
    named: dict[str, list[Code]] = {name: [function.code] for name, function in model.functions.items()}
    for attribute in (attribute for attributes in model.attributes.values() for attribute in attributes.values()):
        named.setdefault(attribute.name, []).extend(
            code for code in attribute.values.values() if isinstance(code, Code)
        )
    roots = [
        model.setup,
        model.flow,
        end.when,
        end.eligible,
        *end.rank,
        *end.score.values(),
        end.payoff.value if end.payoff else None,
    ]
    roots += [code for phase in model.phases for code in (phase.when, phase.do)]
    roots += [*model.metrics.values(), *named.get("effect", ())]
    roots += [code for name, codes in named.items() if " " in name for code in codes]
    unplayed = [end.estimate, *model.invariants.values()]
    unplayed += [code for scores in model.strategies.values() for _, code in scores.values()]
    unplayed += [part.turned for part in model.parts if isinstance(part.turned, Code)]
    unplayed += [edge.condition for edge in model.edges]
    played, beside = _closure(roots, named), _closure(unplayed, named)
    unused = [function.code for function in model.functions.values() if id(function.code.body) not in beside]
    return iter({**_closure(unused, {}), **played}.values())


def _closure(roots: Iterable[Code | None], named: dict[str, list[Code]]) -> dict[int, Code]:
    """These pieces of code and all that they name, by the identity of their body, which copies share."""
    found: dict[int, Code] = {}
    waiting, named = list(roots), dict(named)
    while waiting:
        code = waiting.pop()
        if not code or id(code.body) in found:
            continue
        found[id(code.body)] = code
        for node in walk(code.body):
            if isinstance(node, syntax.Call):
                waiting += [code.base] if node.function.text == "base" else named.pop(node.function.text, [])
            elif isinstance(node, syntax.Attribute):
                waiting += named.pop(node.name.text, [])
    return found
