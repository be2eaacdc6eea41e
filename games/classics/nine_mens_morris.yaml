# Rules: the traditional game, with flying. As in OpenSpiel, 200 turns draw.
rulekit: 1
name: Nine Men's Morris
description: >
  Place nine men, then slide them along the lines. Three in a line make a mill, which takes a man. With three men left
  you may fly, and with two, or no move, you lose.
mechanics: [map, in a row, capture]
players: 2

# Three squares, one inside the other. Each has eight points, clockwise from the top left, and the odd ones are joined.
boards:
  yard:
    spaces:
      point:
        for: {square: 1..3, n: 0..7}
        xy: ["square * [-1, 0, 1, 1, 1, 0, -1, -1][n]", "square * [1, 1, 1, 0, -1, -1, -1, 0][n]"]
    paths:
      sides:
        for: {square: 0..2, n: 0..7}
        along: ["yard[8 * square + n + 1]", "yard[8 * square + (n + 1) % 8 + 1]"]
      spokes:
        for: {n: [1, 3, 5, 7]}
        along: ["yard[n + 1]", "yard[n + 9]", "yard[n + 17]"]

kinds:
  Mill:
    side:
      for: {square: 1..3, corner: [0, 2, 4, 6]}
      points: "[p for p in yard where p.square == square and (p.n - corner) % 8 < 3]"
    spoke:
      for: {n: [1, 3, 5, 7]}
      points: "[p for p in yard where p.n == n]"

state:
  Space:
    man: Player
  Player:
    in_hand: {type: 0..9, start: 9}
    men: {type: 2..9, start: 9}

functions:
  men_of(p): |
    [point for point in yard where point.man == p]
  in_reach(point): yard.spaces if me.men == 3 else neighbours(point)
  in_mill(point): any(all(p.man == point.man for p in mill.points) for mill in Mill where point in mill.points)
  arrive(point): |
    point.man = me
    if in_mill(point):
      let rival = first(others)
      choose take(victim in men_of(rival)) where not in_mill(victim) or all(in_mill(p) for p in men_of(rival))
      victim.man = none
      rival.men -= 1
      if rival.men == 2:
        win(me)

turn: |
  choose:
    place(point in yard) where me.in_hand > 0 and point.man == none:
      me.in_hand -= 1
      arrive(point)
    move(point in men_of(me), target in in_reach(point)) where me.in_hand == 0 and target.man == none:
      point.man = none
      arrive(target)
  else: win(others)

end:
  when: turn_count == 200

looks:
  p1: {colour: white, label: White}
  p2: {colour: black, label: Black}
