# Calls, results and recursion.
kinds: {Suit: [hearts, spades, clubs]}
state:
  game:
    x: int
    five: {type: 0..9, start: 5}
    xs: {list: 0..9, max: 4, start: [4, 2]}
functions:
  double(n): 2 * n
  answer: 42
  minus(a, b): a - b
  same(value): |
    let copy = value
    return copy
  factorial(n): 1 if n <= 1 else n * factorial(n - 1)
  fibonacci(n): |
    if n < 2:
      return n
    return fibonacci(n - 1) + fibonacci(n - 2)
  is_even(n) -> bool: n == 0 or is_odd(n - 1)
  is_odd(n) -> bool: n != 0 and is_even(n - 1)
  depth(n): |
    if n == 0:
      return 0
    return 1 + depth(n - 1)
  spoil(n, items): |
    n += 1
    items[0] = n
    return items
  after_change(n): |
    x = 100
    return n
  find(n): |
    for suit in Suit:
      n -= 1
      if n == 0:
        return suit
    return none
  evens(items): |
    if len(items) == 0:
      return []
    return [n for n in items where n % 2 == 0]
  total(items): |
    if len(items) == 0:
      return 0
    return items[0] + total(items - [items[0]])
  stop_early: |
    x = 1
    if five == 5:
      return
    x = 2
  abs(n): 7
  x(n): n + x
flow: |
  expect double(five) == 10 and double(double(double(double(double(five))))) == 160 and answer() == 42
  expect minus(five, 1) == 4 and minus(b=five, a=1) == -4 and minus(9, b=five) == 4
  expect same(five) == 5 and same(hearts) == hearts and same(five > 1) and same(xs) == xs and same(me) == p1
  expect sum([same(1), same(2), same(3), same(4), same(5), same(6), same(7), same(8), same(9), same(-10)]) == 35
  expect factorial(five) == 120 and fibonacci(2 * five) == 55 and is_odd(five) and not is_even(five)
  expect depth(five + 55) == 60
  expect spoil(five, xs) == [6, 2] and five == 5 and xs == [4, 2]
  expect after_change(x) == 0 and x == 100
  expect find(2) == spades and find(five) == none
  expect evens(1..five) == [2, 4] and evens([]) == [] and evens([1, 2]) + evens([4, 5]) == [2, 4]
  expect total(xs) == 6
  stop_early()
  expect x == 1
  # A designer's function hides a built-in, and calls have names of their own.
  expect abs(-1) == 7 and x(x) == 2
---
# A function that yields gives a set, in the order of first yielding.
kinds: {Suit: [hearts, spades, clubs]}
state: {game: {six: {type: 0..9, start: 6}}}
functions:
  divisors(n): |
    for d in 1..n where n % d == 0:
      yield n / d
      yield 1
  suits: |
    yield clubs
    yield from Suit
    return
    yield none
  halves(n 0..20): |
    yield n
    if n > 1:
      yield from halves(n / 2)
      yield from halves(n - 3 if n > 3 else 0)
  both(n): |
    yield from divisors(n)
    yield from [0, 2]
  nested(n): |
    for d in divisors(n):
      yield len(divisors(d))
  truths: |
    yield six > 1
    yield six > 2
  nothing(n): |
    if n > 7:
      yield hearts
flow: |
  expect divisors(six) == [6, 1, 3, 2] and divisors(4) == [4, 1, 2] and divisors(six - 6) == []
  expect suits() == [clubs, hearts, spades]
  expect halves(six) == [6, 3, 1, 0]
  expect both(six) == [6, 1, 3, 2, 0] and nested(six) == [4, 1, 2]
  expect truths() == [true] and nothing(six) == []
  expect [a * 10 + b for a in divisors(2) for b in divisors(3)] == [23, 21, 13, 11]
  choose take(d in divisors(six))
steps:
  - options: take 6, take 1, take 3, take 2
