a spade is not led from a mixed hand, but wins when it is played:
  given: |
    for card in [card_clubs_14, card_spades_2]: move(pack, p1.hand, card)
    for card in [card_hearts_3, card_spades_3]: move(pack, p2.hand, card)
    for card in [card_clubs_4, card_hearts_4]: move(pack, p3.hand, card)
    for card in [card_clubs_5, card_hearts_5]: move(pack, p4.hand, card)
  steps:
    - p1: bid 2
    - p2: bid 1
    - refused: bid 12
    - p3: bid 0
    - p4: bid 1
    - options: [play card_clubs_14]
    - p1: any
    - p2: play card_spades_3
    - options: [play card_clubs_4]
    - p3: any
    - p4: any
    - p2: any
    - p3: any
    - p4: any
    - p1: any
    - payoffs: [80, -20, 80, -20]

partners add their tricks:
  given: |
    p1.won = 7
    p3.won = 1
    p2.won = 5
  steps:
    - p1: bid 3
    - p2: bid 5
    - p3: bid 3
    - p4: bid 0
    - payoffs: [62, 150, 62, 150]
