# Rules: English Ludo, after the Wikipedia article "Ludo": a six enters a pawn and rolls again, a third six ends the
# turn, and home takes an exact roll. Rule books differ on two pawns of one colour on a square; here they block it.
rulekit: 1
name: Ludo
description: Race four pawns round the cross and up your home lane, and send home the pawns that you land on.
mechanics: [dice, race, track, capture]
players: {min: 2, max: 4, default: 4}

kinds:
  Pawn:
    pawn: {for: {owner: Player, n: 1..4}}

dice:
  die: 1..6

boards:
  cross:
    parts:
      arm:
        for: {k: 0..3}
        turned: 90 * k
        spaces:
          out:
            for: {n: 1..6}
            xy: [1, -1 - n]
          tip: {xy: [0, -7]}
          back:
            for: {n: 1..6}
            xy: [-1, n - 8]
          lane:
            for: {n: 1..5}
            xy: [0, n - 7]
            private: true
          home: {xy: [0, -1], private: true}
          yard: {xy: [-4.5, -4.5]}
        entry: back_2
        turn_off: tip
        base: yard
        goal: home
        paths:
          outwards: {along: [out_1, out_2, out_3, out_4, out_5, out_6, tip], one_way: true}
          inwards: {along: [tip, back_1, back_2, back_3, back_4, back_5, back_6, out_1@+1], one_way: true}
          homewards: {along: [tip, lane_1, lane_2, lane_3, lane_4, lane_5, home], one_way: true}
          entering: {along: [yard, back_2], one_way: true}

state:
  Player:
    # Two players sit opposite each other.
    side:
      type: arm
      start: arm[(self.seat - 1) * (2 if player_count == 2 else 1)]
  Pawn:
    at: Space

functions:
  onward(here): first(s for s in neighbours(here) where s.private == (here.private or here == me.side.turn_off))
  blocked(space): count(pawn.at == space and pawn.owner != me for pawn in Pawn) >= 2
  # Where one of my pawns would land, or none if it cannot move so far.
  landing(pawn, pips): |
    if pawn.at == me.side.base:
      return me.side.entry if pips == 6 and not blocked(me.side.entry) else none
    let here = pawn.at
    repeat pips:
      here = onward(here)
      if here == none or blocked(here):
        return none
    return here
  advance(pawn, pips): |
    pawn.at = landing(pawn, pips)
    say "{pawn} goes to {pawn.at}."
    for victim in Pawn where victim.at == pawn.at and victim.owner != me:
      victim.at = victim.owner.side.base
      say "{victim} is sent back to its yard."
      tally captures
    if all(p.at == me.side.goal for p in Pawn where p.owner == me):
      win(me)

setup: |
  for pawn in Pawn:
    pawn.at = pawn.owner.side.base

turn: |
  for throw in 1..3:
    let pips = roll(die)
    if pips == 6 and throw == 3:
      say "A third six ends the turn."
      end turn
    choose:
      move(pawn in Pawn) where pawn.owner == me and landing(pawn, pips) != none:
        advance(pawn, pips)
    else:
      say "{me} cannot move."
    if pips != 6:
      end turn

end:
  # Leaving the yard is worth about six steps.
  estimate: -sum(distance(p.at, me.side.goal) + (6 if p.at == me.side.base else 0) for p in Pawn where p.owner == me)
