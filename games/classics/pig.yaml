# Rules: Neller and Presser, "Optimal Play of the Dice Game Pig" (2004). As in OpenSpiel, a player may hold with
# nothing at risk, and must hold once that wins.
rulekit: 1
name: Pig
description: Roll as often as you dare, then hold to bank the total. A 1 loses it. The first to bank the target wins.
mechanics: [dice, push your luck]
players: {min: 1, max: 6, default: 2}

params:
  target: {default: 100, min: 1, max: 10000, doc: The score that wins.}

dice:
  die: 1..6

state:
  Player:
    score: 0..target + 5
    at_risk: {type: 0..target + 5, doc: The total of this turn so far.}

turn: |
  while true:
    choose:
      roll where me.score + me.at_risk < target:
        tally rolls
        let pips = roll(die)
        if pips == 1:
          me.at_risk = 0
          end turn
        me.at_risk += pips
      hold:
        me.score += me.at_risk
        me.at_risk = 0
        say "{me} has {me.score}."
        if me.score >= target:
          win(me)
        end turn

strategies:
  hold_at_20:
    hold: 1 if me.at_risk >= 20 else -1

looks:
  score: {show: track}
