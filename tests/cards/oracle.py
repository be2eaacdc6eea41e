"""Cards as docs/cards.md describes them, with nothing of rulekit in it.

A world is one way in which a program can have gone. Its piles are real permutations, shuffled at once. It keeps a trace
of all that happened, each entry with the seats that saw it, so the worlds that fit what a seat has seen are simply
those in which the seat's part of the trace is the same.
"""

from collections import defaultdict
from dataclasses import dataclass
from itertools import permutations
from typing import NamedTuple


@dataclass(frozen=True)
class Zone:
    name: str
    is_pile: bool
    viewers: frozenset
    refill: "Zone | None" = None
    # Whether its cards are copies in play, which keep their order of coming and their own marks.
    has_copies: bool = False
    owner: int | None = None

    def __hash__(self):
        return hash(self.name)

    def __str__(self):
        return self.name


class Card(NamedTuple):
    name: str
    face_down: bool = False
    marks: int = 0
    owner: int | None = None


class Seen(NamedTuple):
    """All seats notice that it happened, unless it is `quiet`. Only `seats` learn the `detail`."""

    what: tuple
    detail: object
    seats: frozenset
    quiet: bool = False


# For a seat that does not reason about the rules, a card that they name could be any.
ANY = object()


class NoSuchCard(Exception):
    pass


@dataclass(frozen=True)
class World:
    zones: tuple
    # For each zone, its cards: a pile's from the top, a hand's in the order of the deck or of coming.
    cards: tuple
    seats: frozenset
    trace: tuple = ()

    def __hash__(self):
        return hash((self.cards, self.trace))

    def __getitem__(self, zone):
        return self.cards[self.zones.index(zone)]

    def holding(self, zone, cards):
        at, cards = self.zones.index(zone), tuple(cards if zone.is_pile or zone.has_copies else sorted(cards))
        return World(self.zones, (*self.cards[:at], cards, *self.cards[at + 1 :]), self.seats, self.trace)

    def noting(self, what, detail, seats, quiet=False):
        return World(self.zones, self.cards, self.seats, (*self.trace, Seen(what, detail, frozenset(seats), quiet)))

    def names(self, zone):
        """A zone as a list: the cards that lie face down come last, in the order of the deck."""
        cards = self[zone]
        return (*(c.name for c in cards if not c.face_down), *sorted(c.name for c in cards if c.face_down))

    def view(self, seat):
        return tuple(
            tuple(card.name if seat in zone.viewers and not card.face_down else None for card in cards)
            for zone, cards in zip(self.zones, self.cards, strict=True)
        )

    def experience(self, seat):
        return tuple(
            (seen.what, seen.detail if seat in seen.seats else None)
            for seen in self.trace
            if seat in seen.seats or not seen.quiet
        )

    def as_seen_by(self, seat):
        """Without what only the others saw."""
        kept = (seen for seen in self.trace if seat in seen.seats or not seen.quiet)
        trace = tuple(seen if seat in seen.seats else seen._replace(detail=None) for seen in kept)
        return World(self.zones, self.cards, self.seats, trace)

    def arrangement(self):
        """The order of a pile counts, and that of a hand does not."""
        pairs = zip(self.zones, ([card.name for card in cards] for cards in self.cards), strict=True)
        return tuple(tuple(names if zone.is_pile else sorted(names)) for zone, names in pairs)

    def marks(self):
        pairs = zip(self.zones, self.cards, strict=True)
        return tuple(
            sorted(
                (zone.name, card.name, card.marks, card.owner or 0)
                for zone, cards in pairs
                for card in cards
                if zone.has_copies
            )
        )


# A step takes a world, and yields the worlds that it can lead to, each with its probability.


def run(steps, worlds):
    """`worlds` maps each world to its probability."""
    for step in steps:
        after = defaultdict(float)
        for world, chance in worlds.items():
            for outcome, share in step(world):
                after[outcome] += chance * share
        worlds = after
    return worlds


def then(*steps):
    return lambda world: run(steps, {world: 1}).items()


def evenly(outcomes):
    outcomes = list(outcomes)
    return [(outcome, 1 / len(outcomes)) for outcome in outcomes]


def shuffle(pile, *others):
    def step(world):
        names, joining = [], dict.fromkeys(zone.name for zone in others if world[zone] and zone is not pile)
        world = world.noting(("shuffle", pile.name, *joining), None, ())
        for zone in dict.fromkeys((pile, *others)):
            names += [card.name for card in world[zone]]
            world = world.holding(zone, ())
        return evenly(world.holding(pile, [Card(name, True) for name in order]) for order in set(permutations(names)))

    return then(*(move_all(zone, pile) for zone in others if zone.has_copies), step)


def refill(pile):
    def step(world):
        needed = pile.refill and not world[pile] and world[pile.refill]
        return shuffle(pile, pile.refill)(world) if needed else [(world, 1)]

    return step


