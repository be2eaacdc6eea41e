"""Where each variable and zone lies on the table, and in what form. It follows from the declarations alone.

The homes of an item are `seat N` (a player's panel), `hand N`, `mat N` (in front of a player), `middle`, `strip`
(the game's own counters), `tile KEY` (a member that has a tile), `sheet`, and `more`, which is folded away.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from rulekit.engine.views import Entry, instances
from rulekit.ir.program import Slots
from rulekit.ir.types import Bool, Int, Kind
from rulekit.language import syntax, walk
from rulekit.model.data import Code, Member, Model
from rulekit.present import glossary
from rulekit.present.parts import part_of
from rulekit.report import palette
from rulekit.table.appearance import Appearance

_FEW, _MOST_ROWS, _MOST_TILES, _MOST_CHIPS, _LONGEST_TRACK = 6, 40, 60, 60, 30
_SPENT = ("discard", "grave", "used", "trash", "taken", "won", "tricks", "waste", "exile", "burnt", "scrap")
_BOOKKEEPING = ("next_player", "turn_order")


@dataclass
class Item:
    """Some instances of one variable.

    Its `form` is `row`, `pile`, `number`, `counters`, `gauge`, `dice`, `numbers` or `chips`.
    """

    key: str
    slots: Slots
    instances: list[int]
    form: str
    home: str
    label: str
    symbol: str = ""
    # The member that it counts, as for `stock[wood]`. A click on it names that member.
    thing: str = ""


@dataclass
class Sheet:
    """A row for each member of a kind that players keep something for. With `lengths`, each row is a track."""

    kind: Kind
    columns: list[dict[str, Any]] = field(default_factory=list)
    lengths: list[int] | None = None


def _choices(model: Model) -> Iterator[syntax.Choose]:
    codes = [
        model.setup,
        model.flow,
        *(one.code for one in model.functions.values()),
        *(one.do for one in model.phases),
    ]
    values = [value for table in model.attributes.values() for one in table.values() for value in one.values.values()]
    waiting, seen = [code for code in (*codes, *values) if isinstance(code, Code)], set()
    while waiting:
        code = waiting.pop()
        waiting += [code.base] if code.base else []
        if id(code.body) not in seen:
            seen.add(id(code.body))
            yield from (node for node in walk(code.body) if isinstance(node, syntax.Choose))


def _argument_sources(choices: list[syntax.Choose]) -> dict[tuple[str, int], set[str]]:
    """By verb and place, the names in the list that an argument comes from. `me.hand` gives `me` and `hand`."""
    found = defaultdict[tuple[str, int], set[str]](set)
    for option in (option for choice in choices for option in choice.options):
        for place, clause in enumerate(option.arguments):
            names = (node.text for node in walk(clause.source) if isinstance(node, syntax.Name))
            found[option.verb.text, place].update(names)
    return dict(found)


class Furniture:
    def __init__(self, appearance: Appearance) -> None:
        self._appearance = appearance
        self._model, self._program = model, program = appearance.model, appearance.rules.program
        self.sources = _argument_sources(choices := list(_choices(model)))
        self.secret_verbs = {option.verb.text for choice in choices if choice.secretly for option in choice.options}
        self._picked_from = {name for names in self.sources.values() for name in names}
        self._tops = {name for names in self.sources.values() if "top" in names for name in names}
        self.items: list[Item] = []
        hidden = ("current_player", "turn_count")
        shown = [one for one in program.variables if appearance.of_variable(one).show != "hidden"]
        shown = [one for one in shown if (not one.owner.of if one.owner else one.name not in hidden)]
        self.on_board = [one for one in shown if model.space in one.axes or one.type is model.space]
        rest = [one for one in shown if one not in self.on_board]
        self.sheets = [self._sheet(kind, rest) for kind in self._sheet_kinds(rest)]
        in_sheets = {item.slots for item in self.items}
        rest = [one for one in rest if one not in in_sheets]
        self.tiles = self._tile_kinds(rest)
        for slots in rest:
            self._place(slots)

    def _add(self, slots: Slots, numbers: list[int], form: str, home: str, member: Member | None = None) -> Item:
        appearance, owner = self._appearance, slots.owner.name if slots.owner else "game"
        label, symbol = appearance.title(slots.name, owner), appearance.sign(slots.name, owner)
        item = Item(f"i{len(self.items)}", slots, numbers, form, home, label, symbol)
        words = instances(slots)[numbers[0]].words
        if member:
            alone = sum(member.kind in one.axes and one.owner is slots.owner for one in self._program.variables) == 1
            item.label = appearance.name(member) if alone else f"{label}: {appearance.name(member)}"
            item.symbol = appearance.symbol(member) if alone else ""
            item.thing = part_of(member.kind, member.number)
        elif len(numbers) == 1 and words:
            item.label, item.symbol = f"{label} {', '.join(words)}", ""
        self.items.append(item)
        return item

    def _sheet_kinds(self, variables: list[Slots]) -> Iterator[Kind]:
        own = [one for one in variables if one.owner is self._model.player and len(one.axes) == 2]
        for axis in dict.fromkeys(one.axes[1] for one in own if one.shape == "value"):
            track = any(self._appearance.of_variable(one).show == "track" for one in own if one.axes[1] is axis)
            if isinstance(axis, Kind) and axis is not self._model.player and axis not in self._appearance.decks:
                yield from [axis] if (track or len(axis.members) > _FEW) and len(axis.members) <= _MOST_ROWS else []

    def _sheet(self, kind: Kind, variables: list[Slots]) -> Sheet:
        sheet, count, player = Sheet(kind), len(kind.members), self._model.player
        for slots in (one for one in variables if one.shape == "value" and one.axes in ((kind,), (player, kind))):
            for seat in range(len(player.members)) if slots.owner is player else [None]:
                first, form = (seat or 0) * count, "number" if isinstance(slots.type, Int) else "chips"
                keys = [self._add(slots, [first + row], form, "sheet").key for row in range(count)]
                label = self._appearance.title(slots.name)
                sheet.columns.append({"label": label, "seat": seat, "keys": keys, "form": form})
            if slots.owner is player and isinstance(slots.type, Int) and slots.type.high <= _LONGEST_TRACK:
                sheet.lengths = sheet.lengths or self._lengths(kind, slots, slots.type.high)
        return sheet

    def _lengths(self, kind: Kind, slots: Slots, most: int) -> list[int] | None:
        """An attribute that goes as high as a player's number can is taken for the length of a track."""
        for attribute in glossary.written(self._model, kind):
            values = [attribute.values.get(number) for number in range(1, len(kind.members) + 1)]
            numbers = [value for value in values if type(value) is int and value > 0]
            if len(numbers) == len(values) and max(numbers) == most > 2:
                return numbers
        return [most] * len(kind.members) if self._appearance.of_variable(slots).show == "track" else None

    def _tile_kinds(self, variables: list[Slots]) -> list[Kind]:
        """Those with variables of their own, and those that are chosen and have something to read."""
        model, appearance = self._model, self._appearance
        other = {model.player, model.space, model.board, model.direction, model.die, *appearance.decks}
        other |= {*(part.member.kind for part in model.parts), *(sheet.kind for sheet in self.sheets)}
        counted = {axis for one in self._program.variables for axis in one.axes[bool(one.owner) :]}
        standing = {kind for one in self.on_board for kind in (one.type, one.owner)}
        chosen = {argument.type for verb in self._program.verbs for argument in verb.arguments} - counted
        # Suits and the like only sort the cards.
        cards = (Member(deck, 1) for deck in appearance.decks if deck.members)
        sorts = {
            one.kind for card in cards for one in palette.constants(model, card).values() if isinstance(one, Member)
        }
        found = []
        for kind in model.kinds.values():
            members = [Member(kind, number) for number in range(1, len(kind.members) + 1)]
            readable = kind in chosen and (glossary.written(model, kind) or any(map(appearance.prose.doc, members)))
            # Of pieces that stand on a board, only those with a text are worth a tile.
            readable = readable and (kind not in standing or any(map(appearance.prose.doc, members)))
            readable = readable and not (kind in sorts and not any(map(appearance.prose.doc, members)))
            wanted = readable or any(one.owner is kind and not isinstance(one.type, Bool) for one in variables)
            if wanted and kind not in other and len(members) <= _MOST_TILES:
                found += [kind] if appearance.looks.of(kind.name).show != "hidden" else []
        return found

    def _place(self, slots: Slots) -> None:
        by_owner = defaultdict(list)
        for number, instance in enumerate(instances(slots)):
            by_owner[instance.owner].append(number)
        if slots.owner not in (None, self._model.player, *self.tiles):
            few_truths = isinstance(slots.type, Bool) and len(instances(slots)) <= _MOST_ROWS
            self._add(slots, list(range(len(instances(slots)))), "chips", "strip" if few_truths else "more")
            return
        per = slots.axes[bool(slots.owner) :]
        for owner, numbers in by_owner.items():
            form = self._form(slots)
            home = self._home(slots, owner, form)
            if len(numbers) > (_MOST_ROWS if form in ("row", "pile") else _FEW) or (per and form == "chips"):
                self._add(slots, numbers, "chips", "more" if home == "strip" or len(numbers) > 100 else home)
                continue
            for number in numbers:
                axis, indices = per[0] if len(per) == 1 else None, instances(slots)[number].indices
                self._add(slots, [number], form, home, Member(axis, indices[0]) if isinstance(axis, Kind) else None)

    def _form(self, slots: Slots) -> str:
        wanted, model = self._appearance.of_variable(slots).show, self._model
        if slots.shape in ("hand", "pile"):
            if wanted in ("row", "pile"):
                return wanted
            name = slots.name.rpartition(".")[2]
            if slots.visible == "nobody" or any(word in name for word in _SPENT):
                return "pile"
            open_pile = (
                name in self._picked_from - self._tops or name == "in_play" or slots.visible not in ("all", "owner")
            )
            return "row" if slots.shape == "hand" or open_pile else "pile"
        if not isinstance(slots.type, Int):
            return "chips"
        if wanted == "track" and slots.shape == "value" and slots.axes in ((), (model.player,)):
            return "gauge"
        if wanted == "dice" or (slots.shape == "list" and any(die.type == slots.type for die in model.dice)):
            return "dice"
        if slots.shape == "list" and not slots.owner and slots.capacity <= 12 and slots.name in self._picked_from:
            return "numbers"
        alone = slots.owner in self.tiles and sum(one.owner is slots.owner for one in self._program.variables) == 1
        heap = wanted == "counters" or (alone and slots.type.low == 0 and slots.type.high <= 20)
        return "chips" if slots.shape == "list" else "counters" if heap else "number"

    def _home(self, slots: Slots, owner: int, form: str) -> str:
        model = self._model
        endless = slots.shape == "list" and isinstance(slots.type, Int) and slots.type == Int()
        aside = (
            slots.name in _BOOKKEEPING
            or slots.name.endswith(" supply")
            or (slots.type is model.direction and len(slots.axes) > 1)
        )
        if endless or aside or any(part.member.kind is slots.type for part in model.parts):
            return "more"
        if form == "gauge":
            return "middle"
        if slots.owner is model.player:
            in_front = form in ("row", "dice")
            # Beside a board there is little room, so an open hand is held like any other.
            laid = slots.visible == "all" and not (model.boards and slots.name == "hand")
            return f"{'seat' if not in_front else 'mat' if laid else 'hand'} {owner - 1}"
        if slots.owner:
            return f"tile {part_of(slots.owner, owner)}"
        return "middle" if form in ("row", "pile", "dice", "numbers", "counters") else "strip"

    def value(self, item: Item, entries: list[Entry]) -> Any:
        """What the page shows for an item: a list of cards or faces, a number, chips, or `?`. None shows nothing."""
        own = [entries[number] for number in item.instances]
        if own[0].stored is None:
            return "?"
        if item.form != "chips":
            return own[0].stored if item.form in ("number", "counters", "gauge") else list(own[0].items)
        if len(own) == 1:
            chips = [self._chip(item.slots, value) for value in own[0].items if value or item.slots.shape == "list"]
        else:
            chips = [self._entry(entry, item.home in ("more", "strip")) for entry in own if any(entry.items)]
        more = [[f"and {len(chips) - _MOST_CHIPS:,} more", ""]] if len(chips) > _MOST_CHIPS else []
        return [*chips[:_MOST_CHIPS], *more] or None

    def _chip(self, slots: Slots, value: int) -> list[str]:
        """Its text, and the part that a click on it gives."""
        if isinstance(slots.type, Bool):
            return ["✓" if value else "✗", ""]
        return [self._appearance.word(slots.type, value), part_of(slots.type, value)]

    def _entry(self, entry: Entry, with_owner: bool) -> list[str]:
        slots, word = entry.variable, self._appearance.word
        per = slots.axes[bool(slots.owner) :]
        owned = with_owner and slots.owner and slots.owner is not self._model.player
        keys = [*([word(slots.owner, entry.owner)] if owned and slots.owner else []), *map(word, per, entry.indices)]
        part = part_of(per[0], entry.indices[0]) if len(per) == 1 else ""
        if entry.value is True:
            return [", ".join(keys), part]
        return [f"{', '.join(keys)}: {' '.join(word(slots.type, value) for value in entry.items)}", part]

    def owner_of_tile(self, member: Member) -> int | None:
        player = palette.player_of(self._model, member)
        return player.number - 1 if player else None
