# Rules: the traditional game, as counted in OEIS A061526.
rulekit: 1
name: Tic-tac-toe
description: Take turns to mark a cell of a 3 by 3 grid. Three in a line win.
mechanics: [grid, in a row]
players: 2

boards:
  sheet: {grid: [3, 3]}

state:
  Space:
    owner: Player

turn: |
  choose mark(cell in sheet) where cell.owner == none
  cell.owner = me
  if any(all(c.owner == me for c in line) for line in lines(cell, 3)):
    win(me)

end:
  when: all(cell.owner != none for cell in sheet)

looks:
  p1: {symbol: ✕}
  p2: {symbol: ◯}
