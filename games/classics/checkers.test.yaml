a jump is forced:
  steps:
    - p1: move c3 north_east
    - p2: move f6 south_west
    - options: [jump d4 north_east]

a piece jumps on, and is crowned on the far row:
  given: |
    for cell in field: clear(cell)
    b4.owner = p1
    for cell in [c5, e7, g7]: cell.owner = p2
  steps:
    - p1: jump b4 north_east
    - options: [jump d6 north_east]
    - p1: jump d6 north_east
    - expect: f8.king and g7.owner == p2
    - waits_for: p2

a king moves backwards, and taking the last piece wins:
  given: |
    for cell in field: clear(cell)
    d4.owner = p1
    d4.king = true
    c3.owner = p2
  steps:
    - p1: jump d4 south_west
    - winners: p1

forty quiet moves draw:
  given: quiet = 39
  steps:
    - p1: any
    - winners: nobody
