"""Telling a designer's files from the others, for editors and hooks, and before an output replaces one."""

import os
import re
from contextlib import suppress

import yaml

from rulekit.document.limits import MAX_BYTES, MAX_NESTING
from rulekit.document.scenario_files import is_scenarios
from rulekit.document.text import lenient_text
from rulekit.document.tree import LOADER

_NUMBER = r"""["']?[0-9]+(?:\.0)?["']?"""
_VERSION = re.compile(rf"""^["']?rulekit["']?\s*:\s*{_NUMBER}\s*(?:#.*)?$""", re.M)
_VERSION_IN_BRACES = re.compile(rf"""[{{,]\s*["']?rulekit["']?\s*:\s*{_NUMBER}\s*(?:[,}}#]|$)""", re.M)
_SCHEMA = re.compile(r"^#.*\$schema.*rulekit\.schema\.json", re.M)
_KEY = re.compile(r"^(\w+):", re.M)
# How a page, a picture, a JSON document and a table of games begin when rulekit writes them.
_OUR_OUTPUT = re.compile(r"""<(?:!doctype html|\?xml|svg)|\{\s*"format":|(?:\w+,)?index,outcome,winners""")


def text_of(path: str) -> str:
    with open(path, "rb") as file:
        return lenient_text(file.read(MAX_BYTES))


def is_rules(name: str, text: str) -> bool:
    """Whether a file is meant as rules, also if it has mistakes or lacks its `rulekit: 1`."""
    if is_scenarios(name):
        return False
    if _VERSION.search(text) or _SCHEMA.search(text):
        return True
    if "rulekit" not in text and "turn" not in text:
        return False
    top, is_whole = _top_level(text)
    return (
        bool(re.fullmatch(_NUMBER, top.get("rulekit", "")))
        or top.get("$schema", "").endswith("rulekit.schema.json")
        or {"players", "turn"} <= {*top, *_KEY.findall(text)}
        or (not is_whole and bool(_VERSION_IN_BRACES.search(text)))
    )


def _top_level(text: str) -> tuple[dict[str, str], bool]:
    """The outermost keys with their single values, as far as the text is YAML, and whether it is so to its end."""
    items: list[str] = []
    depth, is_whole = 0, False
    with suppress(yaml.YAMLError, ValueError):
        for event in iter(LOADER(text).get_event, None):
            if depth > MAX_NESTING or (depth == 0 and isinstance(event, yaml.SequenceStartEvent)):
                break
            if depth == 1 and isinstance(event, yaml.NodeEvent):
                items.append(getattr(event, "value", ""))
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        is_whole = True
    return dict(zip(items[::2], items[1::2], strict=False)), is_whole


def designers_work(path: os.PathLike[str]) -> str | None:
    """What a file is, if it is something that a designer wrote and no output may replace."""
    name, text = os.path.realpath(path), ""
    with suppress(OSError):
        text = text_of(name) if os.path.isfile(name) else ""
    if not text.strip() or _OUR_OUTPUT.match(text):
        return None
    if is_rules(name, text):
        return "a rules file"
    if is_scenarios(name) or re.search(r"^ +steps: *(?:#.*)?\n\s*- ", text, re.M):
        return "a scenario file"
    if name.lower().endswith((".yaml", ".yml")):
        return "YAML, and so may be rules or scenarios"
    has_named_rows = re.search(r"[^\W\d_]", text.strip().partition("\n")[2])
    if name.lower().endswith((".xlsx", ".ods")) or (name.lower().endswith((".csv", ".tsv")) and has_named_rows):
        return "a sheet that rulekit did not write"
    return None
