the fool's mate:
  steps:
    - p1: move f2 f3
    - p2: move e7 e5
    - p1: move g2 g4
    - p2: move d8 h4
    - winners: p2

a pawn is taken in passing, but only at once:
  steps:
    - p1: move e2 e4
    - p2: move a7 a6
    - p1: move e4 e5
    - p2: move d7 d5
    - allowed: move e5 d6
    - p1: move h2 h3
    - p2: move f7 f5
    - refused: move e5 d6
    - p1: move e5 f6
    - expect: f5.piece == none

a pinned piece keeps to its line:
  given: |
    put(e1, king, p1)
    put(e2, rook, p1)
    put(e7, rook, p2)
    put(a8, king, p2)
  steps:
    - refused: move e2 d2
    - allowed: [move e2 e5, move e2 e7]

a king does not castle across an attacked square:
  given: |
    put(e1, king, p1)
    put(e8, king, p2)
    put(f8, rook, p2)
    for cell in [a1, h1]:
      put(cell, rook, p1)
      cell.may_castle = true
  steps:
    - refused: castle east
    - p1: castle west
    - expect: [c1.piece == king, d1.piece == rook, a1.piece == none]

a new queen can stalemate:
  given: |
    put(h6, king, p1)
    put(f7, pawn, p1)
    put(h8, king, p2)
    put(f8, knight, p1)
    put(e8, knight, p2)
    put(a2, bishop, p1)
  steps:
    - p1: [move f7 e8, promote queen]
    - winners: nobody

the third repetition draws:
  steps:
    - p1: move g1 f3
    - p2: move g8 f6
    - p1: move f3 g1
    - p2: move f6 g8
    - p1: move g1 f3
    - p2: move g8 f6
    - p1: move f3 g1
    - p2: move f6 g8
    - winners: nobody
