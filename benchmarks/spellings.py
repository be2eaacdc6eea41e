"""Pairs of natural ways to write one rule. `speed.py spellings` times each against the other."""

from pathlib import Path

DRAFTS = Path(__file__).parent / "drafts"

IN_A_ROW = """
rulekit: 1
players: 2
boards:
  field: {grid: [7, 7]}
state:
  Space: {stone: Player}
turn: |
  choose place(cell in field) where cell.stone == none
  cell.stone = me
  if any(all(c.stone == me for c in line) for line in lines(cell, 4)):
    win(me)
end: {when: turn_count == 49}
"""
CAPTURING = """
rulekit: 1
players: 2
boards:
  field: {grid: [7, 6]}
state:
  Space:
    stone: {type: Player, start: p1 if (self.x + self.y) % 2 == 0 else p2}
turn: |
  choose take(cell in field, target in neighbours(cell)) where cell.stone == me and target.stone == first(others)
  else: win(others)
  cell.stone = none
  target.stone = me
"""
FLIPPING = """
rulekit: 1
players: 2
boards:
  field: {grid: [8, 8]}
state:
  Space:
    disc: {type: Player, start: "p1 if self in [d5, e4] else p2 if self in [d4, e5] else none"}
functions:
  traps(cell, way): |
    for next in ray(cell, way):
      if next.disc != first(others):
        return next.disc == me and next != step(cell, way)
    return false
turn: |
  choose place(cell in field) where cell.disc == none and any(traps(cell, way) for way in Direction)
  else: end game
  for way in Direction where traps(cell, way):
    for next in ray(cell, way):
      if next.disc == me:
        break
      next.disc = me
  cell.disc = me
end:
  rank: count(cell.disc == me for cell in field)
"""


def draft(name):
    return (DRAFTS / f"{name}.yaml").read_text(encoding="utf-8")


def pair(text, old, new):
    assert old in text, old
    return text, text.replace(old, new)


PAIRS = {
    "moves by `yield`, or by `where`": (draft("breakthrough"), draft("breakthrough_flat")),
    "a `where`, or a list of the free": pair(
        IN_A_ROW, "cell in field) where cell.stone == none", "cell in [c for c in field where c.stone == none])"
    ),
    "lines through the move, or all": pair(IN_A_ROW, "lines(cell, 4)", "lines(field, 4)"),
    "count turns, or look at the board": pair(IN_A_ROW, "turn_count == 49", "all(c.stone != none for c in field)"),
    "neighbours, or directions": (
        CAPTURING,
        CAPTURING.replace("target in neighbours(cell)", "way in [north, east, south, west]")
        .replace("target.stone == first", "step(cell, way) != none and step(cell, way).stone == first")
        .replace("target.stone = me", "step(cell, way).stone = me"),
    ),
    "`ray`, or `while` and `step`": pair(
        FLIPPING,
        """    for next in ray(cell, way):
      if next.disc != first(others):
        return next.disc == me and next != step(cell, way)
    return false
""",
        """    let next = step(cell, way)
    while next != none and next.disc == first(others):
      next = step(next, way)
    return next != none and next.disc == me and next != step(cell, way)
""",
    ),
    "`any`, or `count`": pair(
        draft("oh_hell"), "not any(c.suit == led for c in me.hand)", "count(c.suit == led for c in me.hand) == 0"
    ),
    "`any`, or the length of a list": pair(
        draft("oh_hell"),
        "not any(c.suit == led for c in me.hand)",
        "len([c for c in me.hand where c.suit == led]) == 0",
    ),
    "`sum`, or a loop": pair(
        draft("kalah"),
        "on_side(p): sum(s.seeds for s in pits where s.owner == p and not s.is_store)",
        """on_side(p): |
    let seeds = 0
    for s in pits:
      if s.owner == p and not s.is_store:
        seeds += s.seeds
    return seeds""",
    ),
    "a range, or `int`": pair(draft("kalah"), "type: 0..2 * width * seeds_each", "type: int"),
    "`reachable`, or `group`": pair(
        draft("go").replace("group(", "chain("),
        "reachable(cell, through=[c for c in goban where c.stone == cell.stone])",
        "group(cell.stone)",
    ),
}
