"""A digest of all the numbers in a program. Programs with one digest play alike, whatever their words and places."""

from dataclasses import fields
from functools import cache
from hashlib import sha256
from typing import Any, get_args

from rulekit.ir import expressions as ex
from rulekit.ir import statements as ir
from rulekit.ir.program import Frame, Program

# Two of these are alike only if they are the same object, so each is described once and then referred to by number.
_INDIVIDUALS = (ex.Local, ex.Array, ir.Function, Frame, *get_args(ir.Statement))


@cache
def _numeric_parts(kind: Any) -> tuple[str, ...]:
    if issubclass(kind, ex.Expr):
        return "low", "high", *getattr(kind, "__slots__", ())
    return tuple(one.name for one in fields(kind)) if kind is Program or kind in _INDIVIDUALS else ()


def fingerprint(program: Program) -> str:
    return sha256(repr(_words(program, whole=True)).encode()).hexdigest()


def description(code: list[object]) -> tuple[object, ...]:
    """Equal for pieces of one program that differ only in which locals they use."""
    return tuple(_words(code, whole=False))


def _words(root: object, whole: bool) -> list[object]:
    words: list[object] = []
    seen: dict[object, int] = {}
    waiting: list[Any] = [root]
    while waiting:
        item = waiting.pop()
        kind: Any = type(item)
        if item is None or isinstance(item, int | ex.Storage):
            words.append(item)
        elif kind is list or kind is tuple:
            words.append(f"[{len(item)}")
            waiting += item
        elif kind is dict:
            waiting.append(list(item.items()))
        elif not whole and (kind is ir.Function or (kind is ex.Array and not item.length)):
            words.append(tuple(item.values) if kind is ex.Array and item.storage is ex.Storage.TABLE else item)
        elif names := _numeric_parts(kind):
            if kind in _INDIVIDUALS:
                if item in seen:
                    words.append(f"#{seen[item]}")
                    continue
                seen[item] = len(seen)
            words.append(item.op if kind is ex.Binary else kind.__name__)
            waiting += [getattr(item, name) for name in names]
    return words
