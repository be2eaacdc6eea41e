# The same game with a thriftier search: the lowest card is loose or begins a meld.
rulekit: 1
extends: gin_rummy.yaml
decks:
  stock:
    cards:
      card:
        begins: '[m for m in Meld where m.cards[0] == self]'
functions:
  deadwood: search(sorted(cards))
  search(cards) -> int: |
    if len(cards) == 0:
      return 0
    let least = cards[0].points + search(cards - [cards[0]])
    for meld in cards[0].begins where holds(cards, meld):
      least = min(least, search(cards - meld.cards))
    return least
