"""The tree of a rules file. Scalars stay text: where one stands decides its type."""

import re
from dataclasses import dataclass, field
from typing import Literal

from rulekit.diagnostics import Diagnostic, Span
from rulekit.document.files import Files

Style = Literal["plain", "quoted", "literal", "folded"]


@dataclass(eq=False)
class Scalar:
    text: str
    span: Span
    style: Style = "plain"
    # The file offset of each character of `text`, and of its end. With None, `text` stands at `span` as it is.
    offsets: list[int] | None = field(default=None, repr=False)
    # Whether it stands inside `[...]` or `{...}`, where YAML splits at commas.
    in_flow: bool = False
    # What this scalar replaced in the base game: the code that `base()` runs.
    replaces: "Scalar | None" = field(default=None, repr=False)

    def span_of(self, start: int, end: int) -> Span:
        """Where `text[start:end]` stands in the file."""
        start, end = min(start, len(self.text)), min(end, len(self.text))
        if self.offsets is None:
            first, last = self.span.start, self.span.end
            return Span(self.span.source, min(first + start, last), min(first + end, last))
        stop = self.offsets[end - 1] + 1 if end > start else self.offsets[start]
        return Span(self.span.source, self.offsets[start], stop)


@dataclass(eq=False)
class Sequence:
    items: list["Node"]
    span: Span


@dataclass(eq=False)
class Entry:
    key: Scalar
    value: "Node"


@dataclass(eq=False)
class Mapping:
    """Entries in file order, by the NFC form of their key. Under `functions` that key is the bare name."""

    entries: dict[str, Entry]
    span: Span

    def get(self, key: str) -> "Node | None":
        entry = self.entries.get(key)
        return entry.value if entry else None


Node = Scalar | Sequence | Mapping


@dataclass(eq=False)
class Document:
    """A game merged with its bases and overrides, in long form, with only the keys and shapes of the schema.

    Empty values and removed entries are gone, `extends` is resolved, and phases stand in their final order.
    """

    root: Mapping
    # Whether something had to be left out after an error, so that a missing name may be a consequence.
    damaged: bool = False
    # Every text that was read. With it, `read_document` gives the same document again without the disk.
    files: Files = field(default_factory=Files, repr=False)
    # What this document changes: the game it extends or, if there is none, itself without the overrides.
    base: "Document | None" = field(default=None, repr=False)
    # The game's own file, and the sheets that it names. Its bases and parts may hold much that it leaves idle.
    own_files: set[str] = field(default_factory=set, repr=False)
    # What reading the files found that is no error.
    warnings: list[Diagnostic] = field(default_factory=list, repr=False)


class SheetName(Scalar):
    """Stands for the members on a sheet, until that is read. No `Document` has one."""


def sheet_name(text: str) -> tuple[str, str] | None:
    """The file and the tab that `cards.csv` or `cards.xlsx#Heroes` names."""
    found = re.fullmatch(r"(.+\.[ct]sv)|(.+?\.xlsx)(?:#(.+))?", text.strip(), re.IGNORECASE)
    return (found[1] or found[2], found[3] or "") if found else None


class Lost(Scalar):
    """Stands for a piece whose mistake is reported, so that its absence is no second error. No `Document` has one."""


def is_null(node: Node) -> bool:
    """Whether this is a written `null`."""
    return isinstance(node, Scalar) and node.style == "plain" and node.text in ("null", "Null", "NULL", "~")


def is_empty(node: Node) -> bool:
    """Whether nothing is written here."""
    return type(node) is Scalar and not node.text.strip()
