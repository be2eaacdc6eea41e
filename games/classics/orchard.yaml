# Rules: our own. This file is their only source.
rulekit: 1
name: Orchard
description: >
  A small deck-builder. Play tools from your hand, then buy one card with the coins that you hold. Trees score, but
  clog your deck. When the oaks or any three stalls are sold out, or after thirty rounds, the most points win.
mechanics: [cards, deck-building]
players: {min: 2, max: 4, default: 2}

decks:
  market:
    shuffled: false
    cards:
      penny: {count: 7 * player_count, coins: 1}
      seedling: {count: 3 * player_count, points: 1}
      purse: {count: 12, cost: 3, coins: 2}
      chest: {count: 8, cost: 6, coins: 3}
      pear_tree: {count: 8, cost: 5, points: 3}
      oak: {count: 3 * player_count, cost: 8, points: 6}
      basket:
        count: 6
        cost: 4
        tool: true
        doc: Draw 2 cards.
        effect: draw(me.stock, me.hand, up_to=2)
      shears:
        count: 6
        cost: 2
        tool: true
        doc: You may put a card from your hand out of the game.
        effect: |
          choose:
            prune(card in me.hand): discard(me.hand, card)
            spare: pass
      crow:
        count: 6
        cost: 4
        tool: true
        doc: Each other player with over 4 cards in hand drops one.
        effect: |
          as each of others where len(me.hand) > 4:
            choose drop(card in me.hand)
            move(me.hand, me.used, card=card)

state:
  game:
    stalls: {hand: market, doc: What is for sale.}
  Player:
    stock:
      pile: market
      visible: nobody
      start: {penny: 7, seedling: 3}
      refill: used
    hand: {hand: market, visible: owner}
    table: {hand: market}
    used: {pile: market}

functions:
  empty_stalls: count(card.cost > 0 and card not in stalls for card in market.cards)
  points(p): sum(card.points for card in p.stock + p.hand + p.used)

setup: |
  move_all(market, stalls)
  for p in players:
    draw(p.stock, p.hand, count=5)

turn:
  phases:
    work: |
      while true:
        choose:
          use(card in me.hand) where card.tool:
            play(me.hand, card, to=me.table)
          shop: break
    shop: |
      move_all(me.hand, me.table)
      choose:
        buy(card in stalls) where card.cost <= sum(c.coins for c in me.table):
          move(stalls, me.table, card=card)
        save: pass
    tidy: |
      move_all(me.table, me.used)
      draw(me.stock, me.hand, up_to=5)

end:
  when: oak not in stalls or empty_stalls() >= 3 or turn_count == 30 * player_count
  rank: points(me)
  estimate: points(me)
