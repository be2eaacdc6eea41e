# Amounts compare, add and subtract entry by entry.
kinds:
  Good: [wood, stone, coin]
  Building:
    hut: {cost: {wood: 2}}
    tower: {cost: {wood: 1, stone: 3}}
    tent: {}
params: {price: 4}
state:
  game: {n: {type: 0..9, start: 2}, b: {type: Building, start: tower}, total: {type: int, start: "tower.cost[stone]"}}
  Player: {stock: {type: 0..20, per: Good, start: {wood: 4, stone: 3}}}
functions:
  doubled(amounts): |
    let result = amounts
    result += amounts
    return result
  pay(cost): me.stock -= cost
flow: |
  expect total == 3 and b.cost[stone] == 3 and b.cost[coin] == 0 and sum(b.cost) == 4 and sum(tent.cost) == 0
  expect me.stock >= b.cost and b.cost <= me.stock and not me.stock >= b.cost * n and not b.cost >= hut.cost
  expect me.stock == {wood: 4, stone: 3} and me.stock != hut.cost and n * hut.cost / 3 == {wood: 1}
  pay(b.cost)
  expect me.stock == {wood: 3} and me.stock[wood] == 3 and p2.stock[stone] == 3
  me.stock += {coin: price + n, wood: 1}
  me.stock += [stone, stone]
  expect me.stock == {wood: 4, stone: 2, coin: 6} and me.stock >= [wood, coin]
  expect doubled(hut.cost if n == 2 else tower.cost) == {wood: 4}
  let before = me.stock
  before[coin] -= 1
  me.stock = p2.stock
  expect before[coin] == 5 and me.stock - before == {stone: 1, coin: -5}
  expect len(subsets(me.stock, 2)) == 3
  say "{me} has {me.stock}."
  choose give(goods in subsets(me.stock, 1..2))
  me.stock -= goods
  expect sum(me.stock) == 7 - len(goods)
steps:
  - p1 hears: ["p1 has 4 wood, 3 stone, 0 coin."]
  - options: give [wood], give [wood wood], give [wood stone], give [stone], give [stone stone]
---
# Paying more than there is.
kinds: {Good: [wood, stone]}
state: {Player: {stock: {type: 0..9, per: Good}}}
flow: |
  me.stock -= {stone: 1}  # fault: E601 "`stock` would be -1"
---
# What amounts cannot do.
kinds:
  Good: [wood, stone]
  Suit: [hearts]
  Building:
    hut: {cost: {wood: 2}}
    well: {cost: [1, 2]}  # error: E301 "must be amounts of `Good`"
state: {game: {x: bool, b: Building}, Player: {stock: {type: 0..9, per: Good}}}
flow: |
  x = me.stock > {wood: 1}  # error: E301 "for some entry, or for all"
  me.stock += 1  # error: E301 "needs amounts of `Good`"
  me.stock += {wod: 1}  # error: E201 "unknown name `wod`"
  me.stock += {wood: 1, hearts: 1}  # error: E301 "another kind"
  me.stock += {wood: 1, wood: 1}  # error: E205 "stands twice"
  me.stock += {hearts: 1}  # error: E301 "needs amounts of `Good`"
  me.stock += b.cost
---
# The categories of the score add up to the rank.
state: {Player: {fields: {type: 0..9, start: self.seat}, debt: {type: 0..9, start: 3 * (self.seat - 1)}}}
flow: |
  expect score(p1) == 2 and score(p2) == 1
  choose wait
end:
  score:
    land: 2 * me.fields
    debts: |
      let owed = me.debt
      return -owed
steps:
  - estimate: 2
  - p1: wait
  - result: won p1
  - metrics: {score_land_p1: 2, score_land_p2: 4, score_debts_p1: 0, score_debts_p2: -3}
---
# A param whose values are the members of a kind.
params:
  side: {one_of: Faction, default: tide}
kinds:
  Faction: {ember: {life: 3}, tide: {life: 5}}
state: {Player: {faction: {type: Faction, start: side}}}
flow: |
  expect me.faction == tide and side.life == 5
---
# Amounts that are left out, written as `{}` or cancelled are 0, also beside amounts that are code.
kinds:
  Good: [wood, stone]
  Building: {hut: {cost: {wood: price}}, tent: {}}
  Tool: {axe: {cost: {stone: price}}, stick: {cost: {}}}
abilities:
  before income(n): |
    if n == 2: cancel
state:
  game: {price: {type: 1..3, start: 2}}
functions:
  income(n): "{wood: n}"
flow: |
  expect [sum(b.cost) for b in Building] == [2, 0] and [b.cost[wood] for b in Building] == [2, 0]
  expect [t.cost[stone] for t in Tool] == [2, 0]
  for n in 1..2:
    expect income(n)[wood] == 2 - n
---
# Copies of a card count as that card.
decks:
  army: {state: {damage: 0..3}, cards: {archer: 3, knight: 3}}
state:
  game:
    board: {hand: army, start: [archer, knight, knight]}
    seen: {type: 0..9, per: army}
flow: |
  seen += board
  let worth = {archer: 4, knight: 5}
  expect seen == {archer: 1, knight: 2} and [worth[card] for card in board] == [4, 5, 5]
