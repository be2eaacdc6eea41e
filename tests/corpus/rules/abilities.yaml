# The order: the current player first, round the table, each in the order of entering play, and then the rules' own.
players: 3
decks:
  army:
    active: Player.board
    cards:
      owl:
        for: {n: 1..5}
        before ring(): heard += [self.n]
        after ring(): heard += [self.n]
abilities:
  after ring(): heard += [9]
state:
  game: {heard: {list: 0..9, max: 20}}
  Player: {board: {hand: army}}
functions:
  ring(): heard += [0]
setup: |
  move(army, p1.board, owl_1)
  move(army, p2.board, owl_4)
  move(army, p2.board, owl_2)
  move(army, p3.board, owl_3)
turn: |
  heard = []
  ring()
  choose wait
end: {when: current_player == p3}
steps:
  - p1 sees: {heard: "[1 4 2 3 0 1 4 2 3 9]"}
  - p1: wait
  - p1 sees: {heard: "[4 2 3 1 0 4 2 3 1 9]"}
---
# An ability runs as its owner, takes arguments, and may ask for a choice.
decks:
  army:
    active: Player.board
    cards:
      thief:
        after earn(who, amount): |
          if who != me:
            choose steal(n in 0..amount)
            who.gold -= n
            me.gold += n
state:
  Player: {gold: 0..9, board: {hand: army}}
functions:
  earn(who, amount): who.gold += amount
flow: |
  move(army, p2.board, thief)
  earn(p2, 1)
  earn(p1, 2)
  expect me == p1 and p1.gold + p2.gold == 3
  choose done
steps:
  - options: steal 0, steal 1, steal 2
  - p2: steal 1
  - p1 sees: {p1.gold: 1, p2.gold: 2}
---
# Simultaneous deaths. Each that dies hears of its own death first, and of no later one.
decks:
  army:
    active: Player.board
    state: {damage: 0..9}
    cards:
      ghoul:
        for: {n: 1..3}
        after die(creature): heard += [self.n * 10 + creature.n]
state:
  game: {heard: {list: 0..99, max: 9}}
  Player: {board: {hand: army}}
functions:
  die(creature): discard(creature.zone, creature)
flow: |
  move(army, p1.board, ghoul_3)
  move(army, p2.board, ghoul_1)
  move(army, p2.board, ghoul_2)
  for c in p2.board: c.damage = 5
  for c in [c for p in players for c in p.board where c.damage > 0]: die(c)
  expect heard == [11, 31, 21, 22, 32]
  choose done
steps:
  - p1: done
---
# The list is fixed when it starts. A card that has left stays silent, and a newcomer waits for the next event.
# A card that leaves in the middle of its own ability finishes it.
decks:
  army:
    active: Player.board
    cards:
      bomb:
        after ring(): |
          discard(me.board, self)
          discard(me.board, victim)
          move(army, me.board, newcomer)
          heard += [1]
      victim:
        after ring(): heard += [2]
      bystander:
        after ring(): heard += [3]
      newcomer:
        after ring(): heard += [4]
state:
  game: {heard: {list: 0..9, max: 9}}
  Player: {board: {hand: army}}
functions:
  ring(): heard += [0]
setup: |
  for c in [bomb, victim, bystander]: move(army, me.board, c)
flow: |
  ring()
  ring()
  expect heard == [0, 1, 3, 0, 3, 4]
  choose done
steps:
  - p1: done
---
# Two replacements of one event apply in order, each to what the other left. A cancelled event has no `after`.
decks:
  army:
    active: Player.board
    cards:
      doubler:
        before hurt(target, amount): amount = amount * 2
      shield:
        before hurt(target, amount): |
          amount = max(amount - 1, 0)
          if amount == 0: cancel
      decoy:
        before hurt(target): target = me
abilities:
  after hurt(target, amount): blows += [amount]
state:
  game: {blows: {list: 0..20, max: 9}}
  Player: {wounds: 0..99, board: {hand: army}}
functions:
  hurt(target, amount) -> int: |
    target.wounds += amount
    return target.wounds
flow: |
  move(army, p1.board, doubler)
  move(army, p1.board, shield)
  expect hurt(p1, 3) == 5
  discard(p1.board, doubler)
  expect hurt(p1, 1) == 0
  move(army.discards, p1.board, doubler)
  expect hurt(p1, 3) == 9
  move(army, p2.board, decoy)
  hurt(p1, 2)
  expect blows == [5, 4, 2] and p1.wounds == 9 and p2.wounds == 2
  choose done
steps:
  - p1: done
---
# An aura ends with its source. Sets come before additions, whichever entered play first.
decks:
  army:
    active: Player.board
    cards:
      soldier: {count: 2, attack: 2, twice: self.attack * 2}
      drummer:
        count: 2
        attack: 0
        modify attack(creature): value + 1 if creature.owner == self.owner and creature != self else value
      curse:
        modify attack(creature): 7 if creature == soldier else value
      market:
        modify price(n): value - n
state:
  Player: {board: {hand: army}}
