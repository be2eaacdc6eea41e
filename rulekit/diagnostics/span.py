"""A place is a file and two character offsets. Lines and columns are worked out only for output."""

import re
from bisect import bisect_right
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate


@dataclass(frozen=True, eq=False)
class Source:
    """The text of one file, with every line end turned into a line feed."""

    name: str
    text: str = field(repr=False)

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *(found.end() for found in re.finditer("\n", self.text))]

    def locate(self, offset: int) -> tuple[int, int]:
        """The line and column of an offset, both counted from 1."""
        line = bisect_right(self.line_starts, offset)
        return line, offset - self.line_starts[line - 1] + 1

    def line(self, number: int) -> str:
        """The text of a line, without its line feed."""
        start = self.line_starts[number - 1]
        end = self.text.find("\n", start)
        return self.text[start:] if end < 0 else self.text[start:end]

    def where(self, offset: int) -> str:
        return "{}:{}:{}".format(self.name, *self.locate(offset))

    def place(self, offset: int) -> str:
        """In words, without the file."""
        return f"line {self.locate(offset)[0]}"


@dataclass(frozen=True, eq=False)
class SheetSource(Source):
    """The filled cells of a sheet, each on lines of its own. A place has the row and column of its cell."""

    tab: str
    headings: dict[int, str] = field(repr=False)
    # The row and column of each cell, and where each starts and the text ends.
    cells: list[tuple[int, int]] = field(repr=False)
    starts: list[int] = field(repr=False)

    @classmethod
    def of(cls, name: str, tab: str, rows: dict[int, dict[int, str]], headings: dict[int, str]) -> "SheetSource":
        cells = sorted((row, column) for row, texts in rows.items() for column in texts)
        texts = [f"{rows[row][column]}\n" for row, column in cells]
        return cls(name, "".join(texts), tab, headings, cells, [0, *accumulate(map(len, texts))])

    def cell(self, row: int, column: int) -> "Span":
        index = bisect_right(self.cells, (row, column)) - 1
        return Span(self, self.starts[index], self.starts[index + 1] - 1)

    def locate(self, offset: int) -> tuple[int, int]:
        return self.cells[min(bisect_right(self.starts, offset), len(self.cells)) - 1]

    def line(self, number: int) -> str:
        start, end = (self.starts[bisect_right(self.cells, (row, 0))] for row in (number, number + 1))
        return " | ".join(self.text[start:end].splitlines())

    def where(self, offset: int) -> str:
        return f"{super().where(offset)} ({self.place(offset)})"

    def place(self, offset: int) -> str:
        row, column = self.locate(offset)
        letters, left = "", column
        while left:
            left, last = divmod(left - 1, 26)
            letters = chr(ord("A") + last) + letters
        tab = f"tab {self.tab}, " * bool(self.tab)
        heading = " ".join(self.headings.get(column, "").split())[:40]
        return f"{tab}row {row}, column {letters}" + f": {heading}" * bool(heading)


@dataclass(frozen=True, slots=True)
class Span:
    source: Source
    start: int
    end: int

    @property
    def line(self) -> int:
        return self.source.locate(self.start)[0]

    @property
    def column(self) -> int:
        return self.source.locate(self.start)[1]

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    def __str__(self) -> str:
        return self.source.where(self.start)
