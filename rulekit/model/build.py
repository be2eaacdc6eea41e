"""From a document to a model.

First every top-level name is declared, then params and members are made in whatever order they need each other, then
attributes are settled. What remains (faces, paths, counts, state) declares nothing that a constant could use.
"""

from collections import abc
from unicodedata import normalize

from rulekit.diagnostics import Reporter
from rulekit.document.nodes import Document, Mapping, Scalar
from rulekit.ir.types import Bool, Kind
from rulekit.model.abilities import read_abilities
from rulekit.model.boards import Boards, all_parts
from rulekit.model.data import Model, Variable
from rulekit.model.decks import DeckBuilder
from rulekit.model.dice import build_die, declare_dice, declare_faces
from rulekit.model.fields import Reader, declarations, entries, prose
from rulekit.model.limits import TooLarge
from rulekit.model.members import plan_kind
from rulekit.model.names import BUILT_IN_KINDS
from rulekit.model.rules import read_rules
from rulekit.model.settings import Setting, check_known, declare_choices, plan_param, plan_players
from rulekit.model.size import check_size
from rulekit.model.state import State

Declaration = tuple[str, Scalar, Mapping]


def build_model(
    document: Document, reporter: Reporter, players: int | None = None, params: abc.Mapping[str, Setting] = {}
) -> Model:
    """The game's components for one setting, as complete as the errors given to `reporter` allow.

    Raises `SettingError` if the game does not allow `players` or `params`.
    """
    reader = Reader(_empty(document), reporter)
    try:
        _build(reader, document.root, players, {normalize("NFC", name): value for name, value in params.items()})
    except TooLarge as large:
        reporter.add(large.diagnostic)
        model = _empty(document)
        model.player.members += ["p1", "p2"]
        model.damaged = True
        _index_state(model)
        return model
    # Members that could not be made have names that nobody knows.
    reader.model.damaged |= bool(reader.names.lost)
    return reader.model


def _empty(document: Document) -> Model:
    root = document.root
    player, space, board, direction, die = kinds = [Kind(name) for name in BUILT_IN_KINDS]
    name, description, span = prose(root, "name"), prose(root, "description"), (root.get("name") or root).span
    model = Model(name, description, span, 2, range(2, 3), player, space, board, direction, die)
    model.kinds = {kind.name: kind for kind in kinds}
    model.damaged = document.damaged
    return model


def _index_state(model: Model) -> None:
    doc = "Whether the player is out; it can be set."
    out = Variable("out", model.span, model.player, "value", Bool(), start=[0] * model.player_count, doc=doc)
    for variable in (*model.variables, out):
        owner = variable.owner.of or variable.owner if isinstance(variable.owner, Kind) else None
        model.state[owner, variable.name] = variable


def _take(reader: Reader, found: abc.Iterable[Declaration]) -> list[Declaration]:
    """Declares names, and returns the declarations whose names are sound."""
    sound = []
    for name, key, body in found:
        with reader.reporter.recovering():
            reader.names.take(name, key.span)
            sound.append((name, key, body))
    return sound


def _take_kinds(reader: Reader, found: abc.Iterable[Declaration]) -> list[tuple[Kind, Mapping]]:
    found = list(found)
    sound = _take(reader, found)
    reader.model.damaged |= len(sound) < len(found)
    return [(reader.names.add_kind(name, key.span), body) for name, key, body in sound]


def _take_variables(reader: Reader, root: Mapping) -> set[Mapping]:
    """Declares the names of variables, and returns the bodies of those that cannot have theirs."""
    rejected: set[Mapping] = set()
    for owner, _, body in declarations(root.get("state")):
        variables = list(declarations(body))
        if owner in ("game", "turn"):
            sound = _take(reader, variables)
            reader.names.variables.update(name for name, _, _ in sound)
            rejected |= {each[2] for each in variables} - {each[2] for each in sound}
        else:
            reader.names.owned.update(name for name, _, _ in variables)
    return rejected


def _build(reader: Reader, root: Mapping, players: int | None, wanted: dict[str, Setting]) -> None:
    model, names = reader.model, reader.names
    check_size(root)
    names.functions.update(entries(root.get("functions")))
    reader.attributes.names.update(" ".join(key.split("(")[0].split()) for key in entries(root.get("abilities")))
    params = _take(reader, declarations(root.get("params")))
    kinds = _take_kinds(reader, declarations(root.get("kinds")))
    parts = _take_kinds(reader, (part for board in declarations(root.get("boards")) for part in all_parts(board[2])))
    deck_kinds = _take_kinds(reader, declarations(root.get("decks")))
    rejected = _take_variables(reader, root)

    plan_players(reader, root.get("players"), players)
    for name, key, body in params:
        plan_param(reader, name, key, body, wanted.get(name))
    for name in wanted:
        check_known(reader, name)
    for name, key, body in params:
        declare_choices(reader, name, key, body)
    for kind, body in kinds:
        plan_kind(reader, kind, body)
    decks = {kind: DeckBuilder(reader, kind, body) for kind, body in deck_kinds}
    boards = Boards(reader, root.get("boards"), [body for _, body in parts])
    dice = declare_dice(reader, root.get("dice"))
    for die, _, body in dice:
        declare_faces(reader, die, body)

    for task in names.tasks:
        names.run(task)
    model.params = {name: model.params[name] for name, _, _ in params if name in model.params}
    reader.attributes.settle_all()

    for die, scope, body in dice:
        build_die(reader, die, scope, body)
    boards.finish()
    for deck in decks.values():
        deck.count()
    State(reader, decks).build(root.get("state"), rejected)
    _index_state(model)
    read_rules(reader, root)
    read_abilities(reader, root)
    reader.evaluator.lookup.finish(reader.reporter)
    # Of a name that is declared twice, nobody can tell which the code means.
    model.params = {name: param for name, param in model.params.items() if name not in model.broken}
    for kind in model.kinds.values():
        model.attributes.setdefault(kind, {})
