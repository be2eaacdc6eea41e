"""A diagnostic as a person reads it: the message, the line of YAML with carets under the place, and the next step."""

import unicodedata

from rulekit.diagnostics.diagnostic import Diagnostic, related_to, span_of
from rulekit.diagnostics.span import Span
from rulekit.diagnostics.wording import printable

# A longer source line is clipped to this many characters, and keeps up to _LEAD of them before the place.
_WIDTH = 100
_LEAD = 40
_TAB = "    "
_STYLES = {"error": "1;31", "warning": "1;33", "frame": "1;34", "message": "1"}


def render(diagnostic: Diagnostic, color: bool = False) -> str:
    """Several lines, with no line feed after the last. Only with `color` are there any terminal codes in them."""

    def paint(text: str, style: str) -> str:
        return f"\x1b[{_STYLES[style]}m{text}\x1b[0m" if color else text

    places = [("", span_of(diagnostic)), *related_to(diagnostic)]
    margin = " " * max(len(str(span.line)) for _, span in places)
    bar, bullet = paint(f"{margin} |", "frame"), paint(f"{margin} =", "frame")
    severity = diagnostic.severity
    lines = [paint(f"{severity}[{diagnostic.code}]", severity) + paint(f": {_one_line(diagnostic.message)}", "message")]
    for index, (label, span) in enumerate(places):
        before, marked, after = _excerpt(span)
        marks = ("-" if index else "^") * max(_cells(marked), 1)
        pointer = paint(f"{marks} {_one_line(label)}".rstrip(), "frame" if index else severity)
        lines += [
            f"{margin}{paint(':::' if index else '-->', 'frame')} {_one_line(str(span))}",
            bar,
            f"{paint(f'{span.line:>{len(margin)}} |', 'frame')} {before}{marked}{after}".rstrip(" "),
            f"{bar} {' ' * _cells(before)}{pointer}",
            bar,
        ]
    for index, line in enumerate(printable(diagnostic.hint).splitlines()):
        lines.append(f"{margin}   {line}" if index else f"{bullet} {line}")
    lines.append(f"{bullet} More: rulekit explain {diagnostic.code}")
    return "\n".join(lines)


def _one_line(text: str) -> str:
    return printable(text).replace("\n", " ").replace("\t", " ")


def _excerpt(span: Span) -> tuple[str, str, str]:
    """The first line of a span, cut into what stands before, in and after it."""
    text = span.source.text
    begins, ends = text.rfind("\n", 0, span.start) + 1, text.find("\n", span.start)
    line, start = text[begins : ends if ends >= 0 else None], span.start - begins
    first = max(min(start - _LEAD, len(line) - _WIDTH), 0)
    last = first + _WIDTH
    end = min(start + max(span.end - span.start, 0), last)
    before = ("..." if first else "") + line[first:start]
    after = line[end:last] + ("..." if last < len(line) else "")
    return _shown(before), _shown(line[start:end]), _shown(after)


def _shown(text: str) -> str:
    return printable(text).replace("\t", _TAB)


def _cells(text: str) -> int:
    """How many columns of a terminal the text fills."""
    return sum(map(_character_cells, unicodedata.normalize("NFC", text)))


def _character_cells(character: str) -> int:
    if unicodedata.category(character) in ("Mn", "Me", "Cf") and character != "\N{SOFT HYPHEN}":
        return 0
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1
