# Rules: the traditional game, as OpenSpiel plays it: area scoring, no suicide and no retaking of a ko at once. Any other
# return of the board draws, and play stops after two moves for each point.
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
  Space:
    stone: Player

functions:
  breathes(point, but): any(n.stone == none and n != but for p in group(point.stone) for n in neighbours(p))
  # A stone needs an empty point beside it, a friendly group with air to spare, or an enemy group to capture.
  may_place(point): |
    if point.stone != none or point == ko:
      return false
    for n in neighbours(point):
      if n.stone == none or (n.stone == me) == breathes(n, point):
        return true
    return false
  is_mine(point): |
    if point.stone != none:
      return point.stone == me
    return distinct(n.stone for p in group(point.stone) for n in neighbours(p) where n.stone != none) == [me]

turn: |
  choose:
    place(point in goban) where may_place(point):
      let rival = first(others)
      let in_eye = all(n.stone == rival for n in neighbours(point))
      let taken = 0
      point.stone = me
      for n in neighbours(point) where n.stone == rival and not breathes(n, none):
        for p in group(n.stone):
          p.stone = none
          taken += 1
          ko = p
      if taken != 1 or not in_eye:
        ko = none
      passes = 0
      if repetitions([p.stone for p in goban], within=2 * size * size) > 1:
        win([])
    pass:
      passes += 1
      ko = none

end:
  when: passes == 2 or turn_count == 2 * size * size
  rank: 2 * count(is_mine(point) for point in goban) + (2 * komi + 1 if me == p2 else 0)

looks:
  p1: {colour: black, label: Black}
  p2: {colour: white, label: White}
  goban: {show: lines}
