an arrow may fly back over the square just left:
  steps:
    - p1: [lift d1, land d3]
    - refused: shoot d10
    - p1: shoot d1
    - expect: d1.burnt and d3.amazon == p1

whoever is walled in loses:
  given: |
    for cell in [d10, g10, j7]: cell.amazon = none
    for cell in [a8, b8, b7, b6]: cell.burnt = true
  steps:
    - p1: [lift a4, land a5, shoot a6]
    - winners: p1
