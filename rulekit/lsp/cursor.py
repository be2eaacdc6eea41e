"""Where a cursor stands in a file. It goes by indentation and brackets, since a half-typed file may not parse."""

import re
from dataclasses import dataclass, field, replace
from unicodedata import normalize

from rulekit.document.schema import Shape, game_shape
from rulekit.language.words import name_length

# A key. That of a function or an ability has parameters, and perhaps a result.
_KEY = re.compile(
    r"""(?:- +)?["']?((?:before |after |modify )?[^\s#:,(){}\[\]"']+)((?: *\([^#:]*\)[^#:]*)?)["']? *:(?: +|$)"""
)
_BLOCK = re.compile(r"[|>][-+0-9]* *(#.*)?$")
_FLOW = re.compile(r'"[^"]*"?|\w+(?: *:(?=\s))?|\S')
_COMMENT = re.compile(r"(?:^|\s)#.*")


@dataclass(frozen=True)
class Cursor:
    # The keys that lead here. At a key, they lead to the map that holds it.
    path: tuple[str, ...]
    at_key: bool
    # The name under the cursor, which may be empty, and where it starts and ends.
    word: str
    start: int
    end: int
    # The line up to the name. And where the value starts, with the key of a function, for finding locals.
    lead: str
    scope: int
    in_comment: bool
    # At a key: the other keys of its map, as far as they can be told.
    siblings: frozenset[str] = frozenset()

    @property
    def shape(self) -> Shape | None:
        return shape_at(self.path)


def shape_at(path: tuple[str, ...]) -> Shape | None:
    shape: Shape | None = game_shape()
    for key in path:
        shape = shape and shape.under(key)
    return shape


def locate(text: str, offset: int) -> Cursor:
    start, end = _word(text, offset)
    line_start = text.rfind("\n", 0, start) + 1
    lead, word = text[line_start:start], normalize("NFC", text[start:end])
    in_comment = bool(_COMMENT.search(re.sub(r'"[^"]*"?', "", lead)))
    cursor = Cursor((), False, word, start, end, lead, line_start, in_comment)
    for at, line in [*_parents(text, line_start, _indent(lead)), (line_start, lead)]:
        key = _KEY.match(line, _indent(line))
        if not key:
            if line.strip():
                return _inline(text[at + _indent(line) : start], cursor)
            continue
        path, rest = (*cursor.path, normalize("NFC", key[1])), line[key.end() :]
        # The key of a function names its parameters, so its scope starts there and not at a `do` below.
        cursor = replace(cursor, path=path, scope=cursor.scope if path[0] == "functions" and path[2:] else at)
        if _BLOCK.match(rest):
            return cursor
        if at == line_start or _COMMENT.sub("", rest).strip():
            return _inline(text[at + key.end() : start], cursor)
    if cursor.shape and not cursor.shape.allows(dict):
        return cursor
    return replace(cursor, at_key=True, siblings=_siblings(text, line_start, len(lead)))


def _word(text: str, offset: int) -> tuple[int, int]:
    start = offset
    while start and name_length(f"é{text[start - 1]}") == 2:
        start -= 1
    while start < offset and not text[start].isidentifier():
        start += 1
    return start, max(start + name_length(text[start : offset + 200]), offset)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


def _line(text: str, start: int) -> str:
    end = text.find("\n", start)
    return text[start:] if end < 0 else text[start:end]


def _is_content(line: str) -> bool:
    return line.strip()[:1] not in ("", "#")


def _parents(text: str, line_start: int, indent: int) -> list[tuple[int, str]]:
    """The lines that this one is indented under, outermost first, each with its offset."""
    found = []
    while line_start and indent:
        line_start = text.rfind("\n", 0, line_start - 1) + 1
        line = _line(text, line_start)
        if _is_content(line) and _indent(line) < indent:
            found.append((line_start, line))
            indent = _indent(line)
    return found[::-1]


def _siblings(text: str, line_start: int, indent: int) -> frozenset[str]:
    found = set()
    for lines in (text[:line_start].split("\n")[::-1], text[line_start:].split("\n")[1:]):
        for line in filter(_is_content, lines):
            if _indent(line) < indent:
                break
            if _indent(line) == indent and (key := _KEY.match(line, indent)):
                found.add(key[1])
    return frozenset(found)


@dataclass
class _Bracket:
    is_map: bool
    keys: list[str] = field(default_factory=list)
    # In a map, the key whose value is being written.
    key: str | None = None


def _inline(written: str, cursor: Cursor) -> Cursor:
    """Follows `{key: value, ...}` through what is written of a value."""
    opened: list[_Bracket] = []
    for token in _FLOW.findall(_COMMENT.sub("", written)):
        if token in ("{", "[", "("):
            opened.append(_Bracket(token == "{"))
        elif not opened:
            break
        elif token in ("}", "]", ")"):
            opened.pop()
        elif token == ",":
            opened[-1].key = None
        elif opened[-1].is_map and not opened[-1].key and token.endswith(":"):
            opened[-1].key = token.rstrip(" :")
            opened[-1].keys.append(token.rstrip(" :"))
    cursor = replace(cursor, path=(*cursor.path, *(bracket.key for bracket in opened if bracket.key)))
    if opened and opened[-1].is_map and not opened[-1].key:
        return replace(cursor, at_key=True, siblings=frozenset(opened[-1].keys))
    return cursor
