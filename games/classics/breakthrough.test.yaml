a pawn captures diagonally, but not straight ahead:
  given: |
    for cell in [d3, e3]: cell.pawn = p2
  steps:
    - refused: move d2 d3
    - p1: move d2 e3
    - expect: e3.pawn == p1

the far row wins:
  given: c7.pawn = p1
  steps:
    - p1: move c7 b8
    - winners: p1

so does taking the last pawn:
  given: |
    for cell in field where cell.pawn == p2: cell.pawn = none
    b3.pawn = p2
  steps:
    - p1: move a2 b3
    - winners: p1
