# Rules: Kalah with six pits and four seeds, as OpenSpiel's `mancala` plays it.
rulekit: 1
name: Kalah
description: >
  Sow the seeds of one of your pits round the board. Ending in your store earns another turn, and ending in an empty pit
  of yours captures the pit opposite. The most seeds win.
mechanics: [sowing, capture, extra turns]
players: 2

params:
  width: {default: 6, min: 1, max: 12, doc: The pits on each side.}
  seeds_each: {default: 4, min: 1, max: 12}

boards:
  pits:
    ring: 2 * width + 2
    each:
      owner: p1 if self.index <= width else p2
      is_store: self.index % (width + 1) == width
      xy:
        - 2 * self.index if self.index <= width else 4 * width - 2 * self.index
        - 1 if self.is_store else 0 if self.index < width else 2

state:
  Space:
    seeds: {type: 0..2 * width * seeds_each, start: 0 if self.is_store else seeds_each}

functions:
  store(p): pits[p.seat * (width + 1) - 1]
  in_pits(p): sum(pit.seeds for pit in pits where pit.owner == p and not pit.is_store)

turn: |
  choose sow(pit in pits) where pit.owner == me and not pit.is_store and pit.seeds > 0
  let held = pit.seeds
  let at = pit
  pit.seeds = 0
  while held > 0:
    at = ahead(at, 1)
    if at != store(first(others)):
      at.seeds += 1
      held -= 1
  if at.is_store:
    next_player = me
  elif at.owner == me and at.seeds == 1:
    let facing = pits[2 * width - at.index]
    if facing.seeds > 0:
      store(me).seeds += 1 + facing.seeds
      at.seeds = 0
      facing.seeds = 0

end:
  when: any(in_pits(p) == 0 for p in players)
  rank: store(me).seeds + in_pits(me)

looks:
  pits: {colour: tan}
