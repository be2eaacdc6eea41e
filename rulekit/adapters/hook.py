"""The pre-commit hook: `rulekit validate` on the changed rules, and on the games that are built on a changed file."""

import os
import re
import subprocess
import sys
from contextlib import suppress

from rulekit.compiler.resolve.graphs import reachable
from rulekit.diagnostics import Reporter
from rulekit.document import Mapping, Scalar, Sequence, read_yaml
from rulekit.document.files import SUFFIXES, identity
from rulekit.document.recognising import is_rules, text_of


def _tracked() -> list[str]:
    """The files of the repository, at whose top pre-commit runs its hooks."""
    with suppress(OSError):
        return os.fsdecode(subprocess.run(["git", "ls-files", "-z"], capture_output=True).stdout).split("\0")
    return []


def _parts_of(game: str) -> list[str]:
    root = read_yaml(game, Reporter())
    named = root.get("include") if isinstance(root, Mapping) else None
    items = named.items if isinstance(named, Sequence) else [named]
    return [identity(os.path.join(os.path.dirname(game), one.text.strip())) for one in items if isinstance(one, Scalar)]


def _affected(changed: list[str]) -> list[str]:
    """The games to check. They are found by the names in their text, which works even for files with mistakes."""
    paths = (path for path in (*changed, *_tracked()) if path.lower().endswith(SUFFIXES) and os.path.isfile(path))
    texts = {path: text_of(path) for path in dict.fromkeys(paths)}

    def users(path: str) -> list[str]:
        name = os.path.basename(path)
        whole_name = re.compile(rf"(?<![\w.-]){re.escape(name)}")
        return [
            other for other, text in texts.items() if name in text and whole_name.search(text) and is_rules(other, text)
        ]

    games = [path for path in reachable(changed, users) if path in texts and is_rules(path, texts[path])]
    # A part need not be a whole game, so it is checked in the games that include it.
    parts = {part for game in games for part in _parts_of(game)}
    return [game for game in games if identity(game) not in parts] or games


def main(arguments: list[str]) -> int:
    """Arguments that are no files are options for `validate`."""
    options = [argument for argument in arguments if not os.path.isfile(argument)]
    games = _affected([argument for argument in arguments if argument not in options])
    return subprocess.call([sys.executable, "-P", "-m", "rulekit", "validate", *options, *games]) if games else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
