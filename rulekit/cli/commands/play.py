"""`rulekit play`."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rulekit.cli import options
from rulekit.cli.output import INTERRUPTED, USAGE, Failure, check_target, remark, say, say_json
from rulekit.diagnostics.shell import shell_line

if TYPE_CHECKING:
    from rulekit.table.playing import Opened

_Bots = Annotated[
    str | None,
    typer.Option(
        "--bots",
        metavar="A,B,...",
        help="`human` or a bot for each seat; the last takes the rest. `human,mcts` by default.",
    ),
]
_Save = Annotated[
    Path | None,
    typer.Option("--save", metavar="FILE", help="Keep the game here. If it holds one, play on.", readable=False),
]
_Host = Annotated[str, typer.Option("--host", metavar="ADDRESS", help="The address to listen on.")]
_Port = Annotated[int | None, typer.Option("--port", metavar="N", min=0, max=65535, help="By default, a free one.")]
_Url = Annotated[str | None, typer.Option("--url", metavar="URL", help="Where a tunnel or proxy shows the table.")]
_NoOpen = Annotated[bool, typer.Option("--no-open", help="Do not open a browser.")]


def command(
    game: options.GameName,
    bots: _Bots = None,
    players: options.Players = None,
    sets: options.Sets = None,
    seed: options.Seed = None,
    save: _Save = None,
    host: _Host = "127.0.0.1",
    port: _Port = None,
    url: _Url = None,
    no_open: _NoOpen = False,
    backend: options.Backend = options.BackendChoice.auto,
    as_json: options.Json = False,
) -> None:
    """Play a game in the browser, with people and bots."""
    from rulekit.engine.rules import Setting
    from rulekit.table import playing

    if save:
        check_target(save, [game])
    if os.path.isfile(game):
        options.open_game(game, players, sets, options.BackendChoice.interpreter)  # it tells of any warnings
    saved: list[Path] = []

    def announce(opened: "Opened") -> None:
        saved.append(opened.save)
        if as_json:
            seats = [{"bot": name, "link": opened.links.get(seat)} for seat, name in enumerate(opened.bots)]
            say_json({"game": opened.game, "seats": seats, "shared": opened.shared, "save": str(opened.save)})
        else:
            say(playing.announcement(opened))
        sys.stdout.flush()

    setting = Setting(game, players, options.assignments(sets))
    try:
        playing.run(setting, bots, seed, save, (host, port, url), not no_open, backend.value, announce, remark)
    except playing.CannotListen as error:
        raise Failure(USAGE, str(error)) from None
    where = [*["--host", host] * (host != "127.0.0.1"), *["--url", url or ""] * bool(url)]
    for path in saved:
        remark(
            f"\nThe table is closed. To play on: {shell_line(['rulekit', 'play', game, '--save', str(path), *where])}"
        )
    raise typer.Exit(INTERRUPTED)
