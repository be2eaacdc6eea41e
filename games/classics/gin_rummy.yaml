# Rules: one hand of the traditional game, as OpenSpiel plays it. It is void when two cards are left in the stock, when
# both players put back the upcard, or at the fiftieth pick from the discards.
rulekit: 1
name: Gin rummy
description: >
  Draw and discard to make runs and sets. Knock when your loose cards are worth 10 or less, and score the difference
  from your rival's.
mechanics: [cards, rummy, set collection]
players: 2

kinds:
  Suit: [spades, clubs, diamonds, hearts]
  # A longer run is laid as two.
  Meld:
    run:
      for: {suit: Suit, size: 3..5, low: 1..14 - size}
      cards: "[c for c in stock.cards where c.suit == suit and low <= c.rank < low + size]"
    three:
      for: {rank: 1..13, without: Suit}
      cards: "[c for c in stock.cards where c.rank == rank and c.suit != without]"
    four:
      for: {rank: 1..13}
      cards: "[c for c in stock.cards where c.rank == rank]"

decks:
  stock:
    cards:
      card:
        for: {suit: Suit, rank: 1..13}
        points: min(rank, 10)
        begins: "[meld for meld in Meld where meld.cards[0] == self]"

state:
  game:
    offered: {type: stock, doc: The upcard as the turn began.}
    idle: {type: 0..2, doc: Turns in a row that put the upcard back.}
    opening: {type: bool, start: true, doc: Nobody has picked up a card yet.}
    pickups: 0..50
    knocker: Player
    laid: {list: Meld, max: 3, doc: The melds of the knocker.}
    laid_off: {hand: stock}
  Player:
    hand: {hand: stock, visible: owner}
    melded: {hand: stock}

functions:
  rival: first(others)
  value(cards): sum(c.points for c in cards)
  holds(cards, meld): all(c in cards for c in meld.cards)
  # The least value that can be left loose. The first card is either loose or begins a meld.
  deadwood(cards) -> int: |
    if len(cards) == 0:
      return 0
    let least = cards[0].points + deadwood(cards - [cards[0]])
    for meld in cards[0].begins where holds(cards, meld):
      least = min(least, deadwood(cards - meld.cards))
    return least
  may_knock(cards): any(deadwood(cards - [c]) <= 10 for c in cards)
  extends(card, meld): |
    if meld.size == 0:
      return card.rank == meld.rank
    let gap = card.rank + 1..meld.low - 1 if card.rank < meld.low else meld.low + meld.size..card.rank - 1
    return card.suit == meld.suit and all(c in laid_off for c in stock.cards where c.suit == card.suit and c.rank in gap)
  lay(meld): |
    for card in meld.cards:
      move(me.hand, me.melded, card)
  knock: |
    knocker = me
    choose drop(card in me.hand) where deadwood(me.hand - [card]) <= 10
    discard(me.hand, card)
    while true:
      choose:
        meld(m in Meld) where holds(me.hand, m) and deadwood(me.hand - m.cards) <= 10:
          lay(m)
          laid += [m]
        pass where value(me.hand) <= 10: break
    as rival():
      while len(knocker.hand) > 0:
        choose:
          drop(extra in me.hand) where any(extends(extra, m) for m in laid): move(me.hand, laid_off, extra)
          pass: break
      while true:
        choose:
          meld(m in Meld) where holds(me.hand, m): lay(m)
          pass: end game
  drop_or_knock: |
    choose:
      drop(card in me.hand):
        discard(me.hand, card)
        idle = idle + 1 if card == offered else 0
        if idle == 2:
          end game
      knock where may_knock(me.hand + []): knock()
  # Gin, with no loose card, earns 25 more. So does undercutting the knocker.
  knockers_score: |
    let own = value(knocker.hand)
    let lead = sum(value(p.hand) for p in players where p != knocker) - own
    return lead + (25 if own == 0 else -25 if lead < 0 else 0)
  score: 0 if knocker == none else knockers_score() if me == knocker else -knockers_score()

setup: |
  for p in players:
    draw(stock, p.hand, count=10)
  offered = discard(stock)

turn:
  phases:
    # Each player in turn may take the first upcard. If neither does, the first must draw.
    pick_up: |
      let last = len(stock) == 2
      offered = top(stock.discards)
      choose:
        take where not last and not (opening and turn_count == 3):
          pickups += 0 if opening else 1
          if pickups == 50:
            end game
          draw(stock.discards, me.hand)
        draw where not last and not (opening and turn_count < 3): draw(stock, me.hand)
        knock where last and may_knock(sorted(me.hand + [offered])):
          draw(stock.discards, me.hand)
          knock()
        pass where last or (opening and turn_count < 3):
          if last:
            end game
          end turn
      opening = false
    put_down: drop_or_knock()

end:
  eligible: score() > 0
  payoff: {value: score(), min: -125, max: 125, sum: 0}
