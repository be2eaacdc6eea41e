"""Where each character of a scalar stands in the file, for every way of writing one."""

import re

from rulekit.diagnostics import Source, Span
from rulekit.document.nodes import Scalar, Style

_STYLES: dict[str, Style] = {"'": "quoted", '"': "quoted", "|": "literal", ">": "folded"}
_PROPERTIES = re.compile(r"(?>[&!][^\s,\]}]*+(?>\s++|#.*+)*+)*+")
_ESCAPE_LENGTHS = {"x": 4, "u": 6, "U": 10}
_BLANK = " \t\n"


def place(source: Source, text: str, value: str, mark: str | None, start: int, end: int, in_flow: bool) -> Scalar:
    """The scalar that YAML read as `value` from `text[start:end]`. `mark` is its quote or block sign."""
    if not mark and end - start == len(value):
        return Scalar(value, Span(source, start, end), "plain", None, in_flow)
    if properties := _PROPERTIES.match(text, start, end):
        start = properties.end()
    if not mark:
        offsets = None if end - start == len(value) else _align(text, value, start, end, "")
    elif mark in "'\"":
        offsets = _align(text, value, start + 1, end - 1, mark)
    else:
        body = text.find("\n", start, end) + 1 or end
        offsets = _align_lines(text, value, body, end) if mark == "|" else _align(text, value, body, end, "")
        end = start + len(text[start:end].rstrip())
    return Scalar(value, Span(source, start, end), _STYLES.get(mark or "", "plain"), offsets, in_flow)


def part(scalar: Scalar, start: int, end: int) -> Scalar:
    """A stretch of a scalar, as a scalar of its own."""
    offsets = scalar.offsets and scalar.offsets[start : end + 1]
    return Scalar(scalar.text[start:end], scalar.span_of(start, end), scalar.style, offsets, scalar.in_flow)


def pieces(scalar: Scalar, stretches: list[tuple[int, int]]) -> Scalar:
    """Several stretches of a scalar, joined into one."""
    places = scalar.offsets or range(scalar.span.start, scalar.span.start + len(scalar.text) + 1)
    first, last = stretches[0][0], stretches[-1][1]
    text = "".join(scalar.text[start:end] for start, end in stretches)
    offsets = [*(place for start, end in stretches for place in places[start:end]), places[last]]
    return Scalar(text, scalar.span_of(first, last), scalar.style, offsets, scalar.in_flow)


def _align_lines(text: str, value: str, at: int, end: int) -> list[int]:
    """In a literal block, each line of the value is the end of a line of the file."""
    offsets: list[int] = []
    for line in value.removesuffix("\n").split("\n") if value else ():
        stop = text.find("\n", at, end)
        stop = end if stop < 0 else stop
        offsets.extend(range(stop - len(line), stop + 1))
        at = stop + 1
    return offsets + offsets[-1:] * (len(value) + 1 - len(offsets)) if offsets else [at]


def _align(text: str, value: str, at: int, end: int, quote: str) -> list[int]:
    """Walks the file beside the value, passing over the blanks that YAML folded away."""
    if text[at:end] == value:
        return list(range(at, end + 1))
    offsets = []
    for character in value:
        width = 1
        while at < end:
            written = text[at]
            if written == "\\" and quote == '"':
                escape = text[at + 1]
                if escape == "\n" or (escape in " \ttn" and character not in _BLANK):
                    at += 2
                    continue
                width = _ESCAPE_LENGTHS.get(escape, 2)
            elif written == quote:
                width = 2
            elif written in _BLANK and written != character and not (written == "\n" and character == " "):
                at += 1
                continue
            break
        offsets.append(min(at, end))
        at += width
    return [*offsets, min(at, end)]
