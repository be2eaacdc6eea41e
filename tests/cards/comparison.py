"""Holds rulekit to the oracle on the programs of one file: the odds, what each seat is told, and its guesses."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from itertools import permutations, product
from math import isclose
from random import Random

from support import game_from

from rulekit.adapters.tensors import Encoder
from rulekit.engine.access import machine_of, rules_of, witness_of
from rulekit.engine.views import instance_names
from rulekit.ir.program import Listed
from rulekit.ir.types import decode

# For each seat, so many of the things that it can have seen are looked into, each in so many games.
SITUATIONS, GAMES = 2, 3


@dataclass
class Findings:
    programs: int = 0
    games: int = 0
    guesses: int = 0
    situations: int = 0
    # The situations in which a guess came up that the seat could have ruled out: by reasoning about the rules, and
    # by remembering more of what it saw.
    unreasoned: int = 0
    forgetful: int = 0


@cache
def _orders(pile, loose):
    """Each way to fill the shuffled places of a pile."""
    return [tuple(name or next(rest) for name in pile) for rest in map(iter, set(permutations(loose)))]


def _plain(told):
    """Without the number of a copy, and without the marks by which the oracle tells one."""
    if isinstance(told, tuple) and told and type(told[-1]) is int:
        return " ".join(told[:2])
    return told.partition("#")[0] if isinstance(told, str) else told


class Comparison:
    def __init__(self, file, backend="interpreter"):
        self.file, self.game = file, game_from(file.text(), backend)
        self.rules, self.findings = rules_of(self.game), Findings()
        self.rng, self.encoder = Random(0), Encoder(self.rules)
        places = {name: (s, n) for s in self.rules.program.variables for n, name in enumerate(instance_names(s))}
        self.places = [places[zone.name] for zone in file.zones]

    def run(self):
        for number, program in enumerate(self.file.programs):
            self.program = program
            start = self.game.start(chance="manual")
            start.apply(f"run_{number}")
            try:
                self._check(start)
            except AssertionError as error:
                raise AssertionError(f"{error}\nin run_{number}:\n{self.file.text(program)}") from error
            self.findings.programs += 1
        return self.findings

    def _check(self, start):
        games = self._check_odds(start)
        for seat in self.program.seats:
            worlds, states = defaultdict(set), defaultdict(list)
            for world in self.program.worlds:
                worlds[world.experience(seat)].add(world.arrangement())
            for state, world in games:
                states[world.experience(seat)].append(state)
            told = set()
            for seen in self.rng.sample(list(states), min(len(states), SITUATIONS)):
                alike = self.rng.sample(states[seen], min(len(states[seen]), GAMES))
                first, *rest = (self._all_for(state, seat) for state in alike)
                assert all(other == first for other in rest), f"something leaks to p{seat + 1}"
                assert first[0] not in told, f"p{seat + 1} is not told all that it saw"
                told.add(first[0])
                self._check_guesses(alike[0], seat, worlds[seen], seen)

    def _games(self, state, chance):
        """Every way to the last choice, where each player picks at random."""
        if state.player is not None and state.actions()[0].verb == "wait":
            yield state, chance
            return
        assert not state.over
        for action, share in state.chances() or [(action, 1 / len(state.actions())) for action in state.actions()]:
            following = state.copy()
            following.apply(action)
            witness_of(following)
            yield from self._games(following, chance * share)

    def _lying(self, machine):
        """For each zone, its cards with None in shuffled places, and the cards that are shuffled."""
        read, found = cache(machine.read), []
        for slots, instance in self.places:
            names = slots.type.members
            counts = read(slots.counts)[instance * len(names) : (instance + 1) * len(names)]
            loose = tuple(name for name, count in zip(names, counts, strict=True) for _ in range(count))
            start, size = instance * slots.capacity, read(slots.sizes)[instance]
            if slots.shape == "hand":
                assert len(loose) == size
                found.append((loose, ()))
            else:
                pile = tuple(decode(slots.type, card) for card in read(slots.values)[start : start + size][::-1])
                assert len(loose) == pile.count(None) == read(slots.loose)[instance]
                found.append((pile, loose))
        return tuple(found)

    def _trace(self, state):
        found, items = [], []
        for number, values in witness_of(state).events:
            site = self.rules.program.sites[number]
            if site.kind == "move":
                found.append((decode(site.types[0].type, values[2]), values[3]))
            elif site.kind == "choice":
                found.append((_plain(str(self.rules.vocabulary.choices[values[1]])), values[2]))
            elif site.kind == "item":
                items.append(values[0])
            elif site.kind == "show":
                cards, items = items if isinstance(site.types[-1], Listed) else values[-1:], []
                type = getattr(site.types[-1], "type", site.types[-1])
                found.append((tuple(_plain(decode(type, card)) for card in cards), values[0]))
        return tuple(found[1:])

    def _marks(self, state):
        view = state.view(None) if self.file.has_copies else {}
        found = []
        for copy in (name.removesuffix(".marks") for name in view if name.endswith(".marks")):
            zone, marks, owner = (view[f"{copy}.{name}"] for name in ("zone", "marks", "owner"))
            found.append((zone, _plain(copy), marks, int(owner[1:]) if owner else 0))
        return tuple(sorted(found))

    def _check_odds(self, start):
        """Gives each game of rulekit with a world of the oracle that it stands for."""
        expected, examples = defaultdict(float), {}
        for world, chance in self.program.worlds.items():
            happened = [seen for seen in world.trace if seen.what[0] in ("move", "choice", "show")]
            trace = tuple((seen.detail, sum(1 << seat for seat in seen.seats)) for seen in happened)
            trace = (*((_plain(detail), seats) for detail, seats in trace), world.marks())
            face_down = tuple(tuple(card.face_down for card in cards) for cards in world.cards)
            expected[trace, face_down, world.arrangement()] += chance
            examples.setdefault((trace, face_down, world.arrangement()), []).append(world)
        found, games = defaultdict(float), []
        for state, chance in self._games(start, 1):
            trace, lying = (*self._trace(state), self._marks(state)), self._lying(machine_of(state))
            face_down = tuple(tuple(name is None for name in cards) for cards, _ in lying)
            arrangements = list(product(*(_orders(*zone) for zone in lying)))
            for arrangement in arrangements:
                found[trace, face_down, arrangement] += chance / len(arrangements)
            alike = examples.get((trace, face_down, arrangements[0]), [])
            # Worlds can differ in nothing but what lay open at an earlier choice. Those are not told apart here.
            games += [(state, alike[0])] if len({world.trace for world in alike}) == 1 else []
            self.findings.games += 1
        assert found.keys() == expected.keys(), f"the outcomes differ: {list(found.keys() ^ expected.keys())[:2]}"
        assert all(isclose(found[key], expected[key]) for key in found), "the odds differ"
        return games

    def _all_for(self, state, seat):
        view = state.view(seat)
        told = [state.knowledge(seat), view, state.log(seat), self.encoder.encode(view).tobytes()]
        options = state.actions() if state.player == seat else None
        return [*told, options, [self._lying(self._guess(state, seat, seed)) for seed in range(2)]]

    def _guess(self, state, seat, seed):
        self.findings.guesses += 1
        if self.file.clues:
            return machine_of(state.guess(seat, seed))
        machine = witness_of(state).machine.copy()
        machine.set_watch(0)
        machine.set_chance(seed * 0x9E3779B97F4A7C15 % 2**64, True)
        machine.call("guess", seat + 1)
        return machine

    def _check_guesses(self, state, seat, possible, seen):
        if self.rng.random() < 0.3:
            guess, other = state.guess(seat, 1), self.rng.choice(list(self.program.seats))
            assert guess.view(seat) == state.view(seat) and guess.actions() == state.actions()
            assert guess.guess(other, 2).view(other) == guess.view(other)
        guessed, seed = set(), 0
        while seed < 6 + 2 * len(guessed) ** 0.5 or not possible <= guessed:
            assert seed < 3000, f"p{seat + 1} never guesses {min(possible - guessed)}"
            guessed.update(product(*(_orders(*zone) for zone in self._lying(self._guess(state, seat, seed)))))
            seed += 1
        for arrangement in guessed:
            assert sorted(name for cards in arrangement for name in cards) == list(self.file.deck)
        self.findings.situations += 1
        assert guessed == possible or not self.file.clues, f"p{seat + 1} guesses {min(guessed - possible)}"
        if guessed - possible:
            beyond = guessed - self.program.allowed_by_watching(seat, seen)
            assert not beyond or self.program.may_lose_order(seat), f"p{seat + 1} guesses {min(beyond)}"
            self.findings.forgetful += bool(beyond)
            self.findings.unreasoned += not beyond
