"""What the rules write about a card, a space or another member. All of it is public, as the rules are."""

from collections.abc import Iterable

from rulekit.diagnostics import Span
from rulekit.engine.actions import Action
from rulekit.engine.phrases import spaced, word
from rulekit.engine.rules import Rules
from rulekit.engine.views import Sight
from rulekit.ir.types import Kind
from rulekit.model.amounts import Amounts
from rulekit.model.data import Attribute, Code, Constant, Member, Model
from rulekit.model.fields import entries, prose

_LONGEST_CODE = 120


class Prose:
    """The `doc` of whatever the file declares."""

    def __init__(self, rules: Rules) -> None:
        self._model, self._docs = rules.model, dict[Span, str]()
        waiting = list(rules.document.root.entries.values())
        while waiting:
            entry = waiting.pop()
            # In a sheet, a card's name and its label stand in one cell.
            self._docs.setdefault(entry.key.span, prose(entry.value, "doc"))
            waiting += entries(entry.value).values()

    def at(self, key: Span | None) -> str:
        """By the place of the name that declares it."""
        return self._docs.get(key, "") if key else ""

    def doc(self, member: Member) -> str:
        return self.at(self._model.declared.get(member))

    def about(self, member: Member, effects: bool = True) -> list[str]:
        """Its label, its `facts` and its text."""
        label, doc = member.kind.labels.get(member.number), " ".join(self.doc(member).split())
        found = [*facts(self._model, member, effects), *[f'"{doc}"'] * bool(doc)]
        return [label, *found] if found and label and label.casefold() != spaced(member.name).casefold() else found


def labelled(member: Member) -> bool:
    return member.number in member.kind.labels


def written(model: Model, kind: Kind) -> list[Attribute]:
    """The attributes that stand in the file, as against those that the engine or a `for` supplies."""
    return [one for one in model.attributes.get(kind, {}).values() if one.span]


def said(value: Constant | Code) -> str:
    if isinstance(value, Amounts):
        return ", ".join(f"{amount} {word(value.kind, member)}" for member, amount in value.stated().items())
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
                found.update((Member(argument.type, argument.type.face(number)), None) for number in numbers if number)
    return list(found)


def cards_in(model: Model, sight: Sight) -> list[Member]:
    """The cards that a seat sees, deck by deck."""
    held = [(slots.type, stored) for slots, column in sight.stored.items() for stored in column]
    found = []
    for deck in model.decks.values():
        values = (stored for type, stored in (*held, *sight.locals.values()) if type is deck.kind and stored)
        numbers = {card for stored in values for card in (stored if isinstance(stored, tuple) else [stored])}
        found += [Member(deck.kind, number) for number in sorted(set(map(deck.kind.face, numbers))) if number]
    return found
