"""Where things lie in the bytes of a position, for code that reads those and does not ask a machine."""

from itertools import accumulate
from typing import NamedTuple

from rulekit.backends.memory import Memory, width
from rulekit.engine.views import instances, sees
from rulekit.ir.expressions import Array, Local, Storage
from rulekit.ir.program import Frame, Program, Slots


class Place(NamedTuple):
    """In bytes: where a number starts, and how wide it and those after it are."""

    offset: int
    width: int


class Places:
    def __init__(self, program: Program) -> None:
        self._program, arrays = program, Memory(program).sections[Storage.POSITION]
        *starts, self.size = accumulate((array.size * width(array) for array in arrays), initial=0)
        self._starts = dict(zip(arrays, starts, strict=True))

    def of(self, array: Array, index: int = 0) -> Place:
        return Place(self._starts[array] + index * width(array), width(array))

    def contents(self, slots: Slots, instance: int) -> Place:
        """A value, the items of a list or a pile, or how many cards of each kind a hand holds."""
        array = slots.counts if slots.shape == "hand" else slots.values
        return self.of(array, instance * array.size // len(instances(slots)))

    def in_call(self, frame: Frame, kept: Local | Array) -> Place:
        """A local or the items of a list, from the start of a paused call."""
        if isinstance(kept, Local):
            index = frame.locals.index(kept)
        else:
            index = len(frame.locals) + sum(array.size for array in frame.lists[: frame.lists.index(kept)])
        return Place(index * width(self._program.stack), width(self._program.stack))

    def stack(self) -> dict[str, int]:
        """The fields by which native code finds the paused calls."""
        names = "stack_offset", "stack_width", "top_offset", "top_width"
        return dict(zip(names, (*self.of(self._program.stack), *self.of(self._program.stack_top)), strict=True))

    def spans(self, slots: Slots, array: Array, seat: int | None, seen: bool) -> list[range]:
        """The bytes of one of a variable's arrays that a seat sees, or those that it does not."""
        count = len(instances(slots))
        if array not in self._starts or not count:
            return []
        start, each = self._starts[array], array.size // count * width(array)
        return [range(start + n * each, start + (n + 1) * each) for n in range(count) if sees(slots, n, seat) == seen]
