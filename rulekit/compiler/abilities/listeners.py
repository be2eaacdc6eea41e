"""Who listens for an event now, and in which order.

The current player's listeners come first, then round the table, then those of no player. The list is fixed when it is
made. Each entry is one number, which says the source, its instance and the member.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from rulekit.compiler.cards import copies, sight, zones
from rulekit.compiler.lower import convert, players, sequences
from rulekit.compiler.lower.context import Context
from rulekit.compiler.lower.layout import layout, too_many_slots
from rulekit.compiler.lower.values import INT, Item, Items, Num, Visit, Zone
from rulekit.diagnostics import Span
from rulekit.ir.expressions import FALSE, TRUE, Array, Const, Expr, table, within
from rulekit.ir.types import INT_MAX, bounds
from rulekit.model.abilities import holders
from rulekit.model.data import Ability, Variable

MOST_LISTENERS = 100


@dataclass(frozen=True, eq=False)
class Source:
    """One place in which members can listen: a zone, a variable that gives each player a role, or just the game."""

    ability: Ability
    holder: Variable | None
    members: tuple[int, ...]
    # Whether each member listens here.
    listens: Array

    @property
    def is_hidden(self) -> bool:
        return bool(self.holder and self.holder.visible != "all")

    @property
    def is_zone(self) -> bool:
        return bool(self.holder and self.holder.shape != "value")

    def only(self, members: set[int]) -> "Source":
        """The same place, with these as the members that listen."""
        listens = table(member in members for member in range(self.listens.size))
        return replace(self, members=tuple(sorted(members)), listens=listens)


@dataclass(frozen=True, eq=False)
class Listener:
    """In a hidden zone the entry stands for the whole zone, and has no member."""

    source: Source
    instance: Expr
    member: Num


def _sources(cx: Context, ability: Ability) -> Iterator[Source]:
    for holder, members in holders(cx.model, ability).items():
        listens = table(member in members for member in range(len(ability.kind.members) + 1))
        yield Source(ability, holder, tuple(sorted(members)), listens)


class Listeners:
    """The sources of some abilities, and the code that lists and visits them."""

    def __init__(self, cx: Context, abilities: Sequence[Ability], span: Span) -> None:
        self.cx, self.span = cx, span
        self.sources = [one for ability in abilities for one in cx.once(ability, lambda: list(_sources(cx, ability)))]  # noqa: B023
        self._instances = max((self._count(source) for source in self.sources), default=1)
        self._members = max((bounds(source.ability.kind)[1] for source in self.sources), default=0) + 1
        if len(self.sources) * self._instances * self._members > INT_MAX:
            raise too_many_slots(span, "the abilities that listen here")

    def _count(self, source: Source) -> int:
        slots = source.holder and layout(self.cx).slots[source.holder]
        return (slots.sizes if source.is_zone else slots.values).size if slots else 1

    def zone(self, source: Source, instance: Expr) -> Zone:
        assert source.holder
        return sight.instance_of(self.cx, zones.of_game(self.cx, source.holder), instance)

    def _of_players(self, source: Source) -> bool:
        return bool(source.holder and source.holder.owner is self.cx.model.player)

    def entry(self, source: Source, instance: Expr, member: Expr) -> Expr:
        return (instance + self.sources.index(source) * self._instances) * self._members + member

    def hears(self, source: Source, member: Expr) -> Expr:
        return source.listens[copies.face(self.cx, source.ability.kind, member)]

    def holds(self, listener: Listener) -> Expr:
        """How often a listener's member is still in its place."""
        source, member = listener.source, listener.member.expr
        if source.is_zone:
            return zones.copies(self.cx, self.zone(source, listener.instance), member)
        return layout(self.cx).slots[source.holder].values[listener.instance].eq(member) if source.holder else TRUE

    def listed(self, first: Sequence[tuple[Expr, Expr]] = ()) -> Items:
        """The entries, after any of `first` whose guard holds."""
        cx, count = self.cx, self.cx.model.player_count
        found = sequences.NewList(cx, min(len(first) + sum(map(self._most, self.sources)), MOST_LISTENERS))

        def add(entry: Expr, guard: Expr, times: Expr = TRUE) -> None:
            with cx.when(guard):
                if found.capacity == MOST_LISTENERS:
                    text = f"more than {MOST_LISTENERS} abilities listen for this at once, which is the limit"
                    hint = "Let one ability loop over the cards, in place of one on each."
                    cx.fail_if(found.length + times > MOST_LISTENERS, self.span, "E609", text, hint)
                found.add(Num(entry, INT), TRUE, times)

        for entry, guard in first:
            add(entry, guard)
        if owned := list(filter(self._of_players, self.sources)):
            current, order = cx.keep(players.current(cx)), cx.keep(layout(cx).order.values[0])
            with cx.count(0, count) as steps:
                seat = cx.keep(players.after(cx, current, steps, order) - 1)
                for source in owned:
                    each = self._count(source) // count
                    with cx.count(0, each) as own:
                        self._list(source, cx.keep(seat * each + own), add)
        for source in (source for source in self.sources if not self._of_players(source)):
            with cx.count(0, self._count(source)) as instance:
                self._list(source, instance, add)
        return found.done()

    def _most(self, source: Source) -> int:
        if source.is_zone and not source.is_hidden:
            return sum(layout(self.cx).decks[source.ability.kind].counts[card] for card in source.members)
        return self._count(source) if source.holder else len(source.members)

    def _list(self, source: Source, instance: Expr, add: Callable[[Expr, Expr, Expr], None]) -> None:
        cx = self.cx

        def member(found: Expr, guard: Expr = TRUE, times: Expr = TRUE) -> None:
            add(self.entry(source, instance, found), guard & self.hears(source, found), times)

        if not source.holder:
            with cx.count(0, len(source.members)) as place:
                member(table(source.members)[place])
        elif not source.is_zone:
            member(cx.keep(layout(cx).slots[source.holder].values[instance]))
        elif source.is_hidden:
            add(self.entry(source, instance, FALSE), self.zone(source, instance).size > 0, TRUE)
        elif (zone := self.zone(source, instance)).slots.shape == "pile":
            with cx.count(0, zone.size) as place:
                member(cx.keep(zone.slots.values[zone.place_index(place)]))
        else:

            def card(item: Item) -> None:
                member(cx.simple(convert.scalar(item.value, self.span).expr), item.guard, item.times)

            sequences.each(cx, zone, self.span, Visit(card))

    def find(self, card: Num) -> Expr:
        """The entry of one card, if it listens in a zone that all can see. Otherwise -1."""
        cx = self.cx
        found = cx.variable(-1, -1, len(self.sources) * self._instances * self._members)
        for source in self.sources:
            if source.ability.kind is card.type and source.is_zone and not source.is_hidden:
                with cx.when(self.hears(source, card.expr)), cx.count(0, self._count(source)) as instance:
                    present = replace(card, expr=within(card.expr, 1, card.expr.high))
                    with cx.when((found < 0) & (self.holds(Listener(source, instance, present)) > 0)):
                        cx.assign(found, self.entry(source, instance, card.expr))
        return found

    def cases(self, entry: Expr) -> Iterator[Listener]:
        """Writes a branch for each source, in which the entry is one of its listeners."""
        cx, entry = self.cx, self.cx.keep(within(entry, 0, entry.high))
        for number, source in enumerate(self.sources):
            is_this = (entry // (self._instances * self._members)).eq(number) if self.sources[1:] else TRUE
            with cx.when(is_this):
                kind = source.ability.kind
                instance = cx.keep(within(entry // self._members % self._instances, 0, self._count(source) - 1))
                lone = (
                    Const(source.members[0])
                    if len(kind.members) == bounds(kind)[1] and not source.members[1:]
                    else None
                )
                yield Listener(
                    source, instance, Num(lone or cx.keep(within(entry % self._members, 1, bounds(kind)[1])), kind)
                )

    @contextmanager
    def as_owner(self, listener: Listener) -> Iterator[None]:
        """An ability runs as the player whose zone or role it is. Any other runs as whoever set it off."""
        cx, source = self.cx, listener.source
        me = cx.scope.me
        if self._of_players(source):
            me = cx.keep(listener.instance // (self._count(source) // cx.model.player_count) + 1)
            cx.routine.changes_me = True
        with cx.inside(replace(cx.scope.child(), me=me)):
            yield
