"""The slow figures of docs/known-answers.md, with the time and memory of each command.

    python benchmarks/known_answers.py

Every command starts with an empty build cache. The exit status is 1 if a figure is wrong or a target is missed.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from math import inf

import rulekit

problems = []


def check(figure, found, expected, within=0):
    fine = abs(found - expected) <= within
    print(f"  {figure}: {found:.12g}, expected {expected:.12g}{'' if fine else '  WRONG'}")
    if not fine:
        problems.append(figure)


def run(command, most_seconds=inf, most_gigabytes=inf, status=0):
    with tempfile.TemporaryDirectory() as cache:
        began = time.perf_counter()
        words = [sys.executable, "-m", "rulekit", *command.split(), "--json"]
        with subprocess.Popen(words, stdout=subprocess.PIPE, env={**os.environ, "RULEKIT_CACHE": cache}) as process:
            output = process.stdout.read()
            _, ended, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - began
    gigabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9
    print(f"rulekit {command}: {seconds:.1f} s ({usage.ru_utime + usage.ru_stime:.1f} s of CPU), {gigabytes:.2f} GB")
    if os.waitstatus_to_exitcode(ended) != status:
        sys.exit(f"rulekit {command} did not end with status {status}")
    if seconds > most_seconds or gigabytes > most_gigabytes:
        problems.append(f"the time or memory of {command}")
    return json.loads(output or "null")


def pig():
    best = run("solve pig --optimal", most_seconds=120, most_gigabytes=4)
    check("first player wins", best["seats"][0]["win"], 0.5305927253, 5e-11)
    holding = run("solve pig --bots hold_at_20")
    check("first player wins", holding["seats"][0]["win"], 0.5346983262, 5e-11)
    at_random = run("solve pig")
    check("first player wins", at_random["seats"][0]["win"], 0.5126581535, 5e-11)
    for metric, mean in {"actions": 120.901873, "rolls": 59.950937, "turns": 70.942759}.items():
        check(metric, at_random["metrics"][metric], mean, 5e-7)


def connect_four():
    for depth, seconds, sequences, positions in [(8, 20, 5_673_234, 184_275), (9, inf, 39_394_572, 558_186)]:
        found = run(f"count connect_four --depth {depth}", most_seconds=seconds)
        check("sequences", found["sequences"][depth], sequences)
        check("positions", found["positions"][depth], positions)


def chess():
    for depth, sequences in enumerate(run("count chess --depth 4")["sequences"]):
        check(f"sequences of {depth}", sequences, [1, 20, 400, 8902, 197_281][depth])


def shut_the_box():
    best = run("solve shut_the_box --optimal --set tiles=6 --set most_dice=1")
    check("all are shut", best["seats"][0]["win"], 145 / 1944, 5e-11)


def goofspiel():
    print("Goofspiel with prizes by chance, walked through the Python interface")
    waiting, kinds, known = [rulekit.load("goofspiel").start(chance="manual")], Counter(), set()
    while waiting:
        state = waiting.pop()
        kinds["end" if state.over else "chance" if state.player is None else "choice"] += 1
        if state.player is not None:
            known.add((state.player, state.knowledge(state.player)))
        for action in state.actions():
            waiting.append(state.copy())
            waiting[-1].apply(action)
    check("information sets", len(known), 7304)
    for kind, nodes in {"chance": 1793, "choice": 11_156, "end": 13_824}.items():
        check(f"{kind} nodes", kinds[kind], nodes)


def refusals():
    for game in ("hugo", "hearts", "connect_four"):
        run(f"solve {game}", most_seconds=30, most_gigabytes=1.5, status=2)


if __name__ == "__main__":
    sys.stdout.reconfigure(line_buffering=True)
    for part in (pig, connect_four, chess, shut_the_box, refusals, goofspiel):
        part()
    sys.exit(f"Failed: {', '.join(problems)}" if problems else 0)
