# Tracks and rings.
boards:
  road: {track: 3..8}
  loop: {ring: 5}
state: {game: {at: {type: Space, start: road_4}, on: {type: Space, start: loop_3}, n: {type: int, start: 2}}}
flow: |
  expect road[n + 2] == at and at.index == 4 and at.board == road and road.first == road_3 and road.last == road_8
  expect len(road) == 6 and [s.index for s in on.board] == 0..4 and at in road and at not in loop.spaces
  expect ahead(at, n) == road_6 and ahead(at, 50 * n) == road_8 and ahead(at, -n) == road_3 and ahead(at, 0) == at
  expect ahead(on, n) == loop_0 and ahead(on, -2 * n) == loop_4 and ahead(on, 11) == loop_4
  expect step(at, forward) == road_5 and step(road_3, backward) == none and step(loop_4, forward) == loop_0
  expect step(step(step(at, backward), backward), forward) == none and forward.opposite == backward
  expect [s.index for s in ray(at, forward)] == 5..8 and [s.index for s in ray(on, backward)] == [2, 1, 0, 4]
  expect sorted(neighbours(at)) == [road_3, road_5] and sorted(neighbours(loop_0)) == [loop_1, loop_4]
  expect distance(at, road_8) == 4 and distance(on, loop_0) == 2 and distance(at, on) == -1 and distance(at, at) == 0
  expect len(lines(road, 3)) == 4 and len(lines(loop, 3)) == 5 and len(lines(at, 3)) == 2
  choose case(k in 1..3)
  if k == 1: at = road[n]  # fault: E609 "the board `road` has no space 2"
  if k == 2: at = ahead(step(ahead(at, 9), forward), 1)  # fault: E603 "is `none` here"
---
# Grids and hex boards.
boards:
  field: {grid: [4, 3]}
  comb: {hex: 1}
  chess: {grid: [3, 3], diagonals: true}
state:
  game: {at: {type: Space, start: b2}, one: {type: int, start: 1}}
  Space: {wall: bool}
flow: |
  expect field[one + 1, 2] == at and at.x == 2 and at.y == 2 and field[0, one] == none and field[one, 4] == none
  expect field.first == a1 and field.last == d3 and len(field) == 12
  expect step(at, north) == b3 and step(at, south_west) == a1 and step(b3, north) == none and north.opposite == south
  expect ray(at, east) == [c2, d2] and ray(a1, north_east) == [b2, c3] and ray(a1, west) == []
  expect sorted(neighbours(at)) == sorted([a2, c2, b1, b3]) and len(neighbours(a1)) == 2
  expect len(neighbours(chess_b2)) == 8 and distance(chess_a1, chess_c3) == 2 and distance(a1, d3) == 5
  expect len(lines(field, 3)) == 6 + 4 + 4 and len(lines(field, 4)) == 3 and len(lines(at, 3)) == 5
  expect len(lines(chess, 3)) == 8 and len(lines(chess, 4)) == 0 and all(at in line for line in lines(at, 2))
  let centre = comb[0, 0]
  expect len(comb) == 7 and len(neighbours(centre)) == 6 and len(lines(comb, 3)) == 3 and comb[one, one] == none
  expect step(centre, east) == comb[one, 0] and step(centre, north) == none and distance(comb[-1, 0], comb[1, 0]) == 2
  expect [b[one, one] for b in Board] == [a1, none, chess_a1]
  b1.wall = true
  b2.wall = true
  let open = [s for s in field where not s.wall]
  expect distance(a1, c1, through=open) == 6 and distance(a1, b2, through=open) == 2
  expect reachable(a1, steps=3, through=open) == [a1, a2, a3, b3] and reachable(at, steps=0) == [at]
  expect len(reachable(a1)) == 12 and len(reachable(at, one)) == 5 and len(reachable(b1, through=open)) == 11
  expect reachable(a1, through=[]) == [a1] and distance(a1, c1, through=[a2]) == -1
  expect any(all(s.wall for s in line) for line in lines(at, 2))
  expect not any(all(s.wall for s in line) for line in lines(field, 3))
