a group with no empty point beside it is captured:
  given: |
    for point in [a1, b1]: point.stone = p2
    for point in [a2, b2]: point.stone = p1
  steps:
    - p1: place c1
    - expect: a1.stone == none and b1.stone == none

suicide is not allowed:
  given: |
    for point in [a2, b1]: point.stone = p2
  steps:
    - refused: place a1

a ko cannot be retaken at once:
  given: |
    for point in [a2, b1]: point.stone = p2
    for point in [b2, c1]: point.stone = p1
  steps:
    - p1: place a1
    - refused: place b1
    - p2: place e5
    - p1: place e6
    - allowed: place b1

two passes end the game, and walled-in points count:
  params: {size: 5, komi: 4}
  given: |
    for y in 1..5:
      goban[3, y].stone = p1
      goban[4, y].stone = p2
  steps:
    - p1: pass
    - p2: pass
    - winners: p1

komi breaks a tie:
  params: {komi: 0}
  steps:
    - p1: pass
    - p2: pass
    - winners: p2
