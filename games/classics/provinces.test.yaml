envoys go only near the queen:
  steps:
    - refused: [send forest 1, send capital 4]
    - p1: [send coast 3, escort coast]
    - allowed: send forest 1
    - expect: p1.reserve == 11

the first gets all, the second half, and a tie nothing:
  given: |
    capital.envoys[p1] = 3
    capital.envoys[p2] = 2
    capital.envoys[p3] = 1
    delta.envoys[p1] = 2
    delta.envoys[p2] = 2
  steps:
    - expect: "[income(p, capital) for p in players] == [8, 4, 0]"
    - expect: all(income(p, delta) == 0 for p in players)
