# Piles keep their order, and hands have none.
decks:
  cards:
    shuffled: false
    cards: {a: {worth: 1}, b: {count: 2, worth: 2}, c: {worth: 3}, d: {worth: 4}, e: {worth: 5}}
state:
  game:
    stack: {pile: cards}
    row: {hand: cards, per: 1..2}
  Player:
    hand: {hand: cards}
functions:
  hand_of(p): p.hand
  worth(zone): |
    let sum = 0
    for card in zone:
      sum += card.worth
    return sum
flow: |
  expect [x for x in cards] == [a, b, b, c, d, e] and len(cards.cards) == 5 and len(cards) == 6
  expect top(cards) == a and cards[3] == c and cards[6] == none and cards[-1] == none and top(stack) == none
  expect move(cards, stack) == a and move(cards, stack, card=d) == d and move(cards, stack, under=true) == b
  expect [x for x in stack] == [d, a, b] and [x for x in cards] == [b, c, e]
  expect a in stack and c not in stack and none not in stack
  expect draw(stack, me.hand, count=2) == a and draw(cards, me.hand, count=0) == none
  expect draw(stack, me.hand, up_to=5) == b and draw(stack, me.hand, up_to=5) == none
  move(cards, hand_of(me), card=b)
  expect [x for x in me.hand] == [a, b, b, d] and len(me.hand) == 4 and distinct(me.hand) == [a, b, d]
  expect sum(x.worth for x in me.hand) == 9 and count(x == b for x in me.hand) == 2 and worth(me.hand) == 9
  expect len([x for x in me.hand for y in me.hand where x == y]) == 6 and len(subsets(me.hand, 2)) == 4
  expect best(x for x in me.hand by x.worth) == d and sorted(x for x in me.hand by -x.worth) == [d, b, b, a]
  expect worth(cards) == 8 and worth(p2.hand) == 0 and first(p2.hand) == none
  move(me.hand, p2.hand, card=b, count=2)
  expect len(p2.hand) == 2 and b not in me.hand
  expect discard(me.hand, d) == d and discard(cards) == c and [x for x in cards.discards] == [c, d]
  move_all(cards.discards, stack)
  move_all(p2.hand, stack)
  expect [x for x in stack] == [b, b, d, c]
  move(stack, stack, under=true)
  move(stack, stack, card=d)
  expect [x for x in stack] == [d, b, c, b]
  # A loop sees the cards that were there when it began, and a name for a zone follows the zone.
  let zone = row[2]
  for card in stack where card != c:
    move(stack, zone, card)
  expect len(zone) == 3 and len(row[1]) == 0 and [x for x in stack] == [c]
  expect len(row[1] if len(stack) == 0 else row[2]) == 3
  draw(cards if len(zone) == 0 else stack, p2.hand if len(cards) == 1 else stack)
  move_all(cards if c in p2.hand else stack, p2.hand)
  expect p2.hand == [c, e] and p2.hand + me.hand - [e] == [c, a]
  choose lay(card in zone)
steps:
  - options: lay b, lay d
---
# Chance picks a shuffled card when it is first needed.
decks:
  cards:
    refill: discards
    cards: {a: 2, b: 1, c: 1}
state:
  game:
    seen: cards
    table: {pile: cards}
    hand: {hand: cards}
flow: |
  draw(cards, table)
  seen = cards[1]
  move(table, cards, under=true)
  draw(cards, hand)
  expect draw(cards, hand) == seen
  discard(cards, count=2)
  expect len(cards) == 0 and top(cards) == none
  draw(cards, table)
  expect len(cards) == 1 and len(cards.discards) == 0
  choose wait
  discard(hand)
  shuffle(table, hand, cards, cards.discards, table)
  expect len(table) == 4 and len(hand) + len(cards) + len(cards.discards) == 0
  move(table, hand, card=c)
  seen = top(table)
  expect first(table) == seen and move(table, hand) == seen
  shuffle(table)
  choose done
steps:
  - odds: {a: 1/2, b: 1/4, c: 1/4}
  - chance: b
  - odds: {a: 2/3, c: 1/3}
  - chance: a
  - odds: {a: 1/2, c: 1/2}
  - chance: c
  # Only the other `a` could lie above the `b` that went under.
  - referee sees: {hand: "[a c]", cards.discards: "[]"}
  - odds: {a: 1/2, b: 1/2}
  - chance: a
  - p1: wait
  - odds: {a: 1/2, c: 1/2}
  - chance: a
  - odds: {a: 2/3, b: 1/3}
---
# A draw takes the old top card, then refills; with nothing left it is a fault.
decks:
  cards:
    refill: discards
    shuffled: false
    cards: {a: 1, b: 1, c: 1}
  coins: {cards: {copper: 4, gold: 2}}
state:
  game:
    hand: {hand: cards}
    many: {type: int, start: 4}
  Player:
    stock: {pile: coins, refill: spent, start: [copper], visible: nobody}
    spent: {pile: coins, start: [gold]}
    purse: {hand: coins}
