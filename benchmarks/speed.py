"""How fast rulekit plays, as ratios to other programs measured in the same run.

    python benchmarks/speed.py [PART...] [--seconds 0.5] [--rounds 7]

By default all parts run; `--help` lists them. The sides take turns, and a ratio is the median over rounds.
Rates are games a CPU second on one thread, statistics included.
"""

import argparse
import json
import os
import platform
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import agreement
import peers
import spellings as pairs
from shared_games import SHARED, Shared

import rulekit

SHOWCASE = ("hugo", "fabulantis")
# First drafts in `drafts/`, written from the manual with no thought of speed.
DRAFTS = [
    ("breakthrough", Shared("breakthrough")),
    ("breakthrough_flat", Shared("breakthrough")),
    ("chess", Shared("chess")),
    ("gin_rummy", Shared("gin_rummy")),
    ("gin_rummy_pruned", Shared("gin_rummy")),
    ("go", Shared("go(board_size=9)")),
    ("go", Shared("go(board_size=19)", params={"size": 19})),
    ("kalah", Shared("mancala")),
    ("oh_hell", Shared("oh_hell(num_tricks_fixed=10)")),
]


def same(arguments):
    print("Both sides play the same game (differences in standard errors)")
    results = [agreement.report(f"{name}.c", agreement.against_baseline(name, 50_000, 1)) for name in SHOWCASE]
    for name in SHOWCASE:
        theirs = peers.run_baseline(peers.python_program(name), 1_000, 1)
        results.append(agreement.report(f"{name}.py", agreement.gaps(rulekit.simulate(name, 50_000, 1), theirs)))
    for name in peers.OPENSPIEL:
        found = agreement.gaps(rulekit.simulate(name, 200_000, 1), peers.openspiel_statistics(name, 10_000, 1))
        results.append(agreement.report(f"OpenSpiel {name}", found))
    if not all(results):
        sys.exit("The games differ, so their speeds cannot be compared.")


def our_rate(game, games, seed, jobs=1, clock=time.process_time):
    began = clock()
    rulekit.simulate(game, games, seed, jobs=jobs)
    return games / (clock() - began)


def games_for(game, seconds):
    """About as many games as take this long on one thread. Also builds the game."""
    games = 4
    our_rate(game, games, 0)
    while games / (rate := our_rate(game, games, 0)) < seconds / 4:
        games *= 4
    return int(rate * seconds) + 1


def race(label, ours, theirs, rounds):
    """Each side is a function from a seed to a rate. Prints a row, and gives the ratio."""
    rates = [(ours(seed), theirs(seed)) for seed in range(1, rounds + 1)]
    ratios = [one / other for one, other in rates]
    one, other = map(statistics.median, zip(*rates, strict=True))
    ratio = statistics.median(ratios)
    print(f"{label:<30}{one:>12,.0f}{other:>12,.0f}{ratio:>8.2f}   {min(ratios):.2f} to {max(ratios):.2f}", flush=True)
    return ratio


def heading(title, first="rulekit", second="other"):
    print(f"{title:<30}{first:>12}{second:>12}{'ratio':>8}   range")


def against_baseline(name, backend, label, command, arguments):
    game = rulekit.load(name, backend=backend)
    games = games_for(game, arguments.seconds)
    race(
        label,
        lambda seed: our_rate(game, games, seed),
        lambda seed: peers.run_baseline(command, 2 * games, seed)["games_per_second"],
        arguments.rounds,
    )


def against_openspiel(path, shared, arguments):
    game = rulekit.load(path, shared.players, shared.params, backend="native")
    games = games_for(game, arguments.seconds)
    return race(
        " ".join([Path(path).stem, *map(str, shared.params.values())]),
        lambda seed: our_rate(game, games, seed),
        lambda seed: peers.openspiel_rate(shared.openspiel, arguments.seconds, seed),
        arguments.rounds,
    )


def all_against_openspiel(title, games, arguments):
    heading(title, second="OpenSpiel")
    wanted = [(path, shared) for path, shared in games if not arguments.only or Path(path).stem in arguments.only]
    if ratios := [against_openspiel(path, shared, arguments) for path, shared in wanted]:
        mean = statistics.geometric_mean(ratios)
        print(f"{f'Geometric mean of {len(ratios)}':<54}{mean:>8.2f}   {min(ratios):.2f} to {max(ratios):.2f}")


def openspiel(arguments):
    games = [(name, one) for name, one in SHARED.items() if not one.in_python and peers.can_be_timed(one.openspiel)]
    all_against_openspiel("Bundled games", games, arguments)
    print("Not timed:", ", ".join(name for name in SHARED if name not in dict(games)))


def drafts(arguments):
    all_against_openspiel("First drafts", [(pairs.DRAFTS / f"{name}.yaml", one) for name, one in DRAFTS], arguments)


def spellings(arguments):
    heading("Two spellings", "first", "second")
    with tempfile.TemporaryDirectory() as folder:
        for label, texts in pairs.PAIRS.items():
            sides = []
            for text in texts:
                Path(folder, "game.yaml").write_text(text, encoding="utf-8")
                game = rulekit.load(Path(folder, "game.yaml"), backend="native")
                sides.append(partial(our_rate, game, games_for(game, arguments.seconds)))
            race(label[:29], *sides, arguments.rounds)


