"""Exact odds, payoffs and lengths, under fixed ways of playing or under best play."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from rulekit.analysis.results import heading
from rulekit.analysis.solve.exploration import TooLarge, explore
from rulekit.analysis.solve.graph import Floats, Graph, Progress, Unsolvable, quietly
from rulekit.analysis.solve.secrets import solve_with_secrets
from rulekit.bots.lineup import name_of, one_a_seat
from rulekit.bots.policies import Policy, named
from rulekit.bots.tables import TableBot
from rulekit.engine.access import rules_of
from rulekit.engine.game import Game
from rulekit.engine.rules import Rules
from rulekit.engine.state import level_payoff
from rulekit.ir.statements import Status

# A result that is further than this from what it must add up to is refused.
_MOST_ERROR = 1e-7


class _Endings:
    """What each effect means for the seats. Arrays have a column for each effect, and some a row for each seat."""

    def __init__(self, rules: Rules, graph: Graph) -> None:
        program, rows = rules.program, graph.effect_rows.T
        counted = 2 + program.counters.size
        self.over, self.stalled, self.counters = rows[0] == Status.OVER, rows[0] == Status.UNFINISHED, rows[2:counted]
        self.winners = (rows[1] >> np.arange(program.players)[:, None] & 1) * self.over
        self.winner_count = self.winners.sum(axis=0)
        self.level = level_payoff(rules)
        split = np.where(self.winner_count, self.winners / np.maximum(self.winner_count, 1), self.level)
        self.payoffs = (rows[counted:] if program.payoffs else split) * self.over.astype(float)


def solve(
    game: Game,
    bots: str | Sequence[str] = "random",
    optimal: bool = False,
    max_positions: int | None = None,
    progress: Progress = quietly,
) -> dict[str, Any]:
    """As `rulekit solve --json` prints it. Raises `Unsolvable`, and `RulesError` at a fault that play can reach."""
    rules = rules_of(game)
    names, policies = (_optimal_names(game), []) if optimal else _policies(rules, bots)
    if optimal and rules.program.has_secrets:
        return solve_with_secrets(game, max_positions, progress)
    strategies = [policy.entry or None for policy in policies]
    try:
        graph = explore(rules, strategies, limit=max_positions, progress=progress)
    except TooLarge as large:
        raise Unsolvable(
            f"{game.name} has {large}, which is too many to solve. Estimate its odds with "
            f"`rulekit simulate{' --bots learned' * optimal}`, make it smaller with `--set` or `--players`, "
            "or raise `--max-positions` if there is memory to spare."
        ) from None
    endings = _Endings(rules, graph)
    times, endless = _play(rules, graph, endings, policies, progress)
    unfinished = endless or 0.0

    def chance(effects: Any) -> float:
        return min(float(times @ effects), 1.0)

    alone, several = endings.winner_count == 1, endings.winner_count > 1
    means = [None if endless is not None else float(times @ counter) for counter in endings.counters]
    return {
        **heading(game),
        "bots": names,
        "states": len(graph),
        "outcomes": {
            "won": chance(alone),
            "shared": chance(several),
            "no_winner": chance(endings.over & (endings.winner_count == 0)),
            "unfinished": min(unfinished, 1.0),
        },
        "seats": [
            {
                "win": chance(wins * alone),
                "shared": chance(wins * several),
                "payoff": float(times @ payoffs + unfinished * endings.level),
            }
            for wins, payoffs in zip(endings.winners, endings.payoffs, strict=True)
        ],
        "turns": means[0],
        "metrics": dict(zip(rules.program.counter_names, means, strict=True)),
    }


def _policies(rules: Rules, bots: str | Sequence[str]) -> tuple[list[str], list[Policy]]:
    names, policies = [], []
    for bot in one_a_seat(rules, bots):
        name, policy = name_of(bot), named(rules, bot) if isinstance(bot, str) else None
        if policy is None or policy.kind not in ("random", "casual", "strategy"):
            raise Unsolvable(
                f"the odds of the bot `{name}` cannot be worked out exactly. Use `random`, `casual`, a strategy or "
                "`--optimal`, or measure this bot with `rulekit simulate`."
            )
        names.append(name)
        policies.append(policy)
    return names, policies


def _optimal_names(game: Game) -> list[str]:
    instead = "Leave out `--optimal` for the odds of random play or of strategies"
    if game.players > 2:
        raise Unsolvable(
            f"`--optimal` needs one or two players, and here {game.name} has {game.players}. {instead}, "
            "or see strong play with `rulekit simulate --bots learned`."
        )
    return ["optimal"] * game.players


def _play(
    rules: Rules, graph: Graph, endings: _Endings, policies: list[Policy], progress: Progress
) -> tuple[Floats, float | None]:
    """How often each effect comes about, and the chance that play never ends, if it can. No policy: best play."""
    # These bring in scipy, which a count or a refusal does not need.
    from rulekit.analysis.solve.best_play import Aims, best_play
    from rulekit.analysis.solve.chain import frequencies
    from rulekit.analysis.solve.equations import imprecise

    if not policies:
        aims = Aims(*_aims(rules, endings))
        graph, promised = best_play(graph, aims, progress)
    times, endless = frequencies(graph, _weights(rules, graph, policies), progress)
    if endings.stalled[graph.effects].any() or endings.stalled[0]:
        endless = (endless or 0.0) + float(times @ endings.stalled)
    errors = [times @ endings.over + (endless or 0) - 1, *(aims.gains @ times - promised if not policies else ())]
    if not np.abs(errors).max() < _MOST_ERROR:
        raise imprecise()
    return times, endless


def best_player(rules: Rules) -> TableBot:
    """The play that `--optimal` finds in a game with no secrets, as a bot that has an answer to any other."""
    from rulekit.analysis.solve.best_play import Aims, best_steps

    graph = explore(rules)
    kept, _ = best_steps(graph, Aims(*_aims(rules, _Endings(rules, graph))), quietly)
    chances = kept / np.bincount(graph.sources, kept)[graph.sources]
    starts, options, targets = (part.astype(np.int32) for part in (graph.starts, graph.options, graph.targets))
    return TableBot(starts, options, targets, chances.astype(np.float32))


def _aims(rules: Rules, endings: _Endings) -> tuple[Floats, tuple[int, ...], tuple[int, ...]]:
    """The fields of `Aims`. A gain is what an ending pays beyond a game that never ends."""
    payoff, payoffs = rules.model.end.payoff, endings.payoffs
    if np.array_equal(payoffs[0], payoffs[-1]) and not (payoff and payoff.sum is not None):
        # One player, or a team. The usual payoff would not tell their win from their loss, and to stall gets nowhere.
        gains = (payoffs[:1] - payoff.low) * endings.over if payoff else endings.winners[:1].astype(float)
        rows, signs = (0, 0), (1, 1)
    else:
        gains, rows, signs = (payoffs - endings.level) * endings.over, (0, 1), (1, 1)
        if not gains.sum(axis=0).any():
            gains, rows, signs = gains[:1], (0, 0), (1, -1)
    return gains / (np.abs(gains).max() or 1), rows, signs


def _weights(rules: Rules, graph: Graph, policies: list[Policy]) -> Floats:
    """The weight of each step among those of its position. A casual player gives each verb the same."""
    weights = graph.weights.astype(float)
    if any(seats := [policy.kind == "casual" for policy in policies]):
        casual = np.array([False, *seats])[graph.players[graph.sources]]
        firsts = [verb.first for verb in rules.program.verbs]
        verbs = np.searchsorted(firsts, graph.options[casual], side="right") - 1
        groups = graph.sources[casual].astype(np.int64) * len(firsts) + verbs
        _, places, sizes = np.unique(groups, return_inverse=True, return_counts=True)
        weights[casual] = 1 / sizes[places]
    return weights
