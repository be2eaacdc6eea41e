a place takes one worker, and goods pile up where nobody goes:
  steps:
    - p1: send forest
    - refused: send forest
    - p2: send chapel
    - p1: send pond
    - p2: send copse
    - waits_for: p2
    - p2: send quarry
    - expect: p2.stock[stone] == 4 and p1.stock[wood] == 3 and p1.stock[food] == 2

a building is paid for, stands on its owner's farm, and produces:
  steps:
    - p1: send carpenter
    - refused: [build cottage farm_p1_a1, build field farm_p2_a1]
    - p1: build field farm_p1_a1
    - p2: send forest
    - p1: send quarry
    - p2: send copse
    - expect: p1.stock[wood] == 0 and p1.stock[food] == 1 and p2.stock[food] == 0

only a cottage makes room for a worker, who must eat:
  given: farm_p2_b2.building = cottage
  steps:
    - p1: send forest
    - p2: send inn
    - p1: send quarry
    - p2: send copse
    - expect: p2.workers == 3 and p2.hunger == 1
    - p1: send inn
    - expect: p1.workers == 2

liked neighbours score:
  given: |
    farm_p1_a1.building = field
    farm_p1_a2.building = well
    farm_p1_c3.building = cottage
  steps:
    - expect: score(p1) == 4 + 2 + 4
