"""The settings in docs/editors.md are for other programs. Each must name what rulekit really has."""

import json
import re

import yaml
from support import ROOT, cli

BLOCKS = re.findall(r"^```\w+\n(.*?)^```$", (ROOT / "docs/editors.md").read_text("utf-8"), re.DOTALL | re.MULTILINE)
VS_CODE, NEOVIM, SCHEMA_LINE, PRE_COMMIT = BLOCKS


def test_both_editors_start_the_server():
    settings = json.loads(VS_CODE)
    command = [settings["glspc.server.command"], *settings["glspc.server.commandArguments"]]
    assert command == json.loads("[" + re.search(r"cmd = \{(.*?)\}", NEOVIM)[1] + "]") == ["rulekit", "lsp"]


def test_a_new_game_starts_with_the_schema_line(tmp_path):
    assert cli("new", "game.yaml", cwd=tmp_path).returncode == 0
    assert (tmp_path / "game.yaml").read_text("utf-8").startswith(SCHEMA_LINE)


def test_the_hook_exists_and_validate_takes_its_arguments(tmp_path):
    (wanted,) = yaml.safe_load(PRE_COMMIT)["repos"][0]["hooks"]
    assert [wanted["id"]] == [hook["id"] for hook in yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())]
    assert cli("validate", *wanted["args"], "pig", cwd=tmp_path).returncode == 0
