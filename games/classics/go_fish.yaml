# Rules: the traditional game for two, as OpenSpiel plays it. A player with no cards draws one and plays on.
rulekit: 1
name: Go Fish
description: >
  Ask for a rank that you hold. If your rival has none, draw. You go on for as long as you get what you asked for.
  Four of a rank make a book, and the most books win.
mechanics: [cards, set collection, memory, extra turns]
players: 2

decks:
  pond:
    cards:
      rank: {for: {n: 1..13}, count: 4}

state:
  Player:
    hand: {hand: pond, visible: owner}
    books: {hand: pond}

functions:
  copies(p, card): count(c == card for c in p.hand)
  lay_books: |
    for card in pond.cards where copies(me, card) == 4:
      move(me.hand, me.books, card, count=4)

setup: |
  as each of players:
    draw(pond, me.hand, count=7)
    lay_books()

turn: |
  let rival = first(others)
  if len(me.hand) == 0:
    draw(pond, me.hand)
  if len(rival.hand) == 0:
    end turn
  choose ask(card in me.hand)
  if card in rival.hand:
    say "{rival} hands them over."
    move(rival.hand, me.hand, card, count=copies(rival, card))
    next_player = me
  elif draw(pond, me.hand) == card:
    say "{me} fishes, and catches one."
    next_player = me
  else:
    say "{me} fishes."
  lay_books()

end:
  when: sum(len(p.books) for p in players) == 52
  rank: len(me.books)
