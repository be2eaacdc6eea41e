# Rules: the traditional game, scored as in the exercise "Yacht" of Exercism's problem specifications.
rulekit: 1
name: Yacht
description: Roll five dice up to three times, keeping any, and fill one of twelve boxes. The highest total wins.
mechanics: [dice, roll-and-write]
players: {min: 1, max: 6, default: 2}

dice:
  die: 1..6

kinds:
  Box:
    ones: {worth: showing(1)}
    twos: {worth: 2 * showing(2)}
    threes: {worth: 3 * showing(3)}
    fours: {worth: 4 * showing(4)}
    fives: {worth: 5 * showing(5)}
    sixes: {worth: 6 * showing(6)}
    full_house:
      worth: sum(dice) if all(showing(face) in [2, 3] for face in dice) else 0
    four_of_a_kind:
      worth: sum(4 * face for face in 1..6 where showing(face) >= 4)
    little_straight:
      worth: 30 if dice == [1, 2, 3, 4, 5] else 0
    big_straight:
      worth: 30 if dice == [2, 3, 4, 5, 6] else 0
    choice: {worth: sum(dice)}
    yacht:
      worth: 50 if showing(dice[0]) == 5 else 0

state:
  turn:
    dice: {list: 1..6, max: 5}
  Player:
    filled: {type: bool, per: Box}
    score: 0..297

functions:
  showing(face): count(pips == face for pips in dice)

turn: |
  dice = roll(die, count=5)
  for throw in 1..3:
    choose:
      keep(kept in subsets(dice, 0..4)) where throw < 3:
        dice = sorted(kept + roll(die, count=5 - len(kept)))
      fill(box in Box) where not me.filled[box]:
        me.filled[box] = true
        me.score += box.worth
        say "{me} scores {box.worth}, and has {me.score}."
        end turn

end:
  when: all(p.filled[box] for p in players for box in Box)
  rank: me.score

metrics:
  best_score: max(p.score for p in players)
