"""Puts the members of each sheet in the place where a file names it."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from rulekit.diagnostics import Problem, Reporter, Source, Span
from rulekit.document.files import Files, UnknownGame
from rulekit.document.limits import Budget, too_large, too_many_nodes
from rulekit.document.merging import Replacement
from rulekit.document.nodes import Entry, Lost, Mapping, Node, Scalar, SheetName, sheet_name
from rulekit.document.schema import Shape, game_shape
from rulekit.document.shapes import check_shapes
from rulekit.document.sheets.cells import Cells, check_cell, is_code
from rulekit.document.sheets.delimited import read_delimited
from rulekit.document.sheets.table import Column, Table
from rulekit.document.sheets.vocabulary import Declared, Uses
from rulekit.document.sheets.workbook import read_workbook
from rulekit.document.shorthand import expand
from rulekit.document.tree import duplicate


@dataclass
class _Sheet:
    """`table` is None if the sheet cannot be read."""

    owner: str
    named: SheetName
    table: Table | None = None
    columns: list[Column] = field(default_factory=list)
    rows: dict[str, int] = field(default_factory=dict)


@dataclass
class _Place:
    """A deck's `cards` or a kind that names sheets: `holder.entries[key]`."""

    holder: Mapping
    key: str
    shape: Shape
    sheets: list[_Sheet]


def expand_sheets(
    games: list[list[Mapping]], files: Files, budget: Budget, reporter: Reporter
) -> dict[Mapping, set[str]]:
    """Changes the layers, and gives the files that each one names. A game is a file's parts and then the file.

    The base comes first. Its sheets see what it declares, but nothing that a variant does.
    """
    layers = [layer for game in games for layer in game]
    places = {layer: list(_places(layer)) for layer in layers}
    sheets = [sheet for found in places.values() for place in found for sheet in place.sheets]
    uses = Uses()
    for layer in layers:
        uses.add_tree(layer, game_shape())
    for place in (place for found in places.values() for place in found):
        for sheet in place.sheets:
            with reporter.recovering():
                sheet.table = _open(sheet, place.shape.role == "cards", files, budget)
    _choose_columns(sheets, uses)
    declared, open_kinds = Declared(), set[str]()
    for game in games:
        cells = Cells(uses, declared, open_kinds, reporter)
        own = [place for layer in game for place in places[layer]]
        for layer in game:
            declared.add_layer(layer)
        for sheet in (sheet for place in own for sheet in place.sheets):
            _name_members(sheet, declared, cells, reporter)
        for place in own:
            _fill(place, cells, uses, reporter)
        if cells.new_kinds:
            _add_kinds(game[-1], cells.new_kinds)
    return {
        layer: {sheet.table.grid.name for place in found for sheet in place.sheets if sheet.table}
        for layer, found in places.items()
    }


def _places(layer: Mapping) -> Iterator[_Place]:
    kinds, decks = layer.get("kinds"), layer.get("decks")
    kind, deck = (game_shape().keys[section].others for section in ("kinds", "decks"))
    assert kind and deck
    candidates = [(name, kinds, name, kind) for name in getattr(kinds, "entries", ())]
    candidates += [
        (name, one.value, "cards", deck.keys["cards"]) for name, one in getattr(decks, "entries", {}).items()
    ]
    for owner, holder, key, shape in candidates:
        if isinstance(holder, Mapping) and (node := holder.get(key)):
            values = [entry.value for entry in node.entries.values()] if isinstance(node, Mapping) else [node]
            if sheets := [_Sheet(owner, value) for value in values if isinstance(value, SheetName)]:
                yield _Place(holder, key, shape, sheets)


def _open(sheet: _Sheet, is_deck: bool, files: Files, budget: Budget) -> Table:
    span, parts = sheet.named.span, sheet_name(sheet.named.text)
    assert parts
    # What `--set` names starts from where the command is run.
    user = "" if span.source.name.startswith("--set ") else span.source.name
    try:
        name = files.find_sheet(parts[0], user)
        content = files.read(name)
    except UnknownGame as error:
        raise Problem.at(span, "E080", error.message, error.hint) from None
    # Several tabs of one workbook cost its bytes once.
    budget.bytes -= len(content) * (name not in budget.sheets)
    budget.sheets.add(name)
    if budget.bytes < 0:
        raise too_large(Span(Source(name, ""), 0, 0), "every base and sheet")
    if not name.lower().endswith(".xlsx"):
        grid = read_delimited(name, content, sheet.owner)
    else:
        grid = read_workbook(name, content if isinstance(content, bytes) else b"", parts[1], sheet.owner, span)
    table = Table(grid, sheet.owner, is_deck)
    budget.nodes -= 2 * sum(map(len, grid.rows.values()))
    budget.characters -= len(table.source.text)
    if budget.nodes < 0 or budget.characters < 0:
        budget.bytes = -1  # so that no further sheet is read
        raise too_many_nodes(span) if budget.nodes < 0 else too_large(span, "every use of a sheet")
    return table


