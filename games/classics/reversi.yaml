# Rules: the traditional game with the fixed opening, as OpenSpiel's `othello` plays it.
rulekit: 1
name: Reversi
description: Place a disc so that it traps a row of the other colour, and turn those over. The most discs win.
mechanics: [grid, capture, area control]
players: 2

boards:
  field: {grid: [8, 8]}

state:
  Space:
    disc: {type: Player, start: "p1 if self in [d5, e4] else p2 if self in [d4, e5] else none"}

functions:
  traps(cell, direction, p): |
    for next in ray(cell, direction):
      if next.disc == none:
        return false
      if next.disc == p:
        return next != step(cell, direction)
    return false
  may_place(cell, p): cell.disc == none and any(traps(cell, direction, p) for direction in Direction)

turn: |
  choose place(cell in field) where may_place(cell, me)
  else:
    if not any(may_place(c, first(others)) for c in field):
      end game
    choose pass
    end turn
  for direction in Direction where traps(cell, direction, me):
    for next in ray(cell, direction):
      if next.disc == me:
        break
      next.disc = me
  cell.disc = me

end:
  rank: count(cell.disc == me for cell in field)

looks:
  p1: {colour: black, label: Black}
  p2: {colour: white, label: White}
  field: {colour: 2e8b57}
