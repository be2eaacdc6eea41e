# Who sees and hears what.
dice: {die: 1..3}
decks: {cards: {cards: {a: 1, b: 1, c: 1, d: 1}}}
state:
  game: {vault: {type: int, visible: nobody, start: 7}}
  Player:
    hand: {hand: cards, visible: owner}
    number: {type: 0..3, visible: owner}
    bid: {type: 0..2, visible: owner}
flow: |
  for p in players:
    draw(cards, p.hand)
  me.number = roll(die, secretly=true)
  say "You have {me.number} and {me.hand}." to me
  say "{{Public}}: {len(me.hand)}, {[1, 2, 3]}, {me == p1}, {first([p for p in others where p.out])}."
  as each of players:
    choose secretly bid(n in 1..2)
    me.bid = n
  choose wait
  show(p2.bid)
  show(p2.hand, to=p1)
  choose wait
  show(top(cards), to=me)
  choose wait
  shuffle(cards, p2.hand)
  draw(cards, p2.hand)
  choose wait
steps:
  - chance: a
  - chance: b
  - chance: 3
  - p1 hears:
      - p1 draws a.
      - p2 draws a card.
      - "p1 rolls the die in secret: 3"
      - "To p1 only: You have 3 and a."
      - "{Public}: 1, 1, 2 and 3, true, none."
  - p1: bid 2
  - p2 sees: {p1.hand: "[?]", p2.hand: "[b]", p1.number: "-", p1.bid: "-", vault: "-", n: "-", cards: "[? ?]"}
  - p2 hears: [p1 chooses in secret.]
  - p2 guesses: {p1.bid: 1|2, p1.number: 1|2|3, p1.hand: "[a]|[c]|[d]", p2.hand: "[b]", vault: 7}
  - p2: bid 1
  - p1 guesses: {p1.bid: 2, p2.bid: 1|2, p1.number: 3, p2.hand: "[b]|[c]|[d]"}
  - p1: wait
  - p1 guesses: {p2.bid: 1, p2.hand: "[b]"}
  - p1: wait
  - chance: d
  - p1 guesses: {cards: "[d ?]"}
  - p2 guesses: {cards: "[a ?]|[c ?]|[d ?]"}
  - p1: wait
  - chance: c
  - p1 guesses: {p2.hand: "[b]|[c]|[d]"}
---
# A guess keeps the cards that were seen to move.
players: 3
decks: {cards: {cards: {a: 1, b: 1, c: 1, d: 1, e: 1}}}
state:
  game: {table: {hand: cards, start: [a]}}
  Player: {hand: {hand: cards, visible: owner}}
flow: |
  move(table, p2.hand)
  draw(cards, p2.hand)
  draw(cards, p1.hand)
  choose wait
  move(p1.hand, cards, under=true)
  choose wait
  move(p2.hand, p3.hand)
  choose wait
steps:
  - chance: b
  - chance: c
  - p1 guesses: {p2.hand: "[a b]|[a d]|[a e]"}
  - p3 guesses: {p2.hand: "[a b]|[a c]|[a d]|[a e]"}
  - p1: wait
  - p1 guesses: {cards: "[? ? c]"}
  - p2 guesses: {cards: "[? ? c]|[? ? d]|[? ? e]"}
  - p1: wait
  - chance: a
  - p3 guesses: {p3.hand: "[a]", p2.hand: "[b]|[c]|[d]|[e]"}
  - p2 guesses: {p3.hand: "[a]", p2.hand: "[b]"}
---
# A secret that is worked out from another is guessed, and telling one is a warning.
dice: {die: 1..3}
state: {Player: {number: {type: int, visible: owner}}}
flow: |
  me.number = 2 * roll(die, secretly=true)
  say "{me.number}"  # error: W701 "tells a secret"
  say "{p1.number}" to p2  # error: W701 "tells a secret"
  let known = me.number
  show(known)
  say "{known}"
  choose wait
steps:
  - chance: 1
  - p2 guesses: {p1.number: 2}
---
# One secret in several variables is the same in each.
dice: {die: 1..3}
state: {game: {copy: {type: 0..3, per: 1..2, visible: nobody}}}
flow: |
  let pips = roll(die, secretly=true)
  for n in 1..2:
    copy[n] = pips
  show(copy[1] > 1)
  choose wait
steps:
  - chance: 2
  - p2 guesses: {"copy[1]": 2|3, "copy[2]": 2|3}
---
# A secret local is hidden from the others.
dice: {die: 1..3}
state: {game: {x: int}}
flow: |
  let open = roll(die)
  let mine = roll(die, secretly=true)
  as p2:
    choose call(n in 1..3)  # fault: E612 "`mine` holds a secret while another player chooses"
  x = open + mine
steps:
  - chance: 1
  - chance: 2
  - p1 sees: {open: 1, mine: 2}
  - p2 sees: {open: 1, mine: "-"}
  - unguessable: holds a secret
---
# A guess keeps what was shown or named, and nothing more.
dice: {die: 1..3}
decks: {cards: {cards: {a: 1, b: 1, c: 1}}}
kinds: {Plan: [cooperate, defect]}
state:
  Player:
    hand: {hand: cards, visible: owner}
    number: {type: 0..3, visible: owner}
    plan: {type: Plan, visible: owner}
flow: |
  me.number = roll(die, secretly=true)
  let old = me.number
  me.number = roll(die, secretly=true)
  show(old)
  choose secretly:
    help: me.plan = cooperate
    betray: me.plan = defect
  draw(cards, me.hand)
  choose lay(card in me.hand)
  as p2: choose allow
  discard(me.hand, card)
steps:
  - chance: 1
  - chance: 2
  - p1: betray
  - chance: a
  - p1: lay a
  - p1 sees: {p1.plan: defect}
  - p2 guesses: {p1.number: 1|2|3, p1.hand: "[a]", p1.plan: cooperate|defect}
---
# A secret that decides whether a call is made is in all that the call hides.
dice: {die: 1..2}
state: {Player: {mark: {type: bool, visible: owner}}}
functions:
  mark: me.mark = true
flow: |
  if roll(die, secretly=true) == 1: mark()
  as p2: choose wait
steps:
  - chance: 1
  - p2 guesses: {p1.mark: false|true}
---
# Visible to the others, or to a team.
players: 4
dice: {die: 1..3}
decks: {cards: {cards: {a: 1, b: 1, c: 1}}}
state:
  Player:
    team: {type: 0..1, start: self.seat % 2}
    brow: {hand: cards, visible: others}
    plan: {type: 0..3, visible: team}
flow: |
  draw(cards, me.brow)
  me.plan = roll(die, secretly=true)
  as p2: choose wait
steps:
  - chance: b
  - chance: 2
  - p1 sees: {p1.brow: "[?]", p1.plan: 2}
  - p2 sees: {p1.brow: "[b]", p1.plan: "-", p4.plan: 0}
  - p3 sees: {p1.plan: 2, p2.plan: "-"}
  - p1 guesses: {p1.brow: "[a]|[b]|[c]"}
  - p2 guesses: {p1.brow: "[b]", p1.plan: 1|2|3}
  - p3 guesses: {p1.plan: 2}
