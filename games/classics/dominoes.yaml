# Rules: the traditional block game, as OpenSpiel's `python_block_dominoes` plays it: any tile may open, and the winner
# scores the pips of the loser.
rulekit: 1
name: Dominoes
description: Lay tiles that match an end of the line, with no drawing. When someone is out or nobody can play, the fewest pips win.
mechanics: [dominoes, matching, shedding]
players: 2
include: double_six

state:
  game:
    ends: {list: 0..6, max: 2}
  Player:
    hand: {hand: boneyard, visible: owner}

functions:
  pips(p): sum(tile.low + tile.high for tile in p.hand)
  fits(tile, pip): pip == tile.low or pip == tile.high
  can_play(p): any(fits(tile, pip) for tile in p.hand for pip in ends)

setup: |
  for p in players:
    draw(boneyard, p.hand, count=7)

turn: |
  choose:
    open(tile in me.hand) where len(ends) == 0:
      discard(me.hand, tile)
      ends = [tile.low, tile.high]
    lay(tile in me.hand, pip in ends) where fits(tile, pip):
      discard(me.hand, tile)
      ends = sorted(ends - [pip] + [tile.low + tile.high - pip])
  else: say "{me} knocks."

end:
  when: len(me.hand) == 0 or not any(can_play(p) for p in players)
  rank: -pips(me)
  payoff:
    value: 0 if len(winners) == 2 else pips(first(others)) if me in winners else -pips(me)
    min: -69
    max: 69
    sum: 0

looks:
  boneyard: {label: Boneyard, colour: black, symbol: ◆}
  boneyard.discards: {show: row, label: The line}
