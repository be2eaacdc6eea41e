a raise is at least as large as the last, and folding leaves the pot to the last player:
  steps:
    - skip: chance
    - refused: raise 3
    - p3: raise 7
    - refused: raise 11
    - p1: raise 12
    - p2: fold
    - p3: fold
    - payoffs: [9, -2, -7]

the short stack wins the main pot, and the next best hand the side pot:
  steps:
    - chance: [card_clubs_14, card_hearts_14, card_clubs_13, card_hearts_13, card_clubs_12, card_hearts_12]
    - p3: raise 40
    - p1: call
    - p2: call
    - chance: [card_spades_2, card_diamonds_5, card_spades_7, card_diamonds_9, card_spades_11]
    - payoffs: [40, -10, -30]

an ace counts low in a straight, which loses to a higher one:
  steps:
    - chance: [card_clubs_14, card_hearts_2, card_clubs_6, card_hearts_7, card_clubs_3, card_hearts_3]
    - p3: raise 40
    - p1: call
    - p2: fold
    - chance: [card_spades_3, card_diamonds_4, card_spades_5, card_diamonds_9, card_spades_11]
    - payoffs: [22, -2, -20]
    - expect: strength(p1) < value([card_clubs_2, card_clubs_3, card_clubs_4, card_clubs_5, card_hearts_6])
