a mill takes a man, but spares those in a mill:
  given: |
    for point in [point_1_1, point_2_1]: point.man = p1
    for point in [point_1_4, point_1_5, point_1_6, point_3_3]: point.man = p2
  steps:
    - p1: place point_3_1
    - options: [take point_3_3]

men slide along the lines once all are placed:
  given: |
    p1.in_hand = 0
    point_2_0.man = p1
  steps:
    - options: [move point_2_0 point_2_1, move point_2_0 point_2_7]

three men fly, and two lose:
  given: |
    for p in players:
      p.in_hand = 0
      p.men = 3
    for point in [point_1_0, point_1_1, point_3_5]: point.man = p1
    for point in [point_2_4, point_2_5, point_2_6]: point.man = p2
  steps:
    - p1: [move point_3_5 point_1_2, take point_2_5]
    - winners: p1
