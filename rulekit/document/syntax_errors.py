"""Says in a designer's words why YAML could not read a file."""

import re
from typing import NamedTuple

import yaml

from rulekit.diagnostics import Problem, Source, Span
from rulekit.document.limits import too_deep

BLOCK_HINT = "Write `|` after the key's colon, and the text on indented lines below it."
_KEY = re.compile(r" *+(?:- ++)?(?:[^\s:#'\"\[{][^:#\n]*+|\"[^\"\n]*+\"|'[^'\n]*+'): ++(?=[^\s#])")
_GLUED = re.compile(r" *+\w++(:)[^\s:]")
_STATEMENT = re.compile(r" *(?:if|elif|else|for|while|repeat|as|choose|let|say|return|yield)\b(?!:)|[^:]*[^=!<>]=[^=]")
_ONE_KEY = re.compile(r" *+[^\s:#]++:(?: |$)")


class Fault(NamedTuple):
    problem: Problem
    # A value that can be left out, so that the rest of the file is still read.
    skip: tuple[int, int] | None = None


def looks_like_code(line: str) -> bool:
    return bool(_STATEMENT.match(line[:200]))


def explain(error: yaml.MarkedYAMLError, source: Source, text: str, opened: int | None) -> Fault:
    """The cause of an error in `text`. `opened` is where the innermost unclosed bracket stands."""
    said = f"{error.context} {error.problem}"
    at = min(error.problem_mark.index if error.problem_mark else 0, len(text))
    began = min(error.context_mark.index, len(text)) if error.context_mark else at
    if "depth" in said:  # Newer versions of libyaml read ahead, and meet a limit of their own.
        return Fault(too_deep(Span(source, at, at)))
    if "simple key" in said:
        at = began
    start, line = _line_at(text, at)
    key = _KEY.match(line)

    def fault(where: int, code: str, message: str, hint: str, skip: tuple[int, int] | None = None) -> Fault:
        return Fault(Problem.at(Span(source, where, min(where + 1, len(text))), code, message, hint), skip)

    indentation = line[: len(line) - len(line.lstrip())]
    if "\t" in indentation or text[at : at + 1] == "\t":
        where = start + indentation.index("\t") if "\t" in indentation else at
        return fault(where, "E003", "YAML does not allow a tab here", "Indent with spaces: two for each level.")
    if "escape" in said or "hexdecimal" in said:
        where = max(text.rfind("\\", began, at + 1), began)
        hint = "Write two backslashes to get one, or use single quotes."
        return fault(where, "E006", "in double quotes, this backslash has no meaning", hint)
    if "quoted scalar" in said:
        return fault(began, "E006", "this quote is never closed", f"Add the closing {text[began]}.")
    if quote := _runaway_quote(text, at):
        return fault(quote, "E006", "this quote is not closed on its line", f"Add the closing {text[quote]}.")
    if "unexpected ':'" in said:
        return fault(at, "E011", "a colon needs a space after it", "Add the space, or put the whole text in quotes.")
    if opened is not None:
        closing = "]" if text[opened] == "[" else "}"
        if at >= len(text.rstrip()) or (start > opened and _dedented(text, opened, line)):
            return fault(opened, "E006", f"this `{text[opened]}` is never closed", f"Add the closing `{closing}`.")
        if text[at] in "]}":
            return fault(at, "E006", f"`{text[at]}` does not fit here", f"Close the open bracket with `{closing}`.")
        if text[at] == ":":
            hint = "Put a comma between two entries. If the colon is part of a text, put that text in quotes."
            return fault(at, "E012", "YAML takes this colon for the end of a key", hint)
        hint = "Check the commas. Code that holds brackets or quotes needs quotes around it, or a line of its own."
        if text[at] == "[" and (item := _item_around(text, opened, at)):
            hint = f'Put it in quotes, and any other value with brackets or commas too: `"{item}"`.'
        return fault(at, "E010", f"inside `[...]` or `{{...}}`, YAML cannot read `{text[at]}` here", hint)
    if key and at >= start + key.end():
        value = start + key.end()
        skip = (value, _end_of_value(text, start, line))
        if "mapping values" in said and text[value] not in "[{'\"":
            hint = f"{BLOCK_HINT} If a new key was meant, start a new line for it."
            if _ONE_KEY.match(line) or not looks_like_code(line):
                return fault(at, "E012", "YAML takes this colon for the end of a key", hint, skip)
        elif text[value] in "|>" and "block scalar" in said:
            hint = "Start the text on the next line, indented."
            return fault(at, "E006", f"nothing may follow `{text[value]}` on its line", hint, skip)
        elif "mapping values" not in said or text[value] in "[{'\"":
            message = f"YAML gives `{text[value]}` a meaning at the start of a value, and cannot read the rest"
            return fault(value, "E013", message, f"Check its brackets and quotes. For code or prose: {_lower()}", skip)
    before, previous = _line_before(text, start)
    for offset, candidate in ((start, line), (before, previous)):
        if (glued := _GLUED.match(candidate)) and ("simple key" in said or "mapping values" in said):
            hint = "Add the space. Without it, YAML does not see a key."
            return fault(offset + glued.start(1), "E011", "a colon needs a space after it", hint)
    first = start + len(indentation)
    if "mapping values" in said:
        if looks_like_code(line) or (looks_like_code(previous) and not _ONE_KEY.match(line)):
            return fault(at, "E012", "code of several lines needs `|`", BLOCK_HINT)
        if ":" not in previous and previous.strip():
            hint = "Add a colon after the key. If these lines are code or prose: " + _lower()
            return fault(before + len(previous.rstrip()) - 1, "E006", "this line has no colon", hint)
        hint = "Line it up with the key above. If it continues that key's text: " + _lower()
        return fault(first, "E005", "this line is indented under a key that already has a value", hint)
    if "simple key" in said:
        hint = "Write `key: value`. If this line belongs to the code or prose above, indent it like that."
        return fault(first, "E006", "this line has no colon, so it is not a key", hint)
    if at == first and at < len(text) and text[at] not in "]},@`%":
        hint = "Line it up with the lines that it belongs with. In a `|` block, no line may start left of the first."
        return fault(at, "E005", "the indentation of this line fits nothing above it", hint)
    what = f"`{text[at]}`" if text[at : at + 1].strip() else "the text"
    return fault(at, "E006", f"YAML cannot read {what} here", f"Remove it. If it is code or prose: {_lower()}")


