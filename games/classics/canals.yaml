# Rules: our own. This file is their only source.
rulekit: 1
name: Canals
description: >
  Draw a tile, turn it, and lay it beside the others so that water meets water and bank meets bank. It scores 1, 3, 6 or
  10 for the canals that it joins, and 2 more on a market square.
mechanics: [tile-laying, edge matching, grid]
players: {min: 2, max: 4, default: 2}

boards:
  town:
    grid: [7, 7]
    each:
      market: self.x in [2, 6] and self.y in [2, 6]

# `sides` lists where a tile has water, clockwise from 0 at the top.
decks:
  bag:
    cards:
      basin: {count: 3, sides: [0]}
      straight: {count: 6, sides: [0, 2]}
      bend: {count: 9, sides: [0, 1]}
      fork: {count: 8, sides: [0, 1, 2]}
      crossing: {count: 2, sides: [0, 1, 2, 3]}

state:
  Space:
    laid: {type: bool, start: self == d4}
    water: {type: bool, per: 0..3, start: self == d4}
  Player:
    score: 0..200

functions:
  beside(square, side): step(square, [north, east, south, west][side])
  has_water(tile, turns, side): (side - turns) % 4 in tile.sides
  touching(square): |
    [side for side in 0..3 where beside(square, side) != none and beside(square, side).laid]
  fits(tile, square, turns): |
    if square.laid or len(touching(square)) == 0:
      return false
    return all(has_water(tile, turns, side) == beside(square, side).water[(side + 2) % 4] for side in touching(square))

turn: |
  let tile = discard(bag)
  choose lay(square in town, turns in 0..3) where fits(tile, square, turns)
  else: end turn
  square.laid = true
  for side in 0..3:
    square.water[side] = has_water(tile, turns, side)
  me.score += sum(1..count(square.water[side] for side in touching(square))) + (2 if square.market else 0)

end:
  when: len(bag) < player_count and me.seat == player_count
  rank: me.score
  estimate: me.score

looks:
  laid: {colour: 7fb85a}
  bag: {size: square}
  bag.discards: {label: Drawn}
  market: {symbol: 🧺}
  basin: {symbol: ╹}
  straight: {symbol: ┃}
  bend: {symbol: ┗}
  fork: {symbol: ┣}
  crossing: {symbol: ╋}
  sides: {show: hidden}