---
# Paths that open and close, read from a table.
boards:
  town:
    spaces: [home, bridge, market, well]
    paths:
      lane: [home, bridge]
      gate: {along: [bridge, market], while: open}
      slide: {along: [market, well, home], one_way: true}
    parts:
      tower:
        for: {k: 0..2}
        spaces:
          foot: {after: foot@+1}
        paths:
          wall: {along: [foot, foot@+1], one_way: true, while: tower.height > k}
state:
  game: {open: bool}
  tower: {height: 0..3}
flow: |
  expect neighbours(bridge) == [home] and distance(home, market) == -1 and distance(market, bridge) == 3
  expect distance(home, market, any_path=true) == 2 and reachable(home) == [home, bridge]
  open = true
  expect neighbours(bridge) == [home, market] and distance(home, well) == 3 and neighbours(well) == [home]
  expect reachable(home) == [home, bridge, market, well] and foot_2.after == foot_0
  for t in tower:
    t.height = 2
  expect reachable(foot_1) == [foot_1, foot_2] and distance(foot_0, foot_2) == 2
  tower_2.height = 3
  expect reachable(foot_1) == [foot_1, foot_2, foot_0]
---
# Paths whose conditions are tested one by one.
boards:
  town:
    spaces: [home, bridge, market]
    paths:
      toll: {along: [home, bridge], while: me.gold >= 10}
      ford: {along: [home, bridge], while: any(p.gold < 0 for p in players)}
      lane: [bridge, market]
state: {Player: {gold: int}}
flow: |
  expect neighbours(home) == [] and distance(home, market) == -1
  me.gold = 10
  expect neighbours(bridge) == [home, market] and distance(home, market) == 2
  as p2:
    expect reachable(home) == [home]
  p2.gold = -1
  expect neighbours(home) == [bridge]
---
# Mistakes on boards.
boards:
  road: {track: 5}
state: {game: {at: Space, n: int, flag: bool}}
flow: |
  at = road[6]  # error: E308 "has no space 6"
  at = road[1, 1]  # error: E302 "not indexed by 2 numbers"
  at = at + 1  # error: E301 "needs a number"
  at = ahead(1, 1)  # error: E301 "a member of `Space`"
  at = step(at, 1)  # error: E301 "a member of `Direction`"
  n = len(lines(road, n))  # error: E307 "must be known before play"
  n = len(lines(road, 6))  # error: E308 "no board has a line of 6"
  n = distance(at, at, any_path=flag)  # error: E301 "must be known before play"
  n = len(reachable(at, through=[1]))  # error: E301 "a member of `Space`"
---
# A search stops at the space that settles it, and finds what a stored list of spaces gives.
boards:
  field: {grid: [4, 3]}
  lane: {track: 3}
dice: {die: 1..12}
state:
  Space: {wall: bool}
flow: |
  repeat 4:
    field.spaces[roll(die) - 1].wall = true
  let open = [s for s in field where not s.wall]
  for start in field:
    expect reachable(start, through=[s for s in field where not s.wall]) == reachable(start, through=open)
    expect any(s.x == 4 for s in reachable(start, through=[s for s in field where not s.wall])) == any(s.x == 4 for s in reachable(start, through=open))
  expect reachable(a1, through=[s for s in lane]) == [a1] and len(reachable(a1, through=[s for s in field where s.y == 1])) == 4
  for s in reachable(a1, through=[s for s in field where s.y == 1 and (s.wall or not a1.wall or true)]):
    s.wall = false
  expect not any(s.wall for s in field where s.y == 1)
---
# Beside a list, a board is the list of its spaces.
boards:
  field: {grid: [2, 1]}
  road: {track: 2}
state:
  game: {dry: bool, all: {list: Space, max: 4, start: field + road}}
flow: |
  expect field + road == all and [road_2] + field - [a1] == [road_2, b1] and road - [road_1] == [road_2]
  expect field == [a1, b1] and field != road
  let best_space = none
  for space in field if dry else [road_2]: best_space = space
  expect best_space == road_2
---
# A board is not a space.
boards:
  field: {grid: [2, 1]}
state:
  game: {dry: bool, at: Space}
flow: |
  at = a1 if dry else field  # error: E301 "needs a member of `Space`"
