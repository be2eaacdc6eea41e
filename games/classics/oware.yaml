# Rules: the traditional game (abapa), as OpenSpiel plays it. A move that would capture all of the other side captures
# nothing. When a position comes again, or nobody can be fed, each player keeps the seeds on their side.
rulekit: 1
name: Oware
description: Sow seeds round twelve houses, and capture twos and threes on the other side. More than half the seeds win.
mechanics: [sowing, capture, repetition]
players: 2

boards:
  houses:
    ring: 12
    each:
      owner: p1 if self.index < 6 else p2
      xy: [self.index if self.index < 6 else 11 - self.index, self.index / 6]

state:
  Space:
    seeds: {type: 0..48, start: 4}
  Player:
    captured: 0..48

functions:
  on_side(p): sum(house.seeds for house in houses where house.owner == p)
  # A player who has no seeds must be given some.
  feeds(house): on_side(first(others)) > 0 or house.index % 6 + house.seeds >= 6
  harvest(last): |
    let house = last
    while house.owner != me and house.seeds in 2..3:
      yield house
      house = ahead(house, -1)

turn: |
  if repetitions([house.seeds for house in houses], me, within=200) > 1:
    end game
  choose sow(start in houses) where start.owner == me and start.seeds > 0 and feeds(start)
  else: end game
  let at = start
  while start.seeds > 0:
    at = ahead(at, 1)
    if at != start:
      at.seeds += 1
      start.seeds -= 1
  let crop = sum(house.seeds for house in harvest(at))
  if crop < on_side(first(others)):
    me.captured += crop
    for house in harvest(at):
      house.seeds = 0

end:
  when: me.captured > 24 or all(p.captured == 24 for p in players)
  rank: me.captured + on_side(me)

looks:
  houses: {colour: tan}
