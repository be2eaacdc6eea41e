"""The merged rules as YAML, and what a variant changes in them."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher

import yaml

from rulekit.document.nodes import Document, Entry, Mapping, Node, Scalar, Sequence
from rulekit.document.replaced import calls_base, with_replaced_code
from rulekit.document.schema import Shape, game_shape
from rulekit.document.shapes import MEMBER_LISTS
from rulekit.document.shorthand import BARE

_SIMPLE = re.compile(r"[\w.@+-]{1,30}")
_NOT_TEXT = ("null", "Null", "NULL", "~", "<<")
_TAG = "tag:yaml.org,2002:"


class _Dumper(yaml.BaseDumper):
    """Resolves no types, so it quotes only what YAML's syntax needs quoted. Lists are indented under their key."""

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)


def dump(document: Document) -> str:
    """The rules as one file that needs no base."""
    root = with_replaced_code(document.root, game_shape())
    assert isinstance(root, Mapping)
    text = ""
    for name, shape in game_shape().keys.items():
        if name in root.entries:
            section = _text(root.entries[name], shape)
            text += ("\n" if text and section.count("\n") > 1 else "") + section
    return text


def diff(document: Document) -> str:
    """What differs from `document.base`, under its keys. A line starts with `-`, `+` or a space. Empty if nothing."""
    if document.base is None:
        return ""
    return "".join(f"{line}\n" for line in _changes(document.base.root, document.root, game_shape(), ""))


def _changes(old: Mapping, new: Mapping, shape: Shape, indent: str) -> Iterator[str]:
    names = list(old.entries | new.entries)
    if shape is game_shape():
        names.sort(key=list(shape.keys).index)
    elif shape.role == "phases" and [name for name in names if name in new.entries] != list(new.entries):
        yield f"- {indent}# order: {', '.join(old.entries)}"
        yield f"+ {indent}# order: {', '.join(new.entries)}"
    for name in names:
        before, after, inner = old.entries.get(name), new.entries.get(name), shape.under(name)
        assert inner is not None
        same_key = before and after and before.key.text == after.key.text
        if before and after and same_key and _same(before.value, after.value):
            continue
        if before and after and same_key:
            first, second = _shortest(before.value, inner), _shortest(after.value, inner)
            if isinstance(first, Mapping) and isinstance(second, Mapping):
                yield f"  {indent}{after.key.text}:"
                yield from _changes(first, second, inner, indent + "  ")
                continue
        removed, added = (_text(entry, inner).split("\n")[:-1] if entry else [] for entry in (before, after))
        for action, start, end, new_start, new_end in SequenceMatcher(None, removed, added).get_opcodes():
            yield from (f"{' ' if action == 'equal' else '-'} {indent}{line}" for line in removed[start:end])
            if action != "equal":
                yield from (f"+ {indent}{line}" for line in added[new_start:new_end])


def _same(old: Node, new: Node) -> bool:
    if isinstance(old, Scalar) and isinstance(new, Scalar):
        return old is new or (old.text.strip() == new.text.strip() and not calls_base(new.text))
    if isinstance(old, Sequence) and isinstance(new, Sequence):
        return len(old.items) == len(new.items) and all(map(_same, old.items, new.items))
    if isinstance(old, Mapping) and isinstance(new, Mapping):
        pairs = zip(old.entries.values(), new.entries.values(), strict=False)
        return len(old.entries) == len(new.entries) and all(
            one.key.text == other.key.text and _same(one.value, other.value) for one, other in pairs
        )
    return False


def _shortest(node: Node, shape: Shape) -> Node:
    """A node in its shorthand, if it has one."""
    if isinstance(node, Sequence) and shape.role in ("rank", "per") and len(node.items) == 1:
        return node.items[0]
    if isinstance(node, Mapping) and node.entries:
        entries = node.entries.values()
        if list(node.entries) == [BARE.get(shape.role)]:
            (only,) = entries
            if isinstance(only.value, Sequence) or (isinstance(only.value, Scalar) and shape.allows(str)):
                return only.value
        bare = all(isinstance(entry.value, Mapping) and not entry.value.entries for entry in entries)
        if shape.role in MEMBER_LISTS and bare and "each" not in node.entries:
            return Sequence([entry.key for entry in entries], node.span)
    return node


def _text(entry: Entry, shape: Shape) -> str:
    pair = yaml.MappingNode(f"{_TAG}map", [(_yaml(entry.key, None), _yaml(entry.value, shape))], flow_style=False)
    text: str = yaml.serialize(pair, Dumper=_Dumper, allow_unicode=True, width=1 << 30)
    return text.removesuffix("...\n") if text.endswith("\n...\n") else text


def _yaml(node: Node, shape: Shape | None) -> yaml.Node:
    node = _shortest(node, shape) if shape else node
    if isinstance(node, Scalar):
        text = "\n".join(line.rstrip(" ") for line in node.text.rstrip().split("\n"))
        if "\n" in text:
            return yaml.ScalarNode(f"{_TAG}str", text + "\n", style="|")
        text = text.strip()
        return yaml.ScalarNode(f"{_TAG}str", text, style="'" if text in _NOT_TEXT else None)
    if isinstance(node, Sequence):
        items = [_yaml(item, None) for item in node.items]
        return yaml.SequenceNode(f"{_TAG}seq", items, flow_style=all(map(_is_simple, items)))
    pairs = [
        (_yaml(entry.key, None), _yaml(entry.value, shape.under(name) if shape else None))
        for name, entry in node.entries.items()
    ]
    # A component fits on one line. A list of named things reads better with one on each.
    is_component = shape is not None and (bool(shape.keys) or shape.role == "for") and shape.role not in MEMBER_LISTS
    short = is_component and len(pairs) <= 4 and all(_is_simple(value) for _, value in pairs)
    return yaml.MappingNode(f"{_TAG}map", pairs, flow_style=short)


def _is_simple(node: yaml.Node) -> bool:
    if isinstance(node, yaml.SequenceNode):
        return len(node.value) <= 4 and all(map(_is_simple, node.value))
    return isinstance(node, yaml.ScalarNode) and bool(_SIMPLE.fullmatch(node.value))
