"""A native machine, seen from Python: a block of memory laid out as `Machine` in `runtime/core.h`."""

import ctypes
import struct
from collections.abc import Mapping
from types import MethodType
from typing import Any, Self

from rulekit.backends.machine import Event, Faulted, Machine, Pairs, T
from rulekit.backends.memory import Memory, packing, width
from rulekit.backends.native.methods import methods
from rulekit.ir.expressions import Array, Storage
from rulekit.ir.program import Program
from rulekit.ir.statements import Watch

_STATUS, _PLAYER, _SITE, _COUNT, _MANUAL, _WATCH = range(6)
_FAULT = struct.Struct("=40xii4q")
_EVENTS = struct.Struct("=80xQq")


class Stepper:
    """The stepping library of one program, and where things lie in its machines."""

    def __init__(self, program: Program, library: ctypes.CDLL) -> None:
        # Steps are short, so these calls keep the GIL: giving it up would cost more than the step.
        self.program, self.library = program, ctypes.PyDLL(library._name)  # noqa: SLF001 (ctypes documents it)
        self.streams, *sections, weights, options, size = (library.rk_offset(part) for part in range(7))
        self.weights, self.options = weights // 4, options // 4
        self.Block = ctypes.c_int32 * (size // 4)
        self.entries = {name: number for number, name in enumerate(program.entries)}
        memory = Memory(program)
        self.position = slice(sections[0], sections[0] + memory.position.size)
        self.places: dict[Array, tuple[struct.Struct, int]] = {}
        for offset, arrays in zip(sections, memory.sections.values(), strict=True):
            for array in arrays:
                self.places[array] = packing([array]), offset
                offset += array.size * width(array)
        self.step, self.copy = self.library.rk_step, self.library.rk_copy
        self.begin, self.advance, self.named, self.chances = methods(library)

    def start(self, stream: int, manual: bool, watch: Watch) -> "NativeMachine":
        machine = NativeMachine(self)
        self.begin(machine.block, stream, manual, watch)
        return machine


class NativeMachine(Machine):
    __slots__ = ("advance", "block", "named", "stepper")

    def __init__(self, stepper: Stepper) -> None:
        self.stepper = stepper
        block = stepper.Block()
        self.block: Any = block
        self.advance = MethodType(stepper.advance, block)  # type: ignore[method-assign]
        self.named = MethodType(stepper.named, block)  # type: ignore[method-assign]

    def step(self, answer: int) -> int:
        return self.stepper.step(self.block, answer)  # type: ignore[no-any-return]

    def pause(self) -> int:
        return self.block[_STATUS] + 8 * self.block[_PLAYER]  # type: ignore[no-any-return]

    def chances(self, names: Mapping[int, T], evenly: Pairs[T]) -> list[tuple[T, float]]:
        return self.stepper.chances(self.block, names, evenly)  # type: ignore[no-any-return]

    @property
    def status(self) -> int:  # type: ignore[override]
        return self.block[_STATUS]  # type: ignore[no-any-return]

    @property
    def player(self) -> int:  # type: ignore[override]
        return self.block[_PLAYER]  # type: ignore[no-any-return]

    @property
    def site(self) -> int:  # type: ignore[override]
        return self.block[_SITE]  # type: ignore[no-any-return]

    def options(self) -> list[int]:
        block, start = self.block, self.stepper.options
        return block[start : start + block[_COUNT]]  # type: ignore[no-any-return]

    def weights(self) -> list[int]:
        start = self.stepper.weights
        return list(self.block[start : start + self.block[_COUNT]])

    def copy(self) -> Self:
        twin = type(self)(self.stepper)
        self.stepper.copy(twin.block, self.block)
        return twin

    def read(self, array: Array) -> list[int]:
        if array.storage is Storage.TABLE:
            return array.values
        layout, offset = self.stepper.places[array]
        return list(layout.unpack_from(self.block, offset))

    def write(self, array: Array, index: int, value: int) -> None:
        layout, offset = self.stepper.places[array]
        struct.pack_into("=" + layout.format[-1], self.block, offset + index * width(array), value)

    def position(self) -> bytes:
        return memoryview(self.block).cast("B")[self.stepper.position].tobytes()

    def restore(self, position: bytes) -> None:
        memoryview(self.block).cast("B")[self.stepper.position] = position
        self.write(self.stepper.program.steps, 0, 0)
        self.stepper.library.rk_list(self.block)

    def call(self, entry: str, *arguments: int) -> int:
        result, before = ctypes.c_int64(), self.copy()
        first, second, *_ = *arguments, 0, 0
        if self.stepper.library.rk_call(self.block, self.stepper.entries[entry], first, second, ctypes.byref(result)):
            return result.value
        fault = self.fault()
        self.stepper.library.rk_release_events(self.block)
        self.stepper.copy(self.block, before.block)
        raise Faulted(fault)

    def set_chance(self, stream: int, manual: bool) -> None:
        struct.pack_into("=Q", self.block, self.stepper.streams, stream)
        self.block[_MANUAL] = manual

    def set_watch(self, watch: Watch) -> None:
        self.block[_WATCH] = watch

    def take_events(self) -> list[Event]:
        address, used = _EVENTS.unpack_from(self.block)
        numbers = struct.unpack(f"={used}q", ctypes.string_at(address, 8 * used)) if used else ()
        self.stepper.library.rk_release_events(self.block)
        if _FAULT.unpack_from(self.block)[1]:
            raise MemoryError
        events, at = [], 0
        while at < used:
            end = at + 2 + numbers[at + 1]
            events.append((numbers[at], numbers[at + 2 : end]))
            at = end
        return events

    def fault(self) -> Event:
        site, _, *values = _FAULT.unpack_from(self.block)
        return site, tuple(values[: len(self.stepper.program.sites[site].types)])
