"""Writes out the shorthands of one checked file, so that a variant and its base meet in the same form."""

import unicodedata

from rulekit.diagnostics import Reporter
from rulekit.document.nodes import Entry, Lost, Mapping, Node, Scalar, Sequence, SheetName, is_empty, is_null
from rulekit.document.replaced import read_replaced
from rulekit.document.schema import Shape
from rulekit.document.shapes import ATTRIBUTE_KEYS, MEMBER_LISTS, attribute_name, function_name
from rulekit.document.tree import duplicate

# The key that a bare value stands for.
BARE = {
    "param": "default",
    "card": "count",
    "die": "faces",
    "path": "along",
    "variable": "type",
    "function": "do",
    "phase": "do",
}


def nest(node: Node, *keys: str) -> Node:
    """`node` under keys that the file leaves unwritten."""
    for key in reversed(keys):
        node = Mapping({key: Entry(Scalar(key, node.span), node)}, node.span)
    return node


def expand(node: Node, shape: Shape, reporter: Reporter) -> Node:
    if isinstance(node, Lost | SheetName) or is_null(node) or is_empty(node):
        return node
    if isinstance(node, Scalar) and shape.title != "prose":
        node = read_replaced(node)
    elif isinstance(node, Sequence) and shape.role == "rank":
        node = Sequence([read_replaced(item) if type(item) is Scalar else item for item in node.items], node.span)
    if not isinstance(node, Mapping):
        if shape.role in BARE:
            return nest(node, BARE[shape.role])
        if shape.role == "turn":
            return nest(node, "phases", "main", "do")
        if shape.role in ("rank", "per") and isinstance(node, Scalar):
            return Sequence([node], node.span)
        if shape.role in MEMBER_LISTS and isinstance(node, Sequence):
            return _members(node, reporter)
        return node
    entries: dict[str, Entry] = {}
    for name, entry in node.entries.items():
        inner = shape.under(name)
        if shape.role == "functions":
            name = function_name(name)
        elif shape.names and shape.names.role in ATTRIBUTE_KEYS and name not in shape.keys:
            name = attribute_name(name)
        value = expand(entry.value, inner, reporter) if inner else entry.value
        _add(entries, name, entry if value is entry.value else Entry(entry.key, value), reporter)
    return Mapping(entries, node.span)


def _members(names: Sequence, reporter: Reporter) -> Mapping:
    entries: dict[str, Entry] = {}
    for item in names.items:
        if isinstance(item, Lost):
            entries[""] = Entry(item, item)
        elif isinstance(item, SheetName):
            _add(entries, item.text, Entry(item, item), reporter)
        elif isinstance(item, Scalar):
            _add(entries, unicodedata.normalize("NFC", item.text), Entry(item, Mapping({}, item.span)), reporter)
    return Mapping(entries, names.span)


def _add(entries: dict[str, Entry], name: str, entry: Entry, reporter: Reporter) -> None:
    if name in entries:
        duplicate(entry.key, entries[name].key, name, reporter)
        name, entry = "", Entry(entry.key, Lost("", entry.key.span))
    entries[name] = entry
