"""Decks, and where their cards start."""

from collections import Counter
from collections.abc import Iterator

from rulekit.diagnostics import Problem, Span
from rulekit.document.nodes import Mapping, Node
from rulekit.ir.types import INT_MAX, Kind
from rulekit.model import copies, limits
from rulekit.model.data import Deck, Member, Variable
from rulekit.model.fields import Reader, child, entries, prose
from rulekit.model.members import Family, announce
from rulekit.model.values import Scope, Value, as_number, mismatch, within


class DeckBuilder:
    def __init__(self, reader: Reader, kind: Kind, body: Mapping) -> None:
        self._reader = reader
        self.body = body
        name, span = kind.name, reader.model.declared[kind]
        self.deck = reader.model.decks[name] = Deck(
            name,
            span,
            kind,
            {},
            Variable(name, span, "game", "pile", kind, visible="nobody", start=[()], doc=prose(body, "doc")),
            Variable(f"{name}.discards", span, "game", "pile", kind, start=[()]),
            Variable(f"{name}.in_play", span, "game", "hand", kind, start=[()]),
        )
        self._counts: list[tuple[Member, Scope, Node | None]] = []
        self._placed: Counter[int] = Counter()
        # Whether the counts are what the designer meant.
        self._sound = True
        self._has_copies = any(key in body.entries for key in ("state", "tokens", "active"))
        if self._has_copies:
            reader.names.owned.update([*entries(body.get("state")), *copies.BUILT_IN])
        reader.names.decks.add(name)
        task = reader.names.kind_tasks[kind] = reader.names.plan(self._make_cards, span)
        announce(reader, body.get("cards"), task)

    def _make_cards(self) -> None:
        reader, cards, each = self._reader, self.body.get("cards"), self.body.get("each")
        attribute = reader.attributes.declare(self.deck.kind, "count")
        for card, scope, body in Family(reader, self.deck.kind).fill(cards, each):
            if card.number not in attribute.values:
                reader.attributes.supply(card, "count", 1)
            # A variable of a `for` that is named `count` counts too.
            sources = [body] if "count" in scope.variables else [body, child(cards, "each"), each]
            node = next(filter(None, (child(source, "count") for source in sources)), None)
            self._counts.append((card, scope, node or child(body.get("for"), "count")))

    def count(self) -> None:
        reader, deck = self._reader, self.deck
        total = 0
        for card, scope, node in self._counts:
            count = 0
            with reader.reporter.recovering():
                try:
                    count = self._count(card, scope, node, limits.CARDS - total)
                except Problem:
                    self._sound = False
                    raise
            reader.attributes.supply(card, "count", count)
            deck.counts[card.number] = count
            total += count
        tokens = self._count_tokens(limits.CARDS - total)
        total = sum(deck.counts.values())
        if not self._sound:
            reader.model.broken.add(deck.name)
        for zone in (deck.pile, deck.discards, deck.in_play):
            zone.capacity = total
            reader.model.variables.append(zone)
        deck.pile.shuffled = reader.switch(self.body.get("shuffled"), True)
        if self._has_copies:
            copies.declare(reader.model, deck, tokens)

    def _count_tokens(self, room: int) -> set[int]:
        """With `tokens`, so many copies of each card that has the count 0 wait outside the game."""
        node, counts = self.body.get("tokens"), self.deck.counts
        tokens = {card for card, count in counts.items() if node and self._sound and not count}
        with self._reader.reporter.recovering():
            if node:
                each = self._reader.number(node, "the number of each token", low=1)
                if each * len(tokens) > room:
                    message = f"`{self.deck.name}` has more than {limits.CARDS:,} cards, which is the limit"
                    raise Problem.at(node.span, "E521", message, "Lower the number of `tokens`.")
                counts.update(dict.fromkeys(tokens, each))
        return tokens

    def _count(self, card: Member, scope: Scope, node: Node | None, room: int) -> int:
        span = node.span if node else self._reader.model.declared[card]
        value = scope.variables.get("count", 1)
        if node and "count" not in scope.variables:
            value = self._reader.number(node, "a count", scope=scope.of(card))
        count = within(as_number(value, span), 0, INT_MAX, span, "a count")
        if count > room:
            message = f"`{self.deck.name}` has more than {limits.CARDS:,} cards, which is the limit"
            raise Problem.at(span, "E521", message, "Lower the `count` of its cards.") if self._sound else Problem()
        self._reader.evaluator.spend(count, span, scope)
        return count

    def cards(self, node: Node, scope: Scope, copies: int) -> tuple[int, ...]:
        """The cards that a zone starts with. They leave the deck once for each of `copies` zones."""
        found: list[int] = []
        for value, count, at in self._wanted(node, scope):
            with self._reader.reporter.recovering():
                card = self._card(value, at.span)
                self._take(card, count * copies, at.span)
                found += [card.number] * (count if copies else 0)
        return tuple(found)

    def _wanted(self, node: Node, scope: Scope) -> Iterator[tuple[Value, int, Node]]:
        reader, kind = self._reader, self.deck.kind
        if isinstance(node, Mapping):
            for entry in node.entries.values():
                found = None
                with reader.reporter.recovering():
                    count = reader.number(entry.value, "a count", low=0, scope=scope)
                    found = reader.value(entry.key, scope, kind), count, entry.key
                if found:
                    yield found
            return
        for value, at in reader.values(node, scope, kind):
            items = value if isinstance(value, tuple) else () if value is None else (value,)
            reader.evaluator.spend(len(items), at.span, scope)
            yield from ((item, 1, at) for item in items)

    def _card(self, value: Value, span: Span) -> Member:
        name = self.deck.name
        if isinstance(value, Member) and value.kind is self.deck.kind:
            return value
        if isinstance(value, Member) and value.kind.name in self._reader.model.decks:
            message = f"`{value.name}` is a card of `{value.kind.name}`, but this zone holds cards of `{name}`"
            raise Problem.at(span, "E411", message, f"Put it in a zone of `{value.kind.name}`.")
        raise mismatch(span, f"a card of `{name}`", value, "List the cards by name. To deal at random, use `setup`.")

    def _take(self, card: Member, count: int, span: Span) -> None:
        there = self.deck.counts[card.number]
        if self._placed[card.number] + count > there:
            if not self._sound:
                raise Problem
            message = f"more of `{card.name}` are placed than the {there} that `{self.deck.name}` has"
            hint = "Raise the card's `count`, or start with fewer. Each owner of a zone takes cards of their own."
            raise Problem.at(span, "E412", message, hint)
        self._placed[card.number] += count

    def fill_pile(self) -> None:
        left = Counter(self.deck.counts) - self._placed
        tokens = self.deck.copies.tokens if self.deck.copies else set()
        self.deck.pile.start = [tuple(card for card in left.elements() if card not in tokens)]
        if self.deck.copies and self.deck.copies.supply:
            self.deck.copies.supply.start = [tuple(card for card in left.elements() if card in tokens)]
