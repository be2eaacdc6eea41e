# Rules: our own. This file is their only source.
rulekit: 1
name: Allotments
description: >
  Two dice give a shape and a crop, and everyone draws that on their own sheet. The largest patch of each crop scores its
  size, and each full row or column 3. Whoever cannot or will not draw the shape loses 2.
mechanics: [dice, roll-and-write, tile-laying, polyominoes, personal boards, groups]
players: {min: 1, max: 4, default: 2}

params:
  rounds: {default: 11, min: 1, max: 20}

kinds:
  Crop: [beans, carrots, pumpkins]
  Shape:
    pair: {cells: [[0, 0], [1, 0]]}
    strip: {cells: [[0, 0], [1, 0], [2, 0]]}
    corner: {cells: [[0, 0], [1, 0], [0, 1]]}
    square: {cells: [[0, 0], [1, 0], [0, 1], [1, 1]]}
    tee: {cells: [[0, 0], [1, 0], [2, 0], [1, 1]]}
    hook: {cells: [[0, 0], [1, 0], [2, 0], [0, 1]]}

dice:
  shape_die: [pair, strip, corner, square, tee, hook]
  crop_die: [beans, carrots, pumpkins]

boards:
  sheet: {grid: [6, 6], for: {owner: Player}}

state:
  game:
    shape: Shape
    seed: Crop
  Space:
    crop: Crop
  Player:
    misses: 0..rounds

functions:
  has_room(at, turns): fits(shape.cells, at, turn=turns) and all(c.crop == none for c in footprint(shape.cells, at, turn=turns))
  largest_patch(crop): max(len(group(cell.crop)) if cell.crop == crop else 0 for cell in me.sheet)

turn: |
  choose:
    plant(at in me.sheet, turns in 0..3) where has_room(at, turns):
      for cell in footprint(shape.cells, at, turn=turns):
        cell.crop = seed
    pass: me.misses += 1

flow: |
  repeat rounds:
    shape = roll(shape_die)
    seed = roll(crop_die)
    for p in players:
      take_turn(p)

end:
  score:
    patches: sum(largest_patch(crop) for crop in Crop)
    rows: 3 * count(all(cell.crop != none for cell in me.sheet where cell.y == n) for n in 1..6)
    columns: 3 * count(all(cell.crop != none for cell in me.sheet where cell.x == n) for n in 1..6)
    misses: -2 * me.misses
  payoff: {value: score(me), min: -2 * rounds, max: 72}

looks:
  shape: {show: hidden}
  seed: {show: hidden}
  beans: {colour: green}
  carrots: {colour: yellow}
  pumpkins: {colour: purple}
