the fox moves unseen, and a hound that finds it wins:
  steps:
    - p1: [hide a4, sneak b4]
    - seen_by: {p1.lair: p1}
    - p2: send b4
    - winners: p2

the fox cannot pass a hound:
  steps:
    - p1: hide d4
    - options: [sneak d4, sneak d3, sneak d5]

enough raids win:
  params: {raids: 1}
  steps:
    - p1: [hide a2, sneak b2]
    - winners: p1

dawn is a win for the hunter:
  params: {nights: 1}
  steps:
    - p1: [hide a1, sneak a1]
    - p2: [send c4, send e4]
    - winners: p2
