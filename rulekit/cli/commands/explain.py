"""`rulekit explain`."""

import re
from textwrap import fill, indent
from typing import Annotated

import typer

from rulekit.cli.output import USAGE, Failure, say
from rulekit.diagnostics import explain


def _complete(incomplete: str) -> list[str]:
    return [code for code in explain.codes() if code.startswith(incomplete.upper())]


def command(
    code: Annotated[
        str | None,
        typer.Argument(metavar="[CODE]", help="Such as `E201`. With none, all are listed.", autocompletion=_complete),
    ] = None,
) -> None:
    """Explain an error or a warning, with a mistake and its fix."""
    if code is None:
        for each in explain.codes():
            say(f"{each}  {explain.page(each).title}")
        return
    try:
        page = explain.page(code)
    except KeyError:
        digits = re.sub(r"\D", "", code).zfill(3)
        near = [each for each in explain.codes() if each[1:] == digits]
        hint = f"Did you mean `{near[0]}`?" if near else "`rulekit explain` lists them."
        raise Failure(USAGE, f"there is no code `{code}`. {hint}") from None
    say(f"{page.code}: {page.title}\n")
    for paragraph in page.text.split("\n\n"):
        is_prose = not re.search(r"^(- |\||```)", paragraph, re.MULTILINE)
        say(f"{fill(paragraph, 80, break_on_hyphens=False) if is_prose else paragraph}\n")
    say(f"Mistake:\n\n{indent(page.mistake, '    ')}\nFix:\n\n{indent(page.fix.rstrip(), '    ')}")
