# Rules: one deal of the traditional game, as OpenSpiel plays it: spades are led only by a player who has nothing else.
rulekit: 1
name: Spades
description: >
  Partners sit opposite, and spades are trumps. A side that takes as many tricks as it bid scores 10 for each, or else
  loses as much. A bid of 0 stakes 100 on taking no trick oneself.
mechanics: [cards, trick-taking, bidding, trumps, teams]
players: 4
include: standard_deck

state:
  game:
    leader: {type: Player, start: p1}
    led: Suit
  Player:
    hand: {hand: pack, visible: owner}
    played: {hand: pack}
    bid: 0..13
    won: 0..13

functions:
  partner: players[2]
  may_play(card): |
    if led == none:
      return card.suit != spades or all(c.suit == spades for c in me.hand)
    return card.suit == led or not any(c.suit == led for c in me.hand)
  power(card): card.rank + (200 if card.suit == spades else 100 if card.suit == led else 0)
  # A spare trick scores 1, but ten of them cost 100.
  score: |
    let contract = me.bid + partner().bid
    let spare = me.won + partner().won - contract
    let nils = sum(100 if p.won == 0 else -100 for p in [me, partner()] where p.bid == 0)
    return nils + (-10 * contract if spare < 0 else 10 * contract + spare - 100 * (spare / 10))

setup: |
  for p in players:
    draw(pack, p.hand, count=13)

turn: |
  choose play(card in me.hand) where may_play(card)
  move(me.hand, me.played, card)
  if led == none:
    led = card.suit

flow: |
  as each of players:
    choose bid(n in 0..13 - partner().bid)
    me.bid = n
  while len(leader.hand) > 0:
    as leader:
      for p in players:
        take_turn(p)
    leader = best(p for p in players by power(first(p.played)))
    leader.won += 1
    say "{leader} takes the trick."
    for p in players:
      discard(p.played)
    led = none

end:
  rank: score()
  payoff: {value: score(), min: -300, max: 230}
