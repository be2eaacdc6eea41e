four pegs can jump into the middle:
  steps:
    - options: [jump d2 north, jump b4 east, jump d6 south, jump f4 west]
    - p1: jump d2 north
    - expect: d4.peg and not d3.peg and not d2.peg

no peg leaves the cross, and the last one wins:
  given: |
    for cell in cross: cell.peg = cell in [c1, d1]
  steps:
    - options: [jump c1 east]
    - p1: jump c1 east
    - winners: p1
