"""Errors for characters, signs and numbers that the language does not have."""

import re
import unicodedata

from rulekit.diagnostics import Problem, Span
from rulekit.language.habits import dice_hint
from rulekit.language.limits import MAX_DIGITS, too_many_digits

_IN_PLACE_OF = {
    "&&": "and",
    "&": "and",
    "||": "or",
    "|": "or",
    "!": "not",
    "===": "==",
    "!==": "!=",
    "<>": "!=",
    "~=": "!=",
    "=<": "<=",
    "=>": ">=",
    ":=": "=",
    "...": "..",
}
FOREIGN_SIGNS = {
    **{sign: f"Write `{ours}` in its place." for sign, ours in _IN_PLACE_OF.items()},
    **{f"{sign}=": f"Write it out, as in `gold = gold {sign} 2`." for sign in "*/%"},
    **dict.fromkeys(["**", "^"], "There are no powers. Multiply, as in `n * n`."),
    "++": "To count up by one, write `+= 1`.",
    "//": "To divide, write `/`, which rounds down. A comment starts with `#`.",
    "/*": "A comment starts with `#` and runs to the end of the line.",
    ";": "Remove it, and put each statement on a line of its own, with `|` after the key.",
    "?": "To pick one of two values, write `a if condition else b`.",
}

_DASHES = "‐‑‒–—−"
_LOOK_ALIKES = {
    **dict.fromkeys(_DASHES, "-"),
    **dict.fromkeys("×⋅", "*"),
    "÷": "/",
    "≤": "<=",
    "≥": ">=",
    "≠": "!=",
    "…": "..",
    "→": "->",
    "、": ",",
    "،": ",",
}
_CURLY_QUOTES = "“”„‟‘’‚‛«»‹›「」"
_HINTS = {
    **dict.fromkeys("{}", "A list stands in square brackets, and a block is indented under a line that ends in `:`."),
    "\\": "To go on in the next line, put the whole expression in round brackets.",
    "`": "Remove it: code needs no backticks round it.",
}


def foreign_sign(sign: str, span: Span) -> Problem:
    return Problem.at(span, "E103", f"the rules language has no `{sign}`", FOREIGN_SIGNS[sign])


def odd_space(character: str, span: Span) -> Problem:
    if character == "\t":
        return Problem.at(span, "E107", "this line is indented with a tab", "Indent with spaces only.")
    return Problem.at(
        span, "E107", f"this is not an ordinary space, but {_describe(character)}", "Replace it with an ordinary space."
    )


def dash_in_range(text: str, at: int, span: Span) -> Problem | None:
    """The error for a range that is written with a dash. With a plain `-` it would load, as a subtraction."""
    low, high = re.search(r"(?<![\w.])(-?[0-9]+)( *)$", text[:at][-40:]), re.match(r"( *)(-?\w+)", text[at + 1 :])
    if text[at] not in _DASHES + "~～〜" or not low or not high:
        return None
    hint = f"For a range, write two dots: `{low[1]}..{high[2][:40]}`."
    if text[at] in _DASHES and (low[2] or not high[2].isdecimal() or int(low[1]) >= int(high[2][:40])):
        hint += " To subtract, write `-`."
    return Problem.at(span, "E108", f"`{text[at]}` has no meaning in code", hint)


def odd_character(character: str, span: Span) -> Problem:
    if character.isspace():
        return odd_space(character, span)
    if character in _CURLY_QUOTES:
        hint = 'Type a straight quote, `"`, in its place. Word processors curl quotes; a text editor does not.'
        return Problem.at(span, "E108", f"`{character}` is a curly quote", hint)
    if unicodedata.category(character)[0] in "CM":
        return Problem.at(span, "E108", f"there is a stray character here: {_describe(character)}", "Delete it.")
    plain = _LOOK_ALIKES.get(character) or str(unicodedata.decimal(character, unicodedata.normalize("NFKC", character)))
    if plain != character and plain.isascii():
        hint = f"Write `{plain}` in its place."
    else:
        hint = _HINTS.get(character, "Remove it. A name is made of letters, digits and `_`.")
    return Problem.at(span, "E108", f"`{character}` has no meaning in code", hint)


def _describe(character: str) -> str:
    return f"U+{ord(character):04X} ({unicodedata.name(character, 'a control code').lower()})"


def number(text: str, span: Span) -> int:
    """The value of something that starts like a number. Only plain decimal digits are one."""
    if len(text) > MAX_DIGITS and sum(map(str.isdigit, text)) > MAX_DIGITS:
        raise too_many_digits(span)
    shown = text if len(text) <= 40 else f"{text[:40]}..."
    if text.isascii() and text.isdigit():
        if text == "0" or text[0] != "0":
            return int(text)
        message, hint = f"`{text}` starts with a zero", f"Write `{int(text)}`."
    elif "." in text:
        message = f"`{shown}` is not a whole number"
        hint = (
            "Count in a smaller unit, or multiply and then divide, as in `gold * 3 / 2`. A range has two dots: `1..6`."
        )
    elif ":" in text:
        message, hint = f"`{shown}` is not a number", "Write one whole number, or a range with two dots: `1..30`."
    elif re.fullmatch(r"[0-9_]+", text):
        message, hint = f"`{shown}` is not a number", f"Write the digits alone: `{int(text.replace('_', ''))}`."
    else:
        message = f"`{shown}` is neither a number nor a name"
        hint = "A number has only the digits 0 to 9, and a name starts with a letter. To multiply, write `2 * n`."
        if size := re.fullmatch("([0-9]+)x([0-9]+)", text):
            hint = f"The size of a grid is `[{size[1]}, {size[2]}]`. To multiply, write `{size[1]} * {size[2]}`."
        hint = dice_hint(text) or hint
    raise Problem.at(span, "E109", message, hint)
