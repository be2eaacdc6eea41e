"""Short lists are sorted by a network, and longer ones by insertion. Both keep equal items in their order."""

from itertools import product

import pytest
from support import game_from

from rulekit.compiler.lower import sequences

RULES = """
    players: 1
    dice: {die: -3..2}
    state:
      game:
        given: {list: -3..2, max: ROOM}
        plain: {list: -3..2, max: ROOM}
        keyed: {list: -3..2, max: ROOM}
    turn: |
      choose take(size in 0..ROOM)
      given = []
      repeat size:
        let pips = roll(die)
        given += [pips]
      plain = sorted(given)
      keyed = sorted(k for k in given by [k % 2, -1 if k * k > 1 else 0])
"""


@pytest.mark.parametrize("size", range(9))
def test_a_network_sorts_all_lists_of_truths_and_so_any_list(size):
    for listed in map(list, product((0, 1), repeat=size)):
        wanted = sorted(listed)
        for one, other in sequences._network(size):
            listed[one], listed[other] = sorted((listed[one], listed[other]))
        assert listed == wanted


@pytest.mark.parametrize("room", [1, 5, 8, 9])
def test_lists_of_every_length_are_sorted_as_python_sorts_them(room):
    state = game_from(RULES.replace("ROOM", str(room))).start(seed=room)
    for size in [*range(room + 1)] * 4:
        state.apply(f"take {size}")
        given, plain, keyed = (list(state.view(0)[name]) for name in ("given", "plain", "keyed"))
        assert len(given) == size and plain == sorted(given)
        assert keyed == sorted(given, key=lambda k: (k % 2, -(k * k > 1)))
