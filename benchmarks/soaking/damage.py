"""Ways to damage texts, bytes, JSON, the rows of a sheet and zips. `chance` is a `random.Random`."""

import io
import re
import zipfile

from rulekit.compiler.builtins import BUILT_INS
from rulekit.compiler.resolve import BUILT_IN_VALUES
from rulekit.language import KEYWORDS

PIECES = [
    *"[]{}():,.-+*/%=<>?!&|'\"#@\\\t\n \xa0é🎲",
    ": ",
    "- ",
    "\n  ",
    "..",
    "null",
    "&a ",
    "*a",
    "base()",
    " if ",
    "[0]",
]
NUMBERS = ["0", "1", "-1", "2", "31", "100", "40000", "2147483647", "-2147483648", "010", "1.5", "none", "true", "[]"]
WORDS = sorted({*KEYWORDS, *BUILT_INS, *BUILT_IN_VALUES, "Player", "Space", "self", "int", "bool"})
VALUE = r"\b[a-z_]\w*(?:\.\w+)*(?:\([^()\n]*\))?"
ODD_VALUES = [None, True, -1, 0, 2, 31, 10**30, 1.5, 1e308, float("nan"), "", "p1", "\x1b[2J", "\ud800", [], {}, [[]]]
ODD_CELLS = [
    *NUMBERS,
    *("", " ", "-", "x", "yes", "3.0", "1,000", "50%", "#REF!", "=A1", "1/2", "2-4", "Name", "Total", "# note", "a, b"),
    *("2 wood", "wood: x", "me.gold +=", "if", "if true:\n  pass", '"', "'", "🎲", "é" * 300, "\x00", "{", "null"),
]


def replace_one(pattern, choices, text, chance):
    found = list(re.finditer(pattern, text))
    if not found:
        return text
    target = chance.choice(found)
    return text[: target.start()] + chance.choice(choices or [each[0] for each in found]) + text[target.end() :]


def change_characters(text, chance):
    at = chance.randrange(len(text) + 1)
    return text[:at] + chance.choice([*PIECES, ""]) + text[at + chance.choice([0, 0, 1, 8]) :]


def change_lines(text, chance):
    lines = text.split("\n")
    at, other = chance.randrange(len(lines)), chance.choice(lines)
    own = lines[at]
    copied = own[: len(own) - len(own.lstrip())] + other.lstrip()
    lines[at : at + 1] = chance.choice([[], [], [own, own], [copied], [copied, own], ["  " + own], [own[2:]]])
    return "\n".join(lines)


TEXT_CHANGES = [
    change_characters,
    change_lines,
    change_lines,
    lambda text, chance: replace_one(r"\b[^\W\d]\w*\b(?!:)", None, text, chance),
    lambda text, chance: replace_one(r"\b[^\W\d]\w*", WORDS, text, chance),
    lambda text, chance: replace_one(rf"(?<=[ (\[]){VALUE}(?![:\w])", None, text, chance),
    lambda text, chance: replace_one(r"\b\d+\b", NUMBERS, text, chance),
    lambda text, chance: replace_one(r" (?:[-+*/%<>]|[-+=!<>]?=|and|or|in) ", None, text, chance),
]


def damaged_text(text, chance):
    for _ in range(chance.choice([1, 1, 2, 3])):
        text = chance.choice(TEXT_CHANGES)(text, chance)
    return text


def damaged_bytes(content, chance):
    at = chance.randrange(len(content) + 1)
    noise = chance.randbytes(chance.choice([1, 1, 4]))
    return content[:at] + chance.choice(
        [b"", noise + content[at:], noise + content[at + len(noise) :], content[at + chance.randint(1, 40) :]]
    )


def damaged_json(value, chance):
    """One value somewhere inside is changed, lost, doubled or moved."""
    if isinstance(value, dict) and value and chance.random() < 0.95:
        key = chance.choice(list(value))
        if chance.random() < 0.1:
            return {name: item for name, item in value.items() if name != key}
        return {**value, key: damaged_json(value[key], chance)}
    if isinstance(value, list) and value and chance.random() < 0.95:
        at = chance.randrange(len(value))
        changed = [damaged_json(value[at], chance)]
        return value[:at] + chance.choice([changed, changed, [], [chance.choice(value), value[at]]]) + value[at + 1 :]
    if isinstance(value, str) and chance.random() < 0.7:
        return damaged_text(value, chance)
    if isinstance(value, dict) and chance.random() < 0.5:
        return {chance.choice(["target", "players", "a.b", "", "turn"]): chance.choice(ODD_VALUES)}
    return chance.choice(ODD_VALUES)


def damaged_rows(rows, chance):
    rows = [list(row) for row in rows]
    for _ in range(chance.choice([1, 2, 3])):
        row, other = chance.choice(rows), chance.choice(rows)
        at, way = chance.randrange(len(row)), chance.random()
        if way < 0.5:
            row[at] = chance.choice(ODD_CELLS)
        elif way < 0.65:
            row[at] = chance.choice(other)
        elif way < 0.85:
            row[at] = damaged_text(row[at], chance)
        elif way < 0.95:
            rows.insert(chance.randrange(len(rows) + 1), chance.choice([list(row), [""] * len(row), row[: at + 1]]))
        else:
            row.insert(at, chance.choice(other))
    return rows


def damaged_archive(content, chance, change):
    """A sound zip, one of whose members has gone through `change` or is missing."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    name = chance.choice(list(members))
    members[name] = change(name, members[name]) if chance.random() < 0.95 else None
    with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
        for name, member in members.items():
            if member is not None:
                archive.writestr(name, member)
    return out.getvalue()
