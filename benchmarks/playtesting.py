"""How far `playtest` and `tune` can be trusted, on small games whose answers are known.

    python benchmarks/playtesting.py intervals [RUNS]   do intervals cover what `solve` gives?
    python benchmarks/playtesting.py fair [RUNS]        how often does a fair game get a firm false finding?
    python benchmarks/playtesting.py flaws              does a planted flaw come first or second?
    python benchmarks/playtesting.py tuning [RUNS]      how many trials does `tune` need, and does `solve` agree?

Reports are made at `--effort quick`. Each run has its own seed, for its games and for its training.
"""

import sys
from collections import Counter
from contextlib import closing
from functools import cache
from statistics import median
from textwrap import dedent

import rulekit
from rulekit.analysis.playtest.bench import Bench, checked_effort
from rulekit.analysis.solve import solve
from rulekit.engine.game import Game
from rulekit.engine.rules import Rules, Setting
from rulekit.testing.playtesting import Playtest

# One card each and a die. For `solve`, the metrics say who had what, and twice their share of the win.
EXACT = """
    kinds:
      Folk: {elf: {might: 0}, orc: {might: 1}, troll: {might: 3}}
    dice: {die: 1..6}
    decks:
      pack:
        cards:
          stick: {count: 3, value: 0}
          sword: {count: 2, value: 2}
          wand: {count: 1, value: 5}
    state:
      Player: {folk: Folk, hand: {hand: pack}, card: pack, total: 0..20}
    setup: |
      for p in players:
        p.folk = random(Folk)
    turn: |
      me.card = draw(pack, me.hand)
      move(me.hand, pack)
      shuffle(pack)
      me.total = me.folk.might + me.card.value
      choose:
        roll_it: me.total += roll(die)
        settle: me.total += 3
    end: {when: turn_count == 2, rank: me.total}
    functions:
      halves(p): 2 / len(winners) if p in winners else 0
    metrics:
      had_stick: count(p.card == stick for p in players)
      won_stick: sum(halves(p) for p in players where p.card == stick)
      had_sword: count(p.card == sword for p in players)
      won_sword: sum(halves(p) for p in players where p.card == sword)
      had_wand: count(p.card == wand for p in players)
      won_wand: sum(halves(p) for p in players where p.card == wand)
      were: {for: {f: Folk}, value: count(p.folk == f for p in players)}
      took: {for: {f: Folk}, value: sum(halves(p) for p in players where p.folk == f)}
"""
# `FAIR` fills the gaps of a fair game. All cards and folks are then equal, and neither action is always best.
CONTEST = """
    players: {players}
    limits: {{turns: 300}}
    kinds:
      Folk: {{elf: {{gift: 0}}, orc: {{gift: {orc}}}, imp: {{gift: 0}}}}
    dice: {{die: 1..6, coin: 0..1}}
    decks:
      pack:
        refill: discards
        cards:
          plain: {{for: {{n: 1..7}}, count: 2, value: 2}}
          odd: {{count: 2, value: {odd}}}
    state:
      Player: {{folk: Folk, points: -999..9999}}
    setup: |
      for p in players:
        p.folk = random(Folk)
        p.points = p.folk.gift
      {setup}
    turn: |
      me.points += draw(pack, pack.discards).value
      let wind = roll(coin)
      choose:
        sail: me.points += roll(die) + 2 * wind + {sail}
        row: me.points += roll(die) + 2 - 2 * wind
      {after}
    end:
      when: {when}
      rank: me.points
"""
FAIR = {"players": 2, "orc": 0, "odd": 2, "sail": 0, "setup": "pass", "after": "pass"}
ROUNDS = "turn_count == 8 * player_count"
# The topic that must come first or second, words of its finding, and what is planted.
FLAWS = [
    ("seats", "p1", {"setup": "p1.points += 2"}),
    ("seats", "p2", {"setup": "p2.points += 1"}),
    ("seats", "p3", {"players": 3, "setup": "p3.points -= 3"}),
    ("seats", "p2", {"players": 4, "setup": "p2.points += 2"}),
    ("groups", "orc", {"orc": 3}),
    ("groups", "orc", {"orc": -2}),
    ("groups", "orc", {"players": 3, "orc": 2}),
    ("groups", "orc", {"players": 4, "orc": -4}),
    ("cards", "odd", {"odd": 6}),
    ("cards", "odd", {"odd": -2}),
    ("cards", "odd", {"players": 3, "odd": 4}),
    ("options", "sail", {"sail": 3}),
    ("options", "row", {"sail": -4}),
    ("options", "sail", {"players": 3, "sail": 5}),
    ("lead", "", {"after": "me.points += me.points / 2"}),
    ("lead", "", {"players": 3, "after": "me.points += me.points / 3"}),
    ("lead", "", {"after": "me.points += me.points * 2 / 3"}),
    ("stalls", "", {"when": f"{ROUNDS} and p1.points != p2.points"}),
    ("stalls", "", {"when": "any(p.points == 50 for p in players)"}),
    ("stalls", "", {"players": 3, "when": f"{ROUNDS} and any(p.folk != imp for p in players)"}),
]
# Of these topics, any firm finding on a fair game is false.
VERDICTS = {"seats", "groups", "matchups", "cards", "options", "openings", "lead", "stalls", "rules"}
RACE = """
    params: {goal: 20, head_start: 0, bonus: 0}
    dice: {die: 1..6}
    state: {Player: {at: 0..99}}
    setup: p2.at = head_start
    turn: |
      let pips = roll(die)
      me.at += pips + (bonus if pips == 6 else 0)
      if me.at >= goal: win(me)
"""
RANGES = {"goal": range(20, 61), "head_start": range(7), "bonus": range(6)}


