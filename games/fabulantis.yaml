rulekit: 1
name: Fabulantis
description: >
  Turn the forest's six turntables to find a way to the lake, learn there which creature is yours,
  and be the first to reach it.
mechanics: [cards, dice, race, map, changing board]
players: {min: 3, max: 6, default: 4}
limits: {turns: 5000}

params:
  lake_crossing:
    default: false
    doc: A figure may walk on across the lake.
  secret_goals:
    default: false
    doc: Only its owner sees a goal card.
  portals:
    one_of: [compulsory, optional, off]
    doc: Whether a figure that ends its move on a portal jumps to the twin portal.

dice:
  green_die: [1, 1, 2, 2, 3, 3]
  plain_die: 1..6

boards:
  forest:
    assumed: Our copy of the rulebook has no pictures, so the paths and fields are invented.
    spaces:
      lake: {xy: [0, 0]}
    parts:
      arm:
        for: {k: 0..5}
        turned: 60 * k
        spaces:
          in1: {xy: [0, 18]}
          in2: {xy: [0, 27]}
          in3: {xy: [7, 33]}
          in4: {xy: [1, 40], adventure: true}
          in5: {xy: [-6, 46]}
          in6: {xy: [0, 53]}
          bridge: {xy: [35, 60]}
          out1: {xy: [0, 107]}
          out2: {xy: [9, 112], adventure: true}
          portal: {xy: [2, 119], twin: portal@+3}
          out3: {xy: [-7, 124]}
          start: {xy: [-1, 132], is_start: true}
          creature: {xy: [0, 143]}
        parts:
          table:
            about: [0, 80]
            turned: 60 * table.rotation
            spaces:
              ta: {xy: [0, 94], side: 0}
              tb: {xy: [12, 87], side: 1, adventure: true}
              tc: {xy: [12, 73], side: 2}
              td: {xy: [0, 66], side: 3}
              te: {xy: [-12, 87], side: 5}
            paths:
              long_bend: [ta, tb, tc]
              short_bend: [td, te]
        paths:
          inner: [lake, in1, in2, in3, in4, in5, in6]
          outer: [out1, out2, portal, out3, start, creature]
          # Sides count clockwise from the creature's. A field on the turntable meets the fixed field that it faces.
          outward:
            for: {field: table.spaces}
            along: [field, out1]
            while: (field.side + table.rotation) % 6 == 0
          to_next_arm:
            for: {field: table.spaces}
            along: [field, bridge]
            while: (field.side + table.rotation) % 6 == 2
          inward:
            for: {field: table.spaces}
            along: [field, in6]
            while: (field.side + table.rotation) % 6 == 3
          to_previous_arm:
            for: {field: table.spaces}
            along: [field, bridge@-1]
            while: (field.side + table.rotation) % 6 == 4

decks:
  goals:
    cards:
      griffin: {home: creature_0}
      dragon: {home: creature_1}
      cat_goat: {home: creature_2}
      butterfly_lynx: {home: creature_3}
      seahorse_unicorn: {home: creature_4}
      pegasus: {home: creature_5}
  adventures:
    assumed: There are twelve cards, but our rulebook breaks off before it says how many of each kind.
    refill: discards
    cards:
      advance:
        count: 2
        doc: Go on 3 fields.
        effect: travel(3)
      all_advance:
        count: 2
        doc: Everyone goes on 3 fields.
        effect: |
          as each of players:
            travel(3)
      skip_self:
        count: 3
        doc: Miss a turn.
        effect: move(adventures.in_play, me.skips, card=self, under=true)
      skip_other:
        count: 3
        doc: Another player misses a turn.
        effect: |
          choose give(victim in others)
          move(adventures.in_play, victim.skips, card=self, under=true)
      swap:
        count: 2
        doc: Swap places with another player.
        effect: |
          choose swap(other in others)
          let here = me.at
          me.at = other.at
          other.at = here
          say "{me} is now on {me.at}, and {other} on {other.at}."
          arrive()

state:
  table:
    rotation: 0..5
  Player:
    at: Space
    goal: {hand: goals, visible: owner if secret_goals else all}
    skips: {pile: adventures, doc: Each costs a turn. The oldest is on top.}

functions:
  is_free(field): field == lake or not any(p.at == field for p in players)
  # Where a figure can stop that has just stepped from `previous` to `here`.
  walk(previous Space, here Space, pips int, last_free Space): |
    if is_free(here):
      last_free = here
      if pips <= 0:
        yield here
        return
    if here == lake:
      yield lake
      if not lake_crossing:
        return
    let dead_end = true
    for onward in neighbours(here) where onward != previous:
      dead_end = false
      yield from walk(here, onward, pips - 1, last_free)
    if dead_end and last_free != none:
      yield last_free
  destinations(pips): |
    for first_step in neighbours(me.at):
      yield from walk(me.at, first_step, pips - 1, none)
  # Moves my figure, and says whether it could.
  travel(pips int): |
    choose go(field in destinations(pips))
    else:
      say "{me} cannot move."
      return false
    me.at = field
    if portals != off and field.twin != none and is_free(field.twin):
      use_portal()
    arrive()
    return true
  use_portal: |
    if portals == optional:
      choose:
        jump: pass
        stay: return
    me.at = me.at.twin
    say "The portal takes {me} to {me.at}."
    tally portal_jumps
  arrive: |
    if me.at == lake and len(me.goal) == 0:
      draw(goals, me.goal)
      tally goals_drawn
    if any(card.home == me.at for card in me.goal):
      win(me)
  # A rough count of the steps that I still have to go.
  way_to_go: |
    if len(me.goal) == 0:
      return 30 + distance(me.at, lake, any_path=true)
    return distance(me.at, first(me.goal).home, any_path=true)

setup: |
  as each of players:
    choose start(field in forest) where field.is_start and is_free(field)
    me.at = field

turn:
  phases:
    skip:
      when: len(me.skips) > 0
      do: |
        discard(me.skips)
        say "{me} misses this turn."
        tally skipped_turns
        end turn
    rotate: |
      let green = roll(green_die)
      choose:
        rotate(t in table, way in [1, -1]) where way == 1 or green < 3:
          t.rotation = (t.rotation + way * green) % 6
          tally rotations
        leave: pass
    move: |
      if travel(roll(plain_die)) and me.at.adventure:
        tally cards_drawn
        play(adventures)

end:
  estimate: -way_to_go()

invariants:
  one_figure_a_field: all(p == q or p.at != q.at or p.at in [none, lake] for p in players for q in players)
