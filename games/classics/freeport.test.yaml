a raid makes the victim discard down to three:
  given: &raid |
    move(harbour, p1.hand, pirate)
    move(harbour, p2.hand, cannon)
    move(p2.stock, p2.hand, copper, count=4)
  steps:
    - p1: use pirate
    - options: [react cannon, pass]
    - p2: [pass, drop copper, drop copper]
    - expect: len(p2.hand) == 3 and purse == 2

a cannon stops it:
  given: *raid
  steps:
    - p1: use pirate
    - p2: react cannon
    - chance: [copper, rowboat]
    - expect: len(p2.hand) == 6 and cannon in p2.used

buildings work for their owner, and a big deal pays the customs:
  given: |
    for card in [shipyard, warehouse]: move(harbour, p1.quay, card)
    move(harbour, p2.quay, shipyard)
    move(harbour, p2.hand, customs_officer)
    move(p1.stock, p1.hand, copper, count=5)
    move(harbour, market, galleon)
  steps:
    - expect: purse == 6 and price(galleon) == 6
    - p1: buy galleon
    - p2: react customs_officer
    - chance: copper
    - p2: pass
    - expect: score(p1) == 3 + 6 + 2 and p2.duties == 1
