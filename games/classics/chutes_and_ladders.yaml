# Rules and board: Milton Bradley's game, as analysed by Althoen, King and Schilling, Mathematical Gazette 77 (1993).
rulekit: 1
name: Chutes and Ladders
description: Roll and move, up the ladders and down the chutes. The first to land on 100 exactly wins.
mechanics: [dice, race, track]
players: {min: 1, max: 4, default: 2}

dice:
  die: 1..6

boards:
  road:
    track: 0..100
    each:
      # Ten rows that wind upwards, with the start beside the first square.
      xy:
        - -1 if self.index == 0 else min((self.index - 1) % 20, 19 - (self.index - 1) % 20)
        - max(self.index - 1, 0) / 10
    spaces:
      1: {ladder: road_38}
      4: {ladder: road_14}
      9: {ladder: road_31}
      21: {ladder: road_42}
      28: {ladder: road_84}
      36: {ladder: road_44}
      51: {ladder: road_67}
      71: {ladder: road_91}
      80: {ladder: road_100}
      16: {chute: road_6}
      47: {chute: road_26}
      49: {chute: road_11}
      56: {chute: road_53}
      62: {chute: road_19}
      64: {chute: road_60}
      87: {chute: road_24}
      93: {chute: road_73}
      95: {chute: road_75}
      98: {chute: road_78}

state:
  Player:
    at: {type: Space, start: road_0}

turn: |
  choose roll
  let pips = roll(die)
  if me.at.index + pips <= 100:
    me.at = ahead(me.at, pips)
  if me.at.ladder != none:
    say "{me} climbs the ladder on {me.at.index}."
    me.at = me.at.ladder
  elif me.at.chute != none:
    say "{me} slides down the chute on {me.at.index}."
    me.at = me.at.chute
  say "{me} is on {me.at.index}."
  if me.at == road.last:
    win(me)
