"""Random rules, of the loops, choices and branches that the optimiser rewrites, give the same games on both back ends.

For a longer search: python tests/backends/test_random_rules.py FIRST_SEED COUNT, with `tests` on PYTHONPATH.
"""

import random
import sys

import pytest
from support import game_from

from rulekit.backends.machine import ERROR
from rulekit.backends.native import Native
from rulekit.backends.native.emit.module import Build

HEAD = """rulekit: 1
players: {players}
limits: {{turns: 12}}
kinds: {{Suit: [a, b, c, d]}}
dice: {{die: 1..6}}
boards: {{field: {{grid: [{side}, {side}]}}}}
decks:
  pack:
    refill: discards
    cards: {{card: {{for: {{suit: Suit, rank: 1..{ranks}}}, count: {copies}}}}}
state:
  game: {{n: int, x: 0..7, y: -3..3, led: Suit, held: pack, cell: Space, marks: {{type: 0..3, per: 0..11}}}}
  Space: {{owner: Player}}
  Player: {{hand: {{hand: pack}}, gold: 0..9}}
metrics:
  digest: n * 64 + x * 8 + y + sum(marks[i] * i for i in 0..11) + sum(p.gold for p in players)
functions:
  good(card): |
    if card.rank < x:
      return card.suit != led
    return card.rank > held.rank
setup: |
  for p in players:
    draw(pack, p.hand, count=3)
  held = first(me.hand)
turn: |
  cell = field[roll(die) % {side} + 1, roll(die) % {side} + 1]
  cell.owner = me
  draw(pack, me.hand)
  led = discard(me.hand).suit
  x = (x + roll(die)) % 8
"""
# For each thing to loop over: tests of its item, and a number made from it.
SOURCES = {
    "me.hand": (["$.suit == led", "$.rank > x", "$.rank == held.rank", "good($)", "$.rank % 2 == 0"], "$.rank"),
    "field": (["$.owner == me", "$.owner != none", "$ != cell", "$.index % 3 == y"], "$.index"),
    "neighbours(cell)": (["$.owner == me", "$.owner == none", "$ != field[2, 2]"], "$.index"),
    "0..11": (["marks[$] > 0", "marks[$] == x", "marks[$] <= y", "marks[$] < 3", "$ < x", "marks[11 - $] == 1"], "$"),
    "0..x": (["marks[$] >= 2", "marks[$ + 4] != y", "$ != y", "($ > 0 and marks[$ - 1] == 0)"], "$"),
    "others": (["$.gold > x", "$.gold == me.gold", "$ == cell.owner"], "$.gold"),
}
PLAIN = ["x > 3", "y < 0", "led == a", "me.gold != x", "n % 2 == 0", "any(p.gold < 2 for p in players)"]
CHANGES = [
    "n += #",
    "n += 1",
    "x = # % 8",
    "y = max(-3, min(3, y + # - 3))",
    "marks[# % 12] = (marks[# % 12] + 1) % 4",
    "me.gold = (me.gold + #) % 10",
    "cell.owner = none",
    "n += (# - 9) / 4",
]


def rules(seed):
    rng = random.Random(seed)

    def test(tests, depth=2):
        if not depth or rng.random() < 0.4:
            return rng.choice(tests if rng.random() < 0.8 else PLAIN)
        one, other = test(tests, depth - 1), test(tests, depth - 1)
        return rng.choice(
            [f"({one} and {other})", f"({one} or {other})", f"(not {one})", f"({one} if y > 0 else {other})"]
        )

    def statement(name):
        source = rng.choice(list(SOURCES))
        tests, number = SOURCES[source]
        holds, where, change = test(tests), test(tests), rng.choice(CHANGES).replace("#", number)
        loop = f"for $ in {source}"
        one, other = (rng.choice(CHANGES).replace("#", "x") for _ in range(2))
        either, both = rng.choice(["any", "all", "count"]), rng.choice(["any", "all"])
        in_line = rng.choice(SOURCES["field"][0])
        on_lines = f"{either}({both}({in_line} for $ in line) for line in lines(cell, 3))"
        skipping = f"skip_$ where {test(PLAIN)}: {one}"
        return rng.choice(
            [
                f"n += count({holds} {loop} where {where})",
                f"n += sum({number} {loop} where {where})",
                f"n += len([$ {loop} where {where}])",
                f"if {both}({holds} {loop}): {one}",
                f"if {both}({holds} {loop} where {where}): {one}\nelse: {other}",
                f"{loop} where {where}: {change}",
                f"{loop}:\n  if {holds}:\n    {change}\n    {rng.choice(['break', 'continue'])}\n  if {where}: n += 3",
                f"choose:\n  do_$($ in {source}) where {where}: {change}\n  {skipping}\nelse: pass",
                f"if {test(PLAIN)}:\n  {one}\n  if y < 3: y += 1\nelse: {other}",
                f"if {on_lines}{' > 1' * (either == 'count')}: {one}",
                "if x == 7 and n % 5 == 0: held = first($ for $ in me.hand where $.rank > 2)",
            ]
        ).replace("$", name)

    head = HEAD.format(
        players=rng.choice([2, 3, 5]),
        side=rng.choice([3, 5, 8]),
        ranks=rng.choice([5, 13, 20]),
        copies=rng.choice([1, 2]),
    )
    return head + "".join(f"  {line}\n" for number in range(14) for line in statement(f"v{number}").split("\n"))


@pytest.mark.parametrize("seed", range(4))
def test_random_rules_play_alike(seed, quick_builds):
    compare(seed)


def compare(seed):
    game = game_from(rules(seed), "native")._rules
    checked = Native(game.program, Build(checked=True))
    totals = checked.play_random(seed, 0, 40, rows=True)
    assert checked.claims()[1] == [], f"seed {seed}"
    assert totals == game.interpreter.play_random(seed, 0, 40, rows=True), f"seed {seed}"
    assert totals.outcomes[ERROR] < 40


if __name__ == "__main__":
    first, count = map(int, sys.argv[1:])
    for seed in range(first, first + count):
        compare(seed)
    print(f"{count} programs agree")
