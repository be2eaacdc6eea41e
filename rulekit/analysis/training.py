"""`rulekit.train`."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from rulekit.analysis.results import heading
from rulekit.bots.learning import trained, training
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
    # The file is opened first, so that a slip in its name is found before the work is done.
    target = Path(os.path.realpath(output))
    is_special = target.exists() and not target.is_file()
    draft = target if is_special else target.with_name(f".{target.name[:100]}.{os.getpid()}.part")
    try:
        with open(draft, "wb") as file:
            bot = training.train(rules, effort, seed, jobs=jobs)
            trained.write(bot, rules, file)
        if not is_special:
            draft.replace(target)
    except OSError as error:
        raise type(error)(error.errno, error.strerror, os.fspath(output)) from None
    finally:
        if not is_special:
            with suppress(OSError):
                draft.unlink()
    return {**heading(game), **bot.report, "file": os.fspath(output)}
