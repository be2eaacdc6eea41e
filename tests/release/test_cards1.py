"""Card games that the first release saved, some through faults that it had. Add files to cards1/, and never edit one.

`endings.txt` has the last view and the result that the release told for each.
"""

import json
from pathlib import Path

import pytest
from in_process import called

FOLDER = Path(__file__).with_name("cards1")
ENDINGS = dict(line.split(" ", 1) for line in (FOLDER / "endings.txt").read_text(encoding="utf-8").splitlines())


@pytest.mark.parametrize("name", ENDINGS)
def test_a_saved_game_opens_and_ends_as_it_did(name):
    replay, ending = FOLDER / f"{name}.json", json.loads(ENDINGS[name])
    game = ["--game", FOLDER / f"{name.partition('.')[0]}.yaml"] if name.endswith(".1") else []
    done = called("replay", replay, *game, "--json", "--backend", "interpreter")
    found = json.loads(done.stdout)
    assert (done.returncode, found["parted"], found["first_change"], found["error"]) == (0, None, None, None)
    steps = [step for step in found["steps"] if not step.startswith("chance: depth=")]
    assert steps == json.loads(replay.read_text(encoding="utf-8"))["steps"]
    assert found["view"] == ending["view"]
    assert ending["result"].items() <= found["result"].items()
