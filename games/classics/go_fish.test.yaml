all cards of the rank are handed over, and four make a book:
  given: &hands |
    for card in [rank_1, rank_1, rank_2]: move(pond, p1.hand, card)
    for card in [rank_1, rank_1, rank_3]: move(pond, p2.hand, card)
  steps:
    - options: [ask rank_1, ask rank_2]
    - p1: ask rank_1
    - expect: len(p1.books) == 4 and len(p2.hand) == 1
    - waits_for: p1

fishing ends the turn, unless it catches the rank:
  given: *hands
  steps:
    - p1: ask rank_2
    - chance: rank_2
    - p1: ask rank_2
    - chance: rank_9
    - waits_for: p2
