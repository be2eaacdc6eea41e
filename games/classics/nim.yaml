# Rules: the traditional game. As in OpenSpiel, the heaps hold 1, 3, 5 and 7, and whoever takes the last one loses.
rulekit: 1
name: Nim
description: Take as many matches as you like from one heap. Whoever takes the last match loses.
mechanics: [take-away]
players: 2

params:
  heaps: {default: 4, min: 1, max: 10}
  last_loses: true

kinds:
  Heap:
    heap: {for: {n: 1..heaps}}

state:
  Heap:
    matches: {type: 0..2 * heaps - 1, start: 2 * self.n - 1}

turn: |
  choose take(heap in Heap, amount in 1..heap.matches)
  heap.matches -= amount
  if all(h.matches == 0 for h in Heap):
    win(first(others) if last_loses else me)
