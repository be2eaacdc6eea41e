# Rules: Leduc hold'em, as OpenSpiel's `leduc_poker` plays it.
rulekit: 1
name: Leduc poker
description: >
  Poker with six cards. Each player antes a chip and gets one card. They bet, see one shared card, and bet again. A pair
  beats a high card.
mechanics: [cards, poker, betting, bluffing]
players: 2

decks:
  deck:
    cards:
      jack: {count: 2, rank: 1}
      queen: {count: 2, rank: 2}
      king: {count: 2, rank: 3}

state:
  game:
    table: {hand: deck}
  Player:
    hand: {hand: deck, visible: owner}
    stake: {type: 1..13, start: 1}

functions:
  rival: first(others)
  # The first player opens. A round allows two raises, and ends when a call answers anything.
  betting(size): |
    let raises = 0
    for n in 0..3:
      as Player[n % 2]:
        choose:
          fold where me.stake < rival().stake: win(rival())
          call:
            me.stake = rival().stake
            if n > 0:
              return
          raise where raises < 2:
            me.stake = rival().stake + size
            raises += 1

setup: |
  for p in players:
    draw(deck, p.hand)

flow: |
  betting(2)
  draw(deck, table)
  betting(4)
  for p in players:
    show(p.hand)

end:
  rank: [first(me.hand) in table, first(me.hand).rank]
  payoff:
    value: 0 if len(winners) == 2 else rival().stake if me in winners else -me.stake
    min: -13
    max: 13
    sum: 0

looks:
  jack: {symbol: 💂}
  queen: {symbol: 👸}
  king: {symbol: 🤴}
  stake: {show: counters}
