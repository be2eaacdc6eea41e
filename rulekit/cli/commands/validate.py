"""`rulekit validate`."""

import json
import sys
from enum import StrEnum
from typing import Annotated

import typer

from rulekit.cli import options
from rulekit.cli.output import FAULT, USAGE, Failure, complain, remark, say, say_json, show_diagnostics
from rulekit.diagnostics import Diagnostic

# Nobody reads further than this. JSON and SARIF hold all.
_MOST_SHOWN = 100


class Format(StrEnum):
    text = "text"
    json = "json"
    sarif = "sarif"


def command(
    games: options.GameNames,
    form: Annotated[
        Format | None, typer.Option("--format", help="`text` for people, `sarif` for code scanning.")
    ] = None,
    as_json: options.Json = False,
    strict: Annotated[bool, typer.Option("--strict", help="Fail on warnings too.")] = False,
    players: options.Players = None,
    sets: options.Sets = None,
) -> None:
    """Find mistakes without playing, for every number of players and every listed value of each param."""
    from rulekit.checks import validate
    from rulekit.diagnostics.formats import as_json as plain
    from rulekit.diagnostics.formats import as_sarif
    from rulekit.document import UnknownGame
    from rulekit.model import SettingError

    if as_json and form not in (None, Format.json):
        raise Failure(USAGE, f"`--json` and `--format {form}` ask for different things. Leave one out.")
    form = Format.json if as_json else form or Format.text
    params, misused = options.assignments(sets), False
    # Variants of one base would each repeat its mistakes.
    found: dict[str, Diagnostic] = {}
    for game in dict.fromkeys(games):
        if len(games) > 1 and game.endswith(".test.yaml"):
            remark(f"note: `{game}` holds scenarios, which `rulekit test` checks.")
            continue
        try:
            own = validate(game, players, params)
        except (UnknownGame, SettingError) as error:
            if len(games) == 1:
                raise
            complain(f"{game}: {error}" if isinstance(error, SettingError) else str(error))
            misused = True
            continue
        if form is Format.text:
            _say_verdict(game, own, [each for each in own if str(each) not in found])
        found.update((str(each), each) for each in own)
    if form is Format.json:
        say_json({"diagnostics": list(map(plain, found.values()))})
    elif form is Format.sarif:
        print(json.dumps(as_sarif(found.values()), indent=2))
    errors = [each for each in found.values() if each.severity == "error"]
    if misused or (errors and all(each.file.startswith("--set ") for each in errors)):
        raise typer.Exit(USAGE)
    raise typer.Exit(FAULT if errors or (strict and found) else 0)


def _say_verdict(game: str, found: list[Diagnostic], fresh: list[Diagnostic]) -> None:
    show_diagnostics(fresh[:_MOST_SHOWN], sys.stdout)
    if len(fresh) > _MOST_SHOWN:
        remark(f"Only the first {_MOST_SHOWN} are shown. `--json` lists all.")
    counts = {severity: sum(each.severity == severity for each in found) for severity in ("error", "warning")}
    verdict = " and ".join(f"{count:,} {word}{'s' * (count > 1)}" for word, count in counts.items() if count)
    say(f"{game}: {verdict or 'ok'}")
