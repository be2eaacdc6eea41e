"""Plays one program in every way that the engine can, and asserts that all ways give the same games."""

from collections import Counter
from random import Random

from rulekit.backends import random
from rulekit.backends.machine import Faulted, Totals, row_of
from rulekit.engine.faults import diagnose
from rulekit.engine.views import build_view, paused_calls
from rulekit.ir.expressions import Storage
from rulekit.ir.program import TURNS
from rulekit.ir.statements import Status, Watch

EVERYTHING = Watch.EVENTS | Watch.KNOWLEDGE
# The costlier checks are made at each of a game's first pauses, and later now and then.
_CLOSELY, _NOW_AND_THEN = 12, 17


def same(values, what):
    assert all(value == values[0] for value in values), f"{what} differs: {values}"
    return values[0]


class Comparison:
    """The interpreter and the back end of `rules`, side by side. `faults` collects the diagnostics met in play."""

    def __init__(self, rules, seed=1, native_only=False):
        self.rules, self.program, self.seed = rules, rules.program, seed
        self.backends = [rules.backend] if native_only else list(dict.fromkeys([rules.interpreter, rules.backend]))
        self.faults = []
        self.guesses = 0
        self._knowledge = [array for array in self.program.arrays if array.storage is Storage.KNOWLEDGE]
        self._random = Random(seed)

    def play(self, games):
        """Steps through random games, and checks that batches give the same. Gives a row for each game."""
        rows, totals = [self._game(index, manual=False) for index in range(games)], Totals.empty(self.program)
        for index, row in enumerate(rows):
            totals.add(index, row)
            totals.rows.extend(row)
        for backend in self.backends:
            batch = backend.play_random(self.seed, 0, games, rows=True)
            assert batch == totals, f"a batch of the {backend.name} back end differs from stepping: {batch} {totals}"
        return rows + [self._game(index, manual=True) for index in range((games + 3) // 4)]

    def _game(self, index, manual):
        streams = random.streams(self.seed, index, self.program.players)
        watched = [backend.start(streams[0], manual, EVERYTHING) for backend in self.backends]
        machines = [*watched, self.backends[-1].start(streams[0], manual, Watch.NOTHING)]
        pauses = 0
        while True:
            status = same([machine.status for machine in machines], "the status")
            same([machine.take_events() for machine in watched], "an event")
            if status == Status.FAULT:
                self.faults.append(diagnose(self.program, same([one.fault() for one in machines], "the fault")))
                break
            options = same([machine.options() for machine in machines], "the list of options")
            same([machine.position() for machine in machines], "the position")
            if not options:
                break
            assert len(set(options)) == len(options), "an option is offered twice"
            player, site = same([(machine.player, machine.site) for machine in machines], "the pause")
            if status == Status.CHANCE:
                weights = same([machine.weights() for machine in machines], "the odds")
                assert len(weights) == len(options) > 1 and min(weights) > 0
            if pauses < _CLOSELY or pauses % _NOW_AND_THEN == 0:
                self._inspect(watched, options)
            answer = random.pick(streams, player, options, self.backends[0].by_lot.get(site))
            for machine in machines:
                assert machine.step(answer) >= 0
            pauses += 1
        return same([row_of(self.program, machine) for machine in machines], "the result")

    def _inspect(self, machines, options):
        program, first = self.program, machines[0]
        assert_sound(self.rules, first)
        same([list(map(machine.read, self._knowledge)) for machine in machines], "what the seats know")
        for twin in [machine.copy() for machine in machines]:
            twin.restore(first.position())
            assert (twin.position(), twin.options()) == (first.position(), options), "a restored position differs"
        self._call(machines, "invariants")
        if first.status != Status.CHOICE:
            return
        for entry in program.entries:
            if entry.startswith("strategy"):
                self._call(machines, entry, first.player, self._random.choice(options))
        # Bots ask for an estimate only once turns are being played.
        if "estimate" in program.entries and first.read(program.counters)[TURNS]:
            self._call(machines, "estimate", first.player)
        self._ask_why(machines, options)
        if program.has_secrets and not program.unguessable:
            self._guess(machines, options)

    def _call(self, machines, entry, *arguments):
        results = []
        for machine in machines:
            before = machine.position()
            try:
                results.append(machine.call(entry, *arguments))
            except Faulted as faulted:
                results.append(faulted.fault)
                self.faults.append(diagnose(self.program, faulted.fault))
            assert machine.position() == before, f"`{entry}` changed the position"
        same(results, f"the result of `{entry}`")

    def _ask_why(self, machines, options):
        """Any action at all can be asked about, and an option has no reason against it."""
        action, reasons = self._random.randrange(self.program.action_count), []
        for twin in [machine.copy() for machine in machines]:
            twin.write(self.program.asked, 0, action + 1)
            twin.restore(twin.position())
            reasons.append([site for site, _ in twin.take_events() if self.program.sites[site].kind == "reason"])
        assert not (same(reasons, "the reason") and action in options), "an option has a reason against it"

    def _guess(self, machines, options):
        first, stream = machines[0], self._random.getrandbits(64)
        seat, twins = first.player - 1, [machine.copy() for machine in machines]
        if not all(call.knows(local, seat) for call in paused_calls(self.program, first) for local in call.locals):
            return
        for twin in twins:
            twin.set_chance(stream, False)
            twin.call("guess", seat + 1)
        same([twin.position() for twin in twins], "a guess")
        assert_sound(self.rules, twins[0])
        same([build_view(self.program, machine, seat) for machine in (first, twins[0])], "the view after a guess")
        self.guesses += 1


def assert_sound(rules, machine):
    """Every value is in its range, all that is unused is zero, and each card is in exactly one place."""
    program = rules.program
    for array in program.arrays:
        if array.storage is not Storage.BESIDE:
            values = machine.read(array)
            assert array.low <= min(values) and max(values) <= array.high, f"{array} holds {values}"
    assert not any(machine.read(program.stack)[machine.read(program.stack_top)[0] :]), "a dead frame is not zero"
    for call in paused_calls(program, machine):
        for local, value in call.locals.items():
            assert local.low <= value <= local.high or not value, f"a local is {value} at {call.frame.span}"
        for array, items in call.lists.items():
            assert not any(items[call.locals[array.length] :]), "the tail of a local list is not zero"
    cards = {deck.kind: Counter() for deck in rules.model.decks.values()}
    for slots in program.variables:
        if slots.shape != "value":
            for contents in _contents(slots, machine):
                if slots.shape != "list":
                    cards[slots.type].update(contents)
    for deck in rules.model.decks.values():
        assert cards[deck.kind] == +Counter(deck.counts), f"the cards of `{deck.name}` are {cards[deck.kind]}"


def _contents(slots, machine):
    """The items of each instance of a list or zone."""
    values, counts = machine.read(slots.values), machine.read(slots.counts)
    for instance, size in enumerate(machine.read(slots.sizes)):
        row = values[instance * slots.capacity : (instance + 1) * slots.capacity] if slots.shape != "hand" else []
        assert not any(row[size:]), f"the tail of `{slots.name}` is not zero"
        items = row[:size]
        if slots.shape != "list":
            kinds = len(slots.type.members)
            loose = enumerate(counts[instance * kinds : (instance + 1) * kinds], 1)
            items = [*filter(None, items), *(card for card, copies in loose for _ in range(copies))]
        assert len(items) == size, f"`{slots.name}` has the size {size}, but holds {items}"
        yield items
