"""The JSON Schema as a graph of shapes, one for each place in a rules file.

A shape judges one level of a node. So a mistake can be repaired before the check goes deeper. Importing jsonschema
would take longer than checking a game; a test holds the two to the same verdicts.
"""

import json
import re
from collections.abc import Iterator
from functools import cache, cached_property
from typing import Any

from rulekit.document.files import schema_path

_TYPES = {str: "string", list: "array", dict: "object", type(None): "null"}


@cache
def _schema() -> dict[str, Any]:
    schema: dict[str, Any] = json.loads(schema_path().read_text(encoding="utf-8"))
    return schema


class Shape:
    """What may stand at one place. `role` is the name of its definition in the schema, if it has one."""

    def __init__(self, written: dict[str, Any]) -> None:
        self.role: str = written.get("$ref", "").rpartition("/")[2]
        self._rules: dict[str, Any] = _schema()["$defs"].get(self.role, {}) | written
        self.title: str = self._rules.get("title", "")
        self.description: str = self._rules.get("description", "")

    @cached_property
    def keys(self) -> dict[str, "Shape"]:
        """The keys that have a fixed meaning here."""
        return {key: Shape(written) for key, written in self._rules.get("properties", {}).items()}

    @cached_property
    def others(self) -> "Shape | None":
        """What stands under a name of the designer's choice."""
        return self._inner("additionalProperties")

    @cached_property
    def names(self) -> "Shape | None":
        return self._inner("propertyNames")

    @cached_property
    def items(self) -> "Shape | None":
        return self._inner("items")

    def under(self, key: str) -> "Shape | None":
        return self.keys.get(key) or self.others

    def allows(self, kind: type) -> bool:
        """Whether a `str`, `list`, `dict` or `NoneType` may stand here."""
        return _TYPES[kind] in self._rules.get("type", _TYPES[kind])

    def broken_by(self, name: str) -> Iterator[str]:
        """The keywords of the schema that a name breaks."""
        if not self.allows(str):
            yield "type"
        if not re.search(self._rules.get("pattern", ""), name):
            yield "pattern"
        if (barred := self._rules.get("not")) and name in barred.get("enum", [barred.get("const")]):
            yield "not"

    def _inner(self, keyword: str) -> "Shape | None":
        written = self._rules.get(keyword)
        return Shape(written) if written else None


@cache
def game_shape() -> Shape:
    return Shape(_schema())
