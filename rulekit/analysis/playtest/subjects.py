"""What can be measured in a game: its cards, options and openings, its players' traits, and its running numbers.

All of it is read off the program, and handed to `runtime/experiment.c` as tables.
"""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from rulekit.backends.memory import Memory, width
from rulekit.engine.phrases import word
from rulekit.engine.rules import Rules
from rulekit.ir import statements as ir
from rulekit.ir import walk
from rulekit.ir.actions import Verb
from rulekit.ir.expressions import Array, Storage
from rulekit.ir.program import ACTIONS, TURNS, Site, Slots
from rulekit.ir.types import Int, Kind, Scalar, spell

# As in `runtime/experiment.c`.
MOST_GAUGES = 16
_IGNORED, _DRAW, _TURN, _TO_OWNER, _TO_MOVER, _TO_TABLE = range(6)
_MOST_DETAILS, _MOST_OPENINGS, _MOST_VARIABLES = 8, 5_000, 5


@dataclass(frozen=True)
class Item:
    """A card that is drawn, a verb, a verb with a card or with one of a few values (a detail), or an opening."""

    number: int
    kind: Literal["card", "verb", "detail", "opening"]
    name: str
    # What a sentence calls it.
    label: str
    deck: str | None = None
    card: str | None = None
    verb: str | None = None


@dataclass(frozen=True)
class Gauge:
    """A number that each player has, and that changes as the game goes on."""

    name: str
    kind: Literal["standing", "category", "variable"]