def _lower() -> str:
    return BLOCK_HINT[0].lower() + BLOCK_HINT[1:]


def _line_at(text: str, at: int) -> tuple[int, str]:
    start, end = text.rfind("\n", 0, at) + 1, text.find("\n", at)
    return start, text[start : end if end >= 0 else len(text)]


def _line_before(text: str, start: int) -> tuple[int, str]:
    """The nearest line above that is not blank or a comment."""
    while start > 0:
        start, line = _line_at(text, start - 1)
        if line.strip() and not line.lstrip().startswith("#"):
            return start, line
    return 0, ""


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


def _dedented(text: str, opened: int, line: str) -> bool:
    return _indent(line) <= _indent(_line_at(text, opened)[1]) and not line.lstrip().startswith(("]", "}"))


def _end_of_value(text: str, start: int, line: str) -> int:
    """The end of a line, and of the deeper lines that continue it."""
    deeper = re.compile(rf"(?>\n(?> *+\n)*+ {{{_indent(line) + 1}}}.*+)*+").match(text, start + len(line))
    return deeper.end() if deeper else start + len(line)


def _runaway_quote(text: str, at: int) -> int | None:
    """Where a quoted value starts that ran on over its line's end, and closed just before `at`."""
    closing = len(text[:at].rstrip(" ")) - 1
    if closing > 0 and text[closing] in "'\"":
        opening = text.rfind(text[closing], 0, closing)
        if opening > 1 and text[opening - 2 : opening] == ": " and "\n" in text[opening:closing]:
            return opening
    return None


def _item_around(text: str, opened: int, at: int) -> str:
    """The value in a `[...]` or `{...}` that holds this place."""
    start, depth = opened + 1, 0
    for place, character in enumerate(text[start : at + 200], start):
        depth += (character in "([") - (character in ")]")
        if depth < 0 or (not depth and character in ",}:\n"):
            if place > at:
                return text[start:place].strip()
            start = place + 1
    return ""
