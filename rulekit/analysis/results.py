"""What the JSON documents of results have in common."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rulekit.engine.game import Game
    from rulekit.model.data import Model

FORMAT = 1


def heading(game: "Game") -> dict[str, Any]:
    """The keys that open a result on one game in one setting."""
    return {"format": FORMAT, "game": game.name, "players": game.players, "params": game.params}


def assumptions_of(models: "list[Model]") -> list[dict[str, Any]]:
    """Each reason that is given under `assumed`, with the components that it is given for."""
    found: dict[str, dict[str, None]] = {}
    for assumption in (assumption for model in models for assumption in model.assumptions):
        found.setdefault(assumption.why, {})[assumption.component] = None
    return [{"why": why, "components": list(components)} for why, components in found.items()]
