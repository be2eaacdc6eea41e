one side can close two boxes, and earns another turn:
  given: |
    for side in [a2, b1, b3, d1, d3, e2]: side.drawn = true
  steps:
    - p1: draw c2
    - expect: b2.owner == p1 and d2.owner == p1
    - waits_for: p1

whoever draws the fourth side owns the box:
  params: {size: 1}
  steps:
    - options: [draw a2, draw b1, draw b3, draw c2]
    - p1: draw a2
    - p2: draw b1
    - p1: draw b3
    - p2: draw c2
    - winners: p2
