"""Random card programs, each written twice: as a rules file, and as steps of the oracle."""

from collections import Counter
from contextlib import suppress
from random import Random
from textwrap import indent

from cards import oracle
from cards.oracle import Card, Zone

DECKS = ["abc", "abce", "abce", "aab", "aabc", "aabb", "abbc", "abcef", "aabbc"]
VISIBILITIES = ["all", "nobody", "owner", "owner", "others", "team"]
TEAM = "team: {type: 0..1, start: self.seat % 2}"
MOST_WORLDS = 160


class RulesFile:
    """A deck, some zones, and programs for them. The first choice says which one runs, so they are compiled once."""

    def __init__(self, seed, clues=False):
        self.rng = rng = Random(seed)
        self.clues = clues
        self.seats, self.deck = frozenset(range(rng.choice([1, 2, 2, 2, 3]))), rng.choice(DECKS)
        self.has_copies = rng.random() < 0.3
        self.discards, self.in_play = (
            Zone("d.discards", True, self.seats),
            Zone("d.in_play", False, self.seats, None, self.has_copies),
        )
        self.pile = Zone("d", True, frozenset(), rng.choice([None, self.discards]))
        self.zones, self._declared = [self.pile, self.discards, self.in_play], {"game": [], "Player": [TEAM]}
        self._starts, self._shuffled = {self.pile: list(self.deck)}, [self.pile] * (rng.random() < 0.85)
        for name in "xyz"[: rng.randint(1, 3)]:
            self._declare(name)
        world = oracle.World(tuple(self.zones), ((),) * len(self.zones), self.seats)
        for zone, names in self._starts.items():
            world = world.holding(zone, map(Card, names))
        self.start = oracle.run(map(oracle.shuffle, self._shuffled), {world: 1})
        # Where the effect of the card `a` draws to.
        self.effect = rng.choice(self.zones[3:])
        self.programs = [Program(self) for _ in range(3 if clues else rng.choice([1, 6, 12, 16]))]

    def _declare(self, name):
        rng, left = self.rng, self._starts[self.pile]
        owner, is_pile = rng.choice(["game", "Player", "Player"]), rng.random() < 0.5
        visible = rng.choice(["all", "nobody"] if owner == "game" else VISIBILITIES)
        if self.has_copies and name == "x":
            is_pile, visible = False, "all"
        refill = self.discards if is_pile and rng.random() < 0.25 else None
        keys = f"{'pile' if is_pile else 'hand'}: d, visible: {visible}" + ", refill: d.discards" * bool(refill)
        names = {f"p{seat + 1}.{name}": seat for seat in self.seats} if owner == "Player" else {name: None}
        has_copies = self.has_copies and not is_pile and visible == "all"
        for text, seat in names.items():
            self.zones.append(
                Zone(
                    text, is_pile, self._viewers(visible, seat), refill, has_copies, None if seat is None else seat + 1
                )
            )
        if owner == "game" and rng.random() < 0.4:
            cards = self._starts[self.zones[-1]] = [left.pop(rng.randrange(len(left))) for _ in left[:2]]
            keys += f", start: [{', '.join(cards)}]"
            if is_pile and rng.random() < 0.5:
                keys += ", shuffled: false"
            elif is_pile:
                self._shuffled.append(self.zones[-1])
        self._declared[owner].append(f"{name}: {{{keys}}}")

    def _viewers(self, visible, seat):
        if visible == "team":
            return frozenset(other for other in self.seats if other % 2 == seat % 2)
        return frozenset({"all": self.seats, "nobody": (), "owner": {seat}, "others": self.seats - {seat}}[visible])

    def text(self, only=None):
        counts = Counter(self.deck)
        cards = [f"{name}: {{count: {count}}}" for name, count in counts.items()]
        cards[0] = f"a: {{count: {counts['a']}, effect: 'draw(d, {self.effect}, up_to=1)'}}"
        keys = f"shuffled: {str(self.pile in self._shuffled).lower()}" + ", refill: discards" * bool(self.pile.refill)
        keys += ", state: {marks: 0..20}" * self.has_copies
        state = ", ".join(f"{owner}: {{{', '.join(zones)}}}" for owner, zones in self._declared.items() if zones)
        return (
            f"rulekit: 1\nplayers: {len(self.seats)}\ndecks: {{d: {{{keys}, cards: {{{', '.join(cards)}}}}}}}\n"
            f"state: {{{state}}}\nflow: |\n  choose:\n"
        ) + "".join(
            f"    run_{n}:\n{indent(one.text, ' ' * 6)}\n" for n, one in enumerate([only] if only else self.programs)
        )


