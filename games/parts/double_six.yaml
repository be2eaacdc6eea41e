rulekit: 1
description: The 28 dominoes of a double-six set, as the deck `boneyard`. Each has the pips `low` and `high`.

decks:
  boneyard:
    cards:
      tile: {for: {low: 0..6, high: low..6}}
