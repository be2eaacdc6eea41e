"""`rulekit show`."""

import sys
from typing import Annotated

import typer

from rulekit.cli import options
from rulekit.cli.output import remark, say
from rulekit.cli.process import in_color
from rulekit.diagnostics import Reporter, RulesError, printable

_COLORS = {"+": "32", "-": "31"}


def command(
    game: options.GameName,
    changes: Annotated[bool, typer.Option("--diff", help="Show only what a variant or `--set` changes.")] = False,
    sets: options.Sets = None,
) -> None:
    """Print the rules as one file, with all bases and `--set` merged in."""
    from rulekit.document import diff, dump, read_document
    from rulekit.model import build_model

    reporter = Reporter()
    document = read_document(game, reporter, options.assignments(sets))
    reporter.raise_errors()
    assert document
    if sets:
        # Rules with a mistake are worth showing, but a value that the game does not allow is wrong usage.
        build_model(document, reporter)
        if wrong := [found for found in reporter.diagnostics if found.file.startswith("--set ")]:
            raise RulesError(wrong)
    if not changes:
        say(dump(document).rstrip("\n"))
    elif document.base is None:
        remark(f"`{game}` extends no other game, so there is nothing to compare it with.")
    elif text := diff(document):
        color = in_color(sys.stdout)
        for line in printable(text).rstrip("\n").split("\n"):
            print(f"\x1b[{_COLORS[line[0]]}m{line}\x1b[0m" if color and line[:1] in _COLORS else line)
    else:
        remark("Nothing is changed.")
