"""How a net is best used, and how the bot then ranks against the others."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from rulekit.bots.learning.matches import Arena, Match, Sample
from rulekit.bots.learning.trained import Trained
from rulekit.bots.policies import DEFAULT_BUDGET, Policy
from rulekit.diagnostics import RulesError

_Z = 1.96
# Search is a hundred times slower than the net alone, so it must lead by this much: 57 to 43 between two players.
_WORTH_A_SEARCH = 0.28
_SIMULATIONS = 300
_SEARCH = Policy("mcts", budget=DEFAULT_BUDGET)

Together = Callable[[Sequence[Callable[[], Any]]], list[Any]]


def _is_clear(match: Match) -> bool:
    return abs(match.evidence) > 3


def rank(trained: Trained, arena: Arena, games: int, effort: float, together: Together) -> Trained:
    """`games` is how many the net alone can afford in a match."""
    rules = arena.rules
    searches = min(max(round(200 * effort), 8), 1000)

    def against(bot: Trained, guest: Policy, most: int, seconds: float, early: bool = True) -> Match | None:
        try:
            return arena.match(guest, bot.policy, most, seconds * max(effort, 0.1), _is_clear if early else None)
        except RulesError:  # a fault in a strategy or in the estimate is no reason to lose the net
            return None

    cannot_search = rules.program.unguessable or rules.program.has_clues
    jobs = {} if cannot_search else {"mcts": partial(against, trained, _SEARCH, searches, 7)}
    searcher = trained.searching(_SIMULATIONS)
    if not rules.program.has_secrets:
        jobs["search"] = partial(against, trained, searcher.policy, searches, 7)
    found = dict(zip(jobs, together(list(jobs.values())), strict=True))
    search, mcts = found.get("search"), found.get("mcts")
    is_behind = bool(mcts and mcts.games and mcts.leads.mean > 0)
    if search and (search.evidence > 0.5 if is_behind else search.evidence > 2 and search.leads.mean > _WORTH_A_SEARCH):
        trained = searcher
        (mcts,) = together([partial(against, trained, _SEARCH, searches, 6)]) if mcts else (None,)
    if mcts and mcts.evidence > _Z and not trained.equilibrium:
        trained, mcts = replace(trained, falls_back=True), None

    rivals = {"random": Policy("random")}
    rivals |= {name: Policy("strategy", entry=f"strategy {name}") for name in rules.model.strategies}
    most, seconds = min(games, searches) if trained.policy.budget else games, 4 / max(len(rivals), 2)
    played = together([partial(against, trained, rival, most, seconds, False) for rival in rivals.values()])
    matches = {
        name: match for name, match in (*zip(rivals, played, strict=True), ("mcts", mcts)) if match and match.games
    }
    rungs = [_rung(name, match, arena) for name, match in sorted(matches.items(), key=lambda one: one[1].leads.mean)]
    return replace(trained, report={"ladder": rungs, "warnings": _warnings(trained, matches)})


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
    if not trained.equilibrium and "random" in matches and _standing(matches["random"]) != "weaker":
        warnings.append(
            "This bot has learnt nothing that beats `random`. Either the choices matter little, or it has not found "
            "how to win, and its figures then say nothing about good play."
        )
    stronger = [name for name, match in matches.items() if _standing(match) == "stronger" and name != "random"]
    return warnings + [f"`{name}` plays better than this bot." for name in stronger]
