# Rules: the traditional game, as OpenSpiel plays it: one game, with no doubling cube and no gammons.
rulekit: 1
name: Backgammon
description: >
  Race fifteen men round the board by two dice, and bear them all off. Two men hold a point, and a lone one can be sent
  back to the bar.
mechanics: [dice, race, track, capture, blocking]
players: 2

dice:
  die: 1..6

# p1 moves down from its bar at 25 and bears off at 0. p2 goes the other way.
boards:
  points:
    track: 0..25
    each:
      xy:
        - "[29, 26, 24, 22, 20, 18, 16, 13, 11, 9, 7, 5, 3][min(self.index, 25 - self.index)]"
        - 0 if self.index <= 12 else 17

state:
  game:
    throw: {list: 1..6, max: 4, doc: The dice that are still to be used.}
  Space:
    men: {type: 0..15, per: Player}

functions:
  # The point from which `me` has so many pips to go, and the other way round.
  point_at(pips): points[pips if me == p1 else 25 - pips]
  to_go(point): point.index if me == p1 else 25 - point.index
  landing(point, pips): point_at(max(to_go(point) - pips, 0))
  can_move(point, pips): |
    if point.men[me] == 0 or to_go(point) == 0 or (point_at(25).men[me] > 0 and to_go(point) < 25):
      return false
    if to_go(point) > pips:
      return landing(point, pips).men[first(others)] < 2
    let highest = 6 if to_go(point) == pips else to_go(point)
    return all(p.men[me] == 0 for p in points where to_go(p) > highest)
  leaves_a_move(point, pips): after(advance(point, pips), any(can_move(p, throw[0]) for p in points))
  # Both dice must be used if they can be. If only one can, it must be the higher.
  uses_enough(point, pips): |
    if len(distinct(throw)) == 1 or leaves_a_move(point, pips):
      return true
    for p in points:
      for other in throw where can_move(p, other):
        if other > pips or leaves_a_move(p, other):
          return false
    return true
  advance(point, pips): |
    let target = landing(point, pips)
    let rival = first(others)
    point.men[me] -= 1
    target.men[me] += 1
    if to_go(target) > 0 and target.men[rival] == 1:
      target.men[rival] = 0
      point_at(0).men[rival] += 1
    throw -= [pips]

# Each player throws one die, until they differ. The higher begins, with both.
setup: |
  as each of players:
    for n in 0..3:
      point_at([24, 13, 8, 6][n]).men[me] = [2, 5, 3, 5][n]
  let one = roll(die)
  let other = random(n for n in 1..6 where n != one)
  throw = sorted([one, other])
  next_player = p1 if one > other else p2

turn: |
  if len(throw) == 0:
    throw = roll(die, count=2)
    if throw[0] == throw[1]:
      throw += throw
  while len(throw) > 0:
    choose move(point in points, pips in throw) where can_move(point, pips) and uses_enough(point, pips)
    else: break
    advance(point, pips)
    if point_at(0).men[me] == 15:
      win(me)
  throw = []

end:
  estimate: -sum(to_go(point) * point.men[me] for point in points)

looks:
  p1: {colour: white, label: White}
  p2: {colour: black, label: Black}
  points: {show: points, colour: tan}
