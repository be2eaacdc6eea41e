# Rules: Walter Zamkauskas's game, as OpenSpiel plays it: a move is made in three steps.
rulekit: 1
name: Amazons
description: Move an amazon like a chess queen, then shoot an arrow that burns a square for good. Whoever cannot move loses.
mechanics: [grid, blocking, area control]
players: 2

boards:
  field: {grid: [10, 10], diagonals: true}

state:
  Space:
    amazon: {type: Player, start: "p1 if self in [a4, d1, g1, j4] else p2 if self in [a7, d10, g10, j7] else none"}
    burnt: bool

functions:
  is_free(cell): cell.amazon == none and not cell.burnt
  in_sight(start): |
    for direction in Direction:
      for cell in ray(start, direction):
        if not is_free(cell):
          break
        yield cell

turn: |
  choose lift(start in field) where start.amazon == me and any(is_free(cell) for cell in neighbours(start))
  else: win(others)
  start.amazon = none
  choose land(target in in_sight(start))
  target.amazon = me
  choose shoot(mark in in_sight(target))
  mark.burnt = true

looks:
  p1: {colour: white, label: White}
  p2: {colour: black, label: Black}
  amazon: {symbol: ♛}
  field: {show: squares}
