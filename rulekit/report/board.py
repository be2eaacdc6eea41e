"""The picture of a game's boards, as plain shapes that the template `board.svg` writes out."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from unicodedata import east_asian_width

from rulekit.engine.phrases import spaced, word
from rulekit.ir.types import Scalar
from rulekit.model.data import Board, Code, Model
from rulekit.report import arrangement, palette
from rulekit.report.layout import STEP, Layout, Pivot, Spot, holders, lay_out, turned
from rulekit.report.looks import Key, description, looks_of
from rulekit.report.probes import Pose, Probes
from rulekit.report.templating import render

_MARGIN, _MOST_CAPTIONS = 22, 60
_TRAIL, _GATE = "#b9b09c", "#2a8a82"


@dataclass
class Words:
    text: str
    size: float
    y: float
    bold: bool = False


@dataclass
class Space:
    number: int
    spot: Spot
    at: complex
    title: str
    words: list[Words]
    fill: str = "#ffffff"
    line: str = "#a39a86"
    # The colours of further sorts that it is of.
    dots: list[str] = field(default_factory=list)


@dataclass(eq=False)
class Path:
    start: int
    end: int
    one_way: bool
    # It is open while any of these holds; with none, always.
    conditions: list[Code]
    # Whether an end lies on a part that turns. The picture then shows why the path is closed, and leaves it out.
    moving: bool
    state: str = "plain"
    line: str = ""

    def state_in(self, pose: Pose) -> str:
        known = [pose.open.get(code) for code in self.conditions]
        if not known or any(known):
            return "open" if known else "plain"
        return "gone" if self.moving and None not in known else "unknown" if None in known else "closed"


@dataclass
class Disc:
    pivot: Pivot
    at: complex
    angle: float
    # Where its mark points while no part is turned.
    rest: float
    name: str


def width_of(text: str, size: float) -> float:
    """Errs on the wide side, since the reader's font is not known."""
    return size * sum(1.0 if east_asian_width(c) in "WF" else 0.34 if c in "iljtf1 .,:" else 0.62 for c in text)


def _fitted(text: str, room: float, size: float) -> tuple[str, float]:
    while len(text) > 2 and width_of(text, 7) > room:
        text = text[: min(len(text) - 2, 40)] + "…"
    return text, min(size, room / max(width_of(text, 1), 0.1))


