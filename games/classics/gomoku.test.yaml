five on a diagonal win:
  given: |
    for point in [c3, d4, f6, g7]: point.stone = p1
  steps:
    - refused: place c3
    - p1: place e5
    - winners: p1

four do not:
  given: |
    for point in [a1, b1, c1]: point.stone = p1
    e1.stone = p2
  steps:
    - p1: place d1
    - waits_for: p2
