# Rules: one hand of no-limit Texas hold'em, as OpenSpiel's `universal_poker` plays it. An all-in for less than a full
# raise reopens the betting, and never lowers the least raise. The stacks differ, so that side pots come up.
rulekit: 1
name: Texas hold'em
description: >
  Bet on the best five of your two cards and five shared ones. A player who is all in can win only as much from each
  rival as they put in themselves.
mechanics: [cards, poker, betting, bluffing, side pots]
players: {min: 3, max: 6, default: 3}
include: standard_deck

params:
  chips: {default: 20, min: 4, max: 200, doc: The stack of p1. Each later seat has 10 more.}

state:
  game:
    table: {hand: pack}
    least_raise: {type: 0..2 * (chips + 50), doc: The lowest stake to which the next player may raise.}
  Player:
    hand: {hand: pack, visible: owner}
    shown: {hand: pack}
    stake: 0..chips + 50
    to_act: bool
    won: int

functions:
  stack(p): chips + 10 * (p.seat - 1)
  bet: max(p.stake for p in players)
  can_bet(p): not p.out and p.stake < stack(p)
  betting(opener): |
    least_raise = bet() + 2
    for p in players:
      p.to_act = can_bet(p)
    while any(p.to_act for p in players):
      as opener:
        for p in players where p.to_act and count(not q.out for q in players) > 1:
          take_turn(p)
      if count(not p.out for p in players) == 1:
        return
  # A higher number for a better hand: its class, then its ranks with the most frequent first.
  value(five): |
    let ranks = sorted(c.rank for c in five by [-count(d.rank == c.rank for d in five), -c.rank])
    if ranks == [14, 5, 4, 3, 2]:
      ranks = [5, 4, 3, 2, 1]
    let different = len(distinct(ranks))
    let straight = different == 5 and ranks[0] - ranks[4] == 4
    let flush = all(c.suit == five[0].suit for c in five)
    let worth = 0
    if straight and flush: worth = 8
    elif different == 2: worth = 7 if ranks[3] == ranks[0] else 6  # four of a kind; full house
    elif flush: worth = 5
    elif straight: worth = 4
    elif different == 3: worth = 3 if ranks[2] == ranks[0] else 2  # three of a kind; two pairs
    elif different == 4: worth = 1
    for rank in ranks:
      worth = 15 * worth + rank
    return worth
  strength(p): 0 if len(p.shown) == 0 else max(value(five) for five in subsets(p.shown + table, 5))
  # Each different stake closes a pot, for those who staked as much and did not fold. Odd chips go to the first of them.
  share_pots: |
    let strengths = [strength(p) for p in Player]
    let floor = 0
    for level in sorted(distinct(p.stake for p in Player where not p.out)):
      let pot = sum(max(min(p.stake, level) - floor, 0) for p in Player)
      let rivals = [p for p in Player where not p.out and p.stake >= level]
      let takers = [p for p in rivals where all(strengths[p.seat - 1] >= strengths[q.seat - 1] for q in rivals)]
      for p in takers:
        p.won += pot / len(takers)
      takers[0].won += pot % len(takers)
      floor = level

setup: |
  p1.stake = 1
  p2.stake = 2
  for p in players:
    draw(pack, p.hand, count=2)

turn: |
  me.to_act = false
  choose:
    fold where me.stake < bet(): me.out = true
    call: me.stake = min(bet(), stack(me))
    raise(total in min(least_raise, stack(me))..stack(me)) where total > bet() and any(can_bet(p) for p in others):
      least_raise = max(least_raise, 2 * total - bet())
      me.stake = total
      for p in others:
        p.to_act = can_bet(p)

flow: |
  betting(p3)
  for cards in [3, 1, 1] where count(not p.out for p in players) > 1:
    draw(pack, table, count=cards)
    if count(can_bet(p) for p in players) > 1:
      betting(p1)
  if count(not p.out for p in players) > 1:
    for p in players where not p.out:
      move_all(p.hand, p.shown)
  share_pots()

end:
  eligible: not me.out
  rank: me.won - me.stake
  payoff: {value: me.won - me.stake, min: -chips - 50, max: 5 * (chips + 50), sum: 0}
