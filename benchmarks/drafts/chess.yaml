# As OpenSpiel plays it: threefold repetition, 50 moves and dead material draw at once.
rulekit: 1
name: Chess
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
  field: {grid: [8, 8]}
state:
  game:
    passant: {type: Space, doc: The square that a pawn has just skipped.}
    quiet: 0..100
    seen: {list: int, max: 101}
  Space:
    piece: Piece
    owner: Player
    unmoved: bool
  Player:
    throne: Space
setup: |
  for x in 1..8:
    for p in players:
      let home = field[x, home_row(p)]
      put(home, [rook, knight, bishop, queen, king, bishop, knight, rook][x - 1], p)
      home.unmoved = x in [1, 5, 8]
      put(field[x, home.y + forwards(p)], pawn, p)
  seen += [fingerprint()]
functions:
  home_row(p): 1 if p == p1 else 8
  forwards(p): 1 if p == p1 else -1
  put(cell, piece, p): |
    cell.piece = piece
    cell.owner = p
    cell.unmoved = false
    if piece == king:
      p.throne = cell
  leaps(cell): |
    for dx in [-2, -1, 1, 2]:
      for dy in [3 - abs(dx), abs(dx) - 3] where field[cell.x + dx, cell.y + dy] != none:
        yield field[cell.x + dx, cell.y + dy]
  # Code that only looks cannot try a move and take it back, so the move is passed along.
  attacked(cell, vacated, filled, removed): |
    let rival = first(others)
    if any(c.piece == knight and c.owner == rival and c != filled for c in leaps(cell)):
      return true
    for d in Direction:
      for c in ray(cell, d):
        if c == filled:
          break
        if c.piece == none or c == vacated or c == removed:
          continue
        if c.owner == rival:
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
      for c in [field[cell.x - 1, y], field[cell.x + 1, y]]:
        if c != none and (c.owner == first(others) or c == passant):
          yield c
    elif cell.piece == knight:
      yield from [c for c in leaps(cell) where c.owner != me]
    elif cell.piece == king:
      for d in Direction where step(cell, d) != none and step(cell, d).owner != me:
        yield step(cell, d)
    else:
      for d in cell.piece.slides:
        for c in ray(cell, d):
          if c.owner != me:
            yield c
          if c.owner != none:
            break
  taken_in_passing(cell, target): field[target.x, cell.y] if cell.piece == pawn and target == passant else none
  is_safe(cell, target): not attacked(target if cell.piece == king else me.throne, cell, target, taken_in_passing(cell, target))
  promotes(cell): cell.piece == pawn and cell.y == 9 - home_row(me) - forwards(me)
  may_castle(side): |
    if not me.throne.unmoved:
      return false
    let way = ray(me.throne, side)
    let corner = way[len(way) - 1]
    if not corner.unmoved or any(c.piece != none for c in way where c != corner):
      return false
    return not (in_check(me.throne) or in_check(way[0]) or in_check(way[1]))
  mine: '[c for c in field where c.owner == me]'
  shift(cell, target, piece): |
    let victim = taken_in_passing(cell, target)
    if victim != none:
      put(victim, none, none)
    quiet = 0 if cell.piece == pawn or target.piece != none else quiet + 1
    passant = none
    if cell.piece == pawn and abs(target.y - cell.y) == 2:
      if any(c != none and c.piece == pawn and c.owner != me for c in [step(target, east), step(target, west)] where c != none):
        passant = field[cell.x, cell.y + forwards(me)]
    put(cell, none, none)
    put(target, piece, me)
  fingerprint: |
    let h = turn_count % 2 + 2 * (0 if passant == none else passant.x)
    for c in field:
      let code = 0 if c.piece == none else first(i for i in 0..5 where Piece[i] == c.piece) * 2 + c.owner.seat
      h = (h * 31 + code + (13 if c.unmoved and field[5, c.y].unmoved else 0)) % 67108859
    return h
  is_dead: |
    let rest = [c for c in field where c.piece != none and c.piece != king]
    if all(c.piece == bishop for c in rest):
      return len(distinct((c.x + c.y) % 2 for c in rest)) < 2
    return len(rest) == 1 and rest[0].piece == knight
turn: |
  choose:
    go(cell in mine(), target in targets(cell)) where not promotes(cell) and is_safe(cell, target):
      shift(cell, target, cell.piece)
    promote(cell in [c for c in mine() where promotes(c)], target in targets(cell), piece in [queen, rook, bishop, knight]) where is_safe(cell, target):
      shift(cell, target, piece)
    castle(side in [east, west]) where may_castle(side):
      let way = ray(me.throne, side)
      put(way[len(way) - 1], none, none)
      put(way[0], rook, me)
      shift(me.throne, way[1], king)
  else:
    win(others if in_check(me.throne) else [])
  if quiet == 0:
    seen = []
  let h = fingerprint()
  seen += [h]
  if quiet == 100 or is_dead() or count(n == h for n in seen) == 3:
    win([])
