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
  field: {grid: [8, 8], diagonals: true}

state:
  game:
    skipped: {type: Space, doc: The square that a pawn has just skipped if it can be taken there.}
    quiet: {type: 0..100, doc: Moves since the last capture or pawn move.}
    seen: {list: int, max: 101}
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
  leaps(cell): |
    for dx in [-2, -1, 1, 2]:
      for dy in [3 - abs(dx), abs(dx) - 3] where field[cell.x + dx, cell.y + dy] != none:
        yield field[cell.x + dx, cell.y + dy]
  attacked(cell, vacated, filled, removed): |
    if any(c.piece == knight and c.owner == rival() and c != filled for c in leaps(cell)):
      return true
    for d in Direction:
      for c in ray(cell, d):
        if c == filled:
          break
        if c.piece == none or c == vacated or c == removed:
          continue
        if c.owner == rival():
          if d in c.piece.slides:
            return true
          if c == step(cell, d) and (c.piece == king or (c.piece == pawn and c.x != cell.x and c.y == cell.y + forwards(me))):
            return true
        break
    return false
  in_check(cell): attacked(cell, none, none, none)
  targets(cell): |
    if cell.piece == pawn:
      let y = cell.y + forwards(me)
      if field[cell.x, y].piece == none:
        yield field[cell.x, y]
        if cell.y == home_row(me) + forwards(me) and field[cell.x, y + forwards(me)].piece == none:
          yield field[cell.x, y + forwards(me)]
      for c in [field[cell.x - 1, y], field[cell.x + 1, y]] where c != none and (c.owner == rival() or c == skipped):
        yield c
    elif cell.piece == knight:
      yield from [c for c in leaps(cell) where c.owner != me]
    elif cell.piece == king:
      yield from [c for c in neighbours(cell) where c.owner != me]
    else:
      for d in cell.piece.slides:
        for c in ray(cell, d):
          if c.owner != me:
            yield c
          if c.owner != none:
            break
  passed_pawn(cell, target): field[target.x, cell.y] if cell.piece == pawn and target == skipped else none
  is_safe(cell, target): not attacked(target if cell.piece == king else me.throne, cell, target, passed_pawn(cell, target))
  corner(side): field[8 if side == east else 1, home_row(me)]
  can_castle(side): |
    let way = ray(me.throne, side)
    if not corner(side).may_castle or any(c.piece != none for c in way where c != corner(side)):
      return false
    return not (in_check(me.throne) or in_check(way[0]) or in_check(way[1]))
  shift(cell, target): |
    if passed_pawn(cell, target) != none:
      put(passed_pawn(cell, target), none, none)
    quiet = 0 if cell.piece == pawn or target.piece != none else quiet + 1
    skipped = none
    if cell.piece == pawn and abs(target.y - cell.y) == 2:
      if any(c.y == target.y and c.piece == pawn and c.owner != me for c in neighbours(target)):
        skipped = field[cell.x, cell.y + forwards(me)]
    put(target, cell.piece, me)
    put(cell, none, none)
  fingerprint: |
    let h = turn_count % 2 + 2 * (0 if skipped == none else skipped.x)
    for c in field:
      let code = 0 if c.piece == none else first(i for i in 0..5 where Piece[i] == c.piece) * 2 + c.owner.seat
      h = (h * 31 + code + (13 if c.may_castle else 0)) % 67108859
    return h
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
  seen += [fingerprint()]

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
    win(others if in_check(me.throne) else [])
  if quiet == 0:
    seen = []
  let h = fingerprint()
  seen += [h]
  if too_little_material() or count(n == h for n in seen) == 3:
    win([])
