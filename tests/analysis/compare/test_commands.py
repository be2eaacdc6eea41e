"""`rulekit compare` and `rulekit sweep`."""

import json
import re

import pytest
from in_process import called
from pages import text_of
from support import rules_text

from rulekit.analysis.values import values_in
from rulekit.model import SettingError

GAME = rules_text("""
    players: {min: 2, max: 3}
    params: {target: 6, bonus: true}
    dice: {die: [1, 2]}
    state: {Player: {score: 0..40}}
    turn: me.score += roll(die) + (1 if bonus else 0)
    end: {when: me.score >= target, rank: me.score}
""")


@pytest.fixture
def run(tmp_path):
    (tmp_path / "g.yaml").write_text(GAME)
    (tmp_path / "long.yaml").write_text("rulekit: 1\nextends: g.yaml\nparams: {target: 12}\n")
    return lambda *words: called(*words, "-n", 200, "--seed", 1, "--backend", "interpreter", cwd=tmp_path)


def test_compare_says_what_changed_and_writes_its_files(run, tmp_path):
    done = run("compare", "g.yaml", "long.yaml", "--csv", "rows.csv", "--html", "page.html")
    assert done.returncode == 0 and "long, against g:" in done.stdout and "`turns` rises from" in done.stdout
    assert len((tmp_path / "rows.csv").read_text().splitlines()) == 401
    assert "rulekit compare g.yaml long.yaml --seed 1 -n 200" in (tmp_path / "page.html").read_text(encoding="utf-8")


def test_each_run_is_what_simulate_gives(run):
    document = json.loads(run("sweep", "g.yaml", "--over", "target=6..8", "--json").stdout)
    alone = json.loads(run("simulate", "g.yaml", "--set", "target=8", "--json").stdout)
    assert document["labels"] == ["target=6", "target=7", "target=8"]
    assert {**document["runs"][2], "run": None} == {**alone, "run": None}
    assert {"run", "metric", "value", "low", "high", "significant"} <= document["differences"][0].keys()


@pytest.mark.parametrize(
    ("over", "words"),
    [
        ("players", "Only `players=3` has p3's win rate"),
        ("bonus", "bonus=false, against bonus=true"),
        ("dice.die.faces=[1, 2],[1, 2, 3],[6, 7]", "* changed, against dice.die.faces=[1, 2]"),
    ],
)
def test_sweeps(run, over, words):
    done = run("sweep", "g.yaml", "--over", over)
    assert done.returncode == 0 and words in done.stdout


def test_a_fault_in_one_run_is_shown_and_fails(run):
    done = run("sweep", "g.yaml", "--over", "target=6,50")
    assert done.returncode == 1 and "E601" in done.stderr and "of target=50" in done.stderr


def test_values_are_listed_with_commas_or_as_a_range():
    assert values_in("1..-1", 50) == ["1", "0", "-1"]
    assert values_in("0..10, 0..12", 50) == ["0..10", "0..12"]
    assert values_in("max(1, 2),{a: 1, b: 2}", 50) == ["max(1, 2)", "{a: 1, b: 2}"]
    for text in ("", "1,,2", "1..999999999999"):
        with pytest.raises(SettingError):
            values_in(text, 50)


def test_a_sweep_leads_with_the_answer_and_gives_each_figure_its_interval(run):
    lines = run("sweep", "g.yaml", "--over", "target=6,12,18").stdout.splitlines()
    assert lines[2].startswith("  - `turns` rises in 2 of the 2 other runs.")
    assert re.search(r"^6 +\d+\.\d% \(\d+\.\d to \d+\.\d\)", "\n".join(lines), re.MULTILINE)


def test_a_page_says_what_the_variant_is_and_what_was_set(run, tmp_path):
    run("compare", "g.yaml", "long.yaml", "--set", "bonus=false", "--html", "page.html")
    text = text_of((tmp_path / "page.html").read_text(encoding="utf-8"))
    assert "params.target goes from 6 to 12" in text and "Changed settingsbonus=false" in text


@pytest.mark.parametrize(
    ("over", "sets", "message"),
    [
        (["target=3"], None, "only one value"),
        (["bonsu"], None, "Did you mean `bonus`"),
        (["target"], None, "Give them"),
        (["target=1,2", "bonus"], None, "takes one name"),
        (["target=1,2"], ["target=3"], "both swept and fixed"),
        (["players=2,many"], None, "not a number of players"),
    ],
)
def test_wrong_usage(run, over, sets, message):
    done = run("sweep", "g.yaml", *(f"--over={one}" for one in over), *(f"--set={one}" for one in sets or ()))
    assert done.returncode == 2 and message in done.stderr


def test_compare_needs_two_games(run):
    done = run("compare", "g.yaml")
    assert done.returncode == 2 and "two games" in done.stderr
