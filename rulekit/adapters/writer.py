"""Writes the tensors of `tensors.Encoder` in native code, straight from the position. See `runtime/tensors.h`."""

import ctypes
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulekit.adapters.tensors import Encoder, Field, Optional, Several, Single
from rulekit.backends.native import Native
from rulekit.backends.native.stepper import NativeMachine
from rulekit.bots.records import record, table
from rulekit.engine.access import machine_of
from rulekit.engine.places import Place, Places
from rulekit.engine.rules import Rules
from rulekit.engine.state import State
from rulekit.engine.views import instances, sees
from rulekit.ir.expressions import Local
from rulekit.ir.program import Frame, Named, Slots
from rulekit.ir.types import Kind, Scalar, domain

_SINGLES, _HAND, _SEVERAL, _LENGTH = range(4)


class _Step(NamedTuple):
    """A `Field` of `tensors.h`."""

    op: int
    to: int
    offset: int
    width: int
    many: int = 1
    names: int = -1
    name_count: int = 0
    item_size: int = 0
    largest: int = 0
    shares: int = 0
    length_offset: int = 0
    length_width: int = 0
    capacity: int = 0
    places: int = 0
    from_top: bool = False
    seats: int = -1
    gate: int = -1
    gate_width: int = 0
    knower: int = -1
    flag: int = -1
    flag_size: int = 0


class Layout:
    def __init__(self, rules: Rules, encoder: Encoder) -> None:
        program = self._program = rules.program
        self._encoder, self._places = encoder, Places(program)
        self._steps: list[_Step] = []
        self._numbers: list[int] = []
        self._known: dict[tuple[int, ...], int] = {}
        for slots in program.variables:
            for number, instance in enumerate(instances(slots)):
                if instance.name in encoder.fields and instance.name not in encoder.locals:
                    self._variable(slots, number, *encoder.fields[instance.name])
        variable_count, calls = len(self._steps), []
        for frame in program.frames.values():
            start, is_told = len(self._steps), frame.listed and not program.hidden_branches
            self._steps += [self._local(frame, named) for named in frame.named]
            calls.append(
                (frame.size, 2 * program.players + frame.number - 1 if is_told else -1, start, len(self._steps))
            )
        self.native = record(
            size=encoder.size,
            action_count=program.action_count,
            variable_count=variable_count,
            **self._places.stack(),
            fields=table(self._steps),
            calls=table(calls),
            numbers=table(self._numbers),
            ways=table([program.hidden_branches.get(site, 2) for site in range(len(program.sites))]),
            orders=table(encoder.orders) if encoder.orders else ctypes.c_void_p(),
            scratch=np.zeros(encoder.size, np.float32),
        )

    def _stored(self, *numbers: int) -> int:
        if numbers not in self._known:
            self._known[numbers] = len(self._numbers)
            self._numbers += numbers
        return self._known[numbers]

    def _step(self, at: int, field: Field, type: Scalar, is_list: bool, place: Place) -> _Step:
        step = _Step(_SINGLES, at, *place)
        if isinstance(field, Optional):
            step = step._replace(flag=at, flag_size=field.size, to=at + 1)
            if is_list and field.several:
                step = step._replace(to=at + 1 + field.single.size)
            field = field.several if is_list and field.several else field.single
        if isinstance(field, Several):
            shares = self._stored(*(field.most.get(name, field.capacity) for name in field.item.places))
            step = step._replace(op=_SEVERAL, shares=shares, capacity=field.capacity, places=field.places)
            field = field.item
        assert isinstance(field, Single)
        if isinstance(type, Kind):
            step = step._replace(names=self._stored(0, *(field.places.get(name, 0) for name in type.names)))
        return step._replace(name_count=len(field.places), item_size=field.size, largest=field.scale)

    def _variable(self, slots: Slots, instance: int, at: int, field: Field) -> None:
        program, places = self._program, self._places
        step = self._step(at, field, slots.type, slots.shape != "value", places.contents(slots, instance))
        seats = sum(sees(slots, instance, seat) << seat for seat in range(program.players))
        step = step._replace(seats=seats - (seats >> 31 << 32))
        if zones := program.whereabouts.get(slots.owner):
            gate = places.of(zones, instances(slots)[instance].owner - 1)
            step = step._replace(gate=gate.offset, gate_width=gate.width)
        if slots.shape != "value":
            length = places.of(slots.sizes, instance)
            step = step._replace(length_offset=length.offset, length_width=length.width, from_top=slots.shape == "pile")
        if slots.shape in ("hand", "pile"):
            self._steps.append(step._replace(op=_LENGTH, seats=~step.seats))
            step = step._replace(op=_HAND, many=len(domain(slots.type))) if slots.shape == "hand" else step
        last = self._steps[-1] if self._steps else step
        joined = step._replace(
            to=at - last.many * step.item_size, offset=step.offset - last.many * step.width, many=last.many
        )
        if step.op == _SINGLES and step.flag < 0 and self._steps and last == joined:
            self._steps[-1] = last._replace(many=last.many + 1)
        elif field.size:
            self._steps.append(step)

    def _local(self, frame: Frame, named: Named) -> _Step:
        places = self._places
        at, field = self._encoder.fields[named.name if named.name in self._encoder.locals else f"{named.name}'"]
        step = self._step(at, field, named.type, bool(named.items), places.in_call(frame, named.local))
        if named.items:
            items = places.in_call(frame, named.items)
            step = step._replace(offset=items.offset, length_offset=step.offset, length_width=step.width)
        elif isinstance(named.type, Kind) and not named.type.members:
            step = step._replace(many=0)
        knower = frame.secrets.get(named.local)
        if isinstance(knower, Local):
            return step._replace(knower=places.in_call(frame, knower).offset)
        return step if knower is None else step._replace(seats=1 << knower >> 1)


class Writer:
    """Gives what one seat sees of a state, and a mask of its options. Under the interpreter, the encoder does."""

    def __init__(self, rules: Rules, seat_relative: bool = False) -> None:
        self._rules, self._seat_relative = rules, seat_relative
        self.encoder = Encoder(rules, seat_relative)
        self._tensor, self._mask = (
            np.zeros(self.encoder.size, np.float32),
            np.zeros(rules.program.action_count, np.int8),
        )
        self._write: Any = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Writer, (self._rules, self._seat_relative)

    def _prepare(self) -> None:
        assert isinstance(self._rules.backend, Native)
        # The call is short, so it keeps the GIL.
        self._write = ctypes.PYFUNCTYPE(None)(("rk_observe", self._rules.backend.library(["tensors.h"])))
        self._write.argtypes = None
        self._desk = record(layout=Layout(self._rules, self.encoder).native, tensor=self._tensor, mask=self._mask)
        self._at_desk = ctypes.byref(self._desk)

    def observe(self, state: State, seat: int) -> dict[str, NDArray[Any]]:
        machine = machine_of(state)
        if type(machine) is NativeMachine:
            if not self._write:
                self._prepare()
            self._write(self._at_desk, machine.block, seat)
            return {"observation": self._tensor.copy(), "action_mask": self._mask.copy()}
        mask = np.zeros_like(self._mask)
        if state.player == seat:
            mask[machine.options()] = 1
        return {"observation": self.encoder.encode(state.view(seat)), "action_mask": mask}
