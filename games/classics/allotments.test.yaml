everyone draws the same roll on their own sheet, and a shape needs room:
  steps:
    - chance: [strip, beans]
    - refused: [plant sheet_p1_e1 0, plant sheet_p2_a1 0]
    - p1: plant sheet_p1_a1 0
    - p2: plant sheet_p2_a3 1
    - expect: sheet_p1_c1.crop == beans and sheet_p2_a1.crop == beans
    - chance: [pair, carrots]
    - refused: plant sheet_p1_c1 0

the largest patch of each crop and a full row score, and a miss costs:
  players: 1
  params: {rounds: 4}
  steps:
    - chance: [strip, beans]
    - p1: plant sheet_p1_a1 0
    - chance: [strip, carrots]
    - p1: plant sheet_p1_d1 0
    - chance: [square, beans]
    - p1: plant sheet_p1_e5 0
    - chance: [tee, beans]
    - p1: pass
    - payoffs: [8]
