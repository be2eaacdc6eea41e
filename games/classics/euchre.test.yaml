the dealer must name another suit in the end:
  given: &deal |
    for rank in [9, 10, 12, 13, 14]:
      for p in players:
        move(pack, p.hand, first(c for c in pack.cards where c.rank == rank and c.suit == Suit[p.seat - 1]))
    move(pack, upcard, card_clubs_11)
  steps:
    - options: [name clubs, pass]
    - p1: pass
    - p2: pass
    - p3: pass
    - p4: pass
    - p1: pass
    - p2: pass
    - p3: pass
    - options: [name diamonds, name hearts, name spades]

the dealer takes the upcard, and a lone maker's partner sits out:
  given: *deal
  steps:
    - p1: name clubs
    - p4: drop card_spades_9
    - p1: [alone, play card_clubs_14]
    - p2: any
    - options: [play card_clubs_11]
    - p4: any
    - expect: p4.won == 1

the other jack of the colour is a trump:
  given: |
    trump = spades
    move(pack, upcard, card_hearts_9)
  steps:
    - expect: suit_of(card_clubs_11) == spades
    - expect: power(card_spades_11) > power(card_clubs_11) > power(card_spades_14)
