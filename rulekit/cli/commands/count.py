"""`rulekit count`."""

import sys
from decimal import Decimal
from typing import Annotated

import typer

from rulekit.cli import options
from rulekit.cli.output import say, say_json, say_table
from rulekit.cli.solving import MaxPositions, working

Depth = Annotated[
    int, typer.Option("--depth", metavar="D", min=0, max=10_000, help="How many choices and chance outcomes to follow.")
]
SequencesOnly = Annotated[
    bool, typer.Option("--sequences-only", help="Leave the positions out, which takes next to no memory.")
]


def command(
    game: options.GameName,
    depth: Depth,
    players: options.Players = None,
    sets: options.Sets = None,
    backend: options.Backend = options.BackendChoice.auto,
    max_positions: MaxPositions = None,
    as_json: options.Json = False,
    sequences_only: SequencesOnly = False,
) -> None:
    """Count the sequences of play and the distinct positions at each depth."""
    from rulekit.analysis.solve import count
    from rulekit.cli.terminal.statistics import setting_words

    opened = options.open_game(game, players, sets, backend)
    with working() as progress:
        document = count(opened, depth, max_positions, progress, sequences_only=sequences_only)
    if as_json:
        sys.set_int_max_str_digits(0)
        say_json(document)
        return
    say(f"{document['game']}: {setting_words(opened.players, opened.params)}\n")
    heads = {"sequences": "Sequences", "positions": "Positions", "finished": "Finished games"}
    heads = {key: head for key, head in heads.items() if document[key]}
    rows = enumerate(zip(*(document[key] for key in heads), strict=True))
    shown = [[str(at), *map(_spelt, numbers)] for at, numbers in rows if numbers[0]]
    say_table(["Depth", *heads.values()], shown, left=0)
    if not (sequences_only or document["positions"]):
        say("\nThe positions did not fit in memory, so only the sequences were counted.")
    if len(shown) <= depth:
        say(f"\nEvery game is over by depth {len(shown) - 1}.")


def _spelt(number: int) -> str:
    return f"{number:,}" if number < 10**18 else f"{Decimal(number):.6e}"
