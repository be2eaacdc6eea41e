"""Boards: their spaces and parts. Paths and pictures wait until every space and attribute is there."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from rulekit.diagnostics import Problem
from rulekit.document.nodes import Mapping, Node, Scalar
from rulekit.model.attributes import expression_of
from rulekit.model.data import Board, Code, Member, PartCopy, Placement
from rulekit.model.fields import Reader, child, declarations, entries
from rulekit.model.members import Family, announce, named_members, suffix
from rulekit.model.names import Task
from rulekit.model.paths import Paths
from rulekit.model.shapes import DIRECTIONS, Layout, Shape, lay_out
from rulekit.model.values import Scope

_BOARD_KEYS = (*DIRECTIONS, "diagonals", "spaces", "each", "paths", "parts")
_PART_KEYS = ("spaces", "each", "paths", "parts", "about", "turned")


def all_parts(body: Mapping) -> Iterator[tuple[str, Scalar, Mapping]]:
    for part in declarations(body.get("parts")):
        yield part
        yield from all_parts(part[2])


def _shapes(body: Mapping) -> list[Shape]:
    return [shape for key in body.entries for shape in DIRECTIONS if shape == key]


@dataclass
class _Site:
    """The board, or the copy of a part, that is being filled."""

    board: Board
    family: Family
    scope: Scope
    suffix: str = ""
    spaces: list[tuple[Member, Scope]] = field(default_factory=list)


class Boards:
    def __init__(self, reader: Reader, node: Node | None, parts: list[Mapping]) -> None:
        """Declares the boards and directions, and announces the rest. `parts` are those whose names are sound."""
        self._reader, self._model, names = reader, reader.model, reader.names
        self._paths = Paths(reader)
        self._sound = set(parts)
        self._families: dict[str, Family] = {}
        self._points: dict[int, tuple[Node, Scope]] = {}
        self._copies: list[tuple[PartCopy, Mapping, Scope]] = []
        self._has_cells = False
        family = Family(reader, self._model.board, _BOARD_KEYS, built_in=["first", "last"])
        self._boards = family.fill(node)
        task = names.kind_tasks[self._model.space] = names.plan(self._build, node.span if node else self._model.span)
        shapes = set()
        for board, _, body in self._boards:
            shapes.update(_shapes(body))
            if _shapes(body):
                names.stems.setdefault(board.name, []).append(task)
            self._announce(body, task, copied=False)
        if shapes & {"grid", "hex"}:
            names.cells = task
        self._declare_directions(shapes)

    def _announce(self, body: Mapping, task: Task, copied: bool) -> None:
        reader = self._reader
        announce(reader, body.get("spaces"), task, copied)
        announce(reader, body.get("parts"), task, copied)
        for name, _, part in declarations(body.get("parts")):
            if part in self._sound:
                kind = self._model.kinds[name]
                reader.names.kind_tasks[kind] = task
                self._families[name] = Family(reader, kind, _PART_KEYS, built_in=["spaces"], namesake=True)
            self._announce(part, task, copied or bool(part.get("for")))

    def _declare_directions(self, shapes: set[Shape]) -> None:
        members: dict[str, Member] = {}
        for shape, directions in DIRECTIONS.items():
            if shape in shapes:
                for name in directions:
                    if name not in members:
                        members[name] = self._reader.names.add_member(self._model.direction, name, None)
                by_step = {step: members[name] for name, step in directions.items()}
                for (x, y), member in by_step.items():
                    self._reader.attributes.supply(member, "opposite", by_step[-x, -y])

    def _build(self) -> None:
        for name in ("board", "index"):
            self._reader.attributes.declare(self._model.space, name)
        for name in ("spaces", "first", "last"):
            self._reader.attributes.declare(self._model.board, name)
        for member, scope, body in self._boards:
            self._board(member, scope, body)

    def _board(self, member: Member, scope: Scope, body: Mapping) -> None:
        reader, model = self._reader, self._model
        shapes = _shapes(body)
        shape = shapes[0] if shapes else None
        for other in shapes[1:]:
            reader.misplaced(body, other, f"this board is a `{shape}` already", "Make it a board of its own.")
        if shape != "grid":
            reader.misplaced(body, "diagonals", "only a grid has `diagonals`")
        first = len(model.space.members) + 1
        board = Board(member, model.declared[member], shape or "graph", range(first, first), 1)
        family = Family(reader, model.space, ["xy"], built_in=["board", "index", *(["x", "y"] if shape else [])])
        site = _Site(board, family, scope, "".join(map(suffix, scope.variables.values())))
        if scope.variables:
            self._copy(member, scope, body, site.suffix, bool(shape))
        if shape:
            with reader.reporter.recovering():
                try:
                    self._lay(site, lay_out(reader, shape, body.entries[shape].value, scope.of(member)), body)
                except Problem:
                    reader.names.lose(member.name, "Space", "x", "y")
                    raise
        regular = len(site.spaces)
        self._fill(site, body)
        board.spaces = range(first, len(model.space.members) + 1)
        spaces = tuple(Member(model.space, number) for number in board.spaces)
        reader.attributes.supply(member, "spaces", spaces)
        reader.attributes.supply(member, "first", spaces[0] if spaces else None)
        reader.attributes.supply(member, "last", spaces[regular - 1] if spaces else None)
        model.boards.append(board)
        if not (shape or body.get("spaces") or body.get("parts")):
            reader.names.lose(member.name, "Space")
            if not model.damaged:
                hint = "Give it `spaces`, or a shape: `track`, `ring`, `grid` or `hex`."
                reader.reporter.report(board.span, "E415", f"the board `{member.name}` has no spaces", hint)

    def _copy(self, board: Member, scope: Scope, body: Mapping, own: str, has_shape: bool) -> None:
        """One of the boards of a `for`. With one variable, its member gets the board as an attribute: `me.valley`."""
        reader, name = self._reader, board.name.removesuffix(own)
        if not has_shape or body.get("parts"):
            hint = "Put the spaces in a part, under `parts`, and give that the `for`."
            reader.misplaced(body, "for", "only a board of a regular shape, with no parts, can have a `for`", hint)
        match list(scope.variables.values()):
            case [Member() as owner] if owner.number not in reader.attributes.declare(owner.kind, name).values:
                reader.attributes.supply(owner, name, board)

    def _lay(self, site: _Site, layout: Layout, body: Mapping) -> None:
        reader, model, board = self._reader, self._model, site.board
        prefix = board.member.name
        if layout.flat:
            prefix, self._has_cells = f"{prefix}_" if self._has_cells or site.suffix else "", True
        reader.attributes.allowance.spend(len(layout.cells) * 4, board.span)
        board.first_index = layout.first_index
        numbers = {}
        for point, name in layout.cells.items():
            space = reader.names.add_member(model.space, prefix + name, board.span)
            numbers[point] = space.number
            self._place(site, space, site.scope)
            model.placements[space.number].xy = layout.position(point)
            if layout.flat:
                reader.attributes.supply(space, "x", point[0])
                reader.attributes.supply(space, "y", point[1])
        if layout.flat:
            board.cells = numbers
        diagonals = layout.shape != "grid" or reader.switch(body.get("diagonals"), False, site.scope.of(board.member))
        adjacent = []
        for name, by in DIRECTIONS[layout.shape].items():
            steps = {number: to for point, number in numbers.items() if (to := numbers.get(layout.step(point, by)))}
            board.steps[model.direction.members.index(name) + 1] = steps
            if diagonals or 0 in by:
                adjacent.append(steps)
        self._paths.plan_steps(list(numbers.values()), adjacent, body.entries[layout.shape].value.span)

    def _place(self, site: _Site, space: Member, scope: Scope) -> None:
        attributes, board = self._reader.attributes, site.board
        attributes.supply(space, "board", board.member)
        attributes.supply(space, "index", board.first_index + space.number - board.spaces.start)
        self._supply_parts(space, scope.part)
        self._model.placements[space.number] = Placement(None, scope.part)
        site.spaces.append((space, scope))

    def _supply_parts(self, member: Member, part: PartCopy | None) -> None:
        """Tells a member which copies hold it."""
        reader = self._reader
        while part:
            name = part.member.kind.name
            reader.attributes.allowance.spend(1, self._model.declared[member])
            attribute = reader.attributes.declare(member.kind, name)
            if member.number in attribute.values:
                span = attribute.spans.get(member.number, self._model.declared[part.member.kind])
                message = f"`{name}` is both a part and an attribute of what it holds"
                reader.reporter.report(span, "E402", message, "Rename one of them.")
            else:
                reader.attributes.supply(member, name, part.member)
            part = part.parent

    def _fill(self, site: _Site, body: Mapping) -> None:
        """Makes the spaces and parts of a board or a copy, and notes its paths, all in file order."""
        for key, entry in body.entries.items():
            if key == "spaces":
                for name, name_key, declared in named_members(entry.value):
                    with self._reader.reporter.recovering():
                        self._spaces(site, name, name_key, declared)
            elif key == "parts":
                for name, name_key, part in declarations(entry.value):
                    if part in self._sound:
                        self._part(site, name, name_key, part)
                    else:
                        self._model.damaged = True
            elif key == "paths":
                self._paths.plan(entry.value, site.scope)
        for each in (child(body.get("spaces"), "each"), body.get("each")):
            site.family.give_each(site.spaces, each)
            if point := child(each, "xy"):
                for space, scope in site.spaces:
                    self._points.setdefault(space.number, (point, scope.of(space)))

    def _spaces(self, site: _Site, name: str, key: Scalar, body: Mapping) -> None:
        part = site.scope.part
        if not part and not body.get("for") and (space := self._existing(site.board, name, key)):
            self._model.declared[space] = key.span
            site.family.give(space, body, site.scope)
            made = [(space, "", site.scope)]
        else:
            made = site.family.make(name, key, body, site.scope, site.suffix)
            for space, own, scope in made:
                self._place(site, space, scope)
                if part:
                    part.names[name + own] = space
        if point := body.get("xy"):
            self._points.update({space.number: (point, scope.of(space)) for space, _, scope in made})

    def _existing(self, board: Board, name: str, key: Scalar) -> Member | None:
        """The space of a regular board that a key under `spaces` names."""
        if board.shape == "graph":
            return None
        if board.member.name in self._reader.names.lost:
            self._model.broken.add(name)
            raise Problem
        space, first = self._model.space, board.spaces.start
        count = len(board.cells) or len(next(iter(board.steps.values()))) + (board.shape == "track")
        if re.fullmatch(r"-?[0-9]{1,20}", name):
            if not 0 <= int(name) - board.first_index < count:
                hint = f"Its spaces are numbered {board.first_index} to {board.first_index + count - 1}."
                raise Problem.at(key.span, "E406", f"`{board.member.name}` has no space {name}", hint)
            return Member(space, first + int(name) - board.first_index)
        for full in (name, f"{board.member.name}_{name}"):
            found = self._reader.names.member_of(space, full)
            if found and first <= found.number < first + count:
                return found
        return None

    def _part(self, site: _Site, name: str, key: Scalar, body: Mapping) -> None:
        reader, parent = self._reader, site.scope.part
        with reader.reporter.recovering():
            for variable, entry in entries(body.get("for")).items():
                site.family.check_own(variable, entry.key.span)
        siblings: list[PartCopy] = []
        made = self._families[name].make(name, key, body, site.scope, site.suffix)
        if name in reader.names.lost:
            self._model.damaged = True
        for member, own, outer in made:
            copy = PartCopy(member, parent, siblings, {name: member})
            siblings.append(copy)
            self._model.parts.append(copy)
            # The attributes of a part see its own names, like everything else inside it.
            scope = Scope(outer.variables, copy)
            self._rehome(member, copy)
            self._supply_parts(member, parent)
            inner = _Site(site.board, site.family, scope, site.suffix + own)
            self._fill(inner, body)
            reader.attributes.allowance.spend(len(inner.spaces) + len(copy.names), key.span)
            reader.attributes.supply(member, "spaces", tuple(space for space, _ in inner.spaces))
            site.spaces += inner.spaces
            self._copies.append((copy, body, scope))
            if parent:
                for local, found in copy.names.items():
                    parent.names.setdefault(local + own, found)

    def _rehome(self, member: Member, copy: PartCopy) -> None:
        for attribute in self._model.attributes.get(member.kind, {}).values():
            code = attribute.values.get(member.number)
            while isinstance(code, Code):
                code.part, code = copy, code.base

    def finish(self) -> None:
        reader = self._reader
        self._paths.build()
        for number, (node, scope) in self._points.items():
            with reader.reporter.recovering():
                self._model.placements[number].xy = reader.point(node, scope)
        for copy, body, scope in self._copies:
            with reader.reporter.recovering():
                if about := body.get("about"):
                    copy.about = reader.point(about, scope)
            if turned := body.get("turned"):
                copy.turned = self._angle(turned, scope)

    def _angle(self, node: Node, scope: Scope) -> float | Code:
        decimal = self._reader.decimal(node)
        if decimal is not None:
            return decimal
        code = self._reader.code(node, scope)
        if expression := expression_of(code):
            with suppress(Problem):
                trial = Scope(scope.variables, scope.part, in_attribute=True, trial=True)
                return float(self._reader.evaluator.number(expression, trial))
        return code
