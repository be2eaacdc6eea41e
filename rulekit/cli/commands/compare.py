"""`rulekit compare`."""

from pathlib import PurePath

from rulekit.cli import batches, comparisons, options
from rulekit.cli.output import USAGE, Failure


def command(
    names: options.GameNames,
    games: options.Games = 10_000,
    players: options.Players = None,
    seed: options.Seed = None,
    sets: options.Sets = None,
    bots: options.BotNames = "random",
    rotate: options.Rotate = False,
    backend: options.Backend = options.BackendChoice.auto,
    jobs: options.Jobs = None,
    cluster: batches.Cluster = None,
    as_json: options.Json = False,
    csv: comparisons.Csv = None,
    html: options.Html = None,
) -> None:
    """Play a game and its variants on the same seeds, and say what each variant changes."""
    if len(names) < 2:
        hint = "Name a variant too; or to vary a param, use `rulekit sweep GAME --over NAME=1,2`."
        raise Failure(USAGE, f"`compare` needs two games or more. {hint}")
    if len(names) > comparisons.MOST_RUNS:
        raise Failure(USAGE, f"`compare` takes at most {comparisons.MOST_RUNS} games. Split them up.")
    opened = [options.open_game(name, players, sets, backend) for name in names]
    comparison = comparisons.prepare(
        list(zip(_labels(names), opened, strict=True)), None, games, seed, bots, rotate, jobs, cluster
    )
    words = ["compare", *names, *comparisons.shared_words(players, sets, bots, rotate)]
    comparisons.conduct(comparison, words, as_json, csv, html)


def _labels(names: list[str]) -> list[str]:
    """The shortest way to tell the games apart."""
    for labels in ([PurePath(name).stem for name in names], names):
        if len(set(labels)) == len(names):
            return labels
    return [f"{name} ({place})" for place, name in enumerate(names, 1)]
