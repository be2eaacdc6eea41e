"""Cut code into the terminals of the grammar.

This is not left to Lark, because names may hold combining marks, several words are keywords in one place only, and
each bad character, bracket or indentation needs an error of its own. Tokens are made on demand, so the first mistake
in the text is the one reported.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal
from unicodedata import normalize

from rulekit.diagnostics import Problem, Span
from rulekit.document.nodes import Scalar
from rulekit.language import characters, syntax, traps
from rulekit.language.limits import MAX_DEPTH, too_deep
from rulekit.language.words import CONSTANTS, KEYWORDS, name_length

# The start rules of the grammar.
Goal = Literal["block", "value", "signature"]

SIGNS = {
    "(": "OPEN",
    ")": "CLOSE",
    "[": "OPEN_SQUARE",
    "]": "CLOSE_SQUARE",
    ",": "COMMA",
    ":": "COLON",
    ".": "DOT",
    "..": "DOTS",
    "@": "AT",
    "->": "ARROW",
    "=": "ASSIGN",
    "+=": "INCREASE",
    "-=": "DECREASE",
    "+": "PLUS",
    "-": "MINUS",
    **dict.fromkeys("*/%", "TIMES"),
    **dict.fromkeys(["==", "!=", "<", "<=", ">", ">="], "COMPARE"),
}
LAYOUT = frozenset({"NEWLINE", "INDENT", "DEDENT", "$END"})
ENDS_VALUE = frozenset({"NAME", "NUMBER", "CONSTANT", "CLOSE", "CLOSE_SQUARE", "CLOSE_CURLY"})
PARTNERS = {"(": ")", "[": "]", "{": "}"}
# Curly brackets hold amounts, and nothing else.
_AMOUNTS = re.compile(r"\{\s*\w+\s*:")

_ANY_SIGN = "|".join(map(re.escape, sorted([*SIGNS, *characters.FOREIGN_SIGNS], key=len, reverse=True)))
_TOKEN = re.compile(
    r"(?P<space>[ \t]+)|(?P<newline>\n)|(?P<comment>#[^\n]*)"
    r"|(?P<number>\.?[0-9]\w*+(?>[.:][0-9]\w*+)*+)"
    r"|(?P<word>[^\x00-\x40\x5b-\x5e\x60\x7b-\x7f][^\x00-\x2f\x3a-\x40\x5b-\x5e\x60\x7b-\x7f]*)"
    r"""|(?P<text>"(?>[^"\\\n]|\\.)*+"|'(?>[^'\\\n]|\\.)*+')"""
    rf"|(?P<sign>{_ANY_SIGN})|(?P<other>.)"
)

# For each soft keyword: the tokens after which it is one, and what must follow it.
_SOFT = {
    "end": ({"NEWLINE", "INDENT", "DEDENT", "COLON"}, re.compile(r"[ \t]+(?:turn|game)\b")),
    "from": ({"YIELD"}, re.compile(r"[ \t]*\(|[ \t]+(?!(?:if|in|not|and|or)\b)(?:[\w\[]|-[^ ])")),
    "each": ({"AS"}, re.compile(r"[ \t]+of\b")),
    "of": ({"EACH"}, re.compile("")),
    "secretly": ({"CHOOSE"}, re.compile(r"[ \t]*:|[ \t]+(?!where\b)\w")),
    "to": ({"TEXT"}, re.compile("")),
    "by": (ENDS_VALUE, re.compile("")),
}


@dataclass(slots=True)
class Token:
    kind: str
    text: str
    # Where it starts and ends in the scalar's text.
    start: int
    end: int
    span: Span
    # What it adds to the syntax tree.
    value: object = None
    # How many brackets are open round it. A bracket is not inside itself.
    level: int = 0


