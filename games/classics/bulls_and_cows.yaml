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
    answer: {list: 0..4, max: 2, doc: The bulls and cows of the last guess.}

functions:
  hidden(place): first(secret[place]).value

setup: |
  for place in 0..3:
    draw(digits, secret[place])

turn: |
  choose guess(a in 1..highest, b in 1..highest, c in 1..highest, d in 1..highest) where len(distinct([a, b, c, d])) == 4
  let row = [a, b, c, d]
  let bulls = count(hidden(place) == row[place] for place in 0..3)
  let cows = count(hidden(place) in row for place in 0..3) - bulls
  show(bulls)
  show(cows)
  answer = [bulls, cows]
  if answer == [4, 0]:
    win(me)

end:
  when: turn_count == tries
  payoff: {value: tries + 1 - turn_count if me in winners else 0, min: 0, max: tries}

looks:
  secret: {show: row}
  digits: {show: hidden, symbol: "?"}
  answer: {label: Bulls and cows}
