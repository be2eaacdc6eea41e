"""Builds the positioned tree from YAML's events, which lets the limits hold before anything is expanded."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import yaml

from rulekit.diagnostics import Problem, Reporter, Source, Span, did_you_mean
from rulekit.document import flow, limits
from rulekit.document.limits import Budget
from rulekit.document.nodes import Entry, Lost, Mapping, Node, Scalar, Sequence, is_empty
from rulekit.document.scalars import place
from rulekit.document.syntax_errors import BLOCK_HINT, explain, looks_like_code
from rulekit.document.text import prepare, report_odd_spaces

LOADER: Any = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_HARMLESS_TAGS = {None, *(f"tag:yaml.org,2002:{name}" for name in ("str", "int", "bool", "null", "map", "seq"))}
_STARTS = (yaml.MappingStartEvent, yaml.SequenceStartEvent)
_ENDS = (yaml.MappingEndEvent, yaml.SequenceEndEvent)
_SURROGATE = re.compile("[\ud800-\udfff]")
# A file is read again after each value that had to be skipped, until this many characters have been read.
_REREADING = 500_000


def parse(source: Source, budget: Budget, reporter: Reporter) -> tuple[Node | None, bool]:
    """The tree of a file, or None if it is empty, and whether a piece was lost. Raises `Problem` if it is no YAML."""
    text, odd_spaces = prepare(source, reporter)
    if len(text) > budget.nodes // 4:
        _count(source, text, budget.nodes)
    skipped: set[int] = set()
    rereadings = min(50, _REREADING // (len(text) + 1))
    while True:
        builder = _Builder(source, text, replace(budget), reporter, skipped)
        try:
            root = builder.build()
            break
        except yaml.MarkedYAMLError as error:
            problem, skip = explain(error, source, text, builder.open_bracket())
            at = error.problem_mark.index if error.problem_mark else 0
        rereadings -= 1
        if rereadings >= 0 and builder.open_bracket() is not None and text.startswith((":,", ":}"), at):
            # `{a:, b:}` is sound YAML, but libyaml reads these empty values only without their colons.
            text = f"{text[:at]} {text[at + 1 :]}"
            continue
        if not skip or skip[0] in skipped or rereadings < 0:
            report_odd_spaces(source, odd_spaces, reporter)
            raise problem
        with reporter.recovering():
            raise problem
        skipped.add(skip[0])
        text = text[: skip[0]] + "x".ljust(skip[1] - skip[0]) + text[skip[1] :]
    budget.nodes, budget.characters = builder.budget.nodes, builder.budget.characters
    report_odd_spaces(source, _outside(odd_spaces, builder.prose), reporter)
    return root, builder.damaged


def duplicate(key: Scalar, first: Scalar, name: str, reporter: Reporter) -> None:
    hint = f"Join it with the one on {first.span.source.place(first.span.start)}, or rename one of them."
    if looks_like_code(name) or name == "else":
        hint = f"If these lines are code, they need `|`. {BLOCK_HINT}"
    reporter.report(key.span, "E007", f"`{name[:80]}` is written twice", hint, ("first written here", first.span))


def _outside(offsets: list[int], spans: list[Span]) -> list[int]:
    """The offsets that lie in none of the spans."""
    ahead = sorted(spans, key=lambda span: -span.start)
    kept = []
    for offset in offsets:
        while ahead and ahead[-1].end <= offset:
            ahead.pop()
        if not ahead or offset < ahead[-1].start:
            kept.append(offset)
    return kept


def _events(text: str) -> Iterator[Any]:
    return iter(LOADER(text).get_event, None)


def _count(source: Source, text: str, most: int) -> None:
    """Refuses a large file with too many nodes, in a fraction of the time that building them would take."""
    count = 0
    opened: list[tuple[str | None, int]] = []
    sizes: dict[str | None, int] = {}
    try:
        for event in _events(text):
            kind = type(event)
            if kind is yaml.ScalarEvent:
                count += 1
                sizes[event.anchor] = 1
            elif kind is yaml.AliasEvent:
                count += sizes.get(event.anchor, 1)
            elif kind in _STARTS:
                opened.append((event.anchor, count))
                count += 1
            elif kind in _ENDS:
                anchor, before = opened.pop()
                sizes[anchor] = count - before
            if count > most:
                raise limits.too_many_nodes(Span(source, event.start_mark.index, event.end_mark.index))
            if len(opened) > limits.MAX_NESTING:
                return
    except yaml.MarkedYAMLError:
        return  # Building the tree meets the same error, and explains it.


@dataclass(slots=True)
class _Open:
    """A list or mapping whose end has not come yet, with the budget as it was at its start."""

    event: Any
    nodes: int
    characters: int
    children: list[Node] = field(default_factory=list)
    height: int = 0


@dataclass(slots=True)
class _Anchored:
    node: Node
    nodes: int
    characters: int
    height: int


class _Builder:
    def __init__(self, source: Source, text: str, budget: Budget, reporter: Reporter, skipped: set[int]) -> None:
        self.source, self.text, self.budget, self.reporter, self.skipped = source, text, budget, reporter, skipped
        self.damaged = False
        self.prose: list[Span] = []
        self._stack: list[_Open] = []
        self._anchors: dict[str, _Anchored] = {}

    def open_bracket(self) -> int | None:
        for frame in reversed(self._stack):
            last: int = frame.event.end_mark.index - 1
            if frame.event.flow_style and last >= frame.event.start_mark.index and self.text[last] in "[{":
                return last
        return None

    def build(self) -> Node | None:
        root: Node | None = None
        stack, budget = self._stack, self.budget
        for event in _events(self.text):
            kind = type(event)
            if kind is yaml.ScalarEvent:
                node = self._scalar(event)
            elif kind in _STARTS:
                stack.append(_Open(event, budget.nodes, budget.characters))
                budget.nodes -= 1
                if len(stack) > limits.MAX_NESTING:
                    raise limits.too_deep(self._span(event))
                continue
            elif kind in _ENDS:
                node = self._close(event)
            elif kind is yaml.AliasEvent:
                node = self._alias(event)
            else:
                continue
            if budget.nodes < 0:
                raise limits.too_many_nodes(self._span(event))
            if budget.characters < 0:
                raise limits.too_large(self._span(event), "every use of an alias")
            if stack:
                stack[-1].children.append(node)
            elif not is_empty(node):
                if root is not None:
                    hint = "Remove the `---` above it, or move what follows to a file of its own."
                    raise Problem.at(node.span, "E008", "a second YAML document starts here", hint)
                root = node
        return root

    def _span(self, event: Any) -> Span:
        return Span(self.source, event.start_mark.index, event.end_mark.index)

    def _lose(self, span: Span, code: str, message: str, hint: str) -> Lost:
        self.reporter.report(span, code, message, hint)
        self.damaged = True
        return Lost("", span)

    def _tagged(self, event: Any) -> Lost:
        hint = "For the opposite of a condition, write `not`, as in `not done`. Put prose in quotes."
        return self._lose(self._span(event), "E014", "YAML takes `!` at the start of a value for a tag", hint)

    def _scalar(self, event: Any) -> Node:
        value, start = event.value, event.start_mark.index
        self.budget.nodes -= 1
        self.budget.characters -= len(value)
        node: Scalar
        if event.tag not in _HARMLESS_TAGS:
            node = self._tagged(event)
        elif start in self.skipped:
            node, self.damaged = Lost("", self._span(event)), True
        elif event.style == '"' and _SURROGATE.search(value):
            node = self._lose(self._span(event), "E006", "an escape here is no character", "Type the character itself.")
        else:
            in_flow = bool(self._stack and self._stack[-1].event.flow_style)
            node = place(self.source, self.text, value, event.style, start, event.end_mark.index, in_flow)
        if event.anchor:
            self._anchors[event.anchor] = _Anchored(node, 1, len(value), 0)
        return node

    def _alias(self, event: Any) -> Node:
        span, name = self._span(event), event.anchor
        if any(frame.event.anchor == name for frame in self._stack):
            return self._lose(span, "E009", f"`*{name}` stands inside what it repeats", "Move it out of there.")
        if name not in self._anchors:
            otherwise = f"Mark a value above with `&{name}`. Prose that starts with `*` needs quotes."
            # Only the first is worth the search for a likely name.
            hint = did_you_mean(f"*{name}", () if self.damaged else (f"*{known}" for known in self._anchors), otherwise)
            self.budget.nodes -= 1
            return self._lose(span, "E009", f"nothing above is marked `&{name}`", hint)
        anchored = self._anchors[name]
        self.budget.nodes -= anchored.nodes
        self.budget.characters -= anchored.characters
        if len(self._stack) + anchored.height > limits.MAX_NESTING:
            raise limits.too_deep(span)
        self._reach(anchored.height)
        # Only a scalar has to keep the place of its text. An error about a whole list or mapping belongs at its use.
        return replace(anchored.node) if isinstance(anchored.node, Scalar) else replace(anchored.node, span=span)

    def _reach(self, height: int) -> None:
        if self._stack and height > self._stack[-1].height:
            self._stack[-1].height = height

    def _close(self, event: Any) -> Node:
        frame = self._stack.pop()
        opening, children = frame.event, frame.children
        start = opening.start_mark.index
        end = event.end_mark.index if opening.flow_style or not children else children[-1].span.end
        span = Span(self.source, start, max(start, end))
        node: Node
        if opening.tag not in _HARMLESS_TAGS:
            node = self._tagged(opening)
        elif type(opening) is yaml.SequenceStartEvent:
            code = flow.as_comprehension(children, span, self.reporter) if opening.flow_style else None
            node = code or Sequence(flow.mend_items(children, self.reporter) if opening.flow_style else children, span)
        else:
            node = self._mapping(children, span, opening.flow_style)
        self._reach(frame.height + 1)
        if opening.anchor:
            nodes, characters = frame.nodes - self.budget.nodes, frame.characters - self.budget.characters
            self._anchors[opening.anchor] = _Anchored(node, nodes, characters, frame.height + 1)
        return node

    def _mapping(self, children: list[Node], span: Span, in_flow: bool) -> Node:
        written = []
        for key, value in zip(children[::2], children[1::2], strict=True):
            if isinstance(key, Lost):
                return Lost("", span)
            if not isinstance(key, Scalar):
                hint = "Give it a name. Code or prose that starts with a bracket needs quotes."
                return self._lose(key.span, "E013", "a key must be a name, not something in brackets", hint)
            written.append(Entry(key, value))
        entries: dict[str, Entry] = {}
        merged: set[str] = set()
        for entry in flow.mend_entries(written, self.reporter) if in_flow else written:
            name = unicodedata.normalize("NFC", entry.key.text)
            if name == "<<" and entry.key.style == "plain":
                for shared in self._shared(entry.value):
                    merged.update(shared.entries.keys() - entries.keys())
                    for shared_name, shared_entry in shared.entries.items():
                        entries.setdefault(shared_name, shared_entry)
            elif name in entries and name not in merged:
                duplicate(entry.key, entries[name].key, name, self.reporter)
                self.damaged = True
            else:
                merged.discard(name)
                entries[name] = entry
                if name in flow.PROSE_KEYS and isinstance(entry.value, Scalar):
                    self.prose.append(entry.value.span)
        return Mapping(entries, span)

    def _shared(self, value: Node) -> Iterator[Mapping]:
        """The mappings that a `<<` key merges in."""
        for node in value.items if isinstance(value, Sequence) else [value]:
            if isinstance(node, Mapping):
                yield node
            elif not isinstance(node, Lost):
                hint = "Write `<<: *name`, where `&name` marks a group of keys."
                self._lose(value.span, "E009", "`<<` can only merge in keys", hint)
