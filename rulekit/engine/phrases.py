"""Small pieces of English that narration, reports and commands share."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from rulekit.ir.types import Kind, Scalar, spell


def word(type: Scalar, value: int) -> str:
    """A value as narration calls it: by its label, if it has one."""
    name, label = spell(type, value), isinstance(type, Kind) and type.labels.get(type.face(value))
    return f"{label} #{name.rpartition('#')[2]}" if label and "#" in name else label or name


def series(items: list[str]) -> str:
    return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else "".join(items) or "nothing"


def verdict(outcome: str, winners: Sequence[int]) -> str:
    """How a game ended, as a clause. Seats count from 0."""
    names = series([f"p{seat + 1}" for seat in winners])
    return {
        "won": f"{names} wins",
        "shared": f"{names} share the win",
        "no_winner": "nobody wins",
        "unfinished": "the game reaches its limit and is unfinished",
        "error": "a fault in the rules stops the game",
    }[outcome]


def runs(cards: Iterable[str]) -> list[str]:
    """Three or more of a card in a row become `penny x7`."""
    counted = [(card, len(list(same))) for card, same in groupby(cards)]
    return [text for card, count in counted for text in ([f"{card} x{count}"] if count > 2 else [card] * count)]


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def spaced(name: str) -> str:
    return name.replace("_", " ")


def capital(text: str) -> str:
    """Unlike `str.capitalize`, this leaves the rest as it is."""
    return text[:1].upper() + text[1:]
