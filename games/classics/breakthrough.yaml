# Rules: Dan Troyka's game, as OpenSpiel plays it.
rulekit: 1
name: Breakthrough
description: Step a pawn forwards or diagonally forwards, and capture only diagonally. The first to the far row wins.
mechanics: [grid, capture, race]
players: 2

params:
  size: {default: 8, min: 6, max: 12}

boards:
  field: {grid: [size, size]}

state:
  Space:
    pawn: {type: Player, start: p1 if self.y <= 2 else p2 if self.y >= size - 1 else none}

functions:
  targets(cell): |
    for dx in -1..1:
      let target = field[cell.x + dx, cell.y + (1 if me == p1 else -1)]
      if target != none and (target.pawn == none or (dx != 0 and target.pawn != me)):
        yield target

turn: |
  choose move(cell in [c for c in field where c.pawn == me], target in targets(cell))
  else: win(others)
  cell.pawn = none
  target.pawn = me
  if target.y == (size if me == p1 else 1):
    win(me)

looks:
  p1: {colour: black, label: Black}
  p2: {colour: white, label: White}
