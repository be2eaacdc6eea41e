rulekit: 1
name: Purse
players: 2
dice: {die: 1..3}
decks:
  pack:
    cards:
      coin: {for: {worth: 1..4}, count: 3}
state:
  Player:
    hand: {hand: pack, visible: owner}
    score: 0..60
turn: |
  draw(pack, me.hand)
  let luck = roll(die)
  choose:
    spend(card in me.hand):
      discard(me.hand, card)
      me.score += card.worth * luck
    keep: pass
end:
  when: len(pack) == 0
  rank: me.score
