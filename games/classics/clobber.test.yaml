every move captures, and the last one wins:
  params: {columns: 2, rows: 2}
  steps:
    - options: [move a1 a2, move a1 b1, move b2 a2, move b2 b1]
    - p1: move a1 a2
    - options: [move b1 b2]
    - p2: move b1 b2
    - p1: move a2 b2
    - winners: p1
