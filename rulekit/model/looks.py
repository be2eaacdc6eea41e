"""The optional `looks` of a file: colours, symbols and pictures, by the name of what they are for.

Looks never change play, so a mistake in them is a warning, and that part is left out.
"""

import os
import re
from dataclasses import dataclass, field, fields, replace
from fnmatch import fnmatchcase
from pathlib import Path

from rulekit.diagnostics import Diagnostic, Reporter, Span, did_you_mean, listing
from rulekit.document import Document, Scalar
from rulekit.model.data import Model
from rulekit.model.fields import entries

COLOURS = {
    "red": "#c62828",
    "orange": "#d9730d",
    "yellow": "#e8b923",
    "gold": "#c9971c",
    "green": "#22783a",
    "teal": "#0e7583",
    "blue": "#1c62b7",
    "purple": "#7b3fa8",
    "pink": "#c2387f",
    "brown": "#6d4c41",
    "tan": "#dcb36b",
    "grey": "#6b7280",
    "gray": "#6b7280",
    "black": "#1b1b1f",
    "white": "#f7f4ec",
}
# Width and height in millimetres.
SIZES = {"poker": (63.5, 88.9), "bridge": (57, 89), "mini": (44, 68), "tarot": (70, 120), "square": (70, 70)}
FORMS = ("hidden", "row", "pile", "dice", "counters", "track", "squares", "plain", "lines", "holes", "sides", "points")
PICTURE_TYPES = {
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
    ".webp": "image/webp",
    ".gif": "image/gif",
    ".svg": "image/svg+xml",
}
MOST_PICTURE_BYTES, MOST_BYTES_IN_ALL = 4 * 2**20, 64 * 2**20
_LONGEST_SYMBOL, _MOST_PATTERNS = 12, 100


@dataclass(frozen=True)
class Look:
    """What is not given is None. A `symbol` is empty if there is to be none."""

    label: str | None = None
    colour: str | None = None
    symbol: str | None = None
    picture: Path | None = None
    show: str | None = None
    size: str | None = None


@dataclass
class Looks:
    named: dict[str, Look] = field(default_factory=dict)
    # Those whose name has a `*`.
    patterns: dict[str, Look] = field(default_factory=dict)

    def of(self, name: str, owner: str = "") -> Look:
        """`owner.name` counts before `name`, and both before a pattern."""
        found = [self.named.get(f"{owner}.{name}"), self.named.get(name)]
        found += [look for pattern, look in self.patterns.items() if fnmatchcase(name, pattern)]
        given = [look for look in found if look]
        parts = ([getattr(look, part.name) for look in given] for part in fields(Look))
        return Look(*(next((value for value in values if value is not None), None) for values in parts))

    def files(self) -> list[Path]:
        return [look.picture for look in (*self.named.values(), *self.patterns.values()) if look.picture]


def read_looks(document: Document, model: Model, reporter: Reporter) -> Looks:
    looks, written = Looks(), entries(document.root.get("looks"))
    reader, known = _Reader(model, reporter), _names(model) if written else set()
    folders = []
    for name, entry in written.items():
        values = {key: one.value for key, one in entries(entry.value).items() if isinstance(one.value, Scalar)}
        if "*" in name and len(looks.patterns) >= _MOST_PATTERNS:
            reader.warn(entry.key.span, f"there are more than {_MOST_PATTERNS} names with a `*`", "Use fewer.")
            continue
        fits = any(fnmatchcase(one, name) for one in known) if "*" in name else name in known
        # Another number of players can have more of them.
        if not fits and not re.search(r"(?<![^_.])p\d+\b|_p\d+_", name):
            hint = did_you_mean(name, sorted(known), "Name a card, a member, a deck, a board or a variable.")
            reader.warn(entry.key.span, f"the game has nothing called `{name[:80]}` to give a look", hint)
        (looks.patterns if "*" in name else looks.named)[name] = reader.look(values)
        folders += [(name, values["pictures"])] if "pictures" in values else []
    for name, folder in folders:
        for member, picture in reader.pictures(name, folder).items():
            if not looks.of(member, name).picture:
                key = f"{name}.{member}"
                looks.named[key] = replace(looks.named.get(key, Look()), picture=picture)
    return looks


def look_warnings(document: Document, model: Model) -> list[Diagnostic]:
    read_looks(document, model, reporter := Reporter())
    return reporter.diagnostics


def _names(model: Model) -> set[str]:
    owned = [(kind.name, name) for kind in model.kinds.values() for name in kind.members]
    owned += [(kind.name, name) for kind, attributes in model.attributes.items() for name in attributes]
    owned += [(getattr(one.owner, "name", one.owner), one.name) for one in model.variables]
    return {*model.kinds, *(text for owner, name in owned for text in (name, f"{owner}.{name}"))}


