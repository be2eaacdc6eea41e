any tiles that add up to the roll may be shut:
  steps:
    - options: [throw 2]
    - p1: throw 2
    - chance: [2, 4]
    - options: ["shut [6]", "shut [1 5]", "shut [2 4]", "shut [1 2 3]"]

one die can shut the last tile:
  given: open = [1]
  steps:
    - p1: throw 1
    - chance: 1
    - p1: "shut [1]"
    - winners: p1

a roll that cannot be matched loses:
  given: open = [2, 9]
  steps:
    - p1: throw 2
    - chance: [3, 4]
    - winners: nobody
