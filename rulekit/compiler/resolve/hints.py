"""The next step for a name that means nothing, whether or not its code ever runs."""

from collections.abc import Iterable

from rulekit.compiler.resolve.tree import Piece
from rulekit.diagnostics import did_you_mean, slip_for
from rulekit.language import habits, syntax
from rulekit.model.data import Attribute


def for_name(piece: Piece, text: str, known: Iterable[str]) -> str:
    known = list(known)
    habit, slip = habits.name_hint(text) or habits.dice_hint(text), slip_for(text, known)
    guess = habit or (f"Did you mean `{slip}`?" if slip else "")
    if isinstance(piece.owner, Attribute) and piece.owner.name != "effect" and piece.code.text.strip() == text:
        return guess or "List this word under `kinds`. If it is text for the players, put it under `doc`."
    if any(name.text == text and _sets(node, name) for name, node in piece.outline.targets.items()):
        return f"{guess} A new name is first set with `let {text} = ...`, or declared under `state`.".lstrip()
    return habit or did_you_mean(text, known, f"Declare it under `state`, or make it here with `let {text} = ...`.")


def _sets(node: syntax.Assign, name: syntax.Name) -> bool:
    return node.target is name and node.operator == "="


def for_function(text: str, known: Iterable[str]) -> str:
    return habits.function_hint(text) or did_you_mean(text, known, "Declare it under `functions`.")
