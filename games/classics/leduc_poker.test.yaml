a pair beats a higher card, and raises double in the second round:
  steps:
    - chance: [jack, king]
    - options: [call, raise]
    - p1: raise
    - p2: call
    - chance: jack
    - p1: raise
    - p2: call
    - payoffs: [7, -7]

a round allows two raises:
  steps:
    - chance: [king, queen]
    - p1: call
    - p2: raise
    - p1: raise
    - options: [fold, call]
    - p2: fold
    - payoffs: [3, -3]

equal cards split the pot:
  steps:
    - chance: [queen, queen]
    - p1: call
    - p2: call
    - chance: king
    - p1: call
    - p2: call
    - payoffs: [0, 0]
