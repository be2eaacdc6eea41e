"""Random rules about moves on boards give the same games on both back ends, and every claimed range holds.

They use helpers, lists, steps, rays and floods, which the optimiser writes out, fuses and turns into shifts.
For a longer search: python tests/backends/test_random_boards.py FIRST_SEED COUNT, with `tests` on PYTHONPATH.
"""

import random
import sys

import pytest
from support import game_from

from rulekit.backends.machine import ERROR
from rulekit.backends.native import Native
from rulekit.backends.native.emit.module import Build
from rulekit.ir.statements import Status

HEAD = """rulekit: 1
players: {players}
limits: {{turns: 10}}
dice: {{die: 1..6}}
boards: {{field: {{grid: [{columns}, {rows}], diagonals: {diagonals}}}}}
state:
  game: {{n: int, k: 0..3, last: Space, trail: {{list: Space, max: 12}}, past: {{list: int, max: 70}}}}
  Space: {{owner: Player, height: 0..{highest}, marked: bool}}
metrics:
  digest: n + sum(c.index * (c.height + 2 * (0 if c.owner == none else c.owner.seat)) for c in field) + len(trail)
setup: |
  for c in field:
    let pips = roll(die)
    c.owner = p1 if pips == 1 else p2 if pips == 2 else none
    c.height = roll(die) % 3
  last = field[2, 2]
"""
TESTS = [
    "$.owner == me",
    "$.owner == none",
    "$.owner != me",
    "$.owner == first(others)",
    "$.height > 0",
    "$.height == k",
    "$.height < @.height",
    "$.owner == @.owner",
    "not $.marked",
    "$ != last",
    "$.y > @.y",
    "($.x + $.y) % 2 == k % 2",
    "$ not in trail",
]
WAYS = ["Direction", "[north, east]", "[south_west, north, west]"]
# Bodies of a function of `cell` that gives spaces. `?` is a test of `c`.
SPACES = [
    "return [c for c in neighbours(cell) where ?]",
    "for dx in -1..1:\n  let c = field[cell.x + dx, cell.y + (1 if me == p1 else -1)]\n"
    "  if c != none and ?:\n    yield c",
    "for d in WAYS:\n  for c in ray(cell, d):\n    if not ?:\n      break\n    yield c",
    "for d in WAYS where step(cell, d) != none:\n  let c = step(cell, d)\n  if ?:\n    yield c\nyield cell",
    "for d in WAYS:\n  let c = step(step(cell, d), d)\n  if c != none and ?:\n    yield c\n    yield step(cell, d)",
    "return [c for c in [field[cell.x, 1], field[1, cell.y], last] where ?]",
    "if cell.height == 0:\n  return [cell]\nreturn [c for c in neighbours(cell) where ?] + [last]",
    "for d in WAYS:\n  let c = step(cell, d)\n  while c != none and ?:\n    yield c\n    c = step(c, d)",
]
# Bodies of a function of `cell` that gives a truth.
TRUTHS = [
    "return any(? for c in near(cell))",
    "return count(? for c in neighbours(cell)) > 1",
    "for d in WAYS:\n  for c in ray(cell, d):\n    if ?:\n      return true\n    if ?:\n      break\nreturn false",
    "let spaces = near(cell)\nreturn len(spaces) > 1 and all(? for c in spaces)",
    "return any(? for c in reachable(cell, through=[s for s in field where s.owner == cell.owner]))",
    "let c = step(cell, north)\nreturn cell.y == ROWS or ?",
    "let c = step(cell, east)\nreturn cell.height < 2 or k < 3 or n % 4 > 0 or ?",
    "return among(near(cell), last) or among([cell, last], cell)",
    "return len(distinct(c.height for c in neighbours(cell))) > 1",
    "for d in WAYS:\n  let c = step(cell, d)\n  while c != none and ?:\n    c = step(c, d)\n"
    "  if c != none and ?:\n    return true\nreturn false",
    "for d in WAYS:\n  let way = ray(cell, d)\n  if len(way) > k and way[k].height > 0:\n    return true\nreturn false",
    "return any(count(? for c in ray(cell, d) + ray(cell, d.opposite)) > 1 for d in WAYS)",
    "return all(? for c in ray(cell, north)) or any(? for c in neighbours(cell) + [cell])",
    "return any(? for s in group(cell.owner) for c in neighbours(s) where c != cell)",
    "let spaces = sorted(c for c in neighbours(cell) by [c.height, -c.x])\nlet c = spaces[k % len(spaces)]\nreturn ?",
]
STATEMENTS = [
    "choose go(a in field, b in near(a)) where TA and TB\nelse: end turn\na.owner = none\nb.owner = me\nlast = b",
    "choose put(a in [c for c in field where TC], b in near(a))\nelse: end turn\nb.marked = a.marked == false",
    "choose:\n  mark(a in field) where TA and good(a): a.height = k\n  skip where k > 0: n += 7\nelse: n += 3",
    "choose turn_to(a in field, d in WAYS) where TA and step(a, d) != none and step(a, d).owner != me\nelse: end turn\n"
    "step(a, d).owner = me",
    "choose rise(a in near(last)) where not good(a)\nelse: end turn\na.height = (a.height + 1) % 3\nlast = a",
    "n += count(good(c) for c in field where TC)",
    "n += sum(c.x + c.height for c in near(last))",
    "for c in near(last):\n  if good(c):\n    continue\n  c.owner = me\n  if TC:\n    break",
    "let found = [c for c in field where TC]\nfor c in found:\n  c.marked = not c.marked\nn += len(found)",
    "let found = first(c for c in field where TC and good(c))\nif found != none:\n  last = found",
    "let h = k\nfor c in field:\n  h = (h * 13 + c.height + (5 if TC else 0)) % 10007\nn += h",
    "trail += [last]\nif len(trail) > 4:\n  trail -= [trail[0]]",
    "let h = k\nfor c in field:\n  h = (h * 7 + (0 if c.owner == none else c.owner.seat)) % 299999977\nn += h % 100",
    "let found = [c for c in field where TC]\nfor c in field where all(s in found for s in neighbours(c)):\n  n += c.x",
    "for c in field where any(s in trail for s in neighbours(c)) or count(s == c for s in field where s.marked) > 0:\n"
    "  n += c.y",
    "let h = n % 50\nif h in past:\n  n += 13\npast += [h, n]",
    "choose pair(a in [c for c in field where TC], b in near(a)) where good(b) and len(group(a.owner)) > 1\n"
    "else: end turn\nb.owner = me",
    "if any(TC and any(s.owner == none for s in near(c)) for c in field):\n  n += 11",
]


