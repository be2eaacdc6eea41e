twos and threes are captured backwards from the last seed:
  given: |
    houses_7.seeds = 1
    houses_8.seeds = 2
  steps:
    - p1: sow houses_4
    - expect: [p1.captured == 5, houses_6.seeds == 5]

a long sowing passes over its own house:
  given: houses_0.seeds = 12
  steps:
    - p1: sow houses_0
    - expect: [houses_0.seeds == 0, houses_1.seeds == 6]

an empty side must be fed, and cannot be swept bare:
  given: |
    for n in 6..11: houses[n].seeds = 0
  steps:
    - options: [sow houses_2, sow houses_3, sow houses_4, sow houses_5]

a capture of the whole side takes nothing:
  given: |
    for n in 7..11: houses[n].seeds = 0
    houses_6.seeds = 1
  steps:
    - p1: sow houses_2
    - expect: [p1.captured == 0, houses_6.seeds == 2]
