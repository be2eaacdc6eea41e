"""The order and width of a program's arrays, on which both back ends agree."""

from struct import Struct

from rulekit.ir.expressions import Array, Storage
from rulekit.ir.program import Program

_CODES = {1: "b", 2: "h", 4: "i", 8: "q"}


def width(array: Array) -> int:
    """The bytes that one entry takes."""
    largest = max(array.high, -1 - array.low)
    return 1 if largest < 2**7 else 2 if largest < 2**15 else 4 if largest < 2**31 else 8


def contents(array: Array) -> list[int]:
    return array.values + [0] * (array.size - len(array.values))


def packing(arrays: list[Array]) -> Struct:
    return Struct("=" + "".join(f"{array.size}{_CODES[width(array)]}" for array in arrays))


class Memory:
    """Wide arrays come first in each section, so there is no padding, and a position's bytes are its key."""

    def __init__(self, program: Program) -> None:
        self.sections = {
            storage: sorted((array for array in program.arrays if array.storage is storage), key=width, reverse=True)
            for storage in (Storage.POSITION, Storage.BESIDE, Storage.KNOWLEDGE)
        }
        self.arrays = [array for section in self.sections.values() for array in section]
        self.position = packing(self.sections[Storage.POSITION])
