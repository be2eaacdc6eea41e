a tile that fits both ends may go on either:
  given: |
    ends = [2, 5]
    for tile in [tile_2_5, tile_0_1]: move(boneyard, p1.hand, tile)
    for tile in [tile_3_4, tile_6_6]: move(boneyard, p2.hand, tile)
  steps:
    - options: [lay tile_2_5 2, lay tile_2_5 5]
    - p1: lay tile_2_5 2
    - expect: ends == [5, 5]
    - payoffs: [19, -19]

a player who cannot lay knocks:
  given: |
    ends = [2, 5]
    move(boneyard, p1.hand, tile_0_4)
    move(boneyard, p2.hand, tile_5_6)
  steps:
    - p2: lay tile_5_6 5
    - payoffs: [-4, 4]
