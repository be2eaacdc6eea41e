"""The built-in functions. Each lowers to plain IR, so the back ends know none of them."""

from rulekit.compiler.builtins import boards, cards, dice, lists, numbers, play, positions, regions
from rulekit.compiler.builtins.registry import BUILT_INS, BuiltIn, call

__all__ = [
    "BUILT_INS",
    "BuiltIn",
    "boards",
    "call",
    "cards",
    "dice",
    "lists",
    "numbers",
    "play",
    "positions",
    "regions",
]
