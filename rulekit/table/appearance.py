"""What each thing of a game is called and looks like: from the file's `looks`, or else guessed from its name."""

import re
from base64 import b64encode
from functools import cache
from pathlib import Path

from rulekit.diagnostics import Reporter
from rulekit.engine.phrases import capital, spaced
from rulekit.engine.rules import Rules
from rulekit.ir.program import Slots
from rulekit.ir.types import Kind, Scalar, spell
from rulekit.model.data import Constant, Member
from rulekit.model.looks import COLOURS, MOST_PICTURE_BYTES, PICTURE_TYPES, Look, read_looks
from rulekit.present.glossary import Prose, labelled
from rulekit.report import palette
from rulekit.table.symbols import CHESSMEN, SUITS, symbol_for

_COURT = {1: "A", 11: "J", 12: "Q", 13: "K", 14: "A"}
_WIDEST_SHAPE = 12
# Kinds of land, of element and of goods, whose colours people expect.
_NATURAL = {
    "#2f7d3b": "forest woods grove tree grass meadow pasture nature",
    "#2a74b8": "water sea lake river tide ocean ice",
    "#c2451e": "fire ember lava flame clay brick",
    "#c9971c": "grain wheat field desert sand sun coin",
    "#6b7280": "stone rock mountain ore iron quarry",
    "#5b3f86": "crypt shadow night swamp",
    "#7a5230": "wood earth hill mine",
}
_COLOUR_OF = {**{word: colour for colour, words in _NATURAL.items() for word in words.split()}, **COLOURS}


def ink_on(colour: str) -> str:
    """Black or white, whichever reads better on a colour."""
    red, green, blue = bytes.fromhex(colour[1:])
    return "#17181c" if 0.299 * red + 0.587 * green + 0.114 * blue > 140 else "#ffffff"


