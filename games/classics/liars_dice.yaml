# Rules: one round of the traditional game, as OpenSpiel plays it: sixes are wild.
rulekit: 1
name: Liar's Dice
description: >
  Roll in secret, then bid ever higher on how many of all the dice show a face, until someone doubts the last bid.
  Sixes count as any face.
mechanics: [dice, bidding, bluffing]
players: 2

params:
  dice_each: {default: 5, min: 1, max: 6}

dice:
  die: 1..6

state:
  game:
    claimed: 0..2 * dice_each
    claimed_face: 1..6
  Player:
    cup: {list: 1..6, max: dice_each, visible: owner}

setup: |
  as each of players:
    me.cup = roll(die, count=dice_each, secretly=true)

turn: |
  choose:
    bid(amount in 1..2 * dice_each, face in 1..6) where amount > claimed or (amount == claimed and face > claimed_face):
      claimed = amount
      claimed_face = face
    doubt where claimed > 0:
      for p in players:
        show(p.cup)
      let found = count(pips == claimed_face or pips == 6 for p in players for pips in p.cup)
      win(me if found < claimed else first(others))
