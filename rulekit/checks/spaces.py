"""Spaces that nothing can reach, whichever paths are open.

A piece gets onto a board where a rule puts it, and from there along paths. A rule may put it on any space that it names
or finds by an attribute, other than to compare or to measure. Where that does not tell, the start is taken to be
anywhere in the largest connected piece of the board.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from rulekit.checks.evidence import Evidence
from rulekit.compiler.resolve.graphs import reachable
from rulekit.diagnostics import Diagnostic, Span, listing
from rulekit.language import syntax, walk
from rulekit.language.outline import outline
from rulekit.model.data import Board, Code, Constant, Member, Model


class Reach:
    """Spaces by name, over all settings."""

    def __init__(self) -> None:
        self._cut_off: dict[str, Span | None] = {}
        self._reached: set[str] = set()

    def add(self, model: Model, evidence: Evidence) -> None:
        onward: dict[int, list[int]] = defaultdict(list)
        linked: dict[int, list[int]] = defaultdict(list)
        for edge in model.edges:
            onward[edge.start].append(edge.end)
            linked[edge.start].append(edge.end)
            linked[edge.end].append(edge.start)
        # The spaces of a track or a grid have numbers, and a board with no paths is only a set of places.
        boards = [board for board in model.boards if any(space in linked for space in board.spaces)]
        doubtful = {space for board in boards for space in board.spaces if not _is_numbered(space, board, model)}
        if doubtful:
            placing, filters = _placing(model, evidence)
            starts = set(_starts(model, placing, filters))
            starts.update(space for board in boards for space in board.spaces if space not in doubtful)
            reached = _flood(starts, onward)
            for board in boards:
                anywhere = placing & {"Space", "spaces", board.member.name}
                if board.shape == "graph" and (anywhere or reached.isdisjoint(board.spaces)):
                    starts |= _largest_piece(board, linked)
            doubtful -= _flood(starts, onward)
        for number, name in enumerate(model.space.members, 1):
            if number in doubtful:
                self._cut_off.setdefault(name, model.declared.get(Member(model.space, number)))
            else:
                self._reached.add(name)

    def unreachable(self) -> Iterator[Diagnostic]:
        by_place: dict[Span, list[str]] = defaultdict(list)
        for name, span in self._cut_off.items():
            if span and name not in self._reached:
                by_place[span].append(name)
        for span, names in by_place.items():
            message = f"nothing can reach the space{'s' * (len(names) > 1)} {listing(names, most=3)}"
            hint = "Add a path that leads here, check `one_way` on those that pass, or remove the space."
            yield Diagnostic("W804", message, hint, span)


def _is_numbered(space: int, board: Board, model: Model) -> bool:
    last = model.attributes[model.board]["last"].values.get(board.member.number)
    return board.shape != "graph" and isinstance(last, Member) and space <= last.number


def _placing(model: Model, evidence: Evidence) -> tuple[set[str], set[str]]:
    """The names whose values a rule may keep, and the names that it picks from all spaces by."""
    boards = {"Space", "spaces", *model.board.members}
    passive: set[syntax.Node] = set()
    filters: set[str] = set()
    for node in evidence.nodes():
        match node:
            case syntax.Comparison() | syntax.Say() | syntax.Call(function=syntax.Name(text="distance")):
                passive.update(walk(node) if node not in passive else ())
            case syntax.Attribute(owner=syntax.Name() as owner) if owner.text in boards:
                passive.add(owner)
            case syntax.Clause(where=where) | syntax.Option(where=where) if where and outline(node).names & boards:
                filters.update(dotted.name.text for dotted in outline(where).attributes)
    placing = {name.text for piece in evidence.pieces.values() for name in piece.outline.uses if name not in passive}
    return placing, filters


def _starts(model: Model, placing: set[str], filters: set[str]) -> Iterator[int]:
    for name in placing:
        yield from _spaces_in(tuple(model.members.get(name, ())), model)
        yield from _spaces_in(tuple(part.names.get(name) for part in model.parts), model)
    yield from (number for number, name in enumerate(model.space.members, 1) if name in placing)
    for kind, table in model.attributes.items():
        for name, attribute in table.items():
            if name in placing and not (kind is model.board and name == "spaces"):
                for value in attribute.values.values():
                    yield from () if isinstance(value, Code) else _spaces_in(value, model)
            if kind is model.space and name in filters and attribute.span:
                yield from (number for number, value in attribute.values.items() if value)
    for variable in model.variables:
        if variable.type is model.space:
            for start in (*variable.start, *variable.start_at.values()):
                yield from filter(None, start if isinstance(start, tuple) else (start,))
    for die in model.dice:
        if die.type is model.space:
            yield from die.weights


def _spaces_in(value: Constant, model: Model) -> Iterator[int]:
    if isinstance(value, tuple):
        for item in value:
            yield from _spaces_in(item, model)
    elif isinstance(value, Member) and value.kind is model.space:
        yield value.number


def _flood(starts: Iterable[int], onward: dict[int, list[int]]) -> set[int]:
    return set(reachable(starts, lambda space: onward.get(space, ())))


def _largest_piece(board: Board, linked: dict[int, list[int]]) -> set[int]:
    largest: set[int] = set()
    seen: set[int] = set()
    for space in board.spaces:
        if space not in seen:
            piece = _flood([space], linked)
            seen |= piece
            largest = max(largest, piece, key=len)
    return largest
