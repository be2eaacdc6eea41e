# Each copy in play has its own state, zone and owner.
decks:
  army:
    shuffled: false
    state:
      damage: 0..9
      life: {type: 0..9, start: self.health}
      marks: {list: 1..3, max: 2}
    cards:
      soldier: {count: 4, health: 2, toughness: self.health - self.damage}
      king: {health: 5, toughness: self.life}
state:
  army: {deaths: int}
  game:
    favourite: army
    price: {type: int, per: army}
    field: {hand: army}
  Player:
    board: {hand: army, start: [soldier]}
    hand: {hand: army, visible: owner}
functions:
  hurt(card, amount): |
    card.damage += amount
    if card.toughness <= 0:
      discard(card.zone, card)
      card.deaths += 1
flow: |
  let old = first(me.board)
  let new = draw(army, me.board)
  expect old == soldier and new == soldier and old != new and new in [soldier] and soldier in me.board
  expect new in me.board and new not in p2.board and new not in army and soldier in army
  expect new.zone == me.board and p2.board != new.zone and new.zone == old.zone and king.zone == none
  expect new.owner == p1 and first(p2.board).owner == p2 and new.life == 2 and len(army.cards) == 2
  hurt(new, 1)
  new.marks += [3]
  price[new] = 7
  expect [c.damage for c in me.board] == [0, 1] and old.marks == [] and price[soldier] == 7
  expect me.board - [new] == [old] and len(me.board - [soldier]) == 1 and me.board == [soldier, soldier]
  # A change of zone resets the state. The owner changes only with a player's zone.
  expect move(me.board, field, new) == new and new.damage == 0 and new.marks == [] and new.owner == p1
  move(new.zone, p2.board, new)
  expect new.owner == p2 and [c == new for c in p2.board] == [false, true]
  hurt(new, 2)
  expect new.zone == none and new.owner == p2 and new in army.discards and soldier.deaths == 1
  # A newcomer is not the one that just left.
  expect draw(army, me.board) != new
  expect move(army.discards, me.board, new) == new and move(me.board, me.hand, soldier) == old
  draw(army, field)
  king.life -= 1
  expect king.toughness == 4 and king.zone == field
  shuffle(army, field, me.board)
  expect len(army) == 3 and king.zone == none and king.life == 5
  choose case(n in 1..5)
  if n == 1: first(me.hand).damage = 1  # fault: E603 "soldier is not in play, so it has no `damage`"
  if n == 2: say "{first(me.hand).owner}" to me  # fault: E603 "has no `owner`"
  if n == 3: discard(new.zone, new)  # fault: E604 "not in play"
  if n == 4: discard(army, first(p2.board))  # fault: E604 "does not hold the card soldier#2"
---
# Copies that are alike offer one action.
decks:
  army:
    state: {damage: 0..9}
    cards: {soldier: 5}
state:
  game: {marked: army}
  Player:
    board: {hand: army, start: {soldier: 2}}
flow: |
  choose hit(target in p2.board)
  target.damage += 1
  draw(army, p2.board)
  choose pair(a in me.board, b in me.board) where a != b
  choose mark(card in p2.board)
  marked = card
  choose last(card in [c for p in players for c in p.board]) where card != first(me.board)
  move(me.board, army.discards)
steps:
  - options: hit soldier#3
  - p1: hit soldier
  - options: pair soldier#1 soldier#2
  - p1 sees: {soldier#3.damage: 1, soldier#4.damage: 0, soldier#5.zone: p2.board, soldier.damage: "-"}
  - p1: pair soldier#1 soldier#2
  - options: mark soldier#3, mark soldier#4
  - p1: mark soldier#4
  - options: last soldier#2, last soldier#3, last soldier#4, last soldier#5
  - p1: last soldier#5
  - odds: {soldier#1: 1/2, soldier#2: 1/2}
---
# Tokens come from a supply and go back to it, and attached cards are discarded when their host moves.
decks:
  army:
    tokens: 2
    state:
      gear: {hand: items}
    cards:
      knight: {count: 1, effect: "create(wolf, self.owner.board)"}
      wolf: 0
  items:
    state: {uses: {type: 0..3, start: 3}}
    cards: {sword: {count: 2, bonus: 2}}
state:
  Player:
    board: {hand: army}
    bag: {hand: items, visible: owner, start: [sword]}
flow: |
  expect len(army) == 1
  draw(army, me.board)
  play(me.board, knight, to=me.board)
  let pet = first(me.board)
  expect me.board == [wolf, knight] and pet.owner == p1
  let blade = move(me.bag, pet.gear)
  blade.uses -= 1
  expect blade.host == pet and blade.owner == p1 and blade.zone == pet.gear and sum(c.bonus for c in pet.gear) == 2
  move(me.board, army, pet)
  expect len(army) == 0 and items.discards == [sword] and blade.host == none and len(pet.gear) == 0
  repeat 2: create(wolf, p2.board)
  choose case(n in 1..4)
  if n == 1: create(wolf, me.board)  # fault: E604 "all tokens of wolf are in the game"
  if n == 2: create(first(me.board), me.board)  # fault: E604 "knight is not a token"
  discard(me.board)
  if n == 3: move(p2.bag, knight.gear)  # fault: E603 "knight is not in play"
---
# Cards of one deck can be attached to each other.
decks:
  pack:
    shuffled: false
    state: {under: {hand: pack}}
    cards: {a: 3}
state: {game: {table: {hand: pack}}}
flow: |
  let base = draw(pack, table)
  let middle = draw(pack, base.under)
  expect draw(pack, middle.under).host == middle and middle.host == base and base.host == none
  discard(table)
  expect len(pack.discards) == 3
---
# Mistakes with copies.
decks:
  army:
    state: {damage: 0..9}
    cards: {soldier: 2}
state: {game: {board: {hand: army}}}
turn: |
  let card = draw(army, board)
  card.zone = none  # error: E303 "cannot be set"
  if card.zone == army.discards: pass  # error: E301 "never its `zone`"
  create(soldier, board)  # error: E301 "has no tokens"
---
decks:
  army:
    state:
      plan: {type: 0..9, visible: nobody}  # error: E414 "visible to all"
      gear: {hand: army, start: [soldier]}  # error: E414 "starts empty"
    cards:
      soldier: {count: 2, owner: p1}  # error: E402 "built-in `owner`"
turn: pass
---
# Sorted copies stand in the order of their cards.
decks:
  army: {state: {damage: 0..3}, cards: {archer: 2, king: 1}}
state:
  game: {board: {hand: army, start: [archer, king, archer]}}
flow: |
  expect sorted(board) == [archer, archer, king]
