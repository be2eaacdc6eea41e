"""A tuned setting, written as a variant."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from rulekit.engine.rules import Rules
from rulekit.model.settings import as_text


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _lines(tree: dict[str, Any], depth: int = 0) -> list[str]:
    lines = []
    for key, value in tree.items():
        head = f"{'  ' * depth}{key if key.isidentifier() or key.isdecimal() else _quoted(key)}:"
        if isinstance(value, dict):
            lines += [head, *_lines(value, depth + 1)]
        elif "\n" in value or (": " in value and not value.lstrip().startswith(("{", "[", '"', "'"))):
            lines += [head, *(f"{'  ' * (depth + 1)}{line}" for line in value.splitlines())]
        else:
            lines.append(f"{head} {value}")
    return lines


def variant_text(rules: Rules, best: Mapping[str, object], goals: list[str], path: Path) -> str:
    """A file for `path` that extends the game, with what was tuned and what `--set` and `--players` fixed."""
    setting, model = rules.setting, rules.model
    base = Path(os.path.relpath(setting.game, path.parent)).as_posix() if os.path.isfile(setting.game) else setting.game
    tree: dict[str, Any] = {
        "rulekit": "1",
        "name": _quoted(f"{model.name}, tuned"),
        "description": _quoted(f"Tuned towards {', '.join(goals)}."),
        "extends": _quoted(base),
    }
    if setting.players and len(model.player_counts) > 1:
        tree["players"] = str(setting.players)
    for name, value in {**setting.params, **best}.items():
        *above, last = ["params", name, "default"] if name in model.params else name.split(".")
        node = tree
        for key in above:
            if not isinstance(node.get(key), dict):
                node[key] = {}
            node = node[key]
        node[last] = as_text(value)
    return "\n".join(_lines(tree)) + "\n"