class Appearance:
    def __init__(self, rules: Rules) -> None:
        self.rules, self.model, self.prose = rules, rules.model, Prose(rules)
        reporter = Reporter()
        self.looks = read_looks(rules.document, rules.model, reporter)
        self.warnings = reporter.diagnostics
        self.decks = {deck.kind for deck in self.model.decks.values()}
        self.picture_names = {path: f"picture-{n}" for n, path in enumerate(dict.fromkeys(self.looks.files()))}
        # Each frame asks again for every piece on the board.
        self.look, self.word, self.of_variable = cache(self._look), cache(self._word), cache(self._of_variable)
        self.name, self.colour, self.symbol = cache(self._name), cache(self._colour), cache(self._symbol)
        self.title, self.sign = cache(self._title), cache(self._sign)
        self._first_words = cache(lambda kind: {name.partition("_")[0] for name in kind.members})

    def _look(self, member: Member) -> Look:
        return self.looks.of(member.name, member.kind.name)

    def _of_variable(self, slots: Slots) -> Look:
        return self.looks.of(slots.name, slots.owner.name if slots.owner else "game")

    def _title(self, name: str, owner: str = "") -> str:
        """The name of a variable, an attribute, a deck or a verb, for people."""
        return self.looks.of(name, owner).label or capital(spaced(name.replace(".", " ")))

    def _sign(self, name: str, owner: str = "") -> str:
        """The symbol of a variable, an attribute or a deck."""
        given = self.looks.of(name, owner).symbol
        return symbol_for(name) if given is None else given

    def _word(self, type: Scalar, value: int) -> str:
        """A value in a sentence. A player stays `p1`, which the page shows in that player's colour."""
        if not isinstance(type, Kind) or not value or type is self.model.player:
            return spell(type, value)
        member = Member(type.of or type, (type.of or type).face(value))
        if label := self.look(member).label or member.kind.labels.get(member.number):
            return label
        if index := self.index(member):
            return "".join(index)
        if pips := self.pips(member):
            return "{}–{}".format(*pips)
        name, board = member.name, palette.constants(self.model, member).get("board")
        if isinstance(board, Member) and palette.player_of(self.model, board):
            return spaced(name.removeprefix(f"{board.name}_"))
        if (player := palette.player_of(self.model, member)) and f"_{player.name}_" in f"{name}_":
            return f"{player.name}'s " + spaced(f"{name}_".replace(f"_{player.name}_", "_", 1)).strip()
        return spaced(self._shortened(member))

    def _shortened(self, member: Member) -> str:
        """A name that the file has put together, less what tells nothing: `lot_vase_2` among lots is `vase_2`."""
        name, values = member.name, palette.constants(self.model, member)
        if isinstance(board := values.get("board"), Member) and re.fullmatch(rf"{board.name}_\d+", name):
            return re.sub(r"(?<=[^su])s_(?=\d+$)", "_", name)
        if member.kind in self.decks:
            for place in (one for one in values.values() if isinstance(one, Member) and one.kind is self.model.space):
                name = re.sub(rf"(?<=_){place.name}$", self._shortened(place), name)
        first, _, rest = name.partition("_")
        numbered = member.kind is self.model.space and name[-1].isdecimal()
        made = numbered or (member.kind in self.decks and self.made_from(member))
        alike = made and re.match(r"[^\W\d]{3}", rest) and self._first_words(member.kind) == {first}
        return rest if alike and len(member.kind.members) > 3 else name.removeprefix("card_")

    def made_from(self, member: Member) -> list[Constant]:
        """The values of the `for` that made a member."""
        attributes = self.model.attributes.get(member.kind, {})
        values = palette.constants(self.model, member).items()
        return [value for name, value in values if not attributes[name].span and name != "count"]

    def pips(self, card: Member) -> list[int]:
        """The two halves of a domino."""
        made = self.made_from(card) if card.kind in self.decks and len(self._first_words(card.kind)) == 1 else []
        numbers = [value for value in made if type(value) is int and 0 <= value <= 9]
        return numbers if len(numbers) == len(made) == 2 else []

    def cells(self, member: Member) -> list[tuple[int, int]]:
        """The squares of a shape: an attribute that is a list of `[x, y]`."""
        for value in palette.constants(self.model, member).values():
            pairs = [one for one in value if isinstance(one, tuple)] if isinstance(value, tuple) else []
            found = [(x, y) for x, y in (one for one in pairs if len(one) == 2) if type(x) is int and type(y) is int]
            if found and len(found) == len(pairs) and all(abs(x) + abs(y) <= _WIDEST_SHAPE for x, y in found):
                left, top = min(x for x, _ in found), max(y for _, y in found)
                return [(x - left, top - y) for x, y in found]
        return []

    def _name(self, member: Member) -> str:
        """As a heading."""
        if member.kind is self.model.player:
            return self.look(member).label or member.kind.labels.get(member.number) or f"Player {member.number}"
        word = self.word(member.kind, member.number)
        if owned := not labelled(member) and not self.look(member).label and re.fullmatch(r"p(\d+)('s .*)", word):
            return self.name(Member(self.model.player, int(owned[1]))) + owned[2]
        return word if member.kind is self.model.space and len(word) < 4 else capital(word)

    def index(self, card: Member) -> tuple[str, str] | None:
        """The rank and the suit of a card of the usual pack, as its corner has them."""
        values = palette.constants(self.model, card) if card.kind in self.decks else {}
        suit, rank = values.get("suit"), values.get("rank")
        if not (isinstance(suit, Member) and suit.name in SUITS):
            return None
        if isinstance(rank, Member):
            return (rank.name[0].upper() if rank.name in ("jack", "queen", "king", "ace") else rank.name), SUITS[
                suit.name
            ]
        return (_COURT.get(rank, str(rank)), SUITS[suit.name]) if type(rank) is int and 1 <= rank <= 14 else None

    def own_colour(self, member: Member) -> str | None:
        """One that the file gives it, or that its name calls for."""
        if member.name in SUITS and not self.look(member).colour:
            return COLOURS["red" if member.name in ("hearts", "diamonds") else "black"]
        return self.look(member).colour or _COLOUR_OF.get(member.name)

    def _colour(self, member: Member) -> str:
        """Its own; or its player's; or that of its suit, faction or the like; or one by its number."""
        model = self.model
        if own := self.own_colour(member):
            return own
        if member.kind is model.player:
            return palette.strong(member.number - 1)
        if player := palette.player_of(model, member):
            return self.colour(player)
        sorts = [one for one in palette.constants(model, member).values() if isinstance(one, Member)]
        # A card for a place looks like that place.
        sorts += [two for one in sorts for two in palette.constants(model, one).values() if isinstance(two, Member)]
        sorts = [one for one in sorts if one.kind not in (model.space, model.board)]
        if own := next(filter(None, map(self.own_colour, sorts)), None):
            return own
        return palette.strong(model.player_count + (sorts[0] if sorts else member).number - 1)

    def _symbol(self, member: Member) -> str:
        given = self.look(member).symbol
        if given is not None or member.kind is self.model.player:
            return given or ""
        if member.name in SUITS:
            return SUITS[member.name]
        last = member.name.rpartition("_")[2]
        if last in CHESSMEN and any(name.endswith(("rook", "bishop")) for name in member.kind.members):
            return CHESSMEN[last]
        of_kind = self.looks.of(member.kind.name).symbol
        if of_kind is not None and member.kind not in self.decks:
            return of_kind
        return "" if of_kind == "" else symbol_for(self.word(member.kind, member.number))

    def picture(self, look: Look) -> str:
        """The CSS class that shows a look's picture, if it has one."""
        return self.picture_names[look.picture] if look.picture else ""

    def picture_data(self) -> dict[str, str]:
        """By CSS class, each picture as a `data:` address. So no page asks for a file."""
        return {name: _embedded(path) for path, name in self.picture_names.items()}


def _embedded(path: Path) -> str:
    try:
        with open(path, "rb") as file:
            content = file.read(MOST_PICTURE_BYTES)
    except OSError:
        content = b""
    return f"data:{PICTURE_TYPES[path.suffix.lower()]};base64,{b64encode(content).decode()}"
