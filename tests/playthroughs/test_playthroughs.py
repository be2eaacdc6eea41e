"""Each bundled game has a playthrough in this folder, which both back ends must reproduce.

After a change that is meant to alter a game or its narration, write them again and read the difference:

    python tests/playthroughs/test_playthroughs.py [GAME ...]
"""

import io
import sys
from contextlib import redirect_stdout
from hashlib import sha256
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parent.parent))  # for `support`, when this runs as a script

from support import library

from rulekit.cli.app import app
from rulekit.document import bundled_games

FOLDER = Path(__file__).parent
HEAD, TAIL = 40, 30


def playthrough(name, backend):
    """What `rulekit run` prints. A digest stands for the middle of a long game."""
    with redirect_stdout(io.StringIO()) as printed:
        status = app(["run", name, "--seed", "1", "--backend", backend], standalone_mode=False)
    assert not status
    lines = printed.getvalue().splitlines()
    if len(middle := lines[HEAD:-TAIL]) > 10:
        digest = sha256("\n".join(middle).encode()).hexdigest()[:16]
        lines[HEAD:-TAIL] = [f"[{len(middle):,} lines with the digest {digest}]"]
    return "\n".join([f"$ rulekit run {name} --seed 1", *lines, ""])


@pytest.mark.parametrize("name", library(also=("hugo", "fabulantis")))
def test_the_playthrough_is_reproduced(name, backend):
    path, hint = FOLDER / f"{name}.txt", "If that is meant, run `python tests/playthroughs/test_playthroughs.py`."
    assert path.exists(), f"{name} has no playthrough. {hint}"
    assert playthrough(name, backend) == path.read_text(encoding="utf-8"), f"{name} plays differently. {hint}"


def test_every_playthrough_has_a_game():
    assert {path.stem for path in FOLDER.glob("*.txt")} <= bundled_games().keys()


if __name__ == "__main__":
    for game in sys.argv[1:] or bundled_games():
        (FOLDER / f"{game}.txt").write_text(playthrough(game, "interpreter"), encoding="utf-8")
    for old in FOLDER.glob("*.txt"):
        if old.stem not in bundled_games():
            old.unlink()
