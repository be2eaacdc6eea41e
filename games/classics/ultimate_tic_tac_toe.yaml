# Rules: the traditional pencil game, as OpenSpiel plays it. A small board that is full with no line counts for nobody.
rulekit: 1
name: Ultimate tic-tac-toe
description: >
  Nine small boards make one large one. The cell that you mark picks the small board on which your rival must play.
  Win three small boards in a line.
mechanics: [grid, in a row]
players: 2

boards:
  sheet: {grid: [3, 3]}

# One grid serves twice: a space is a small board, and also a cell in each small board.
state:
  game:
    small: {type: Space, doc: The small board to play on. None if the choice is free.}
  Space:
    marks: {type: Player, per: Space}
    owner: Player
    closed: bool

turn: |
  if small == none:
    choose pick(free in sheet) where not free.closed
    else: end game
    small = free
  choose mark(cell in sheet) where small.marks[cell] == none
  small.marks[cell] = me
  if any(all(small.marks[c] == me for c in line) for line in lines(cell, 3)):
    small.owner = me
    if any(all(s.owner == me for s in line) for line in lines(small, 3)):
      win(me)
  small.closed = small.owner != none or all(small.marks[c] != none for c in sheet)
  small = none if cell.closed else cell

looks:
  p1: {symbol: ✕}
  p2: {symbol: ◯}
