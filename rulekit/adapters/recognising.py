"""Telling rules from the other YAML files of a project, which editors and hooks hand over too."""

import re

from rulekit.testing.files import is_scenarios

_VERSION = re.compile(r"""^\ufeff?["']?rulekit["']? *: *["']?[0-9]+(?:\.0)?["']? *(?:#.*)?\r?$""", re.M)
_SCHEMA = re.compile(r"^\ufeff?#.*\$schema.*rulekit\.schema\.json", re.M)
_KEY = re.compile(r"^(\w+):", re.M)


def is_rules(name: str, text: str) -> bool:
    """Whether a file is meant as rules, also if it has mistakes or lacks its `rulekit: 1`."""
    if is_scenarios(name):
        return False
    return bool(_VERSION.search(text) or _SCHEMA.search(text)) or {"players", "turn"} <= set(_KEY.findall(text))
