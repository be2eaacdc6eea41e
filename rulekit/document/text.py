"""From the bytes that an editor saved to text that YAML can read."""

import codecs
import re
import unicodedata

from rulekit.diagnostics import Problem, Reporter, Source, Span
from rulekit.document.limits import Budget, too_large

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_ODD = "\xa0\u1680\u2000-\u200b\u202f\u205f\u2060\u3000\ufeff"
_ODD_SPACE = re.compile(f"[{_ODD}]")
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff]")
_OTHER_BREAKS = re.compile("[\x85\u2028\u2029]")
_TRAILING = re.compile(f"(?<![ \t{_ODD}]) *+[\t{_ODD}][ \t{_ODD}]*+$", re.M)
_BEFORE_COMMENT = re.compile(f"^ *+[\t{_ODD}][ \t{_ODD}]*+(?=#)", re.M)
_BLANKS_AFTER_HEADER = re.compile(r"(: +[|>][-+0-9]* *+(?:#[^\n]{0,200})?)((?>\n *+(?=\n))++)")
_LAYOUT = re.compile(rf"^[ {_ODD}]*+(?:-[ {_ODD}]++)?(?:[\w$]++(?:\([^()\n]*+\))?:[ {_ODD}]++)?", re.M)
_FENCE = re.compile(r"^(?:```|~~~).*", re.M)


def decode(name: str, content: str | bytes, budget: Budget) -> Source:
    """The text of a file in any Unicode encoding, with plain line ends and no byte-order mark."""
    budget.bytes -= len(content if isinstance(content, bytes) else content.encode(errors="replace"))
    if budget.bytes < 0:
        raise too_large(Span(Source(name, ""), 0, 0), "every base")
    if isinstance(content, str):
        return Source(name, _tidy(content))
    if content.startswith((b"PK\x03\x04", b"{\\rtf", b"%PDF", b"\xd0\xcf\x11\xe0")):
        hint = "Save it as plain text in UTF-8, from a text editor."
        raise Problem.at(Span(Source(name, ""), 0, 0), "E001", "this is a formatted document, not plain text", hint)
    encoding = encoding_of(content)
    try:
        return Source(name, _tidy(content.decode(encoding)))
    except UnicodeDecodeError as error:
        start = len(_tidy(content[: error.start].decode(encoding, "replace")))
    source = Source(name, _tidy(content.decode(encoding, "replace")))
    cause = "it may be in Windows-1252" if encoding == "utf-8" else "it is damaged UTF-16 or UTF-32"
    hint = "Save the file again, and choose UTF-8 as its encoding."
    raise Problem.at(Span(source, start, start + 1), "E001", f"this file is not in UTF-8: {cause}", hint)


def lenient_text(content: bytes) -> str:
    """What can be read of any file, to tell what kind it is."""
    return _tidy(content.decode(encoding_of(content), "replace"))


def encoding_of(content: bytes) -> str:
    for mark, encoding in _MARKS:
        if content.startswith(mark):
            return encoding
    if content[:4].count(0) == 2 and 0 in content[:2]:
        return "utf-16-be" if content[0] == 0 else "utf-16-le"
    return "utf-8"


def _tidy(text: str) -> str:
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def prepare(source: Source, reporter: Reporter) -> tuple[str, list[int]]:
    """The text for YAML to read, and where odd spaces stood in its layout. Every token keeps its offset."""
    text = source.text
    if found := _CONTROL.search(text):
        message = f"the invisible character U+{ord(found[0]):04X} cannot stand in a rules file"
        hint = "Delete it, or type the line again. The file must be plain text."
        raise Problem.at(Span(source, *found.span()), "E002", message, hint)
    if found := _FENCE.search(text):
        hint = "Delete this line and the one that closes it. The file holds only what stood between them."
        reporter.report(Span(source, *found.span()), "E004", "a Markdown fence is not part of the rules", hint)
        text = _FENCE.sub(_blank, text)
    text = _OTHER_BREAKS.sub(" ", text)
    odd: list[int] = []

    def straighten(layout: re.Match[str]) -> str:
        if first := _ODD_SPACE.search(layout[0]):
            odd.append(layout.start() + first.start())
        return _ODD_SPACE.sub(" ", layout[0])

    if "\t" in text or _ODD_SPACE.search(text):
        text = _BEFORE_COMMENT.sub(_blank, _TRAILING.sub(_blank, text))
        text = _LAYOUT.sub(straighten, text)
    # YAML would take spaces on a blank first line of a block for its indentation, so they move up a line.
    return _BLANKS_AFTER_HEADER.sub(lambda found: found[1] + "".join(sorted(found[2], reverse=True)), text), odd


def _blank(found: re.Match[str]) -> str:
    return " " * len(found[0])


def report_odd_spaces(source: Source, offsets: list[int], reporter: Reporter) -> None:
    """One error for all the look-alike spaces of a file, as one paste brings them all."""
    if offsets:
        character = source.text[offsets[0]]
        name = unicodedata.name(character).lower()
        more = f" ({len(offsets)} lines have one)" if len(offsets) > 1 else ""
        message = f"this {name} (U+{ord(character):04X}) is not an ordinary space{more}"
        hint = "Replace each with an ordinary space. They often come with text copied from a web page."
        reporter.report(Span(source, offsets[0], offsets[0] + 1), "E003", message, hint)
