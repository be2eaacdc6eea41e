"""What the rules write about a card, a space or another member. All of it is public, as the rules are."""

from collections.abc import Iterable

from rulekit.engine.actions import Action
from rulekit.engine.rules import Rules
from rulekit.engine.views import View
from rulekit.ir.types import Kind
from rulekit.model.data import Attribute, Code, Constant, Member, Model
from rulekit.present.phrases import word

_LONGEST_CODE = 120


def written(model: Model, kind: Kind) -> list[Attribute]:
    """The attributes that stand in the file, as against those that the engine or a `for` supplies."""
    return [one for one in model.attributes.get(kind, {}).values() if one.span]


def said(value: Constant | Code) -> str:
    if isinstance(value, tuple):
        return ", ".join(map(said, value))
    if isinstance(value, Code):
        text = " ".join(value.text.split())
        return text if len(text) <= _LONGEST_CODE else f"{text[:_LONGEST_CODE]}..."
    return word(value.kind, value.number) if isinstance(value, Member) else str(value).lower()


def facts(model: Model, member: Member, effects: bool = True) -> list[str]:
    """Phrases like `points: 2`. Without `effects`, an attribute that is code for every member is left out."""
    found = []
    for attribute in written(model, member.kind):
        value = attribute.values.get(member.number)
        if value not in (None, ()) and (effects or not all(isinstance(one, Code) for one in attribute.values.values())):
            found.append(attribute.name if value is True else f"{attribute.name}: {said(value)}")
    return found


def on_offer(rules: Rules, actions: Iterable[Action]) -> list[Member]:
    """The members that some choices name."""
    found: dict[Member, None] = {}
    for action in actions:
        verb = rules.vocabulary.verb_of(action)
        for argument, numbers in zip(verb.arguments, verb.decode(action), strict=True):
            if isinstance(argument.type, Kind):
                found.update((Member(argument.type, number), None) for number in numbers if number)
    return list(found)


def cards_in(model: Model, view: View) -> list[Member]:
    """The cards that a view shows."""
    names = {name for value in view.values() for name in (value if isinstance(value, tuple) else [value])}
    kinds = (deck.kind for deck in model.decks.values())
    return [Member(kind, number) for kind in kinds for number, name in enumerate(kind.members, 1) if name in names]
