# Rules: Claude Soucie's game, as OpenSpiel plays it. A board that comes again within 300 moves draws, and so does the
# 1,000th move, whatever it joins. A move that joins both sides wins for the mover, and a player with no move loses.
rulekit: 1
name: Lines of Action
description: >
  A piece moves exactly as many squares as there are pieces on its line. It may jump friends, and capture by landing.
  Bring all your pieces together.
mechanics: [grid, connection, groups, capture, repetition]
players: 2

boards:
  field: {grid: [8, 8], diagonals: true}

state:
  Space:
    piece:
      type: Player
      start: p1 if self.x in 2..7 and self.y not in 2..7 else p2 if self.y in 2..7 and self.x not in 2..7 else none

functions:
  pieces(p): |
    [cell for cell in field where cell.piece == p]
  targets(cell): |
    for direction in Direction:
      let way = ray(cell, direction)
      let jumped = count(c.piece != none for c in way + ray(cell, direction.opposite))
      if jumped < len(way) and way[jumped].piece != me and all(way[n].piece != first(others) for n in 0..jumped - 1):
        yield way[jumped]
  is_joined(p): len(group(first(pieces(p)).piece)) == len(pieces(p))

turn: |
  if repetitions([cell.piece for cell in field], within=300) > 1:
    end game
  choose move(cell in pieces(me), target in targets(cell))
  else: win(others)
  cell.piece = none
  target.piece = me
  for p in players where is_joined(p) and turn_count < 1000:
    win(p)

end:
  when: turn_count == 1000

looks:
  p1: {colour: black, label: Black}
  p2: {colour: white, label: White}
