# Rules: the traditional Japanese game, as OpenSpiel plays it with `min_bid=1`.
rulekit: 1
name: Oshi-Zumo
description: >
  Both players spend coins in secret, and the higher bid pushes the wrestler one step. Push him out of the ring, or
  have him on the other half when the coins run out.
mechanics: [bidding, simultaneous choice, track]
players: 2

params:
  purse: {default: 50, min: 1, max: 200}
  radius: {default: 3, min: 1, max: 9, doc: The steps from the middle to the edge.}

state:
  game:
    lead: {type: -radius - 1..radius + 1, doc: How far the first player has pushed.}
  Player:
    coins: {type: 0..purse, start: purse}
    sealed: {type: 0..purse, visible: owner}
    offer: {type: 0..purse, doc: The last bid once it is open.}

turn: |
  as each of Player:
    choose secretly bid(amount in min(1, me.coins)..me.coins)
    me.sealed = amount
  for p in Player:
    show(p.sealed)
    p.offer = p.sealed
    p.coins -= p.offer
  if p1.offer != p2.offer:
    lead += 1 if p1.offer > p2.offer else -1

end:
  when: abs(lead) > radius or all(p.coins == 0 for p in players)
  rank: lead if me == p1 else -lead

looks:
  lead: {show: track}
