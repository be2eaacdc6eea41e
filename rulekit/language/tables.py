"""The parser that Lark makes from grammar.lark.

Making its tables takes longer than checking a game, so they are kept in tables.json. After a change to the grammar,
write them again with `python -m rulekit.language.tables`. Another version of Lark makes its own.
"""

import json
from collections.abc import Iterator
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any, get_args

import lark
from lark.grammar import Rule
from lark.lexer import Lexer, TerminalDef

from rulekit.language.builder import Builder
from rulekit.language.tokens import Goal

_GRAMMAR, _TABLES = Path(__file__).with_name("grammar.lark"), Path(__file__).with_name("tables.json")


class _FedByHand(Lexer):
    def __init__(self, _configuration: object) -> None:
        pass

    def lex(self, *_state: object) -> Iterator[Any]:
        return iter(())


def _digest() -> str:
    return sha256(_GRAMMAR.read_text(encoding="utf-8").encode()).hexdigest()


def _version() -> list[str]:
    return lark.__version__.split(".")[:2]


def built(strict: bool = False) -> lark.Lark:
    text, goals = _GRAMMAR.read_text(encoding="utf-8"), list(get_args(Goal))
    return lark.Lark(
        text, parser="lalr", lexer=_FedByHand, start=goals, transformer=Builder(), keep_all_tokens=True, strict=strict
    )


def _numbered(pairs: list[tuple[str, Any]]) -> dict[str | int, Any]:
    """JSON turns the numbers of states and rules into text."""
    return {int(key) if key.isdecimal() else key: value for key, value in pairs}


def _kept() -> dict[str, Any]:
    kept: dict[str, Any] = json.loads(_TABLES.read_text(encoding="utf-8"), object_pairs_hook=_numbered)
    return kept


def is_up_to_date() -> bool:
    return bool(_kept()["grammar"] == _digest())


@cache
def parser() -> lark.Lark:
    """Each parse has a stack of its own, so threads can share this."""
    kept = _kept()
    if (kept["lark"], kept["grammar"]) != (_version(), _digest()):
        return built()
    kept["data"]["options"] |= {"lexer": _FedByHand, "transformer": Builder()}
    kept["data"]["parser"]["lexer_conf"]["lexer_type"] = _FedByHand
    return lark.Lark.load(kept)


def _write() -> None:
    data, memo = built().memo_serialize([TerminalDef, Rule])
    kept = {"lark": _version(), "grammar": _digest(), "data": data, "memo": memo}
    _TABLES.write_text(json.dumps(kept, separators=(",", ":"), default=lambda _: None) + "\n", encoding="utf-8")


if __name__ == "__main__":
    _write()
