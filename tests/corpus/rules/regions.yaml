# A board for each player, a rhombus and a rectangle of hexagons.
boards:
  rhombus: {hex: [3, 2]}
  brick: {hex: {rectangle: [2, 3]}}
  farm: {grid: [2, 1], for: {owner: Player}}
flow: |
  expect len(rhombus) == 6 and neighbours(a1) == [b1, a2] and len(neighbours(b1)) == 4 and rhombus[3, 2] == c2
  expect neighbours(brick_a1) == [brick_b1, brick_a2] and len(neighbours(brick_a2)) == 5
  expect step(brick_a2, north_west) == brick_a3 and step(brick_a2, north_east) == brick_b3
  for p in players:
    expect len(p.farm) == 2 and all(cell.board.owner == p for cell in p.farm)
  expect p2.farm[2, 1] == farm_p2_b1 and neighbours(farm_p1_b1) == [farm_p1_a1]
---
# A group is joined over spaces with the same value.
boards:
  field: {grid: [3, 3], spaces: {a1: {wet: true}, a2: {wet: true}, c3: {wet: true}}}
state: {Space: {stone: Player}}
flow: |
  for cell in [a1, b1, b2, c3]:
    cell.stone = p1
  a2.stone = p2
  expect sorted(group(b2.stone)) == [a1, b1, b2] and group(c3.stone) == [c3] and group(a2.stone) == [a2]
  expect sorted(group(c1.stone)) == [c1, c2] and group(a1.wet) == [a1, a2] and len(group(b2.wet)) == 6
  b3.stone = p1
  expect len(group(c3.stone)) == 5
---
# Shapes turn and flip.
kinds:
  Tile:
    ell: {shape: [[0, 0], [0, 1], [0, 2], [1, 0]]}
    pair: {shape: [[0, 0], [1, 0]]}
boards:
  field: {grid: [3, 3]}
  comb: {hex: 1}
state: {game: {tile: {type: Tile, start: ell}}}
flow: |
  expect footprint(tile.shape, a1) == [a1, a2, a3, b1] and footprint(tile.shape, a3, turn=1) == [a3, b3, c3, a2]
  expect footprint(tile.shape, c1, flipped=true) == [c1, c2, c3, b1] and fits(tile.shape, c1, turn=-1)
  expect count(fits(tile.shape, cell, turn) for cell in field for turn in 0..3) == 8
  expect [footprint(pair.shape, comb[0, 0], turn)[1] for turn in 0..2] == [step(comb[0, 0], d) for d in [east, south_east, south_west]]
  expect footprint(pair.shape, comb[0, 0], flipped=true)[1] == comb[-1, 0]
---
# A shape must fit.
boards: {field: {grid: [3, 3]}}
flow: |
  let cells = footprint([[0, 0], [1, 0]], c3)  # fault: E609 "beyond the board"
---
# Positions are remembered exactly, as far back as `within` says.
boards: {field: {grid: [8, 8]}}
state: {Space: {owner: Player}, game: {big: int}}
functions:
  seen: repetitions([cell.owner for cell in field], me, big, within=4)
flow: |
  expect seen() == 1 and seen() == 2
  h8.owner = p2
  expect seen() == 1
  h8.owner = none
  expect seen() == 3 and seen() == 3
  big = -2147483648
  expect seen() == 1
  as p2:
    expect seen() == 1
---
# A move is tried out, and leaves no trace.
boards: {road: {track: 1..4}}
state: {Space: {owner: Player}, game: {moves: {list: Space, max: 4}}, Player: {placed: 0..4}}
functions:
  put(cell): |
    cell.owner = me
    me.placed += 1
    moves += [cell]
    say "{me} takes {cell}."
    tally stones
  touching: any(a.owner != none and b.owner != none for a in road for b in neighbours(a))
flow: |
  put(road_1)
  expect after(put(road_3), moves) == [road_1, road_3] and moves == [road_1] and me.placed == 1
  expect after(put(road_3), after(put(road_4), me.placed)) == 3 and road_3.owner == none
  choose take(cell in road) where cell.owner == none and not after(put(cell), touching())
  put(cell)
steps:
  - options: take road_3, take road_4
  - refused: [take road_2, "not after"]
  - p1 hears: [p1 takes road_1.]
  - p1 sees: {p1.placed: "1", road_2.owner: none}
  - p1: take road_4
  - metrics: {stones: 2}
---
# What cannot be tried out.
dice: {die: 1..6}
state: {game: {x: int}}
functions:
  gamble: x = roll(die)  # error: E305 "cannot be tried out"
  again: x = after(again(), x)  # error: E310 "needs its own result"
  look: x + 1
flow: |
  x = after(gamble(), x)
  x = after(look(), x)  # error: E304 "nothing to try"
  again()