def rules(seed):
    rng = random.Random(seed)
    columns, rows = rng.choice([(3, 3), (5, 4), (7, 6), (8, 8), (9, 8), (12, 11)])

    def test(name, other):
        one, two = (rng.choice(TESTS).replace("$", name).replace("@", other) for _ in range(2))
        return rng.choice([f"({one})", f"({one})", f"({one} and {two})", f"({one} or {two})"])

    def filled(text, indent):
        for mark, name, other in ("?", "c", "cell"), ("TA", "a", "last"), ("TB", "b", "a"), ("TC", "c", "last"):
            while mark in text:
                text = text.replace(mark, test(name, other), 1)
        text = text.replace("WAYS", rng.choice(WAYS)).replace("ROWS", str(rows))
        return "".join(f"{indent}{line}\n" for line in text.split("\n"))

    sizes = {"columns": columns, "rows": rows, "highest": rng.choice([3, 40])}
    text = HEAD.format(players=rng.choice([2, 3]), diagonals=rng.choice(["true", "false"]), **sizes)
    text += (
        "functions:\n  among(spaces, one): |\n    for s in spaces:\n      if s == one:\n        return s.height > 0\n"
    )
    text += f"    return false\n  near(cell): |\n{filled(rng.choice(SPACES), '    ')}"
    text += f"  good(cell): |\n{filled(rng.choice(TRUTHS), '    ')}"
    for number, statement in enumerate(rng.sample(STATEMENTS, 4)):
        text += f"  part{number}: |\n{filled(statement, '    ')}"
    return text + "turn: |\n  k = roll(die) % 4\n" + "".join(f"  part{number}()\n" for number in range(4))


def compare(seed, stepping):
    """Gives the number of games that had no fault."""
    game = game_from(rules(seed))._rules
    checked = Native(game.program, Build(checked=True))
    totals = checked.play_random(seed, 0, 12, rows=True)
    assert totals == game.interpreter.play_random(seed, 0, 12, rows=True), f"seed {seed}"
    for stream in range(3 * stepping):
        ours, plain = checked.start(stream), game.interpreter.start(stream)
        while plain.status == Status.CHOICE:
            assert (ours.options(), ours.position()) == (plain.options(), plain.position()), f"seed {seed}"
            option = plain.options()[stream * 7 % len(plain.options())]
            assert ours.step(option) == plain.step(option), f"seed {seed}"
        assert plain.status != Status.FAULT or ours.fault() == plain.fault(), f"seed {seed}"
    assert checked.claims()[1] == [], f"seed {seed}"
    return 12 - totals.outcomes[ERROR]


@pytest.mark.parametrize("seed", [*range(4), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(4, 60))])
def test_random_boards_play_alike(seed, monkeypatch):
    monkeypatch.setenv("RULEKIT_CFLAGS", "-O0")
    assert compare(seed, stepping=seed % 4 == 0) or seed >= 4


if __name__ == "__main__":
    first, count = map(int, sys.argv[1:])
    whole = sum(compare(seed, stepping=seed % 4 == 0) for seed in range(first, first + count))
    print(f"{count} programs agree; {whole} of their {12 * count} games had no fault")
