"""The boards as players see them: the shapes of a `report.board.Picture`, with the file's looks and no inner names."""

import re
from dataclasses import dataclass, replace
from typing import Any

from rulekit.engine.phrases import capital
from rulekit.ir.types import Bool, Kind, Scalar
from rulekit.model.data import Board, Member
from rulekit.present import glossary
from rulekit.report import arrangement, palette
from rulekit.report.board import Picture, Space, Words, width_of
from rulekit.report.layout import STEP, Pivot
from rulekit.report.probes import Pose
from rulekit.table.appearance import Appearance, ink_on

_PAPER, _LIGHT, _DARK, _WOOD, _LINE = "#f6eeda", "#f1e3c3", "#c59b68", "#e2b96f", "#8d7a55"
_POINTS = ("#8c2f26", "#c9a15f")


@dataclass
class Cell:
    space: Space
    name: str
    fill: str
    line: str
    # How its board is drawn: `squares`, `plain`, `lines`, `holes`, `sides` or `points`.
    style: str
    words: list[Words]
    picture: str
    # For `lines`: the steps to its neighbours.
    spokes: list[complex]
    # For `points`: 1 if it points down and -1 if up. The ends of the track are trays.
    way: int = 0
    is_tray: bool = False

    @property
    def ink(self) -> str:
        return "#fff" if ink_on(self.fill) == "#ffffff" else "#4d432f"


