"""Checks one file against the schema. A misspelt key is repaired, and any other misfit becomes `Lost`."""

import re
import unicodedata
from types import NoneType

from rulekit.diagnostics import Reporter, Span, did_you_mean, listing, slip_for
from rulekit.document.flow import has_no_colon
from rulekit.document.nodes import (
    Entry,
    Lost,
    Mapping,
    Node,
    Scalar,
    Sequence,
    SheetName,
    is_empty,
    is_null,
    sheet_name,
)
from rulekit.document.schema import Shape, game_shape
from rulekit.document.syntax_errors import BLOCK_HINT, looks_like_code

MEMBER_LISTS = ("kind", "cards", "spaces")
_FROM_SHEETS = ("kind", "cards")
ATTRIBUTE_KEYS = ("attribute_key", "ability_key")
_NOUNS = {str: "a single value", list: "a list", dict: "keys with values", NoneType: "an empty value"}
_GLUED = re.compile(r"(\w+):\S")
_OTHER_SHEET = re.compile(r"\.(?:xls[mb]?|ods|numbers|gsheet|txt)$|^https?://", re.I)
# Words from other formats, and ours for them.
_SYNONYMS = {
    "title": "name",
    "version": "rulekit",
    "doc": "description",
    "description": "doc",
    "variables": "state",
    "parameters": "params",
    "base": "extends",
    "import": "include",
    "initial": "start",
    "default": "start",
    "if": "when",
    "condition": "when",
    "code": "do",
    "score": "rank",
}
# Keys that a rulebook suggests, and where this format keeps such things.
_ELSEWHERE = {
    "cards": "Cards stand in a deck, as in `decks: {loot: {cards: ...}}`.",
    **dict.fromkeys(["actions", "moves"], "What a player may do stands in `turn`, under `choose:`."),
    "rounds": "For five rounds, write `when: turn_count == 5 * player_count` under `end`.",
    **dict.fromkeys(["winner", "win", "victory"], "`rank` under `end` says who wins, as in `rank: me.points`."),
    **dict.fromkeys(["tiebreak", "tiebreaker"], "List the tie-breakers under `rank`: `[me.points, me.gold]`."),
}


def function_name(signature: str) -> str:
    return re.split(r"\(|->", signature, maxsplit=1)[0].rstrip(" ")


def attribute_name(key: str) -> str:
    """`after die` from `after  die(card)`."""
    return " ".join(function_name(key).split())


def _kind(node: Node) -> type:
    if isinstance(node, Scalar):
        return NoneType if is_null(node) or is_empty(node) else str
    return list if isinstance(node, Sequence) else dict


def check_shapes(root: Mapping, reporter: Reporter, shape: Shape | None = None) -> Mapping:
    """A copy of a file's tree, or of a piece of that `shape`, in which everything is as the schema has it."""
    checked = _Checker(reporter).mapping(root, shape or game_shape(), None)
    return checked if isinstance(checked, Mapping) else Mapping({}, root.span)