class Lexer:
    """The tokens of `scalar.text[start:end]`. Only in a block do line breaks and indentation count."""

    def __init__(self, scalar: Scalar, goal: Goal, start: int, end: int) -> None:
        self.scalar, self.goal, self.start, self.end = scalar, goal, start, end
        self.brackets: list[Token] = []
        self._indents: list[int] = []
        self._previous = self._token("NEWLINE", start, start)

    def __iter__(self) -> Iterator[Token]:
        for token in self._scan():
            yield token
            self._previous = token

    def _scan(self) -> Iterator[Token]:
        text = self.scalar.text
        at = line_start = self.start
        while found := _TOKEN.match(text, at, self.end):
            start, at = found.span()
            in_statement = self.goal == "block" and not self.brackets
            if found.lastgroup == "newline":
                line_start = at
                if in_statement:
                    yield from self._end_line()
            elif found.lastgroup == "comment":
                self._check_comment(start, at)
            elif found.lastgroup != "space":
                token = self._read(found)
                at = token.end
                if in_statement and self._previous.kind == "NEWLINE":
                    yield from self._indent(line_start, token)
                elif in_statement:
                    self._check_join(token)
                self._match_bracket(token)
                yield token
        if self.brackets:
            raise self.unclosed()
        if self.goal == "block":
            yield from self._end_line()
            yield from (self._after_previous("DEDENT") for _ in self._indents[1:])
        yield self._after_previous("$END")

    def _token(self, kind: str, start: int, end: int) -> Token:
        span = self.scalar.span_of(start, end)
        return Token(kind, self.scalar.text[start:end], start, end, span, level=len(self.brackets))

    def _after_previous(self, kind: str) -> Token:
        last = self._previous
        return Token(kind, "", last.end, last.end, Span(last.span.source, last.span.end, last.span.end))

    def _read(self, found: re.Match[str]) -> Token:
        start, end = found.span()
        if found.lastgroup == "word" and (length := name_length(found.group())):
            return self._word(self._token("NAME", start, start + length))
        if found.lastgroup == "text":
            return self._token("TEXT", start, end)
        if found.lastgroup == "number":
            token = self._token("NUMBER", start, end)
            token.value = syntax.Literal(token.span, characters.number(token.text, token.span))
            return token
        if found.group() == "+" and (number := self._after_plus(start)):
            token = self._token("NUMBER", start, number.end())
            token.value = syntax.Literal(token.span, characters.number(number.group(), token.span))
            return token
        if found.lastgroup == "sign":
            token = self._token(SIGNS.get(found.group(), ""), start, end)
            if not token.kind:
                raise characters.foreign_sign(token.text, token.span)
            if token.kind in ("ASSIGN", "INCREASE", "DECREASE", "COMPARE", "PLUS", "MINUS", "TIMES"):
                token.value = syntax.Name(token.span, token.text)
            return token
        if _AMOUNTS.match(self.scalar.text, start, self.end):
            return self._token("OPEN_CURLY", start, end)
        if found.group() == "}" and any(bracket.text == "{" for bracket in self.brackets):
            return self._token("CLOSE_CURLY", start, end)
        if found.group() in "\"'":
            raise self._open_text(start)
        span = self.scalar.span_of(start, start + 1)
        raise characters.dash_in_range(self.scalar.text, start, span) or characters.odd_character(found[0][0], span)

    def _after_plus(self, at: int) -> re.Match[str] | None:
        """The number in `+1`, where the `+` is its sign. `gold =+1` is more likely a slip for `+=`."""
        before = self._previous
        if before.kind in (*ENDS_VALUE, "AT", "TEXT") or (before.kind == "ASSIGN" and before.end == at):
            return None
        found = _TOKEN.match(self.scalar.text, at + 1, self.end)
        return found if found and found.lastgroup == "number" else None

    def _word(self, token: Token) -> Token:
        word = token.text = normalize("NFC", token.text)
        before = self._previous.kind
        if before != "DOT":
            if word in CONSTANTS:
                token.kind, token.value = "CONSTANT", syntax.Literal(token.span, CONSTANTS[word])
                return token
            if word.lower() in CONSTANTS:
                message = f"`{word}` is written in small letters"
                raise Problem.at(token.span, "E102", message, f"Did you mean `{word.lower()}`?")
            if word in KEYWORDS or self._is_soft_keyword(token):
                token.kind = word.upper()
        token.value = syntax.Name(token.span, word)
        return token

    def _is_soft_keyword(self, token: Token) -> bool:
        if token.text not in _SOFT or self.goal == "signature" or (token.text == "end" and self.goal != "block"):
            return False
        before, after = _SOFT[token.text]
        return self._previous.kind in before and bool(after.match(self.scalar.text, token.end, self.end))

    def _open_text(self, start: int) -> Problem:
        span, quote = self.scalar.span_of(start, start + 1), self.scalar.text[start]
        if self._previous.kind in ENDS_VALUE and self._previous.end == start:
            return characters.odd_character(quote, span)
        if trap := traps.cut_by_comment(self.scalar) or traps.split_at_comma(self.scalar, span):
            return trap
        rest = self.scalar.text[start : self.end].partition("\n")[0]
        if (curly := max(map(rest.rfind, "“”" if quote == '"' else "‘’"))) >= 0:
            return characters.odd_character(rest[curly], self.scalar.span_of(start + curly, start + curly + 1))
        return Problem.at(span, "E112", "this text is never closed", f"End it with `{quote}` on the same line.")

    # Lines

    def _end_line(self) -> Iterator[Token]:
        if self._previous.kind != "NEWLINE":
            yield self._after_previous("NEWLINE")

    def _indent(self, line_start: int, first: Token) -> Iterator[Token]:
        if (tab := self.scalar.text.find("\t", line_start, first.start)) >= 0:
            raise characters.odd_space("\t", self.scalar.span_of(tab, tab + 1))
        width, indents = first.start - line_start, self._indents
        if not indents:
            indents.append(width)
        elif width > indents[-1]:
            indents.append(width)
            if len(indents) > MAX_DEPTH + 1:
                raise too_deep(first.span)
            yield Token("INDENT", "", first.start, first.start, first.span)
        elif width not in indents:
            raise Problem.at(
                first.span,
                "E106",
                "this line does not line up with any line above it",
                "Indent it exactly as far as the other lines of its block.",
            )
        while width < indents[-1]:
            indents.pop()
            yield Token("DEDENT", "", first.start, first.start, first.span)

    def starts_joined_line(self, before: Token, token: Token) -> bool:
        """Whether a line break stood between two tokens until YAML took it out."""
        return token.start > before.end and traps.hides_line_break(self.scalar, before.end - 1, token.start + 1)

    def _check_join(self, token: Token) -> None:
        """Refuses two statements that would pass for one, such as `return` and the call on the next line."""
        before = self._previous
        is_sign = token.kind == "MINUS" and self.scalar.text[token.end : token.end + 1] != " "
        starts_value = is_sign or token.kind in ("OPEN", "OPEN_SQUARE")
        misleads = before.kind == "RETURN" or (before.kind in ENDS_VALUE and starts_value)
        if misleads and self.starts_joined_line(before, token):
            raise traps.joined_lines(self.scalar, token.span)

    def _check_comment(self, start: int, end: int) -> None:
        """Refuses a comment that has swallowed the next line of code."""
        if traps.hides_line_break(self.scalar, start, end):
            span = self.scalar.span_of(start, end)
            if swallowed := re.search(r"\n *([^#\s]\w*)", span.text):
                first, last = swallowed.span(1)
                raise traps.joined_lines(self.scalar, Span(span.source, span.start + first, span.start + last))

    # Brackets

    def _match_bracket(self, token: Token) -> None:
        if token.kind in ("OPEN", "OPEN_SQUARE", "OPEN_CURLY"):
            self.brackets.append(token)
            if len(self.brackets) > MAX_DEPTH:
                raise too_deep(token.span)
        elif token.kind in ("CLOSE", "CLOSE_SQUARE", "CLOSE_CURLY"):
            if not self.brackets:
                message, hint = f"this `{token.text}` closes nothing", "Remove it, or add the opening bracket."
                raise Problem.at(token.span, "E105", message, hint)
            opening = self.brackets.pop()
            token.level -= 1
            if (partner := PARTNERS[opening.text]) != token.text:
                raise Problem.at(
                    token.span,
                    "E105",
                    f"this `{token.text}` does not match the `{opening.text}` before it",
                    f"Close the `{opening.text}` with `{partner}` first.",
                    ("opened here", opening.span),
                )

    def unclosed(self) -> Problem:
        opening = self.brackets[-1]
        return traps.split_at_comma(self.scalar, self.brackets[0].span) or Problem.at(
            opening.span,
            "E105",
            f"this `{opening.text}` is never closed",
            f"Add `{PARTNERS[opening.text]}` where it ends.",
        )
