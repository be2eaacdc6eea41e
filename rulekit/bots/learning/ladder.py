"""How a net is best used, and how the bot then ranks against the others."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from rulekit.backends.native import Native
from rulekit.bots.learning.matches import Arena, Match, Sample
from rulekit.bots.learning.trained import Trained
from rulekit.bots.policies import DEFAULT_BUDGET, Policy
from rulekit.diagnostics import RulesError

_Z = 1.96
# The sizes of the net's search. Each is many times slower than the one before, which is kept if it is good enough.
_LIGHT, _USUAL, _HEAVY = 40, 300, 1500
# A net that beats `mcts` alone searches only for a lead like this: 70 to 30 between two players.
_WORTH_A_SEARCH = 0.8
# The processor seconds of a match against a search, at the usual effort, and the games that should fit in them.
_SECONDS, _FEWEST_GAMES = 6.0, 8

Together = Callable[[Sequence[Callable[[], Any]]], list[Any]]


def _is_clear(match: Match) -> bool:
    return abs(match.evidence) > 3


def _loses_to(mcts: Policy, match: Match) -> bool:
    """Less proof is needed of a wide lead, and of a search that had less than its usual budget."""
    needed = 0.5 if mcts.budget < DEFAULT_BUDGET else 1.0 if match.leads.mean > 0.5 and match.games >= 8 else _Z
    return match.evidence > needed and match.games >= 4


class _Ladder:
    def __init__(self, arena: Arena, effort: float, together: Together) -> None:
        self.arena, self.effort, self.together = arena, max(effort, 0.1), together
        self.searches = min(max(round(200 * effort), 8), 1000)

    def against(self, bot: Trained, guest: Policy, games: int, seconds: float, early: bool = True) -> Match | None:
        try:
            match = self.arena.match(guest, bot.policy, games, seconds * self.effort, _is_clear if early else None)
        except RulesError:  # a fault in a strategy or in the estimate is no reason to lose the net
            return None
        return match if match.games else None

    def searching(self, *pairs: tuple[Trained, Policy | None]) -> list[Match | None]:
        def play(bot: Trained, guest: Policy | None) -> Match | None:
            return self.against(bot, guest, self.searches, _SECONDS) if guest else None

        return self.together([partial(play, *pair) for pair in pairs])

    def affordable_mcts(self, bot: Trained) -> Policy | None:
        """With its usual budget, or in a slow game with a smaller one, so that some games can be played."""
        program, timed = self.arena.rules.program, Policy("mcts", budget=10)
        if program.unguessable:
            return None
        if program.has_clues:  # the time then goes into the guesses, in Python, and the budget matters little
            is_native = isinstance(self.arena.rules.backend, Native)
            return Policy("mcts", budget=DEFAULT_BUDGET) if is_native and self.effort >= 0.25 else None
        (match,) = self.together([partial(self.against, bot, timed, 1, 1.0)])
        if not match:
            return None
        most = _SECONDS * max(self.effort, 0.5) / _FEWEST_GAMES * match.games / max(match.seconds, 1e-9) * timed.budget
        return Policy("mcts", budget=next((size for size in (DEFAULT_BUDGET, 300, 100, 30) if size <= most), 10))

    def best_use(self, bot: Trained, mcts: Policy | None) -> tuple[Trained, Match | None]:
        """The fastest that keeps ahead of `mcts`: the net alone, the net with a search, or `mcts` in its place. And how
        `mcts` did against that."""
        light = None if self.arena.rules.program.has_secrets else bot.searching(_LIGHT)
        found, gain = self.searching((bot, mcts), (bot, light.policy if light else None))
        helps = bool(gain and gain.evidence > 2)
        # The evidence for `mcts` from which each size is wanted, if search is known to help.
        for size, bar in ((_LIGHT, -_Z), (_USUAL, -1.0), (_HEAVY, 0.0)) if light else ():
            behind = found.evidence + (mcts.budget < DEFAULT_BUDGET) if mcts and found else 0.0
            is_worth_it = size == _LIGHT and gain and helps and gain.leads.mean > _WORTH_A_SEARCH
            if not (is_worth_it or behind > (bar if helps else 1.0)):
                break
            bot = bot.searching(size)
            # No match is spent on a size that cannot make up for a rout.
            if size == _HEAVY or not (found and found.leads.mean > 1.2):
                (found,) = self.searching((bot, mcts))
        if not (mcts and found) or bot.equilibrium:
            return bot, found
        if 0 < found.evidence < _Z:
            # Neither should a few lucky games cost all the speed of the net, nor a small gap go unseen.
            (longer,) = self.together([partial(self.against, bot, mcts, 3 * self.searches, 3 * _SECONDS)])
            found = longer or found
        return (replace(bot, falls_back=True), None) if _loses_to(mcts, found) else (bot, found)


def rank(trained: Trained, arena: Arena, games: int, effort: float, together: Together) -> Trained:
    """`games` is how many the net alone can afford in a match."""
    ladder = _Ladder(arena, effort, together)
    mcts = ladder.affordable_mcts(trained)
    trained, searched = ladder.best_use(trained, mcts)
    rivals = {"random": Policy("random")}
    rivals |= {name: Policy("strategy", entry=f"strategy {name}") for name in arena.rules.model.strategies}
    most, seconds = min(games, ladder.searches) if trained.policy.budget else games, 4 / max(len(rivals), 2)
    played = together([partial(ladder.against, trained, rival, most, seconds, False) for rival in rivals.values()])
    matches = {name: match for name, match in zip(rivals, played, strict=True) if match}
    if mcts and searched:
        matches["mcts" if mcts.budget == DEFAULT_BUDGET else f"mcts:{mcts.budget}"] = searched
    rungs = [_rung(name, match, arena) for name, match in sorted(matches.items(), key=lambda one: one[1].leads.mean)]
    warnings = _warnings(trained, matches)
    is_ranked = trained.falls_back or trained.equilibrium or (searched and searched.games >= 4)
    if mcts and arena.rules.program.has_clues and not is_ranked:
        warnings.append("`mcts` is too slow here to be compared. It reasons from all clues, so it may play better.")
    return replace(trained, report={"ladder": rungs, "warnings": warnings})


def _figure(sample: Sample) -> dict[str, float | None]:
    half = _Z * sample.error if len(sample.values) > 1 else None
    if half is None:
        return {"value": sample.mean, "low": None, "high": None}
    return {"value": sample.mean, "low": sample.mean - half, "high": sample.mean + half}


def _share(sample: Sample) -> dict[str, float]:
    """Jeffreys's interval, which holds up near 0 and 1, and is on the safe side where wins are shared."""
    from scipy.special import betaincinv

    won, games = float(sample.values.sum()), len(sample.values)
    low = float(betaincinv(won + 0.5, games - won + 0.5, 0.025)) if won else 0.0
    high = float(betaincinv(won + 0.5, games - won + 0.5, 0.975)) if won < games else 1.0
    return {"value": sample.mean, "low": low, "high": high}


