# Rules: our own. This file is their only source.
rulekit: 1
name: Freeport
description: >
  A deck-builder with a changing market. Play your whole hand, then spend its coins. Buildings stay in play, pirates raid
  the other players, and some cards answer from the hand. When the market runs dry, the most points win.
mechanics: [cards, deck-building, reactions, abilities, market row, take that]
players: {min: 2, max: 4, default: 2}

decks:
  harbour:
    active: Player.hand if self.reacts else Player.quay
    cards:
      copper: {count: 7 * player_count, coins: 1}
      rowboat: {count: 3 * player_count, points: 1}
      silver: {count: 4 * player_count, cost: 3, coins: 2}
      gold: {count: 2 * player_count, cost: 6, coins: 4}
      galleon: {count: 2 * player_count, cost: 7, points: 6}
      sloop: {count: 2 * player_count, cost: 4, points: 3}
      pilot:
        doc: Draw two cards.
        count: player_count
        cost: 3
        crew: true
        effect: draw(me.stock, me.hand, up_to=2)
      breaker:
        doc: You may scrap a card from your hand.
        count: player_count
        cost: 2
        coins: 1
        crew: true
        effect: |
          choose:
            scrap(card in me.hand): discard(me.hand, card)
            spare: pass
      pirate:
        doc: Raid each other player, who discards down to three cards.
        count: 2 * player_count
        cost: 4
        coins: 2
        crew: true
        effect: |
          for p in others: raid(p)
      cannon:
        doc: When you are raided, you may discard this to stop the raid and draw two cards.
        count: player_count
        cost: 3
        coins: 1
        reacts: true
        before raid(victim): |
          if victim == me:
            move(me.hand, me.used, self)
            draw(me.stock, me.hand, up_to=2)
            cancel
      customs_officer:
        doc: When another player buys a card that costs 6 or more, you may discard this to take a point and draw a card.
        count: player_count
        cost: 3
        coins: 1
        reacts: true
        after close_big_deal(buyer): |
          if buyer != me:
            move(me.hand, me.used, self)
            draw(me.stock, me.hand, up_to=1)
            me.duties += 1
      shipyard:
        doc: Building. Cards with points cost you 1 less.
        count: player_count
        cost: 5
        building: true
        modify price(card): max(value - 1, 1) if me == current_player and card.points > 0 else value
      warehouse:
        doc: Building. You start each turn with a coin.
        count: player_count
        cost: 4
        building: true
        before work(): |
          if me == current_player: purse += 1

state:
  game:
    market: {hand: harbour}
  turn:
    purse: 0..199
  Player:
    stock: {pile: harbour, visible: nobody, start: {copper: 7, rowboat: 3}, refill: used}
    hand: {hand: harbour, visible: owner}
    played: {pile: harbour}
    quay: {hand: harbour}
    used: {pile: harbour}
    duties: 0..99

functions:
  price(card): card.cost
  raid(victim): |
    as victim:
      while len(me.hand) > 3:
        choose drop(card in me.hand)
        move(me.hand, me.used, card)
  close_big_deal(buyer): say "The whole port talks of {buyer}'s deal."

setup: |
  draw(harbour, market, count=5)
  for p in players:
    draw(p.stock, p.hand, count=5)

turn:
  phases:
    work: |
      while true:
        choose use(card in me.hand) where card.crew
        else: break
        play(me.hand, card, to=me.played)
      for card in me.hand:
        move(me.hand, me.quay if card.building else me.played, card)
      purse += sum(card.coins for card in me.played)
    shop: |
      while true:
        choose:
          buy(card in market) where price(card) <= purse:
            purse -= price(card)
            move(market, me.played, card)
            if card.cost >= 6:
              close_big_deal(me)
          done: break
    # A market from which nothing was bought loses its oldest card.
    tidy: |
      if len(market) == 5:
        discard(market, first(market))
      draw(harbour, market, up_to=5 - len(market))
      move_all(me.played, me.used)
      draw(me.stock, me.hand, up_to=5)

end:
  when: len(harbour) == 0 and me.seat == player_count
  score:
    ships: sum(card.points for card in me.stock + me.hand + me.played + me.used)
    buildings: len(me.quay)
    duties: me.duties
