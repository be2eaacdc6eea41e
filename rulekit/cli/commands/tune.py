"""`rulekit tune`."""

from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from rulekit.cli import batches, options
from rulekit.cli.output import FAULT, USAGE, Failure, check_target, remark, say_json, write_file

_Over = Annotated[
    list[str],
    typer.Option("--over", metavar="NAME=VALUES", help="A param or a dotted path, with `1..9` or `A,B,C`. Repeatable."),
]
_Goals = Annotated[
    list[str],
    typer.Option(
        "--goal",
        metavar="GOAL",
        help="Such as `turns=24`, `fair`, `fair=me.faction`, `p1=50%`, `team=40%` or a card's name. Repeatable.",
    ),
]
_Trials = Annotated[
    int | None,
    typer.Option("--trials", metavar="N", min=1, max=100_000, help="The most settings to try: 25 for each `--over`."),
]
_Output = Annotated[
    Path | None, typer.Option("-o", "--output", metavar="FILE", help="Write the result as a variant.", readable=False)
]


def command(
    game: options.GameName,
    over: _Over,
    goals: _Goals,
    output: _Output = None,
    bots: options.BotNames = "learned",
    by: batches.By = None,
    effort: batches.Effort = "1",
    trials: _Trials = None,
    players: options.Players = None,
    seed: options.Seed = None,
    sets: options.Sets = None,
    backend: options.Backend = options.BackendChoice.auto,
    jobs: options.Jobs = None,
    cluster: batches.Cluster = None,
    as_json: options.Json = False,
) -> None:
    """Find values for a game's numbers that meet goals, such as a length, even seats or a team's chance of winning."""
    from dataclasses import replace

    from rulekit.analysis.playtest.bench import Bench, checked_effort
    from rulekit.analysis.tune.tuning import Tuning
    from rulekit.analysis.tune.variant import variant_text
    from rulekit.cli.terminal.tuning import say_tuning
    from rulekit.engine.access import rules_of

    batches.need_native("tune", backend)
    varied = {name.strip(): text if equals else None for name, equals, text in (one.partition("=") for one in over)}
    if len(varied) < len(over) or "" in varied:
        raise Failure(USAGE, "each `--over` takes a name of its own, as in `--over target=20..60 --over bonus=0..3`.")
    amount, setting = checked_effort(effort), rules_of(options.open_game(game, players, sets, backend)).setting
    if output:
        check_target(output, setting.files.texts)
    with batches.reaching_cluster(), closing(Bench(seed, jobs, cluster)) as bench:
        tuning = Tuning(replace(setting, by=by), varied, goals, bots, bench, amount, trials)
        status = batches.as_far_as_it_goes(tuning.run, "This is the best so far.")
    document = tuning.document()
    (say_json if as_json else say_tuning)(document)
    if output and document["met"]:
        write_file(output, variant_text(tuning.rules, document["best"], goals, output))
    elif output:
        remark(f"`{output}` was not written, since no setting is known to meet the goals.")
    raise typer.Exit(status or (0 if document["met"] else FAULT))