def _standing(match: Match) -> str:
    return "stronger" if match.evidence > _Z else "weaker" if match.evidence < -_Z else "unclear"


def _rung(name: str, match: Match, arena: Arena) -> dict[str, Any]:
    rung = {"bot": name, "games": match.games, "standing": _standing(match), "share": _share(match.shares)}
    rung["learned_share"] = _share(match.host_shares)
    if arena.rules.program.payoffs:
        rung |= {"payoff": _figure(match.payoffs), "learned_payoff": _figure(match.host_payoffs)}
    return rung


def _warnings(trained: Trained, matches: dict[str, Match]) -> list[str]:
    warnings = []
    if trained.falls_back:
        warnings.append("The net lost to `mcts`, so this bot plays as `mcts` does, and as slowly.")
    random = None if trained.equilibrium else matches.get("random")
    # A few slow games that were all won are no reason to doubt it.
    if random and _standing(random) != "weaker" and (random.games >= 8 or random.leads.mean >= 0):
        warnings.append(
            "This bot has learnt nothing that beats `random`. Either the choices matter little, or it has not found "
            "how to win, and its figures then say nothing about good play."
        )
    stronger = [name for name, match in matches.items() if _standing(match) == "stronger" and name != "random"]
    return warnings + [f"`{name}` plays better than this bot." for name in stronger]
