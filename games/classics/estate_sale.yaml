# Rules: our own. This file is their only source.
rulekit: 1
name: Estate Sale
description: >
  Twelve lots go under the hammer, and each price is shared among those who did not buy. A lot scores its value, three of
  one sort score 6 more, and so does one of each. Coins only break ties.
mechanics: [auction, bidding, set collection]
players: {min: 3, max: 5, default: 3}

kinds:
  Sort: [clock, painting, vase]

decks:
  lots:
    cards:
      lot: {for: {sort: Sort, value: 1..5}}

state:
  game:
    on_sale: {hand: lots}
  turn:
    price: 0..12 * player_count
    bidder: {type: Player, doc: Who holds the highest bid.}
    passed: {type: bool, per: Player}
  Player:
    coins: {type: 0..12 * player_count, start: 12}
    bought: {hand: lots}

functions:
  may_bid(p): not passed[p] and p != bidder
  owned(sort): count(lot.sort == sort for lot in me.bought)

# The player whose turn it is opens the bidding. A pass is final.
turn: |
  draw(lots, on_sale)
  while any(may_bid(p) for p in players):
    as each of players where may_bid(me):
      choose:
        bid(amount in price + 1..me.coins):
          price = amount
          bidder = me
        pass: passed[me] = true
  if bidder == none:
    discard(on_sale)
    end turn
  as bidder:
    move(on_sale, me.bought)
    me.coins -= price
    for p in others:
      p.coins += price / (player_count - 1)

end:
  when: turn_count == 12
  score:
    lots: sum(lot.value for lot in me.bought)
    collections: 6 * count(owned(sort) >= 3 for sort in Sort)
    assortments: 6 * min(owned(sort) for sort in Sort)
  rank: [score(me), me.coins]
  estimate: 2 * score(me) + me.coins
