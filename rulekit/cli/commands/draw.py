"""`rulekit draw`."""

from pathlib import Path
from typing import Annotated

import typer

from rulekit.cli import options
from rulekit.cli.output import USAGE, Failure, check_target, write_file


def command(
    game: options.GameName,
    output: Annotated[
        Path | None,
        typer.Option("-o", "--output", metavar="FILE", help="The SVG file to write. By default, standard output."),
    ] = None,
    players: options.Players = None,
    sets: options.Sets = None,
) -> None:
    """Draw a game's boards as SVG."""
    from rulekit.engine.access import rules_of
    from rulekit.report.board import board_svg

    if output and output.suffix.lower() not in (".svg", ""):
        raise Failure(
            USAGE, f"the picture is SVG, so `{output}` is the wrong name. Try `{output.with_suffix('.svg')}`."
        )
    rules = rules_of(options.open_game(game, players, sets, options.BackendChoice.interpreter))
    model = rules.model
    if not model.boards:
        hint = "To see it played, save a game with `rulekit run --save`, and use `rulekit replay --html`."
        raise Failure(USAGE, f"{model.name} has no `boards`, so there is nothing to draw. {hint}")
    if output:
        check_target(output, rules.setting.files.texts)
    picture = board_svg(model)
    if output is None:
        # Character references keep the text whole under any locale.
        print(picture.encode("ascii", "xmlcharrefreplace").decode(), end="")
        return
    write_file(output, picture)
