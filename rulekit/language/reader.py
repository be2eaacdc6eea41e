"""Feed tokens to the LALR parser that Lark makes from grammar.lark."""

from dataclasses import dataclass
from typing import Any, cast

from lark import UnexpectedToken

from rulekit.document.nodes import Scalar
from rulekit.language import tables
from rulekit.language.builder import piece_of, terminal
from rulekit.language.limits import MAX_DEPTH, too_deep
from rulekit.language.narration import text_parts
from rulekit.language.syntax import Expression
from rulekit.language.tokens import Goal, Lexer, Token

# No level of nesting takes this many places on the parser's stack, so a fuller stack is certain to end too deep.
_MAX_STACK = 30 * MAX_DEPTH


@dataclass
class Stuck(Exception):
    """The grammar has no place for `token`."""

    token: Token
    # The tokens before it in its statement, and those of the line before that.
    line: list[Token]
    above: list[Token]
    accepted: set[str]
    lexer: Lexer


def read(scalar: Scalar, goal: Goal, start: int, end: int) -> tuple[Any, int]:
    """The syntax tree of `scalar.text[start:end]` and its depth. Raises `Stuck` or `Problem`."""
    lexer = Lexer(scalar, goal, start, end)
    parser = tables.parser().parse_interactive("", start=goal)
    states = parser.parser_state.state_stack
    line: list[Token] = []
    above: list[Token] = []
    for token in lexer:
        depth = _read_text(scalar, token) if token.kind == "TEXT" and line and line[-1].kind == "SAY" else 0
        before = states.copy()
        try:
            result = parser.feed_token(terminal(token, depth))
        except UnexpectedToken:
            # An LALR parser may reduce before it notices a bad token, and then no longer knows all that would fit.
            states[:] = before
            raise Stuck(token, line, above, parser.accepts(), lexer) from None  # type: ignore[no-untyped-call]
        if len(states) > _MAX_STACK:
            raise too_deep(token.span)
        if token.kind == "NEWLINE":
            line, above = [], line
        elif token.kind not in ("INDENT", "DEDENT"):
            line.append(token)
    piece = piece_of(result)
    return piece.value, piece.depth


def _read_text(scalar: Scalar, token: Token) -> int:
    """Gives a text its parts, and returns the depth of the deepest."""
    depths = [0]

    def parse(start: int, end: int) -> Expression:
        value, depth = read(scalar, "value", start, end)
        depths.append(depth)
        return cast(Expression, value)

    token.value = text_parts(scalar, token.start + 1, token.end - 1, parse)
    return max(depths)
