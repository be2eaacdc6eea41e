# Rules: the ancient game, on the short path and with the four two-sided dice of the usual reconstruction.
rulekit: 1
name: Royal Game of Ur
description: >
  Race seven pieces along fourteen squares, of which the middle eight are shared. Landing on a rival there sends it
  back. A rosette is safe, and earns another turn.
mechanics: [dice, race, track, capture, extra turns]
players: 2

params:
  pieces: {default: 7, min: 1, max: 7}

dice:
  pyramid: [0, 1]

# Pieces wait on 0, and must reach 15 exactly.
boards:
  road:
    track: 0..15
    each:
      shared: self.index in 5..12
      rosette: self.index in [4, 8, 14]
      xy:
        - 4 - self.index if self.index < 5 else self.index - 5 if self.shared else 20 - self.index
        - 1 if self.shared else 0

state:
  Space:
    men: {type: 0..pieces, per: Player}

functions:
  rival: first(others)
  is_open(square): |
    if square == road.last:
      return true
    return square.men[me] == 0 and not (square.shared and square.rosette and square.men[rival()] > 0)

setup: |
  for p in players:
    road.first.men[p] = pieces

turn: |
  let steps = sum(roll(pyramid, count=4))
  choose move(square in road) where square.men[me] > 0 and 0 < steps <= 15 - square.index and is_open(ahead(square, steps))
  else: end turn
  let target = ahead(square, steps)
  square.men[me] -= 1
  target.men[me] += 1
  if target.shared and target.men[rival()] > 0:
    target.men[rival()] = 0
    road.first.men[rival()] += 1
  if target.rosette:
    next_player = me
  if road.last.men[me] == pieces:
    win(me)

end:
  estimate: sum(square.index * square.men[me] for square in road)

looks:
  p1: {colour: white, label: White}
  p2: {colour: black, label: Black}
  rosette: {symbol: 🌸, colour: f9d3e6}
  shared: {colour: e4d5c0}
  road_0: {label: Start}
  road_15: {label: Home}