def setting_of(text, **params):
    setting = Setting.of("game.yaml", None, params)
    setting.files.texts["game.yaml"] = "rulekit: 1" + dedent(text)
    return setting


def contest(**planted):
    return CONTEST.format(**{**FAIR, "when": ROUNDS, **planted})


def report(text, seed, bots=None):
    with closing(Bench(seed, jobs=1)) as bench:
        test = Playtest(setting_of(text), bench, checked_effort("quick"), bots)
        test.study.first_training_seed = 3 * seed
        test.run()
        return test.document()


@cache
def exact_values():
    """Under random play. Both seats draw from the whole pack, so a card's effect is its holder's share less a half."""
    means = solve(Game(Rules(setting_of(EXACT))))["metrics"]
    cards = {name: means[f"won_{name}"] / 2 / means[f"had_{name}"] - 0.5 for name in ("stick", "sword", "wand")}
    return cards, {name: means[f"took_{name}"] / 2 / means[f"were_{name}"] for name in ("elf", "orc", "troll")}


def intervals(runs=100):
    (cards, groups), covered = exact_values(), Counter()
    for seed in range(runs):
        found = report(EXACT, seed, "random")
        for kind, key, exact in (("cards", "effect", cards), ("groups", "share", groups)):
            covered[kind] += sum(one[key]["low"] <= exact[one["name"]] <= one[key]["high"] for one in found[kind])
    for kind, count in covered.items():
        print(f"{kind}: {count} of {3 * runs} intervals cover the exact value ({count / 3 / runs:.1%})")


def fair(runs=40):
    false = 0
    for seed in range(runs):
        findings = report(contest(players=2 + seed % 3), seed)["findings"]
        wrong = [one["headline"] for one in findings if one["standing"] == "firm" and one["topic"] in VERDICTS]
        false += bool(wrong)
        print(f"{false} of {seed + 1} reports made a firm false finding", *wrong, flush=True)


def flaws():
    named = 0
    for seed, (topic, word, planted) in enumerate(FLAWS):
        first = report(contest(**planted), seed)["findings"][:2]
        found = any(one["topic"] == topic and word in one["headline"] for one in first)
        named += found
        print("found " if found else "MISSED", planted, [one["headline"] for one in first], flush=True)
    print(f"{named} of {len(FLAWS)} flaws came first or second")


def tuning(runs=5):
    trials, right = [], 0
    for seed in range(runs):
        found = rulekit.tune(Game(Rules(setting_of(RACE))), RANGES, ["turns=24", "fair"], seed=seed, jobs=1)
        exact = solve(Game(Rules(setting_of(RACE, **found["best"]))))
        turns, share = exact["metrics"]["turns"], exact["seats"][0]["win"]
        trials.append(len(found["trials"]))
        right += found["met"] and abs(turns / 24 - 1) <= 0.05 and abs(share - 0.5) <= 0.02
        print(f"{found['best']} in {trials[-1]} trials: exactly {turns:.2f} turns, p1 {share:.1%}", flush=True)
    print(f"{right} of {runs} right, in a median of {median(trials)} trials of {found['settings']:,} settings")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (intervals, fair, flaws, tuning)}
    if len(sys.argv) < 2 or sys.argv[1] not in parts:
        sys.exit(__doc__)
    parts[sys.argv[1]](*map(int, sys.argv[2:3]))
