# Rules: Harold Kuhn's game, as OpenSpiel's `kuhn_poker` plays it.
rulekit: 1
name: Kuhn poker
description: Each player antes a chip, gets one of three cards, and may bet one more. Passing after a bet folds.
mechanics: [cards, poker, betting, bluffing]
players: 2

decks:
  deck:
    cards:
      jack: {rank: 1}
      queen: {rank: 2}
      king: {rank: 3}

state:
  Player:
    hand: {hand: deck, visible: owner}
    stake: {type: 1..2, start: 1}

functions:
  rival: first(others)

setup: |
  for p in players:
    draw(deck, p.hand)

turn: |
  choose:
    pass:
      if me.stake < rival().stake:
        win(rival())
    bet: me.stake += 1

flow: |
  take_turn(p1)
  take_turn(p2)
  if p1.stake < p2.stake:
    take_turn(p1)
  for p in players:
    show(p.hand)

end:
  rank: first(me.hand).rank
  payoff:
    value: rival().stake if me in winners else -me.stake
    min: -2
    max: 2
    sum: 0

looks:
  jack: {symbol: 💂}
  queen: {symbol: 👸}
  king: {symbol: 🤴}
  stake: {show: counters}
