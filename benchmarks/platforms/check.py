"""Runs rulekit on Python for Windows under Wine, and on Python for ARM under qemu, and compares it with this machine.

    python benchmarks/platforms/check.py [--only windows|arm] [--folder FOLDER]

It needs x86-64 Linux with the `dev` extra, micromamba, and these Debian packages:

    wine wine64 qemu-user libc6-arm64-cross binutils

The first run downloads both Pythons into the folder, and takes about ten minutes and 2 GB. zig builds the games' C for
each system from here. Each source for ARM is also built for macOS, but nothing here can run that.
"""

import argparse
import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
# Between them these use every library that rulekit builds, the interpreter, and cards, dice and boards.
RUNS = [
    "simulate hugo -n 10000 --seed 1 --backend native",
    "simulate hearts -n 2000 --seed 1 --backend native",
    "simulate kuhn_poker -n 200 --seed 1 --bots mcts:50,casual --rotate --backend native",
    "simulate pig -n 50 --seed 1 --backend interpreter --jobs 1",
    "count tic_tac_toe --depth 9 --backend native",
]


def run(*command, env=None, cwd=None):
    """The standard output. All streams are pipes, since Wine cannot use a Linux file as one."""
    done = subprocess.run(list(map(str, command)), input=b"", capture_output=True, env=env, cwd=cwd)
    said = done.stderr.decode(errors="replace")
    if done.returncode:
        sys.exit(f"{command} ended with {done.returncode}:\n{done.stdout.decode(errors='replace')}{said}")
    print("".join(f"  {line}\n" for line in said.splitlines() if line.startswith("note: ")), end="")
    return done.stdout.decode()


def environment(folder, **more):
    own = {name: value for name, value in os.environ.items() if name != "CC" and not name.startswith("PYTHON")}
    zig = str(folder / "zig")
    return own | {"RULEKIT_CACHE": "cache", "ZIG_GLOBAL_CACHE_DIR": zig, "ZIG_LOCAL_CACHE_DIR": zig} | more


def install(folder, system, packages, tags, *more):
    """Puts a Python for another system in `folder/python`, with the checkout's wheel and what that needs."""
    home, mark = folder / "python", folder / "installed.txt"
    if not home.exists():
        channel = ["--override-channels", "-c", "conda-forge", "--platform", system]
        run("micromamba", "create", "-qy", "-r", folder / "mamba", "-p", home, *channel, "python=3.11")
    pip = [sys.executable, "-m", "pip", "install", "-q", "--no-compile", "--upgrade", "--target", home / packages]
    pip += ["--only-binary=:all:", "--python-version", "3.11", *(f"--platform={tag}" for tag in tags)]
    needed = [*tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"], *more]
    if not mark.exists() or mark.read_text() != repr(needed):
        run(*pip, *needed)
        mark.write_text(repr(needed))
    with tempfile.TemporaryDirectory() as wheels:
        run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", wheels, ROOT)
        run(*pip, "--no-deps", *Path(wheels).glob("*.whl"))
    return home


def windows(folder):
    # pip goes by this machine's markers, and would leave out colorama.
    home = install(folder, "win-64", "Lib/site-packages", ["win_amd64"], "colorama")
    # zig for Windows fails under Wine 8, so a stand-in for its package calls zig for Linux.
    (home / "Lib/site-packages/ziglang").mkdir(exist_ok=True)
    (home / "Lib/site-packages/ziglang/__init__.py").touch()
    shutil.copy(HERE / "zig_from_wine.py", home / "Lib/site-packages/ziglang/__main__.py")
    env = environment(
        folder,
        LINUX_PYTHON=sys.executable,
        LANG="C.UTF-8",
        WINEPREFIX=str(folder / "wine"),
        WINEDEBUG="-all",
        WINEPATH=f"Z:{home};Z:{home}/Library/bin",
        # numpy needs more of the C library than Wine 8 has, so Python's own copy is used.
        WINEDLLOVERRIDES="ucrtbase=n,b;mscoree,mshtml=;winemenubuilder.exe=d",
    )
    random_numbers = folder / "wine/drive_c/windows/system32/bcryptprimitives.dll"
    if not random_numbers.exists():
        run("wineboot", "-i", env=env)
        run("wine", "winecfg", "-v", "win10", env=env)
    if not random_numbers.exists():
        # Libraries written in Rust ask for one function that Wine 8 has under another name.
        (folder / "prng.def").write_text(
            "LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n"
        )
        run("ld", "-m", "i386pep", "--shared", "-e", "0", "-o", random_numbers, folder / "prng.def")
    python = ["wine", home / "python.exe"]
    print(run(*python, f"Z:{HERE / 'on_windows.py'}", env=env, cwd=folder).replace("\r", ""), end="")
    return python, env


def arm(folder):
    tags = ["manylinux2014_aarch64", "manylinux_2_28_aarch64"]
    home = install(folder, "linux-aarch64", "lib/python3.11/site-packages", tags)
    zig = f"{shlex.quote(sys.executable)} -m ziglang cc -mcpu=baseline -fbracket-depth=4096"
    targets = ("x86_64-macos", "aarch64-macos", "aarch64-linux-gnu")  # each writes over the one before
    (folder / "cc").write_text("#!/bin/sh -e\n" + "".join(f'{zig} -target {target} "$@"\n' for target in targets))
    (folder / "cc").chmod(0o755)
    env = environment(folder, CC=str(folder / "cc"), RULEKIT_CC_TIMEOUT="1800")
    return ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu", home / "bin/python3.11"], env


def statistics(python, words, env, folder):
    document = json.loads(run(*python, "-m", "rulekit", *words.split(), "--json", env=env, cwd=folder))
    return document | {"run": document.get("run", {}).get("backend")}


def main(folder, systems):
    folder.mkdir(parents=True, exist_ok=True)
    here = environment(folder, PYTHONPATH=str(ROOT))
    expected = {words: statistics([sys.executable], words, here, folder) for words in RUNS}
    differing = 0
    for system in systems:
        (own := folder / system.__name__).mkdir(exist_ok=True)
        python, env = system(own)
        for words in RUNS:
            same = statistics(python, words, env, own) == expected[words]
            differing += not same
            print(f"{system.__name__}: {words}: {'the same' if same else 'DIFFERENT'}", flush=True)
    return 1 if differing else 0


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--only", choices=["windows", "arm"])
    parser.add_argument("--folder", type=Path, default=ROOT / ".venv" / "platforms")
    given = parser.parse_args()
    sys.exit(main(given.folder.resolve(), [one for one in (windows, arm) if given.only in (None, one.__name__)]))
