"""Stands in for `python -m ziglang` under Wine: has zig for Linux build for Windows.

Wine can start a Linux program, but cannot wait for it. So a script leaves its exit status in a file.
"""

import os
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def on_linux(word):
    if word[1:3] != ":\\":
        return word
    return f"{os.environ['WINEPREFIX']}/dosdevices/{word[0].lower()}{word[1:]}".replace("\\", "/")


zig = [os.environ["LINUX_PYTHON"], "-m", "ziglang", *map(on_linux, sys.argv[1:]), "-target", "x86_64-windows-gnu"]
# Not in rulekit's build folder, which Wine's own helpers would keep from being removed.
os.chdir(tempfile.mkdtemp(prefix="zig-", dir=os.environ["TEMP"]))
here = on_linux(os.getcwd())
caches = " ".join(f"{name}={shlex.quote(value)}" for name, value in os.environ.items() if name.startswith("ZIG_"))
script = f"cd {shlex.quote(here)}\nTMPDIR=. {caches} {shlex.join(zig)} > said 2>&1\necho $? > part\nmv part status\n"
Path("build.sh").write_bytes(script.encode())
subprocess.run(["start.exe", "/unix", "/bin/sh", f"{here}/build.sh"])
while not Path("status").exists():
    time.sleep(0.05)
sys.stdout.buffer.write(Path("said").read_bytes())
sys.exit(int(Path("status").read_text()))
