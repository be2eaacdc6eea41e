"""What one seat may see of a position. A view is built from the visible parts, never by filtering the whole."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import product
from typing import NamedTuple
from weakref import WeakKeyDictionary

from rulekit.backends.machine import Machine
from rulekit.engine.actions import Value
from rulekit.ir.expressions import Array, Local
from rulekit.ir.program import Frame, Program, Slots
from rulekit.ir.statements import Status
from rulekit.ir.types import Scalar, decode, domain, spell

Seen = Value | tuple[Value, ...]
# The integers that stand for a value, or for the items of a list or zone.
Stored = int | tuple[int, ...]


class View(Mapping[str, Seen]):
    """The variables, zones and live locals that a seat sees, by name: `view["p1.hand"]`. Views compare by value.

    A zone is a tuple of cards, a pile's from the top, with None for each card that the seat cannot see. A variable
    that it cannot see is left out. `player` is the seat that must choose, and `phase` names the phase under way.
    """

    __slots__ = ("_pause", "_values", "phase", "player", "seat")

    def __init__(
        self, seat: int | None, player: int | None, phase: str | None, pause: tuple[int, ...], values: dict[str, Seen]
    ) -> None:
        self.seat, self.player, self.phase, self._pause, self._values = seat, player, phase, pause, values

    def __getitem__(self, name: str) -> Seen:
        return self._values[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def _key(self) -> tuple[object, ...]:
        return self.seat, self.player, self._pause, tuple(self._values.items())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, View) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def __reduce__(self) -> tuple[object, ...]:
        return View, (self.seat, self.player, self.phase, self._pause, self._values)

    def __repr__(self) -> str:
        return f"View(seat={self.seat}, player={self.player}, phase={self.phase!r}, {self._values!r})"

    def __str__(self) -> str:
        lines = [f"{name}: {as_text(value)}" for name, value in self._values.items()]
        waiting = (
            [] if self.player is None else [f"p{self.player + 1} to choose" + f" in {self.phase}" * bool(self.phase)]
        )
        return "\n".join(waiting + lines)


def pause_of(view: View) -> tuple[int, ...]:
    """The numbers of the paused frames, outermost first. Empty where they could tell a secret."""
    return view._pause


def as_text(value: Seen) -> str:
    """A value as the rules write it. In a zone, `?` is a card that is not seen."""
    if not isinstance(value, tuple):
        return value if isinstance(value, str) else str(value).lower()
    if len(value) > 3 and not any(item is not None for item in value):
        return f"[{len(value)} unseen]"
    return f"[{' '.join('?' if item is None else as_text(item) for item in value)}]"


class Instance(NamedTuple):
    """One copy of a variable. `p1.camp[7]` has the `owner` 1 and the `indices` (7,), as stored integers."""

    name: str
    # A member of the kind `Slots.owner`, from 1. It is 0 for a variable of the game or the turn.
    owner: int
    indices: tuple[int, ...]
    # The indices as the rules write them.
    words: tuple[str, ...]


_instances: WeakKeyDictionary[Slots, list[Instance]] = WeakKeyDictionary()


def instances(slots: Slots) -> list[Instance]:
    """In the order in which they are stored."""
    if slots not in _instances:
        found, first = [], bool(slots.owner)
        for numbers in product(*map(domain, slots.axes)):
            words = tuple(map(spell, slots.axes, numbers))
            name = f"{words[0]}.{slots.name}" if slots.owner else slots.name
            name += f"[{', '.join(words[first:])}]" * bool(words[first:])
            found.append(Instance(name, numbers[0] if slots.owner else 0, numbers[first:], words[first:]))
        _instances[slots] = found
    return _instances[slots]


def instance_names(slots: Slots) -> list[str]:
    """The name of each instance of a variable, as the rules write it: `p1.height[7]`."""
    return [instance.name for instance in instances(slots)]


def owner_of(slots: Slots, instance: int) -> int:
    """The number, from 0, of the member that an instance belongs to."""
    assert slots.owner
    return instances(slots)[instance].owner - 1


def _decoded(type: Scalar, stored: Stored) -> Seen:
    return tuple(decode(type, item) for item in stored) if isinstance(stored, tuple) else decode(type, stored)


class Entry(NamedTuple):
    """An instance of a variable, as a seat sees it.

    `stored` is None for a value or list that is not `seen`. A zone always has its size, with 0 for each unseen card.
    """

    variable: Slots
    name: str
    owner: int
    indices: tuple[int, ...]
    words: tuple[str, ...]
    seen: bool
    stored: Stored | None

    @property
    def value(self) -> Seen:
        return None if self.stored is None else _decoded(self.variable.type, self.stored)

    @property
    def items(self) -> tuple[int, ...]:
        """Those of a list or zone, a pile's from the top. A single value is one item."""
        return () if self.stored is None else self.stored if isinstance(self.stored, tuple) else (self.stored,)


class Held(NamedTuple):
    """A value that a rule under way has named."""

    type: Scalar
    stored: Stored

    @property
    def value(self) -> Seen:
        return _decoded(self.type, self.stored)


