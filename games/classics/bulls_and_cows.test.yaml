bulls are in place, and cows are not:
  steps:
    - chance: [digit_1, digit_2, digit_3, digit_4]
    - refused: guess 1 1 2 3
    - p1: guess 1 3 2 6
    - expect: answer == [1, 2]
    - p1: guess 1 2 3 4
    - payoffs: [7]

the tries run out:
  params: {tries: 1}
  steps:
    - chance: [digit_1, digit_2, digit_3, digit_4]
    - p1: guess 4 3 2 1
    - winners: nobody
