"""Installs the lowest version of each library that pyproject.toml allows, and runs the tests that use them.

    python benchmarks/lowest_bounds.py [PYTEST ARGUMENTS]

It needs uv. The environment is `.venv/lowest`, or the folder that RULEKIT_LOWEST names.
"""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TESTS = [
    "tests/adapters",
    "tests/analysis",
    "tests/cli",
    "tests/document",
    "tests/language",
    "tests/lsp",
    "tests/report",
]
TOOLS = ["build", "hatchling", "hypothesis", "interegular", "playwright", "pytest"]

if __name__ == "__main__":
    home = Path(os.environ.get("RULEKIT_LOWEST") or ROOT / ".venv" / "lowest")
    python = home / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    install = ["uv", "pip", "install", "--quiet", "--python", python]
    subprocess.run(["uv", "venv", "--quiet", "--clear", "--python", sys.executable, home], check=True)
    subprocess.run([*install, "--resolution", "lowest-direct", "--editable", ".[all]"], cwd=ROOT, check=True)
    subprocess.run([*install, *TOOLS], check=True)
    subprocess.run(["uv", "pip", "list", "--python", python], check=True)
    sys.exit(subprocess.call([python, "-m", "pytest", "-q", *(sys.argv[1:] or TESTS)], cwd=ROOT))
