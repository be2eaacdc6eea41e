a piece moves as far as its line is full:
  steps:
    - allowed: [move b1 b3, move b1 h1, move c1 a3]
    - refused: move b1 b2

an enemy cannot be jumped:
  given: b2.piece = p2
  steps:
    - refused: move b1 b4

a capture that leaves the rival joined loses:
  given: |
    for cell in field: cell.piece = p1 if cell in [a1, h8] else p2 if cell in [c1, f4, f5] else none
  steps:
    - p1: move a1 c1
    - winners: p2
