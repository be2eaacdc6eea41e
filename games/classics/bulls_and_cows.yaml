# Rules: the traditional pencil game, for one.
rulekit: 1
name: Bulls and Cows
description: >
  Guess a secret row of four different digits. You learn how many are in the right place (bulls), and how many more are
  in the row (cows).
mechanics: [deduction, solo]
players: 1

params:
  highest: {default: 6, min: 4, max: 9, doc: The digits run from 1 to this.}
  tries: {default: 8, min: 1, max: 20}

decks:
  digits:
    cards:
      digit: {for: {value: 1..highest}}

state:
  game:
    secret: {hand: digits, per: 0..3, visible: nobody}
    bulls: 0..4
    cows: 0..4

functions:
  hidden(place): first(secret[place]).value

setup: |
  for place in 0..3:
    draw(digits, secret[place])

turn: |
  choose guess(a in 1..highest, b in 1..highest, c in 1..highest, d in 1..highest) where len(distinct([a, b, c, d])) == 4
  let row = [a, b, c, d]
  bulls = count(hidden(place) == row[place] for place in 0..3)
  cows = count(hidden(place) in row for place in 0..3) - bulls
  say "Bulls: {bulls}. Cows: {cows}."
  if bulls == 4:
    win(me)

end:
  when: turn_count == tries
  payoff: {value: tries + 1 - turn_count if me in winners else 0, min: 0, max: tries}

looks:
  secret: {show: row}
