"""What `rulekit validate` costs as a whole process: on the bundled games, as games grow, and past each limit.

    python benchmarks/checking.py [start] [sheet] [growth] [limits]

Python's byte code is cached first, as it is after `pip install`. Times are CPU seconds, and for the bundled games
also seconds on the clock. Memory is the largest resident size. Exits with 1 if a limit gives the wrong code, or takes
over 5 s or 2 GB.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

GOLD = "state: {Player: {gold: int}}\nend: {when: me.gold > 9, rank: me.gold}\n"
EARN = GOLD + "turn: me.gold += 1\n"


@dataclass
class Cost:
    cpu: float
    clock: float
    megabytes: float
    codes: list[str]


def validate(game, folder):
    environment = {**os.environ, "PYTHONPYCACHEPREFIX": str(folder / "bytecode"), "PYTHONDONTWRITEBYTECODE": ""}
    command = [sys.executable, "-m", "rulekit", "validate", "--json", str(game)]
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as process:
        output = process.stdout.read()
        usage = os.wait4(process.pid, 0)[2]
    codes = sorted({found["code"] for found in json.loads(output)["diagnostics"]})
    megabytes = usage.ru_maxrss / (1 << 20 if sys.platform == "darwin" else 1 << 10)
    return Cost(usage.ru_utime + usage.ru_stime, time.perf_counter() - start, megabytes, codes)


def validate_text(text, folder):
    (folder / "game.yaml").write_text(f"rulekit: 1\n{text}", encoding="utf-8")
    return validate(folder / "game.yaml", folder)


def lines(pattern, count):
    return "".join(pattern.format(n=n, next=n + 1, far=(n * 7 + 3) % count) + "\n" for n in range(count))


def deck(cards):
    """Every card is written out, and has an effect of its own."""
    listed = lines("      card{n}:\n        cost: {n}\n        effect: me.gold += self.cost % 3 + {n}", cards)
    return f"{GOLD}turn: play(loot)\ndecks:\n  loot:\n    refill: discards\n    cards:\n{listed}"


def board(spaces):
    """Every space and path is written out: a road, and a short cut from each space."""
    road = ", ".join(f"s{n}" for n in range(spaces))
    return (
        "state: {Player: {gold: int, at: {type: Space, start: s0}}}\nend: {when: me.gold > 99, rank: me.gold}\n"
        "turn: |\n  choose go(field in neighbours(me.at))\n  me.at = field\n  me.gold += field.toll\n"
        "boards:\n  land:\n    spaces:\n"
        + lines("      s{n}: {{toll: {far}}}", spaces)
        + f"    paths:\n      road: [{road}]\n"
        + lines("      cut{n}: [s{n}, s{far}]", spaces)
    )


def aliases(levels):
    return "a0: &a0 x\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(levels))


def past_limits():
    turn = GOLD + "turn: |\n  me.gold += 1\n"
    yield "file size", "E501", EARN + "#" * (9 << 20)
    yield "nodes", "E502", "a: [" + "1," * 1_000_001 + "]"
    yield "nodes, by aliases", "E502", aliases(9)
    yield "nesting", "E503", "a: " + "[" * 1_000_000
    yield "bases", "E504", "extends: v0.yaml\n"
    yield "syntax depth", "E510", turn + "  me.gold = " + "(" * 100_000 + "1" + ")" * 100_000
    yield "digits", "E511", turn + "  me.gold = " + "9" * 1_000_000
    yield "members, generated", "E520", EARN + "kinds: {K: {k: {for: {a: 1..9999, b: 1..9999}}}}"
    yield "members, written", "E520", EARN + "kinds:\n  K:\n" + lines("    - k{n}", 32_768)
    yield "spaces", "E520", EARN + "boards: {b: {grid: [100000, 100000]}}"
    yield "cards", "E521", EARN + "decks: {d: {cards: {c: 2000000000}}}"
    yield "state", "E522", "state: {game: {a: {type: int, per: [1..9999, 1..9999]}}}"
    yield "members of all kinds", "E523", "kinds:\n" + lines("  K{n}: {{k{n}: {{for: {{a: 1..30000}}}}}}", 50)
    yield "constants", "E524", "params:\n  n: sum(1 for a in 1..9999 for b in 1..9999)"
    zones = "decks: {d: {cards: {c: {for: {n: 1..9000}}}}}\nstate: {game: {h: {hand: d, per: 1..9000}}}"
    yield "position", "E530", zones
    yield "actions", "E531", turn + "  choose pick(a in 1..9999, b in 1..9999)"
    yield "statements, written", "E532", turn + "  me.gold += 1\n" * 200_001
    hands = "decks: {d: {cards: {c: 9}}}\nstate: {Player: {hand: {hand: d}}}\nturn: |\n"
    yield "statements, generated", "E532", hands + "  draw(d, me.hand, count=2)\n" * 150_000
    yield "statements, sums", "E532", turn + "  me.gold += 1\n" * 51_000
    chain = lines("  f{n}: |\n    me.gold += 1\n    f{next}()", 1000)
    yield "call depth", "E533", f"{turn}  f0()\nfunctions:\n{chain}  f1000: pass"
    yield "handfuls", "E534", turn + "  let dice = roll(die, count=50)\ndice: {die: 1..20}"


def start(folder):
    for game in "hugo", "fabulantis":
        runs = [validate(game, folder) for _ in range(7)]
        cpu, clock = (statistics.median(getattr(run, name) for run in runs) for name in ("cpu", "clock"))
        print(f"{game}: {cpu:.2f} s of CPU, {clock:.2f} s on the clock, {runs[0].megabytes:.0f} MB (median of 7)")
    return True


def sheet(folder):
    """500 cards on a sheet, each with an ability of its own."""
    abilities = [
        "if target.owner == me: amount = max(amount - {n} % 3; 0)",
        "if creature != self: me.gold += {n}",
        "value + {n} % 4 if creature.owner == me else value",
    ]
    rows = ["Name,Attack,Health,Text,before hurt(target; amount),after die(creature),modify attack(creature)"]
    for n in range(500):
        cells = [ability.format(n=n) if n % 3 == place else "" for place, ability in enumerate(abilities)]
        rows.append(",".join([f"Card {n}", str(n % 5), str(n % 7 + 1), f"The text of card {n}.", *cells]))
    quoted = (",".join(f'"{cell.replace(";", ",")}"' for cell in row.split(",")) for row in rows)
    (folder / "cards.csv").write_text("\n".join(quoted), encoding="utf-8")
    text = (
        "decks: {army: {cards: cards.csv, active: Player.board, state: {damage: 0..999}}}\n"
        "state: {Player: {gold: int, board: {hand: army}}}\nend: {when: len(army) < 480, rank: me.gold}\n"
        "functions:\n  die(creature): discard(creature.zone, creature)\n"
        "  hurt(target, amount): |\n    target.damage += amount\n    if target.damage >= target.health: die(target)\n"
        "turn: |\n  let mine = draw(army, me.board)\n  choose hit(target in me.board)\n  hurt(target, mine.attack)\n"
    )
    rounds = [(validate_text(text, folder), validate("hugo", folder)) for _ in range(3)]
    cards, hugo = (statistics.median(cost.cpu for cost in costs) for costs in zip(*rounds, strict=True))
    print(f"a sheet of 500 cards with abilities: {cards:.2f} s, {cards / hugo:.1f} times hugo", *rounds[0][0].codes)
    return not rounds[0][0].codes


def growth(folder):
    sound = True
    for make, things, size in (deck, "cards", 500), (board, "spaces", 1000):
        empty, small, large = (
            min((validate_text(make(count), folder) for _ in range(3)), key=lambda cost: cost.cpu)
            for count in (4, size, size * 10)
        )
        for count, cost in (4, empty), (size, small), (size * 10, large):
            print(f"{count:>6,} {things}: {cost.cpu:.2f} s, {cost.megabytes:.0f} MB", *cost.codes)
            sound &= not cost.codes
        cpu, memory = (
            (getattr(large, name) - getattr(empty, name)) / max(getattr(small, name) - getattr(empty, name), 0.01)
            for name in ("cpu", "megabytes")
        )
        print(f"  beyond the start, ten times the {things} take {cpu:.1f} times the time and {memory:.1f} the memory")
    return sound


def limits(folder):
    for n in range(20):
        (folder / f"v{n}.yaml").write_text(f"rulekit: 1\nextends: v{n + 1}.yaml\n")
    sound = True
    for name, code, text in past_limits():
        cost = validate_text(text, folder)
        fine = cost.codes == [code] and cost.cpu <= 5 and cost.megabytes <= 2048
        print(f"{name:<22}{cost.cpu:5.2f} s {cost.megabytes:5.0f} MB", *cost.codes, "" if fine else "MISSED")
        sound &= fine
    return sound


def main():
    parts = {"start": start, "sheet": sheet, "growth": growth, "limits": limits}
    if not parts.keys() >= set(sys.argv[1:]):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as name:
        validate("hugo", Path(name))
        verdicts = [parts[part](Path(name)) for part in sys.argv[1:] or parts]
    sys.exit(0 if all(verdicts) else 1)


if __name__ == "__main__":
    main()
