"""The copies of a deck that has `state` or `tokens`: their values, their variables, and where they start."""

from itertools import product
from math import prod

from rulekit.diagnostics import Problem
from rulekit.document.nodes import Mapping
from rulekit.ir.types import Kind, Scalar, domain, spell
from rulekit.model.data import Copies, Deck, Model, Variable
from rulekit.model.names import clash

BUILT_IN = {
    "zone": "The hand in which the card is in play, or `none`.",
    "owner": "The player whose card it is, or last was; it can be set.",
    "host": "The card that it is attached to, or `none`.",
}


def declare(model: Model, deck: Deck, tokens: set[int]) -> None:
    """A single card is its own copy. The copies of the others get the values after the cards."""
    kind, values = deck.kind, {}
    for card, name in enumerate(kind.members, 1):
        count, first = deck.counts.get(card, 0), len(kind.members) + len(kind.copies) + 1
        values[card] = range(first, first + count) if count > 1 else range(card, card + count)
        for number, value in enumerate(values[card] if count > 1 else (), 1):
            kind.copies.append((f"{name}#{number}", card))
            if card in kind.labels:
                kind.labels[value] = f"{kind.labels[card]} #{number}"
    own = Kind(kind.name, kind.names, kind.labels, of=kind)
    zone, owner = _built_in(deck, own, "zone", Kind("zone")), _built_in(deck, own, "owner", model.player)
    deck.copies = Copies(own, values, zone, owner, tokens=tokens)
    if tokens:
        deck.copies.supply = Variable(
            f"{deck.name} supply", deck.span, "game", "hand", kind, capacity=deck.pile.capacity
        )
        model.variables.append(deck.copies.supply)
        model.used.add(deck.copies.supply)


def _built_in(deck: Deck, own: Kind, name: str, type: Scalar) -> Variable:
    return Variable(name, deck.span, own, "value", type, start=[0] * len(own.members), doc=BUILT_IN[name])


def adopt(model: Model, deck: Deck, variable: Variable, body: Mapping) -> None:
    """Puts a variable that was read for each card on each copy."""
    assert deck.copies
    model.variables.remove(variable)
    is_zone = variable.shape in ("hand", "pile")
    if (start := body.get("start")) and is_zone:
        hint = "Attach cards in `setup`, with `move`."
        raise Problem.at(start.span, "E414", "a zone on a copy starts empty", hint)
    if (visible := body.get("visible")) and variable.visible != "all" and not is_zone:
        hint = "Remove `visible`, and keep the secret in a variable of `Player`."
        raise Problem.at(visible.span, "E414", "the state of a copy is visible to all", hint)
    faces = [deck.kind.face(value) - 1 for value in domain(deck.copies.kind)]
    each, by_card = prod(len(domain(axis)) for axis in variable.per), variable.start_at
    variable.owner, variable.start = deck.copies.kind, [variable.start[face] for face in faces]
    entries = product(enumerate(faces), range(each)) if by_card else ()
    variable.start_at = {
        n * each + at: by_card[face * each + at] for (n, face), at in entries if face * each + at in by_card
    }
    deck.copies.state.append(variable)
    model.variables.append(variable)


def finish(model: Model, deck: Deck) -> None:
    """Numbers the hands in which the deck's cards are in play, and puts the first copies there."""
    if not (copies := deck.copies):
        return
    zones, free = copies.zone.type, {card: iter(values) for card, values in copies.values.items()}
    assert isinstance(zones, Kind)
    for hand in model.variables:
        if hand.type is deck.kind and (hand.shape, hand.visible) == ("hand", "all") and hand is not copies.supply:
            copies.hands[hand] = len(zones.members) + 1
            for (owner, start), indices in product(enumerate(hand.start), product(*map(domain, hand.per))):
                name = f"{hand.owner.members[owner]}.{hand.name}" if isinstance(hand.owner, Kind) else hand.name
                zones.members.append(name + f"[{', '.join(map(spell, hand.per, indices))}]" * bool(indices))
                for value in (next(free[card], 0) for card in (start if isinstance(start, tuple) else ())):
                    copies.started.append(value)
                    copies.zone.start[value - 1] = len(zones.members)
                    copies.owner.start[value - 1] = owner + 1 if hand.owner is model.player else 0
    hosts = {hand.owner.of for hand in copies.hands if isinstance(hand.owner, Kind) and hand.owner.of}
    if len(hosts) == 1:
        copies.host = _built_in(deck, copies.kind, "host", hosts.pop())
    supplied = [one for one in (copies.zone, copies.owner, copies.host) if one]
    declared = {one.name: one for one in model.variables if one.owner is deck.kind}
    model.variables += supplied
    model.used.update(supplied)
    for variable in copies.state:
        if twin := declared.setdefault(variable.name, variable) is not variable and declared[variable.name]:
            raise clash(variable.name, variable.span, twin.span, "Rename one of them.")
    for name in (variable.name for variable in supplied):
        if taken := declared.get(name) or model.attributes.get(deck.kind, {}).get(name):
            message = f"every card of a deck with `state` has a built-in `{name}`"
            raise Problem.at(taken.span or deck.span, "E402", message, "Remove this and use that one, or rename it.")
