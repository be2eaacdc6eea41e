# Rules: the rulebook of Sid Sackson's Can't Stop (Parker Brothers, 1980).
rulekit: 1
name: Can't Stop
description: >
  Roll four dice, pair them, and climb the columns that the pairs name with three markers. Stop to keep your progress,
  or roll on and risk it. The first to top three columns wins.
mechanics: [dice, push your luck, race]
players: {min: 2, max: 4, default: 2}

params:
  columns_to_win: {default: 3, min: 1, max: 5}

kinds:
  Column:
    column:
      for: {total: 2..12}
      height: 13 - 2 * abs(7 - total)

dice:
  die: 1..6

state:
  turn:
    marker: {type: 0..13, per: Column, doc: How high this turn's marker stands. 0 if there is none.}
  Column:
    owner: Player
  Player:
    camp: {type: 0..13, per: Column, doc: Progress that is safe.}

functions:
  columns_taken: count(column.owner == me for column in Column)
  column_for(total 2..12): Column[total - 2]
  can_climb(column): |
    if column.owner != none or marker[column] == column.height:
      return false
    return marker[column] > 0 or count(marker[c] > 0 for c in Column) < 3
  climb(column): |
    marker[column] = max(marker[column], me.camp[column]) + 1
    say "{me} climbs {column} to {marker[column]} of {column.height}."
  make_camp: |
    for column in Column where marker[column] > 0:
      me.camp[column] = marker[column]
      if marker[column] == column.height:
        column.owner = me
        say "{me} takes {column}."
        for p in others:
          p.camp[column] = 0

turn: |
  while true:
    let pips = roll(die, count=4)
    # Picking one pair settles the other, which must be used too if it can be.
    choose climb(column in [column_for(sum(pair)) for pair in subsets(pips, 2)]) where can_climb(column)
    else:
      say "{me} is bust, and loses this turn's progress."
      tally busts
      end turn
    climb(column)
    let other = column_for(sum(pips) - column.total)
    if can_climb(other):
      climb(other)
    choose:
      roll: pass
      stop:
        make_camp()
        end turn

end:
  when: columns_taken() >= columns_to_win or all(column.owner != none for column in Column)
  rank: columns_taken()
  estimate: sum(100 * me.camp[column] / column.height for column in Column)
