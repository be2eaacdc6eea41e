"""Amounts as constants: `{wood: 2}` is a number for each member of the kind that has `wood`."""

from collections.abc import Iterable, Sequence

from rulekit.diagnostics import Problem, did_you_mean, listing
from rulekit.ir.types import Kind
from rulekit.language import syntax
from rulekit.model.data import Model


class Amounts(tuple[int, ...]):
    """The numbers, in the order of the kind's members."""

    kind: Kind

    def __new__(cls, kind: Kind, numbers: Iterable[int]) -> "Amounts":
        amounts = super().__new__(cls, numbers)
        amounts.kind = kind
        return amounts

    def stated(self) -> dict[int, int]:
        """The amounts that are not 0, by the number of their member."""
        return {member: amount for member, amount in enumerate(self, 1) if amount}


def kind_of_amounts(model: Model, names: Sequence[syntax.Name]) -> Kind:
    """The one kind that has all these members."""
    kinds: list[Kind] = []
    for place, name in enumerate(names):
        own = [member.kind for member in model.members.get(name.text, ())]
        if not own:
            known = [member for kind in kinds for member in kind.members] or list(model.members)[:3000]
            hint = did_you_mean(name.text, known, "Amounts count the members of a kind. Declare it under `kinds`.")
            raise Problem() if model.damaged else Problem.at(name.span, "E201", f"unknown name `{name.text}`", hint)
        if any(name.text == earlier.text for earlier in names[:place]):
            raise Problem.at(name.span, "E205", f"`{name.text}` stands twice in these amounts", "Add the two up.")
        if not (kinds := [kind for kind in own if kind in kinds or not place]):
            message = f"`{name.text}` is of another kind than `{names[0].text}`"
            raise Problem.at(name.span, "E301", message, "Amounts count the members of one kind.")
    if kinds[1:]:
        message = f"`{names[0].text}` is a member of {listing(kind.name for kind in kinds)}"
        raise Problem.at(names[0].span, "E202", message, "Add a member that only one of them has, with the amount 0.")
    return kinds[0]
