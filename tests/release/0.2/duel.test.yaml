a spell kills, and those who watch a death are paid:
  given: |
    move(library, p1.hand, firebolt)
    move(library, p1.stock, cinder_imp)
    move(library, p2.board, bomb_goblin)
    move(library, p2.board, blood_priest)
  steps:
    - p1: [cast firebolt, aim bomb_goblin]
    - expect: [p1.life == 17, p2.life == 21, bomb_goblin in p2.grave]

a reaction counters a card, and a second one needs mana of its own:
  given: |
    for card in [cinder_imp, deny]: move(library, p1.hand, card)
    move(library, p1.stock, insight)
    move(library, p2.hand, deny)
    p2.mana = 2
  steps:
    - refused: cast deny
    - p1: cast cinder_imp
    - p2: react deny
    - expect: [cinder_imp in p1.grave, p2.mana == 0]

a guard must be fought first, and an aura ends with its source:
  given: |
    move(library, p1.stock, insight)
    for card in [war_drummer, cinder_imp]: move(library, p1.board, card)
    for card in [old_oak, gull_scout]: move(library, p2.board, card)
  steps:
    - expect: sum(power(c) for c in p1.board) == 2 + 3
    - refused: [charge cinder_imp, fight cinder_imp gull_scout]
    - p1: fight war_drummer old_oak
    - expect: sum(power(c) for c in p1.board) == 2

a bubble stops the first blow, even a venomous one:
  given: |
    move(library, p1.stock, insight)
    move(library, p1.board, thorn_viper)
    move(library, p2.board, bubble_knight)
  steps:
    - p1: fight thorn_viper bubble_knight
    - expect: [len(p1.board) == 0, first(p2.board).damage == 0]

an empty stock costs life:
  given: p1.life = 2
  steps:
    - winners: p2
