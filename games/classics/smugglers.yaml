# Rules: our own. This file is their only source.
rulekit: 1
name: Smugglers
description: >
  One player is secretly the smuggler, and the rest are guards. Each round the lantern is sold by sealed bids, and its
  buyer peeks at a role. Then all walk the island, pick up crates, or arrest a neighbour. The guards win by arresting
  the smuggler or by lasting until dawn. The smuggler wins with three crates, or when one guard is left.
mechanics: [hex grid, hidden roles, deduction, auction, teams, elimination]
players: {min: 4, max: 6, default: 4}

params:
  rounds: {default: 8, min: 1, max: 30, doc: The rounds until dawn.}
  crates_to_win: {default: 3, min: 1, max: 7}

boards:
  island:
    hex: 2
    each:
      cove: self.x % 2 == 0 and self.y % 2 == 0

decks:
  roles:
    cards:
      smuggler: 1
      guard: player_count - 1

state:
  game:
    round: 0..rounds
  Space:
    crate: {type: bool, start: self.cove}
  Player:
    role: {hand: roles, visible: owner}
    at: Space
    coins: {type: 0..5, start: 5}
    sealed: {type: 0..5, visible: owner}
    offer: {type: 0..5, doc: The last bid once it is open.}
    crates: 0..7

functions:
  present: |
    [p for p in players where not p.out]
  holders(role): |
    [p for p in players where role in p.role]
  # The highest bid buys the lantern. Of equal bids the first in turn order does, and a bid of 0 buys nothing.
  sell_lantern: |
    as each of present():
      choose secretly bid(amount in 0..me.coins)
      me.sealed = amount
    for p in present():
      show(p.sealed)
      p.offer = p.sealed
    let buyer = best(p for p in present() where p.offer > 0 by p.offer)
    if buyer != none:
      as buyer:
        me.coins -= me.offer
        choose peek(suspect in others) where not suspect.out
        show(suspect.role, to=me)
  arrest(suspect): |
    show(suspect.role)
    suspect.out = true
    suspect.at = none
    tally arrests
    if smuggler in suspect.role:
      win(holders(guard))
    if len(present()) == 2:
      win(holders(smuggler))

setup: |
  for p in players:
    draw(roles, p.role)
  as each of players:
    choose land(space in island) where not space.cove and all(p.at != space for p in players)
    me.at = space

turn: |
  choose:
    walk(space in neighbours(me.at)) where all(p.at != space for p in others):
      me.at = space
      if space.crate:
        space.crate = false
        me.crates += 1
        say "{me} picks up a crate, and has {me.crates}."
    arrest(suspect in others) where suspect.at in neighbours(me.at) and me.coins >= 2:
      me.coins -= 2
      arrest(suspect)
    wait: pass
  if me.crates >= crates_to_win and smuggler in me.role:
    show(me.role)
    win(me)

# Each round starts one seat further on.
flow: |
  while round < rounds:
    round += 1
    as Player[(round - 1) % player_count]:
      sell_lantern()
      for p in players:
        take_turn(p)
  say "Dawn breaks."
  win(holders(guard))

metrics:
  smuggler_wins: any(smuggler in p.role for p in winners)
