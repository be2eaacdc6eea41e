# Rules: our own. The cards are in duel.csv. They are not balanced: this is a prototype to try `rulekit playtest` on.
rulekit: 1
name: Emberfall Duel
description: Lead one of four factions, drawn at random. Spend mana on creatures and spells, and bring the other hero down from 20 life.
mechanics: [cards, card battler, abilities, reactions, spreadsheet, asymmetry]
players: 2

decks:
  library:
    cards: duel.csv
    active: Player.hand if self.type == reaction else Player.board
    tokens: 10
    state: {damage: 0..199, counters: 0..99, ready: bool, burst: bool}

state:
  Player:
    faction: Faction
    life: {type: int, start: 20}
    mana: 0..10
    shield: bool
    stock: {pile: library, visible: nobody}
    hand: {hand: library, visible: owner}
    casting: {pile: library}
    board: {hand: library}
    grave: {pile: library}

functions:
  foe: first(others)
  creatures: p1.board + p2.board
  power(creature): creature.attack + creature.counters
  is_guarded(attacker): flying not in attacker.keywords and any(guard in c.keywords for c in foe().board)
  resolve(caster) -> bool: return true  # unless a reaction cancels it
  hurt(target, amount): target.damage += amount
  die(creature): move(creature.zone, creature.owner.grave, creature)
  bury_the_dead: |
    for c in creatures() where c.zone != none and c.damage >= c.health + c.counters: die(c)
  hurt_hero(p, amount): |
    p.life -= 0 if p.shield else amount
    p.shield = false
    if p.life <= 0: end game
  strike(attacker, target): |
    if power(attacker) > 0: hurt(target, 50 if venom in attacker.keywords else power(attacker))
    if lifelink in attacker.keywords: attacker.owner.life += power(attacker)
  draw_cards(n): |
    me.life -= 2 * max(n - len(me.stock), 0)
    draw(me.stock, me.hand, up_to=n)
    if me.life <= 0: end game
  drain(amount): |
    me.life += amount
    hurt_hero(foe(), amount)
  take_effect(card): |
    choose aim(target in creatures()) where card.aims
    else:
      if card.aims: return
    card.on_play(target)

setup: |
  for p in players:
    p.faction = random(faction for faction in Faction where faction != p1.faction)
    for card in library.cards where card.faction == p.faction: move(library, p.stock, card, count=card.count)
    shuffle(p.stock)
    draw(p.stock, p.hand, count=2 + p.seat)

turn:
  phases:
    upkeep: |
      me.mana = min((turn_count + 1) / 2, 10)
      draw_cards(1)
      for c in me.board: c.ready = true
    main: |
      while true:
        choose:
          cast(card in me.hand) where card.cost <= me.mana and (card.type == spell or (card.type == creature and len(me.board) < 5)):
            me.mana -= card.cost
            move(me.hand, me.casting, card)
            let resolved = resolve(me)
            let arrived = move(me.casting, me.board if resolved and card.type == creature else me.grave, card)
            if resolved and haste in card.keywords: arrived.ready = true
            if resolved: take_effect(card)
          fight(a in me.board, b in foe().board) where a.ready and power(a) > 0 and (guard in b.keywords or not is_guarded(a)):
            a.ready = false
            strike(a, b)
            strike(b, a)
          charge(a in me.board) where a.ready and power(a) > 0 and not is_guarded(a):
            a.ready = false
            if lifelink in a.keywords: me.life += power(a)
            hurt_hero(foe(), power(a))
          done: break
        bury_the_dead()

end:
  rank: me.life
  estimate: me.life + sum(power(c) + c.health for c in me.board)

looks:
  library: {show: hidden}
  casting: {show: row}
  counters: {symbol: ✚}
  pack_alpha: {symbol: 🐺}