functions:
  price(n): n * 10
flow: |
  let mine = move(army, p1.board, soldier)
  let theirs = move(army, p2.board, soldier)
  let one = move(army, p1.board, drummer)
  let other = move(army, p1.board, drummer)
  expect mine.attack == 4 and mine.twice == 8 and theirs.attack == 2 and one.attack == 1
  move(army, p2.board, curse)
  expect mine.attack == 9 and theirs.attack == 7
  discard(p1.board, one)
  discard(p2.board, curse)
  expect mine.attack == 3 and other.attack == 0 and price(3) == 30
  move(army, p2.board, market)
  expect price(3) == 27
  choose buy(n in 1..4) where price(n) <= 18
steps:
  - options: buy 1, buy 2
---
# A counter to a counter, from hidden hands. Who holds none is asked too, so asking tells nothing.
decks:
  spells:
    active: Player.hand
    cards:
      bolt: {count: 3}
      counter:
        count: 3
        before resolve(card, caster): |
          if caster != me:
            discard(me.hand, self)
            if resolve(self, me): cancel
state:
  Player: {score: 0..9, hand: {hand: spells, visible: owner, start: [bolt, counter]}}
functions:
  resolve(card, caster) -> bool: return true
flow: |
  if resolve(bolt, p1): p1.score += 1
  if resolve(bolt, p1): p1.score += 2
  choose done
steps:
  - options: react counter, pass
  - p2: react counter
  - p1 guesses: {p2.score: 0}
  - options: react counter, pass
  - p1: react counter
  - options: pass
  - p2: pass
  - p2: pass
  - p1 sees: {p1.score: 1}
  - p2: pass
  - p1 sees: {p1.score: 3}
  - restart:
  - p2: react counter
  - p1: pass
  - p2: pass
  - p1 sees: {p1.score: 2}
---
# A condition that reads a secret spares no question.
decks:
  spells:
    active: Player.hand
    cards:
      trap:
        count: 2
        before walk(way): |
          if way == 1: me.score += 1
state:
  Player: {score: 0..9, plan: {type: 1..2, start: 2, visible: owner}, hand: {hand: spells, visible: owner}}
functions:
  walk(way): me.score += 1
flow: |
  draw(spells, p2.hand, count=2)
  walk(2)
  walk(me.plan)
  choose done
steps:
  - options: pass
  - p2: pass
  - p1: done
---
# Moves: entering play, leaving it, and a move that is cancelled.
decks:
  army:
    shuffled: false
    active: Player.board
    state:
      gear: {hand: loot}
    cards:
      herald:
        count: 2
        after move(card, to board): heard += [1 if card == self else 2]
      martyr:
        after move(card, from board, to discards): heard += [3 if card == self else 4]
      warden:
        before move(card, from board): |
          if card != self: cancel
      miser:
        after move(card, to loot.discards): heard += [5]
  loot:
    cards: {sword: {}}
state:
  game: {heard: {list: 0..9, max: 20}}
  Player: {board: {hand: army}}
flow: |
  let old = draw(army, me.board)
  draw(army, me.board)
  expect heard == [1, 2, 1]
  move_all(me.board, army.discards)
  heard = []
  draw(army, me.board, up_to=2)
  expect me.board == [martyr, warden] and discard(me.board, martyr) == none and heard == []
  discard(me.board, warden)
  discard(me.board, martyr)
  expect heard == [4, 3]
  let last = draw(army, me.board)
  draw(loot, move(army.discards, me.board, warden).gear)
  discard(me.board, warden)
  expect heard == [4, 3, 5] and sword in loot.discards and last == miser
  choose done
steps:
  - p1: done
---
# An ability names the card that a draw takes.
decks:
  army:
    active: Player.board
    cards:
      scout:
        before move(card, to hand): |
          if king in army: card = king
      king: {}
      pawn: 5
state:
  Player: {board: {hand: army}, hand: {hand: army, visible: owner}}
flow: |
  move(army, me.board, scout)
  expect draw(army, me.hand) == king and draw(army, me.hand) == pawn
---
# Phases, setup, roles and spaces.
kinds:
  Role:
    medic:
      after income: me.gold += 1
    idler:
      before income: |
        if current_player == me: cancel
    absent:
      after income: me.gold += 5
abilities:
  after setup: p2.gold = 3
state:
  Player:
    gold: 0..99
    role: {type: Role, start: medic if self.seat == 1 else idler}
turn:
  phases:
    income: me.gold += 10
    rest: choose wait
end: {when: current_player == p2 and p1.gold > 20}
steps:
  - p1 sees: {p1.gold: 11, p2.gold: 3}
  - p1: wait
  - p1 sees: {p1.gold: 11, p2.gold: 3}
---
# `after turn` runs after `end turn` too, and before the end of the game is tested.
abilities:
  before turn: |
    if me == p2: end turn
  after turn: me.gold += 1
state:
  Player: {gold: 0..9}
turn: |
  choose wait
  end turn
