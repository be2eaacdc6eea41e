# As OpenSpiel plays it: no suicide, simple ko, a repeated board is a draw, area scoring, komi 7.5.
rulekit: 1
name: Go
players: 2
params:
  size: {default: 9, min: 3, max: 19}
boards:
  goban: {grid: [size, size]}
state:
  game:
    ko: Space
    passes: 0..2
    repeated: bool
    seen: {list: int, max: 2 * size * size}
  Space:
    stone: Player
functions:
  group(cell): reachable(cell, through=[c for c in goban where c.stone == cell.stone])
  breathes(cell, but): any(n.stone == none and n != but for c in group(cell) for n in neighbours(c))
  may_place(cell): |
    if cell.stone != none or cell == ko:
      return false
    for n in neighbours(cell):
      if n.stone == none or (n.stone == me) == breathes(n, cell):
        return true
    return false
  fingerprint: |
    let h = 0
    for c in goban:
      h = (h * 7 + (0 if c.stone == none else c.stone.seat)) % 299999977
    return h
  owns(p, cell): |
    if cell.stone != none:
      return cell.stone == p
    let border = distinct(n.stone for c in group(cell) for n in neighbours(c) where n.stone != none)
    return len(border) == 1 and p in border
turn: |
  choose:
    place(cell in goban) where may_place(cell):
      let rival = first(others)
      let in_eye = all(n.stone == rival for n in neighbours(cell))
      let taken = 0
      cell.stone = me
      for n in neighbours(cell) where n.stone == rival and not breathes(n, none):
        for c in group(n):
          c.stone = none
          taken += 1
          ko = c
      if taken != 1 or not in_eye:
        ko = none
      passes = 0
      let h = fingerprint()
      repeated = h in seen
      seen += [h]
    pass:
      passes += 1
      ko = none
end:
  when: passes == 2 or repeated or turn_count == 2 * size * size
  eligible: not repeated
  rank: 2 * count(owns(me, c) for c in goban) + (15 if me == p2 else 0)
