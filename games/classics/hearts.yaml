# Rules: the standard game for four, which OpenSpiel's `hearts` plays one deal of, after pagat.com. No points may fall
# on the first trick, and only a heart breaks hearts.
rulekit: 1
name: Hearts
description: >
  Pass three cards, then follow suit and avoid taking hearts and the queen of spades, or take them all.
  When someone reaches the limit, the lowest score wins.
mechanics: [cards, trick-taking]
players: 4

params:
  limit: {default: 100, min: 1, max: 1000, doc: The game ends after a deal that brings someone to this score.}

kinds:
  Suit: [clubs, diamonds, hearts, spades]

decks:
  pack:
    cards:
      card:
        for: {suit: Suit, rank: 2..14}
        points: 1 if suit == hearts else 13 if suit == spades and rank == 12 else 0

state:
  game:
    passing: {type: 0..3, doc: Cards go left (0) or right (1) or across (2) or stay (3).}
    leader: Player
    led: Suit
    broken: {type: bool, doc: Whether a heart has been played in this deal.}
  Player:
    hand: {hand: pack, visible: owner}
    gift: {hand: pack, visible: owner}
    played: {hand: pack}
    taken: {type: 0..26, doc: Points in this deal.}
    score: 0..limit + 26

functions:
  deal: |
    shuffle(pack, pack.discards)
    for p in players:
      draw(pack, p.hand, count=13)
    broken = false
    pass_cards()
    leader = first(p for p in players where card_clubs_2 in p.hand)
  pass_cards: |
    if passing != 3:
      as each of players:
        repeat 3:
          choose secretly give(card in me.hand)
          move(me.hand, me.gift, card=card)
      as each of players:
        move_all(me.gift, players[[1, 3, 2][passing]].hand)
    passing = (passing + 1) % 4
  may_play(card): |
    let first_trick = len(me.hand) == 13
    if led == none:
      if first_trick:
        return card == card_clubs_2
      return card.suit != hearts or broken or all(c.suit == hearts for c in me.hand)
    if any(c.suit == led for c in me.hand):
      return card.suit == led
    return not first_trick or card.points == 0 or all(c.points > 0 for c in me.hand)
  play_trick: |
    as leader:
      for p in players:
        take_turn(p)
    leader = best(p for p in players where first(p.played).suit == led by first(p.played).rank)
    say "{leader} takes the trick."
    for p in players:
      leader.taken += discard(p.played).points
    led = none
  score_deal: |
    let moon = any(p.taken == 26 for p in players)
    if moon:
      tally moons
    for p in players:
      p.score += 26 - p.taken if moon else p.taken
      p.taken = 0
    say "Scores: {[p.score for p in Player]}."
    tally deals

setup: deal()

turn: |
  choose play(card in me.hand) where may_play(card)
  move(me.hand, me.played, card=card)
  if led == none:
    led = card.suit
  if card.suit == hearts:
    broken = true

flow: |
  while true:
    while len(me.hand) > 0:
      play_trick()
    score_deal()
    if any(p.score >= limit for p in players):
      end game
    deal()

end:
  rank: -me.score
  estimate: -me.score - me.taken

invariants:
  points: sum(p.taken for p in players) <= 26