end: {when: p1.gold == 2, rank: me.gold}
steps:
  - p1: wait
  - p1 sees: {p1.gold: 1, p2.gold: 0}
  - p1: wait
  - result: won p1
---
# A loop of abilities names its members.
decks:
  army:
    active: Player.board
    cards:
      echo:
        after ping(): pong()  # fault: E607 "`echo: after ping` and `mirror: after pong`"
      mirror:
        after pong(): ping()
state:
  game: {n: bool}
  Player: {board: {hand: army}}
functions:
  ping(): n = true
  pong(): n = false
flow: |
  move(army, p1.board, echo)
  move(army, p2.board, mirror)
  ping()
---
# What an ability cannot listen for.
decks:
  army:
    active: Player.board
    cards:
      a:
        after hurts(target): me.life += 1  # error: E416 "no function or phase `hurts`"
        after life: me.life += 1  # error: E416 "no function or phase `life`"
        before hurt(target, amount): cancel  # error: E416 "has 1 parameter"
        modify hurt(value): 1  # error: E416 "cannot name a parameter"
        after move(card, from nowhere): me.life += 1  # error: E416 "no zone `nowhere`"
  other:
    cards:
      b:
        after hurt(target): me.life += 1  # error: E416 "nothing says where"
state:
  Player: {life: int, board: {hand: army}}
functions:
  hurt(target): target.life -= 1
flow: hurt(p1)
---
# What an ability cannot do.
abilities:
  modify price: |
    me.life += 1  # error: E305 "in a modifier"
    return value
  before aim(target): target = me
  after hurt: return 1  # error: E304 "gives no value"
state:
  Player: {life: int}
functions:
  hurt(target): target.life -= 1
  price(): 1
  aim(target): me.life = 0 if target == none else 1
flow: |
  hurt(p1)
  me.life = price()
  aim(none)  # error: E301 "only `none` here"
  cancel  # error: E201 "unknown name `cancel`"
---
# An ability can change any parameter, however many there are.
abilities:
  before f(a0, a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, a13, a14, a15, a16, a17): a17 += 1
functions:
  f(a0, a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, a13, a14, a15, a16, a17): a0 + a17
flow: |
  expect f(1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1) == 3
---
# A modifier gets the parameters of its attribute.
kinds:
  Shop: {mill: {price(n): 2 * n}}
abilities:
  modify price(shop, n): value - 1 if shop == mill and n > 2 else value
flow: |
  expect [mill.price(2), mill.price(3)] == [4, 5]
---
# An attribute named `move` is not the move of a card.
decks:
  army: {cards: {scout: {count: 3, move: 2}}}
abilities:
  modify move(unit): value + 1
  after move(card): moves += 1
state:
  game: {moves: int, row: {hand: army}}
flow: |
  let unit = draw(army, row)
  expect unit.move == 3 and moves == 1
---
# A phase can have any name, and hides what is built in.
abilities:
  after flow: heard += [1]
  after turn: heard += [2]
  after setup: heard += [3]
state:
  game: {heard: {list: int, max: 9}}
turn:
  phases: {turn: pass, setup: pass, flow: pass}
flow: |
  take_turn(p1)
  expect heard == [2, 3, 1]
---
# A card hears of its leaving once, whichever cards listen where it goes.
decks:
  army:
    active: [board, grave if self.haunts else board]
    cards:
      ghost: {haunts: true, after move(card): heard += 10 if card == self else 0}
      guard: {after move(card): heard += 1 if card == self else 0}
state:
  game: {heard: int, board: {hand: army, start: [ghost, guard]}, grave: {hand: army}}
flow: |
  move(board, grave, guard)
  move(board, grave, ghost)
  expect heard == 11
---
# A move names its card first, and each end once.
decks:
  loot: {cards: {coin: 3}}
abilities:
  after move(from loot): pass  # error: E416 "the card comes before"
  before move(card, to loot, to discards): pass  # error: E416 "stands twice"
flow: discard(loot)
---
# A modifier sets the value or adds to it, whatever locals it goes through.
functions:
  prize(n): n
kinds:
  Charm:
    adding:
      modify prize: |
        let more = 1
        more += value
        return more
    setting:
      modify prize: |
        let fixed = 10
        return fixed
flow: |
  expect prize(1) == 11
---
# Nobody can be asked to react with cards that they do not see.
decks:
  spells:
    active: Player.hand  # error: E416 "hidden from its owner"
    cards: {ward: {before hurt: cancel}}
state:
  Player: {life: int, hand: {hand: spells, visible: others}}
functions:
  hurt: me.life -= 1
flow: hurt()
---
# An ability that would not do what it says.
decks:
  spells: {cards: {spark: {effect: me.gold += 1}}}
abilities:
  after steal(victim): victim.gold += 1  # error: E416 "is the `thief` of the function"
  modify effect: 1  # error: E416 "no function or attribute `effect`"
state:
  Player: {gold: int}
functions:
  steal(thief, victim): thief.gold += victim.gold
flow: steal(p1, p2)
