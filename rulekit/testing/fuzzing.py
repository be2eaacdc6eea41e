"""Random games that check the invariants at every pause, and note which rules and cards they reach.

Chance is manual here, so that its pauses are checked too. `runtime/fuzzing.c` plays the same games in native code.
"""

import ctypes
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import takewhile

from rulekit.backends import random
from rulekit.backends.machine import Backend, Faulted, Machine
from rulekit.backends.memory import Memory, width
from rulekit.backends.native import Native
from rulekit.diagnostics import Span
from rulekit.engine import seeds
from rulekit.engine.access import find_option, machine_of, play_option
from rulekit.engine.rules import Rules
from rulekit.engine.state import State
from rulekit.engine.witness import MANUAL
from rulekit.ir.expressions import Storage
from rulekit.ir.program import TURNS, Slots
from rulekit.ir.statements import Status, Watch
from rulekit.model.data import Member

UNFINISHED = -1
_MOST_TROUBLES = 50


@dataclass
class Batch:
    """`work` counts games, pauses and turns: a measure of time that is the same on every machine."""

    games: int = 0
    work: int = 0
    # For each game that did not come to its end: its index, the site of its fault or UNFINISHED, and its steps.
    troubles: list[tuple[int, int, int]] = field(default_factory=list)


def _pick(machine: Machine, streams: list[int]) -> int:
    options = machine.options()
    if machine.status == Status.CHOICE:
        return options[random.below(streams, machine.player, len(options))]
    return options[seeds.by_weight(machine.weights(), streams)]


def play_again(rules: Rules, seed: int, index: int, steps: int) -> State:
    """A game of the search, after so many steps."""
    state, streams = State(rules, MANUAL), random.streams(seed, index, rules.program.players)
    for _ in range(steps):
        play_option(state, find_option(state, _pick(machine_of(state), streams)))
    return state


class Fuzzer:
    """Plays rules that were compiled with `Options.coverage`."""

    def __init__(self, rules: Rules, seed: int) -> None:
        self.rules, self.program, self.seed = rules, rules.program, seed
        # There is a flag for each mark, and then one for each card.
        self._cards: list[tuple[Member, int]] = []
        starts = {}
        for deck in rules.model.decks.values():
            starts[deck.kind.name] = len(self.program.marks) + len(self._cards)
            self._cards += [
                (Member(deck.kind, card), deck.counts.get(card, 0)) for card in range(1, len(deck.kind.members) + 1)
            ]
        self._flags = (ctypes.c_uint8 * (len(self.program.marks) + len(self._cards)))()
        decks = [
            getattr(site.types[0].type, "name", "") if site.kind == "move" and isinstance(site.types[0], Slots) else ""
            for site in self.program.sites
        ]
        self._starts = (ctypes.c_int32 * len(decks))(*(starts.get(deck, -1) for deck in decks))

    def marks(self) -> Iterator[tuple[Span, bool]]:
        """Each piece of code, and whether a game reached it."""
        return zip(self.program.marks, map(bool, self._flags), strict=False)

    def cards(self) -> Iterator[tuple[Member, int, bool]]:
        """Each card, its number of copies, and whether a game moved it."""
        for (card, count), flag in zip(self._cards, self._flags[len(self.program.marks) :], strict=True):
            yield card, count, bool(flag)

    def play(self, first: int, games: int, work: int) -> Batch:
        """Plays games from `first` on, until there are so many, so much work is done, or many went wrong."""
        # Events slow play down, and are needed only until every card has moved.
        watch = Watch.EVENTS if any(count and not moved for _, count, moved in self.cards()) else Watch.NOTHING

        def job(backend: Backend) -> Batch:
            if isinstance(backend, Native):
                return self._natively(backend, first, games, work, watch)
            batch = Batch()
            while batch.games < games and batch.work < work and len(batch.troubles) < _MOST_TROUBLES:
                self._one_game(backend.start(0, True, watch), first + batch.games, batch)
            return batch

        return self.rules.use(job)

    def _one_game(self, machine: Machine, index: int, batch: Batch) -> None:
        program, streams = self.program, random.streams(self.seed, index, self.program.players)
        steps, site = 0, None
        while True:
            for event, values in machine.take_events():
                if self._starts[event] >= 0:
                    self._flags[self._starts[event] + values[2] - 1] = 1
            if machine.status == Status.FAULT:
                site = machine.fault()[0]
            elif self.rules.model.invariants:
                try:
                    machine.call("invariants")
                except Faulted as faulted:
                    site = faulted.fault[0]
            if site is not None or machine.status > Status.CHANCE:
                break
            machine.step(_pick(machine, streams))
            steps += 1
        assert program.covered
        for mark, reached in enumerate(machine.read(program.covered)[: len(program.marks)]):
            self._flags[mark] |= reached
        batch.games += 1
        batch.work += 1 + steps + machine.read(program.counters)[TURNS]
        if site is not None or machine.status == Status.UNFINISHED:
            batch.troubles.append((index, UNFINISHED if site is None else site, steps))

    def _natively(self, backend: Native, first: int, games: int, work: int, watch: Watch) -> Batch:
        program = self.program
        library = backend.library(["fuzzing.c"])
        entry = list(program.entries).index("invariants") if self.rules.model.invariants else -1
        before = takewhile(lambda array: array is not program.covered, Memory(program).sections[Storage.BESIDE])
        covered_at = sum(array.size * width(array) for array in before)
        fuzzing = (ctypes.c_int64 * 7)(games, work, _MOST_TROUBLES, entry, watch, covered_at, len(program.marks))
        rows = (ctypes.c_int64 * (3 * _MOST_TROUBLES))()
        if not library.rk_fuzz(
            ctypes.c_uint64(self.seed), ctypes.c_int64(first), fuzzing, self._starts, self._flags, rows
        ):
            raise MemoryError
        return Batch(
            fuzzing[0], fuzzing[1], [(rows[at], rows[at + 1], rows[at + 2]) for at in range(0, 3 * fuzzing[2], 3)]
        )
