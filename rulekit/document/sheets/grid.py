"""A sheet as rows of text, whatever file it came from, and how large it may be."""

from dataclasses import dataclass, field
from unicodedata import normalize

from rulekit.diagnostics import Problem, Span
from rulekit.diagnostics.span import SheetSource

MAX_ROWS, MAX_COLUMNS, MAX_CELLS, MAX_CELL_LENGTH = 20_000, 256, 250_000, 32_767
MAX_UNZIPPED = 32 * 2**20


@dataclass
class Grid:
    """Rows and columns count from 1, as in a spreadsheet. Only cells that hold something are kept."""

    name: str
    tab: str = ""
    rows: dict[int, dict[int, str]] = field(default_factory=dict)
    # Cells whose text is not what the designer typed, with what is wrong and the next step.
    faults: dict[tuple[int, int], tuple[str, str]] = field(default_factory=dict)
    # How many cells each row has, blank ones included, where a stray comma can add one.
    widths: dict[int, int] = field(default_factory=dict)
    _cells: int = 0

    def put(self, row: int, column: int, text: str) -> None:
        text = normalize("NFC", text).replace("\r\n", "\n").replace("\r", "\n").replace("\v", "\n").rstrip()
        if not text.strip("\u200b\ufeff"):
            return
        self._cells += 1
        for count, limit, things in (
            (row, MAX_ROWS, "rows"),
            (column, MAX_COLUMNS, "columns"),
            (self._cells, MAX_CELLS, "filled cells"),
            (len(text), MAX_CELL_LENGTH, "characters in a cell"),
        ):
            if count > limit:
                raise too_large(self.place(row, column), f"{limit:,} {things}")
        # In code of several lines, the first one's indentation counts.
        self.rows.setdefault(row, {})[column] = text if "\n" in text else text.lstrip().strip("\u200b\ufeff")

    def place(self, row: int = 1, column: int = 1) -> Span:
        """For an error that comes before the headings are known."""
        cells = {row: {column: self.rows.get(row, {}).get(column, "")}}
        return SheetSource.of(self.name, self.tab, cells, {}).cell(row, column)


def too_large(span: Span, limit: str) -> Problem:
    hint = "Keep only the members on this sheet. Notes, pictures and calculations can go in another file."
    return Problem.at(span, "E505", f"the sheet is over the limit of {limit}", hint)
