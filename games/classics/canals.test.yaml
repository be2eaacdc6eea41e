water must meet water:
  steps:
    - chance: basin
    - options: [lay d5 2, lay e4 3, lay d3 0, lay c4 1]
    - p1: lay d5 2
    - chance: straight
    - refused: lay d6 0
    - p2: lay d6 1
    - expect: p1.score == 1 and p2.score == 0

joining two canals scores three:
  steps:
    - chance: bend
    - p1: lay d5 1
    - chance: bend
    - p2: lay e4 3
    - chance: bend
    - p1: lay e5 2
    - expect: p1.score == 1 + 3
