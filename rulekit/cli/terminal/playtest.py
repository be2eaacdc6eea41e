"""A playtest, for the terminal."""

import shutil
import sys
from textwrap import fill
from typing import Any

from rulekit.analysis.playtest.judging import STANDINGS, basis_of
from rulekit.cli.output import say
from rulekit.cli.terminal.statistics import setting_words
from rulekit.engine.phrases import counted, series


def say_wrapped(text: str, first: str = "", rest: str | None = None) -> None:
    """Lines are broken only for a terminal, so that a script finds a sentence whole."""
    width = min(shutil.get_terminal_size().columns, 110) if sys.stdout.isatty() else sys.maxsize
    indent = " " * len(first) if rest is None else rest
    say(
        fill(
            text, width, initial_indent=first, subsequent_indent=indent, break_on_hyphens=False, break_long_words=False
        )
    )


def say_playtest(document: dict[str, Any]) -> None:
    say(f"{document['game']}: playtest of {counted(document['games'], 'game')}, seed {document['seed']}")
    say_wrapped(setting_words(document["players"], document["params"]))
    say_wrapped(basis_of(document))
    for place, finding in enumerate(document["findings"], 1):
        say()
        tag = f" [{STANDINGS[finding['standing']]}]" * (finding["standing"] != "firm")
        say_wrapped(finding["headline"] + tag, f"{place:>2}. ")
        for text in (f"{finding['detail']} {finding['check']}".strip(), finding["next"] and f"Next: {finding['next']}"):
            if text:
                say_wrapped(text, "    ")
    if document["sound"]:
        say("\nIn order:")
        for text in document["sound"]:
            say_wrapped(text, "  - ")
    if assumed := [f"`{name}`" for one in document["assumptions"] for name in one["components"]]:
        say()
        say_wrapped(f"These findings rest on stand-ins, which the file marks as `assumed`: {series(assumed)}.")
