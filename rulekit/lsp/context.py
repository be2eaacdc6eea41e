"""What names mean at a cursor. The line that is being typed is completed until it parses, and then resolved."""

import re
from collections.abc import Iterator

from rulekit.compiler.builtins import BUILT_INS
from rulekit.compiler.resolve import Resolved, types
from rulekit.compiler.resolve.inference import Instance
from rulekit.compiler.resolve.references import describe
from rulekit.compiler.resolve.tree import Given
from rulekit.diagnostics import Problem, Source, Span
from rulekit.document import Scalar
from rulekit.ir.types import Kind
from rulekit.language import parse_block, syntax
from rulekit.language.outline import outline
from rulekit.lsp.cursor import Cursor
from rulekit.lsp.symbols import Symbol, Symbols
from rulekit.model.data import Code, Model

# Code is parsed as it stands in the file, under this line, so its indentation and its offsets stay as they are.
_HEAD = "if true:\n"
_CLOSING = {"(": ")", "[": "]", "{": "}", '"': '"'}


class Context:
    def __init__(self, symbols: Symbols, source: Source, cursor: Cursor) -> None:
        self.symbols, self.cursor = symbols, cursor
        self.locals: dict[str, Symbol] = {}
        # What stands before the dot, if the cursor is after one and the code could be read.
        self._owner: syntax.Expression | None = None
        self._instance: Instance | None = None
        if symbols.model and (parsed := _parsed(source.text, cursor)):
            self._resolve(symbols.model, source, *parsed)

    def _resolve(self, model: Model, source: Source, body: syntax.Block, shift: int) -> None:
        path, about = self.cursor.path, self.cursor.start - shift
        names = path[1:] if path[:1] == ("boards",) else ()
        part = next((copy for copy in model.parts[::-1] if copy.member.kind.name in names), None)
        resolved, code = Resolved(model, BUILT_INS), Code(body, body[0].span, "", part=part)
        given = dict(self._given(resolved))
        resolved.piece(code, {one.name: one for one in given})
        self._instance = instance = resolved.instance(code, {one.name: type for one, type in given.items()})
        found = outline(body, about)
        self._owner = next((node.owner for node in found.attributes if node.name.span.start == about), None)
        for one, type in given.items():
            self.locals[one.name] = Symbol(one.name, "local", describe(type), span=one.span)
        for name in (*found.in_reach, *(name for name in found.locals if name.span.start == about)):
            declared = found.locals[name].span
            what = describe(instance.types.get(name) if instance else None)
            span = Span(source, declared.start + shift, declared.end + shift)
            self.locals[name.text] = Symbol(name.text, "local", what, span=span)

    def _given(self, resolved: Resolved) -> Iterator[tuple[Given, types.Type]]:
        model, (section, name, *rest) = resolved.model, (*self.cursor.path, "", "")
        if section == "functions" and (function := model.functions.get(name)) and function.signature:
            for parameter in function.signature.parameters:
                yield Given(parameter.name.text, parameter.name.span), resolved.declared(parameter.type)
        elif code := _attribute_code(model, self.cursor):
            piece = resolved.piece(code)
            typed = next(iter(resolved.instances.get(piece, ())), None)
            yield from ((one, typed.arguments.get(name) if typed else None) for name, one in piece.given.items())
        elif section in ("kinds", "dice", "boards", "decks", "state"):
            kind = model.die if section == "dice" else model.kinds.get(name)
            if section == "boards":
                kind = model.space if {"spaces", "each"} & set(rest) else None if "parts" in rest else model.board
            yield Given("self", None), kind

    @property
    def after_dot(self) -> bool:
        return self.cursor.lead.endswith(".") and not self.cursor.lead.endswith("..")

    def members(self) -> list[Symbol]:
        """What can follow the dot before the cursor. If the owner's kind cannot be told, what any kind has."""
        symbols, owner, instance = self.symbols, self._owner, self._instance
        if re.search(r"(?<![\w)\]])[0-9]*\.$", self.cursor.lead):
            return []
        if symbols.model and owner and instance:
            type = instance.types.get(owner)
            if isinstance(kind := types.scalar(symbols.model, type), Kind):
                return list(symbols.of_member.get(kind.name, {}).values())
            is_global = isinstance(owner, syntax.Name) and owner.text not in self.locals
            if is_global and (named := symbols.of_name.get(owner.span.text)):
                return [symbol for symbol in named.values() if not ("in_play" in named and symbol.role == "member")]
        return [symbol for owned in symbols.of_member.values() for symbol in owned.values()]

    def find(self, called: bool) -> list[Symbol]:
        """What the name under the cursor may mean."""
        word, symbols = self.cursor.word, self.symbols
        if self.after_dot:
            return [symbol for symbol in self.members() if symbol.name == word]
        tables = [symbols.functions] if called else [self.locals, symbols.values]
        return [table[word] for table in tables if word in table][:1]


def _attribute_code(model: Model, cursor: Cursor) -> Code | None:
    """The ability, or the attribute with parameters, that the cursor stands in."""
    name = cursor.path[-1] if cursor.path else ""
    values = (value for own in model.attributes.values() if name in own for value in own[name].values.values())
    codes = [code for code in values if isinstance(code, Code) and (code.parameters or " " in name)]
    return next((code for code in codes if cursor.scope <= code.span.start <= cursor.start), None)


def _parsed(text: str, cursor: Cursor) -> tuple[syntax.Block, int] | None:
    """The code up to the end of the cursor's line, and what to add to its offsets to get those of the file."""
    line = cursor.start - len(cursor.lead)
    key = re.compile(rf"""(?<!\w){re.escape(cursor.path[-1]) if cursor.path else ""}(\([^#:]*\)[^#:]*)?["']? *: *""")
    keys = list(key.finditer(text, cursor.scope, cursor.start))
    header = next((found for found in keys if text.startswith(("|", ">"), found.end())), None)
    if header:
        starts = [text.find("\n", header.end()) + 1, line]
    else:
        starts = [keys[-1].end()] if keys and keys[-1].end() >= line else [line]
    rest = text[cursor.end :].partition("\n")[0]
    for start in starts:
        lead = _HEAD + " " * (not text.startswith(" ", start))
        typed = text[start : cursor.end] + ("" if cursor.word else "_")
        for ending in _endings(typed.rpartition("\n")[2], rest):
            snippet = lead + typed + ending + "\n"
            try:
                return parse_block(Scalar(snippet, Span(Source("", snippet), 0, len(snippet)), "literal")), start - len(
                    lead
                )
            except Problem:
                continue
    return None


def _endings(typed: str, rest: str) -> Iterator[str]:
    """A comprehension names its variable after using it, so the rest of the line is tried first."""
    for kept in dict.fromkeys([rest, rest.rstrip("}"), ""]):
        opened: list[str] = []
        for character in typed + kept:
            if opened and character == opened[-1]:
                opened.pop()
            elif character in _CLOSING:
                opened.append(_CLOSING[character])
        yield from (kept + "".join(opened[::-1]) + more for more in ("", " pass", ": pass", " else 0"))
