"""A view, laid out to be read at a glance: grids as grids, a table of the players, and a line for each other thing.

It reads nothing of the position but the seat's sight and open scores, so it can show no secret.
"""

from collections import defaultdict
from collections.abc import Sequence
from textwrap import wrap

from rich.cells import cell_len

from rulekit.engine.access import machine_of, rules_of, sight_of
from rulekit.engine.phrases import counted, runs
from rulekit.engine.rules import Rules
from rulekit.engine.state import State
from rulekit.engine.views import Entry, Seen, as_text
from rulekit.ir.program import Slots
from rulekit.ir.types import Bool
from rulekit.model.data import Board
from rulekit.present.scores import scores

# More cards of a pile than this are left out, and so are the zeros among more numbers.
_MOST_CARDS, _MOST_NUMBERS = 4, 8


def lay_out(state: State, seat: int | None, width: int = 100) -> list[str]:
    rules, sight = rules_of(state), sight_of(state, seat)
    model = rules.model
    variables = {slots: sight.entries(slots) for slots in rules.program.variables}
    grids = [board for board in model.boards if board.cells]
    drawn = {space for board in grids for space in board.cells.values()}
    marks = _marks(rules, variables)
    blocks = [_grid(rules, board, marks) for board in grids] + [_players(rules, variables, seat), _scores(state, seat)]
    lines, simple = [], []
    for slots, entries in variables.items():
        entries = [entry for entry in entries if entry.stored is not None]
        if slots.owner and slots.owner.of and slots.name in ("zone", "owner"):
            continue
        if slots.shape != "value":
            own = slots.owner is model.player and len(slots.axes) == 1
            lines += [f"{entry.name}: {text}" for entry in entries if (text := _items(slots, entry.value, own))]
        elif not slots.axes:
            simple += [f"{entry.name}={as_text(entry.value)}" for entry in entries if entry.value is not None]
        elif slots.owner is model.player:
            lines += _switches(slots, entries)
        else:
            on_grid = drawn if slots.owner is model.space and len(slots.axes) == 1 else ()
            lines += _values(slots, [entry for entry in entries if entry.owner not in on_grid])
    simple = [text for text in simple if not text.startswith("current_player=")]
    lines.append("  ".join(simple))
    if named := [f"{name}={as_text(held.value)}" for name, held in sight.named().items()]:
        lines.append(f"In the rule under way: {'  '.join(named)}")
    blocks.append([part for line in lines for part in wrapped(line, width)])
    return [line for block in blocks if block for line in ("", *block)][1:]


def wrapped(line: str, width: int) -> list[str]:
    return wrap(line, width, subsequent_indent="    ", break_long_words=False, break_on_hyphens=False)


def columns(rows: Sequence[Sequence[str]], gap: int = 2) -> list[str]:
    """Rows of equal length, with their cells under each other."""
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    return [
        "".join(cell + " " * (width + gap - cell_len(cell)) for cell, width in zip(row, widths, strict=True)).rstrip()
        for row in rows
    ]


