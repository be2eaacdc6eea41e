an outbreak sets off another, but no town breaks out twice in a chain:
  given: |
    town_red_2.cubes[red] = 3
    town_red_3.cubes[red] = 3
    infect(omen_town_red_2, 1)
  steps:
    - expect: outbreaks == 2 and len(burst) == 0
    - expect: town_red_1.cubes[red] == 1 and town_red_4.cubes[red] == 1 and town_blue_5.cubes[red] == 1

the warden keeps a town clean, and the healer clears one at once:
  given: |
    p1.role = healer
    p2.role = warden
    p1.at = town_red_2
    town_red_2.cubes[red] = 3
    infect(omen_town_red_2, 1)
  steps:
    - expect: town_red_1.cubes[red] == 0 and town_red_3.cubes[red] == 1
    - p1: treat red
    - expect: town_red_2.cubes[red] == 0

the scholar cures with four cards, and the last cure wins for all:
  given: |
    p1.role = scholar
    blue.cured = true
    green.cured = true
    for card in [map_town_red_1, map_town_red_2, map_town_red_3, map_town_red_4]: move(lore, p1.hand, card)
  steps:
    - p1: cure red
    - winners: [p1, p2]

too many outbreaks lose for all:
  params: {most_outbreaks: 1}
  given: |
    town_blue_2.cubes[blue] = 3
    infect(omen_town_blue_2, 1)
  steps:
    - winners: nobody
