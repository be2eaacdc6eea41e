# Rules: one deal of the traditional game, as OpenSpiel plays it. p4 deals, and must name trumps if nobody else will.
rulekit: 1
name: Euchre
description: >
  Partners play five tricks with 24 cards. The jack of trumps is highest, then the other jack of its colour. The side
  that names trumps needs three tricks, and its maker may go alone.
mechanics: [cards, trick-taking, bidding, trumps, teams]
players: 4
include: standard_deck

kinds:
  Suit:
    clubs: {twin: spades}
    diamonds: {twin: hearts}
    hearts: {twin: diamonds}
    spades: {twin: clubs}

decks:
  pack:
    cards:
      card: {for: {rank: 9..14}}

state:
  game:
    upcard: {hand: pack}
    kitty: {hand: pack, visible: nobody}
    trump: Suit
    led: Suit
    maker: Player
    leader: {type: Player, start: p1}
  Player:
    hand: {hand: pack, visible: owner}
    played: {hand: pack}
    won: 0..5

functions:
  suit_of(card): trump if card.rank == 11 and card.suit == trump.twin else card.suit
  power(card): |
    if suit_of(card) == trump:
      return 200 + (card.rank if card.rank != 11 else 16 if card.suit == trump else 15)
    return card.rank + (100 if card.suit == led else 0)
  name_trumps: |
    let turned = first(upcard).suit
    for round in 1..2:
      as each of players:
        choose:
          name(suit in Suit) where (suit == turned) == (round == 1):
            trump = suit
            maker = me
            return
          pass where round == 1 or me != p4: pass
  makers: |
    [p for p in players where p.seat % 2 == maker.seat % 2]
  makers_score: |
    let won = sum(p.won for p in makers())
    return -2 if won < 3 else 1 if won < 5 else 4 if any(p.out for p in players) else 2

setup: |
  for p in players:
    draw(pack, p.hand, count=5)
  draw(pack, upcard)

turn: |
  choose play(card in me.hand) where suit_of(card) == led or not any(suit_of(c) == led for c in me.hand)
  move(me.hand, me.played, card)
  if led == none:
    led = suit_of(card)

flow: |
  name_trumps()
  if trump == first(upcard).suit:
    as p4:
      choose secretly drop(card in me.hand)
      move(me.hand, kitty, card)
      move(upcard, me.hand)
  as maker:
    choose:
      alone: players[2].out = true
      together: pass
  repeat 5:
    as leader:
      for p in players:
        take_turn(p)
    leader = best(p for p in players where not p.out by power(first(p.played)))
    leader.won += 1
    say "{leader} takes the trick."
    for p in players where not p.out:
      discard(p.played)
    led = none

end:
  eligible: (me in makers()) == (makers_score() > 0)
  payoff: {value: makers_score() if me in makers() else -makers_score(), min: -4, max: 4, sum: 0}
