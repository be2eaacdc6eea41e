"""The words that the rules use and declare, read from their text before anything is parsed."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from unicodedata import category, normalize

from rulekit.document.nodes import Mapping, Node, Scalar, Sequence
from rulekit.document.schema import Shape, game_shape

# What the language and the schema do not take as the name of a member.
RESERVED = frozenset(
    {"let", "if", "elif", "else", "for", "in", "while", "repeat", "break", "continue", "return", "yield", "as"}
    | {"choose", "where", "say", "tally", "and", "or", "not", "true", "false", "none", "me", "self"}
    | {"doc", "label", "assumed", "each"}
)
BUILT_IN_KINDS = ("Player", "Space", "Board", "Direction", "Die")
WORD = r"[^\x00-/:-@\[-^`{-\xa0]+"
_COMMENT_OR_TEXT = re.compile(r"""#.*|"(?>[^"\\\n]|\\.)*+"?|'(?>[^'\\\n]|\\.)*+'?""")
_ATTRIBUTE = re.compile(rf"(?<!\.)(?<!\bme)\. *({WORD})")
_PATH = r"\w++(?>\([^()\n]{0,200}\)|\[[^][\n]{0,200}\]|\.\w++){1,20}+"
_AS_LIST = re.compile(rf"\bin +({_PATH})(?! *(?:\.\.|[-+*/]))|\b(?:len|sum|any|all|min|max)\( *({_PATH}) *\)")
_INDEXED = re.compile(rf"\.({WORD})\[")
_CALLED = re.compile(rf"\.({WORD}) *\(")
_ON_A_BOARD = re.compile(r"[a-z]{1,2}[0-9]+|(?:north|south)(?:_east|_west)?|east|west|forward|backward")


@lru_cache(maxsize=4096)
def slug(text: str) -> str:
    """`Cave Troll` as `cave_troll`. It is empty for a text with no letter or digit."""
    text = normalize("NFKC", text).lower().replace("+", " plus ")
    if not text.isascii():
        text = "".join(
            one if f"_{one}".isidentifier() or one == "’" else "" if category(one) == "Cf" else " " for one in text
        )
    return "_".join(re.findall(WORD, re.sub("['’]", "", text)))


def singulars(word: str) -> list[str]:
    """A word in lower case, and all that it may be the plural of."""
    return [word, re.sub("ies$", "y", word), word.removesuffix("s"), word.removesuffix("es")]


def member_name(text: str) -> str:
    name = slug(text)
    if name and not name.isidentifier():
        return f"_{name}"
    return f"{name}_" if name in RESERVED else name


@dataclass
class Uses:
    """What any file of the game says in code. Each table goes from the lower case of a word to its spelling."""

    words: dict[str, str] = field(default_factory=dict)
    attributes: dict[str, str] = field(default_factory=dict)
    # The attributes that stand where a list must, each with what stands before its dot.
    _listed: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    _zones: set[str] = field(default_factory=set)
    # Those that are given arguments.
    called: set[str] = field(default_factory=set)
    keys: set[str] = field(default_factory=set)

    def is_list(self, attribute: str) -> bool:
        """`sum(me.hand.cost)` is a mistake of its own, and does not make each cost a list."""
        return bool(self._listed.get(attribute.lower(), set()) - self._zones)

    def add_tree(self, node: Node, shape: Shape | None) -> None:
        if isinstance(node, Mapping):
            for name, entry in node.entries.items():
                inner = shape and shape.under(name)
                if not (inner and inner.title == "prose") and not (shape is game_shape() and name == "looks"):
                    self.keys.add(name.lower())
                    if inner and inner.role == "variable" and any(_under(entry.value, key) for key in ("hand", "pile")):
                        self._zones.add(f".{name.lower()}")
                    self.add_code(entry.key.text)
                    self.add_tree(entry.value, inner)
        elif isinstance(node, Sequence):
            for item in node.items:
                self.add_tree(item, None)
        else:
            self.add_code(node.text)
            if node.replaces:
                self.add_tree(node.replaces, None)

    def add_code(self, text: str) -> None:
        text = _COMMENT_OR_TEXT.sub(_code_inside, normalize("NFC", text))
        for word in re.findall(WORD, text):
            self.words.setdefault(word.lower(), word)
        if "." in text:
            for word in _ATTRIBUTE.findall(text):
                self.attributes.setdefault(word.lower(), word)
            self.called.update(word.lower() for word in _CALLED.findall(text))
            paths = [*map("".join, _AS_LIST.findall(text)), *_INDEXED.findall(text)]
            for owner, _, attribute in (path.lower().rpartition(".") for path in paths):
                # Only a zone after a dot counts, since a bare name may be a local.
                self._listed[attribute].add(owner[owner.rfind(".") :] if "." in owner else "")
        if modified := re.match(rf"modify +({WORD})", text):
            self.attributes.setdefault(modified[1].lower(), modified[1])
        if re.search(r"\bplay *\(", text):
            self.attributes["effect"] = "effect"


