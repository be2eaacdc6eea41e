"""What to offer, tell and point to at a cursor."""

import os
import re
from dataclasses import replace
from typing import get_args

from rulekit.checks import Checked
from rulekit.diagnostics import Source, Span
from rulekit.document import Files, Mapping, UnknownGame, bundled_games
from rulekit.language import KEYWORDS
from rulekit.lsp.context import Context
from rulekit.lsp.cursor import Cursor, shape_at
from rulekit.lsp.symbols import Symbol, Symbols, node_at
from rulekit.model.data import Visibility

_PHRASES = ("pass", "end turn", "end game", "as each of", "choose secretly", "yield from")
# The words that some keys take, beside any expression.
_WORDS = {"visible": get_args(Visibility), "type": ("bool", "int"), "list": ("bool", "int")}


def completions(symbols: Symbols, source: Source, cursor: Cursor) -> list[Symbol]:
    """The most fitting first."""
    if _in_prose(cursor):
        return []
    if cursor.at_key:
        return [symbol for symbol in _keys(symbols, cursor) if symbol.name not in cursor.siblings]
    if cursor.path == ("extends",):
        return [] if re.search(r"[./-]", cursor.lead) else _games(source.name)
    if cursor.path[:2] == ("turn", "phases") and cursor.path[3:] in (("before",), ("after",)):
        phases = node_at(symbols.document, cursor.path[:2])
        names = phases.entries if isinstance(phases, Mapping) else ()
        return [Symbol(name, "member", "a phase") for name in names if name != cursor.path[2]]
    scope = Context(symbols, source, cursor)
    if scope.after_dot:
        return list({symbol.name: symbol for symbol in scope.members()}.values())
    if cursor.lead.endswith("..") and not cursor.word:
        return []
    words = _WORDS.get(cursor.path[-1], ()) if cursor.path[:1] == ("state",) else ()
    if cursor.path[:1] == ("state",) and len(cursor.path) == 3:
        words = _WORDS["type"]
    named = sorted(
        (symbols.values | scope.locals).values(), key=lambda one: (one.role != "local", one.role == "member")
    )
    return [
        *(Symbol(word, "keyword") for word in words),
        *named,
        *symbols.functions.values(),
        *(Symbol(word, "keyword") for word in (*sorted(KEYWORDS), *_PHRASES)),
    ]


def _in_prose(cursor: Cursor) -> bool:
    """In a comment, a text for people, or a `say` outside its braces."""
    quoted = cursor.lead.rpartition('"')[2]
    in_say = "say " in cursor.lead and cursor.lead.count('"') % 2 == 1 and quoted.count("{") <= quoted.count("}")
    return cursor.in_comment or in_say or bool(cursor.shape and cursor.shape.title == "prose")


def _keys(symbols: Symbols, cursor: Cursor) -> list[Symbol]:
    found: dict[str, Symbol] = {}
    # A variant changes a part of its base by naming it.
    inherited = node_at(symbols.document and symbols.document.base, cursor.path)
    for name, entry in inherited.entries.items() if isinstance(inherited, Mapping) else ():
        found[name] = Symbol(entry.key.text, "key", "in the base game", span=entry.key.span)
    if cursor.path == ("state",):
        found |= {name: replace(one, role="key") for name, one in symbols.values.items() if one.role == "kind"}
    for name, shape in cursor.shape.keys.items() if cursor.shape else ():
        found[name] = Symbol(name, "key", "", shape.description)
    found.pop("$schema", None)
    return list(found.values())


def _games(path: str) -> list[Symbol]:
    folder, own = os.path.split(path)
    nearby = sorted(os.listdir(folder)) if os.path.isdir(folder) else []
    return [
        *(Symbol(name, "file") for name in nearby if re.search(r"(?<!\.test)\.ya?ml$", name) and name != own),
        *(Symbol(name, "file", "a bundled game") for name in bundled_games()),
    ]


def meanings(symbols: Symbols, checked: Checked | None, files: Files, source: Source, cursor: Cursor) -> list[Symbol]:
    """What the name under the cursor is. There are several only where code that does not compile leaves it open."""
    if cursor.in_comment:
        return []
    if cursor.path == ("extends",) and not cursor.at_key:
        return _base(files, source, cursor)
    if not cursor.word:
        return []
    if cursor.at_key:
        return _key(symbols, cursor)
    called = source.text[cursor.end : cursor.end + 1] == "("
    if called and cursor.word == "base" and (replaced := _inherited(symbols, cursor.path)):
        return [Symbol("base", "function", "the code that this replaces in the base game", span=replaced)]
    guessed = [] if _in_prose(cursor) else Context(symbols, source, cursor).find(called)
    for span, (what, declared) in checked.references.items() if checked else ():
        if span.start == cursor.start and span.source.name == source.name:
            # The compiler knows which one is meant. A declaration says more about it, except that of a local.
            same = [one for one in guessed if one.role != "local" and _place(one.span) == _place(declared)]
            return same[:1] or [Symbol(cursor.word, "local", what, span=declared)]
    return guessed


def _place(span: Span | None) -> tuple[str, int] | None:
    return (span.source.name, span.start) if span else None


def _inherited(symbols: Symbols, path: tuple[str, ...]) -> Span | None:
    """Where the base game has this key."""
    owner = node_at(symbols.document and symbols.document.base, path[:-1])
    entry = owner.entries.get(path[-1]) if path and isinstance(owner, Mapping) else None
    return entry.key.span if entry else None


def _key(symbols: Symbols, cursor: Cursor) -> list[Symbol]:
    path = (*cursor.path, cursor.word)
    shape = shape_at(path)
    if not shape:
        return []
    owner = node_at(symbols.document, path[:-1])
    places = (
        [_place(owner.entries[cursor.word].key.span)]
        if isinstance(owner, Mapping) and cursor.word in owner.entries
        else []
    )
    tables = (symbols.values, symbols.functions, *symbols.of_member.values())
    declared = [table[cursor.word] for table in tables if cursor.word in table]
    own = next((one for one in declared if _place(one.span) in places), Symbol(cursor.word, "key"))
    return [replace(own, doc=own.doc or shape.description, span=_inherited(symbols, path) or own.span)]


def _base(files: Files, source: Source, cursor: Cursor) -> list[Symbol]:
    line = cursor.lead + source.text[cursor.start :].partition("\n")[0]
    name = line.partition(":")[2].partition(" #")[0].strip().strip("\"'")
    try:
        path = files.find(name, source.name)
    except UnknownGame:
        return []
    return [Symbol(name, "file", "the base game", span=Span(Source(path, ""), 0, 0))]
