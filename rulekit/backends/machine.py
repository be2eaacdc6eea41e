"""What both back ends offer: machines that play one game step by step, and batches of random games."""

from abc import ABC, abstractmethod
from array import array as packed
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Self, TypeVar

from rulekit.ir import lots
from rulekit.ir.expressions import Array
from rulekit.ir.program import Program
from rulekit.ir.statements import Status, Watch

# A site, and the values emitted there.
Event = tuple[int, tuple[int, ...]]
WON, SHARED, NO_WINNER, UNFINISHED, ERROR = range(5)
T = TypeVar("T")
# By n and then by number, an outcome with the probability 1 / n. A back end may use these in place of new pairs.
Pairs = Mapping[int, Mapping[int, tuple[T, float]]]


class Faulted(Exception):
    """An entry of the program failed. The machine is as it was."""

    def __init__(self, fault: Event) -> None:
        self.fault = fault


class Machine(ABC):
    """One game in progress. It is always paused or stopped: `status` is an `ir.Status`."""

    __slots__ = ()
    status: int
    player: int  # who chooses, from 1
    site: int  # where play is paused

    if TYPE_CHECKING:  # a native machine holds these as attributes, which are quicker to call

        def advance(self, answer: int) -> int:
            """Like `step`, but gives the `pause` in place of the status."""

        def named(self, names: Mapping[int, T]) -> list[T]:
            """The options, each looked up in a dict."""

    @abstractmethod
    def step(self, answer: int) -> int:
        """Plays on to the next pause and gives the status; or gives -1, with no change, if this is no option."""

    def pause(self) -> int:
        """The status and the player in one number."""
        return self.status + 8 * self.player

    def chances(self, names: Mapping[int, T], evenly: Pairs[T]) -> list[tuple[T, float]]:
        """At chance, the `named` options, each with its probability. Otherwise nothing."""
        if self.status != Status.CHANCE:
            return []
        weights = self.weights()
        total = sum(weights)
        return [(name, weight / total) for name, weight in zip(self.named(names), weights, strict=True)]

    @abstractmethod
    def options(self) -> list[int]:
        """The numbers of the actions or outcomes, in the order in which the rules list them."""

    @abstractmethod
    def weights(self) -> list[int]:
        """At chance, the weight of each option."""

    @abstractmethod
    def copy(self) -> Self: ...

    @abstractmethod
    def read(self, array: Array) -> list[int]: ...

    @abstractmethod
    def write(self, array: Array, index: int, value: int) -> None: ...

    @abstractmethod
    def position(self) -> bytes:
        """Equal for equal positions, and the same on both back ends."""

    @abstractmethod
    def restore(self, position: bytes) -> None:
        """Takes up a paused position, and lists its options. What lies beside the position stays."""

    @abstractmethod
    def call(self, entry: str, *arguments: int) -> int:
        """Runs one of `Program.entries`. Raises `Faulted`."""

    @abstractmethod
    def set_chance(self, stream: int, manual: bool) -> None:
        """Sets the state of the chance stream, and whether play pauses at chance."""

    @abstractmethod
    def set_watch(self, watch: Watch) -> None: ...

    @abstractmethod
    def take_events(self) -> list[Event]:
        """The events since this was last called."""

    @abstractmethod
    def fault(self) -> Event:
        """With the status FAULT: where, and with which values."""


@dataclass
class Totals:
    """Integer sums over games, which do not depend on how the games were shared out.

    The columns are the program's counters, then each seat's payoff if the game has its own. A game with an error adds
    to `outcomes` alone.
    """

    outcomes: list[int]
    wins: list[int]
    shared: list[int]
    sums: list[int]
    squares: list[int]
    lowest: list[int]
    highest: list[int]
    first_error: int | None = None
    # If asked for: for each game in turn, its outcome, a bit for each winner, and the columns.
    rows: "packed[int]" = field(default_factory=lambda: packed("i"))

    @classmethod
    def empty(cls, program: Program) -> "Totals":
        seats, columns = program.players, column_count(program)
        return cls(
            [0] * 5, [0] * seats, [0] * seats, [0] * columns, [0] * columns, [2**31] * columns, [-(2**31)] * columns
        )

    def add(self, game: int, row: tuple[int, ...]) -> None:
        outcome, winners, *columns = row
        self.outcomes[outcome] += 1
        if outcome == ERROR:
            self.first_error = game if self.first_error is None else min(game, self.first_error)
            return
        for seat in range(len(self.wins)):
            (self.wins if outcome == WON else self.shared)[seat] += winners >> seat & 1
        for column, value in enumerate(columns):
            self.sums[column] += value
            self.squares[column] += value * value
            self.lowest[column] = min(self.lowest[column], value)
            self.highest[column] = max(self.highest[column], value)

    def merge(self, other: "Totals") -> None:
        """Adds the sums of other games, but not their rows."""
        for name in ("outcomes", "wins", "shared", "sums", "squares"):
            setattr(self, name, [a + b for a, b in zip(getattr(self, name), getattr(other, name), strict=True)])
        self.lowest = list(map(min, self.lowest, other.lowest))
        self.highest = list(map(max, self.highest, other.highest))
        self.first_error = min(
            (game for game in (self.first_error, other.first_error) if game is not None), default=None
        )


def column_count(program: Program) -> int:
    return program.counters.size + (program.players if program.payoffs else 0)


def row_of(program: Program, machine: Machine) -> tuple[int, ...]:
    """A stopped game, as `Totals` takes it."""
    if machine.status == Status.FAULT:
        return (ERROR, 0, *[0] * column_count(program))
    (winners,) = machine.read(program.winners)
    outcome = (
        UNFINISHED if machine.status == Status.UNFINISHED else (NO_WINNER, WON, SHARED)[min(winners.bit_count(), 2)]
    )
    return (
        outcome,
        winners,
        *machine.read(program.counters),
        *(machine.read(program.payoffs) if program.payoffs else ()),
    )


class Backend(ABC):
    name: str

    def __init__(self, program: Program) -> None:
        self.program = program

    @cached_property
    def by_lot(self) -> dict[int, range]:
        """The sites of the choices at which random play picks by lot, and the actions that each draws from."""
        return lots.sites(self.program)

    @abstractmethod
    def start(self, stream: int, manual: bool = False, watch: Watch = Watch.NOTHING) -> Machine:
        """A new game at its first pause. `stream` is the state of its chance stream."""

    @abstractmethod
    def play_random(self, seed: int, first: int, count: int, rows: bool = False) -> Totals:
        """Plays the games `first` to `first + count - 1` of a run. Each seat picks with `random.pick`."""
