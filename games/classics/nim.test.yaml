the last match loses:
  params: {heaps: 2}
  steps:
    - options: [take heap_1 1, take heap_2 1, take heap_2 2, take heap_2 3]
    - p1: take heap_2 3
    - p2: take heap_1 1
    - winners: p1

or wins, in normal play:
  params: {heaps: 1, last_loses: false}
  steps:
    - p1: take heap_1 1
    - winners: p1