class Program:
    """A statement gives its text and its step. Where a seat could work something out from the rules themselves, which
    no guess does, it gives a second step: all that the seat allows for if it only watches the cards.
    """

    def __init__(self, file):
        self.file, self.rng, self.seats, self.worlds = file, file.rng, file.seats, file.start
        self.lines, self._watched = [], []
        # The piles that a named card leaves or may reach, those that it shows, and whether it looks at one in secret.
        self.searched, self.listed, self.peeks_in_secret = set(), set(), False
        wanted = self.rng.randint(3, 9)
        for _ in range(40):
            if len(self._watched) < wanted:
                self._try(self.rng.choice(STATEMENTS))
        if file.clues:
            self._try(clue)
        self._watched.append(oracle.pause(0, ["wait"]))
        self.worlds = oracle.run(self._watched[-1:], self.worlds)
        self.text = "\n".join([*self.lines, "choose wait"])

    def _try(self, statement):
        """Adds a statement, unless it could fail or would make too many worlds."""
        before = self.searched.copy(), self.listed.copy(), self.peeks_in_secret
        with suppress(oracle.NoSuchCard):
            text, *steps = statement(self)
            if len(worlds := oracle.run(steps[:1], self.worlds)) <= MOST_WORLDS:
                self.worlds = worlds
                self.lines += text.split("\n")
                self._watched.append(steps[-1])
                return
        self.searched, self.listed, self.peeks_in_secret = before

    def allowed_by_watching(self, seat, seen):
        """The arrangements that fit what a seat has seen, if it draws no conclusion from the rules."""
        worlds = set(self.file.start)
        for step in self._watched:
            worlds = {after.as_seen_by(seat) for world in worlds for after, _ in oracle.attempt(step, world)}
            worlds = {world for world in worlds if (so_far := world.experience(seat)) == seen[: len(so_far)]}
        return {world.arrangement() for world in worlds if world.experience(seat) == seen}

    def may_lose_order(self, seat):
        """Whether the manual allows the seat to forget some of the order of a pile."""
        peeked = any(program.peeks_in_secret for program in self.file.programs)
        return any(
            zone.is_pile and seat not in zone.viewers for zone in self.searched | (self.listed if peeked else set())
        )

    def zone(self, pile=False, filled=False):
        world = next(iter(self.worlds))
        zones = [zone for zone in self.file.zones if (zone.is_pile or not pile) and zone is not self.file.in_play]
        zones = [zone for zone in zones if world[zone] or not filled or (zone.refill and world[zone.refill])]
        if not zones:
            raise oracle.NoSuchCard
        return self.rng.choice(zones)

    def way(self):
        source, target = self.zone(filled=True), self.zone()
        under = target.is_pile and self.rng.random() < 0.3
        return source, target, under, ", under=true" * under

    def audience(self):
        seat = self.rng.choice([None, *self.seats])
        return (self.seats, "") if seat is None else ({seat}, f", to=p{seat + 1}")

    def name(self):
        return f"v{len(self.lines)}"

    def varies(self, value_of):
        return len(set(map(value_of, self.worlds))) > 1


def draw(program):
    source, target, under, more = program.way()
    count = program.rng.choice([1, 1, 2, 3])
    verb = "move" if under else program.rng.choice(["move", "draw"])
    amount = f", count={count}" * (count > 1)
    return f"{verb}({source}, {target}{amount}{more})", oracle.then(*[oracle.move(source, target, None, under)] * count)


def draw_up_to(program):
    source, target, under, more = program.way()
    count = program.rng.randint(1, 3)
    return f"move({source}, {target}, up_to={count}{more})", oracle.move_up_to(source, target, count, under)


def draw_and_show(program):
    (source, target, _, _), (seats, to) = program.way(), program.audience()
    return f"show(draw({source}, {target}){to})", oracle.then(
        oracle.move(source, target), oracle.show_last_moved(seats)
    )


def draw_at(program):
    source, target, depth = program.zone(pile=True, filled=True), program.zone(), program.rng.choice([-1, -1, -2, 1, 2])
    return f"draw({source}, {target}, at={depth})", oracle.move_at(source, target, depth)


def dig(program):
    source, target = program.zone(pile=True, filled=True), program.zone()
    wanted = program.rng.sample(sorted(set(program.file.deck)), program.rng.randint(1, 2))
    program.searched.update([source, target])
    text = f"draw({source}, {target}, until=[{', '.join(wanted)}])"
    return text, oracle.dig(source, target, wanted), oracle.dig(source, target, oracle.ANY)


