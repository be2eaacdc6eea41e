"""What names mean at a cursor, judged from the text alone, because a line that is being typed does not compile."""

import re
from dataclasses import replace
from unicodedata import normalize

from rulekit.diagnostics import Source, Span
from rulekit.lsp.cursor import Cursor
from rulekit.lsp.symbols import Symbol, Symbols

_NAME = r"[^\W\d]\w*"
# `let x = ...`, and `x in ...` in a loop or among the arguments of an action.
_BINDING = re.compile(rf"\blet +({_NAME}) *= *|(?:\bfor +|[(,] *)({_NAME}) +in +")
_PARAMETER = re.compile(rf"[(,] *({_NAME})(?: +({_NAME}))?")
_STEP = re.compile(rf"\.({_NAME})|[(\[]")
_GIVE_SPACES = ("ahead", "neighbours", "step", "ray", "lines", "reachable")
_GIVE_THEIR_ITEMS = (
    "top",
    "first",
    "best",
    "sorted",
    "distinct",
    "subsets",
    "random",
    "draw",
    "discard",
    "play",
    "move",
)
_DEEPEST = 12


class Scope:
    def __init__(self, symbols: Symbols, source: Source, cursor: Cursor) -> None:
        self.symbols, self.cursor = symbols, cursor
        self.locals: dict[str, Symbol] = {}
        # For a local, the code that gives its value.
        self._sources: dict[str, str] = {}
        text, start = source.text, cursor.scope
        # A comprehension names its variable after using it, so the rest of the line counts too.
        end = text.find("\n", cursor.end) % (len(text) + 1)
        if cursor.path[:1] == ("functions",):
            for found in _PARAMETER.finditer(text, start, max(text.find(":", start, end), start)):
                self._add(source, found, 1, found[2] or "")
        elif cursor.path[:1] in (("kinds",), ("dice",), ("boards",), ("decks",), ("state",)):
            self.locals["self"] = Symbol("self", "local", "the member that this belongs to", kind=self._own_kind())
        for found in _BINDING.finditer(text, start, end):
            self._add(source, found, 1 if found[1] else 2, text[found.end() : end].partition("\n")[0])

    def _add(self, source: Source, found: re.Match[str], group: int, code: str) -> None:
        name = normalize("NFC", found[group])
        self.locals[name] = Symbol(name, "local", "a local", span=Span(source, *found.span(group)))
        self._sources[name] = code

    def _own_kind(self) -> str | None:
        section, name, *rest = (*self.cursor.path, "")
        if section == "boards":
            return "Space" if {"spaces", "each"} & set(rest) else None if "parts" in rest else "Board"
        owner = self.symbols.values.get(name)
        return owner.kind if owner else None

    @property
    def after_dot(self) -> bool:
        return self.cursor.lead.endswith(".") and not self.cursor.lead.endswith("..")

    def members(self) -> list[Symbol]:
        """What can follow the dot before the cursor. If the owner's kind cannot be told, what any kind has."""
        owner, symbols = _last_operand(self.cursor.lead[:-1]), self.symbols
        # Inside a part of a board, the name of a part means one copy of it and not the kind.
        in_part = self.cursor.path[:1] == ("boards",) and "parts" in self.cursor.path
        if owner not in self.locals and not in_part and (named := symbols.of_name.get(owner)):
            is_deck = "in_play" in named
            return [symbol for symbol in named.values() if not (is_deck and symbol.role == "member")]
        if kind := self._kind_of(owner, 0):
            return list(symbols.of_member.get(kind, {}).values())
        if not owner or owner[0].isdigit():
            return []
        return [symbol for owned in symbols.of_member.values() for symbol in owned.values()]

    def find(self, called: bool) -> list[Symbol]:
        """What the name under the cursor may mean."""
        word, symbols = self.cursor.word, self.symbols
        if self.after_dot:
            return [symbol for symbol in self.members() if symbol.name == word]
        tables = [symbols.functions] if called else [self.locals, symbols.values]
        found = [table[word] for table in tables if word in table][:1]
        if found and found[0].role == "local" and (kind := self._kind_of(word, 0)):
            return [replace(found[0], what=f"a member of `{kind}`, or a list of them")]
        return found

    def _kind_of(self, code: str, depth: int) -> str | None:
        """The kind of the first operand in some code, or of its items."""
        code = normalize("NFC", code).lstrip("[( ")
        if depth > _DEEPEST or not (root := re.match(_NAME, code)):
            return None
        name, at, symbols = root[0], root.end(), self.symbols
        if code[at : at + 1] == "(":
            inside, at = code[at + 1 :], _closed(code, at)
            kind = self._result(name, inside, depth + 1)
        elif name in self._sources:
            kind = self._kind_of(self._sources[name], depth + 1)
            # A loop over a board gives its spaces.
            source = symbols.values.get(re.split(r"[\s):\]]", self._sources[name])[0])
            kind = "Space" if source and source.role == "member" and kind == "Board" else kind
        else:
            symbol = self.locals.get(name) or symbols.values.get(name)
            kind = symbol.kind if symbol else None
        named = symbols.of_name.get(name, {})
        while step := _STEP.match(code, at):
            if step[1]:
                symbol = named.get(step[1]) or symbols.of_member.get(kind or "", {}).get(step[1])
                kind, at = symbol.kind if symbol else None, step.end()
            else:
                kind, at = "Space" if kind == "Board" else kind, _closed(code, at)
            named = {}
        return kind

    def _result(self, name: str, arguments: str, depth: int) -> str | None:
        function = self.symbols.functions.get(name)
        if function and function.span:
            return function.kind if function.kind in self.symbols.of_member else None
        if name in _GIVE_THEIR_ITEMS:
            return self._kind_of(arguments, depth)
        return "Space" if name in _GIVE_SPACES else None


def _closed(code: str, opening: int) -> int:
    """The place after the bracket that closes this one."""
    depth = 0
    for at in range(opening, len(code)):
        depth += (code[at] in "([") - (code[at] in ")]")
        if not depth:
            return at + 1
    return len(code)


def _last_operand(code: str) -> str:
    """`first(me.hand).suit` from `if x == first(me.hand).suit`."""
    depth, at = 0, len(code)
    while at and (depth or not code.endswith("..", 0, at)):
        character = code[at - 1]
        depth += (character in ")]") - (character in "([")
        if depth < 0 or not (depth or character in ".([" or f"_{character}".isidentifier()):
            break
        at -= 1
    return code[at:]
