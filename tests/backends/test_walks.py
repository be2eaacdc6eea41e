"""A `while` that walks across a board is known to end, and one that may go on is still counted."""

import pytest
from support import game_from

import rulekit
from rulekit.ir import statements as ir
from rulekit.ir import walk

RULES = """
    players: 1
    boards: {field: BOARD}
    state: {game: {n: int}}
    turn: |
      choose go(start in field, way in Direction)
      let at = start
      let other = way
      while TEST:
        n += 1
        FIRST
        at = step(at, other)
    end: {when: turn_count == 20}
    metrics: {total: n}
"""


def rules(board="{grid: [5, 3]}", test="at != none", first="pass"):
    return RULES.replace("BOARD", board).replace("TEST", test).replace("FIRST", first)


def bounds(text):
    functions = walk.reachable([game_from(text)._rules.program.main])
    loops = (one for function in functions for one in walk.statements(function.body) if isinstance(one, ir.Loop))
    return {loop.most for loop in loops} - {1}


@pytest.mark.parametrize("test", ["at != none", "at != none and at.x != 2", "at.x != 9"])
def test_a_walk_ends_after_the_longest_line(test):
    assert bounds(rules(test=test)) == {6}


@pytest.mark.parametrize(
    "text",
    [
        rules(board="{ring: 6}"),
        rules(test="n >= 0"),
        rules(first="at = start"),
        rules(first="if n > 0: at = start"),
        rules(first="if n > 2: continue"),
        rules(first="other = other.opposite", test="at != none"),
    ],
    ids=["a ring", "no end at none", "put back", "sometimes put back", "continue", "turning"],
)
def test_a_walk_that_may_not_end_is_counted(text):
    text += "    limits: {steps: 1000}\n"
    assert bounds(text) == {None}
    assert "E606" in str(rulekit.simulate(game_from(text), 3, 1))