def _code_inside(found: re.Match[str]) -> str:
    return "" if found[0][0] == "#" else " ".join(re.findall(r"\{[^{}]*\}", found[0]))


@dataclass
class Declared:
    """The names that a cell can refer to. The tables go from the lower case of a name to its spelling."""

    # The members of each kind and deck, by the spelling of that.
    members: dict[str, dict[str, str]] = field(default_factory=lambda: defaultdict(dict))
    # Params, variables, dice, boards, decks and kinds.
    others: dict[str, str] = field(default_factory=dict)
    # Names that a `for` or a board makes start with one of these and `_`.
    stems: set[str] = field(default_factory=set)
    has_board: bool = False

    def add_layer(self, root: Mapping) -> None:
        for section in ("params", "kinds", "dice", "boards", "decks"):
            self.others.update((name.lower(), name) for name, _ in _entries(root.get(section)))
        for owner in ("game", "turn"):
            self.others.update((name.lower(), name) for name, _ in _entries(_under(root.get("state"), owner)))
        for name, body in _entries(root.get("kinds")):
            self.add_members(name, body)
        for name, body in _entries(root.get("decks")):
            self.add_members(name, _under(body, "cards"))
        for section, key in ("params", "one_of"), ("dice", "faces"):
            for name, body in _entries(root.get(section)):
                values = _under(body, key)
                written = [one.text for one in getattr(values, "items", ()) if isinstance(one, Scalar)]
                words = (word for word in (*written, *dict(_entries(values))) if word.isidentifier())
                self.members[name].update((word.lower(), word) for word in words)
        for name, body in _entries(root.get("boards")):
            self.has_board = True
            self._add_spaces(name, body)

    def add_members(self, kind: str, node: Node | None) -> None:
        for name, body in _entries(node):
            if _under(body, "for"):
                self.stems.add(name)
            elif isinstance(body, Mapping) and name != "each":
                self.members[kind][name.lower()] = name

    def _add_spaces(self, name: str, body: Node) -> None:
        self.stems.update([name, *dict(_entries(_under(body, "spaces")))])
        self.add_members("Space", _under(body, "spaces"))
        for part, inner in _entries(_under(body, "parts")):
            self._add_spaces(part, inner)

    def kinds_with(self, name: str) -> list[str]:
        return [kind for kind, members in self.members.items() if name in members]

    def spelling(self, name: str) -> str | None:
        """How the rules write a name, if they declare it."""
        for members in (self.others, *self.members.values()):
            if name in members:
                return members[name]
        made = any(name[:place] in self.stems for place, letter in enumerate(name) if letter == "_")
        built_in = re.fullmatch("p[1-9][0-9]?|player_count", name) or (self.has_board and _ON_A_BOARD.fullmatch(name))
        return name if made or built_in else None


def _entries(node: Node | None) -> Iterator[tuple[str, Node]]:
    return ((name, entry.value) for name, entry in (node.entries.items() if isinstance(node, Mapping) else ()))


def _under(node: Node | None, key: str) -> Node | None:
    return node.get(key) if isinstance(node, Mapping) else None
