"""How well `learned` plays, and how fast.

python benchmarks/bots.py rivals [GAME ...] [--seeds 0 1 2]    against scripted rivals, and Pig's best play
python benchmarks/bots.py rivals [GAME ...] --bot mcts         another bot against them
python benchmarks/bots.py library [GAME ...] [--effort 0.25]   against `mcts` in the bundled games
python benchmarks/bots.py speed [GAME ...]                     games a second without search, beside `mcts`

Each seed of each game takes about 120 CPU seconds of training. Bots are cached, so a second run is quick.
"""

import argparse
import time
from pathlib import Path
from statistics import median

import rulekit
from rulekit.analysis.solve.solution import best_player
from rulekit.bots.learning import training
from rulekit.bots.learning.matches import Arena
from rulekit.bots.learning.store import learned
from rulekit.bots.policies import Policy, named
from rulekit.document import bundled_games
from rulekit.engine.access import rules_of

RIVALS = Path(__file__).with_name("rivals")
# The rules and the rival. With no rival, the figure is the bot's own mean payoff.
CASES = {
    "cant_stop": (RIVALS / "cant_stop_rival.yaml", "rule28"),
    "hearts": (RIVALS / "hearts_rival.yaml", "duck"),
    "fabulantis": (RIVALS / "fabulantis_rival.yaml", "nearest"),
    "yacht": (RIVALS / "yacht_alone.yaml", None),
    "coop": (RIVALS / "coop.yaml", None),
    "orchard": (RIVALS / "orchard_rival.yaml", "big_money"),
    "duel": (RIVALS / "duel" / "open.yaml", "curve"),
    "pig": ("pig", "optimal"),
}
# Training and its ladder never use this seed.
SEED = 20_250_101


def trained(game, seed, arguments):
    began = time.process_time()
    bot = learned(rules_of(game), arguments.effort, seed, jobs=arguments.jobs)
    plays = f"search of {bot.net.simulations}" if bot.report["plays"] == "search" else bot.report["plays"]
    clock = "" if bot.report["training"]["repeatable"] else ", by the clock"
    return bot, f"{plays}, {time.process_time() - began:.0f} CPU s{clock}"


def play(game, bot, guest, host, games, seconds):
    rules = rules_of(game)
    return Arena(rules, rules.backend, bot.net.payoffs, SEED).match(guest, host, games, seconds)


def spelt(sample):
    return f"{sample.mean:.3f} ± {1.96 * sample.error:.3f} in {len(sample.values):,} games"


def rivals(arguments):
    for name in arguments.games or CASES:
        path, rival = CASES[name]
        game, figures = rulekit.load(path, backend="native"), []
        rules = rules_of(game)
        host = Policy("agent", agent=best_player(rules)) if rival == "optimal" else named(rules, rival or "random")
        if arguments.bot:
            bot = training.train(rules, training.LEAST_EFFORT, jobs=1, ranked=False)  # only to tell if seats compete
            sample = play(game, bot, named(rules, arguments.bot), host, 100_000, arguments.seconds).payoffs
            print(f"{name:12}{rival or '':10} {arguments.bot}: {spelt(sample)}", flush=True)
            continue
        for seed in arguments.seeds:
            bot, how = trained(game, seed, arguments)
            sample = play(game, bot, bot.policy, host, 100_000, arguments.seconds).payoffs
            figures.append(sample.mean)
            print(f"{name:12}{rival or '':10} seed {seed}: {spelt(sample)} ({how})", flush=True)
        print(f"{name:22} median of {len(figures)}: {median(figures):.3f}", flush=True)


def library(arguments):
    for name in arguments.games or [name for name, path in bundled_games().items() if path.parent.name != "variants"]:
        game = rulekit.load(name, backend="native")
        if rules_of(game).program.unguessable:
            print(f"{name:22} `mcts` cannot play it", flush=True)
            continue
        bot, how = trained(game, arguments.seeds[0], arguments)
        match = play(game, bot, named(rules_of(game), "mcts"), bot.policy, 2000, arguments.seconds)
        verdict = "WEAKER" if match.evidence > 1.96 else "stronger" if match.evidence < -1.96 else "level"
        payoffs = f"learned {match.host_payoffs.mean:.3f}, mcts {spelt(match.payoffs)}"
        print(f"{name:22} {verdict:9}{payoffs} ({how})", flush=True)


def games_a_second(game, bot, seconds):
    games = 1
    while True:
        began = time.process_time()
        rulekit.simulate(game, games, 1, bots=bot, jobs=1)
        if (spent := time.process_time() - began) > seconds / 2 and games > 1:
            return games / spent
        games *= 3


def speed(arguments):
    for name in arguments.games or ["fabulantis", "orchard"]:
        game = rulekit.load(CASES[name][0] if name in CASES else name, backend="native")
        bot, _ = trained(game, arguments.seeds[0], arguments)
        net, search = (games_a_second(game, one, arguments.seconds) for one in (bot.searching(0), "mcts"))
        print(f"{name:22} learned {net:,.0f}, mcts {search:,.1f} games a second: {net / search:,.0f} times", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("what", choices=["rivals", "library", "speed"])
    parser.add_argument("games", nargs="*")
    parser.add_argument("--seeds", nargs="+", type=int, default=[0, 1, 2])
    parser.add_argument("--bot", help="a named bot to meet the rivals, in place of `learned`")
    parser.add_argument("--effort", type=float, default=1.0)
    parser.add_argument("--jobs", type=int, help="the cores to train on; by default, all")
    parser.add_argument("--seconds", type=float, default=4.0, help="the CPU time of each match")
    arguments = parser.parse_args()
    globals()[arguments.what](arguments)


if __name__ == "__main__":
    main()
