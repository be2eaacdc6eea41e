"""What the game's own names mean. Constants and code both ask here, so they cannot disagree."""

from collections.abc import Mapping
from dataclasses import dataclass

from rulekit.ir.types import Kind
from rulekit.model.data import Attribute, Constant, Deck, Member, Model, Param, PartCopy, Variable

DECK_FIELDS = ("discards", "in_play", "cards")


@dataclass(frozen=True, slots=True)
class Fixed:
    """A variable of an enclosing `for:`, with its value in this copy."""

    value: Constant


@dataclass(frozen=True, slots=True)
class Ambiguous:
    """A name that members of several kinds share. Its use decides."""

    members: tuple[Member, ...]


Meaning = Fixed | Member | Ambiguous | Param | Variable | Kind


def meaning(model: Model, text: str, variables: Mapping[str, Constant], part: PartCopy | None) -> Meaning | None:
    """A bare name that is no local. The nearest declaration wins."""
    if text in variables:
        return Fixed(variables[text])
    if found := (part and part.find(text)) or model.params.get(text) or model.state.get((None, text)):
        return found
    if members := model.members.get(text):
        return members[0] if len(members) == 1 else Ambiguous(tuple(members))
    return model.kinds.get(text)


def field(model: Model, kind: Kind, text: str) -> Variable | Attribute | None:
    """What follows a dot after a member of this kind."""
    return model.state.get((kind, text)) or model.attributes.get(kind, {}).get(text)


def of_deck(deck: Deck, text: str) -> Variable | Kind | None:
    """What follows a dot after the name of a deck."""
    found: tuple[Variable | Kind, ...] = (deck.discards, deck.in_play, deck.kind)
    return dict(zip(DECK_FIELDS, found, strict=True)).get(text)


def fields(model: Model, kind: Kind) -> list[str]:
    return [*(name for owner, name in model.state if owner is kind), *model.attributes.get(kind, ())]


def kinds_with(model: Model, text: str) -> list[Kind]:
    return [kind for kind in dict.fromkeys(model.kinds.values()) if field(model, kind, text)]
