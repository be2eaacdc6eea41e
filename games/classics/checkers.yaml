# Rules: English draughts, the traditional game. As in OpenSpiel, forty moves in a row with no capture draw.
rulekit: 1
name: Checkers
description: Draughts on 8 by 8. Step diagonally, and jump whenever you can. Whoever cannot move loses.
mechanics: [grid, capture, promotion]
players: 2

boards:
  field:
    grid: [8, 8]
    each:
      dark: (self.x + self.y) % 2 == 0

state:
  game:
    quiet: {type: 0..40, doc: Moves since the last capture.}
  Space:
    owner: {type: Player, start: none if not self.dark or self.y in 4..5 else p1 if self.y < 4 else p2}
    king: bool

functions:
  mine: |
    [cell for cell in field where cell.owner == me]
  ways(cell): |
    if me == p1 or cell.king:
      yield from [north_west, north_east]
    if me == p2 or cell.king:
      yield from [south_west, south_east]
  is_free(cell): cell != none and cell.owner == none
  can_jump(cell, way): is_free(step(step(cell, way), way)) and step(cell, way).owner == first(others)
  shift(cell, target): |
    target.owner = me
    target.king = cell.king
    clear(cell)
  clear(cell): |
    cell.owner = none
    cell.king = false
  # A piece jumps on for as long as it can. It is crowned only afterwards, so reaching the far row ends the move.
  leap(cell, way): |
    let target = step(step(cell, way), way)
    clear(step(cell, way))
    shift(cell, target)
    quiet = 0
    choose jump(again in [target], onward in ways(again)) where can_jump(again, onward)
    else:
      crown(target)
      return
    leap(target, onward)
  crown(cell): |
    if cell.y == (8 if me == p1 else 1):
      cell.king = true

turn: |
  choose:
    jump(cell in mine(), way in ways(cell)) where can_jump(cell, way): leap(cell, way)
  else:
    choose move(cell in mine(), way in ways(cell)) where is_free(step(cell, way))
    else: win(others)
    shift(cell, step(cell, way))
    crown(step(cell, way))
    quiet += 1

end:
  when: quiet == 40

looks:
  p1: {colour: black, label: Black}
  p2: {colour: red, label: Red}
  quiet: {label: Quiet moves}
