# Rules: our own. This file is their only source.
rulekit: 1
name: Fox Hunt
description: >
  The fox (p1) sneaks through the wood in secret, and shows itself only when it raids a henhouse. The hunter (p2) moves
  two hounds, which bark when the fox is next to them. The fox needs three raids before dawn.
mechanics: [grid, hidden movement, deduction, asymmetry]
players: 2

params:
  nights: {default: 20, min: 1, max: 50, doc: The moves of the fox until dawn.}
  raids: {default: 3, min: 1, max: 4}

boards:
  wood: {grid: [7, 7]}

kinds:
  Hound: [bell, bracken]

state:
  Space:
    hens: {type: bool, start: "self in [b2, b6, f2, f6]"}
  Hound:
    at: {type: Space, start: c4 if self == bell else e4}
  Player:
    lair: {type: Space, visible: owner, doc: Where the fox is. Only p1 has one.}

functions:
  is_clear(space): all(hound.at != space for hound in Hound)

setup: |
  choose secretly hide(space in wood) where is_clear(space) and not space.hens
  me.lair = space

turn:
  phases:
    fox:
      when: me == p1
      do: |
        choose secretly sneak(space in reachable(me.lair, steps=1)) where is_clear(space)
        me.lair = space
        if me.lair.hens:
          show(me.lair)
          say "The fox raids the henhouse."
          me.lair.hens = false
          if count(s.hens for s in wood) == 4 - raids:
            win(me)
    hounds:
      when: me == p2
      do: |
        for hound in Hound:
          choose send(space in reachable(hound.at, steps=1))
          hound.at = space
          if space == p1.lair:
            say "{hound} catches the fox!"
            win(me)
          elif p1.lair in neighbours(space):
            say "{hound} barks."
          else:
            say "{hound} is quiet."

end:
  when: turn_count == 2 * nights
  eligible: me == p2

looks:
  Hound: {symbol: 🐕}
  lair: {symbol: 🦊}
