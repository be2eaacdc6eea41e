"""A constant means what the same expression means in play."""

import random

import pytest
from support import game_from

FORMS = {
    "n": [
        *["{n} + {n}", "{n} - {n} * {n}", "{n} / 3", "{n} % 4", "abs({n})", "max({n}, {n})", "min({ns} + [9])"],
        *["len({ns})", "sum({ns})", "count({ns})", "count(x > {n} for x in {ns})", "sum(x > 1 for x in {ns})"],
        *["first({ns} + [7])", "best(x for x in {ns} + [1] by [x % 2, -x])", "({ns} + [2])[0]", "{s}.index"],
        *["len(subsets({ns}, 2))", "sum(sum(xs) for xs in subsets([1, 1, {n}], size=1..2))", "len(ray({s}, east))"],
        *["{n} if {b} else {n}", "sum(len(xs) * xs[0] for xs in subsets([3, {n}, 1], 1..3))"],
    ],
    "b": [
        *["{n} < {n} <= {n}", "{ns} == {ns}", "{n} in {ns}", "{b} > {b}", "not {b}", "{b} and {b}", "{b} or {b}"],
        *["any(x == {n} for x in {ns})", "all(x > 0 for x in {ns})", "step({s}, north) == none"],
        *["field[{n}, {n}] == none", "first(s for s in Suit where s.worth > {n}) != none"],
    ],
    "ns": [
        *["[{n}, {n}]", "{ns} + {ns}", "{ns} - {ns}", "sorted({ns})", "distinct({ns})", "[x * 2 for x in {ns}]"],
        *["sorted(x for x in {ns} by x % 3)", "[s.worth for s in sorted([spades, hearts])]"],
    ],
    "s": ["ahead({s}, {n})", "best(x for x in field by (x.index * {n}) % 5)"],
}
LEAVES = {
    "n": ["0", "1", "2", "5", "-3", "size", "player_count"],
    "b": ["true", "false"],
    "ns": ["[3, 1, 3]", "[2]", "1..3"],
    "s": ["a1", "b2", "ring_1", "road_2"],
}
GAME = """
params: {size: 3}
kinds: {Suit: {hearts: {worth: 2}, spades: {worth: 3}}}
boards: {field: {grid: [3, 2]}, ring: {ring: 4}, road: {track: 3}}
state:
  game:
%s
setup: |
%s
turn: choose wait
"""


def written(sort, depth, rng):
    if not depth:
        return f"({rng.choice(LEAVES[sort])})"
    head, *holes = rng.choice(FORMS[sort]).split("{")
    for inner, _, after in (hole.partition("}") for hole in holes):
        head += written(inner, rng.randrange(depth), rng) + after
    return f"({head})"


@pytest.mark.parametrize("seed", range(3))
def test_an_expression_gives_the_same_as_a_start_and_in_setup(seed):
    rng = random.Random(seed)
    texts = ["len([1] + [2])", *(written("n", 3, rng) for _ in range(40))]
    texts += [f"1 if {written('b', 3, rng)} else 0" for _ in range(25)]
    state = [f'    a_{n}: {{type: int, start: "{text}"}}\n    b_{n}: int' for n, text in enumerate(texts)]
    setup = [f"  b_{n} = {text}" for n, text in enumerate(texts)]
    view = game_from(GAME % ("\n".join(state), "\n".join(setup))).start().view(None)
    assert view["a_0"] == 2
    assert [text for n, text in enumerate(texts) if view[f"a_{n}"] != view[f"b_{n}"]] == []
