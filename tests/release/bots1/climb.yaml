rulekit: 1
name: Climb
players: 2
dice: {die: 1..4}
state:
  Player:
    height: 0..20
turn: |
  choose reach(steps in 1..4)
  if roll(die) >= steps:
    me.height += steps
  if me.height >= 12:
    win(me)
end:
  estimate: me.height
