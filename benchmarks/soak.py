"""Looks for a traceback, a hang, a game that validates and will not build, or back ends that disagree.

    python benchmarks/soak.py [PART ...] [--scale 1] [--jobs J]
    python benchmarks/soak.py PART --only FIRST COUNT

The parts are rules, sheets, replays and bots, which are damaged files, and programs, which are generated. A case's
number decides it, so `--only NUMBER 1` repeats a failure. A tenth of the cases run under GCC's address and
undefined-behaviour sanitizers, but for replays, which run no C. Exits with 1 if any case fails.
"""

import argparse
import faulthandler
import gc
import json
import os
import subprocess
import sys
import tempfile
import time
import traceback
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import chdir
from pathlib import Path
from random import Random

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))

from corpus.sanitized import sanitizing
from soaking import files, programs

# The function that tries a case, the number of cases, and how many of them one process takes.
PARTS = {
    "rules": (files.rules, 5_000, 500),
    "sheets": (files.sheets, 5_000, 500),
    "replays": (files.replays, 60_000, 6_000),
    "bots": (files.bots, 30_000, 3_000),
    "programs": (programs.programs, 270, 9),
}
HANG_SECONDS = 300


def share(part, first, count):
    """Tries some cases in this process, which ends with a stack trace if one of them hangs or crashes."""
    counts = Counter()
    os.environ.pop("LD_PRELOAD", None)  # the C compiler needs no sanitizer
    os.environ.setdefault("RULEKIT_CFLAGS", "-O0")
    gc.set_threshold(100_000)
    faulthandler.enable()
    sys.stdout.reconfigure(errors="backslashreplace")
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        os.environ["RULEKIT_CACHE"] = folder
        for number in range(first, first + count):
            print(f"At {part} {number}", file=sys.stderr, flush=True)
            faulthandler.dump_traceback_later(HANG_SECONDS, exit=True)
            try:
                found = PARTS[part][0](Random(number))
                counts.update([found] if isinstance(found, str) else found)
            except Exception as error:
                counts["FAILED"] += 1
                print(f"{part} {number}:", *traceback.format_exception(error, limit=-3), flush=True)
    print(json.dumps(counts))
    return bool(counts["FAILED"])


def in_a_process(part, first, count, is_sanitized):
    command = [sys.executable, __file__, part, "--only", str(first), str(count)]
    done = subprocess.run(command, env=sanitizing() if is_sanitized else None, capture_output=True, text=True)
    said, _, last = done.stdout.rstrip().rpartition("\n")
    if not last.startswith('{"'):
        print(done.stdout, done.stderr.rpartition(f"At {part} ")[2][:4000], sep=f"\n{part} ", flush=True)
        return Counter(FAILED=1)
    print(said, end="\n" * bool(said), flush=True)
    return Counter(json.loads(last)) + Counter({"cases": count, "cases under sanitizers": count * is_sanitized})


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", default=list(PARTS))
    parser.add_argument("--scale", type=float, default=1, help="of the number of cases")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--only", type=int, nargs=2, metavar=("FIRST", "COUNT"))
    given, failed, began = parser.parse_args(), 0, time.time()
    if unknown := set(given.parts) - set(PARTS):
        parser.error(f"there is no part {min(unknown)}")
    if given.only:
        return share(given.parts[0], *given.only)
    for part in given.parts:
        cases, size = int(PARTS[part][1] * given.scale), PARTS[part][2]
        with ThreadPoolExecutor(given.jobs) as pool:
            shares = [
                pool.submit(
                    in_a_process,
                    part,
                    first,
                    min(size, cases - first),
                    bool(first // size % 10 == 9 and part != "replays" and sanitizing()),
                )
                for first in range(0, cases, size)
            ]
        counts = sum((one.result() for one in shares), Counter())
        failed += counts["FAILED"]
        print(f"{part}:", *(f"{count:>9,} {what}" for what, count in counts.most_common()), sep="\n", flush=True)
    print(f"{failed} failed, in {time.time() - began:,.0f} s and {sum(os.times()[:4]):,.0f} s of CPU")
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())
