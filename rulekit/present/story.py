"""Narration for people. `State.log` keeps one form for programs; this one reads better.

It names things by their labels in choices too, leaves out forced passes, and tells how resources have changed.
"""

import re
from collections.abc import Collection, Sequence

from rulekit.backends.machine import Event
from rulekit.diagnostics import printable
from rulekit.engine.narration import Moves, Narrator, Words
from rulekit.engine.phrases import runs, series, spaced
from rulekit.engine.rules import Rules
from rulekit.engine.views import instances, sees
from rulekit.ir.program import Site, Slots
from rulekit.ir.types import Kind

_MOST_OWNERS = 12


class Story(Narrator):
    """Give it the events in order. With `words`, an action is worded as prose, and not as one would type it."""

    def __init__(self, rules: Rules, seats: Collection[int] | None, turns: int = 0, words: Words | None = None) -> None:
        super().__init__(rules, seats, turns, words=words)
        self._seats, self._prose = seats, words is not None
        # By variable and instance: the value that was last told, and the one that it has now.
        self._changes: dict[tuple[Slots, int], tuple[int, int]] = {}

    def action(self, number: int) -> str:
        verb = self._rules.vocabulary.verb_of(number)
        pairs = zip(verb.arguments, verb.decode(number), strict=True)
        named = [(argument, [self._word(argument.type, value) for value in values]) for argument, values in pairs]
        if self._prose:
            return f"{spaced(verb.name)} {', '.join(series(words) for _, words in named)}".strip()
        gap = ", " if any(" " in word for _, words in named for word in words) else " "
        parts = [words[0] if argument.most is None else f"[{gap.join(words)}]" for argument, words in named]
        return f"{verb.name} {gap.join(parts)}".strip()

    def _moved(self, moves: Moves) -> str:
        """A card that is laid in the open from a player's own open pile is not drawn."""
        source, target = moves.source, moves.target
        own = source.player and source.player == target.player
        if self._prose and own and source.slots.visible == target.slots.visible == "all" and None not in moves.cards:
            return f"{source.player} moves {series(runs(map(str, moves.cards)))} {moves.way(source.player)}."
        return str(moves)

    def _zone_name(self, slots: Slots, indices: tuple[str, ...]) -> str:
        return spaced(" ".join([slots.name, *indices])) if self._prose else super()._zone_name(slots, indices)

    def news(
        self, events: Sequence[Event], start: int, end: int, forced: Collection[int], pause: bool = True
    ) -> list[str]:
        """Tells `events[start:end]`. `forced` has the places of choices with one option.

        Changes are summed up to the next choice or turn, or to the end if that is a `pause` at a choice or at the end
        of the game. So a variable that only carries a secret from one line to the next never tells it.
        """
        sites, lines, plain = self._rules.program.sites, [], list[Event]()
        for place in range(start, end):
            number, values = events[place]
            site = sites[number]
            if site.kind == "change":
                self._note(site, *values)
                continue
            if site.kind == "choice" or (site.kind == "turn" and self._changes):
                lines += [*self.tell(plain), *self._summary()]
                plain = []
            elif site.kind == "move" and (hurt := [key for key in self._changes if _is_of(key[0], site.types[0])]):
                # What happened to a card in play is told before the next one leaves.
                lines += [*self.tell(plain), *self._summary(hurt)]
                plain = []
            elif site.kind == "say" and self._hears(values[0]):
                # The rules tell of these in their own words.
                said = set(re.findall(r"\w+", " ".join(re.findall(r"{[^}]*}", site.span.text))))
                self._changes = {key: pair for key, pair in self._changes.items() if key[0].name not in said}
            if not (place in forced and site.kind == "choice" and self._is_idle(*values)):
                plain.append(events[place])
        return [*lines, *self.tell(plain), *(self._summary() if pause else ())]

    def _is_idle(self, player: int, action: int, audience: int) -> bool:
        """That a player had no other option can be a secret, so the other seats then hear of the pass all the same."""
        may_know = not self._rules.program.has_secrets or self._seats is None or set(self._seats) == {player - 1}
        return may_know and not self._rules.vocabulary.verb_of(action).arguments

    def _note(self, site: Site, instance: int, old: int, new: int) -> None:
        slots = site.types[0]
        assert isinstance(slots, Slots)
        if all(sees(slots, instance, seat) for seat in self._seats or ()):
            self._changes[slots, instance] = self._changes.get((slots, instance), (old, new))[0], new

    def _summary(self, only: Collection[tuple[Slots, int]] = ()) -> list[str]:
        """In the order of the declarations: the order of the changes could tell which way a secret led."""
        order, owners = self._rules.program.variables.index, dict[tuple[Kind, int], list[str]]()
        for slots, number in sorted(only or self._changes, key=lambda key: (order(key[0]), key[1])):
            old, new = self._changes.pop((slots, number))
            if old != new and slots.owner:
                instance = instances(slots)[number]
                name = " ".join([spaced(slots.name), *map(self._word, slots.axes[1:], instance.indices)])
                owners.setdefault((slots.owner.of or slots.owner, instance.owner), []).append(
                    f"{name} {new - old:+} (now {new})"
                )
        lines = [f"  {self._word(*owner)}: {', '.join(changes)}." for owner, changes in owners.items()]
        more = [f"  ... and {len(lines) - _MOST_OWNERS:,} more change."] * (len(lines) > _MOST_OWNERS)
        return [printable(line).replace("\n", " ") for line in (*lines[:_MOST_OWNERS], *more)]


def _is_of(state: Slots, zone: object) -> bool:
    """Whether a variable is of the copies that can lie in a zone."""
    return isinstance(zone, Slots) and zone.visible == "all" and bool(state.owner and state.owner.of is zone.type)
