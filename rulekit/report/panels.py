"""The variables and cards of a view, as rows in panels: one panel for each player, and one for each other owner."""

from dataclasses import dataclass, field, replace
from itertools import groupby

from rulekit.engine.phrases import spaced, word
from rulekit.engine.views import Seen, Sight, instances
from rulekit.ir.program import Program, Slots
from rulekit.ir.types import Int, Kind, Scalar
from rulekit.model.data import Model
from rulekit.report import palette

# Its text; whether it is a plain `value`, a `card`, the `back` of cards, or a `remark`; and a card's colour.
Chip = tuple[str, str, str]
_TOP_OF_PILE, _FEW, _MANY = 4, 8, 100


@dataclass
class Row:
    key: str
    label: str
    slots: Slots
    # Each instance that it shows, with what tells that one from the others.
    instances: list[tuple[int, str]] = field(default_factory=list)


@dataclass
class Panel:
    title: str
    seat: int | None = None
    # What the picture shows already is folded away.
    folded: bool = False
    rows: list[Row] = field(default_factory=list)


class Panels:
    def __init__(self, model: Model, program: Program) -> None:
        self._model = model
        self._words: dict[Kind, dict[str, Chip]] = {}
        seats = [Panel(word(model.player, seat + 1), seat) for seat in range(program.players)]
        others = {"": Panel("Game")}
        self._rows: dict[tuple[Slots, str], Row] = {}
        for slots in program.variables:
            for number, (name, owner, _, words) in enumerate(instances(slots)):
                index = ", ".join(words)
                if slots.owner is model.player:
                    panel, own = seats[owner - 1], f"{slots.name}[{index}]" if index else slots.name
                else:
                    title = slots.owner.name if slots.owner else ""
                    drawn = slots.owner is model.space or (slots.type is model.space and bool(slots.owner))
                    panel, own = others.setdefault(title, Panel(spaced(title), folded=True)), name
                    panel.folded = panel.folded and drawn
                label = slots.name if slots.shape == "value" else own
                key = (slots, f"{panel.seat} {label}")
                if key not in self._rows:
                    self._rows[key] = Row(f"r{len(self._rows)}", spaced(label.replace(".", " ")), slots)
                    panel.rows.append(self._rows[key])
                if slots.owner and slots.owner is not model.player:
                    index = slots.owner.members[owner - 1] + f"[{index}]" * bool(index)
                self._rows[key].instances.append((number, "" if own == label else index))
        self._panels = [*seats, *others.values()]

    def seen_in(self, sight: Sight) -> dict[str, list[Chip]]:
        return {row.key: chips for row in self._rows.values() if (chips := self._chips(row, sight))}

    def in_use(self, keys: set[str]) -> list[Panel]:
        """Without the rows that are always empty. All players keep the same rows."""
        used = {(row.slots, row.label) for row in self._rows.values() if row.key in keys}
        panels = [
            replace(one, rows=[row for row in one.rows if (row.slots, row.label) in used]) for one in self._panels
        ]
        return [panel for panel in panels if panel.rows or panel.seat is not None]

    def _chips(self, row: Row, sight: Sight) -> list[Chip]:
        type, (number, index), entries = row.slots.type, row.instances[0], sight.entries(row.slots)
        if entries[number].stored is None:
            return [("hidden", "remark", "")]
        value = entries[number].value
        if isinstance(value, tuple):
            return self._items(row.slots, value)
        if not index:
            return [] if value is None or value is False else [self._chip(type, value)]
        # Of many instances, only those that hold something are listed.
        few = isinstance(type, Int) and len(row.instances) <= _FEW
        held = [(index, entries[n].value) for n, index in row.instances if few or entries[n].value]
        texts = [index if one is True else f"{index}: {self._chip(type, one)[0]}" for index, one in held[:_MANY]]
        more = [(f"and {len(held) - _MANY:,} more", "remark", "")] if len(held) > _MANY else []
        return [*((text, "item", "") for text in texts), *more]

    def _items(self, slots: Slots, items: tuple[Seen, ...]) -> list[Chip]:
        if slots.shape == "list":
            listed = (self._chip(slots.type, item) for item in items)
            return [(text, "item" if sort == "value" else sort, colour) for text, sort, colour in listed]
        chips: list[Chip] = []
        shown = 0
        for card, run in groupby(items):
            if slots.shape == "pile" and len(chips) == _TOP_OF_PILE:
                return [*chips, (f"and {len(items) - shown} more", "remark", "")]
            count = len(list(run))
            text, sort, colour = (str(count), "back", "") if card is None else self._chip(slots.type, card)
            chips.append((f"{text} ×{count}" if count > 1 and card else text, sort, colour))
            shown += count
        return chips

    def _chip(self, type: Scalar, value: Seen) -> Chip:
        if not isinstance(type, Kind) or not isinstance(value, str):
            return "yes" if value is True else "no" if value is False else str(value).lower(), "value", ""
        if type not in self._words:
            self._words[type] = {name: self._member(type, number) for number, name in enumerate(type.members, 1)}
        return self._words[type][value]

    def _member(self, kind: Kind, number: int) -> Chip:
        if not any(deck.kind is kind for deck in self._model.decks.values()):
            return word(kind, number), "value", ""
        text = kind.labels.get(number) or spaced(kind.members[number - 1].removeprefix("card_"))
        return text, "card", palette.of_card(self._model, kind, number)