class Picture:
    """With `heat`, spaces are shaded by that number, and not by their attributes. `words` names them."""

    def __init__(
        self,
        model: Model,
        pose: Pose,
        heat: Mapping[int, float] | None = None,
        words: Callable[[Scalar, int], str] = word,
    ) -> None:
        self.model, self.pose, self.heat, self._word = model, pose, heat, words
        self.layout: Layout = lay_out(model)
        spots = self.layout.spots
        self._looks = looks_of(model, {space for space, spot in spots.items() if spot.pivot})
        self._at = {space: turned(spot.at, spot.pivot, pose.angles) for space, spot in spots.items()}
        self.hottest = _top_of_scale(sorted(heat.values())) if heat else 0
        low, high = arrangement.bounds(self._at)
        # Text and lines outside the spaces grow with the board, so that they show when all of it is in view.
        self.zoom = max(1.0, (high - low).real / 720)
        self.captions = self._captions((low + high) / 2)
        self.spaces = [self._space(board, space) for board in model.boards for space in board.spaces]
        # The spaces that the file names, as against those that a shape numbers. A figure should not hide their names.
        self.named = [n for board in model.boards for n in board.spaces[len(arrangement.regular(board)) :]]
        self.paths = self._paths()
        self.path_numbers = {path: number for number, path in enumerate(self.paths)}
        self.arrows = [(self._curve(start, end, 0.12), colour) for start, end, colour in self._looks.arrows]
        self.discs = [self._disc(pivot) for pivot in self.layout.pivots]
        self.legend = self._legend()
        reaches = [(space.at, space.spot.radius * 1.16) for space in self.spaces]
        reaches += [(disc.at, disc.pivot.radius) for disc in self.discs]
        reaches += [(at + x, 0) for name, at in self.layout.titles for x in (-12j, width_of(name, 17))]
        for text, at in self.captions:
            half = complex(width_of(text, 14), 24) * self.zoom / 2
            reaches += [(at - half, 0), (at + half, 0)]
        corners = [at + side * (reach + _MARGIN) * (1 + 1j) for at, reach in reaches for side in (1, -1)]
        self.corner, high = arrangement.bounds(dict(enumerate(corners)))
        self.size = high - self.corner

    def _captions(self, centre: complex) -> list[tuple[str, complex]]:
        """Each goes where it is clear of all spaces, on the outer side if it can. The others go into their space."""
        spots, size, placed = self.layout.spots, 14 * self.zoom, []
        taken = [(at, spots[space].radius * (1 + 1j)) for space, at in self._at.items()]
        for space, text in self._looks.captions.items():
            at, half = self._at[space], complex(width_of(text, size) / 2, size * 0.6)
            reach = half + (spots[space].radius + 3) * (1 + 1j)
            beside = [at + way for way in (-1j * reach.imag, 1j * reach.imag, reach.real, -reach.real)]
            beside[:2] = sorted(beside[:2], key=lambda one: -abs(one - centre))
            few = len(self._looks.captions) <= _MOST_CAPTIONS and len(text) <= 24
            free = (one for one in beside if few and not any(_overlap(one - to, half + its) for to, its in taken))
            if (found := next(free, None)) is None:
                self._looks.notes.setdefault(space, text)
            else:
                placed.append((text, found))
                taken.append((found, half))
        return placed

    def _space(self, board: Board, number: int) -> Space:
        spot = self.layout.spots[number]
        space = Space(number, spot, self._at[number], description(self.model, number), self._words(board, number))
        if self.heat is not None:
            value = self.heat.get(number, 0)
            space.fill = palette.heat(min(value / self.hottest, 1)) if value else "#ffffff"
            space.title += f"\n{value:.3g} a game"
        elif sorts := self._looks.sorts.get(number):
            space.fill, space.line, space.dots = sorts[0].fill, sorts[0].line, [key.line for key in sorts[1:4]]
        return space

    def _words(self, board: Board, number: int) -> list[Words]:
        model, spot = self.model, self.layout.spots[number]
        name, called = model.space.members[number - 1], self._word(model.space, number)
        label = None if called in (name, spaced(name)) else called
        if board.shape in ("track", "ring") and number in arrangement.regular(board):
            name = str(board.first_index + number - board.spaces.start)
        name = name.removeprefix(f"{board.member.name}_") if board.cells else name
        room, note = spot.radius * 1.72, self._looks.notes.get(number)
        lines = [(text, False) for text in ([label or name] if note else _broken(label or name, room))]
        lines += [(text, True) for text in _broken(note, room)] if note else []
        largest = min(max(spot.radius * 0.58, 13), spot.radius * 1.45 / len(lines))
        sized = [(*_fitted(text, room, largest), bold) for text, bold in lines]
        y, words = -sum(size for _, size, _ in sized) * 0.54, []
        for text, size, bold in sized:
            words.append(Words(text, size, y + size * 0.89, bold))
            y += size * 1.08
        return words

    def _paths(self) -> list[Path]:
        spots, found = self.layout.spots, defaultdict[tuple[int, int], list[Code | None]](list)
        touching = {
            pair
            for board in self.model.boards
            if board.cells
            for steps in board.steps.values()
            for pair in steps.items()
        }
        for edge in self.model.edges:
            if edge.start != edge.end and (edge.condition or (edge.start, edge.end) not in touching):
                found[edge.start, edge.end].append(edge.condition)
        ways = {pair: [] if None in codes else [code for code in codes if code] for pair, codes in found.items()}
        paths = []
        for (start, end), conditions in ways.items():
            both = ways.get((end, start)) == conditions
            if both and start > end:
                continue
            path = Path(start, end, not both, conditions, bool(spots[start].pivot or spots[end].pivot))
            far = abs(self._at[start] - self._at[end]) > 1.5 * STEP and spots[start].form != "circle"
            bent = not path.moving and (far or (not both and (end, start) in ways))
            path.state, path.line = path.state_in(self.pose), self._curve(start, end, 0.18 * bent, trimmed=False)
            paths.append(path)
        return paths

    def _curve(self, start: int, end: int, bend: float, trimmed: bool = True) -> str:
        """In two halves, so that an arrowhead can sit in the middle."""
        a, b = self._at[start], self._at[end]
        pull = (a + b) / 2 + (b - a) * bend * 1j
        if trimmed and a != b:
            a += (pull - a) / abs(pull - a) * self.layout.spots[start].radius * 0.6
            b += (pull - b) / abs(pull - b) * self.layout.spots[end].radius * 0.85
        points = (a, (a + pull) / 2, (a + 2 * pull + b) / 4, (pull + b) / 2, b)
        return "M{} Q{} {} Q{} {}".format(*(f"{at.real:.1f},{at.imag:.1f}" for at in points))

    def _disc(self, pivot: Pivot) -> Disc:
        parts, member = list(holders(pivot.part)), pivot.part.member
        angle = sum(self.pose.angles.get(part, 0.0) for part in parts)
        rest = sum(part.turned for part in parts if not isinstance(part.turned, Code))
        at = turned(pivot.at, pivot.parent, self.pose.angles)
        name = member.kind.labels.get(member.number, member.name)
        return Disc(pivot, at, angle, rest, _fitted(name, 2 * STEP, 16)[0])

    def _legend(self) -> list[Key]:
        keys = [key for key in self._looks.legend if self.heat is None or key.sample in ("arrow", "note")]
        if self.discs:
            keys.append(Key("a part that turns", "disc"))
        if any(path.one_way for path in self.paths):
            keys.append(Key("one way", "one_way", line=_TRAIL))
        if any(path.conditions for path in self.paths):
            keys.append(Key("a path that can close", "open", line=_GATE))
        if any(path.conditions and not path.moving for path in self.paths):
            keys.append(Key("closed, or not known", "closed", line=_GATE))
        return keys


