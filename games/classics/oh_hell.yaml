# Rules: one deal of the traditional game, as OpenSpiel plays it. The last player deals.
rulekit: 1
name: Oh Hell
description: >
  Say exactly how many tricks you will take. A trick scores 1, and a true bid 10. The dealer may not bid so that everyone
  could be right.
mechanics: [cards, trick-taking, bidding, trumps]
players: {min: 3, max: 5, default: 3}
include: standard_deck

params:
  tricks: {default: 10, min: 1, max: 10}

state:
  game:
    leader: {type: Player, start: p1}
    trump: Suit
    led: Suit
  Player:
    hand: {hand: pack, visible: owner}
    played: {hand: pack}
    bid: 0..tricks
    won: 0..tricks

functions:
  power(card): card.rank + (200 if card.suit == trump else 100 if card.suit == led else 0)
  score: me.won + (10 if me.won == me.bid else 0)

setup: |
  for p in players:
    draw(pack, p.hand, count=tricks)
  trump = discard(pack).suit

turn: |
  choose play(card in me.hand) where card.suit == led or not any(c.suit == led for c in me.hand)
  move(me.hand, me.played, card)
  if led == none:
    led = card.suit

flow: |
  as each of players:
    choose bid(n in 0..tricks) where me.seat < player_count or n + sum(p.bid for p in others) != tricks
    me.bid = n
  repeat tricks:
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
  payoff: {value: score(), min: 0, max: tricks + 10}
