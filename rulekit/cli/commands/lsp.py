"""`rulekit lsp`."""

import os
import signal
from typing import Annotated

import typer

from rulekit.diagnostics.extras import needing


def command(
    # Some editors add this to any server's command.
    stdio: Annotated[bool, typer.Option("--stdio", hidden=True)] = True,
) -> None:
    """Serve an editor over standard input and output: errors as you type, completion, hover and definitions."""
    with needing("lsp", "the editor server"):
        from rulekit.lsp.server import server
    # There is nothing to tidy up, and pygls would wait for one more line of input first.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    # The protocol gets a stream of its own to close, and whatever else is printed goes to standard error.
    with open(os.dup(1), "wb") as replies:
        os.dup2(2, 1)
        server.start_io(stdout=replies)
    raise typer.Exit(1 if server.was_told_to_exit and not server.was_shut_down else 0)
