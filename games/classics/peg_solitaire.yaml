# Rules: the traditional puzzle, on the English board.
rulekit: 1
name: Peg solitaire
description: Jump a peg over its neighbour into a hole, and remove the neighbour. Leave only one.
mechanics: [grid, capture, solo]
players: 1

boards:
  cross:
    grid: [7, 7]
    each:
      drilled: self.x in 3..5 or self.y in 3..5

state:
  Space:
    peg: {type: bool, start: self.drilled and self != d4}

functions:
  is_hole(cell): cell != none and cell.drilled and not cell.peg
  pegs: count(cell.peg for cell in cross)

turn: |
  choose jump(cell in cross, way in [north, east, south, west]) where cell.peg and is_hole(step(step(cell, way), way)) and step(cell, way).peg
  else: end game
  let over = step(cell, way)
  cell.peg = false
  over.peg = false
  step(over, way).peg = true

end:
  eligible: pegs() == 1
  payoff: {value: 32 - pegs(), min: 0, max: 31}

looks:
  cross: {show: plain, colour: f6eeda}
  drilled: {show: holes, colour: tan}
  peg: {show: counters, colour: teal}
