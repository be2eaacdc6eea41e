a disc must trap something:
  steps:
    - options: [place d3, place c4, place f5, place e6]
    - p1: place d3
    - expect: d4.disc == p1 and e5.disc == p2

a player with no move passes:
  given: |
    for cell in field: cell.disc = none
    a1.disc = p2
    b1.disc = p1
  steps:
    - options: [pass]
    - p1: pass
    - p2: place c1
    - winners: p2
