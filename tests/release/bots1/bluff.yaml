rulekit: 1
name: Bluff
players: 2
state:
  Player:
    hidden: {type: 0..3, visible: owner}
flow: |
  choose secretly hide(n in 1..3)
  p1.hidden = n
  as p2:
    choose seek(m in 1..3)
    win(p2 if m == p1.hidden else p1)