@dataclass(frozen=True)
class Sight:
    """What one seat sees, with its structure. A `View` is the same by name, and all that presents a game reads this."""

    seat: int | None
    player: int | None
    phase: str | None
    pause: tuple[int, ...]
    # For each variable, what `Entry.stored` has for each of its instances.
    stored: dict[Slots, list[Stored | None]]
    # By name, with a `'` after one that a variable has too.
    locals: dict[str, Held]

    def entries(self, slots: Slots) -> list[Entry]:
        pairs = enumerate(zip(instances(slots), self.stored[slots], strict=True))
        return [Entry(slots, *instance, sees(slots, n, self.seat), stored) for n, (instance, stored) in pairs]

    def named(self) -> dict[str, Held]:
        """The locals to show. `self` is left out: narration has told whose code runs."""
        return {name: held for name, held in self.locals.items() if name != "self"}

    def view(self) -> View:
        values = {
            instance.name: _decoded(slots.type, stored)
            for slots, column in self.stored.items()
            for instance, stored in zip(instances(slots), column, strict=True)
            if stored is not None
        }
        values.update((name, held.value) for name, held in self.locals.items())
        return View(self.seat, self.player, self.phase, self.pause, values)


def sees(slots: Slots, instance: int, seat: int | None) -> bool:
    """The referee, whose seat is None, sees everything."""
    if seat is None or slots.visible == "all":
        return True
    return bool(slots.viewers and slots.viewers[owner_of(slots, instance)] >> seat & 1)


def secret_arrays(slots: Slots) -> list[Array]:
    """Where a variable keeps what some seat does not see. The size of a zone is public, but not that of a list."""
    if slots.visible == "all":
        return []
    return [slots.values, slots.counts, slots.loose, *([slots.sizes] if slots.shape == "list" else [])]


@dataclass(frozen=True)
class Paused:
    """A paused call, with the values of its locals and lists."""

    frame: Frame
    locals: dict[Local, int]
    lists: dict[Array, list[int]]

    def knows(self, local: Local, seat: int | None) -> bool:
        knower = self.frame.secrets.get(local)
        if knower is None or seat is None:
            return True
        return seat + 1 == (self.locals[knower] if isinstance(knower, Local) else knower)


def paused_calls(program: Program, machine: Machine) -> list[Paused]:
    """From the outermost call to the one that waits."""
    stack, (top,), calls = machine.read(program.stack), machine.read(program.stack_top), []
    frames = list(program.frames.values())
    while top:
        frame = frames[stack[top - 1] - 1]
        top -= frame.size
        numbers = iter(stack[top : top + frame.size])
        locals = {local: next(numbers) for local in frame.locals}
        calls.append(
            Paused(frame, locals, {array: [next(numbers) for _ in range(array.size)] for array in frame.lists})
        )
    return calls


def knows_the_way(program: Program, machine: Machine, seat: int | None) -> bool:
    """Whether a seat knows all that led play to the place where it is paused."""
    if seat is None or machine.status != Status.CHOICE or machine.site not in program.hidden_branches:
        return True
    return program.hidden_branches[machine.site] and seat + 1 == machine.player


def build_sight(program: Program, machine: Machine, seat: int | None) -> Sight:
    stored = {slots: list(_column(slots, machine, seat)) for slots in program.variables}
    for slots in (slots for slots in stored if slots.owner in program.whereabouts):
        in_play, pairs = (
            machine.read(program.whereabouts[slots.owner]),
            zip(instances(slots), stored[slots], strict=True),
        )
        stored[slots] = [value if in_play[instance.owner - 1] else None for instance, value in pairs]
    declared = {slots.name for slots, column in stored.items() if not slots.axes and column[0] is not None}
    calls, locals = paused_calls(program, machine), {}
    for call in calls if knows_the_way(program, machine, seat) else ():
        for named in call.frame.named:
            if call.knows(named.local, seat):
                number, name = call.locals[named.local], named.name + "'" * (named.name in declared)
                items = tuple(call.lists.get(named.items, [])[:number]) if named.items else None
                locals[name] = Held(named.type, number if items is None else items)
    player = machine.player - 1 if machine.status == Status.CHOICE else None
    phase = next((call.frame.phase for call in reversed(calls) if call.frame.phase), None)
    listed = tuple(call.frame.number for call in calls if call.frame.listed)
    # If one choice hid its place and the others did not, that alone would tell.
    place = () if program.hidden_branches and seat is not None else listed
    return Sight(seat, player, phase, place, stored, locals)


def build_view(program: Program, machine: Machine, seat: int | None) -> View:
    return build_sight(program, machine, seat).view()


def _column(slots: Slots, machine: Machine, seat: int | None) -> Iterator[Stored | None]:
    read = cache(machine.read)
    for instance in range(len(instances(slots))):
        if not sees(slots, instance, seat):
            yield (0,) * read(slots.sizes)[instance] if slots.shape in ("hand", "pile") else None
        elif slots.shape == "value":
            yield read(slots.values)[instance]
        elif slots.shape == "hand":
            kinds = len(domain(slots.type))
            counts = read(slots.counts)[instance * kinds : (instance + 1) * kinds]
            yield tuple(card for card, count in enumerate(counts, 1) for _ in range(count))
        else:
            start = instance * slots.capacity
            items = read(slots.values)[start : start + read(slots.sizes)[instance]]
            yield tuple(reversed(items) if slots.shape == "pile" else items)
