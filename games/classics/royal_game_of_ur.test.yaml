a rosette earns another turn, and a throw of 0 loses it:
  steps:
    - chance: [1, 1, 1, 1]
    - p1: move road_0
    - chance: [0, 0, 0, 0]
    - chance: [0, 0, 0, 1]
    - waits_for: p2

a rival is sent back, but not from the rosette:
  given: |
    for square in [road_5, road_6]: square.men[p1] = 1
    for square in [road_7, road_8]: square.men[p2] = 1
  steps:
    - chance: [0, 0, 1, 1]
    - options: [move road_5]
    - p1: move road_5
    - expect: road_0.men[p2] == 1

the last piece leaves by an exact throw:
  params: {pieces: 2}
  given: |
    for square in [road_13, road_15]: square.men[p1] = 1
  steps:
    - chance: [0, 1, 1, 1]
    - chance: [0, 0, 0, 0]
    - chance: [0, 0, 1, 1]
    - p1: move road_13
    - winners: p1
