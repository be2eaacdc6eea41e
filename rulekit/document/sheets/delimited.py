"""`.csv` and `.tsv` files, in the encodings and with the separators that spreadsheets save."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

from rulekit.diagnostics import Problem, Source, Span
from rulekit.document.sheets.grid import MAX_CELL_LENGTH, Grid, too_large
from rulekit.document.sheets.table import HEADINGS_WITHIN, merit
from rulekit.document.text import encoding_of

_SAVE_AGAIN = "Save it again from the spreadsheet, as `CSV UTF-8` or as `.xlsx`."
_DECLARED = re.compile(r'"?sep=(.)"?[,;]*(?:\r\n?|\n)', re.I)
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f]")
_UTF_8_LETTER = re.compile(rb"[\xc3-\xc5][\x80-\xbf]|[\xe2-\xe9][\x80-\xbf]{2}")
# Read as Windows-1252, text in another script is a run of accented letters, and that of an old Mac has these in words.
_GARBLED = re.compile("[\xc0-\xd6\xd8-\xf6\xf8-\xff]{4}|[a-z][ŽŠŸŒ‡ˆ‰][a-z]")


def read_delimited(name: str, content: str | bytes, owner: str) -> Grid:
    """The separator is the one under which an early row does best as the headings."""
    text = (content if isinstance(content, str) else _decoded(name, content)).lstrip("\ufeff").rstrip("\x1a")
    if _CONTROL.search(text):
        raise _unreadable(name, "this is not a sheet in plain text")
    separators = "\t,;|" if name.lower().endswith(".tsv") else ",;\t|"
    if declared := _DECLARED.match(text):
        separators, text = declared[1].strip('" ') or separators, text[declared.end() :]

    def best_row(separator: str) -> int:
        best = 0
        with suppress(csv.Error):
            for row in islice(_rows(text, separator, strict=False), HEADINGS_WITHIN):
                best = max(best, merit(row, owner))
        return best

    separator = max(separators, key=best_row)
    try:
        return _grid(name, _rows(text, separator))
    except Problem as problem:
        # Google Sheets quotes nothing between tabs, so there a cell may well begin with a quotation.
        if separator != "\t" or not problem.diagnostic or "follows" not in problem.diagnostic.message:
            raise
        return _grid(name, _rows(text, separator, quoted=False))


def _rows(text: str, separator: str, strict: bool = True, quoted: bool = True) -> Iterator[list[str]]:
    lines = io.StringIO(text, newline="")
    if not quoted:
        return csv.reader(lines, delimiter=separator, quoting=csv.QUOTE_NONE)
    return csv.reader(_without_padding(lines, separator), delimiter=separator, strict=strict, skipinitialspace=True)


def _without_padding(lines: Iterable[str], separator: str) -> Iterator[str]:
    """Someone who lines up columns by hand leaves spaces after a closing quote."""
    padding = re.compile(rf'(?<!")" +(?={re.escape(separator)}|\r?$)')
    return (padding.sub('"', line) for line in lines)


def _grid(name: str, rows: Iterator[list[str]]) -> Grid:
    grid, number = Grid(name), 0
    try:
        for number, row in enumerate(rows, 1):
            for column, text in enumerate(row, 1):
                if text:
                    grid.put(number, column, text)
            if number in grid.rows:
                grid.widths[number] = len(row)
    except csv.Error as error:
        place = grid.place(number + 1)
        if "limit" in str(error):
            raise too_large(place, f"{MAX_CELL_LENGTH:,} characters in a cell") from None
        what = "is never closed" if "end of data" in str(error) else "closes, and more text follows in the same cell"
        hint = f'Put the whole cell in quotes, and write a quote inside it as `""`. Or: s{_SAVE_AGAIN[1:]}'
        raise Problem.at(place, "E080", f"a quote that opens in this row {what}", hint) from None
    return grid


def _decoded(name: str, content: bytes) -> str:
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise _unreadable(name, "this is a workbook, though its name says that it is plain text")
    encoding = encoding_of(content)
    with suppress(UnicodeDecodeError):
        return content.decode(encoding)
    if encoding != "utf-8" or content.startswith(b"\xef\xbb\xbf") or _UTF_8_LETTER.search(content):
        raise _unreadable(name, "the text of this sheet is damaged, or mixes two encodings")
    with suppress(UnicodeDecodeError):
        if not _GARBLED.search(text := content.decode("cp1252")):
            return text
    raise _unreadable(name, "this sheet is not in UTF-8, UTF-16 or Windows-1252, so its letters would come out wrong")


def _unreadable(name: str, message: str) -> Problem:
    return Problem.at(Span(Source(name, ""), 0, 0), "E080", message, _SAVE_AGAIN)
