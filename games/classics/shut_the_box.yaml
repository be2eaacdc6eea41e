# Rules: the traditional pub game, for one.
rulekit: 1
name: Shut the Box
description: >
  Roll two dice, and shut tiles that add up to the roll. Once all above 6 are shut, you may roll one die. Shut them all
  before a roll cannot be matched.
mechanics: [dice, solo]
players: 1

params:
  tiles: {default: 9, min: 1, max: 12}
  most_dice: {default: 2, min: 1, max: 2}

dice:
  die: 1..6

state:
  game:
    open: {list: 1..tiles, max: tiles, start: 1..tiles}

turn: |
  choose throw(n in 1..most_dice) where n == most_dice or max(open) <= 6
  let total = sum(roll(die, count=n))
  choose shut(picked in subsets(open, 1..4)) where sum(picked) == total
  else: end game
  open -= picked

end:
  when: len(open) == 0
  eligible: len(open) == 0
  payoff: {value: 1 if me in winners else 0, min: 0, max: 1}

metrics:
  left_open: sum(open)
