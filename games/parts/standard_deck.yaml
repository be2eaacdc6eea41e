rulekit: 1
description: The 52 playing cards, as the deck `pack`. Each has a `suit` and a `rank`, from 2 up to 14 for the ace.

kinds:
  Suit: [clubs, diamonds, hearts, spades]

decks:
  pack:
    cards:
      card: {for: {suit: Suit, rank: 2..14}}
