# Rules: Antoine Bauza's game, as OpenSpiel plays it. Losing the last life scores nothing.
rulekit: 1
name: Hanabi
description: >
  Together, play five colours of cards in order from 1 to 5. You see every hand but your own, and may spend a clue to
  point out all cards of one colour or rank in another's.
mechanics: [cards, cooperative, deduction, limited communication]
players: {min: 2, max: 5, default: 2}

kinds:
  Colour: [red, yellow, green, white, blue]
  Rank: [one, two, three, four, five]

decks:
  pack:
    cards:
      card:
        for: {colour: Colour, rank: Rank}
        count: 3 if rank == one else 1 if rank == five else 2

state:
  game:
    clues: {type: 0..8, start: 8}
    lives: {type: 0..3, start: 3}
    last_turns: {type: 0..player_count, start: player_count, doc: The turns that are left once the pack is empty.}
  Colour:
    firework: {pile: pack}
  Player:
    hand: {pile: pack, visible: others, doc: The oldest card is at 0.}
    told_colour: {type: Colour, per: 0..4}
    told_rank: {type: Rank, per: 0..4}

functions:
  places(p): 0..len(p.hand) - 1
  # The cards behind it move up, with what was told of them.
  take(place): |
    for n in place..4:
      me.told_colour[n] = me.told_colour[n + 1] if n < 4 else none
      me.told_rank[n] = me.told_rank[n + 1] if n < 4 else none
    return discard(me.hand, at=place)
  points: sum(len(colour.firework) for colour in Colour) if lives > 0 else 0

setup: |
  for p in players:
    move(pack, p.hand, count=5 if player_count < 4 else 4, under=true)

turn: |
  if len(pack) == 0:
    last_turns -= 1
  choose:
    play(place in places(me)):
      let card = take(place)
      let height = len(card.colour.firework)
      if height == 5 or card.rank != Rank[height]:
        lives -= 1
      else:
        move(pack.discards, card.colour.firework)
        if card.rank == five:
          clues = min(clues + 1, 8)
    drop(place in places(me)) where clues < 8:
      take(place)
      clues += 1
    tell_colour(p in others, colour in Colour) where clues > 0 and any(card.colour == colour for card in p.hand):
      clues -= 1
      let matching = [n for n in places(p) where p.hand[n].colour == colour]
      show(matching)
      for n in matching:
        p.told_colour[n] = colour
      end turn
    tell_rank(p in others, rank in Rank) where clues > 0 and any(card.rank == rank for card in p.hand):
      clues -= 1
      let matching = [n for n in places(p) where p.hand[n].rank == rank]
      show(matching)
      for n in matching:
        p.told_rank[n] = rank
      end turn
  if lives > 0:
    move(pack, me.hand, up_to=1, under=true)

end:
  when: lives == 0 or last_turns == 0 or points() == 25
  eligible: points() == 25
  payoff: {value: points(), min: 0, max: 25}
  estimate: points() + lives
