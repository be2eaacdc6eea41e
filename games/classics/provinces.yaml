# Rules: our own. This file is their only source.
rulekit: 1
name: Provinces
description: >
  Send envoys to the province where the queen is staying or to one beside it, then move her on. After every third round,
  each province pays its worth to whoever has the most envoys there, and half to the runner-up. Ties pay nothing.
mechanics: [map, area control, majorities]
players: {min: 2, max: 4, default: 3}

boards:
  realm:
    spaces:
      capital: {worth: 8, xy: [0, 0]}
      fells: {worth: 4, xy: [-1, 2]}
      forest: {worth: 5, xy: [1, 2]}
      coast: {worth: 6, xy: [2, 0]}
      delta: {worth: 7, xy: [1, -2]}
      marsh: {worth: 3, xy: [-1, -2]}
      downs: {worth: 5, xy: [-2, 0]}
    paths:
      border: [fells, forest, coast, delta, marsh, downs, fells]
      roads:
        for: {place: [fells, coast, marsh]}
        along: [capital, place]

state:
  game:
    queen: {type: Space, start: capital}
  Space:
    envoys: {type: 0..14, per: Player}
  Player:
    reserve: {type: 0..14, start: 14}
    score: 0..114

functions:
  income(p, place): |
    if place.envoys[p] == 0 or count(place.envoys[q] == place.envoys[p] for q in players) > 1:
      return 0
    let ahead_of_p = count(place.envoys[q] > place.envoys[p] for q in players)
    return place.worth if ahead_of_p == 0 else place.worth / 2 if ahead_of_p == 1 else 0

turn:
  phases:
    act: |
      choose:
        send(place in reachable(queen, steps=1), n in 1..min(me.reserve, 3)):
          me.reserve -= n
          place.envoys[me] += n
        march(place in realm, target in neighbours(place)) where place.envoys[me] > 0:
          place.envoys[me] -= 1
          target.envoys[me] += 1
    travel: |
      choose escort(place in neighbours(queen))
      queen = place

# The last word before a count is worth much, so the leader goes first.
flow: |
  repeat 3:
    repeat 3:
      for p in sorted(p for p in players by -p.score):
        take_turn(p)
    for p in players:
      p.score += sum(income(p, place) for place in realm)
    say "Scores: {[p.score for p in players]}."

end:
  rank: [me.score, me.reserve]
  estimate: me.score + sum(income(me, place) for place in realm)