class _Checker:
    def __init__(self, reporter: Reporter) -> None:
        self.reporter = reporter
        self._good_names: set[tuple[Shape, str]] = set()
        self._guesses = 1000  # Looking for a likely word is slow, and nobody reads further than this.

    def lose(self, span: Span, code: str, message: str, hint: str) -> Lost:
        self.reporter.report(span, code, message, hint)
        return Lost("", span)

    def node(self, node: Node, shape: Shape, what: str, parent: Shape) -> Node:
        if isinstance(node, Lost):
            return node
        takes_sheets = shape.role in _FROM_SHEETS or (parent.role in _FROM_SHEETS and shape is parent.items)
        if takes_sheets and isinstance(node, Scalar) and sheet_name(node.text):
            return SheetName(node.text, node.span)
        if not shape.allows(_kind(node)) or (shape.role in _FROM_SHEETS and _kind(node) is str):
            return self._misfit(node, shape, what)
        if isinstance(node, Mapping):
            return self.mapping(node, shape, parent)
        if isinstance(node, Sequence) and shape.items:
            what = what if what.startswith("an item") else f"an item of {what}"
            items = [self.node(item, shape.items, what, shape) for item in node.items]
            if shape.role in MEMBER_LISTS:
                items = [self._listed(item, shape.items) for item in items]
            elif any(isinstance(item, Lost) for item in items):
                return Lost("", node.span)
            return Sequence(items, node.span)
        return node

    def mapping(self, node: Mapping, shape: Shape, parent: Shape | None) -> Node:
        if shape.role in ("turn", "phase", "function", "attribute") and any(map(_is_statement, node.entries)):
            return self.lose(node.span, "E012", "code of several lines needs `|`", BLOCK_HINT)
        entries: dict[str, Entry] = {}
        for name, entry in node.entries.items():
            inner = shape.under(name)
            if name not in shape.keys and (meant := self._meant(name, entry, shape, node)) and meant not in entries:
                self.reporter.report(entry.key.span, "E050", _unknown(name, shape), f"Did you mean `{meant}`?")
                name, inner, entry = meant, shape.keys[meant], Entry(Scalar(meant, entry.key.span), entry.value)
            value: Node
            if has_no_colon(entry) and shape.role not in MEMBER_LISTS:
                hint = "Write `key: value`. If it belongs to the text before the comma, put that text in quotes."
                value = self.lose(entry.key.span, "E010", f"`{name[:80]}` stands in `{{...}}` with no value", hint)
            elif inner is None:
                value = self.lose(entry.key.span, "E050", _unknown(name, shape), self._advice(name, shape, parent))
            elif name not in shape.keys and shape.names and not self._is_name(entry.key, name, shape.names):
                value = Lost("", entry.key.span)
            else:
                value = self.node(entry.value, inner, f"`{name[:80]}`", shape)
            entries[name] = entry if value is entry.value else Entry(entry.key, value)
        return Mapping(entries, node.span)

    def _meant(self, name: str, entry: Entry, shape: Shape, node: Mapping) -> str | None:
        """The fixed key that a key stands for, if it cannot be a name of the designer's."""
        kind = _kind(entry.value)
        is_free = shape.others and shape.others.allows(kind)
        if shape.others and shape.others.role == "attribute" and isinstance(entry.value, Mapping):
            amounts = (one.value for one in entry.value.entries.values())
            is_free = all(isinstance(one, Scalar) and one.text.isdecimal() for one in amounts)
        if is_free or name in _ELSEWHERE or self._guesses <= 0:
            return None
        self._guesses -= 1
        free = [key for key, inner in shape.keys.items() if key not in node.entries and inner.allows(kind)]
        return _SYNONYMS[name] if _SYNONYMS.get(name) in free else slip_for(name, free)

    def _advice(self, name: str, shape: Shape, parent: Shape | None) -> str:
        if parent and name in parent.keys:
            return f"`{name}` belongs one level further out. Indent it less."
        for key, inner in shape.keys.items():
            if name in inner.keys:
                return f"`{name}` belongs under `{key}`. Indent it below that key."
        if name in _ELSEWHERE and (parent is None or "rank" in shape.keys):
            return _ELSEWHERE[name]
        known = f"The keys here are {listing((key for key in shape.keys if key != '$schema'), most=24)}."
        return did_you_mean(name, shape.keys, known) if self._guesses > 0 else known

    def _misfit(self, node: Node, shape: Shape, what: str) -> Lost:
        kind, hint = _kind(node), shape.description
        if isinstance(node, Scalar) and node.style == "plain" and _GLUED.match(node.text) and shape.allows(dict):
            hint = "Add the space. Without it, YAML does not see a key."
            return self.lose(node.span, "E011", "a colon needs a space after it", hint)
        if isinstance(node, Scalar) and shape.role in _FROM_SHEETS and _OTHER_SHEET.search(node.text):
            hint = "In the spreadsheet, save or download it as `.csv` or `.xlsx`, beside the rules."
            return self.lose(node.span, "E080", "a sheet must be a `.csv`, `.tsv` or `.xlsx` file", hint)
        if isinstance(node, Mapping) and shape.allows(str):
            if shape.title == "prose":
                hint = f"Put it in quotes. Or: {BLOCK_HINT[0].lower()}{BLOCK_HINT[1:]}"
                return self.lose(node.span, "E012", "YAML takes this prose for keys with values", hint)
            if any(map(_is_statement, node.entries)):
                return self.lose(node.span, "E012", "code of several lines needs `|`", BLOCK_HINT)
        if kind is list and (shape.title == "code" or shape.role in ("turn", "phase", "function")):
            hint = f"Code takes no dashes or brackets around it. {BLOCK_HINT}"
        elif kind is NoneType:
            hint = "Remove it, or write `none` for no member."
        elif shape.title == "`score`":
            hint += " For one number that decides who wins, write `rank`."
        return self.lose(node.span, "E051", f"{what} cannot be {_NOUNS[kind]}", hint)

    def _listed(self, item: Node, rule: Shape) -> Node:
        if type(item) is Scalar and not self._is_name(item, unicodedata.normalize("NFC", item.text), rule):
            return Lost("", item.span)
        return item

    def _is_name(self, key: Scalar, name: str, rule: Shape) -> bool:
        """Reports a name that is none. The schema's pattern cannot tell letters from signs beyond ASCII."""
        if (rule, name) in self._good_names:
            return True
        broken = set(rule.broken_by(name))
        bare = function_name(name) if rule.role == "signature" else name
        if rule.role in ATTRIBUTE_KEYS:
            bare = attribute_name(name).rpartition(" ")[2]
        if not broken and (bare.isidentifier() or re.fullmatch("-?[0-9]+", bare)):
            self._good_names.add((rule, name))
            return True
        if "not" in broken:
            hint = "Choose another name."
            if name == "each":
                hint = "`each` stands beside `cards` or `spaces`, or among the members of a kind, and holds attributes."
            self.reporter.report(key.span, "E052", f"`{name}` has a meaning of its own, and is no name here", hint)
            return False
        hint = "A name has letters, digits and `_`, and does not start with a digit."
        better = re.sub(r"\W+", "_", bare[:80]).strip("_").lower()
        if rule.role == "ability_key" or (rule.role == "attribute_key" and name.startswith(("when ", "on ", "if "))):
            hint = "An ability starts with `before`, `after` or `modify`, and names a function: `after die(card)`."
        elif re.fullmatch("0[0-9]+", name):
            hint = "Write the number without zeros in front."
        elif name.isdecimal():
            hint += " Numbered cards or members are written as in `card: {for: {n: 1..9}}`."
        elif better.isidentifier():
            hint += f" Write `{better}`; a `label` can hold any text."
        self.reporter.report(key.span, "E052", f"`{name[:80]}` cannot be a name", hint)
        return False


def _is_statement(key: str) -> bool:
    return key == "choose" or (" " in key and looks_like_code(key))


def _unknown(name: str, shape: Shape) -> str:
    return f"`{name[:80]}` is not a key of {shape.title}"