def baselines(arguments):
    heading("Random play, native")
    for name in SHOWCASE:
        against_baseline(name, "native", f"{name}.c", peers.c_program(name), arguments)


def interpreter(arguments):
    heading("Random play, interpreter")
    for name in SHOWCASE:
        against_baseline(name, "interpreter", f"{name}.py", peers.python_program(name), arguments)


def threads(arguments):
    heading("Threads, by the wall clock", "two", "one")
    for name in SHOWCASE:
        game = rulekit.load(name, backend="native")
        games = games_for(game, 3 * arguments.seconds)
        race(
            name,
            partial(our_rate, game, games, jobs=2, clock=time.perf_counter),
            partial(our_rate, game, games, jobs=1, clock=time.perf_counter),
            arguments.rounds,
        )
    peers.c_program("hugo")
    race("hugo.c, as processes", partial(side_by_side, 2), partial(side_by_side, 1), arguments.rounds)


def side_by_side(copies, seed, games=500_000):
    """The rate of separate processes that share nothing, which is the most that this machine has to give."""
    began = time.perf_counter()
    with ThreadPoolExecutor(copies) as pool:
        list(pool.map(lambda _: peers.run_baseline(peers.c_program("hugo"), games, seed), range(copies)))
    return copies * games / (time.perf_counter() - began)


def simulate_command(game, games):
    return [sys.executable, "-m", "rulekit", "simulate", game, "-n", str(games), "--backend", "native", "--json"]


def memory(arguments):
    print("Peak memory of `rulekit simulate hugo`")
    rulekit.simulate("hugo", 1)
    # A child's peak starts at its parent's size, so a small process stands between this one and the command.
    measure = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, capture_output=True);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    for games in (100_000, 2_000_000):
        peak = int(subprocess.check_output([sys.executable, "-c", measure, *simulate_command("hugo", games)]))
        print(f"{games:>12,} games{peak * (1 if sys.platform == 'darwin' else 1024) / 1e6:>8.1f} MB", flush=True)


LARGE_GAMES = {
    "5,000 cards": """
rulekit: 1
players: 2
decks:
  pack: {cards: {card: {for: {suit: 1..50, rank: 1..100}}}}
state:
  Player: {hand: {hand: pack, visible: owner}, score: int}
turn: |
  draw(pack, me.hand, count=2)
  choose lay(card in me.hand)
  discard(me.hand, card)
  me.score += card.rank
end: {when: any(p.score > 1000 for p in players), rank: me.score}
""",
    "10,000 spaces": """
rulekit: 1
players: 2
boards:
  field: {grid: [100, 100]}
state:
  Player: {at: Space}
  Space: {owner: Player}
setup: |
  for p in players:
    p.at = field[50, 50]
turn: |
  choose go(to in neighbours(me.at))
  me.at = to
  to.owner = me
end:
  when: turn_count >= 200
  rank: count(s.owner == me for s in field)
""",
}


def first_build(game, compiler):
    """The seconds to tune and compile, and those of the whole command, with an empty cache."""
    with tempfile.TemporaryDirectory() as cache:
        environment = {**os.environ, "RULEKIT_CACHE": cache, **({"CC": compiler} if compiler else {})}
        began = time.perf_counter()
        done = subprocess.check_output(simulate_command(game, 1), env=environment)
        return json.loads(done)["run"]["compile_seconds"], time.perf_counter() - began


def build(arguments):
    compilers = {"default compiler": None}
    if find_spec("ziglang"):
        compilers["ziglang"] = shlex.join([sys.executable, "-m", "ziglang", "cc", "-mcpu=baseline"])
        first_build("pig", compilers["ziglang"])  # its first use ever builds its own libraries
    print(f"{'First run, seconds: build / all':<32}" + "".join(f"{name:>18}" for name in compilers))
    with tempfile.TemporaryDirectory() as folder:
        games = {name: name for name in SHOWCASE}
        for number, (label, text) in enumerate(LARGE_GAMES.items()):
            games[label] = str(Path(folder, f"{number}.yaml"))
            Path(games[label]).write_text(text)
        for label, game in games.items():
            cells = ("{:.1f} / {:.1f}".format(*first_build(game, compiler)) for compiler in compilers.values())
            print(f"{label:<32}" + "".join(f"{cell:>18}" for cell in cells), flush=True)


def script(name, *arguments):
    print(f"benchmarks/{name}", flush=True)
    subprocess.run([sys.executable, Path(__file__).with_name(name), *arguments], check=True)


def stepping(arguments):
    script("stepping.py")


def search(arguments):
    script("search.py", "speed")


_PARTS = same, openspiel, drafts, spellings, baselines, interpreter, threads, memory, build, stepping, search
PARTS = {part.__name__: part for part in _PARTS}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--seconds", type=float, default=0.5, help="CPU seconds for each side in each round")
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--only", nargs="+", metavar="GAME", help="for the parts openspiel and drafts")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - PARTS.keys():
        parser.error(f"there is no part {min(unknown)!r}; the parts are {', '.join(PARTS)}")
    if not find_spec("pyspiel") and {"same", "openspiel", "drafts", "stepping", "search"} & set(
        arguments.parts or PARTS
    ):
        parser.error('OpenSpiel is missing: run `pip install ".[openspiel]"`')
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    for name in arguments.parts or PARTS:
        print(flush=True)
        PARTS[name](arguments)


if __name__ == "__main__":
    main()
