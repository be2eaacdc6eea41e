"""Where rotating bots sit. `seat_bots` in `runtime/lineup.c` does the same in C.

Games come in blocks of one for each seat. Within a block the bots keep their order round the table and move one seat
on. Each block has another order, until all have been played, and the first is the order in which the bots were named.
"""

from functools import lru_cache
from math import factorial
from typing import TYPE_CHECKING

from rulekit.backends.random import MASK, mix

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


@lru_cache(maxsize=1024)
def _order(players: int, block: int) -> tuple[int, ...]:
    """The digits of `block` drive a shuffle. Each is offset by a hash of those before it, so that a few blocks stir the
    whole table, however large."""
    bots, stirred = list(range(players)), 0
    for place in range(1, players - 1):
        left = players - place
        block, digit = divmod(block, left)
        other = place + (digit + stirred % left) % left
        bots[place], bots[other] = bots[other], bots[place]
        stirred = mix(stirred + digit & MASK)
    return tuple(bots)


def bots_by_seat(players: int, index: int) -> tuple[int, ...]:
    """The bot in each seat of game `index`."""
    block, shift = divmod(index, players)
    order = _order(players, block % factorial(players - 1))
    return order[players - shift :] + order[: players - shift]


def seats_by_bot(players: int, first: int, count: int) -> "NDArray[np.int64]":
    """For each of some games in a row, the seat of each bot."""
    import numpy as np

    period = min(factorial(players), count)
    seatings = np.array([bots_by_seat(players, first + game) for game in range(period)]).reshape(period, players)
    return np.argsort(seatings, axis=1)[np.arange(count) % max(period, 1)]