class Subjects:
    def __init__(self, rules: Rules) -> None:
        self.rules, self._program, self._model = rules, rules.program, rules.model
        self._memory, self._decks = Memory(rules.program), {deck.kind: name for name, deck in rules.model.decks.items()}
        self.items: list[Item] = []
        self._details: list[int] = []
        outcome_items = self._add_cards()
        verbs = [self._add_verb(verb) for verb in self._program.verbs]
        openings = self._program.action_count if self._program.action_count <= _MOST_OPENINGS else 0
        self.first_opening, self.item_count = len(self.items), len(self.items) + openings
        own = [slots for slots in self._program.variables if self._is_a_players(slots)]
        # A trait is a variable that setup may assign for good, such as a faction.
        self.traits: list[tuple[str, Scalar]] = [(f"me.{slots.name}", slots.type) for slots in own]
        gauges = self._gauges([slots for slots in own if isinstance(slots.type, Int)][:_MOST_VARIABLES])
        self.gauges = list(gauges)
        self.counts_turns = bool(self._model.phases)
        covered, draws = self._program.covered, self._draws()
        self.tables: dict[str, Any] = {
            "item_count": self.item_count,
            "first_opening": self.first_opening if openings else -1,
            "gauge_count": len(gauges),
            "trait_count": len(own),
            "has_score": any(gauge.kind == "standing" for gauge in gauges),
            "clock": TURNS if self.counts_turns else ACTIONS,
            "covered_offset": self._offset(covered) if covered else 0,
            "marks": len(self._program.marks),
            "verbs": _table(verbs),
            "sites": _table([self._role(site, number in draws) for number, site in enumerate(self._program.sites)]),
            "outcome_items": _table(outcome_items),
            "details": _table(self._details),
            "gauges": _table(list(gauges.values())),
            "traits": _table([self._place(slots) for slots in own]),
        }

    def of_kind(self, *kinds: str) -> list[Item]:
        return [item for item in self.items if item.kind in kinds]

    def opening(self, number: int) -> Item:
        text = str(self.rules.vocabulary.choices[number - self.first_opening])
        return Item(number, "opening", text, text)

    def _add(self, *fields: Any, **more: Any) -> int:
        self.items.append(Item(len(self.items), *fields, **more))
        return len(self.items) - 1

    def _add_cards(self) -> list[int]:
        """Gives the item of each outcome of chance, or -1."""
        numbers = {
            (kind, card): self._add("card", name, word(kind, card), deck, name)
            for kind, deck in self._decks.items()
            for card, name in enumerate(kind.members, 1)
        }
        return [
            numbers.get((source.type, source.type.face(values[0])), -1)
            if isinstance(source.type, Kind) and values
            else -1
            for source in self._program.outcomes
            for values in source.values
        ]

    def _add_verb(self, verb: Verb) -> tuple[int, ...]:
        item, first = self._add("verb", verb.name, verb.name, verb=verb.name), len(self._details)
        for place, argument in enumerate(verb.arguments):
            kind = argument.type
            if isinstance(kind, Kind) and kind in self._decks and argument.most is None:
                cards = [kind.face(value) for value in range(argument.low, argument.high + 1)]
                numbers = {}
                for card in dict.fromkeys(cards):
                    name, label = spell(kind, card), f"{verb.name} {word(kind, card)}"
                    numbers[card] = self._add(
                        "detail", f"{verb.name} {name}", label, self._decks[kind], name, verb.name
                    )
                self._details += [numbers[card] for card in cards]
                return verb.first, item, verb.stride(place), argument.size, first
        # Which space or which rival is best depends on the position alone.
        placed = any(argument.type in (self._model.space, self._model.player) for argument in verb.arguments)
        if placed or not 1 < verb.size <= _MOST_DETAILS:
            return verb.first, item, 1, 1, -1
        for action in range(verb.first, verb.first + verb.size):
            self._details.append(self._add("detail", verb.text(action), verb.text(action), verb=verb.name))
        return verb.first, item, 1, verb.size, first

    def _draws(self) -> set[int]:
        """The sites at which chance picks a card that then moves. One that is only looked at is stored in its pile."""
        cards = {source.first for source in self._program.outcomes if source.type in self._decks}
        found = set()
        for function in walk.reachable([self._program.main]):
            inner = (block for statement in walk.statements(function.body) for block in walk.blocks(statement))
            for block in (function.body, *inner):
                for place, statement in enumerate(block):
                    if isinstance(statement, ir.Chance) and statement.first in cards:
                        stays = any(isinstance(later, ir.Store) for later in block[place + 1 :])
                        found |= set() if stays else {statement.site}
        return found

    def _role(self, site: Site, is_draw: bool) -> tuple[int, int, bool]:
        """Whom a card that moves here counts for. One that a player loses by chance counts for nobody."""
        if site.kind != "move":
            return _DRAW if is_draw else _TURN if site.kind == "turn" else _IGNORED, 1, False
        source, target = site.types
        assert isinstance(source, Slots) and isinstance(target, Slots)
        player, deck = self._model.player, self._decks[source.type] if isinstance(source.type, Kind) else ""
        if source.owner is player and source.shape == "hand":
            return _TO_TABLE, 1, False
        if target.owner is player:
            return _TO_OWNER, target.sizes.size // self._program.players, source.owner is not player
        is_played = target.name == f"{deck}.in_play" or (target.name, source.name) == (f"{deck}.discards", deck)
        return _TO_MOVER if is_played else _TO_TABLE, 1, False

    def _is_a_players(self, slots: Slots) -> bool:
        is_plain = slots.shape == "value" and slots.values.size == self._program.players
        return is_plain and slots.owner is self._model.player and slots.values.storage is Storage.POSITION

    def _gauges(self, variables: list[Slots]) -> dict[Gauge, tuple[int, int, int]]:
        entries = {name: number for number, name in enumerate(self._program.entries)}
        standing = [name for name in ("estimate", "rank", "secret rank") if name in entries][:1]
        found = {Gauge(f"end.{name.split()[-1]}", "standing"): (entries[name], 0, 0) for name in standing}
        for number in (entries[name] for name in ("score", "secret score") if name in entries):
            found |= {Gauge(name, "category"): (number, place, 0) for place, name in enumerate(self._model.end.score)}
        found |= {Gauge(slots.name, "variable"): self._place(slots) for slots in variables}
        return dict(list(found.items())[:MOST_GAUGES])

    def _place(self, slots: Slots) -> tuple[int, int, int]:
        return -1, self._offset(slots.values), width(slots.values)

    def _offset(self, array: Array) -> int:
        section = self._memory.sections[array.storage]
        return sum(other.size * width(other) for other in section[: section.index(array)])


def _table(rows: list[Any]) -> np.ndarray:
    return np.array(rows or [0], np.int32)
