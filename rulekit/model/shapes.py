"""The regular boards as plain geometry: which cells there are, their names, and what lies next to what."""

from dataclasses import dataclass
from math import sqrt
from typing import Literal

from rulekit.diagnostics import Problem
from rulekit.document.nodes import Mapping, Node, Scalar
from rulekit.model import limits
from rulekit.model.fields import Reader
from rulekit.model.members import suffix
from rulekit.model.values import Scope, as_number, filled, within

Shape = Literal["track", "ring", "grid", "hex"]
Point = tuple[int, int]

_LINE = {"forward": (1, 0), "backward": (-1, 0)}
DIRECTIONS: dict[Shape, dict[str, Point]] = {
    "track": _LINE,
    "ring": _LINE,
    "grid": {
        "north": (0, 1),
        "north_east": (1, 1),
        "east": (1, 0),
        "south_east": (1, -1),
        "south": (0, -1),
        "south_west": (-1, -1),
        "west": (-1, 0),
        "north_west": (-1, 1),
    },
    "hex": {
        "east": (1, 0),
        "north_east": (0, 1),
        "north_west": (-1, 1),
        "west": (-1, 0),
        "south_west": (0, -1),
        "south_east": (1, -1),
    },
}


@dataclass
class Layout:
    shape: Shape
    # The name of the cell at each point, in order. On a track or ring it is a suffix to the board's name.
    cells: dict[Point, str]
    first_index: int = 1

    @property
    def flat(self) -> bool:
        return self.shape in ("grid", "hex")

    def step(self, point: Point, by: Point) -> Point:
        x, y = point[0] + by[0], point[1] + by[1]
        if self.shape == "ring":
            x = self.first_index + (x - self.first_index) % len(self.cells)
        return x, y

    def position(self, point: Point) -> tuple[float, float] | None:
        """Where a cell is drawn, with neighbours one unit apart."""
        x, y = point
        if self.shape == "hex":
            return x + y / 2, y * sqrt(3) / 2
        return (float(x), float(y)) if self.flat else None


def letters(number: int) -> str:
    """`a` for 1, `z` for 26, `aa` for 27."""
    text = ""
    while number:
        number, last = divmod(number - 1, 26)
        text = chr(ord("a") + last) + text
    return text


def lay_out(reader: Reader, shape: Shape, node: Node, scope: Scope) -> Layout:
    def reserve(count: int) -> None:
        reader.names.reserve(reader.model.space, count, node.span)

    rectangle = node.get("rectangle") if isinstance(node, Mapping) else None
    if shape == "grid" or (
        shape == "hex" and (not isinstance(node, Scalar) or isinstance(reader.value(node, scope), tuple))
    ):
        sides = () if isinstance(node, Mapping) and not rectangle else reader.items(rectangle or node, scope)
        what = "a grid" if shape == "grid" else "a rhombus or a rectangle"
        if len(sides) != 2 or isinstance(sides, range):
            raise Problem.at(node.span, "E404", f"{what} must be two numbers", "Write it as `[columns, rows]`.")
        columns, rows = (_size(as_number(side, node.span), node, f"a side of {what}") for side in sides)
        reserve(columns * rows)
        # Each row of hexagons starts half a cell further right, which a rectangle takes back every second row.
        shifts = {y: (y - 1) // 2 if rectangle else 0 for y in range(1, rows + 1)}
        return Layout(shape, {(x - shifts[y], y): f"{letters(x)}{y}" for y in shifts for x in range(1, columns + 1)})
    if shape == "hex":
        rings = reader.number(node, "the number of rings", low=0, scope=scope)
        reserve(3 * rings * (rings + 1) + 1)
        cells = {}
        for row, y in enumerate(range(-rings, rings + 1), 1):
            for place, x in enumerate(range(max(-rings, -rings - y), min(rings, rings - y) + 1), 1):
                cells[x, y] = f"{letters(row)}{place}"
        return Layout(shape, cells)
    numbers = reader.value(node, scope)
    if not isinstance(numbers, range):
        first = 1 if shape == "track" else 0
        numbers = range(first, first + _size(as_number(numbers, node.span), node, f"the length of a {shape}"))
    reserve(len(filled(numbers, node.span)))
    return Layout(shape, {(number, 0): suffix(number) for number in numbers}, numbers.start)


def _size(number: int, node: Node, what: str) -> int:
    if number > limits.MEMBERS:
        raise limits.too_many(node.span, "members of `Space`")
    return within(number, 1, limits.MEMBERS, node.span, what)
