# Rules: the traditional game. As in OpenSpiel, fifty quiet moves each, a third repetition and too little material draw
# at once, with no claim.
rulekit: 1
name: Chess
description: Six kinds of piece, each with its own move. Attack the enemy king so that it cannot escape.
mechanics: [grid, capture, piece powers, promotion, repetition]
players: 2

kinds:
  Piece:
    pawn: {}
    knight: {}
    bishop: {slides: [north_east, south_east, south_west, north_west]}
    rook: {slides: [north, east, south, west]}
    queen: {slides: [north, east, south, west, north_east, south_east, south_west, north_west]}
    king: {}

boards:
  field:
    grid: [8, 8]
    diagonals: true
    each:
      leaps: "[c for c in field where abs((c.x - self.x) * (c.y - self.y)) == 2]"

state:
  game:
    skipped: {type: Space, doc: The square that a pawn has just skipped if it can be taken there.}
    quiet: {type: 0..100, doc: Moves since the last capture or pawn move.}
  Space:
    piece: Piece
    owner: Player
    may_castle: {type: bool, doc: A rook stands here and neither it nor its king has moved.}
  Player:
    throne: {type: Space, doc: Where the king stands.}

functions:
  rival: first(others)
  home_row(p): 1 if p == p1 else 8
  forwards(p): 1 if p == p1 else -1
  put(cell, piece, p): |
    cell.piece = piece
    cell.owner = p
    cell.may_castle = false
    if piece == king:
      p.throne = cell
      for x in [1, 8]:
        field[x, home_row(p)].may_castle = false
  # The squares that such a piece of mine would attack from here.
  reach(cell, piece): |
    if piece == pawn:
      yield from [c for c in neighbours(cell) where c.y == cell.y + forwards(me) and c.x != cell.x]
    elif piece == knight:
      yield from cell.leaps
    elif piece == king:
      yield from neighbours(cell)
    for direction in piece.slides:
      for c in ray(cell, direction):
        yield c
        if c.piece != none:
          break
  # Whatever a knight could take from here could be a knight that takes here, and so for each piece.
  attacked(cell): any(c.piece == piece and c.owner == rival() for piece in Piece for c in reach(cell, piece))
  targets(cell): |
    if cell.piece != pawn:
      yield from [c for c in reach(cell, cell.piece) where c.owner != me]
    else:
      yield from [c for c in reach(cell, pawn) where c.owner == rival() or c == skipped]
      for steps in 1..(2 if cell.y == home_row(me) + forwards(me) else 1):
        let c = field[cell.x, cell.y + steps * forwards(me)]
        if c.piece != none:
          break
        yield c
  is_safe(cell, target): not after(shift(cell, target), attacked(me.throne))
  corner(side): field[8 if side == east else 1, home_row(me)]
  can_castle(side): |
    let way = ray(me.throne, side)
    if not corner(side).may_castle or any(c.piece != none for c in way where c != corner(side)):
      return false
    return not (attacked(me.throne) or attacked(way[0]) or attacked(way[1]))
  shift(cell, target): |
    if cell.piece == pawn and target == skipped:
      put(field[target.x, cell.y], none, none)
    quiet = 0 if cell.piece == pawn or target.piece != none else min(quiet + 1, 100)
    skipped = none
    if cell.piece == pawn and abs(target.y - cell.y) == 2:
      if any(c.y == target.y and c.piece == pawn and c.owner != me for c in neighbours(target)):
        skipped = field[cell.x, cell.y + forwards(me)]
    put(target, cell.piece, me)
    put(cell, none, none)
  times_seen: repetitions([c.piece for c in field], [c.owner for c in field], [c.may_castle for c in [a1, h1, a8, h8]], skipped, turn_count % 2)
  too_little_material: |
    let rest = [c for c in field where c.piece != none and c.piece != king]
    if all(c.piece == bishop for c in rest):
      return len(distinct((c.x + c.y) % 2 for c in rest)) < 2
    return len(rest) == 1 and rest[0].piece == knight

setup: |
  for p in players:
    for x in 1..8:
      put(field[x, home_row(p)], [rook, knight, bishop, queen, king, bishop, knight, rook][x - 1], p)
      put(field[x, home_row(p) + forwards(p)], pawn, p)
  for cell in [a1, h1, a8, h8]:
    cell.may_castle = true
  times_seen()

turn: |
  if quiet == 100 and any(is_safe(cell, target) for cell in field where cell.owner == me for target in targets(cell)):
    win([])
  choose:
    move(cell in [c for c in field where c.owner == me], target in targets(cell)) where is_safe(cell, target):
      shift(cell, target)
      if target.piece == pawn and target.y == home_row(rival()):
        choose promote(piece in [queen, rook, bishop, knight])
        target.piece = piece
    castle(side in [east, west]) where can_castle(side):
      let way = ray(me.throne, side)
      put(corner(side), none, none)
      put(way[0], rook, me)
      shift(me.throne, way[1])
  else:
    win(others if attacked(me.throne) else [])
  if too_little_material() or times_seen() == 3:
    win([])

looks:
  p1: {colour: white, label: White}
  p2: {colour: black, label: Black}
  quiet: {label: Quiet moves}
