"""Code that runs under no setting.

Changing one param at a time never reaches code behind two switches. So before anything is called dead, the params that
its condition rests on are tried in every combination. If one of them is a free number, nothing is said.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from rulekit.checks.dependence import Dependence
from rulekit.checks.evidence import Evidence
from rulekit.checks.settings import PLAYERS, Setting, Settings
from rulekit.diagnostics import Diagnostic, Span
from rulekit.document import Document
from rulekit.language import syntax, walk
from rulekit.language.outline import outline
from rulekit.model.abilities import holders
from rulekit.model.data import Code, Model

_ABOUT_PLAYERS = re.compile(r"players|others|player_count|Player|seat|p[0-9]+")
_NEVER = "Correct the condition, or remove this code."


@dataclass(frozen=True, eq=False)
class _Suspect:
    span: Span
    why: str
    hint: str
    # The statement that cuts it off, if one does, and the code that decides that it does.
    anchor: Span | None
    guards: list[syntax.Node]


def dead_code(document: Document, settings: Settings, evidence: Evidence) -> list[Diagnostic]:
    dependence = None
    judged: set[Span] = set()
    dead: list[_Suspect] = []
    # A new combination may open code that has a suspect of its own.
    while suspects := [one for one in _suspects(settings, evidence) if one.span not in judged]:
        dependence = dependence or Dependence(document, settings.model, evidence)
        for suspect in suspects:
            judged.add(suspect.span)
            if _is_tried_in_full(suspect, dependence.closure(outline(suspect.guards).names), settings, evidence):
                dead.append(suspect)
    found = [
        Diagnostic("W802", f"this can never run: {suspect.why}", suspect.hint, suspect.span)
        for suspect in dead
        if suspect.span not in evidence.reached
    ]
    return [*found, *_cut_off_phases(settings.model), *_hidden_abilities(settings.model, evidence)]


def _hidden_abilities(model: Model, evidence: Evidence) -> Iterator[Diagnostic]:
    """Those of a hidden role, and modifiers in a hidden zone. Either would give its secret away, so neither works."""
    for ability in (ability for abilities in model.abilities.values() for ability in abilities):
        if ability.kind.name in model.decks:
            why = "a modifier does not work from a hidden zone"
            hint = "Make it work in a zone that all can see, under `active`, or write it as a `before` ability."
        else:
            why = f"no player's `{ability.kind.name}` is visible to all, so its abilities do not work"
            hint = "Copy the role to a visible variable when it is revealed, or test for it in the rule itself."
        working = set[int]().union(*holders(model, ability).values())
        idle = (code for member, code in ability.attribute.values.items() if member not in working)
        starts = (code.body[0].span for code in idle if isinstance(code, Code) and code.body)
        for span in dict.fromkeys(span for span in starts if span not in evidence.reached):
            yield Diagnostic("W802", f"this can never run: {why}", hint, span)


def _cut_off_phases(model: Model) -> Iterator[Diagnostic]:
    for phase, following in pairwise(model.phases):
        if phase.when or any(isinstance(node, syntax.Return) for node in walk(phase.do.body)):
            continue
        match phase.do.body:
            case [*_, syntax.Keyword(word="end turn" | "end game" as word)]:
                message = f"this can never run: the earlier phase `{phase.name}` always comes to `{word}`"
                yield Diagnostic("W802", message, "Move this phase up, or give the other a `when`.", following.span)
                return


def _is_tried_in_full(suspect: _Suspect, names: set[str], settings: Settings, evidence: Evidence) -> bool:
    params = [param for param in settings.model.params.values() if param.name in names]
    varied = [param.name for param in params] + [PLAYERS] * any(map(_ABOUT_PLAYERS.fullmatch, names))
    for start in list(evidence.reached[suspect.anchor]) if suspect.anchor else [Setting()]:
        if not settings.vary(varied, start, until=lambda: suspect.span in evidence.reached):
            return False
    return all(param.listed for param in params)


def _suspects(settings: Settings, evidence: Evidence) -> Iterator[_Suspect]:
    for phase in settings.model.phases:
        body, when = phase.do.body, phase.when.body if phase.when else ()
        if body and body[0].span not in evidence.reached:
            if when and when[0].span in evidence.reached:
                why = f"the `when` of the phase `{phase.name}` never holds"
                yield _Suspect(body[0].span, why, _NEVER, when[0].span, list(when))
            elif (flow := settings.model.flow) and phase is settings.model.phases[0]:
                hint = "Call `take_turn(player)` in `flow`, or remove `flow` to go round the table."
                yield _Suspect(body[0].span, "`flow` never starts a turn", hint, None, list(flow.body))
                break
    for piece in list(evidence.pieces.values()):
        if piece.code.body and piece.code.body[0].span in evidence.reached:
            yield from _in_block(piece.code.body, evidence)


def _in_block(block: syntax.Block, evidence: Evidence) -> Iterator[_Suspect]:
    """For a block whose first statement runs."""
    for statement, following in zip(block, [*block[1:], None], strict=True):
        inner = list(_branches(statement))
        for first, body, guards, why in inner:
            if first.span not in evidence.reached:
                if not isinstance(first, syntax.Keyword) or first.word != "pass":
                    yield _Suspect(first.span, why, _NEVER, statement.span, guards)
            elif body and body[0].span in evidence.reached:
                yield from _in_block(body, evidence)
        if following and following.span not in evidence.reached:
            hint = "Move it up, put the code above under an `if`, or remove it."
            why = "play never gets past the code above"
            yield _Suspect(following.span, why, hint, statement.span, [statement] if inner else [])
            return


def _branches(node: syntax.Statement) -> Iterator[tuple[syntax.Node, syntax.Block, list[syntax.Node], str]]:
    """For each block in a statement: what starts it, the block, what decides whether it runs, and why it might not."""
    match node:
        case syntax.If():
            tests: list[syntax.Node] = [test for test, _ in node.branches]
            for place, (_, body) in enumerate(node.branches):
                why = "its condition never holds" + ", or an earlier one always does" * bool(place)
                yield body[0], body, tests[: place + 1], why
            if node.otherwise:
                yield node.otherwise[0], node.otherwise, tests, "a condition before the `else` always holds"
        case (
            syntax.For(clause=head, body=body)
            | syntax.While(condition=head, body=body)
            | syntax.Repeat(times=head, body=body)
        ):
            yield body[0], body, [head], "the loop never has a round"
        case syntax.As(body=body):
            yield body[0], body, [node.who, *([node.where] if node.where else [])], "it applies to no player"
        case syntax.Choose():
            for option in node.options:
                guards: list[syntax.Node] = [*option.arguments, *([option.where] if option.where else [])]
                yield option, option.body, guards, f"`{option.verb.text}` is never offered"
            if node.otherwise:
                yield node.otherwise[0], node.otherwise, list(node.options), "there is always an option"
