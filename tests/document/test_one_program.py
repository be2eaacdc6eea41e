"""The files of a variant, what `show` prints of it and what a replay carries are one program."""

import json
from random import Random

import pytest
from support import library

import rulekit
from rulekit.document import Files, dump
from rulekit.engine.replays import Replay
from rulekit.engine.rules import Rules, Setting
from rulekit.ir.fingerprint import fingerprint

BASE = """\
rulekit: 1
params: {bonus: 1}
kinds:
  Pawn:
    pawn: {for: {n: 1..2}, speed: n + bonus + pot}
boards:
  road:
    parts:
      arm:
        for: {k: 0..1}
        spaces: [hall, yard]
        paths:
          door: {along: [hall, yard], while: k + pot > 1}
        size: k + pot
decks:
  deck:
    refill: discards
    cards:
      coin: {count: 3, effect: me.gold += self.count + bonus}
      thief:
        effect: |
          if me.gold > 2:
            end turn
          me.gold += bonus
state:
  game: {pot: int}
  Player: {gold: int}
functions:
  pay(who, amount): who.gold += amount + bonus
  worth(who): who.gold + bonus  # at once
setup: pot = bonus
turn:
  phases:
    dig: |
      choose take(k in 1..3)
      pay(me, k)
      tally digs
      if k == 3:
        return
      play(deck)
    rest:
      when: me.gold > bonus
      do: me.gold += sum(p.speed for p in Pawn) + sum(a.size for a in arm)
end:
  when: turn_count >= 5 + bonus
  rank: worth(me) + bonus
metrics:
  held: {for: {p: Player}, value: p.gold + bonus}
strategies:
  greedy:
    take: |
      k + bonus  # the more the better
"""

# A local takes the name of a param that the base's code reads, or of the function that it calls.
STATEMENTS = [
    "base()",
    "let bonus = 7\nbase()\npot += bonus",
    "for bonus in 2..3:\n  base()",
    'as p2:\n  base()  # base()\nsay "base() {pot}"',
    "if pot > 1: base()\n\npot += 1\nbase()",
    "pot += 2",
]
NUMBERS = [
    "base() * 2",
    "-base()",
    "sum(base() + bonus for bonus in 5..6)",
    "let bonus = 9\nreturn base() + bonus",
    "4",
]
TRUTHS = ["not not base()", "any(base() for bonus in 3..4)", "pot > 4 or (\n  base()\n)", "pot > 3"]
PLACES = {
    "kinds.Pawn.pawn.speed": [*NUMBERS, "base() + n + self.n"],
    "boards.road.parts.arm.size": [*NUMBERS, "base() + k"],
    "boards.road.parts.arm.paths.door.while": TRUTHS,
    "decks.deck.cards.coin.effect": STATEMENTS,
    "decks.deck.cards.thief.effect": STATEMENTS,
    "functions.pay": [*STATEMENTS, "amount += 1\nbase()", "base(amount=2, who=me)"],
    "functions.worth": [*NUMBERS, "base(p1)"],
    "setup": STATEMENTS,
    "turn.phases.dig": STATEMENTS,
    "turn.phases.rest.when": TRUTHS,
    "turn.phases.rest.do": STATEMENTS,
    "end.when": TRUTHS,
    "end.rank": NUMBERS,
    "metrics.held.value": [*NUMBERS, "base() + p.seat"],
    "strategies.greedy.take": [*NUMBERS, "base() - k"],
}


def random_setting(seed):
    chance, texts = Random(seed), {"0.yaml": BASE}
    for level in range(1, chance.randint(2, 4)):
        changes = {"rulekit": 1, "extends": f"{level - 1}.yaml", "limits": {"turns": 12}}
        for place in chance.sample(sorted(PLACES), 6):
            *above, last = place.split(".")
            holder = changes
            for key in above:
                holder = holder.setdefault(key, {})
            holder[last] = chance.choice(PLACES[place])
        texts[f"{level}.yaml"] = json.dumps(changes)
    paths = {"end.rank": "base() + 1"} if seed % 3 == 0 else {}
    return Setting(f"{level}.yaml", None, paths, Files.of(texts))


def shown(rules):
    return Rules(Setting("shown.yaml", files=Files.of({"shown.yaml": dump(rules.document)})), "interpreter")


def played(rules, seed):
    state, chance = rulekit.Game(rules).start(seed), Random(seed)
    while not state.over:
        state.apply(chance.choice(state.actions()))
    return state


def check(seed):
    own = Rules(random_setting(seed), "interpreter")
    flat = shown(own)
    assert fingerprint(flat.program) == fingerprint(own.program)
    assert dump(flat.document) == dump(own.document)
    state = played(own, seed)
    replay = Replay.of(state)
    *_, again = replay.play(Rules(replay.setting(), "interpreter"))
    assert (again.log(0), again.result) == (state.log(0), state.result)
    runs = [rulekit.simulate(rulekit.Game(rules), 3, 1, bots="greedy", jobs=1) for rules in (own, flat)]
    assert runs[0] | {"run": 0} == runs[1] | {"run": 0}


@pytest.mark.parametrize("seed", range(12))
def test_random_variants(seed):
    check(seed)


@pytest.mark.slow
def test_many_random_variants():
    for seed in range(12, 500):
        check(seed)


@pytest.mark.parametrize("name", [case for case in library() if case not in library(variants=False)])
def test_bundled_variants(name):
    own = Rules(Setting(name), "interpreter")
    assert fingerprint(shown(own).program) == fingerprint(own.program)


def test_a_local_does_not_take_over_a_name_of_the_base(command, tmp_path):
    base = "params: {bonus: 1}\nstate: {Player: {gold: int}}\nturn: me.gold += bonus\n"
    (tmp_path / "base.yaml").write_text(f"rulekit: 1\n{base}end: {{when: turn_count >= 2, rank: me.gold}}")
    rules = 'extends: base.yaml\nturn: |\n  let bonus = 10 * me.seat\n  base()\n  say "{bonus}"'
    assert "share the win" in command("run", "g.yaml", "--save", "g.json", rules=rules).out
    (tmp_path / "shown.yaml").write_text(command("show", "g.yaml").out)
    assert "share the win" in command("replay", "g.json").out
    assert "share the win" in command("run", "shown.yaml").out


def test_a_mistake_in_the_replaced_code_is_shown_at_its_place(command):
    rules = "state: {game: {pot: int}}\nturn: |\n  base()\n  where base() is:\n    pot += 1\n\n    pot += pott\n"
    (found,) = command("validate", "g.yaml", "--json", rules=rules).json["diagnostics"]
    assert (found["code"], found["line"], found["column"]) == ("E201", 8, 12)
