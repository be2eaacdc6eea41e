picks stay secret until all have picked, and then the hands move on:
  players: 2
  steps:
    - chance: [bread, bread, bread, bread, bread, bread, cake]
    - chance: [berry, berry, berry, berry, berry, berry, berry]
    - p1: keep bread
    - seen_by: {p1.picked: p1}
    - p2: keep berry
    - options: [keep berry]
    - expect: cake in p2.hand and bread in p1.basket

each food scores in its own way:
  players: 2
  given: |
    for card in [bread, bread, cheese, berry, berry, berry, lemonade, cake]: move(larder, p1.basket, card)
    move(larder, p2.basket, cake, count=2)
  steps:
    - expect: worth(p1) == 5 + 6 + 4 + 3
    - expect: worth(p2) == 6 - 5
