both pay, and the higher bid pushes:
  steps:
    - p1: bid 7
    - seen_by: {p1.sealed: p1}
    - p2: bid 9
    - expect: [lead == -1, p1.coins == 43, p2.coins == 41]

an empty purse bids nothing, and is pushed out:
  params: {purse: 9, radius: 1}
  given: p2.coins = 0
  steps:
    - p1: bid 1
    - options: [bid 0]
    - p2: bid 0
    - p1: bid 1
    - p2: bid 0
    - winners: p1
