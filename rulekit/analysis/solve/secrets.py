"""`solve --optimal` for a game with secrets."""

from typing import Any

from rulekit.analysis.results import heading
from rulekit.analysis.solve.exploration import explore
from rulekit.analysis.solve.graph import Progress, Unsolvable
from rulekit.backends.machine import NO_WINNER, SHARED, UNFINISHED, WON
from rulekit.bots.equilibrium import NoEquilibrium, equilibrium, histories_of
from rulekit.diagnostics import RulesError
from rulekit.engine.access import rules_of
from rulekit.engine.game import Game

_USUAL_HISTORIES = 150_000
_INSTEAD = "See strong play with `rulekit simulate --bots learned`, or leave out `--optimal`"


def solve_with_secrets(game: Game, most: int | None, progress: Progress) -> dict[str, Any]:
    rules, most = rules_of(game), most or _USUAL_HISTORIES
    if not (histories := histories_of(rules, most)):
        raise Unsolvable(
            f"{game.name} has secrets and more than {most:,} histories, which is too many to solve. {_INSTEAD}. "
            "If its games are short, you can also make it smaller with `--set`, or raise `--max-positions`."
        )
    try:
        found = equilibrium(rules, lambda done: None if done % 256 else progress("Finding histories", done, histories))
    except RulesError:
        explore(rules)  # raises the fault with the shortest way to it
        raise
    except NoEquilibrium as why:
        raise Unsolvable(f"`--optimal` has no answer, since {game.name} {why}. {_INSTEAD}.") from None
    chances, outcomes, names = found.chances, found.rows[:, 0], rules.program.counter_names

    def chance(flags: Any) -> float:
        return min(float(chances @ flags), 1.0)

    kinds = {"won": WON, "shared": SHARED, "no_winner": NO_WINNER, "unfinished": UNFINISHED}
    metrics = {name: float(chances @ found.rows[:, column]) for column, name in enumerate(names, 2)}
    choices = rules.vocabulary.choices
    return {
        **heading(game),
        "bots": ["optimal"] * game.players,
        "states": histories,
        "outcomes": {name: chance(outcomes == kind) for name, kind in kinds.items()},
        "seats": [
            {
                "win": chance((found.rows[:, 1] >> seat & 1) * (outcomes == WON)),
                "shared": chance((found.rows[:, 1] >> seat & 1) * (outcomes == SHARED)),
                "payoff": float(chances @ found.payoffs[:, seat]),
            }
            for seat in range(game.players)
        ],
        "turns": metrics["turns"],
        "metrics": metrics,
        "equilibrium": [
            {
                "seat": one.seat,
                "knowledge": one.knowledge,
                "log": one.log,
                "reached": one.is_reached,
                "actions": [
                    {"action": str(choices[option]), "chance": share}
                    for option, share in zip(one.options, one.chances, strict=True)
                ],
            }
            for one in sorted(found.information_sets, key=lambda one: (one.seat, len(one.log), one.knowledge))
        ],
    }
