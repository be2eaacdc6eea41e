a clue marks every card that it fits, and the marks follow the cards:
  steps:
    - chance: [card_red_one, card_red_two, card_red_three, card_red_four, card_red_five]
    - chance: [card_blue_one, card_green_three, card_blue_four, card_white_one, card_white_two]
    - seen_by: {p1.hand: p2, p2.hand: p1}
    - refused: [drop 0, tell_colour p2 red]
    - p1: tell_colour p2 blue
    - p2: play 0
    - chance: card_yellow_one
    - expect: len(blue.firework) == 1 and clues == 7
    - expect: p2.told_colour[0] == none and p2.told_colour[1] == blue

the third mistake loses everything:
  given: |
    lives = 1
    move(pack, red.firework, card_red_one)
    move(pack, p1.hand, card_red_three)
  steps:
    - p1: play 0
    - payoffs: [0, 0]

a five gives a clue back, and everyone has one turn after the last card:
  given: |
    clues = 2
    for card in [card_red_one, card_red_two, card_red_three, card_red_four]: move(pack, red.firework, card)
    move(pack, p1.hand, card_red_five)
    move(pack, p2.hand, card_blue_five)
    move(pack, pack.discards, card_blue_one)
    shuffle(pack.discards, pack)
  steps:
    - p1: play 0
    - expect: clues == 3
    - p2: drop 0
    - payoffs: [5, 5]
