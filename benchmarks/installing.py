"""Installs the last commit into clean environments outside the checkout, in each way that a user might, and plays.

    python benchmarks/installing.py

It downloads the dependencies, and takes some minutes.
"""

import json
import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

ROOT = Path(__file__).resolve().parent.parent
OWN_GAME = """rulekit: 1
decks: {bugs: {cards: cards.csv}}
state: {Player: {score: int}}
turn: |
  choose:
    catch: me.score += discard(bugs).worth
    rest: me.score += 1
end: {when: turn_count == 8, rank: me.score}
"""


def environment(**changes):
    return {name: value for name, value in os.environ.items() if name not in ("CC", "PYTHONPATH")} | changes


def run(*command, cwd, status=0, **changes):
    done = subprocess.run(list(map(str, command)), cwd=cwd, env=environment(**changes), capture_output=True, text=True)
    if done.returncode != status:
        sys.exit(f"{command} ended with {done.returncode}:\n{done.stdout}{done.stderr}")
    return done


def install(home, *requirements):
    """Gives the folder of the programs in the environment at `home`, which is made if it is not there."""
    if not home.exists():
        run(sys.executable, "-m", "venv", "--without-pip", home, cwd=home.parent)
    pip = [sys.executable, "-m", "pip", "--python", home / "bin" / "python"]
    run(*pip, "install", "--no-compile", *requirements, cwd=home)
    return home / "bin"


def expect(label, programs, backend, **changes):
    with tempfile.TemporaryDirectory() as cache:
        command = [programs / "rulekit", "simulate", "hugo", "-n", 200, "--seed", 1, "--json"]
        report = json.loads(run(*command, cwd=cache, RULEKIT_CACHE=cache, **changes).stdout)
    used = report.pop("run")["backend"]
    print(f"{label}: {used}", flush=True)
    if used != backend:
        sys.exit(f"expected {backend}")
    return report


def try_commands(label, programs):
    """`playtest`, `play` and `print`, on a bundled game and on one of the user's own with a sheet."""
    rulekit = programs / "rulekit"
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "cards.csv").write_text("Name,Qty,Worth,Text\nAnt,6,1,Small.\nBee,3,3,It stings.\n")
        Path(folder, "mine.yaml").write_text(OWN_GAME)
        for game, word in ("kuhn_poker", "king"), ("mine.yaml", "Bee"):
            run(rulekit, "playtest", game, "--effort", 0.02, "--html", "report.html", cwd=folder, RULEKIT_CACHE=folder)
            run(rulekit, "print", game, "-o", "kit.html", cwd=folder)
            pages = [Path(folder, name).read_text(encoding="utf-8") for name in ("report.html", "kit.html")]
            command = [rulekit, "play", game, "--no-open"]
            with subprocess.Popen(command, cwd=folder, env=environment(), stdout=subprocess.PIPE, text=True) as server:
                link = next(line.split()[1] for line in server.stdout if line.startswith("  p1"))
                table = build_opener(ProxyHandler({})).open(link, timeout=60).read().decode()
                server.kill()
            if not all(word.lower() in page.lower() for page in pages) or "<script" not in table:
                sys.exit(f"{label}: a page of {game} is not whole")
    print(f"{label}: playtest, play and print work", flush=True)


def try_hook(folder, checkout, programs):
    project = folder / "project"
    project.mkdir()
    (project / "good.yaml").write_text("rulekit: 1\nextends: pig\n")
    (project / "good.test.yaml").write_text("a test:\n  players: 2\n")
    (project / "other.yaml").write_text("jobs: {}\n")
    run("git", "init", cwd=project)
    revision = run("git", "rev-parse", "HEAD", cwd=checkout).stdout.strip()
    config = {"repos": [{"repo": str(checkout), "rev": revision, "hooks": [{"id": "rulekit-validate"}]}]}
    (project / ".pre-commit-config.yaml").write_text(json.dumps(config))
    for status, said in ((0, "Passed"), (1, "E201")):
        run("git", "add", ".", cwd=project)
        command = [programs / "pre-commit", "run", "--all-files"]
        output = run(*command, cwd=project, status=status, PRE_COMMIT_HOME=str(folder / "hooks")).stdout
        if said not in output:
            sys.exit(output)
        (project / "bad.yaml").write_text("rulekit: 1\nplayers: 2\nturn: win(mee)\n")
    print("pre-commit: passes good rules and other YAML, and stops bad rules")


def main(folder):
    checkout = folder / "checkout"
    run("git", "clone", ROOT, checkout, cwd=folder)
    run(sys.executable, "-m", "build", "--outdir", folder, checkout, cwd=folder)
    (wheel,), (sdist,) = folder.glob("*.whl"), folder.glob("*.tar.gz")
    sources = {"wheel": wheel, "sdist": sdist, "git": f"git+{checkout.as_uri()}"}
    reports = [expect(name, install(folder / name, source), "native") for name, source in sources.items()]
    for name in "wheel", "git":
        try_commands(name, folder / name / "bin")
    programs = folder / "wheel" / "bin"
    print(run(programs / "rulekit", "lsp", cwd=folder, status=3).stderr.strip())
    reports.append(expect("no compiler on the path", programs, "interpreter", PATH=str(programs)))
    install(folder / "wheel", f"{wheel}[cc]")
    reports.append(expect("no compiler on the path, with the cc extra", programs, "native", PATH=str(programs)))
    tools = install(folder / "tools", "pre-commit", "pipx", "uv")
    for name, words in {"uv": ["tool", "install"], "pipx": ["install"]}.items():
        # The README's line, on a machine whose own compiler fails.
        own, home = folder / f"{name}-programs", str(folder / name)
        places = {"UV_TOOL_DIR": home, "UV_TOOL_BIN_DIR": str(own), "PIPX_HOME": home, "PIPX_BIN_DIR": str(own)}
        run(tools / name, *words, "--python", sys.executable, ".[cc,lsp]", cwd=checkout, **places)
        (own / "cc").write_text("#!/bin/sh\nexit 1\n")
        (own / "cc").chmod(0o755)
        reports.append(expect(f"{name}, with a cc that fails", own, "native", PATH=str(own)))
        asking = [own / "rulekit", "simulate", "pig", "--cluster", "127.0.0.1:1"]
        hint = run(*asking, cwd=folder, status=3).stderr.split("`")[-2]
        run(*shlex.split(hint), cwd=folder, PATH=f"{tools}{os.pathsep}{os.environ['PATH']}", **places)
        run((own / "rulekit").resolve().with_name("python"), "-c", "import distributed, pygls, ziglang", cwd=folder)
        print(f"{name}: the hint adds an extra and keeps the others: {hint}")
    if any(report != reports[0] for report in reports):
        sys.exit("the same seed gave different statistics")
    try_hook(folder, checkout, tools)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
