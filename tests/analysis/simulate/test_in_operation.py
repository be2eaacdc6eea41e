"""`simulate` as a process: Ctrl-C, a full disk, a closed pipe and wrong paths."""

import json
import os
import signal
import subprocess
import sys

import pytest
from in_process import called
from support import rules_text

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses signals and limits of Linux")

# Says when play is under way, which the command itself does not: once some games are counted, or else, where no game
# will ever end, once the process has spent a little time in play. Time on the processor is the same under any load.
ANNOUNCING = """
import signal, sys, threading, time
from rulekit.analysis.simulate.simulation import Run
from rulekit.bots.lineup import Lineup
from rulekit.cli import main

# A shell starts background jobs with Ctrl-C ignored.
signal.signal(signal.SIGINT, signal.default_int_handler)

def announce(is_ready):
    while not is_ready():
        time.sleep(0.01)
    print("ready", file=sys.stderr, flush=True)

def after(owner, name, condition):
    method = getattr(owner, name)
    def wrapper(self, *arguments, **named):
        result = method(self, *arguments, **named)
        setattr(owner, name, method)
        threading.Thread(target=announce, args=[condition(self, time.process_time())], daemon=True).start()
        return result
    setattr(owner, name, wrapper)

if sys.argv.pop(1) == "games":
    after(Run, "play", lambda run, began: lambda: run.played > 200)
else:
    built = "compile" if sys.argv[1] == "simulate" else "prepare"
    after(Lineup, built, lambda lineup, began: lambda: time.process_time() > began + 0.3)
main()
"""

ENDLESS = """
    name: Endless
    players: 1
    limits: {turns: 1000000000, actions: 1000000000}
    dice: {die: 1..6}
    state: {game: {n: 0..6}}
    turn: |
      choose go(k in 1..2)
      repeat 1000:
        n = (n + roll(die)) % 7
      if n > 6:
        win(me)
"""


def interrupted(*arguments, cwd, after="time"):
    """What the command prints if it gets a Ctrl-C in the middle of play."""
    command = [sys.executable, "-c", ANNOUNCING, after, *arguments]
    with subprocess.Popen(command, cwd=cwd, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert "ready\n" in iter(process.stderr.readline, "")
            process.send_signal(signal.SIGINT)
            # Each of these runs would take hours, and the margin is for a busy machine.
            out, err = process.communicate(timeout=60)
        finally:
            process.kill()
    assert process.returncode == 130
    assert "Traceback" not in err
    return out, err


@pytest.mark.parametrize("backend", ["native", "interpreter"])
def test_ctrl_c_prints_and_keeps_what_was_finished(tmp_path, backend):
    options = f"-n 1000000000000 --backend {backend} --json --csv out.csv"
    out, err = interrupted("simulate", "tic_tac_toe", *options.split(), cwd=tmp_path, after="games")
    found = json.loads(out)
    assert 0 < found["games"] == sum(found["outcomes"].values())
    assert f"Interrupted after {found['games']:,} of" in err
    assert (tmp_path / "out.csv").read_text().count("\n") == found["games"] + 1


@pytest.mark.parametrize("command", ["simulate", "run"])
def test_ctrl_c_ends_a_long_search(tmp_path, command):
    interrupted(command, "connect_four", "--bots", "mcts:1000000000", cwd=tmp_path)


def test_ctrl_c_ends_a_slow_game_and_leaves_the_old_file(tmp_path):
    (tmp_path / "g.yaml").write_text(rules_text(ENDLESS))
    (tmp_path / "out.csv").write_text("old")
    out, _ = interrupted("simulate", "g.yaml", "--csv", "out.csv", "--json", cwd=tmp_path)
    assert json.loads(out)["games"] == 0
    assert (tmp_path / "out.csv").read_text() == "old"


@pytest.mark.parametrize("option", ["--csv", "--html"])
def test_a_full_disk_keeps_the_old_file_and_the_results(tmp_path, option):
    (tmp_path / "out").write_text("old")
    limited = (
        "import resource, matplotlib.font_manager; from rulekit.cli import main;"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)); main()"
    )
    options = f"simulate tic_tac_toe -n 1000 --backend interpreter --jobs 1 --json {option} out"
    done = subprocess.run(
        [sys.executable, "-B", "-c", limited, *options.split()], cwd=tmp_path, capture_output=True, text=True
    )
    assert (done.returncode, json.loads(done.stdout)["games"]) == (3, 1000)
    assert "cannot write `out`" in done.stderr
    assert os.listdir(tmp_path) == ["out"]
    assert (tmp_path / "out").read_text() == "old"


def test_a_closed_pipe_ends_the_stream_quietly():
    command = [sys.executable, "-m", "rulekit", "simulate", "tic_tac_toe", "-n", "1000000000000"]
    with subprocess.Popen(
        [*command, "--csv", "/dev/stdout"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        try:
            assert process.stdout.readline().startswith(b"index,outcome")
            process.stdout.close()
            assert (process.wait(60), process.stderr.read()) == (0, b"")
        finally:
            process.kill()


@pytest.mark.parametrize("words", ["simulate tic_tac_toe", "compare tic_tac_toe tic_tac_toe"])
@pytest.mark.slow
def test_a_closed_pipe_does_not_lose_the_page(tmp_path, words):
    command = [sys.executable, "-m", "rulekit", *f"{words} -n 20 --backend interpreter --html out.html".split()]
    unbuffered = {**os.environ, "PYTHONUNBUFFERED": "1"}
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, env=unbuffered) as process:
        process.stdout.close()
    assert process.returncode == 0
    assert "</html>" in (tmp_path / "out.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("options", "said"),
    [("--html nowhere/out.html", "folder does not exist"), ("--csv g.yaml", "reads that file")],
)
def test_a_wrong_path_is_refused_before_play(tmp_path, options, said):
    (tmp_path / "g.yaml").write_text(rules_text(ENDLESS))
    done = called("simulate", "g.yaml", *options.split(), cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert said in done.stderr
