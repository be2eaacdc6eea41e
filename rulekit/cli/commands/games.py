"""`rulekit games`."""

import re
from dataclasses import replace
from pathlib import Path
from textwrap import fill
from typing import Annotated, Any

import typer

from rulekit.cli import options
from rulekit.cli.output import USAGE, Failure, say, say_json, say_table
from rulekit.diagnostics import did_you_mean

_WORDS = "Lists only the games with all of these in their mechanics, name or description, such as `trick-taking teams`."


def command(
    words: Annotated[list[str] | None, typer.Argument(metavar="[WORD]...", help=_WORDS)] = None,
    as_json: options.Json = False,
) -> None:
    """List the bundled games and variants, or find them by their mechanics."""
    from rulekit.document import bundled_games

    library = [_described(name, path) for name, path in bundled_games().items()]
    games = matching(library, words or [])
    if as_json:
        say_json({"games": games})
        return
    for variants in (False, True):
        if rows := [_row(game, in_full=bool(words)) for game in games if bool(game["extends"]) == variants]:
            heads = ["Variant" if variants else "Game", "Players", "About" if words or variants else "Mechanics"]
            say_table(heads, rows, left=3)
            say()
    if not words:
        say("Read about some with `rulekit games WORD`, such as `rulekit games auction`.")
    say("Play one with `rulekit play GAME`, judge it with `rulekit playtest GAME`,")
    say("or read its rules with `rulekit show GAME`.")


def _row(game: dict[str, Any], in_full: bool) -> list[str]:
    low, high = game["players"]["min"], game["players"]["max"]
    about = ", ".join(game["mechanics"])
    if game["extends"]:
        about = game["description"]
    elif in_full:
        about = f"{game['description']} ({about})"
    return [game["name"], f"{low}-{high}" if high > low else str(low), about]


def _plain(text: str) -> str:
    """Without case or punctuation, and with a space before each word."""
    return "".join(f" {word}" for word in re.findall(r"[^\W_]+", text.casefold()))


def matching(library: list[dict[str, Any]], words: list[str]) -> list[dict[str, Any]]:
    games = library
    for word in words:
        found = {game["name"] for game in _known_by(word, library)}
        if not found:
            mechanics = sorted({mechanic for game in library for mechanic in game["mechanics"]})
            listed = fill(f"The mechanics are: {', '.join(mechanics)}.", 100, break_on_hyphens=False)
            hint = did_you_mean(word, [*mechanics, *(game["name"] for game in library)], listed)
            raise Failure(USAGE, f"no bundled game matches `{word[:80]}`. {hint}")
        games = [game for game in games if game["name"] in found]
    if not games:
        raise Failure(USAGE, "each of these words matches a game, but no game matches all. Try fewer.")
    return games


def _known_by(word: str, library: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Whole words come before their beginnings, and mechanics and names before prose: `go` is not `goofspiel`."""

    def labels(game: dict[str, Any]) -> list[str]:
        return [*game["mechanics"], game["name"], game["title"]]

    if wanted := _plain(word):
        for ending, with_prose in (" ", False), ("", True):
            found = []
            for game in library:
                texts = [*labels(game), game["description"]] if with_prose else labels(game)
                if any(wanted + ending in f"{_plain(text)} " for text in texts):
                    found.append(game)
            if found:
                return found
    return []


def _described(name: str, path: Path) -> dict[str, Any]:
    from rulekit.diagnostics import Reporter
    from rulekit.document import read_document
    from rulekit.document.nodes import Scalar, Sequence
    from rulekit.model import build_model

    reporter = Reporter()
    document = read_document(path, reporter)
    reporter.raise_errors()
    assert document
    # Building every board and deck of the library would take seconds.
    cover = {key: entry for key, entry in document.root.entries.items() if key in ("name", "description", "players")}
    model = build_model(replace(document, root=replace(document.root, entries=cover)), reporter, None, {})
    reporter.raise_errors()
    counts, listed = model.player_counts, document.root.get("mechanics")
    mechanics = listed.items if isinstance(listed, Sequence) else []
    return {
        "name": name,
        "title": model.name,
        "description": " ".join(model.description.split()),
        "mechanics": [item.text for item in mechanics if isinstance(item, Scalar)],
        "players": {"min": counts[0], "max": counts[-1], "default": model.player_count},
        "extends": document.base and Path(document.base.root.span.source.name).stem,
        "file": str(path),
    }
