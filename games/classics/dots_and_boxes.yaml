# Rules: the traditional pencil game.
rulekit: 1
name: Dots and Boxes
description: Draw one side of a box. Whoever closes a box owns it and draws again. The most boxes win.
mechanics: [grid, area control, extra turns]
players: {min: 2, max: 4, default: 2}

params:
  size: {default: 3, min: 1, max: 9, doc: The boxes along each side.}

# Dots, sides and boxes are all cells of one grid: a box has two even coordinates, and a side has one.
boards:
  sheet:
    grid: [2 * size + 1, 2 * size + 1]
    each:
      is_box: self.x % 2 == 0 and self.y % 2 == 0
      is_side: (self.x + self.y) % 2 == 1

state:
  Space:
    drawn: bool
    owner: Player

turn: |
  choose draw(side in sheet) where side.is_side and not side.drawn
  side.drawn = true
  for box in neighbours(side) where box.is_box and all(s.drawn for s in neighbours(box)):
    box.owner = me
    next_player = me

end:
  when: all(box.owner != none for box in sheet where box.is_box)
  rank: count(box.owner == me for box in sheet)

looks:
  sheet: {show: squares, colour: f6eeda, symbol: ●}
  is_side: {colour: f6eeda, symbol: none}
  is_box: {colour: f6eeda, symbol: none}
  drawn: {show: lines}
  owner: {show: squares}
