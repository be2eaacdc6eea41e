"""Find the word behind a syntax error by trying others in its place.

The parser often gets stuck some way after the slip: in `chose lay(card in hand)` it stumbles over `lay`. A word is
blamed only if the whole line parses once it is replaced.
"""

from difflib import SequenceMatcher
from itertools import islice

from rulekit.diagnostics import Problem, Source, Span, span_of
from rulekit.document.nodes import Scalar
from rulekit.language.reader import Stuck, read
from rulekit.language.tokens import LAYOUT, Token
from rulekit.language.words import CONSTANTS, KEYWORDS, SOFT_KEYWORDS

_SPELLINGS = sorted((KEYWORDS | SOFT_KEYWORDS) - CONSTANTS.keys())
_SYNONYMS = {
    **dict.fromkeys(["var", "const", "local"], ("let",)),
    **dict.fromkeys(["print", "log", "echo"], ("say",)),
    **dict.fromkeys(["each", "foreach"], ("for",)),
    **dict.fromkeys(["when", "with"], ("where", "if")),
    **dict.fromkeys(["of", "from"], ("in",)),
    "otherwise": ("else",),
}
# Each try parses the code again, so there are only a few, and none in enormous code.
_MOST_TRIES = 12
_LONGEST_CODE = 50_000


def mends(stuck: Stuck, token: Token, replacement: str) -> bool:
    """Whether the parser gets past the line that stopped it, with `replacement` in place of `token`."""
    lexer = stuck.lexer
    code = lexer.scalar.text
    if lexer.end - lexer.start > _LONGEST_CODE:
        return False
    text = code[lexer.start : token.start] + replacement + code[token.end : lexer.end]
    stopped = stuck.token.end - lexer.start + len(replacement) - (token.end - token.start)
    try:
        read(Scalar(text, Span(Source("", text), 0, len(text)), "literal"), lexer.goal, 0, len(text))
    except Stuck as later:
        return "\n" in text[stopped : later.token.start]
    except Problem as later:
        return later.diagnostic is not None and "\n" in text[stopped : span_of(later.diagnostic).start]
    return True


def misspelt_keyword(stuck: Stuck) -> Problem | None:
    suspects = [token for token in [*stuck.line[:1], *stuck.line[1:][-20:], stuck.token] if token.kind == "NAME"]
    guesses = [
        (likeness, token, keyword)
        for token in suspects
        for keyword in _SPELLINGS
        if (likeness := _likeness(token.text, keyword))
    ]
    guesses.sort(key=lambda guess: -guess[0])
    for _, token, keyword in islice(guesses, _MOST_TRIES):
        if mends(stuck, token, keyword):
            fault = "is written in small letters" if token.text.lower() == keyword else "is not a keyword here"
            return Problem.at(token.span, "E102", f"`{token.text}` {fault}", f"Did you mean `{keyword}`?")
    return None


def _likeness(word: str, keyword: str) -> float:
    """From 0 for a word that is no slip for the keyword, up to 1."""
    if word == keyword or len(word) > 12:
        return 0
    word = word.lower()
    if sorted(word) == sorted(keyword):
        return 1
    if keyword in _SYNONYMS.get(word, ()):
        return 0.7
    ratio = SequenceMatcher(None, word, keyword).ratio()
    one_letter_off = len(word) == len(keyword) and sum(a != b for a, b in zip(word, keyword, strict=True)) == 1
    return ratio if ratio >= 0.6 or one_letter_off else 0


def if_as_filter(stuck: Stuck) -> Problem | None:
    suspects = [token for token in [*stuck.line, stuck.token][1:] if token.kind == "IF"]
    for token in suspects[-_MOST_TRIES:]:
        if mends(stuck, token, "where"):
            hint = "Write `where` in its place, as in `for p in players where not p.out`."
            return Problem.at(token.span, "E114", "`if` cannot pick some of the values", hint)
    return None


def reserved_name(stuck: Stuck) -> Problem | None:
    # A keyword alone on its line, or a `not` with nothing after it, is unfinished code and not meant as a name.
    alone = len(stuck.line) == 1 and stuck.token.kind in LAYOUT and stuck.lexer.goal == "block"
    unfinished = alone or (bool(stuck.line) and stuck.line[-1].kind == "NOT")
    for token in [stuck.token, *stuck.line[-1:], *stuck.line[:1]]:
        if token.text in KEYWORDS and token.kind != "NAME" and not unfinished and mends(stuck, token, "name"):
            message = f"`{token.text}` is a reserved word, and cannot be a name"
            return Problem.at(token.span, "E110", message, f"Pick another name, such as `{token.text}_`.")
    return None
