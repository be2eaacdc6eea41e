# Rules: the traditional pencil game, as OpenSpiel plays it when no cell may be shot twice. Ships may touch.
rulekit: 1
name: Battleship
description: Hide five ships on your own grid, then take turns to shoot at the other. The first to sink the whole fleet wins.
mechanics: [grid, deduction, hidden placement]
players: 2

boards:
  sea: {grid: [10, 10]}

kinds:
  Ship:
    destroyer: {length: 2}
    submarine: {length: 3}
    cruiser: {length: 3}
    battleship: {length: 4}
    carrier: {length: 5}

state:
  Player:
    stern: {type: Space, per: Ship, visible: owner}
    heading: {type: Direction, per: Ship, visible: owner}
    shot: {type: bool, per: Space}
    hit: {type: bool, per: Space}

functions:
  cells(stern, heading, length): |
    [stern] + [ray(stern, heading)[n] for n in 0..length - 2]
  covers(p, ship, cell): p.stern[ship] != none and cell in cells(p.stern[ship], p.heading[ship], ship.length)
  fits(ship, stern, heading): |
    if len(ray(stern, heading)) < ship.length - 1:
      return false
    return not any(covers(me, other, cell) for other in Ship for cell in cells(stern, heading, ship.length))

setup: |
  for ship in Ship:
    as each of players:
      say "{me} hides the {ship}."
      choose secretly hide(stern in sea, heading in [east, north]) where fits(ship, stern, heading)
      me.stern[ship] = stern
      me.heading[ship] = heading

turn: |
  let rival = first(others)
  choose shoot(cell in sea) where not me.shot[cell]
  me.shot[cell] = true
  let ship = first(s for s in Ship where covers(rival, s, cell))
  if ship == none:
    say "Miss."
  else:
    say "Hit!"
    me.hit[cell] = true
    if all(me.hit[c] for c in cells(rival.stern[ship], rival.heading[ship], ship.length)):
      say "Sunk!"
    if count(me.hit[c] for c in sea) == sum(s.length for s in Ship):
      win(me)

looks:
  sea: {show: plain, colour: bcd9ee}