def _choose_columns(sheets: list[_Sheet], uses: Uses) -> None:
    """Code in one column may read another, also on another sheet."""
    searched: set[tuple[Table, int]] = set()
    while True:
        before = len(searched)
        for sheet in sheets:
            if table := sheet.table:
                sheet.columns = table.columns(uses)
                for column in sheet.columns:
                    if not column.is_prose and (table, column.number) not in searched:
                        searched.add((table, column.number))
                        uses.add_code(column.key.text)
                        for text in dict.fromkeys(table.text(row, column.number) for row in table.body):
                            if column.is_code or is_code(text):
                                uses.add_code(text)
        if len(searched) == before:
            return


def _name_members(sheet: _Sheet, declared: Declared, cells: Cells, reporter: Reporter) -> None:
    table, sheet.table = sheet.table, None
    with reporter.recovering():
        if table:
            sheet.rows, sheet.table = table.members(sheet.columns, reporter), table
            declared.members[sheet.owner].update((name, name) for name in sheet.rows)
            cells.labels.update((table.text(row, table.names).lower(), name) for name, row in sheet.rows.items())


def _fill(place: _Place, cells: Cells, uses: Uses, reporter: Reporter) -> None:
    written = place.holder.entries[place.key]
    by_name = {sheet.named: sheet for sheet in place.sheets}
    entries: dict[str, Entry] = {}
    for name, entry in (written.value.entries if isinstance(written.value, Mapping) else {"": written}).items():
        found = {name: entry}
        if isinstance(entry.value, SheetName):
            found = _members(by_name[entry.value], place.shape, cells, uses, reporter)
        for member, own in found.items():
            if member and member in entries:
                duplicate(own.key, entries[member].key, member, reporter)
            entries.setdefault(member, own)
    # As everywhere, a single value replaces the base's, and a list of members adds to them.
    kind = Mapping if isinstance(written.value, Mapping) else Replacement
    place.holder.entries[place.key] = Entry(written.key, kind(entries, written.value.span))


def _members(sheet: _Sheet, shape: Shape, cells: Cells, uses: Uses, reporter: Reporter) -> dict[str, Entry]:
    table, lost = sheet.table, Entry(sheet.named, Lost("", sheet.named.span))
    if not table:
        return {"": lost}
    for span, message, hint in table.doubts(sheet.columns, uses):
        reporter.report(span, "W840", message, hint)
    values = [(column, cells.read(table, column, [*sheet.rows.values()])) for column in sheet.columns]
    for column, found in values:
        if not found and not column.is_prose and not column.is_code and column.key.text != "count":
            message = f"this column is blank, so no member has the attribute `{column.key.text}`"
            reporter.report(column.key.span, "W840", message, "Fill in one cell, or give a value under `each`.")
    members: dict[str, Entry] = {}
    for name, row in sheet.rows.items():
        span, label = table.place(row, table.names), " ".join(table.text(row, table.names).split())
        with reporter.recovering():
            check_cell(table, row, table.names)
        body = {"label": Entry(Scalar("label", span), Scalar(label, span, "literal"))} if label != name else {}
        for column, found in values:
            if row in found:
                body[column.key.text] = Entry(column.key, _joined(body.get(column.key.text), found[row], column))
        members[name] = Entry(Scalar(name, span), Mapping(body, span))
    whole = expand(check_shapes(Mapping(members, sheet.named.span), reporter, shape), shape, reporter)
    assert isinstance(whole, Mapping)
    for member in (entry.value for entry in whole.entries.values() if isinstance(entry.value, Mapping)):
        # A cell holds one value, so its amounts do not merge with those of a base.
        for cell in member.entries.values():
            if isinstance(cell.value, Mapping):
                cell.value = Replacement(cell.value.entries, cell.value.span)
    # A row that could not be read may be what the rules miss.
    return whole.entries | ({"": lost} if reporter.failed else {})


def _joined(earlier: Entry | None, value: Node, column: Column) -> Node:
    """A sheet may have both `Text` and `Description`."""
    first = earlier and earlier.value
    if column.key.text == "doc" and type(first) is Scalar and type(value) is Scalar:
        return Scalar(f"{first.text}\n{value.text}", first.span, "literal")
    return value


def _add_kinds(layer: Mapping, new: dict[str, Entry]) -> None:
    kinds = layer.get("kinds")
    if not isinstance(kinds, Mapping):
        kinds = Mapping({}, layer.span)
        layer.entries["kinds"] = Entry(Scalar("kinds", layer.span), kinds)
    for name, entry in new.items():
        written = kinds.get(name)
        if isinstance(written, Mapping) and isinstance(entry.value, Mapping):
            entry = Entry(kinds.entries[name].key, Mapping(entry.value.entries | written.entries, written.span))
        kinds.entries[name] = entry
