"""A part is merged like a base, except that a name which is defined twice is an error, and replaces nothing."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from rulekit.diagnostics import Reporter
from rulekit.document.nodes import Entry, Mapping, Node, Scalar, Sequence, is_empty, is_null
from rulekit.document.replaced import calls_base

# The file that includes a part may add to these and change their details.
_OPEN = ("params", "kinds", "boards", "decks")
# Where a file names things. `*` is any name.
_PLACES = (
    *(f"{section}.*" for section in (*_OPEN, "dice", "functions", "abilities", "invariants", "metrics")),
    *("state.*.*", "strategies.*.*", "turn.phases.*", "setup", "flow", "end.*", "end.score.*"),
)
# One of these keys makes an entry a definition. Without them, it only changes a detail.
_DEFINING = ("do", "faces", "type", "list", "hand", "pile", "value")


@dataclass(eq=False)
class Layer:
    """One file, or one `--set`, in long form."""

    root: Mapping
    is_part: bool = False
    # The parts that it includes, and theirs.
    parts: set["Layer"] = field(default_factory=set)


def check_definitions(layers: list[Layer], reporter: Reporter) -> None:
    """The layers are in the order of merging. A variant may replace whatever its base has, from a part or not."""
    defined: dict[tuple[str, ...], tuple[Layer, Entry]] = {}
    for layer in layers:
        for place in _PLACES:
            for path, entry in _entries(layer.root, place.split("."), ()):
                other, first = defined.get(path, (None, entry))
                is_own = other in layer.parts
                if is_null(entry.value):
                    defined.pop(path, None)
                    continue
                if other and (layer.is_part or is_own) and not (is_own and path[0] in _OPEN) and _defines(path, entry):
                    message = f"`{path[-1] if path[-1] != 'main' else 'turn'}` is defined twice"
                    hint = "Rename one of them. Code can add to the earlier code by calling `base()`."
                    if is_own:
                        hint += " A variant of this game can replace it."
                    reporter.report(entry.key.span, "E065", message, hint, ("first defined here", first.key.span))
                defined.setdefault(path, (layer, entry))


def _entries(node: Node, keys: list[str], path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], Entry]]:
    for name, entry in node.entries.items() if isinstance(node, Mapping) else ():
        if keys[0] in ("*", name) and name not in ("doc", "label", "assumed") and not is_empty(entry.value):
            yield from _entries(entry.value, keys[1:], (*path, name)) if keys[1:] else [((*path, name), entry)]


def _defines(path: tuple[str, ...], entry: Entry) -> bool:
    value: Node | None = entry.value
    if path[0] in _OPEN:
        return True
    if path == ("end", "score"):  # its categories are the definitions, whatever they are called
        return False
    if isinstance(value, Mapping):
        value = next(filter(None, map(value.get, _DEFINING)), None)
    codes = value.items if isinstance(value, Sequence) else [value]
    return value is not None and not any(isinstance(code, Scalar) and calls_base(code.text) for code in codes)
