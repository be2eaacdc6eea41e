# Rules: the casino game at its plainest, as OpenSpiel plays it: one pack, even money, and no splitting or doubling.
rulekit: 1
name: Blackjack
description: Take cards to come closer to 21 than the dealer, without going over. An ace counts 1 or 11.
mechanics: [cards, push your luck, solo]
players: 1
include: standard_deck

state:
  game:
    hole: {hand: pack, visible: nobody}
    dealer: {hand: pack}
  Player:
    hand: {hand: pack}

functions:
  total(cards): |
    let hard = sum(1 if card.rank == 14 else min(card.rank, 10) for card in cards)
    return hard + 10 if hard <= 11 and any(card.rank == 14 for card in cards) else hard
  standing(cards): total(cards) if total(cards) <= 21 else 0
  result: -1 if total(me.hand) > 21 else max(-1, min(total(me.hand) - standing(dealer), 1))

setup: |
  draw(pack, me.hand, count=2)
  draw(pack, hole)
  draw(pack, dealer)

turn: |
  choose:
    hit: draw(pack, me.hand)
    stand:
      move(hole, dealer)
      while total(dealer) < 17:
        draw(pack, dealer)
      end game

end:
  when: total(me.hand) > 21
  eligible: result() > 0
  payoff: {value: result(), min: -1, max: 1}

strategies:
  like_the_dealer:
    hit: 1 if total(me.hand) < 17 else -1
