a bid must rise in number or in face:
  params: {dice_each: 1}
  steps:
    - chance: [2, 5]
    - seen_by: {p1.cup: p1}
    - refused: doubt
    - p1: bid 2 4
    - options: [bid 2 5, bid 2 6, doubt]
    - p2: doubt
    - winners: p2

sixes are wild:
  params: {dice_each: 2}
  steps:
    - chance: [3, 6, 3, 1]
    - p1: bid 3 3
    - p2: doubt
    - winners: p1
