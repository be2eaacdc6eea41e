rulekit: 1
name: Bazaar
params: {purse: 3}
kinds:
  Good: [silk, salt]
decks:
  wares: {cards: "bazaar.xlsx#Wares", refill: discards}
state:
  Player:
    stock: {type: 0..99, per: Good}
    hand: {hand: wares, visible: owner}
    fame: 0..99
setup: |
  for p in players:
    p.stock[silk] = purse
    p.stock[salt] = purse
turn: |
  draw(wares, me.hand)
  choose:
    buy(card in me.hand) where me.stock >= card.cost:
      me.stock -= card.cost
      me.fame += card.fame
      discard(me.hand, card)
    gather(good in Good): me.stock[good] += 1
end:
  when: turn_count == 8
  score: {fame: me.fame, silk: "me.stock[silk]"}
