"""Events in plain words, for one seat or for the referee. What a seat may not know is never read."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from rulekit.backends.machine import Event
from rulekit.diagnostics import printable
from rulekit.engine.actions import Action
from rulekit.engine.phrases import capital, runs, series, spaced, word
from rulekit.engine.rules import Rules
from rulekit.engine.views import instances
from rulekit.ir.program import Listed, Site, Slots
from rulekit.ir.types import Kind, Scalar, spell

# More happenings than this with no choice or turn between them are mostly an endless loop, so only some are told.
_MOST_IN_A_ROW, _TOLD_OF_THOSE = 2000, 20
Words = Callable[[Scalar, int], str]


@dataclass(frozen=True)
class _Zone:
    slots: Slots
    instance: int
    # Which of its deck's own zones this is, if any: `pile`, `discards` or `in_play`.
    role: str | None
    player: str | None
    text: str

    def __str__(self) -> str:
        return self.text

    def seen_by(self, player: str | None) -> str:
        """In a sentence about its owner, a zone needs no owner."""
        return self.text.removeprefix(f"{player}'s ") if player and player == self.player else self.text

    def is_shuffled(self) -> str:
        subject = self.text if self.slots.owner else capital(self.text)
        return f"{subject} {'are' if subject.endswith('s') else 'is'} shuffled"


@dataclass
class Moves:
    """Cards that went the same way one after another. An unseen one is None."""

    source: _Zone
    target: _Zone
    cards: list[str | None] = field(default_factory=list)

    def way(self, player: str | None) -> str:
        return f"from {self.source.seen_by(player)} to {self.target.seen_by(player)}"

    def __str__(self) -> str:
        source, target, count = self.source, self.target, len(self.cards)
        seen = [card for card in self.cards if card is not None]
        cards = series(runs(seen)) if seen else "a card" if count == 1 else f"{count} cards"
        subject, verb = cards if seen else cards.capitalize(), "is" if count == 1 else "are"
        drawn = target.player and target.slots.shape == "hand" and source.slots.shape == "pile"
        if drawn and source.role == "pile":
            return f"{target.player} draws {cards}."
        if drawn and source.player == target.player:
            return f"{target.player} draws {cards} from {source.seen_by(target.player)}."
        if source.player and target.role == "discards":
            return f"{source.player} discards {cards}."
        if source.player and source.player == target.player:
            return f"{source.player} moves {cards} {self.way(source.player)}."
        if (source.role, target.role) == ("in_play", "discards"):
            return f"{subject} {verb} discarded."
        if source.role == "pile" and target.role in ("in_play", "discards"):
            return f"{subject} {verb} turned up{f' on {target}' * (target.role == 'discards')}."
        return f"{subject} {'goes' if count == 1 else 'go'} {self.way(None)}."


# An event with its site; the values of `say` and `show` are followed by the items of their lists.
_Happening = Moves | tuple[Site, tuple[int, ...]]


def _abridged(happenings: list[_Happening]) -> Iterator[_Happening | str]:
    for opens, same in groupby(happenings, lambda one: isinstance(one, tuple) and one[0].kind in ("choice", "turn")):
        row = list(same)
        if opens or len(row) <= _MOST_IN_A_ROW:
            yield from row
        else:
            yield from row[:_TOLD_OF_THOSE]
            yield f"... and {len(row) - 2 * _TOLD_OF_THOSE:,} more things happen ..."
            yield from row[-_TOLD_OF_THOSE:]


class Narrator:
    """Tells one game to a seat, to several seats at once, or with None to the referee.

    It counts the turns, so give it the events in order. If `exact`, it leaves nothing out and uses no labels.
    `words` gives other names to values.
    """

    def __init__(
        self,
        rules: Rules,
        seat: int | Collection[int] | None,
        turns: int = 0,
        exact: bool = False,
        words: Words | None = None,
    ) -> None:
        self._rules, self.turns, self._word = rules, turns, words or (spell if exact else word)
        self._exact = exact
        seats = () if seat is None else [seat] if isinstance(seat, int) else seat
        self._listeners = sum(1 << one for one in set(seats))
        self._played_from: _Zone | None = None

    def tell(self, events: Iterable[Event]) -> list[str]:
        """One line a sentence. A line that opens a turn starts with `Turn`; all others are indented."""
        return [printable(line).replace("\n", " ") for line in self._lines(events)]

    def _hears(self, audience: int) -> bool:
        return audience & self._listeners == self._listeners

    def _player(self, number: int) -> str:
        return self._word(self._rules.model.player, number)

    def _lines(self, events: Iterable[Event]) -> list[str]:
        lines: list[str] = []
        # The choice that the last line tells, if it was heard.
        chosen: tuple[str, Action] | None = None
        happenings = self._grouped(events)
        for happening, following in pairwise([*(happenings if self._exact else _abridged(happenings)), ""]):
            if isinstance(happening, str):
                lines.append(f"  {happening}")
                continue
            if isinstance(happening, Moves):
                if len(happening.cards) == 1 and isinstance(following, tuple) and following[0].kind == "play":
                    self._played_from = happening.source
                elif chosen and len(happening.cards) == 1 and self._names_card(chosen[1], happening):
                    dropped = happening.source.player == chosen[0] and happening.target.role == "discards"
                    lines[-1] += " (discarded)" if dropped else f" ({happening.way(chosen[0])})"
                else:
                    lines.append(f"  {self._moved(happening)}")
                chosen = None
                continue
            site, values = happening
            if site.kind == "turn":
                self.turns += 1
                lines.append(f"Turn {self.turns}: {self._player(values[0])}")
            elif sentence := self._sentence(site, values):
                lines.append(f"  {sentence}")
            chosen = None
            if site.kind == "choice" and self._hears(values[2]):
                chosen = self._player(values[0]), self._rules.vocabulary.choices[values[1]]
        return lines

    def _grouped(self, events: Iterable[Event]) -> list[_Happening]:
        """The events that the listeners notice. Any other must leave no trace, not even a break in a line."""
        groups: list[_Happening] = []
        items: list[int] = []
        for number, values in events:
            site = self._rules.program.sites[number]
            if site.kind == "move":
                source, target = self._zones(site, values)
                last = groups[-1] if groups else None
                if not (isinstance(last, Moves) and (last.source, last.target) == (source, target)):
                    groups.append(last := Moves(source, target))
                last.cards.append(self._word(source.slots.type, values[2]) if self._hears(values[3]) else None)
            elif site.kind == "item":
                items.append(values[0])
            elif site.kind in ("say", "show"):
                groups += [(site, (*values, *items))] if self._hears(values[0]) else []
                items = []
            elif site.kind not in ("outcome", "change"):
                groups.append((site, values))
        return groups

    def _moved(self, moves: Moves) -> str:
        return str(moves)

    def _names_card(self, action: Action, moves: Moves) -> bool:
        deck = moves.source.slots.type
        assert isinstance(deck, Kind)
        named = (deck.members.index(str(name)) + 1 for name in action.arguments if name in deck.members)
        return any(self._word(deck, card) == moves.cards[0] for card in named)

    def _sentence(self, site: Site, values: tuple[int, ...]) -> str | None:
        match site.kind:
            case "choice":
                return self._choice(*values)
            case "roll":
                return self._roll(*values)
            case "play":
                assert isinstance(site.types[0], Kind)
                player, source, self._played_from = self._player(values[0]), self._played_from, None
                origin = f" from {source.seen_by(player)}" if source else ""
                return f"{player} plays {self._word(site.types[0], values[1])}{origin}."
            case "shuffle":
                return f"{self._zones(site, values)[0].is_shuffled()}."
            case "gather":
                source, target = self._zones(site, values)
                return f"{source.is_shuffled()} into {target}."
            case "say" | "show":
                return self._told(site, *values)
        return None

    def _choice(self, player: int, action: int, audience: int) -> str:
        if not self._hears(audience):
            return f"{self._player(player)} chooses in secret."
        secretly = audience.bit_count() < self._rules.program.players
        return f"{self._player(player)} chooses{' in secret' * secretly}: {self.action(action)}"

    def action(self, number: int) -> str:
        return str(self._rules.vocabulary.choices[number])

    def _roll(self, player: int, die: int, audience: int, outcome: int) -> str:
        program = self._rules.program
        secretly = audience.bit_count() < program.players
        source = self._rules.vocabulary.source_of(outcome)
        faces, name = source.values[outcome - source.first], spaced(self._word(self._rules.model.die, die))
        dice = f"the {name}"
        if self._hears(audience) and len(faces) != 1:
            dice = f"{len(faces)} {name[:-3]}dice" if name.split()[-1:] == ["die"] else f"{dice} {len(faces)} times"
        start = f"{self._player(player)} rolls {dice}{' in secret' * secretly}"
        if not self._hears(audience) or not faces:
            return f"{start}."
        return f"{start}: {' '.join(self._word(source.type, face) for face in faces)}"

    def _told(self, site: Site, audience: int, *numbers: int) -> str:
        values, items = numbers[: len(site.types)], iter(numbers[len(site.types) :])
        words = []
        for type, value in zip(site.types, values, strict=True):
            assert not isinstance(type, Slots)
            if isinstance(type, Listed):
                words.append(series([self._word(type.type, next(items)) for _ in range(value)]))
            else:
                words.append(self._word(type, value))
        text, players = site.text.format(*words), self._rules.program.players
        hearers = [self._player(seat + 1) for seat in range(players) if audience >> seat & 1]
        if site.kind == "show":
            return f"Shown to {'all' if len(hearers) == players else series(hearers)}: {text}"
        return text if len(hearers) == players else f"To {series(hearers)} only: {text}"

    def _zones(self, site: Site, values: tuple[int, ...]) -> list[_Zone]:
        pairs = zip(site.types, values, strict=False)
        return [self._zone(slots, instance) for slots, instance in pairs if isinstance(slots, Slots)]

    def _zone_name(self, slots: Slots, indices: tuple[str, ...]) -> str:
        return f"{slots.name}[{', '.join(indices)}]" if indices else slots.name

    def _zone(self, slots: Slots, instance: int) -> _Zone:
        own, model = instances(slots)[instance], self._rules.model
        name = self._zone_name(slots, own.words)
        if slots.owner:
            owner = self._word(slots.owner.of or slots.owner, own.owner)
            text = f"{owner}'s {name}"
            return _Zone(slots, instance, None, owner if slots.owner is model.player else None, text)
        deck, _, role = slots.name.partition(".")
        if deck not in model.decks:
            return _Zone(slots, instance, None, None, f"the {name}")
        if len(model.decks) == 1:
            texts = {"pile": "the draw pile", "discards": "the discards"}
        else:
            texts = {"pile": f"the {spaced(deck)} pile", "discards": f"the {spaced(deck)} discards"}
        return _Zone(slots, instance, role or "pile", None, texts.get(role or "pile", "play"))
