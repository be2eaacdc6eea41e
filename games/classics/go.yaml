# Rules: the traditional game, as OpenSpiel plays it: area scoring, no suicide and no retaking of a ko at once. Any other
# repetition of the board draws, and play stops after two moves for each point.
rulekit: 1
name: Go
description: Place stones, and capture groups that have no empty point beside them. The larger area wins.
mechanics: [grid, groups, capture, area control, repetition]
players: 2

params:
  size: {default: 9, min: 3, max: 19}
  komi: {default: 7, min: 0, max: 99, doc: The second player gets this many points and a half.}

boards:
  goban: {grid: [size, size]}

state:
  game:
    ko: {type: Space, doc: The point on which a stone may not be retaken at once.}
    passes: 0..2
    seen: {list: int, max: 2 * size * size}
  Space:
    stone: Player

functions:
  group(point): reachable(point, through=[p for p in goban where p.stone == point.stone])
  breathes(point, but): any(n.stone == none and n != but for p in group(point) for n in neighbours(p))
  # A stone needs an empty point beside it, a friendly group with air to spare, or an enemy group to capture.
  may_place(point): |
    if point.stone != none or point == ko:
      return false
    for n in neighbours(point):
      if n.stone == none or (n.stone == me) == breathes(n, point):
        return true
    return false
  fingerprint: |
    let h = 0
    for p in goban:
      h = (h * 7 + (0 if p.stone == none else p.stone.seat)) % 299999977
    return h
  is_mine(point): |
    if point.stone != none:
      return point.stone == me
    return distinct(n.stone for p in group(point) for n in neighbours(p) where n.stone != none) == [me]

turn: |
  choose:
    place(point in goban) where may_place(point):
      let rival = first(others)
      let in_eye = all(n.stone == rival for n in neighbours(point))
      let taken = 0
      point.stone = me
      for n in neighbours(point) where n.stone == rival and not breathes(n, none):
        for p in group(n):
          p.stone = none
          taken += 1
          ko = p
      if taken != 1 or not in_eye:
        ko = none
      passes = 0
      if fingerprint() in seen:
        win([])
      seen += [fingerprint()]
    pass:
      passes += 1
      ko = none

end:
  when: passes == 2 or turn_count == 2 * size * size
  rank: 2 * count(is_mine(point) for point in goban) + (2 * komi + 1 if me == p2 else 0)