def mark(program):
    zones = [zone for zone in program.file.zones if zone.has_copies]
    if not zones:
        raise oracle.NoSuchCard
    zone, verb = program.rng.choice(zones), f"mark_{program.name()}"

    def options_of(world):
        if not world[zone]:
            raise oracle.NoSuchCard
        return {(verb, card.name, card.marks, card.owner or 0): oracle.mark(zone, card) for card in world[zone]}

    text = f"as p1:\n  choose {verb}(card in {zone})\n  card.marks += 1"
    return text, oracle.choose(0, options_of, secretly=False)


def discard(program):
    source = program.zone(filled=True)
    return f"discard({source})", oracle.move(source, program.file.discards)


def fetch(program):
    source, target, under, more = program.way()
    name = program.rng.choice(program.file.deck)
    text, step = f"move({source}, {target}, {name}{more})", oracle.move(source, target, name, under)
    program.searched.add(source)
    watched = oracle.move(source, target, oracle.ANY, under)

    def is_there(world):
        return name in world.names(source)

    if not program.varies(is_there):
        return text, step, watched
    program.searched.add(target)
    return f"if {name} in {source}: {text}", oracle.when(is_there, step), oracle.perhaps(watched)


def move_all(program):
    source, target, _, _ = program.way()
    return f"move_all({source}, {target})", oracle.move_all(source, target), oracle.move_all(source, target, False)


def play(program):
    source, after = program.zone(filled=True), program.rng.choice([program.file.discards, program.zone()])
    name = program.rng.choice([None, None, program.rng.choice(program.file.deck)])
    program.searched.update([source] if name else [])
    effects = {"a": [oracle.move_up_to(program.file.pile, program.file.effect, 1)]}
    text = f"play({source}{f', {name}' * bool(name)}{f', to={after}' * (after is not program.file.discards)})"
    return text, oracle.play(source, name, program.file.in_play, after, effects)


def shuffle(program):
    zones = [program.zone(pile=True), *(program.zone(filled=True) for _ in range(program.rng.randint(0, 2)))]
    return f"shuffle({', '.join(map(str, zones))})", oracle.shuffle(*zones)


def _place(program):
    pile, depth = program.zone(pile=True, filled=True), program.rng.choice([0, 0, 1, 1, 2])
    return pile, depth, f"{pile}[{depth}]" if depth else f"{program.rng.choice(['top', 'first'])}({pile})"


def look(program):
    pile, depth, text = _place(program)
    return f"let {program.name()} = {text}", oracle.look(pile, depth)


def peek(program):
    (pile, depth, text), (seats, to) = _place(program), program.audience()
    return f"show({text}{to})", oracle.look(pile, depth, seats)


def peek_in_secret(program):
    (pile, depth, text), seat, name = _place(program), program.rng.choice(list(program.seats)), program.name()
    program.peeks_in_secret = True
    options = {f"peek_{name}": oracle.look(pile, depth, {seat}), "pass": oracle.then()}
    text = f"as p{seat + 1}:\n  choose secretly:\n    peek_{name}: show({text}, to=me)\n    pass"
    return text, oracle.choose(seat, lambda _: options, secretly=True)


def show(program):
    zone, (seats, to) = program.zone(filled=True), program.audience()
    program.listed.add(zone)
    return f"show({zone}{to})", oracle.show(zone, seats)


def clue(program):
    zone, name, (seats, to) = program.file.pile, program.rng.choice(program.file.deck), program.audience()
    return f"show({name} in {zone}{to})", oracle.show_if_held(zone, name, seats)


def pick(program):
    source, target, under, more = program.way()
    if source.has_copies:
        return mark(program)
    seat, secretly = program.rng.choice(list(source.viewers or program.seats)), program.rng.random() < 0.5
    verb = f"pick_{program.name()}"

    program.searched.add(source)
    is_shown = source.is_pile or seat not in source.viewers

    def step(exactly):
        def moving(name):
            return oracle.move(source, target, name if exactly else oracle.ANY, under)

        def options_of(world):
            if not world[source]:
                raise oracle.NoSuchCard
            return {f"{verb} {name}": moving(name) for name in world.names(source)}

        return oracle.then(*[oracle.show(source, {seat})] * is_shown, oracle.choose(seat, options_of, secretly))

    shown, choice = (
        f"  show({source}, to=me)\n" * is_shown,
        f"  choose {'secretly ' * secretly}{verb}(card in {source})\n",
    )
    return f"as p{seat + 1}:\n{shown}{choice}  move({source}, {target}, card{more})", step(True), step(False)


STATEMENTS = [draw] * 4 + [fetch, move_all, shuffle, peek, pick, mark] * 2
STATEMENTS += [draw_up_to, draw_at, dig, draw_and_show, discard, play, look, peek_in_secret, show]
