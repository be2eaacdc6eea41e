# Fetches between looks, so that a saved game lacks several of today's chance steps, also just before other ones.
rulekit: 1
dice: {die: 1..3}
decks:
  pack: {cards: {ace: 3, king: 3, queen: 3, jack: 3}}
state:
  Player: {hand: {hand: pack, visible: owner}, score: int}
turn: |
  show(pack[roll(die)], to=me)
  choose fetch(card in pack)
  move(pack, me.hand, card)
  me.score += roll(die)
  draw(pack, me.hand)
end: {when: len(pack) < 5, rank: me.score}
