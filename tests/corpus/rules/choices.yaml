# Options come in the order written, each once.
kinds: {Suit: [hearts, spades]}
state:
  game:
    xs: {list: 0..9, max: 4, start: [3, 1, 3]}
    limit: {type: 0..5, start: 2}
    picked: int
flow: |
  choose take(x in xs)
  picked = x
  choose pair(a in 1..3, b in a..3) where a + b != 4 and b != 2
  choose mix(s in [spades, none], on in [true, false], n in [-1])
  choose:
    bid(n in 1..limit):
      picked = n
    never(x in xs) where x > 5:
      picked = -1
    pass
    fold: picked = 0
  choose only
  choose bid(n in 4..5)
  choose keep(dice in subsets(xs, 0..2))
  picked = sum(dice) * 10 + len(dice)
  choose give(suits in subsets(Suit), who in others)
  expect len(suits) <= 2 and who == p2 and a <= b and x in xs
steps:
  - options: take 3, take 1
  - refused: [take 2, "`x in xs` does not hold"]
  - p1: take 3
  - options: pair 1 1, pair 2 3, pair 3 3
  - refused: [pair 1 3, "`a + b != 4` does not hold"]
  - refused: [pair 1 2, "`b != 2` does not hold"]
  - p1: pair 2 3
  - p2 sees: {picked: 3, a: 2, b: 3}
  - options: mix spades true -1, mix spades false -1, mix none true -1, mix none false -1
  - p1: mix none false -1
  - options: bid 1, bid 2, pass, fold
  - p1: bid 2
  - p1 sees: {picked: 2}
  - options: only
  - p1: only
  - options: bid 4, bid 5
  - p1: bid 5
  - options: keep [], keep [1], keep [1 3], keep [3], keep [3 3]
  - p1: keep 3 3
  - p1 sees: {picked: 62}
  - options: give [] p2, give [hearts] p2, give [hearts spades] p2, give [spades] p2
  - p1: give hearts spades p2
  - metrics: {actions: 8, decisions: 7}
---
# With no option, `else` runs, or the game is stuck.
kinds: {Suit: [hearts, spades]}
state:
  game:
    none_left: {list: 1..9, max: 2}
    missed: int
turn:
  phases:
    main: |
      choose take(x in none_left, suit in Suit)
      else:
        missed += 1
      expect x == 0 and suit == none and missed == 1
      choose:
        a where missed == 0: missed = 50
        b(y in none_left): missed = 60
      else:
        missed += 1
      choose some(z in 4..5)
      else: missed = 70
      expect missed == 2 and z >= 4
      if z == 4:
        choose:  # fault: E605 "in the phase `main`, p1 must choose `a` or `take`, but has no option"
          a where missed == 0
          take(x in none_left, suit in Suit)
      end game
---
# Mistakes in a choice.
kinds: {Suit: [hearts, spades]}
dice: {die: 1..6}
state: {game: {x: int, xs: {list: 0..9, max: 3}}}
functions:
  bump: |
    x += 1  # error: E305 "changing `x` cannot be used in the options of `choose`"
    return true
flow: |
  choose take(n in 1..3)
  choose take(s in Suit)  # error: E306 "takes other things here"
  choose take  # error: E306 "takes other things here"
  choose bid(amount in 1..x)  # error: E307 "needs bounds"
  choose twice(a in 1..2, a in 1..2)  # error: E205 "stands twice"
  choose:
    go
    go  # error: E205 "stands twice"
  choose row(r in [[1], [2]])  # error: E301 "a list cannot be part of an action"
  choose nobody(p in [none])  # error: E301 "is always `none`"
  choose picks(s in [s for a in 1..2 for s in subsets(xs)])  # error: E301 "the same pick twice"
  choose wrong(w in 1..2) where w  # error: E301 "needs true or false"
  else: pass
  choose number(k in 3)  # error: E301 "needs a list"
  choose luck where roll(die) > 3  # error: E305 "`roll` cannot be used"
  choose change where bump()
  choose counted where x  # error: E301 "needs true or false"
  choose many(b in 1..1001, c in 1..1000)  # error: E531 "more than 1,000,000 different actions"
  choose:
    inner(only_here in 1..2): pass
  x = only_here  # error: E201 "unknown name"
---
# The action with the number 0 can carry `false`.
state: {game: {x: int}}
flow: |
  choose answer(yes in [false, true])
  x = 1 if yes else 2
  choose wait
steps:
  - p1: answer false
  - p1 sees: {x: 2}
---
# A pick with too many actions to number is made part by part.
decks: {d: {shuffled: false, cards: {c: {for: {n: 1..52}}}}}
state: {Player: {hand: {hand: d}}}
flow: |
  draw(d, me.hand, count=4)
  choose swap(cards in subsets(me.hand, 0..5))
  say "{cards}"
  choose:
    meld(cards in subsets(me.hand, 2..5), p in others) where sum(c.n for c in cards) == 6:
      expect sum(c.n for c in cards) == 6 and p == p2
    pass
  choose never(cards in subsets(me.hand, 5..6))
  else: pass
  expect len(cards) == 0
steps:
  - options: swap_cards c_1, swap_cards c_2, swap_cards c_3, swap_cards c_4, swap_done
  - p1: swap_cards c_3
  - p1 sees: {cards: "[c_3]"}
  - p1: swap_cards c_1
  - options: swap_cards c_2, swap_cards c_4, swap_done
  - p1: swap_done
  - p1 hears: [c_1 and c_3]
  - options: meld, pass
  - p1: meld
  - options: meld_cards c_1, meld_cards c_2, meld_cards c_3, meld_cards c_4
  - p1: meld_cards c_2
  - options: meld_cards c_1, meld_cards c_3, meld_cards c_4
  - p1: meld_cards c_4
  - options: meld_done
  - p1: meld_done
  - options: meld_p p2
---
# A strategy reads the locals of the rule under way.
dice: {die: 1..6}
functions:
  ask(stake): |
    let faces = roll(die, count=2)
    choose:
      keep(n in 1..2): pass
      pass
flow: ask(3)
strategies:
  sharp: {keep: n * stake + sum(faces)}
steps:
  - chance: 2 5
  - scores sharp: {keep 1: 10, keep 2: 13, pass: 0}
---
# A strategy reads no local that is secret, or that a choice lacks.
state: {game: {x: {type: 0..3, visible: nobody}}}
flow: |
  let hidden = x
  choose ask
  if x == 0:
    let extra = 1
    choose bid
  choose bid
strategies:
  peeking: {ask: hidden}  # error: E309 "cannot see"
  lost: {bid: extra}  # error: E201 "wherever `bid` is offered"
---
# A strategy cannot score a large pick as a whole.
flow: |
  choose swap(numbers in subsets(1..52, 5))
strategies:
  greedy:
    swap: sum(numbers)  # error: E305 "part by part"
