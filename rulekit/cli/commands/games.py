"""`rulekit games`."""

from pathlib import Path
from typing import Any

from rulekit.cli import options
from rulekit.cli.output import say, say_json, say_table


def command(as_json: options.Json = False) -> None:
    """List the bundled games and variants."""
    from rulekit.document import bundled_games

    games = [_described(name, path) for name, path in bundled_games().items()]
    if as_json:
        say_json({"games": games})
        return
    for variants in (False, True):
        rows = []
        for game in (game for game in games if bool(game["extends"]) == variants):
            low, high = game["players"]["min"], game["players"]["max"]
            rows.append([game["name"], f"{low}-{high}" if high > low else str(low), game["description"]])
        say_table(["Variant" if variants else "Game", "Players", "About"], rows, left=3)
        say()
    say("Watch one with `rulekit run GAME`, measure it with `rulekit simulate GAME`,")
    say("or read its rules with `rulekit show GAME`.")


def _described(name: str, path: Path) -> dict[str, Any]:
    from rulekit.diagnostics import Reporter
    from rulekit.document import read_document
    from rulekit.model import build_model

    reporter = Reporter()
    document = read_document(path, reporter)
    model = document and build_model(document, reporter, None, {})
    reporter.raise_errors()
    assert document and model
    counts = model.player_counts
    return {
        "name": name,
        "title": model.name,
        "description": " ".join(model.description.split()),
        "players": {"min": counts[0], "max": counts[-1], "default": model.player_count},
        "extends": document.base and Path(document.base.root.span.source.name).stem,
        "file": str(path),
    }
