# Rules: as OpenSpiel plays the game, with no reshuffle and no special card but the eights.
rulekit: 1
name: Crazy Eights
description: Match the suit or rank of the last card, or play an eight and name a suit. The first to go out wins.
mechanics: [cards, matching, shedding]
players: {min: 2, max: 5, default: 2}

params:
  most_draws: {default: 5, min: 1, max: 52, doc: How many cards a player may draw in one turn.}

kinds:
  Suit: [clubs, diamonds, hearts, spades]

decks:
  stock:
    cards:
      card: {for: {suit: Suit, rank: 2..14}}

state:
  game:
    suit: Suit
    rank: 2..14
    passes: {type: 0..player_count + 1, doc: Passes in a row since the stock ran out.}
  turn:
    drawn: 0..most_draws
  Player:
    hand: {hand: stock, visible: owner}

functions:
  may_draw: len(stock) > 0 and drawn < most_draws
  follow(card): |
    suit = card.suit
    rank = card.rank
    passes = 0

setup: |
  for p in players:
    draw(stock, p.hand, count=7 if player_count == 2 else 5)
  while discard(stock).rank == 8:
    shuffle(stock, stock.discards)
  follow(top(stock.discards))

turn: |
  while true:
    choose:
      play(card in me.hand) where card.suit == suit or card.rank == rank or card.rank == 8:
        discard(me.hand, card)
        follow(card)
        if len(me.hand) == 0:
          win(me)
        if card.rank == 8:
          choose name(wanted in Suit)
          suit = wanted
        end turn
      draw where may_draw():
        draw(stock, me.hand)
        drawn += 1
      pass where not may_draw():
        if len(stock) == 0:
          passes += 1
        end turn

# A blocked game has no winner.
end:
  when: passes > player_count
