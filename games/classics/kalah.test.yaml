ending in the store earns another turn:
  steps:
    - p1: sow pits_2
    - expect: store(p1).seeds == 1
    - waits_for: p1

ending in an empty pit captures the pit opposite:
  given: pits_4.seeds = 0
  steps:
    - p1: sow pits_0
    - expect: [store(p1).seeds == 5, pits_8.seeds == 0, pits_4.seeds == 0]

sowing passes over the other store:
  given: pits_5.seeds = 9
  steps:
    - p1: sow pits_5
    - expect: [store(p2).seeds == 0, pits_1.seeds == 5]

seeds left on a side count for its owner:
  given: |
    for n in 0..4: pits[n].seeds = 0
  steps:
    - p1: sow pits_5
    - winners: p2
