# Rules: the traditional free-style game, in which a longer line wins too.
rulekit: 1
name: Gomoku
description: Take turns to place a stone on a 15 by 15 board. Five in a line win.
mechanics: [grid, in a row]
players: 2

params:
  size: {default: 15, min: 5, max: 19}

boards:
  goban: {grid: [size, size]}

state:
  Space:
    stone: Player

turn: |
  choose place(point in goban) where point.stone == none
  point.stone = me
  if any(all(p.stone == me for p in line) for line in lines(point, 5)):
    win(me)

end:
  when: turn_count == size * size

looks:
  p1: {colour: black, label: Black}
  p2: {colour: white, label: White}
  goban: {show: lines}
