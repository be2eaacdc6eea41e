# Rules: the Game of Pure Strategy, as OpenSpiel plays it: a tied prize is lost, and the last round plays itself.
rulekit: 1
name: Goofspiel
description: Each round a prize is shown, and both players spend a bid in secret. The higher bid scores the prize.
mechanics: [cards, bidding, simultaneous choice]
players: 2

params:
  rounds: {default: 4, min: 2, max: 13, doc: The number of prizes and of bids.}
  descending: {default: false, doc: The prizes come from the highest down and not by chance.}
  open_bids: {default: true, doc: The bids are shown after each round.}

decks:
  prizes:
    cards:
      prize: {for: {value: 1..rounds}}
  bids:
    cards:
      card: {for: {value: 1..rounds}, count: 2}

state:
  Player:
    hand: {hand: bids, visible: owner, start: bids.cards}
    sealed: {hand: bids, visible: owner}
    spent: {hand: bids, visible: all if open_bids else owner}
    score: 0..rounds * rounds

turn:
  phases:
    reveal: |
      if descending:
        move(prizes, prizes.in_play, card=prizes.cards[len(prizes) - 1])
      else:
        draw(prizes, prizes.in_play)
    bid: |
      as each of Player:
        if len(me.hand) == 1:
          move_all(me.hand, me.sealed)
        else:
          choose secretly bid(card in me.hand)
          move(me.hand, me.sealed, card=card)
    score: |
      let prize = discard(prizes.in_play)
      let lead = first(p1.sealed).value - first(p2.sealed).value
      for p in Player:
        move_all(p.sealed, p.spent)
      if lead != 0:
        let taker = p1 if lead > 0 else p2
        taker.score += prize.value

end:
  when: len(prizes) == 0
  rank: me.score
  payoff:
    value: 0 if len(winners) == 2 else 1 if me in winners else -1
    min: -1
    max: 1
    sum: 0
