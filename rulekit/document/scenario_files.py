"""A game and its scenarios stand side by side, as `NAME.yaml` and `NAME.test.yaml`."""

import os
import re


def is_scenarios(name: str) -> bool:
    return name.lower().endswith((".test.yaml", ".test.yml"))


def file_beside(game: str) -> str | None:
    """The scenario file of a rules file, if it has one."""
    stem = os.path.splitext(game)[0]
    return next((name for name in (f"{stem}.test.yaml", f"{stem}.test.yml") if os.path.isfile(name)), None)


def game_beside(path: str) -> str | None:
    """The rules file that a scenario file belongs to. None if `path` is not named like one, or stands alone."""
    found = re.fullmatch(r"(.+)\.test\.ya?ml", path, re.IGNORECASE)
    names = [found[1] + suffix for suffix in (".yaml", ".yml", ".json")] if found else []
    return next(filter(os.path.isfile, names), None)
