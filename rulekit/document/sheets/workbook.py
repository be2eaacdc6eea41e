"""One tab of an `.xlsx` file, with the values that the spreadsheet last worked out."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from datetime import date, time, timedelta
from typing import Any

from rulekit.diagnostics import Problem, Source, Span, did_you_mean, listing
from rulekit.document.sheets.grid import MAX_CELLS, MAX_COLUMNS, MAX_ROWS, MAX_UNZIPPED, Grid, too_large
from rulekit.document.sheets.table import HEADINGS_WITHIN, merit
from rulekit.document.sheets.vocabulary import slug

DATE = (
    "the spreadsheet has turned this into a date or a time",
    "Format the column as text, and type the value again. Spreadsheets do this to `1-2`, `1/2` and `1.5`.",
)
NO_VALUE = (
    "this formula has no value",
    "Open the file in a spreadsheet and save it, which works out its formulas. Code needs no `=` in front.",
)
_FORMULA = re.compile(rb"<(?:\w+:)?f[ />]")
_MERGED = re.compile(rb"""mergeCell ref=["']([A-Z]{1,3}[0-9]{1,7}:[A-Z]{1,3}[0-9]{1,7})["']""")
_ESCAPED = re.compile("_x(000[9ABD]|005F)_")
# With the blank ones that only have a colour or a border.
_MOST_VISITED = 8 * MAX_CELLS


def read_workbook(name: str, content: bytes, tab: str, owner: str, named_at: Span) -> Grid:
    """With no `tab`, the one that is named like the deck or kind `owner`, or the only one with a column of names."""
    whole = Span(Source(name, ""), 0, 0)
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive, warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about charts, extensions and styles
            if sum(part.file_size for part in archive.infolist()) > MAX_UNZIPPED:
                raise too_large(whole, f"{MAX_UNZIPPED >> 20} MiB when it is unzipped")
            if any(b"<!ENTITY" in archive.read(part).replace(b"\0", b"") for part in archive.infolist()):
                raise ValueError("no spreadsheet declares entities, and they can multiply")
            sheet = _tab(_opened(content, values=True), tab, owner, named_at)
            return _grid(Grid(name, sheet.title), sheet, archive.read(sheet._worksheet_path), content)  # noqa: SLF001
    except (Problem, MemoryError):
        raise
    except Exception:  # openpyxl lets through whatever a damaged file causes
        old = content.startswith(b"\xd0\xcf\x11\xe0")
        message = "this workbook has a password, or is in the old `.xls` format" if old else "this is no sound workbook"
        hint = "Open it in a spreadsheet, and save it as `.xlsx` with no password, or as `.csv`."
        raise Problem.at(whole, "E080", message, hint) from None


def _opened(content: bytes, values: bool) -> Any:
    from openpyxl import load_workbook

    return load_workbook(io.BytesIO(content), read_only=True, data_only=values, keep_links=False)


def _tab(book: Any, tab: str, owner: str, named_at: Span) -> Any:
    tabs = {sheet.title: sheet for sheet in book.worksheets}
    found = [tabs[tab]] if tab in tabs else [one for title, one in tabs.items() if slug(title) == slug(tab or owner)]
    if not found and not tab:
        shown = [sheet for sheet in tabs.values() if sheet.sheet_state == "visible"]
        found = shown if len(shown) == 1 else [sheet for sheet in shown if _has_headings(sheet, owner)] or shown[:1]
    if len(found) == 1:
        return found[0]
    known = f"Its tabs are {listing(tabs)}."
    if tab:
        raise Problem.at(named_at, "E080", f"the workbook has no tab `{tab[:80]}`", did_you_mean(tab, tabs, known))
    hint = f"Name one, as in `{named_at.text.strip(chr(34) + chr(39))}#{found[0].title if found else 'Cards'}`. {known}"
    raise Problem.at(named_at, "E080", "the workbook has several tabs, and none is named here", hint)


def _has_headings(sheet: Any, owner: str) -> bool:
    rows = sheet.iter_rows(max_row=HEADINGS_WITHIN, max_col=MAX_COLUMNS, values_only=True)
    return any(merit((value for value in row if isinstance(value, str)), owner) for row in rows)


def _cells(sheet: Any, span: Span) -> Iterator[Any]:
    """The cells that hold a value."""
    return (cell for cell in _written(sheet, span) if cell.value is not None)


def _written(sheet: Any, span: Span) -> Iterator[Any]:
    sheet.reset_dimensions()  # some programs state the wrong size
    visited = 0
    for row in sheet.iter_rows():
        visited += len(row) + 1
        if visited > _MOST_VISITED:
            raise too_large(span, f"{_MOST_VISITED:,} cells, counting blank ones with a format")
        yield from (cell for cell in row if hasattr(cell, "row"))


def _grid(grid: Grid, sheet: Any, xml: bytes, content: bytes) -> Grid:
    unvalued = set()
    for cell in _written(sheet, grid.place()):
        if cell.value is not None:
            grid.put(cell.row, cell.column, _text(cell))
            if isinstance(cell.value, date | time | timedelta):
                grid.faults[cell.row, cell.column] = DATE
        elif cell.data_type != "str":  # which a formula has that gave an empty text
            unvalued.add((cell.row, cell.column))
    if unvalued and _FORMULA.search(xml):
        for cell in _cells(_opened(content, values=False)[sheet.title], grid.place()):
            if cell.data_type == "f" and (cell.row, cell.column) in unvalued:
                grid.put(cell.row, cell.column, cell.value if isinstance(cell.value, str) else "=")
                grid.faults[cell.row, cell.column] = NO_VALUE
    _fill_merged(grid, xml)
    return grid


def _text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        # Fifteen digits are what a spreadsheet shows. Beyond them lies only the noise of its arithmetic.
        return f"{value * 100:.15g}%" if "%" in cell.number_format else f"{value:.15g}"
    return _ESCAPED.sub(lambda found: chr(int(found[1], 16)), str(value).removesuffix(" 00:00:00"))


def _fill_merged(grid: Grid, xml: bytes) -> None:
    """A cell that is merged downwards, such as a faction beside its cards, holds for each of those rows."""
    from openpyxl.utils import range_boundaries

    visited = 0
    for found in _MERGED.finditer(xml):
        column, top, right, bottom = (bound or 0 for bound in range_boundaries(found[1].decode()))
        if column == right <= MAX_COLUMNS and (text := grid.rows.get(top, {}).get(column)):
            for row in range(top + 1, min(bottom, MAX_ROWS) + 1):
                if row in grid.rows:
                    grid.put(row, column, text)
                    if (top, column) in grid.faults:
                        grid.faults[row, column] = grid.faults[top, column]
                if (visited := visited + 1) > _MOST_VISITED:
                    raise too_large(grid.place(top, column), f"{_MOST_VISITED:,} merged cells")
