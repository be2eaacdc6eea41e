the higher die begins, and cannot land on a held point:
  steps:
    - chance: [5, 3]
    - refused: move points_24 5
    - p1: [move points_8 5, move points_6 3]
    - expect: points_3.men[p1] == 2

a lone man is hit, and must come in before any other moves:
  given: |
    points_10.men[p1] = 1
    points_9.men[p2] = 1
    points_12.men[p2] = 3
    throw = [1]
  steps:
    - p1: move points_10 1
    - chance: [2, 4]
    - options: [move points_0 2, move points_0 4]

if only one die can be used, it is the higher:
  given: |
    points_20.men[p1] = 1
    points_13.men[p2] = 2
    throw = [2, 5]
  steps:
    - options: [move points_20 5]

either die may go first if the other can follow:
  given: |
    points_20.men[p1] = 1
    points_10.men[p1] = 1
    for point in [points_14, points_13]: point.men[p2] = 2
    throw = [1, 6]
  steps:
    - allowed: [move points_10 1, move points_10 6]
    - p1: move points_10 6
    - options: [move points_20 1, move points_4 1]

a high die bears off the last man:
  given: |
    points_0.men[p1] = 13
    points_2.men[p1] = 1
    points_4.men[p1] = 1
    throw = [5, 6]
  steps:
    - refused: move points_2 6
    - p1: [move points_4 6, move points_2 5]
    - winners: p1
