rulekit: 1
name: Hugo
description: >
  Run four tracks, answering each spin with a card to dodge obstacles and win gold, then try a door at the witch's.
  The richest player who frees Hugo's family wins.
mechanics: [cards, dice, race, track]
players: {min: 2, max: 4, default: 4}
limits: {turns: 1000}

params:
  must_match:
    default: true
    doc: A matching card may not be held back.
  wait_rule:
    one_of: [same_stage, current_tracks]
    doc: After failing a track, wait until all have ended as many tracks, or until those under way have ended theirs.
  door_removed:
    default: true
    doc: An opened door card leaves the game, and does not go back on its pile.

kinds:
  Door: [left, middle, right]
  Sector:
    trap: {for: {symbol: [2, 4, 6, 8]}}
    sack: {for: {symbol: [2, 4, 6, 8]}, gold: true}

dice:
  die:
    faces: [1, 1, 2, 2, 3, 3]
    assumed: The rulebook gives the range 1 to 3, but not the odds.
  forest_spinner:
    faces: [trap_2, trap_2, trap_4, trap_6, sack_4, sack_6, sack_8, sack_8]
    assumed: &spinners The rulebook does not show the spinners.
  mine_spinner:
    faces: [trap_4, trap_6, trap_8, trap_8, sack_2, sack_2, sack_4, sack_6]
    assumed: *spinners
  mountain_spinner:
    faces: [trap_2, trap_2, trap_4, trap_4, trap_8, sack_6, sack_6, sack_8]
    assumed: *spinners
  railway_spinner:
    faces: [trap_4, trap_4, trap_6, trap_6, trap_8, sack_2, sack_2, sack_8]
    assumed: *spinners

boards:
  forest: {track: 0..12, spinner: forest_spinner, then: mine, assumed: &tracks The rulebook gives no track lengths.}
  mine: {track: 0..14, spinner: mine_spinner, then: mountain, assumed: *tracks}
  mountain: {track: 0..13, spinner: mountain_spinner, then: railway, assumed: *tracks}
  railway: {track: 0..15, spinner: railway_spinner, then: forest, assumed: *tracks}

decks:
  numbers:
    assumed: The rulebook names neither the symbols nor how many cards show each.
    refill: discards
    cards:
      two: {count: 10, symbol: 2}
      four: {count: 10, symbol: 4}
      six: {count: 10, symbol: 6}
      eight: {count: 10, symbol: 8}
  doors:
    assumed: The rulebook names the three kinds of door card, but not how many there are.
    cards:
      rescue_gold:
        count: 4
        doc: You free the family, and win 5 sacks.
        effect: free_family(5)
      rescue:
        count: 4
        doc: You free the family.
        effect: free_family(0)
      captive:
        count: 4
        doc: The family stays captive.
        effect: say "The family stays captive."

state:
  turn:
    sector: Sector
  Player:
    at: Space
    lives: {type: 0..3, start: 3}
    track_gold: {type: 0..99, doc: Sacks won on this track. Failing it loses them.}
    safe_gold: 0..999
    stage: {type: 0..4, doc: The number of tracks ended.}
    hand: {hand: numbers, visible: owner}
    waiting: bool
    waits_for: {type: bool, per: Player}
    rescue_order: {type: 0..player_count, doc: 1 for the first to free the family. 0 for those who have not.}
  Door:
    cards: {pile: doors, visible: nobody}

functions:
  free_family(sacks): |
    me.safe_gold += sacks
    me.rescue_order = 1 + count(p.rescue_order > 0 for p in others)
    say "{me} frees the family. Sacks kept: {me.safe_gold}."
  must_wait: |
    if wait_rule == same_stage:
      return any(p.stage < me.stage for p in others)
    return any(me.waits_for[p] for p in others)
  next_track: |
    me.stage += 1
    me.at = me.at.board.then.first
    me.lives = 3
    me.track_gold = 0
    if wait_rule == current_tracks:
      for p in others:
        p.waits_for[me] = false
        me.waits_for[p] = me.waiting and p.at.index > 0

setup: |
  let pile_size = len(doors) / len(Door)
  for door in Door:
    draw(doors, door.cards, count=pile_size)
  as each of players:
    choose start(track in Board) where not any(p.at == track.first for p in others)
    me.at = track.first
  for p in players:
    draw(numbers, p.hand, count=3)

turn:
  phases:
    wait:
      when: me.waiting
      do: |
        if must_wait():
          say "{me} waits for the others."
          tally waiting_turns
          end turn
        me.waiting = false
    witch:
      when: me.stage == 4
      do: |
        choose open(door in Door)
        let card = play(door.cards)
        if not door_removed:
          move(doors.discards, door.cards, card=card)
        me.out = true
        end turn
    move: |
      me.at = ahead(me.at, roll(die))
      say "{me} goes to {me.at}."
    spin: sector = roll(me.at.board.spinner)
    answer: |
      let forced = must_match and any(c.symbol == sector.symbol for c in me.hand)
      choose lay(card in me.hand) where card.symbol == sector.symbol or not forced
      discard(me.hand, card)
      let matched = card.symbol == sector.symbol
      if sector.gold and matched:
        me.track_gold += 1
        say "{me} wins a sack, and has {me.track_gold} on this track."
      if not sector.gold and not matched:
        me.lives -= 1
        say "{me} hits the obstacle. Lives left: {me.lives}."
    refill: draw(numbers, me.hand)
    finish:
      when: me.lives == 0 or me.at == me.at.board.last
      do: |
        if me.lives == 0:
          say "{me} fails the {me.at.board} and loses its gold."
          tally failed_tracks
          me.waiting = true
        else:
          me.safe_gold += me.track_gold
          say "{me} clears the {me.at.board}. Sacks kept: {me.safe_gold}."
        next_track()

end:
  when: all(p.out for p in players)
  eligible: me.rescue_order > 0
  rank: [me.safe_gold, -me.rescue_order]

invariants:
  hand_size: all(len(p.hand) <= 3 for p in players)

metrics:
  rescuers: count(p.rescue_order > 0 for p in players)
  total_gold: sum(p.safe_gold for p in players)
