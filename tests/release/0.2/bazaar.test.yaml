position 1:
  players: 2
  steps:
    - chance: "salted_fish"
    - p1: "gather silk"
    - chance: "salted_fish"
    - p2: "buy salted_fish"
    - chance: "salted_fish"
    - p1: "gather silk"
    - chance: "café_set"
    - expect: p1.fame == 0
    - expect: p2.fame == 1
    - expect: current_player == Player.p2
    - expect: turn_count == 4
    - waits_for: p2
    - options: ["buy café_set", "gather silk", "gather salt"]
