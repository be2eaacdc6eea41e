# Rules: Milton Bradley's Connect Four (1974), as counted in OEIS A212693.
rulekit: 1
name: Connect Four
description: Take turns to drop a disc into a column. Four in a row, column or diagonal win.
mechanics: [grid, in a row]
players: 2

params:
  columns: {default: 7, min: 4, max: 26}
  rows: {default: 6, min: 4, max: 26}

boards:
  rack:
    grid: [columns, rows]

state:
  game:
    height: {type: 0..rows, per: 1..columns}
  Space:
    disc: Player

turn: |
  choose drop(column in 1..columns) where height[column] < rows
  height[column] += 1
  let cell = rack[column, height[column]]
  cell.disc = me
  if any(all(c.disc == me for c in line) for line in lines(cell, 4)):
    win(me)

end:
  when: all(height[column] == rows for column in 1..columns)

looks:
  p1: {colour: red, label: Red}
  p2: {colour: yellow, label: Yellow}
  rack: {show: holes, colour: blue}
