a mark sends the rival to that board:
  steps:
    - p1: [pick b2, mark a3]
    - p2: mark b2
    - expect: a3.marks[b2] == p2
    - refused: mark a3

being sent to a closed board frees the choice:
  given: |
    for cell in [b1, c1]: a1.marks[cell] = p1
  steps:
    - p1: [pick a1, mark a1]
    - expect: a1.owner == p1
    - refused: pick a1
    - allowed: pick c3

three small boards in a line win:
  given: |
    for s in [a1, b2]: s.owner = p1
    for cell in [a1, a2]: c3.marks[cell] = p1
  steps:
    - p1: [pick c3, mark a3]
    - winners: p1
