"""How fast and how strong `mcts` is.

    python benchmarks/search.py [speed] [match] [strength] [--games N] [--only GAME...]

speed     Simulations per CPU second on Connect Four, against OpenSpiel's C++ MCTS with one random rollout a leaf.
          Both search the same positions, in alternating rounds, and the median round counts.
match     The two play each other at the same budget, which shows that a simulation is worth as much in both.
strength  `mcts` at its default budget, from the last seat, against `random` in the others, in every bundled game.
"""

import argparse
import statistics
import time

import rulekit
from rulekit.bots.decision import state_of
from rulekit.bots.lineup import Lineup
from rulekit.document import bundled_games
from rulekit.engine.access import rules_of

ROUNDS = 9
PLAYERS = {"fabulantis": 3}


def their_bot(budget, seed):
    import pyspiel

    game = pyspiel.load_game("connect_four")
    return game, pyspiel.MCTSBot(game, pyspiel.RandomRolloutEvaluator(1, seed), 2.0, budget, 1000, False, seed, False)


def their_state(game, state):
    """The same position in OpenSpiel. Both number the columns from 0."""
    theirs = game.new_initial_state()
    for action in state.history:
        theirs.apply_action(int(action))
    assert theirs.legal_actions() == [int(action) for action in state.actions()]
    return theirs


def speed():
    rules = rules_of(rulekit.load("connect_four", backend="native"))
    steps = (state for index in range(3) for state in Lineup(rules, "mcts").steps(1, index))
    positions = [state.copy() for state in steps if len(state.actions()) > 1]
    print(f"Connect Four, {len(positions)} positions from three games of mcts against itself")
    print(f"{'Budget':>8} {'rulekit/s':>12} {'OpenSpiel/s':>12} {'Ratio':>6}")
    for budget, sample in ((1000, positions), (10_000, positions[::5])):
        search = Lineup(rules, f"mcts:{budget}").bots[0]
        game, bot = their_bot(budget, 1)
        theirs = [their_state(game, state) for state in sample]
        rounds = []
        for number in range(ROUNDS):
            began = time.process_time()
            for state in sample:
                search(rulekit.Decision(state, [number] * 3))
            between = time.process_time()
            done = sum(bot.mcts_search(state).explore_count for state in theirs)
            rounds.append((budget * len(sample) / (between - began), done / (time.process_time() - between)))
        ours, peer = map(statistics.median, zip(*rounds, strict=True))
        print(f"{budget:>8,} {ours:>12,.0f} {peer:>12,.0f} {statistics.median(a / b for a, b in rounds):>6.1f}")


def match(games):
    game, bot = their_bot(1000, 1)

    def openspiel(decision):
        return bot.step(their_state(game, state_of(decision)))

    found = rulekit.simulate("connect_four", games, 1, bots=["mcts:1000", openspiel], rotate=True)
    ours, theirs = (one["wins"] for one in found["by_bot"])
    print(f"Connect Four at 1,000 simulations, seats alternating: rulekit {ours}, OpenSpiel {theirs}, of {games}")


def standing(document):
    """The last seat's share of the games that it won, alone or with others."""
    seat = document["seats"][-1]
    return (seat["wins"] + seat["shared"]) / document["games"]


def strength(games, only):
    print(f"Games won from the last seat, shared wins included; {games:,} games for mcts, seed 1")
    print(f"{'Game':<20} {'Players':>7} {'random':>7} {'casual':>7} {'mcts':>7} {'CPU s a game':>13}")
    for name, path in bundled_games().items():
        if name not in only if only else path.parent.name == "variants":
            continue
        game = rulekit.load(name, PLAYERS.get(name), backend="native")
        others = ["random"] * (game.players - 1)
        plain = [standing(rulekit.simulate(game, 20_000, 1, bots=[*others, bot])) for bot in ("random", "casual")]
        rulekit.simulate(game, 1, 1, bots="mcts:1")  # builds the search
        began = time.process_time()
        searched = standing(rulekit.simulate(game, games, 1, bots=[*others, "mcts"]))
        seconds = (time.process_time() - began) / games
        print(f"{name:<20} {game.players:>7} {plain[0]:>7.1%} {plain[1]:>7.1%} {searched:>7.1%} {seconds:>13.3f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help="speed, match or strength; by default, all")
    parser.add_argument("--games", type=int, default=200, help="for a match, and for each game in strength")
    parser.add_argument("--only", nargs="+", default=[], metavar="GAME")
    args = parser.parse_args()
    parts = {"speed": speed, "match": lambda: match(args.games), "strength": lambda: strength(args.games, args.only)}
    if unknown := set(args.parts) - set(parts):
        parser.error(f"there is no part called {unknown.pop()}")
    for name in args.parts or parts:
        parts[name]()
        print(flush=True)


if __name__ == "__main__":
    main()
