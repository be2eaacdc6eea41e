"""Abilities: attributes named `before X`, `after X` or `modify X`, and the zones in which a card's abilities work."""

from collections import defaultdict

from rulekit.diagnostics import Problem, Span, did_you_mean
from rulekit.document.nodes import Mapping, Node, Sequence
from rulekit.ir.types import Kind
from rulekit.language import syntax
from rulekit.model.data import Ability, Attribute, Code, Deck, Member, Model, Variable
from rulekit.model.fields import Reader, child
from rulekit.model.members import Family
from rulekit.model.values import Scope


def read_abilities(reader: Reader, root: Mapping) -> None:
    """Comes last, when all that an ability can listen for is declared."""
    model = reader.model
    if isinstance(own := root.get("abilities"), Mapping):
        rules = Kind("abilities", ["the rules"])
        Family(reader, rules).give(Member(rules, 1), own, Scope())
    for kind, attributes in list(model.attributes.items()):
        for name, attribute in attributes.items():
            if " " in name:
                with reader.reporter.recovering():
                    timing, event = name.split()
                    _check(model, timing, event, attribute)
                    model.abilities.setdefault(event, []).append(Ability(timing, kind, attribute))
    for name, deck in model.decks.items():
        with reader.reporter.recovering():
            _activate(reader, deck, child(child(root.get("decks"), name), "active"))


def _check(model: Model, timing: str, event: str, attribute: Attribute) -> None:
    span, function = attribute.span or model.span, model.functions.get(event)
    if timing == "modify":
        values = {name for own in model.attributes.values() for name in own if " " not in name}
        known, what = [*model.functions, *sorted(values)], "function or attribute"
    else:
        known, what = (
            [*model.functions, *(phase.name for phase in model.phases), "turn", "setup", "move"],
            "function or phase",
        )
    if event not in known:
        if model.damaged or event in model.broken:
            raise Problem
        otherwise = "Put what it waits for in a function, and name that here."
        if any(name == event for _, name in model.state):
            otherwise = f"`{event}` is a variable. Read or change it in a function, and name that here."
        raise Problem.at(span, "E416", f"the game has no {what} `{event}`", did_you_mean(event, known, otherwise))
    if function and not function.signature:
        raise Problem
    if function and function.signature:
        most = len(function.signature.parameters)
    else:
        most = 1 if timing == "modify" else 3 if is_move(model, event) else 0
    for code in (code for code in attribute.values.values() if isinstance(code, Code)):
        if len(code.parameters) > most:
            message = f"`{event}` has {most or 'no'} parameter{'s' * (most != 1)}"
            raise Problem.at(code.parameters[most].span, "E416", message, "Name no more than it has, in its order.")
        for name in (one.name for one in code.parameters if timing == "modify" and one.name.text == "value"):
            message = "in a modifier, `value` is the value so far, and cannot name a parameter"
            raise Problem.at(name.span, "E416", message, "Give the parameter another name, or leave it out.")
        if is_move(model, event):
            for parameter in code.parameters[1:]:
                _check_end(model, parameter)


def is_move(model: Model, event: str) -> bool:
    """A function or a phase named `move` hides the move of a card."""
    return event == "move" and event not in model.functions and all(phase.name != event for phase in model.phases)


def _check_end(model: Model, parameter: syntax.Parameter) -> None:
    if parameter.name.text not in ("from", "to"):
        hint = "Write it as `move(card, from hand, to board)`, and leave out what does not matter."
        raise Problem.at(parameter.name.span, "E416", "after the card come `from` and `to`", hint)
    if parameter.type:
        zones_named(model, parameter.type)


def zones_named(model: Model, node: syntax.Expression) -> list[Variable]:
    """`Player.board`, `board`, `deck.discards` or `discards`."""
    text = "".join(node.span.text.split())
    zones = [variable for variable in model.variables if variable.shape in ("hand", "pile")]
    found = [zone for zone in zones if text in (_whole_name(zone), _whole_name(zone).rpartition(".")[2])]
    if not found:
        hint = did_you_mean(text, map(_whole_name, zones), "Name a hand or a pile from `state`, as in `Player.board`.")
        raise Problem() if model.damaged else Problem.at(node.span, "E416", f"the game has no zone `{text}`", hint)
    return found


def _whole_name(zone: Variable) -> str:
    return f"{zone.owner.name}.{zone.name}" if isinstance(zone.owner, Kind) else zone.name


def _activate(reader: Reader, deck: Deck, node: Node | None) -> None:
    model = reader.model
    own = [
        ability.attribute
        for abilities in model.abilities.values()
        for ability in abilities
        if ability.kind is deck.kind
    ]
    cards = sorted({card for attribute in own for card in attribute.values})
    if node is None:
        if own:
            hint = f"Under `{deck.name}`, add `active:` with a zone, as in `active: Player.board`."
            message = f"cards of `{deck.name}` have abilities, but nothing says where those work"
            raise Problem.at(own[0].span or deck.span, "E416", message, hint)
        return
    active: dict[Variable, set[int]] = defaultdict(set)
    for item in node.items if isinstance(node, Sequence) else [node]:
        for card in cards or range(1, len(deck.kind.members) + 1)[:1]:
            taken = reader.evaluator.branches(reader.expression(item), Scope(member=Member(deck.kind, card)))[0]
            for zone in _of_deck(model, deck, taken, item.span):
                active[zone].add(card)
    model.active.update(active)
    model.used.update(active)


def _of_deck(model: Model, deck: Deck, node: syntax.Expression, span: Span) -> list[Variable]:
    zones = [zone for zone in zones_named(model, node) if zone.type is deck.kind]
    if not zones or any(zone.visible == "nobody" for zone in zones):
        why = "is seen by nobody" if zones else f"holds no cards of `{deck.name}`"
        hint = "Abilities work in a zone of their own deck that everyone sees, or that its owner does."
        raise Problem.at(span, "E416", f"`{node.span.text}` {why}", hint)
    return zones