class Boards:
    DIAGONAL = 1 + 1j

    def __init__(self, appearance: Appearance, pose: Pose, screened: bool) -> None:
        """With `screened`, each of two players has a copy of the board."""
        self._appearance, self._model = appearance, (model := appearance.model)
        self.picture = picture = Picture(model, pose, words=self._word)
        made = [one for deck in appearance.decks for one in model.attributes[deck].values() if not one.span]
        named = (value for one in made for value in one.values.values() if isinstance(value, Member))
        # Where there is a card for each space, a player must be able to find the space.
        self._on_cards = {one.number for one in named if one.kind is model.space}
        self._spaces = {space.number: space for space in picture.spaces}
        self._even_out()
        self.cells = [self._cell(board, self._spaces[space]) for board in model.boards for space in board.spaces]
        self.coordinates = [one for board in model.boards if board.shape == "grid" for one in self._edges(board)]
        self.coordinates *= len(model.boards) == 1
        self.coordinates += [one for cell in self.cells if (one := self._number(cell))]
        self.backdrops = list(filter(None, map(self._backdrop, model.boards)))
        self.titles = [(self._title(name), at) for name, at in picture.layout.titles]
        coloured = {cell.fill for cell in self.cells}
        self.legend = [key for key in picture.legend if key.sample != "space" or key.fill in coloured]
        self.rims = [rim for board in model.boards if self._style(board) == "sides" for rim in self._rims(board)]
        self.paper, self.screened = self._paper(), screened
        pointed = {cell.space.number for cell in self.cells if cell.way}
        picture.paths[:] = [path for path in picture.paths if path.conditions or {path.start, path.end} - pointed]
        picture.path_numbers = {path: number for number, path in enumerate(picture.paths)}
        if screened:
            self._double()

    def _word(self, type: Scalar, value: int) -> str:
        """A space of a track bears its number, unless it has a label."""
        member = Member(self._model.space, value)
        on_track = any(value in board.spaces and board.shape in ("track", "ring") for board in self._model.boards)
        bare = on_track and not glossary.labelled(member) and not self._appearance.look(member).label
        return member.name if bare else self._appearance.word(type, value)

    def _even_out(self) -> None:
        """Bare points that hold one piece each are all as large, however much room there is around them."""
        model = self._model
        held = any(one.axes == (model.space,) and one.type is model.player for one in self._variables())
        for board in (board for board in model.boards if board.shape == "graph" and held):
            spaces = [self._spaces[number] for number in board.spaces]
            if not any(self._words(board, space, "") for space in spaces):
                least = min(space.spot.radius for space in spaces)
                for space in spaces:
                    space.spot.radius = least

    def _paper(self) -> str:
        """A lone board with no squares to cover it has some of its own colour."""
        board, *others = self._model.boards
        colour = None if others or board.cells else self._appearance.own_colour(board.member)
        return palette.mix(_PAPER, colour, 0.3) if colour else _PAPER

    def _double(self) -> None:
        picture, count = self.picture, len(self.cells)
        shift, board = picture.size.real - STEP / 2, self._appearance.word(self._model.board, 1)
        left = arrangement.bounds({cell.space.number: cell.space.at for cell in self.cells})[0] - STEP / 2 * (1 + 1j)
        for cell in self.cells.copy():
            spot = replace(cell.space.spot, at=cell.space.at + shift)
            picture.layout.spots[cell.space.number + count] = spot
            space = replace(cell.space, number=cell.space.number + count, spot=spot, at=spot.at)
            self.cells.append(replace(cell, space=space))
        self.coordinates += [(text, at + shift) for text, at in self.coordinates]
        names = (self._appearance.name(Member(self._model.player, seat + 1)) for seat in (0, 1))
        self.titles = [(f"{name}'s {board}", left + seat * shift - 14j) for seat, name in enumerate(names)]
        picture.corner, picture.size = picture.corner - 20j, picture.size + shift + 20j

    def _rims(self, board: Board) -> list[tuple[str, complex, complex]]:
        """The outer edges: the bottom and top in the first player's colour, and the sides in the second's."""
        hexagonal, rows, found = board.shape == "hex", {y for _, y in board.cells}, []
        ways = [(1, 0), (-1, 0), (0, 1), (0, -1), *[(-1, 1), (1, -1)] * hexagonal]
        up, half = (0.5 - 0.866j, 0.2887j) if hexagonal else (-1j, 0.5j)
        for (x, y), number in board.cells.items():
            for across, along in (way for way in ways if (x + way[0], y + way[1]) not in board.cells):
                seat = min(y + along in rows, self._model.player_count - 1)
                way, at = STEP * (across + along * up), self._spaces[number].at
                colour = self._appearance.colour(Member(self._model.player, seat + 1))
                found.append((colour, at + way * (0.5 - half), at + way * (0.5 + half)))
        return found

    def _title(self, name: str) -> str:
        boards = (board.member for board in self._model.boards)
        return next((self._appearance.name(board) for board in boards if board.name == name), name)

    def _style(self, board: Board) -> str:
        """Pieces of several kinds, or that move, want a chequered board."""
        if wanted := self._appearance.look(board.member).show:
            return wanted
        space, verbs = self._model.space, self._appearance.rules.program.verbs
        moving = any(
            [one.type for one in verb.arguments[:2]] in ([space, space], [space, self._model.direction])
            for verb in verbs
        )
        return "squares" if board.shape == "grid" and moving else "plain"

    def _cell(self, board: Board, space: Space) -> Cell:
        appearance, model, member = self._appearance, self._model, Member(self._model.space, space.number)
        style, own = self._style(board), palette.constants(model, member)
        # Its own look comes first, then that of what it is: a true attribute, or a member such as its terrain.
        looks = [appearance.look(member)]
        looks += [appearance.looks.of(name, "Space") for name, value in own.items() if value is True]
        sorts = [one for one in own.values() if isinstance(one, Member) and one.kind not in (model.space, model.board)]
        looks += [appearance.look(one) for one in sorts if one.kind is not model.player]
        fill, line = self._ground(board, space, style, own)
        style = next((look.show for look in looks if look.show == "holes"), style)
        for sort in [*sorts, palette.player_of(model, board.member)]:
            if sort and (sort.kind is model.player or appearance.own_colour(sort)):
                fill, line = palette.mix("#fffaf0", appearance.colour(sort), 0.2), appearance.colour(sort)
        if colour := next((look.colour for look in looks if look.colour), None):
            fill, line = colour, palette.mix(colour, "#000000", 0.25 * (style != "squares"))
        symbols = [look.symbol for look in looks if look.symbol is not None]
        symbols += [appearance.symbol(one) for one in sorts if one.kind in self._terrains()]
        symbols += filter(None, [appearance.look(board.member).symbol])
        picture = next(filter(None, map(appearance.picture, looks)), "")
        steps = [one[space.number] for one in board.steps.values() if space.number in one] if style == "lines" else []
        spokes = [way for n in steps if abs(way := self._spaces[n].at - space.at) < 1.1 * STEP]
        words = self._words(board, space, symbols[0] if symbols else "")
        cell = Cell(space, appearance.name(member), fill, line, style, words, picture, spokes)
        if style == "points":
            middle = self.picture.corner + self.picture.size / 2
            cell.way, cell.words = 1 if space.at.imag < middle.imag else -1, []
            cell.is_tray = board.shape == "track" and space.number in (board.spaces[0], board.spaces[-1])
        return cell

    def _terrains(self) -> set[Kind]:
        values = (value for one in glossary.written(self._model, self._model.space) for value in one.values.values())
        return {value.kind for value in values if isinstance(value, Member)}

    def _ground(self, board: Board, space: Space, style: str, own: dict[str, Any]) -> tuple[str, str]:
        appearance = self._appearance
        colour = appearance.look(board.member).colour if board.cells else appearance.own_colour(board.member)
        if style == "squares" and "x" in own:
            light, dark = (palette.mix(colour, "#fffaf0", 0.72), colour) if colour else (_LIGHT, _DARK)
            fill = light if (own["x"] + own["y"]) % 2 else dark
            if space.fill == "#ffffff" or self._chequers(board):
                return fill, fill
        if style == "points":
            return (_POINTS[space.number % 2],) * 2
        if style in ("lines", "holes"):
            return colour or _WOOD, _LINE
        if space.fill != "#ffffff":
            return space.fill, space.line
        if board.cells:
            return (colour, palette.mix(colour, "#000000", 0.35 * (colour != _PAPER))) if colour else (_LIGHT, _LINE)
        if len(self._model.boards) == 1:
            return "#fffcf3", _LINE
        colour = colour or appearance.colour(board.member)
        ends = board.shape == "track" and space.number in (board.spaces[0], board.spaces[-1])
        return palette.mix("#fffaf0", colour, 0.8 if ends else 0.18 + 0.12 * (space.number % 2)), colour

    def _chequers(self, board: Board) -> bool:
        """Whether the attributes of a grid only tell its dark squares from the light ones."""
        return len({(self._spaces[space].fill, (x + y) % 2) for (x, y), space in board.cells.items()}) == 2

    def _words(self, board: Board, space: Space, symbol: str) -> list[Words]:
        """A label, a written name or the number on a track. A name that a `for` made means nothing to a player."""
        member, radius = Member(self._model.space, space.number), space.spot.radius
        notes, names = [one for one in space.words if one.bold], [one for one in space.words if not one.bold]
        marked = any(self._model.space in one.axes and not isinstance(one.type, Bool) for one in self._variables())
        numbered = board.shape in ("track", "ring") and space.number in arrangement.regular(board) and not marked
        made = space.number in arrangement.regular(board) or re.search(r"_(\d+|p\d+)$", member.name)
        if glossary.labelled(member) or self._appearance.look(member).label or numbered or not made:
            lines = [replace(one, text=capital(one.text)) if not made else one for one in (*names, *notes)]
            # The table's letters are bold, and a round space is narrow above and below its middle.
            widest = max((width_of(one.text, one.size) for one in lines), default=0.0)
            share = min(1.0, (1.3 if len(lines) > 1 else 1.55) * radius / max(widest, 1))
            return [replace(one, size=one.size * share, y=one.y * share) for one in lines]
        if space.number in self._on_cards and not notes:
            text = self._appearance.name(member)
            return [Words(text, min(radius * 0.42, 1.5 * radius / width_of(text, 1)), radius * 0.15)]
        if symbol and not notes:
            return [Words(symbol, min(radius, 2 * radius / width_of(symbol, 1.4)), radius * 0.35)]
        return [Words(notes[0].text, radius * 0.8, radius * 0.28, True)] if len(notes) == 1 else notes

    def _variables(self) -> list[Any]:
        return self._appearance.rules.program.variables

    def _edges(self, board: Board) -> list[tuple[str, complex]]:
        """Letters under the columns and numbers beside the rows, as actions name the spaces."""
        space, verbs = self._model.space, self._appearance.rules.program.verbs
        by_name = any(argument.type is space for verb in verbs for argument in verb.arguments)
        found = []
        for (x, y), number in board.cells.items():
            at, letter = self._spaces[number].at, re.sub(r".*_|\d+$", "", space.members[number - 1])
            found += [(letter if by_name else str(x), at + (STEP / 2 + 12) * 1j)] if y == 1 else []
            found += [(str(y), at - STEP / 2 - 12)] if x == 1 and by_name else []
        return found

    def _number(self, cell: Cell) -> tuple[str, complex] | None:
        """Pieces would hide the number of a space on a track, so it stands above, if no other space does."""
        space = cell.space
        if space.spot.form != "tile" or cell.words or len(self.cells) > 100:
            return None
        at = space.at - (space.spot.radius + (14 if cell.way else 10)) * 1j * (cell.way or 1)
        clear = all(abs(at - other.space.at) > other.space.spot.radius + 8 for other in self.cells)
        return (space.words[0].text, at) if clear and space.words else None

    def _backdrop(self, board: Board) -> tuple[str, complex, complex] | None:
        """The board's own picture, stretched behind its spaces."""
        picture = self._appearance.picture(self._appearance.look(board.member))
        low, high = arrangement.bounds({space: self._spaces[space].at for space in board.spaces})
        margin = STEP / 2 * (1 + 1j)
        return (picture, low - margin, high - low + 2 * margin) if picture else None

    def geometry(self) -> dict[str, Any]:
        """What the page needs to turn parts and to place pieces."""
        picture, pivots = self.picture, self.picture.layout.pivots

        def point(at: complex, pivot: Pivot | None) -> list[float | None]:
            return [round(at.real, 1), round(at.imag, 1), pivots.index(pivot) if pivot else None]

        spots = picture.layout.spots
        worded = [cell.space.number for cell in self.cells if any(len(one.text) > 3 for one in cell.words)]
        return {
            "spaces": {n: [*point(spot.at, spot.pivot), round(spot.radius, 1)] for n, spot in spots.items()},
            "worded": worded,
            "points": {cell.space.number: cell.way for cell in self.cells if cell.way},
            "screened": self.screened,
            "nested": any(one.axes == (self._model.space,) * 2 for one in self._variables()) and len(spots) <= 25,
            "apart": [
                n for n, gap in arrangement.nearest({n: one.at for n, one in spots.items()}).items() if gap > 2 * STEP
            ],
            "pivots": [point(pivot.at, pivot.parent) for pivot in pivots],
            "moving": {number: [path.start, path.end] for number, path in enumerate(picture.paths) if path.moving},
            "grid": len(self._model.boards) == 1 and self._model.boards[0].shape == "grid",
        }
