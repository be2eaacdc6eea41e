"""What users stored in format 1 must open whole in every later version. Add files, and never edit one.

format1/ holds files of the first release, and 0.2/ those of that version.
"""

import json
from pathlib import Path

import pytest
from in_process import called

FOLDER = Path(__file__).with_name("format1")
SECOND = FOLDER.with_name("0.2")
FILES = [*sorted(FOLDER.glob("*.yaml")), *sorted(SECOND.glob("*.yaml"))]
SCENARIOS = [path for path in FILES if path.name.endswith(".test.yaml")]
GAMES = [path for path in FILES if path not in SCENARIOS]


@pytest.mark.parametrize("game", GAMES, ids=lambda path: path.stem)
def test_a_saved_game_plays_the_same_under_its_own_rules_and_under_the_file(game):
    replay = game.with_suffix(".json")
    saved = json.loads(replay.read_text(encoding="utf-8"))
    for rules in [], ["--game", game]:
        done = called("replay", replay, *rules, "--json")
        found = json.loads(done.stdout)
        assert (done.returncode, found["parted"], found["first_change"], found["error"]) == (0, None, None, None)
        assert found["steps"] == saved["steps"]
        assert saved["result"].items() <= found["result"].items()


@pytest.mark.parametrize("scenarios", SCENARIOS, ids=lambda path: path.stem)
def test_scenarios_still_pass(scenarios):
    done = called("test", scenarios.with_name(scenarios.name.replace(".test", "")), "-n", 0, "--json")
    found = json.loads(done.stdout)
    assert found["scenarios"]
    assert found["passed"], [one["failure"] for one in found["scenarios"] if not one["passed"]]


def test_the_notes_of_a_game_at_the_table_stay_with_it(tmp_path):
    assert called("replay", SECOND / "bazaar.json", "--html", tmp_path / "page.html").returncode == 0
    assert "Silk is too easy to get." in (tmp_path / "page.html").read_text(encoding="utf-8")