flow: |
  discard(cards, count=2)
  draw(cards, hand, count=2)
  expect c in hand and len(cards) == 1
  draw(p2.stock, p2.purse, up_to=3)
  expect [x for x in p2.purse] == [copper, gold] and len(p1.spent) == 1 and len(p2.spent) == 0
  choose case(n in 1..6)
  if n == 1: draw(cards, hand, count=2)  # fault: E604 "`cards` has no card left to take"
  if n == 2: discard(p1.purse)  # fault: E604 "`purse` has no card left to take"
  if n == 3: discard(p1.purse, gold)  # fault: E604 "`purse` does not hold the card gold"
  if n == 4: discard(cards, c)  # fault: E604 "`cards` does not hold the card c"
  if n == 5: draw(cards, hand, count=many)  # fault: E604 "4 cards cannot be moved"
steps:
  - odds: {a: 1/2, b: 1/2}
  - chance: a
  - p1 sees: {hand: "[a c]"}
---
# `play` runs an effect while the card is in play.
players: 2
decks:
  cards:
    shuffled: false
    cards:
      gain: {effect: me.score += 10 + len(cards.in_play)}
      blank: 1
      keep:
        effect: move(cards.in_play, me.kept, card=self)
      again:
        count: 2
        effect: play(cards)
      stop:
        effect: |
          as p2:
            me.score += 5
            end turn
      last: {effect: me.score += len(cards.in_play)}
state:
  Player:
    score: int
    kept: {hand: cards}
turn: |
  if me == p2:
    expect [x for x in cards.discards] == [again, again, stop, blank] and len(cards.in_play) == 0
    expect p1.score == 11 and me.score == 5
    expect play(cards, last) == last and me.score == 6
    end game
  expect play(cards, to=p2.kept) == gain and gain in p2.kept
  play(cards)
  play(cards)
  expect keep in me.kept and len(cards.discards) == 1
  play(cards)
  me.score = -1
---
# Mistakes with cards.
decks:
  cards:
    cards:
      a: {effect: x + 1}  # error: E304 "nothing is done"
      b: {effect: x += 1}
  coins: {cards: {gold: 2}}
state:
  game:
    x: int
    hand: {hand: cards}
    stack: {pile: cards}
turn: |
  move(cards, coins)  # error: E301 "holds `coins` cards"
  move(cards, hand, card=gold)  # error: E301 "a member of `cards`"
  move(cards, x)  # error: E301 "a zone of cards"
  move(cards, hand, under=true)  # error: E302 "nothing goes under it"
  move(cards, hand, count=1, up_to=2)  # error: E302 "cannot be combined"
  draw(cards, hand, count=3)  # error: E308 "3 cards cannot be moved"
  shuffle(hand)  # error: E301 "cannot be shuffled"
  shuffle(stack, coins)  # error: E301 "holds `coins` cards"
  let one = top(hand)  # error: E301 "no top card"
  let two = hand[0]  # error: E301 "cannot be indexed"
  let three = hand if x == 0 else stack  # error: E301 "copies of one zone"
  top(stack)  # error: E304 "nothing is done"
  play(cards)
end:
  when: top(cards) == a  # error: E305 "chance picks the cards of the shuffled pile"
---
# A pile that starts empty is not a shuffled one, so a condition may look at its top.
decks: {cards: {cards: {a: 1, b: 1}}}
state: {game: {heap: {pile: cards}}}
flow: |
  move(cards, heap, card=b)
  choose:
    high where top(heap) == b: pass
    low where top(heap) == a: pass
steps:
  - options: high
---
# Taking by position, and digging.
decks:
  cards:
    shuffled: false
    refill: discards
    cards: {a: {worth: 0}, b: {worth: 0}, c: {worth: 1}, d: {worth: 0}, e: {worth: 2}, f: {worth: 0}}
state: {game: {hand: {hand: cards}, aside: {pile: cards}}}
flow: |
  expect draw(cards, aside, at=-1) == f and move(cards, aside, at=1) == b and cards == [a, c, d, e]
  expect discard(cards, until=[x for x in cards.cards where x.worth > 0]) == c and cards.discards == [c, a]
  expect draw(aside, hand, until=a) == none and hand == [b, f]
  expect discard(cards, until=b) == none and len(cards.discards) == 4
  shuffle(aside, cards.discards)
  draw(aside, hand, at=-1)
  choose case(n in 1..2)
  if n == 1: draw(aside, hand, at=3)  # fault: E604 "`aside` has no card at 3: it holds 3"
---
decks: {cards: {cards: {a: 2}}}
state: {game: {hand: {hand: cards}}}
turn: |
  discard(hand, at=0)  # error: E302 "means nothing"
  draw(cards, hand, until=a, count=2)  # error: E302 "cannot be combined"
---
# A deck's name is its pile, which no constant can read.
decks: {pack: {cards: {ace: 1}}}
metrics:
  left:
    for: {c: pack}  # error: E403 "the pile `pack`"
    value: 1
flow: discard(pack)
---
# `draw` takes all that `move` does.
decks:
  deck: {shuffled: false, cards: [a, b, c]}
state:
  game: {row: {pile: deck}}
flow: |
  draw(deck, row)
  draw(deck, row, card=c, under=true)
  expect row == [a, c]
