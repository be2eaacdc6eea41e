"""Random streams, the same here and in `native/runtime/core.h`.

A stream is wyrand (Wang Yi, 2019), which takes one multiplication a number. SplitMix64 (Steele, Lea and Flood, 2014)
picks where it starts.

Each game has one stream for chance and one for each seat. A stream's start depends on the seed, the game's number and
the stream's number alone.
"""

from collections.abc import Sequence

from rulekit.ir import lots
from rulekit.ir.expressions import MOST_LOT

MASK = 2**64 - 1
GAMMA = 0x9E3779B97F4A7C15


def mix(value: int) -> int:
    value = (value ^ value >> 30) * 0xBF58476D1CE4E5B9 & MASK
    value = (value ^ value >> 27) * 0x94D049BB133111EB & MASK
    return value ^ value >> 31


def streams(seed: int, game: int, players: int) -> list[int]:
    """The states of a game's streams: chance first, then the seats."""
    key = mix(mix(seed + GAMMA & MASK) + game * GAMMA & MASK)
    return [mix(key + (stream + 1) * GAMMA & MASK) for stream in range(players + 1)]


def pick(states: list[int], stream: int, options: Sequence[int], drawn: range | None) -> int:
    """One of the options of a choice, as random play picks it. `drawn` is what `Backend.by_lot` has for its site."""
    if drawn is not None:
        return lots.first_option(below(states, stream, MOST_LOT + 1), options, drawn)
    return options[below(states, stream, len(options))]


def below(states: list[int], stream: int, bound: int) -> int:
    """Advances one of some streams, and gives a number from 0 up to, and without, `bound`."""
    value = states[stream] = states[stream] + 0xA0761D6478BD642F & MASK
    value *= value ^ 0xE7037ED1A0B428DB
    return (value >> 64 ^ value & MASK) * bound >> 64
