a ship must lie on the grid, and clear of the others:
  steps:
    - refused: hide j1 east
    - p1: hide a1 east
    - seen_by: {"p1.stern[destroyer]": p1}
    - p2: hide a1 east
    - refused: hide b1 north
    - allowed: hide c1 north

hitting every cell of the fleet wins:
  given: |
    for n in 0..4:
      p2.stern[Ship[n]] = sea[1, n + 1]
      p2.heading[Ship[n]] = east
    for cell in sea where cell != e5:
      p1.hit[cell] = any(covers(p2, ship, cell) for ship in Ship)
  steps:
    - p1: shoot f5
    - p2: shoot a1
    - refused: shoot f5
    - p1: shoot e5
    - winners: p1
