# Rules: our own. This file is their only source.
rulekit: 1
name: Homestead
description: >
  Send workers to places that each take only one. Gather goods, and build on your own farm, where each building does
  better beside the right neighbour. After each round the farm produces, and every worker eats one food.
mechanics: [worker placement, personal boards, resources, engine building]
players: {min: 2, max: 4, default: 2}

params:
  rounds: {default: 6, min: 1, max: 10}

kinds:
  Good: [wood, stone, food]
  Building:
    field:
      doc: Gives 1 food each round.
      cost: {wood: 1}
      gives: {food: 1}
      likes: well
    coppice:
      doc: Gives 1 wood each round.
      cost: {food: 2}
      gives: {wood: 1}
      likes: coppice
    well: {cost: {stone: 2}, points: 2, likes: cottage}
    cottage:
      doc: Has room for one more worker.
      cost: {wood: 3, stone: 1}
      points: 2
      likes: field
    hall: {cost: {wood: 3, stone: 4}, points: 7, likes: cottage}
  # Goods pile up on a place until a worker takes them.
  Place:
    forest: {grows: {wood: 2}}
    copse: {grows: {wood: 1}}
    quarry: {grows: {stone: 2}}
    pond: {grows: {food: 2}}
    carpenter:
      doc: Build one building.
      work: build()
    mason:
      doc: Take 1 stone, and build one building.
      work: |
        me.stock += {stone: 1}
        build()
    market:
      doc: Trade any 2 goods for 3 of one kind.
      work: |
        choose:
          trade(paid in subsets(me.stock, 2), wanted in Good):
            me.stock -= paid
            me.stock[wanted] += 3
          pass
    inn:
      doc: Hire a worker for the next round, if you have room.
      work: me.workers = min(me.workers + 1, 2 + built(cottage), 4)
    chapel:
      doc: Take 1 food, and go first in the next round.
      work: |
        me.stock += {food: 1}
        starter = me

boards:
  farm: {grid: [3, 3], for: {owner: Player}}

state:
  game:
    starter: {type: Player, start: p1}
  Place:
    worker: Player
    heap: {type: 0..2 * rounds, per: Good}
  Space:
    building: Building
  Player:
    stock: {type: 0..199, per: Good, start: {wood: 1, food: 2}}
    workers: {type: 2..4, start: 2}
    at_home: 0..4
    hunger: 0..4 * rounds

functions:
  plots: |
    [plot for plot in me.farm where plot.building != none]
  built(building): count(plot.building == building for plot in me.farm)
  build: |
    choose:
      build(building in Building, plot in me.farm) where plot.building == none and me.stock >= building.cost:
        me.stock -= building.cost
        plot.building = building
      pass
  harvest: |
    for plot in plots():
      me.stock += plot.building.gives
    let eaten = min(me.workers, me.stock[food])
    me.stock[food] -= eaten
    me.hunger += me.workers - eaten

turn: |
  me.at_home -= 1
  choose send(place in Place) where place.worker == none
  else: end turn
  place.worker = me
  me.stock += place.heap
  place.heap -= place.heap
  place.work

flow: |
  repeat rounds:
    for place in Place:
      place.worker = none
      place.heap += place.grows
    for p in players:
      p.at_home = p.workers
    as starter:
      while any(p.at_home > 0 for p in players):
        for p in players where p.at_home > 0:
          take_turn(p)
    as each of players:
      harvest()

end:
  score:
    buildings: sum(plot.building.points for plot in plots())
    neighbours: 2 * count(any(n.building == plot.building.likes for n in neighbours(plot)) for plot in plots())
    workers: 2 * me.workers
    goods: sum(me.stock) / 4
    hunger: -2 * me.hunger
