"""`rulekit print`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from rulekit.cli import options
from rulekit.cli.output import USAGE, Failure, check_target, remark, say_json, show_diagnostics, writing

_Output = Annotated[
    Path, typer.Option("-o", "--output", metavar="FILE", help="The HTML file to write.", readable=False)
]
_Since = Annotated[
    str | None,
    typer.Option(
        "--since",
        metavar="GAME",
        help="Only what differs from this version: a rules file, or a saved game.",
        autocompletion=options.complete_game,
    ),
]


def command(
    game: options.GameName,
    output: _Output,
    since: _Since = None,
    players: options.Players = None,
    sets: options.Sets = None,
    as_json: options.Json = False,
) -> None:
    """Make a kit to print: the cards at true size, the boards and the rules."""
    from rulekit.diagnostics import formats
    from rulekit.engine.phrases import counted
    from rulekit.engine.rules import Setting
    from rulekit.table.kit import make_kit

    if output.suffix.lower() not in (".html", ".htm", ""):
        better = output.with_suffix(".html")
        raise Failure(USAGE, f"the kit is HTML, which a browser prints or saves as PDF. Try `-o {better}`.")
    kit = make_kit(Setting(game, players, options.assignments(sets)), since)
    stages = [stage for stage in (kit.stage, kit.since) if stage]
    check_target(output, [since or game, *(name for stage in stages for name in stage.rules.setting.files.texts)])
    text = kit.html()
    with writing(output) as file:
        file.write(text)
    if as_json:
        found = {"cards": kit.copies, "sheets": len(kit.sheets), "changes": kit.changes}
        say_json({"game": kit.stage.rules.model.name, **found, "warnings": list(map(formats.as_json, kit.warnings))})
        return
    show_diagnostics(kit.warnings, sys.stderr)
    cards = [f"{counted(kit.copies, 'card')} on {counted(len(kit.sheets), 'sheet')}"] * bool(kit.copies)
    parts = [*cards, *["the board"] * kit.has_board, "what has changed" if since else "the rules"]
    remark(f"Wrote {output}: {', '.join(parts)}. Open it in a browser, and print it at 100%.")
