a run moves onto the other colour, and uncovers a card:
  given: |
    move(stock, column_1.covered, card_clubs_1)
    for card in [card_hearts_9, card_spades_8]: move(stock, column_1.run, card)
    move(stock, column_2.run, card_diamonds_10)
    move(stock, column_3.run, card_clubs_10)
  steps:
    - options: [turn_up, shift column_1 column_3]
    - p1: [shift column_1 column_3, home column_1]
    - expect: len(clubs.home) == 1 and tip(column_3) == card_spades_8

only a king fills a gap:
  given: pass
  steps:
    - p1: turn_up
    - chance: card_hearts_12
    - options: [turn_up]
    - p1: turn_up
    - chance: card_spades_13
    - p1: [waste_to column_4, waste_to column_4]
    - expect: len(column_4.run) == 2

the last card home wins:
  given: |
    for card in stock.cards:
      move(stock, waste if card == card_spades_13 else card.suit.home, card)
  steps:
    - p1: waste_home
    - winners: p1
