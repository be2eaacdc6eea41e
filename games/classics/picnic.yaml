# Rules: our own. This file is their only source.
rulekit: 1
name: Picnic
description: >
  Everyone keeps one card and passes the rest on, until the hands are empty. Bread needs cheese, berries grow with their
  number, and whoever has the most cake gets the wasps. The best three baskets win.
mechanics: [cards, drafting, set collection, simultaneous choice]
players: {min: 2, max: 5, default: 3}

decks:
  larder:
    cards:
      bread: {count: 22, doc: With a cheese it scores 5.}
      cheese: {count: 18, doc: With a bread it scores 5.}
      berry: {count: 26, doc: "The first scores 1, the second 2, and so on."}
      cake: {count: 20, doc: It scores 3. Those with the most lose 5 to the wasps.}
      lemonade: {count: 19, doc: It scores 1 for each other kind of food in the basket.}

state:
  Player:
    hand: {hand: larder, visible: owner}
    picked: {hand: larder, visible: owner}
    incoming: {hand: larder, visible: owner}
    basket: {hand: larder}
    score: 0..99

functions:
  has(p, food): count(card == food for card in p.basket)
  worth(p): |
    let sandwiches = 5 * min(has(p, bread), has(p, cheese))
    let berries = sum(1..has(p, berry))
    let wasps = 5 if has(p, cake) > 0 and all(has(q, cake) <= has(p, cake) for q in players) else 0
    let drinks = has(p, lemonade) * len(distinct(card for card in p.basket where card != lemonade))
    return max(sandwiches + berries + 3 * has(p, cake) - wasps + drinks, 0)

turn: |
  choose secretly keep(card in me.hand)
  move(me.hand, me.picked, card)

flow: |
  repeat 3:
    for p in players:
      draw(larder, p.hand, count=7)
    while len(me.hand) > 0:
      for p in players:
        take_turn(p)
      as each of players:
        move_all(me.picked, me.basket)
        move_all(me.hand, first(others).incoming)
      for p in players:
        move_all(p.incoming, p.hand)
    for p in players:
      p.score += worth(p)
    for p in players:
      move_all(p.basket, larder.discards)

end:
  rank: me.score
  estimate: me.score + worth(me)
