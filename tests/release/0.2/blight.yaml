# Rules: our own. This file is their only source.
rulekit: 1
name: Blight
description: >
  Together, fight three blights across 18 towns. A town that would get a fourth cube breaks out into its neighbours,
  which may break out in turn. Bring cards of each colour to the college before the outbreaks or the deck run out.
mechanics: [cooperative, map, chain reactions, action points, roles, abilities, set collection]
players: {min: 2, max: 4, default: 2}

params:
  surges: {default: 4, min: 1, max: 6}
  most_outbreaks: {default: 5, min: 1, max: 20}

kinds:
  Colour: {red: {bearing: 0}, blue: {bearing: 120}, green: {bearing: 240}}
  Role:
    healer:
      doc: Treats all cubes of a colour at once.
      modify dose(): 3 if me == current_player else value
    scholar:
      doc: Needs one card less for a cure.
      modify cards_needed(): value - 1 if me == current_player else value
    runner:
      doc: Has one more action.
      modify actions(): value + 1 if me == current_player else value
    warden:
      doc: No cube comes to the town where the warden stands.
      before spread(town): |
        if town == me.at: cancel

# Each colour is a ring of six towns with a road across it. The college is in town_red_1.
boards:
  land:
    parts:
      region:
        for: {colour: Colour}
        turned: colour.bearing
        spaces:
          town:
            for: {n: 1..6}
            xy: ["[0, 2, 2, 0, -2, -2][n - 1]", "[2, 3, 5, 6, 5, 3][n - 1]"]
        paths:
          ring: [town_1, town_2, town_3, town_4, town_5, town_6, town_1, town_4]
          hub: [town_1, town_1@-1]
          mountain_road: [town_5, town_3@-1]

decks:
  lore:
    cards:
      map: {for: {town: land}, count: 2}
      surge: {count: surges}
  omens:
    refill: discards
    cards:
      omen: {for: {town: land}}

state:
  game:
    outbreaks: 0..most_outbreaks
    burst: {list: Space, max: 18, doc: The towns that have broken out in this chain.}
    waiting: {pile: lore, start: {surge: surges}, shuffled: false, doc: Surges that are not yet in the stack.}
    stack: {pile: lore, visible: nobody}
    mixing: {pile: omens, visible: nobody}
  Colour:
    cured: bool
  Space:
    cubes: {type: 0..3, per: Colour}
  Player:
    role: Role
    at: {type: Space, start: town_red_1}
    hand: {hand: lore}

functions:
  actions: 4
  dose: 1
  cards_needed: 5
  maps(p, colour): count(card.town.colour == colour for card in p.hand)
  spread(town, colour): |
    if town.cubes[colour] < 3:
      town.cubes[colour] += 1
    elif town not in burst:
      say "Outbreak in {town}!"
      burst += [town]
      outbreaks += 1
      if outbreaks == most_outbreaks: win([])
      for next in neighbours(town): spread(next, colour)
  infect(omen, cubes): |
    repeat cubes: spread(omen.town, omen.town.colour)
    burst = []
  # The stack holds an equal share of the cards for each surge, with that surge somewhere among them.
  next_card: |
    if len(stack) == 0:
      if len(waiting) == 0: win([])
      draw(lore, stack, count=len(lore) / len(waiting))
      move(waiting, stack)
      shuffle(stack)
    if draw(stack, me.hand) == surge:
      discard(me.hand, surge)
      infect(discard(omens, at=-1), 3)
      shuffle(mixing, omens.discards)
      move_all(mixing, omens)

setup: |
  for p in players:
    p.role = random(role for role in Role where all(q.role != role for q in players))
    draw(lore, p.hand, count=6 - player_count)
  for cubes in [3, 3, 2, 2, 1, 1]: infect(discard(omens), cubes)

turn:
  phases:
    act: |
      repeat actions():
        choose:
          walk(town in neighbours(me.at)): me.at = town
          sail(card in me.hand) where card.town != me.at: me.at = discard(me.hand, card).town
          treat(colour in Colour) where me.at.cubes[colour] > 0:
            me.at.cubes[colour] = 0 if colour.cured else max(me.at.cubes[colour] - dose(), 0)
          give(card in me.hand, p in others) where p.at == me.at and card.town == me.at: move(me.hand, p.hand, card)
          cure(colour in Colour) where not colour.cured and me.at == town_red_1 and maps(me, colour) >= cards_needed():
            repeat cards_needed(): discard(me.hand, first(card for card in me.hand where card.town.colour == colour))
            colour.cured = true
            if all(c.cured for c in Colour): win(players)
          rest: pass
    learn: |
      repeat 2: next_card()
      while len(me.hand) > 7:
        choose drop(card in me.hand)
        discard(me.hand, card)
    rot: |
      repeat 2 + count(card == surge for card in lore.discards) / 3: infect(discard(omens), 1)

end:
  payoff: {value: 1 if me in winners else 0, min: 0, max: 1}
  estimate: 20 * count(c.cured for c in Colour) - 5 * outbreaks - sum(sum(town.cubes) for town in land)

strategies:
  sensible:
    cure: 1000
    treat: 15 + 15 * me.at.cubes[colour]
    walk: |
      if any(not c.cured and maps(me, c) >= cards_needed() for c in Colour):
        return 100 - 20 * distance(town, town_red_1)
      return 5 + max(4 * sum(t.cubes[c] * t.cubes[c] for c in Colour) - 9 * distance(town, t) for t in land)
    sail: -50
    give: 40 if maps(p, card.town.colour) >= maps(me, card.town.colour) else -50
    drop: 10 if card.town.colour.cured else -maps(me, card.town.colour)
    rest: -20
