the dealer cannot make the bids add up, and a low trump beats an ace:
  params: {tricks: 1}
  steps:
    - chance: [card_clubs_14, card_hearts_2, card_spades_13, card_hearts_9]
    - p1: bid 1
    - p2: bid 0
    - options: [bid 1]
    - p3: bid 1
    - p1: any
    - p2: any
    - p3: any
    - payoffs: [0, 1, 0]

suit must be followed, and a true bid scores ten:
  params: {tricks: 2}
  steps:
    - chance: [card_clubs_14, card_clubs_13, card_clubs_2, card_spades_2, card_spades_3, card_spades_4, card_hearts_9]
    - p1: bid 2
    - p2: bid 0
    - p3: bid 1
    - p1: play card_clubs_14
    - options: [play card_clubs_2]
    - p2: any
    - p3: any
    - p1: any
    - p2: any
    - p3: any
    - payoffs: [12, 10, 0]
