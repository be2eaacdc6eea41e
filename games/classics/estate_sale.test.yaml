the last bidder pays, and the others share the price:
  steps:
    - chance: lot_vase_4
    - p1: bid 2
    - p2: pass
    - refused: [bid 2, bid 13]
    - p3: bid 5
    - p1: pass
    - expect: [lot_vase_4 in p3.bought, p3.coins == 7, p1.coins == 14, p2.coins == 14]

a lot that nobody wants is set aside:
  steps:
    - chance: lot_clock_1
    - p1: pass
    - p2: pass
    - p3: pass
    - expect: lot_clock_1 in lots.discards

both kinds of set score:
  given: |
    for lot in [lot_vase_1, lot_vase_2, lot_vase_3, lot_clock_1, lot_painting_1]: move(lots, p1.bought, lot)
  steps:
    - expect: score(p1) == 8 + 6 + 6
