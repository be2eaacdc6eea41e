"""What stands on the boards. A variable that holds a space is a figure, and a variable of a space is a mark on it."""

from collections import defaultdict
from functools import cache
from typing import Any

from rulekit.engine.views import Entry, Sight
from rulekit.ir.program import Slots
from rulekit.ir.types import Bool, Int, Kind, domain
from rulekit.model.data import Member
from rulekit.present.parts import part_of
from rulekit.report import palette
from rulekit.table.appearance import Appearance, ink_on
from rulekit.table.symbols import CHESSMEN

# `at` is its space. Its `shape` is `figure`, `disc`, `chessman`, `symbol`, `count`, `cube`, `card`, `ring`, `peg`
# or `fill`; or an `arm` or a `line` at an `angle`; or a `bar` that reaches `to` another space; or a `stack` of which
# at `most` so many are drawn.
Piece = dict[str, Any]
_NEUTRAL = "#4a4f5a"
_ENDS = {"at", "to"}
# How many pieces fit on one of the long points of a track.
_POINT = 5


class Pieces:
    def __init__(self, appearance: Appearance, variables: list[Slots]) -> None:
        self._appearance, self._model = appearance, (model := appearance.model)
        self._short = cache(self._shortest)
        self._marks = [slots for slots in variables if model.space in slots.axes]
        self._figures = [slots for slots in variables if slots not in self._marks]
        # Where spaces hold the players' pieces, a variable that names a space mostly just points at it.
        self._pointing = any(self._is_owner(slots) or self._is_piece(slots) for slots in self._marks)
        # Two players who hide figures and mark their guesses each have a copy of the board, as if behind a screen.
        # The second copy's spaces are numbered on from the first's.
        hiding = all(slots.owner is model.player and slots.visible == "owner" for slots in self._figures)
        guessing = all(slots.axes == (model.player, model.space) for slots in self._marks)
        one_grid = [board.shape for board in model.boards] == ["grid"]
        self.screened = bool(model.player_count == 2 and one_grid and self._figures and self._marks)
        self.screened &= hiding and guessing
        pointed = (board for board in model.boards if appearance.look(board.member).show == "points")
        self._points = {space for board in pointed for space in board.spaces}
        parts = {part.member.kind for part in model.parts}
        owned = [slots for slots in appearance.rules.program.variables if slots.axes == (model.player,)]
        self._sides = [slots for slots in owned if slots.type in parts and slots.shape == "value"]

    def _is_owner(self, slots: Slots) -> bool:
        return slots.type is self._model.player and len(slots.axes) == 1 and slots.shape == "value"

    def _is_piece(self, slots: Slots) -> bool:
        """Whether its values are pieces that each belong to a player."""
        kind = slots.type
        return isinstance(kind, Kind) and bool(kind.members and palette.player_of(self._model, Member(kind, 1)))

    def seen_in(self, sight: Sight) -> dict[str, Piece]:
        """By a key that stays with a figure as it moves."""
        pieces, marks = {}, defaultdict(list)
        for slots in self._marks:
            for entry in sight.entries(slots):
                if any(entry.items) or (entry.items and slots.shape != "value"):
                    numbers = (entry.owner, *entry.indices) if slots.owner else entry.indices
                    space = numbers[slots.axes.index(self._model.space)]
                    marks[self.on_copy(space, 2 - entry.owner)].append(entry)
        for space, entries in marks.items():
            found = self._guessed(entries) if self.screened else self._marked(entries)
            for piece in found if space in self._points else ():
                piece |= {"shape": "stack", "most": _POINT // len(found)} if piece["shape"] == "disc" else {}
            pieces.update({f"k{space}.{n}": {"at": space, **piece} for n, piece in enumerate(found)})
        taken = {piece["at"] for piece in pieces.values() if piece["shape"] in ("disc", "chessman")}
        for place, slots in enumerate(self._figures):
            for number, entry in enumerate(sight.entries(slots)):
                for item, space in enumerate(entry.items):
                    if space and not (self._pointing and space in taken and slots.owner):
                        figure = {"at": space, **self._figure(entry), **self._body(entry, sight)}
                        figure |= {end: self.on_copy(figure[end], entry.owner - 1) for end in figure.keys() & _ENDS}
                        pieces[f"kf{place}.{number}.{item}"] = figure
        for slots in self._sides:
            pieces.update(self._homes(sight.entries(slots)))
        return pieces

    def on_copy(self, space: int, seat: int) -> int:
        """Its number on the copy of the board where a seat hides its figures."""
        return space + seat * len(self._model.space.members) * self.screened

    def _guessed(self, entries: list[Entry]) -> list[Piece]:
        """The last mark that has a symbol or a number covers the others, as a hit covers a shot."""
        title, sign = ", ".join(map(self._told, entries)), self._appearance.sign
        texts = [sign(one.variable.name) if one.value is True else str(one.value) for one in entries]
        text = next(filter(None, reversed(texts)), "")
        colour = self._appearance.of_variable(entries[-1].variable).colour or "#ffffff"
        return [self._look("symbol" if text else "peg", colour, text, title)]

    def _look(self, shape: str, colour: str, text: str, title: str, **more: Any) -> Piece:
        return {"shape": shape, "colour": colour, "ink": ink_on(colour), "text": text, "title": title, **more}

    def _members(self, entry: Entry) -> list[Member]:
        """Those that tell an instance from the others of its variable."""
        numbers = (entry.owner, *entry.indices) if entry.variable.owner else entry.indices
        pairs = zip(entry.variable.axes, numbers, strict=True)
        return [Member(axis, number) for axis, number in pairs if isinstance(axis, Kind)]

    def _figure(self, entry: Entry) -> Piece:
        appearance, slots, members = self._appearance, entry.variable, self._members(entry)
        look, label = appearance.of_variable(slots), appearance.title(slots.name)
        if not members:
            symbol, shape = appearance.sign(slots.name), "ring" if self._pointing and not look.symbol else "figure"
            return self._look(shape, look.colour or _NEUTRAL, symbol or label[:1], label)
        members[0] = Member(deck, deck.face(members[0].number)) if (deck := members[0].kind.of) else members[0]
        member, first = members[0], next(one for one in self._figures if one.owner is slots.owner)
        title = appearance.name(member) + f": {label}" * (slots is not first)
        text = look.symbol or (self._short(members[-1]) if slots is first else label[:1])
        more = {"thing": part_of(member.kind, member.number), "picture": appearance.picture(appearance.look(member))}
        return self._look("figure", appearance.colour(member), text, title, **more)

    def _body(self, entry: Entry, sight: Sight) -> Piece:
        """A figure with a `length` and a direction of its own lies along that many spaces."""
        model, slots, members = self._model, entry.variable, self._members(entry)
        length = palette.constants(model, members[-1]).get("length") if members else None
        ways = [one for one in sight.stored if one.type is model.direction and one.axes == slots.axes]
        if type(length) is not int or not ways or slots.shape != "value":
            return {}
        twin = next(one for one in sight.entries(ways[0]) if (one.owner, one.indices) == (entry.owner, entry.indices))
        end = entry.items[0]
        steps = next(board.steps for board in model.boards if end in board.spaces).get(sum(twin.items), {})
        for _ in range(min(length, len(steps)) - 1):
            end = steps.get(end, end)
        return {"shape": "bar", "to": end}

    def _shortest(self, member: Member) -> str:
        """A symbol, or as few letters as tell a member from its like."""
        appearance, last = self._appearance, member.name.rpartition("_")[2]
        if member.kind is self._model.player:
            return appearance.symbol(member) or str(member.number)
        if last.isdecimal():
            return appearance.look(member).symbol or last
        kin = [Member(member.kind, n) for n in range(1, len(member.kind.members) + 1) if n != member.number]
        symbol, name = appearance.symbol(member), appearance.name(member)
        given = appearance.look(member).symbol or appearance.looks.of(member.kind.name).symbol
        if symbol and (given or symbol in CHESSMEN.values()):
            return symbol
        if symbol and all(appearance.symbol(one) != symbol for one in kin):
            return symbol
        names = [appearance.name(one) for one in kin]
        tries = [name[:1], name[:2], *(name[0] + letter for letter in name[2:]), name[:3]]
        free = (one for one in tries if not any(other[:1] == one[:1] and one[1:] in other[1:] for other in names))
        return next(free, name[:4])

    def _marked(self, entries: list[Entry]) -> list[Piece]:
        """The marks of one space. An owner, a kind of piece and a number together are one piece."""
        appearance, model = self._appearance, self._model
        plain = [entry for entry in entries if len(entry.variable.axes) == 1 and entry.variable.shape == "value"]
        title = ", ".join(map(self._told, entries))
        owner = next((entry for entry in plain if entry.variable.type is model.player), None)
        kinds = [entry for entry in plain if isinstance(entry.variable.type, Kind) and entry is not owner]
        body = next((entry for entry in kinds if owner or self._is_piece(entry.variable)), None)
        rest, pieces = [entry for entry in entries if entry is not owner and entry is not body], []
        if standing := body or owner:
            member = self._member(standing)
            colour, text = appearance.colour(self._member(owner or standing)), appearance.symbol(member)
            text = self._short(member) if body else appearance.of_variable(standing.variable).symbol or text
            for entry in [one for one in rest if one in plain and not isinstance(one.variable.type, Kind)]:
                sign = appearance.sign(entry.variable.name) if entry.value is True else str(entry.value)
                if not text or entry.value is True:
                    text = text or sign
                    rest.remove(entry)
            shape = "chessman" if text in CHESSMEN.values() else "disc"
            if appearance.of_variable(standing.variable).show == "squares":
                shape = "fill"
            pieces.append(self._look(shape, colour, text, title, picture=appearance.picture(appearance.look(member))))
        return [*pieces, *(self._mark(entry, title, bool(pieces)) for entry in rest)]

    @staticmethod
    def _member(entry: Entry) -> Member:
        assert isinstance(entry.variable.type, Kind)
        return Member(entry.variable.type, entry.variable.type.face(entry.items[0]))

    def _told(self, entry: Entry) -> str:
        appearance, slots = self._appearance, entry.variable
        name = " ".join([appearance.title(slots.name), *entry.words])
        values = (appearance.word(slots.type, item) if item or slots.shape == "list" else "?" for item in entry.items)
        return name if entry.value is True else f"{name}: {' '.join(values)}"

    def _mark(self, entry: Entry, title: str, crowded: bool) -> Piece:
        appearance, slots = self._appearance, entry.variable
        look, sign, keys = appearance.of_variable(slots), appearance.sign(slots.name), self._members(entry)
        keys.remove(next(key for key in keys if key.kind is self._model.space))
        if slots.shape != "value":
            top = self._member(entry) if isinstance(slots.type, Kind) and entry.items[0] else None
            text = self._short(top) if top and len(entry.items) == 1 else str(len(entry.items))
            thing = part_of(slots.type, entry.items[0])
            return self._look("card", appearance.colour(top) if top else _NEUTRAL, text, title, thing=thing)
        if isinstance(slots.type, Kind):
            member = self._member(entry)
            colour, picture = appearance.colour(member), appearance.picture(appearance.look(member))
            if keys and keys[0].kind is self._model.space:
                return self._look("disc", colour, appearance.symbol(member), title, within=keys[0].number)
            shape = "disc" if keys or slots.type is self._model.player else "fill"
            colour = palette.mix(colour, "#fffaf0", 0.6) if shape == "fill" and appearance.symbol(member) else colour
            about = part_of(member.kind, member.number)
            return self._look(shape, colour, self._short(member), title, picture=picture, about=about)
        if keys:
            text = sign if isinstance(slots.type, Bool) else str(entry.value)
            men = keys[-1].kind is self._model.player and isinstance(slots.type, Int)
            text = "" if men and text == "1" else text
            return self._look("disc" if men else "cube", appearance.colour(keys[-1]), text, title)
        if isinstance(slots.type, Bool) and slots.axes[1:] in ((Int(0, 3),), (Int(0, 5),)) and slots.owner:
            # A truth for each side of a space, clockwise from the top.
            angle = 360 * entry.indices[0] // len(domain(slots.axes[1]))
            return self._look("arm", look.colour or "#2a74b8", "", title, angle=angle)
        if isinstance(slots.type, Bool) and look.show in ("counters", "lines"):
            space = palette.constants(self._model, Member(self._model.space, entry.owner))
            more = {"angle": 0 if space.get("x") in range(1, 100, 2) else 90} if look.show == "lines" else {}
            return self._look("line" if more else "disc", look.colour or _NEUTRAL, look.symbol or "", title, **more)
        if isinstance(slots.type, Int):
            return self._look("cube" if crowded else "count", look.colour or _NEUTRAL, str(entry.value), title)
        shape = "symbol" if (sign or look.picture) and not look.colour else "fill"
        return self._look(shape, look.colour or _NEUTRAL, sign, title, picture=appearance.picture(look))

    def _homes(self, entries: list[Entry]) -> dict[str, Piece]:
        """A part of a board that a player holds: those of its spaces that stand out take the player's colour."""
        model, found = self._model, {}
        for entry in (entry for entry in entries if entry.stored):
            player, values = Member(model.player, entry.owner), palette.constants(model, self._member(entry))
            named, spaces = {one for one in values.values() if isinstance(one, Member)}, values.get("spaces")
            for space in (one for one in spaces if isinstance(one, Member)) if isinstance(spaces, tuple) else ():
                if space in named or any(value is True for value in palette.constants(model, space).values()):
                    look = self._look("fill", self._appearance.colour(player), "", self._appearance.name(player))
                    found[f"kh{space.number}"] = {"at": space.number, **look}
        return found