def in_columns(cells: Sequence[str], width: int) -> list[str]:
    """A menu that runs down as many columns as fit."""
    across = max(width // (max(map(len, cells)) + 2), 1)
    down = max(-(-len(cells) // across), min(len(cells), 4))
    padded = [*cells, *[""] * (-len(cells) % down)]
    return columns([padded[row::down] for row in range(down)])


def _owner(entry: Entry) -> str:
    return entry.variable.owner.members[entry.owner - 1] if entry.variable.owner else ""


def _marks(rules: Rules, variables: dict[Slots, list[Entry]]) -> dict[int, list[str]]:
    """By space: its own values that are set, and the pieces that stand on it."""
    marks, space = defaultdict(list), rules.model.space
    places = [slots for slots in variables if slots.type is space and slots.owner is not space]
    for slots, entries in variables.items():
        for entry in entries if slots.shape == "value" else ():
            if slots.owner is space and not entry.indices and entry.value:
                marks[entry.owner].append(slots.name if entry.value is True else as_text(entry.value))
            elif slots in places and entry.value:
                alone = not entry.indices and sum(other.owner is slots.owner for other in places) == 1
                marks[entry.items[0]].append((alone and _owner(entry)) or entry.name)
    return marks


def _grid(rules: Rules, board: Board, marks: dict[int, list[str]]) -> list[str]:
    space, prefix = rules.model.space, f"{board.member.name}_"
    names = {place: space.members[number - 1] for place, number in board.cells.items()}
    cells = {place: "+".join(marks.get(number, ())) for place, number in board.cells.items()}
    xs, ys = sorted({x for x, _ in cells}), sorted({y for _, y in cells}, reverse=True)
    title = [board.member.name] if sum(bool(other.cells) for other in rules.model.boards) > 1 else []
    if board.shape == "hex":
        cells = {place: f"{names[place].removeprefix(prefix)}:{text}".rstrip(":") for place, text in cells.items()}
        half, left = max(map(cell_len, cells.values())) // 2 + 1, min(2 * x + y for x, y in cells)
        lines = []
        for y in ys:
            line = ""
            for x in (x for x in xs if (x, y) in cells):
                middle = (2 * x + y - left + 1) * half
                line += " " * (middle - cell_len(cells[x, y]) // 2 - cell_len(line)) + cells[x, y]
            lines.append(line)
        return title + lines
    # Columns are called as the actions call them: by the letter in a space's name, or else by number.
    by_name = any(argument.type is space for verb in rules.program.verbs for argument in verb.arguments)
    foot = [names[x, ys[-1]].removeprefix(prefix).rstrip("0123456789") if by_name else str(x) for x in xs]
    width = max(2, *map(cell_len, cells.values()))
    rows = [[str(y), *((cells[x, y] or ".").ljust(width) for x in xs)] for y in ys]
    return title + columns([*rows, ["", *foot]])


def _players(rules: Rules, variables: dict[Slots, list[Entry]], seat: int | None) -> list[str]:
    """A row for each variable of the players, and for the size of each of their zones."""
    player = rules.model.player
    rows = [["", *(name + " (you)" * (place == seat) for place, name in enumerate(player.members))]]
    for slots, entries in variables.items():
        each = len(entries) // len(player.members)
        for row in (entries[start::each] for start in range(each)) if slots.owner is player else ():
            values, index = [entry.value for entry in row], ", ".join(row[0].words)
            always = each <= _MOST_NUMBERS and any(type(value) is int for value in values)
            if slots.shape == "list" or (index and (slots.shape != "value" or isinstance(slots.type, Bool))):
                continue
            if always or any(values):
                rows.append([f"{slots.name}[{index}]" if index else slots.name, *map(_cell, row)])
    return columns(rows, gap=3) if len(rows) > 1 else []


def _scores(state: State, seat: int | None) -> list[str]:
    rules = rules_of(state)
    found = scores(rules, machine_of(state), discreet=seat is not None)
    rows = [[name, *("-" if value is None else str(value) for value in values)] for name, values in found.items()]
    return columns([["Score", *rules.model.player.members], *rows], gap=3) if rows else []


def _cell(entry: Entry) -> str:
    if isinstance(entry.value, tuple):
        return str(entry.value[0]) if len(entry.value) == 1 and entry.value[0] else _count(len(entry.value))
    if not entry.seen:
        return "?"
    return "-" if entry.value is None or entry.value is False else "yes" if entry.value is True else str(entry.value)


def _count(cards: int) -> str:
    return counted(cards, "card") if cards else "-"


def _items(slots: Slots, items: Seen, tabled: bool) -> str:
    """A list or a zone, or nothing if there is nothing to say. The size of a `tabled` one is shown elsewhere."""
    assert isinstance(items, tuple)
    if slots.shape == "list":
        return " ".join(map(as_text, items))
    if not any(items):
        return "" if tabled or not items else _count(len(items))
    if tabled and len(items) == 1:
        return ""
    cards = runs(str(card or "?") for card in items)
    if slots.shape == "pile" and len(cards) > _MOST_CARDS:
        return f"{', '.join(cards[:_MOST_CARDS])}, ... ({len(items)} cards, top first)"
    return ", ".join(cards) + " (top first)" * (slots.shape == "pile" and len(cards) > 1)


def _switches(slots: Slots, entries: list[Entry]) -> list[str]:
    """For a player's true/false variable with a `per`, where it is true."""
    true = defaultdict(list)
    for entry in entries:
        if entry.indices and entry.value is True:
            true[_owner(entry)].append(",".join(entry.words))
    return [f"{owner}.{slots.name}: {' '.join(indices)}" for owner, indices in true.items()]


def _values(slots: Slots, entries: list[Entry]) -> list[str]:
    texts = []
    for entry in entries:
        key = ",".join(filter(None, (_owner(entry), *entry.words)))
        if entry.value or (type(entry.value) is int and len(entries) <= _MOST_NUMBERS):
            texts.append(key if entry.value is True else f"{key}={as_text(entry.value)}")
    return [f"{slots.name}: {' '.join(texts)}"] if texts else []
