"""What sets a run's rules apart: from its file, or from the rules of another run."""

from collections.abc import Iterator

from rulekit.document.nodes import Mapping, Node, Sequence
from rulekit.engine.rules import Rules

_PROSE = ("name", "description", "doc", "label", "assumed", "mechanics", "looks")
_LONGEST, _MOST_CHANGES = 40, 12


def changed_settings(rules: Rules) -> list[str]:
    """What `--set` has changed."""
    return [f"{name}={value}" for name, value in rules.setting.params.items()]


def _text(node: Node) -> str:
    if isinstance(node, Mapping):
        return "{" + ", ".join(f"{name}: {_text(entry.value)}" for name, entry in node.entries.items()) + "}"
    return f"[{', '.join(map(_text, node.items))}]" if isinstance(node, Sequence) else node.text.strip()


def _changes(path: str, old: Node | None, new: Node | None) -> Iterator[str]:
    if isinstance(old, Mapping) and isinstance(new, Mapping):
        for name in {**old.entries, **new.entries}:
            if name not in _PROSE:
                yield from _changes(f"{path}.{name}" if path else name, old.get(name), new.get(name))
        return
    path = path.removesuffix(".default")
    if old is None or new is None:
        yield f"`{path}` is {'added' if new else 'removed'}"
    elif (before := _text(old)) != (after := _text(new)):
        is_short = all(len(text) <= _LONGEST and "`" not in text and "\n" not in text for text in (before, after))
        yield f"`{path}` goes from `{before}` to `{after}`" if is_short else f"`{path}` is rewritten"


def changes_between(first: Rules, other: Rules) -> list[str]:
    """A clause for each part of the rules that differs."""
    found = list(_changes("", first.document.root, other.document.root))
    return (
        found
        if len(found) <= _MOST_CHANGES
        else [*found[: _MOST_CHANGES - 1], f"{len(found) - _MOST_CHANGES + 1} more"]
    )
