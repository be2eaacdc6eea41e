"""The rules in the file's own words, for the table and for print. `handbook.html` writes them out."""

from dataclasses import dataclass

from rulekit.document import Mapping, Node, Scalar, Sequence
from rulekit.document.replaced import with_replaced_code
from rulekit.document.schema import game_shape
from rulekit.engine.game import Game
from rulekit.engine.phrases import counted, series
from rulekit.engine.views import as_text
from rulekit.ir.types import Int, Kind
from rulekit.model.data import Member, Variable
from rulekit.model.fields import child, entries, prose
from rulekit.table.copies import BUILT_IN
from rulekit.table.faces import face_of
from rulekit.table.stage import Stage

_ENDS = {"when": "The game ends when", "eligible": "Who can win", "rank": "The highest wins", "score": "Scoring"}
_SEEN = {
    "all": "",
    "owner": "Only its owner sees it.",
    "nobody": "Nobody sees it.",
    "others": "Its owner does not see it.",
}


@dataclass(frozen=True)
class Rule:
    name: str
    doc: str = ""
    code: str = ""


def components(stage: Stage) -> list[Rule]:
    model, appearance, found = stage.rules.model, stage.appearance, []
    for board in model.boards:
        found.append(Rule(f"Board: {appearance.name(board.member)}", _with_doc(stage, board.member, board.spaces)))
    for name, deck in model.decks.items():
        counts = [count for count in deck.counts.values() if count]
        text = f"{counted(sum(counts), 'card')}, {len(counts):,} different. {appearance.prose.at(deck.span)}"
        found.append(Rule(f"Deck: {appearance.title(name)}", text.strip()))
    for die in model.dice:
        faces = [appearance.word(die.type, face) + f" (×{n})" * (n > 1) for face, n in die.weights.items() if n]
        text = f"Faces: {', '.join(faces if len(faces) <= 24 else [faces[0], '…', faces[-1]])}."
        found.append(Rule(f"Die: {appearance.name(die.member)}", f"{text} {appearance.prose.doc(die.member)}".strip()))
    return found


def _with_doc(stage: Stage, board: Member, spaces: range) -> str:
    return f"{counted(len(spaces), 'space')}. {stage.appearance.prose.doc(board)}".strip()


def _is_automatic(variable: Variable) -> bool:
    """Where a copy of a card lies, and whose it is, needs no bookkeeping on a real table."""
    return isinstance(variable.owner, Kind) and bool(variable.owner.of) and variable.name in BUILT_IN


def _variable(stage: Stage, variable: Variable) -> Rule:
    """What it takes to keep track of it on a real table."""
    model, type = stage.rules.model, variable.type
    if variable.shape in ("hand", "pile") and isinstance(type, Kind):
        what = f"A {'pile' if variable.shape == 'pile' else 'set'} of {stage.appearance.title(type.name).lower()} cards"
    elif type is model.space:
        what = "A figure on the board"
    elif isinstance(type, Int):
        what = "A number" + f" from {type.low} to {type.high}" * (type != Int())
    elif isinstance(type, Kind):
        names = [stage.appearance.word(type, number) for number in range(1, min(len(type.members), 9) + 1)]
        what = "A player" if type is model.player else f"One of {series(names)}" if len(names) < 9 else f"A {type.name}"
    else:
        what = "A marker"
    what += f", up to {variable.capacity} times" * (variable.shape == "list")
    each = [one.name.lower() for one in (variable.owner, *variable.per) if isinstance(one, Kind)]
    each += [f"of {one.low} to {one.high}" for one in variable.per if isinstance(one, Int)]
    what += f", for each {series(each)}" * bool(each)
    text = " ".join(filter(None, [f"{what}.", _SEEN.get(variable.visible, ""), variable.doc]))
    return Rule(stage.appearance.title(variable.name), text)


def _described(stage: Stage) -> list[Kind]:
    kinds = [*stage.furniture.tiles, *(sheet.kind for sheet in stage.furniture.sheets)]
    members = [(kind, _member(stage, one)) for kind in kinds for one in stage.members(kind)]
    return list(dict.fromkeys(kind for kind, rule in members if rule.doc or rule.code))


def _member(stage: Stage, member: Member) -> Rule:
    face = face_of(stage.appearance, member)
    facts = [*(f"{one.label} {one.value}" for one in (face.cost, *face.numbers) if one), *face.tags]
    return Rule(face.name, " · ".join(filter(None, [*facts, face.text * (not face.is_code)])), face.text * face.is_code)


def _code(node: Node | None) -> str:
    if isinstance(node, Sequence):
        return "\n".join(map(_code, node.items))
    if isinstance(node, Scalar):
        return node.text.rstrip()
    return "\n".join(f"{entry.key.text}: {_code(entry.value)}" for entry in entries(node).values())


def chapters(stage: Stage) -> list[tuple[str, list[Rule]]]:
    model, title = stage.rules.model, stage.appearance.title
    root = with_replaced_code(stage.rules.document.root, game_shape())
    assert isinstance(root, Mapping)
    own = {zone for deck in model.decks.values() for zone in (deck.pile, deck.discards, deck.in_play)}
    phases = entries(child(root.get("turn"), "phases"))
    turn = []
    for name, entry in phases.items():
        when = _code(child(entry.value, "when"))
        code = f"# Only if: {when}\n" * bool(when) + _code(child(entry.value, "do"))
        turn.append(Rule(title(name) if len(phases) > 1 else "", prose(entry.value, "doc"), code))
    values = Game(stage.rules).params
    end = entries(root.get("end"))
    found = [
        ("Components", components(stage)),
        (
            "To keep track of",
            [_variable(stage, one) for one in model.variables if one not in own and not _is_automatic(one)],
        ),
        *((title(kind.name), [_member(stage, one) for one in stage.members(kind)]) for kind in _described(stage)),
        ("Settings", [Rule(f"{title(name)}: {as_text(values[name])}", one.doc) for name, one in model.params.items()]),
        ("Setup", [Rule("", code=_code(root.get("setup")))] * bool(root.get("setup"))),
        ("The order of play", [Rule("", code=_code(root.get("flow")))] * bool(root.get("flow"))),
        ("A turn", turn),
        ("The end", [Rule(text, code=_code(end[key].value)) for key, text in _ENDS.items() if key in end]),
        (
            "Rules that always hold",
            [Rule(one.key.text, code=_code(one.value)) for one in entries(root.get("abilities")).values()],
        ),
        (
            "Terms",
            [
                Rule(entry.key.text, prose(entry.value, "doc"), _code(child(entry.value, "do")))
                for entry in entries(root.get("functions")).values()
            ],
        ),
    ]
    return [(heading, rules) for heading, rules in found if rules]
