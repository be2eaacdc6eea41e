if both refuse the upcard, the first player draws:
  steps:
    - skip: chance
    - options: [take, pass]
    - p1: pass
    - p2: pass
    - options: [draw]

gin earns 25 more, and nothing is laid off on it:
  given: |
    for card in [card_spades_1, card_spades_2, card_spades_3, card_clubs_13]: move(stock, p1.hand, card)
    for card in [card_spades_5, card_hearts_9]: move(stock, p2.hand, card)
    discard(stock, card_spades_4)
  steps:
    - p1: [take, knock, drop card_clubs_13, meld run_spades_4_1, pass]
    - options: [pass]
    - p2: pass
    - payoffs: [39, -39]

laying off can undercut the knocker:
  given: |
    for card in [card_spades_1, card_spades_2, card_clubs_8, card_clubs_13]: move(stock, p1.hand, card)
    for card in [card_spades_4, card_spades_5, card_hearts_2]: move(stock, p2.hand, card)
    discard(stock, card_spades_3)
  steps:
    - p1: [take, knock, drop card_clubs_13, meld run_spades_3_1, pass]
    - refused: drop card_spades_5
    - p2: [drop card_spades_4, drop card_spades_5, pass, pass]
    - payoffs: [-31, 31]