class _Reader:
    def __init__(self, model: Model, reporter: Reporter) -> None:
        self._model, self._reporter = model, reporter
        self._sizes: dict[Path, int] = {}

    def warn(self, span: Span, message: str, hint: str) -> None:
        self._reporter.report(span, "W830", message, hint)

    def look(self, values: dict[str, Scalar]) -> Look:
        colour, label = values.get("colour") or values.get("color"), values.get("label")
        symbol, picture = values.get("symbol"), values.get("picture")
        return Look(
            label.text.strip() if label else None,
            self._colour(colour) if colour else None,
            self._symbol(symbol) if symbol else None,
            self._picture(picture) if picture else None,
            self._one_of(values.get("show"), FORMS),
            self._one_of(values.get("size"), tuple(SIZES)),
        )

    def _one_of(self, node: Scalar | None, allowed: tuple[str, ...]) -> str | None:
        if not node or node.text.strip() in allowed:
            return node.text.strip() if node else None
        hint = did_you_mean(node.text, allowed, f"Write {listing(allowed, 'or', most=20)}.")
        self.warn(node.span, f"`{node.text[:80]}` cannot stand here", hint)
        return None

    def _colour(self, node: Scalar) -> str | None:
        text = node.text.strip().lower()
        if found := re.fullmatch(r"#?([0-9a-f]{6}|[0-9a-f]{3})", text):
            return "#" + (found[1] if len(found[1]) == 6 else "".join(2 * digit for digit in found[1]))
        if text not in COLOURS:
            hint = f"Write six hex digits with no `#`, as in `2f6cbc`, or {listing(COLOURS, 'or', most=20)}."
            self.warn(node.span, f"`{text[:80]}` is not a colour", did_you_mean(text, COLOURS, hint))
        return COLOURS.get(text)

    def _symbol(self, node: Scalar) -> str | None:
        text = node.text.strip()
        if len(text) <= _LONGEST_SYMBOL:
            return "" if text == "none" else text
        self.warn(node.span, "this is too long for a symbol", "Give an emoji, or a few letters.")
        return None

    def _path(self, node: Scalar) -> tuple[Path, Path] | None:
        """What a node names, and the folder of the file that it stands in. Nothing outside that may be read."""
        name = node.span.source.name
        if not os.path.isfile(name):  # rules that were saved in a replay have no folder
            return None
        home = Path(os.path.realpath(os.path.dirname(name)))
        path = Path(os.path.realpath(home / node.text.strip().replace("\\", "/").replace("\0", "")))
        if path.is_relative_to(home):
            return path, home
        self.warn(node.span, "a picture must lie in the folder of the rules, or below it", "Copy it there.")
        return None

    def _picture(self, node: Scalar) -> Path | None:
        found = self._path(node)
        return self._checked(found[0], node.span) if found else None

    def _checked(self, path: Path, span: Span) -> Path | None:
        name = path.name[:80]
        if path.suffix.lower() not in PICTURE_TYPES:
            self.warn(span, f"`{name}` is not a picture", f"Use {listing(PICTURE_TYPES, 'or')}.")
        elif not os.path.isfile(path) or not os.access(path, os.R_OK):
            self.warn(span, f"the picture `{name}` cannot be opened", "Its path starts from the folder of this file.")
        elif (size := path.stat().st_size) > MOST_PICTURE_BYTES:
            self.warn(span, f"`{name}` is over {MOST_PICTURE_BYTES // 2**20} MB", "Make it smaller.")
        elif path not in self._sizes and sum(self._sizes.values()) + size > MOST_BYTES_IN_ALL:
            self.warn(span, f"the pictures are over {MOST_BYTES_IN_ALL // 2**20} MB in all", "Make them smaller.")
        else:
            self._sizes[path] = size
            return path
        return None

    def pictures(self, name: str, node: Scalar) -> dict[str, Path]:
        """The files of a folder that bear the name or the label of a member, in any case."""
        kind, found = self._model.kinds.get(name), self._path(node)
        if not found:
            return {}
        if not kind or not os.path.isdir(found[0]) or not os.access(found[0], os.R_OK):
            why = f"`{node.text[:80]}` is not a folder" if kind else "only a deck or a kind takes `pictures`"
            self.warn(node.span, why, "Under a deck, name the folder with a picture for each card.")
            return {}
        files = {_plain(path.stem): path for path in sorted(found[0].iterdir()) if path.suffix.lower() in PICTURE_TYPES}
        pictures = {}
        for number, member in enumerate(kind.members, 1):
            file = files.get(_plain(member)) or files.get(_plain(kind.labels.get(number, member)))
            real = file and Path(os.path.realpath(file))
            if real and real.is_relative_to(found[1]) and self._checked(real, node.span):
                pictures[member] = real
        return pictures


def _plain(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.casefold())
