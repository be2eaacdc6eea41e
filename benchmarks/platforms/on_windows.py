"""What only Windows can show: its code page, pipes, shell, console and processes. Run it with Python for Windows."""

import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import chdir
from itertools import takewhile
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

RULEKIT = [sys.executable, "-m", "rulekit"]


def rulekit(*words, **env):
    return subprocess.run([*RULEKIT, *words], input="", capture_output=True, encoding="utf-8", env=os.environ | env)


def redirected_output_loads_again():
    Path("g.yaml").write_text("rulekit: 1\nextends: pig\nname: Räv 跳\n", encoding="utf-8")
    with open("copy.yaml", "wb") as copy:
        subprocess.run([*RULEKIT, "show", "g.yaml"], stdout=copy, check=True)
    assert "Räv 跳" in Path("copy.yaml").read_text(encoding="utf-8")
    assert rulekit("validate", "copy.yaml").returncode == 0


def a_closed_pipe_is_quiet_and_keeps_the_status():
    Path("bad.yaml").write_text("rulekit: 1\nturn: win(mee)\n")
    for words, status in ("validate bad.yaml", 1), ("run pig", 0):
        reader, writer = os.pipe()
        os.close(reader)
        done = subprocess.run([*RULEKIT, *words.split()], stdout=writer, stderr=subprocess.PIPE)
        os.close(writer)
        assert (done.returncode, done.stderr) == (status, b""), done


def a_suggested_command_runs_in_cmd():
    suggested = rulekit("new", "my game.yaml").stdout.partition("  rulekit validate")[2].partition("\n")[0]
    Path("try.bat").write_text(f'@"{sys.executable}" -m rulekit validate{suggested}')
    assert b"my game.yaml: ok" in subprocess.run(["cmd", "/c", "try.bat"], capture_output=True).stdout


def an_output_replaces_its_own_file_and_no_rules():
    assert [rulekit("run", "pig", "--save", name).returncode for name in ("a.json", "a.json", "g.yaml")] == [0, 0, 2]


def a_stuck_compiler_ends_with_its_children():
    child = "import time\nwhile True: open(r'{}', 'a').write('.'); time.sleep(0.1)".format(Path("beat").resolve())
    Path("cc.py").write_text(f"import subprocess, sys\nsubprocess.run([sys.executable, '-c', {child!r}])")
    cc = f'"{sys.executable}" {Path("cc.py").resolve()}'
    done = rulekit("simulate", "pig", "--backend", "native", CC=cc, RULEKIT_CC_TIMEOUT="15")
    assert done.returncode == 3 and "did not finish" in done.stderr, done
    beats = Path("beat").read_text()
    time.sleep(2)
    assert beats and Path("beat").read_text() == beats


def the_console_is_told_to_obey_colour_codes():
    inside = """if True:
        import ctypes, msvcrt, os
        from rulekit.cli.process import in_color
        os.environ.pop("NO_COLOR", None)
        console, mode = open(os.open("CONOUT$", os.O_RDWR), "w"), ctypes.c_uint32()
        coloured, handle = in_color(console), ctypes.c_void_p(msvcrt.get_osfhandle(console.fileno()))
        ctypes.windll.kernel32.GetConsoleMode(handle, ctypes.byref(mode))
        print(coloured, mode.value & 4)
    """
    # This gives the child a console of its own, with no window.
    done = subprocess.run(
        [sys.executable, "-c", inside], capture_output=True, creationflags=subprocess.CREATE_NO_WINDOW
    )
    assert done.stdout.split() == [b"True", b"4"], done


def a_game_from_a_workbook_prints():
    from openpyxl import Workbook

    book = Workbook()
    for row in ("Name", "Qty", "Text"), ("Räv", 3, "跳"):
        book.active.append(row)
    os.mkdir("my cards")
    book.save("my cards/all.xlsx")
    Path("deck.yaml").write_text("rulekit: 1\ndecks:\n  wild:\n    cards: my cards\\all.xlsx\nturn: win(me)\n")
    done = rulekit("print", "deck.yaml", "-o", "kit.html")
    assert done.returncode == 0 and "Räv" in Path("kit.html").read_text(encoding="utf-8"), done


def the_table_serves_its_page():
    words = ["play", "tic_tac_toe", "--bots", "human,random", "--no-open", "--save", "table.json", "--json"]
    with subprocess.Popen([*RULEKIT, *words], stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as table:
        try:
            link = json.loads(b"".join(takewhile(lambda line: line[:1] != b"}", table.stdout)) + b"}")["seats"][0][
                "link"
            ]
            assert b"<html" in build_opener(ProxyHandler({})).open(link, timeout=120).read()
        finally:
            table.kill()


def a_bot_is_trained_and_plays():
    done = rulekit("simulate", "pig", "-n", "20", "--bots", "learned", "--backend", "native", RULEKIT_EFFORT="0.01")
    assert done.returncode == 0, done


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for check in (
            redirected_output_loads_again,
            a_closed_pipe_is_quiet_and_keeps_the_status,
            a_suggested_command_runs_in_cmd,
            an_output_replaces_its_own_file_and_no_rules,
            a_stuck_compiler_ends_with_its_children,
            the_console_is_told_to_obey_colour_codes,
            a_game_from_a_workbook_prints,
            the_table_serves_its_page,
            a_bot_is_trained_and_plays,
        ):
            check()
            print(f"windows: {check.__name__.replace('_', ' ')}", flush=True)