---
# Play pauses inside calls, also in the middle of an expression.
dice: {coin: [0, 1]}
state: {game: {total: int, trail: {list: 0..9, max: 9}}}
functions:
  ask: |
    choose number(n in 1..3)
    return n
  digits(left): |
    if left == 0:
      return 0
    let own = ask() + roll(coin)
    let mine = [own, left]
    let rest = digits(left - 1)
    trail += mine
    return rest * 10 + own
  with_list(items): |
    choose index(i in 0..len(items) - 1)
    return items + [items[i]]
flow: |
  total = ask() * 100 + ask() * 10 + ask()
  total = digits(3)
  trail = with_list([1, 2]) + with_list([3, 4])
  choose done
steps:
  - p1: number 1
  - p1: number 2
  - p1: number 3
  - p1 sees: {total: 123}
  - p1: number 3
  - chance: 1
  - p1: number 1
  - chance: 0
  - p1: number 2
  - chance: 0
  - p1 sees: {total: 214, trail: "[2 1 1 2 4 3]"}
  - p1: index 0
  - p1: index 1
  - p1 sees: {trail: "[1 2 1 3 4 4]"}
---
# Attributes are constants, expressions or blocks.
params: {bonus: 2}
kinds:
  Colour: [red, blue]
  Animal:
    each: {legs: 4, loud: self.legs > 2 and noise > 0}
    cat: {colour: red, worth: noise + bonus, eats: [bird, fish], act: noise += 1}
    bird:
      legs: 2
      flies: true
      worth: 7
      eats: [fish]
      act: |
        choose sing(notes in 1..2)
        noise += 10 * notes
    fish:
      legs: 0
      worth: |
        let sum = 0
        for animal in Animal:
          sum += animal.legs
        return sum
  Pawn:
    pawn:
      for: {owner: Player, n: 1..2}
      power: n * 10 + owner.seat + self.steps
  Fruit: {orange: {peel: true}, apple: {}}
  Paint: [orange, green]
state:
  game:
    noise: int
    fruit: Fruit
    seen: {type: 0..9, per: [Colour, 1..3]}
  Pawn:
    steps: {type: int, start: self.n}
  Player:
    likes: {type: bool, per: Animal}
flow: |
  expect [a.legs for a in Animal] == [4, 2, 0] and [a.flies for a in Animal] == [false, true, false]
  expect [a.colour for a in Animal] == [red, none, none] and [len(a.eats) for a in Animal] == [2, 1, 0]
  expect [a.worth for a in Animal] == [2, 7, 6] and cat.worth == 2 and not cat.loud
  for animal in Animal:
    animal.act
  expect noise in [11, 21] and cat.worth == noise + 2 and [a for a in Animal where a.loud] == [cat]
  pawn_p2_1.steps += 100
  expect [p.power for p in Pawn] == [12, 23, 113, 24] and pawn_p1_2.owner == me
  fruit = orange
  expect fruit == Fruit.orange and orange.peel and orange in [green, Paint.orange]
  seen[blue, 2] = 5
  seen[red][3] += 1
  p2.likes[fish] = true
  expect [seen[c, n] for c in Colour for n in 1..3] == [0, 0, 1, 0, 5, 0]
  expect [p.likes[a] for p in players for a in Animal] == [false, false, false, false, false, true]
---
# A missing member or result stops the game.
kinds: {Suit: {hearts: {worth: 1}}}
state:
  game: {suit: Suit, who: Player, x: int, owed: {type: int, per: Player}}
  Player: {score: int}
functions:
  sign(n): |  # fault: E610 "`sign` came to its end without a `return`"
    if n > 0:
      return 1
flow: |
  choose case(n in 1..5)
  if n == 1: x = suit.worth  # fault: E603 "`suit` is `none` here"
  if n == 2: who.score = 1  # fault: E603 "`who` is `none` here"
  if n == 3: x = owed[who]  # fault: E603 "`who` is `none` here"
  if n == 4:
    as who: x = 1  # fault: E603 "`who` is `none` here"
  if n == 5: x = sign(x)
