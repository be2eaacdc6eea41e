"""`rulekit solve` and `rulekit count`."""

import json
import signal
import subprocess
import sys

import pytest
from in_process import called


def test_solve_prints_json():
    done = called("solve", "tic_tac_toe", "--json")
    found = json.loads(done.stdout)
    assert (done.returncode, found["format"], found["states"]) == (0, 1, 5478)
    assert found["seats"][0] == pytest.approx({"win": 737 / 1260, "shared": 0, "payoff": 817 / 1260})
    assert found["turns"] == pytest.approx(3203 / 420)


def test_solve_prints_tables():
    lines = [line.split() for line in called("solve", "pig", "--set", "target=10", "--optimal").stdout.splitlines()]
    assert ["p1", "optimal", "0.7094243", "0.7094243"] in lines


def test_count_prints_json_or_a_table():
    found = json.loads(called("count", "tic_tac_toe", "--depth", 2, "--json").stdout)
    assert (found["sequences"], found["positions"]) == ([1, 9, 72], [1, 9, 72])
    text = called("count", "tic_tac_toe", "--depth", 12).stdout
    assert ["9", "127,872", "78", "127,872"] in [line.split() for line in text.splitlines()]
    assert "Every game is over by depth 9." in text


@pytest.mark.parametrize(
    ("arguments", "why", "instead"),
    [
        ("connect_four --max-positions 1000", "more than 1,000 positions", "`rulekit simulate`"),
        ("pig --bots random --optimal", "cannot go with `--bots`", "Leave one"),
    ],
)
def test_a_refusal_says_what_to_do_instead(arguments, why, instead):
    done = called("solve", *arguments.split(), "--json")
    assert done.returncode == 2
    for message in (done.stderr, json.loads(done.stdout)["failure"]):
        assert why in message
        assert instead in message


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_ctrl_c_ends_a_long_search():
    # The search says when it has begun, so that the signal does not fall in Python's own start.
    script = """if True:
        import signal
        from rulekit.analysis.solve import exploration
        from rulekit.cli import main
        signal.signal(signal.SIGINT, signal.default_int_handler)
        expand = exploration._expand
        exploration._expand = lambda *arguments: (print("begun", flush=True), expand(*arguments))
        main()
    """
    command = [sys.executable, "-c", script, "solve", "connect_four", "--max-positions", "20000000"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        assert process.stdout.readline() == "begun\n"
        process.send_signal(signal.SIGINT)
        _, errors = process.communicate(timeout=120)
    assert process.returncode == 130
    assert "Traceback" not in errors
