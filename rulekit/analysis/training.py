"""`rulekit.train`."""

import errno
import os
from pathlib import Path
from typing import Any

from rulekit.analysis.results import heading
from rulekit.bots.learning import trained, training
from rulekit.document.drafts import draft_of
from rulekit.document.recognising import designers_work
from rulekit.engine import seeds
from rulekit.engine.access import rules_of
from rulekit.engine.game import Game, load


def train(
    game: Game | str | os.PathLike[str],
    output: str | os.PathLike[str] | None = None,
    *,
    effort: float | None = None,
    seed: int | None = None,
    jobs: int | None = None,
) -> dict[str, Any]:
    """Trains a bot, and gives its ladder as `rulekit train --json` prints it. The path of `output` then names the bot.

    An `effort` of 1 is what the bot `learned` gets, about a minute on two cores. The default is 3.
    """
    game = game if isinstance(game, Game) else load(game)
    rules, seed = rules_of(game), seeds.settle(seed)
    effort = training.scaled(3) if effort is None else training.checked_effort(effort)
    jobs = None if jobs is None else seeds.whole(jobs, "the number of jobs", 1, 1024)
    if output is None:
        return {**heading(game), **training.train(rules, effort, seed, jobs=jobs).report, "file": None}
    if what := designers_work(Path(output)):
        raise FileExistsError(errno.EEXIST, f"It is {what}. Name another file, or delete it first", os.fspath(output))
    # The file is opened first, so that a slip in its name is found before the work is done.
    try:
        with draft_of(Path(output)) as draft, open(draft, "wb") as file:
            bot = training.train(rules, effort, seed, jobs=jobs)
            trained.write(bot, rules, file)
    except OSError as error:
        raise type(error)(error.errno, error.strerror, os.fspath(output)) from None
    return {**heading(game), **bot.report, "file": os.fspath(output)}