def _moved(world, source, at, target, under, looked_for):
    cards = world[source]
    card = cards[at]
    seats = target.viewers | (frozenset() if card.face_down and not looked_for else source.viewers)
    world = world.holding(source, cards[:at] + cards[at + 1 :])
    owner = target.owner or (card.owner if source.has_copies else source.owner)
    laid = (Card(card.name, owner=owner if target.has_copies else None),)
    world = world.holding(target, world[target] + laid if under or target.has_copies else laid + world[target])
    return world.noting(("move", source.name, target.name, source.has_copies and at), card.name, seats)


def move(source, target, name=None, under=False):
    def take(world):
        cards = world[source]
        if name is ANY:
            places = range(len(cards))
        elif name is None:
            places = range(len(cards))[: 1 if source.is_pile else None]
        else:
            places = [at for at, card in enumerate(cards) if card.name == name and not card.face_down][:1]
            places = places or [at for at, card in enumerate(cards) if card.name == name]
        if not places:
            raise NoSuchCard
        return evenly(_moved(world, source, at, target, under, name is not None) for at in places)

    return take if name else then(refill(source), take)


def move_at(source, target, depth):
    def take(world):
        if not -len(world[source]) <= depth < len(world[source]):
            raise NoSuchCard
        return [(_moved(world, source, depth % len(world[source]), target, False, False), 1)]

    return then(refill(source), take)


def dig(source, target, wanted):
    def go_on(rounds, may_refill):
        def step(world):
            if not rounds and may_refill and source.refill and not world[source]:
                yield from go_on(len(world[source.refill]), False)(world)
            elif not rounds:
                yield world, 1
            else:
                for after, share in move(source, target)(world):
                    if wanted is ANY or last_moved(after) in wanted:
                        yield after, share
                    if wanted is ANY or last_moved(after) not in wanted:
                        yield from ((end, share * rest) for end, rest in go_on(rounds - 1, may_refill)(after))

        return step

    return lambda world: go_on(len(world[source]), True)(world)


def mark(zone, card):
    """Of several copies that are alike, the first is marked."""

    def step(world):
        cards = list(world[zone])
        cards[cards.index(card)] = card._replace(marks=card.marks + 1)
        return [(world.holding(zone, cards), 1)]

    return step


def move_up_to(source, target, count, under=False):
    def one(world):
        return move(source, target, under=under)(world) if world[source] else [(world, 1)]

    return then(*[refill(source), one] * count)


def move_all(source, target, in_order=True):
    def step(world):
        names = [card.name if in_order and not source.is_pile else None for card in world[source]]
        return then(*(move(source, target, name) for name in names))(world)

    return step


def last_moved(world):
    return next(seen.detail for seen in reversed(world.trace) if seen.what[0] == "move")


def play(source, name, in_play, after, effects):
    def finish(world):
        card = last_moved(world)
        return then(*effects.get(card, ()), move(in_play, after, card))(world)

    return then(move(source, in_play, name), finish)


def look(pile, depth, shown_to=None):
    """The card is turned up for those who see the pile."""

    def step(world):
        cards = list(world[pile])
        name = cards[depth].name if depth < len(cards) else None
        if name and cards[depth].face_down:
            cards[depth] = Card(name)
            world = world.holding(pile, cards)
            world = world.noting(("show", "turned up"), (name,), pile.viewers, quiet=True) if pile.viewers else world
        return [(world if shown_to is None else world.noting(("show",), (name,), shown_to, quiet=True), 1)]

    return step


def show(zone, seats):
    return lambda world: [(world.noting(("show",), world.names(zone), seats, quiet=True), 1)]


def show_if_held(zone, name, seats):
    return lambda world: [(world.noting(("show",), (name in world.names(zone),), seats, quiet=True), 1)]


def show_last_moved(seats):
    return lambda world: [(world.noting(("show",), (last_moved(world),), seats, quiet=True), 1)]


def perhaps(step):
    return lambda world: [(world, 1), *attempt(step, world)]


def attempt(step, world):
    try:
        return list(step(world))
    except NoSuchCard:
        return []


def when(condition, step):
    return lambda world: step(world) if condition(world) else [(world, 1)]


def pause(seat, options):
    """Everyone looks at the table, and the player is told their options."""

    def step(world):
        for one in world.seats:
            world = world.noting(("view",), world.view(one), {one}, quiet=True)
        return [(world.noting(("options", seat), tuple(options), {seat}), 1)]

    return step


def choose(seat, options_of, secretly):
    """The player picks at random. `options_of` gives the step that follows each action."""

    def step(world):
        options = options_of(world)
        ((world, _),) = pause(seat, options)(world)
        for action, following in options.items():
            chosen = world.noting(("choice", seat), action, {seat} if secretly else world.seats)
            yield from ((outcome, share / len(options)) for outcome, share in following(chosen))

    return step
