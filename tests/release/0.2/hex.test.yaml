a chain from the bottom to the top wins for the first player:
  params: {size: 3}
  given: |
    for cell in [c1, a3]: cell.stone = p1
  steps:
    - p1: place b2
    - winners: p1

cells on the long diagonal do not touch:
  params: {size: 3}
  given: |
    for cell in [a1, c3]: cell.stone = p1
  steps:
    - p1: place b2
    - waits_for: p2

the same chain from left to right wins only for the second:
  params: {size: 2}
  steps:
    - p1: place a1
    - p2: place a2
    - p1: place b1
    - p2: place b2
    - winners: p2
