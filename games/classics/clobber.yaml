# Rules: the game of Albert, Grossman and Nowakowski, as OpenSpiel plays it.
rulekit: 1
name: Clobber
description: The board starts full. Move a stone onto an enemy stone beside it, which is removed. The last to move wins.
mechanics: [grid, capture]
players: 2

params:
  columns: {default: 6, min: 2, max: 12}
  rows: {default: 5, min: 2, max: 12}

boards:
  field: {grid: [columns, rows]}

state:
  Space:
    stone: {type: Player, start: p1 if (self.x + self.y) % 2 == 0 else p2}

turn: |
  choose move(cell in field, target in neighbours(cell)) where cell.stone == me and target.stone == first(others)
  else: win(others)
  cell.stone = none
  target.stone = me

looks:
  p1: {colour: white, label: White}
  p2: {colour: black, label: Black}