---
# Mistakes in calls.
kinds: {Suit: [hearts, spades]}
state: {game: {x: int, xs: {list: 0..9, max: 3}}}
functions:
  add(a, b): a + b
  typed(suit Suit): x = 1
  mixed(n): |
    if n > 0:
      return 1
    return hearts  # error: E301 "needs a number"
  bare(n): |
    if n > 0:
      return  # error: E301 "this `return` has no value"
    return 1
  grow(n): |
    if n == 0:
      return [1]
    return grow(n - 1)  # error: E310 "cannot call itself"
  own(n 0..3): |
    yield n
    yield len(own(n))  # error: E310 "needs its own result"
  unbounded: |
    yield x  # error: E307 "needs bounds"
  restless: |
    x = 1  # error: E305 "a function that yields"
    yield 1
    return 2  # error: E304 "gives no value"
flow: |
  x = add(1)  # error: E302 "still needs `b`"
  x = add(1, 2, 3)  # error: E302 "too many values"
  x = add(1, c=2)  # error: E302 "takes no `c`"
  x = add(1, a=2)  # error: E302 "`a` twice"
  x = abs()  # error: E302 "still needs"
  x = ad(1, 2)  # error: E204 "unknown function `ad`"
  base()  # error: E204 "unknown function `base`"
  x = add  # error: E201 "unknown name `add`"
  typed(1)  # error: E301 "a member of `Suit`"
  x = typed(hearts)  # error: E301 "code that gives no value"
  add(1, 2)  # error: E304 "nothing is done"
  x = mixed(x)
  x = bare(x)
  xs = grow(x)
  xs = own(1)
  xs = unbounded()
  xs = restless()
---
# Mistakes in names.
kinds:
  Fruit: [orange, apple]
  Paint: [orange, green]
decks: {cards: {cards: {ace: 1}}}
state:
  game: {x: int}
  Player: {score: int}
flow: |
  x = scor  # error: E201 "unknown name `scor`"
  score = 1  # error: E201 "unknown name `score`"
  x = self.score  # error: E201 "unknown name `self`"
  x = me.scor  # error: E203 "has no `scor`"
  x = x.score  # error: E203 "a number has no `score`"
  x = len(cards.discard)  # error: E203 "the deck `cards` has no `discard`"
  let a = Fruit.pear  # error: E203 "the kind `Fruit` has no `pear`"
  let b = [orange]  # error: E202 "is a member of `Fruit` and `Paint`"
  let c = apple@+1  # error: E201 "no other copy"
  if x == 0:
    let inner = 1
  x = inner  # error: E201 "`inner`: it ended with its block"
  # One slip gives one error.
  let d = nothing  # error: E201 "unknown name"
  x = d + d.more
  tally turns  # error: E205 "already a metric or tally"
---
# `base()` runs the code that a variant replaces.
extends: base.yaml
functions:
  prize(n): base() + base(1) * 100
setup: |
  x = 2
  base()
  expect x == 6 and prize(x) == 212
flow: pass
---
# An attribute takes arguments, which each member names as it likes.
kinds:
  Unit:
    ghoul:
      on_death(victim): me.life += victim.worth
      bonus(n 0..9): n * 2
      worth: 2
    troll:
      on_death(other): me.life -= 1 if other == self else 0
      bonus: 7
      worth: 5
    rock: {}
state: {Player: {life: int}}
flow: |
  for unit in Unit:
    unit.on_death(troll)
  expect me.life == 4 and [unit.bonus(3) for unit in Unit] == [6, 7, 0] and ghoul.worth() == 2
---
# A call after a dot that is none.
kinds:
  Unit:
    ghoul:
      bonus(n): n
state: {Player: {life: int}}
functions: {heal(p): p.life += 1}
flow: |
  me.life = ghoul.bonus  # error: E302 "takes 1 value"
  me.life = me.life(2)  # error: E302 "is a variable"
  me.heal()  # error: E203 "is a function"
