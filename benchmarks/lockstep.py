"""Plays random games in rulekit and in OpenSpiel side by side, and compares them at every step.

    python benchmarks/lockstep.py [GAME ...] [-n GAMES] [--seed S] [--backend B]

At each choice, the same seat must have the same options. Each run of chance must be as likely in both. The games must
end together, with the same result. The exit status is 1 if any differ.
"""

import argparse
import math
import random
import sys
from collections import Counter

import open_spiel.python.games  # noqa: F401 - registers the games that are written in Python
import pyspiel
from shared_games import SHARED
from translations import TRANSLATIONS, Incomparable

import rulekit


class Difference(AssertionError):
    """The two engines disagree."""


def agree(what, ours, theirs):
    if ours != theirs:
        if isinstance(ours, set):
            ours, theirs = sorted(ours - theirs), sorted(theirs - ours)
        raise Difference(f"{what}: rulekit has {ours}, and OpenSpiel has {theirs}")


def as_steps(words):
    return (words,) if isinstance(words, str) else tuple(words)


def play_chance(ours, theirs, translation, rng):
    """Plays OpenSpiel's chance up to the next choice, and gives rulekit the same cards and dice."""
    opening, steps, odds = not theirs.history(), [], 1.0
    if opening:
        for outcome in translation.opening:
            theirs.apply_action(outcome)
    while theirs.is_chance_node():
        outcomes, weights = zip(*theirs.chance_outcomes(), strict=True)
        meanings = [as_steps(translation.chance(theirs, outcome)) for outcome in outcomes]
        [picked] = rng.choices(range(len(outcomes)), weights)
        odds *= sum(weight for weight, meaning in zip(weights, meanings, strict=True) if meaning == meanings[picked])
        steps += meanings[picked]
        theirs.apply_action(outcomes[picked])
    if opening:
        steps, orders = translation.deal(steps)
        odds *= orders
    # rulekit takes no step where only one outcome is left.
    while steps and ours.chances():
        step, chances = steps.pop(0), {str(outcome): chance for outcome, chance in ours.chances()}
        if step not in chances:
            raise Difference(f"chance cannot give `{step}` in rulekit, only {list(chances)}")
        odds /= chances[step]
        ours.apply(step)
    if not math.isclose(odds, 1, rel_tol=1e-9):
        raise Difference(f"these cards or dice are {odds:.6g} times as likely in OpenSpiel")


def evenly(theirs, meanings, rng):
    return rng.choice(list(meanings))


def by_verb(theirs, meanings, rng):
    """Else `call` would hardly ever come up among forty raises."""
    verbs = {action: steps and steps[0].split()[0] for action, steps in meanings.items()}
    verb = rng.choice(list(dict.fromkeys(verbs.values())))
    return rng.choice([action for action in meanings if verbs[action] == verb])


def putting_off_the_end(theirs, meanings, rng):
    """Else no game of Hanabi would reach the end of its pack."""
    actions = rng.sample(list(meanings), len(meanings))
    return next((action for action in actions if not theirs.child(action).is_terminal()), actions[0])


PICKS = evenly, by_verb, putting_off_the_end


def play_choice(ours, theirs, translation, rng, pick):
    """One action of OpenSpiel's may be several of rulekit's, or none. The options are compared before each."""
    meanings = {action: as_steps(translation.choice(theirs, action)) for action in theirs.legal_actions()}
    action = pick(theirs, meanings, rng)
    steps = meanings[action]
    for done, step in enumerate(steps):
        agree("the seat to choose", ours.player, translation.seats.index(theirs.current_player()))
        expected = {other[done] for other in meanings.values() if len(other) > done and other[:done] == steps[:done]}
        agree("the options differ", set(map(str, ours.actions())), expected)
        ours.apply(step)
    theirs.apply_action(action)
    return len(steps)


def compare_results(ours, theirs, translation):
    agree("whether the game is over", ours.over, True)
    returns = [theirs.player_return(seat) for seat in translation.seats[: theirs.num_players()]]
    if translation.same_result:
        if not translation.same_result(ours, returns):
            raise Difference(f"the result: rulekit has {ours.result}, and OpenSpiel has {returns}")
        return
    everyone = tuple(range(len(returns)))
    best = tuple(seat for seat in everyone if returns[seat] == max(returns))
    agree("the winners", ours.result.winners or everyone, best)


def play_both(name, games, seed=1, backend="auto", params=None):
    """Counts the games and choices that agree. Raises `Difference` at the first that does not."""
    shared, translation, rng = SHARED[name], TRANSLATIONS[name], random.Random(seed)
    game = rulekit.load(name, shared.players, shared.params | (params or {}), backend)
    peer, counts = pyspiel.load_game(shared.openspiel), Counter(games=0, choices=0, left_out=0)
    while counts["games"] < games:
        ours, theirs = game.start(chance="manual"), peer.new_initial_state()
        try:
            while not theirs.is_terminal():
                if theirs.is_chance_node():
                    play_chance(ours, theirs, translation, rng)
                else:
                    counts["choices"] += play_choice(
                        ours, theirs, translation, rng, PICKS[counts["games"] % len(PICKS)]
                    )
            compare_results(ours, theirs, translation)
            counts["games"] += 1
        except Incomparable:
            counts["left_out"] += 1
        except Difference as difference:
            moves = ", ".join(map(str, ours.history[-30:]))
            raise Difference(f"{name}, game {counts['games'] + 1}: {difference}\nafter {moves}\n{theirs}") from None
    return counts


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("names", nargs="*", metavar="GAME")
    parser.add_argument("-n", type=int, default=100, help="games of each")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--backend", default="auto")
    options, failed = parser.parse_args(), False
    if unknown := set(options.names) - SHARED.keys():
        parser.error(f"not shared with OpenSpiel: {', '.join(sorted(unknown))}. Choose from {', '.join(SHARED)}")
    print(f"{'game':24}{'games':>7}{'choices':>10}{'left out':>10}")
    for name in options.names or SHARED:
        try:
            counts = play_both(name, options.n, options.seed, options.backend)
            print(f"{name:24}{counts['games']:7,}{counts['choices']:10,}{counts['left_out']:10,}", flush=True)
        except Difference as difference:
            print(difference, flush=True)
            failed = True
    return failed


if __name__ == "__main__":
    sys.exit(main())
