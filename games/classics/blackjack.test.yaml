an ace drops to 1, and going over loses at once:
  steps:
    - chance: [card_clubs_14, card_clubs_6, card_hearts_10, card_hearts_6]
    - expect: total(p1.hand) == 17
    - p1: hit
    - chance: card_clubs_13
    - expect: total(p1.hand) == 17
    - p1: hit
    - chance: card_clubs_5
    - payoffs: [-1]

the dealer draws on 16:
  steps:
    - chance: [card_clubs_2, card_clubs_3, card_hearts_10, card_hearts_6]
    - p1: stand
    - chance: card_spades_12
    - payoffs: [1]

equal totals return the stake:
  steps:
    - chance: [card_clubs_10, card_clubs_7, card_hearts_14, card_hearts_6]
    - p1: stand
    - payoffs: [0]
