"""What one seat may see of a position. A view is built from the visible parts, never by filtering the whole."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import product
from weakref import WeakKeyDictionary

from rulekit.backends.machine import Machine
from rulekit.engine.actions import Value
from rulekit.ir.expressions import Array, Local
from rulekit.ir.program import Frame, Program, Slots
from rulekit.ir.statements import Status
from rulekit.ir.types import decode, domain, spell

Seen = Value | tuple[Value, ...]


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


_names: WeakKeyDictionary[Slots, list[str]] = WeakKeyDictionary()


def instance_names(slots: Slots) -> list[str]:
    """The name of each instance of a variable, as the rules write it: `p1.height[7]`."""
    if slots not in _names:
        names = []
        for indices in product(*map(domain, slots.axes)):
            spelt = [spell(axis, index) for axis, index in zip(slots.axes, indices, strict=True)]
            name = f"{spelt.pop(0)}.{slots.name}" if slots.owner else slots.name
            names.append(f"{name}[{', '.join(spelt)}]" if spelt else name)
        _names[slots] = names
    return _names[slots]


def owner_of(slots: Slots, instance: int) -> int:
    """The number, from 0, of the member that an instance belongs to."""
    assert slots.owner
    return instance * len(slots.owner.members) // len(instance_names(slots))


def sees(slots: Slots, instance: int, seat: int | None) -> bool:
    """The referee, whose seat is None, sees everything."""
    return seat is None or slots.visible == "all" or (slots.visible == "owner" and owner_of(slots, instance) == seat)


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


def build_view(program: Program, machine: Machine, seat: int | None) -> View:
    values: dict[str, Seen] = {}
    for slots in program.variables:
        values.update(_instances(slots, machine, seat))
    calls = paused_calls(program, machine)
    declared = set(values)
    for call in calls if knows_the_way(program, machine, seat) else ():
        for named in call.frame.named:
            if call.knows(named.local, seat):
                number, name = call.locals[named.local], named.name + "'" * (named.name in declared)
                items = call.lists.get(named.items, [])[:number] if named.items else None
                values[name] = (
                    decode(named.type, number) if items is None else tuple(decode(named.type, i) for i in items)
                )
    player = machine.player - 1 if machine.status == Status.CHOICE else None
    phase = next((call.frame.phase for call in reversed(calls) if call.frame.phase), None)
    # If one choice hid its place and the others did not, that alone would tell.
    place = () if program.hidden_branches and seat is not None else tuple(call.frame.number for call in calls)
    return View(seat, player, phase, place, values)


def locals_in(program: Program, view: View) -> dict[str, Seen]:
    """The values that the rules under way have named. `self` is left out: narration has told whose code runs."""
    declared = {name for slots in program.variables for name in instance_names(slots)}
    return {name: value for name, value in view.items() if name not in declared and name != "self"}


def _instances(slots: Slots, machine: Machine, seat: int | None) -> Iterator[tuple[str, Seen]]:
    read, type = cache(machine.read), slots.type
    for instance, name in enumerate(instance_names(slots)):
        if not sees(slots, instance, seat):
            if slots.shape in ("hand", "pile"):
                yield name, (None,) * read(slots.sizes)[instance]
        elif slots.shape == "value":
            yield name, decode(type, read(slots.values)[instance])
        elif slots.shape == "hand":
            kinds = len(domain(type))
            counts = read(slots.counts)[instance * kinds : (instance + 1) * kinds]
            yield name, tuple(decode(type, card) for card, count in enumerate(counts, 1) for _ in range(count))
        else:
            start = instance * slots.capacity
            items = read(slots.values)[start : start + read(slots.sizes)[instance]]
            yield name, tuple(decode(type, item) for item in (reversed(items) if slots.shape == "pile" else items))
