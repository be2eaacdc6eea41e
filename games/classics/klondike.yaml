# Rules: the traditional patience, turning one card at a time, once through the stock. So that every game ends, only a
# column's whole run moves, and no card comes back from a foundation.
rulekit: 1
name: Klondike
description: >
  Build down in alternating colours on seven columns, to uncover the cards beneath. Bring each suit home in order, from
  its ace.
mechanics: [cards, patience, solo]
players: 1

kinds:
  Suit:
    clubs: {}
    diamonds: {red: true}
    hearts: {red: true}
    spades: {}
  Column:
    column: {for: {n: 1..7}}

decks:
  stock:
    cards:
      card: {for: {suit: Suit, rank: 1..13}}

state:
  game:
    waste: {pile: stock}
  Suit:
    home: {pile: stock}
  Column:
    covered: {pile: stock, visible: nobody}
    run: {hand: stock}

functions:
  # A run descends, so its ends can be told by rank.
  tip(column): best(card for card in column.run by -card.rank)
  root(column): best(card for card in column.run by card.rank)
  goes_home(card): card != none and card.rank == len(card.suit.home) + 1
  goes_on(card, column): |
    if card == none:
      return false
    if len(column.run) == 0:
      return card.rank == 13
    return card.rank == tip(column).rank - 1 and card.suit.red != tip(column).suit.red
  uncover: |
    for column in Column where len(column.run) == 0:
      draw(column.covered, column.run, up_to=1)
  at_home: sum(len(suit.home) for suit in Suit)

setup: |
  for column in Column:
    draw(stock, column.covered, count=column.n)
  uncover()

turn: |
  choose:
    turn_up where len(stock) > 0: draw(stock, waste)
    waste_home where goes_home(top(waste)): move(waste, top(waste).suit.home)
    waste_to(column in Column) where goes_on(top(waste), column): move(waste, column.run)
    home(column in Column) where goes_home(tip(column)): move(column.run, tip(column).suit.home, tip(column))
    shift(column in Column, target in Column) where goes_on(root(column), target) and len(column.covered) + len(target.run) > 0:
      move_all(column.run, target.run)
  else: end game
  uncover()

end:
  eligible: at_home() == 52
  payoff: {value: at_home(), min: 0, max: 52}
