# Rules: the game of Piet Hein and John Nash, with no swap rule.
rulekit: 1
name: Hex
description: Take turns to place a stone. The first player must join the bottom to the top, and the second the left to the right.
mechanics: [hex grid, connection, groups]
players: 2

params:
  size: {default: 11, min: 2, max: 19}

boards:
  field: {hex: [size, size]}

state:
  Space:
    stone: Player

functions:
  along(cell): cell.y if me == p1 else cell.x

turn: |
  choose place(cell in field) where cell.stone == none
  cell.stone = me
  let chain = group(cell.stone)
  if any(along(c) == 1 for c in chain) and any(along(c) == size for c in chain):
    win(me)

looks:
  field: {show: sides}
