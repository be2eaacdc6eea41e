rulekit: 1
description: The 32 cards of Piquet, Skat and Belote, as the deck `pack`. Their `rank` runs from 7 up to 14 for the ace.
include: standard_deck

decks:
  pack:
    cards:
      card: {for: {rank: 7..14}}