def _overlap(apart: complex, reach: complex) -> bool:
    return abs(apart.real) < reach.real and abs(apart.imag) < reach.imag


def _top_of_scale(ordered: list[float]) -> float:
    """A few very busy spaces would leave all others pale, so the scale may stop short of them."""
    high = ordered[len(ordered) * 9 // 10]
    return min(ordered[-1], 1.3 * high)


def _broken(text: str, room: float) -> list[str]:
    """A name on two lines if it is too long for one."""
    cuts = [place for place, character in enumerate(text) if character in "_ " and 0 < place < len(text) - 1]
    if not cuts or width_of(text, 11) <= room:
        return [text]
    cut = min(cuts, key=lambda place: abs(2 * place - len(text)))
    return [text[:cut], text[cut + 1 :]]


def board_svg(model: Model) -> str:
    """The boards as they lie when a game starts, with a title and a legend. The game must have a board."""
    picture = Picture(model, Probes(model).pose())
    zoom = picture.zoom
    width = max(picture.size.real / zoom, 320.0)
    x, y, keys = _MARGIN * 1.0, 0.0, []
    for key in picture.legend:
        text = _fitted(key.text, (width - 80) * 7 / 13, 13)[0]
        needs = 36 + width_of(text, 13) + 10
        if x > _MARGIN and x + needs > width:
            x, y = _MARGIN, y + 26
        keys.append((key, text, complex(x, y)))
        x += needs
    title = _fitted(model.name, width - 2 * _MARGIN, 22)
    foot = y + 36 if keys else 0
    return render("drawing.svg", picture=picture, zoom=zoom, width=width * zoom, title=title, keys=keys, foot=foot)
