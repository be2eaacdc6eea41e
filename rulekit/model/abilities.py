"""Abilities: attributes named `before X`, `after X` or `modify X`, and the zones in which a card's abilities work."""

from collections import defaultdict

from rulekit.diagnostics import Problem, Span, did_you_mean
from rulekit.document.nodes import Mapping, Node, Sequence
from rulekit.ir.types import Kind
from rulekit.language import syntax
from rulekit.model.data import MOVE, SETUP, TURN, Ability, Attribute, Code, Deck, Member, Model, Trigger, Variable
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
                    _check_known(model, timing, event, attribute.span or model.span)
                    trigger = trigger_of(model, timing, event)
                    _check_parameters(model, timing, trigger, attribute)
                    model.abilities.setdefault(trigger, []).append(Ability(timing, kind, attribute))
    for name, deck in model.decks.items():
        with reader.reporter.recovering():
            _activate(reader, deck, child(child(root.get("decks"), name), "active"))


def trigger_of(model: Model, timing: str, name: str) -> Trigger:
    """What an ability listens for. A function hides all else of its name, and a phase hides what is built in."""
    if name in model.functions:
        return Trigger("function", name)
    if timing == "modify":
        return Trigger("attribute", name)
    return Trigger("phase" if any(phase.name == name for phase in model.phases) else "built-in", name)


def _check_known(model: Model, timing: str, event: str, span: Span) -> None:
    if timing == "modify":
        what = "function or attribute"
        known = sorted({name for own in model.attributes.values() for name in own if " " not in name} - {"effect"})
    else:
        what = "function or phase"
        known = [*(phase.name for phase in model.phases), TURN.name, SETUP.name, MOVE.name]
    if event in model.functions or event in known:
        return
    if model.damaged or event in model.broken:
        raise Problem
    otherwise = "Put what it waits for in a function, and name that here."
    if any(name == event for _, name in model.state):
        otherwise = f"`{event}` is a variable. Read or change it in a function, and name that here."
    hint = did_you_mean(event, [*model.functions, *known], otherwise)
    raise Problem.at(span, "E416", f"the game has no {what} `{event}`", hint)


def _parameters_of(model: Model, trigger: Trigger) -> list[str]:
    """Their names, where all agree on them."""
    if trigger.sort == "function":
        if not (signature := model.functions[trigger.name].signature):
            raise Problem
        return [parameter.name.text for parameter in signature.parameters]
    if trigger.sort == "attribute":
        # The member comes first. Several kinds may have an attribute of this name, and a modifier is for them all.
        attributes = (own[trigger.name] for own in model.attributes.values() if trigger.name in own)
        return [""] * (1 + min(len(attribute.parameters) for attribute in attributes))
    return [""] * 3 if trigger == MOVE else []


def _check_parameters(model: Model, timing: str, trigger: Trigger, attribute: Attribute) -> None:
    declared = _parameters_of(model, trigger)
    most = len(declared)
    for code in (code for code in attribute.values.values() if isinstance(code, Code)):
        if len(code.parameters) > most:
            message = f"`{trigger.name}` has {most or 'no'} parameter{'s' * (most != 1)}"
            raise Problem.at(code.parameters[most].span, "E416", message, "Name no more than it has, in its order.")
        for place, parameter in enumerate(code.parameters):
            name = parameter.name
            if timing == "modify" and name.text == "value":
                message = "in a modifier, `value` is the value so far, and cannot name a parameter"
                raise Problem.at(name.span, "E416", message, "Give the parameter another name, or leave it out.")
            if any(name.text == earlier.name.text for earlier in code.parameters[:place]):
                raise Problem.at(name.span, "E416", f"`{name.text}` stands twice here", "Name each parameter once.")
            if name.text in declared and name.text != declared[place]:
                message = f"by its place, this `{name.text}` is the `{declared[place]}` of the function"
                raise Problem.at(name.span, "E416", message, f"Write `{timing} {trigger.name}({', '.join(declared)})`.")
            if trigger == MOVE:
                _check_part_of_move(model, parameter, place)


def _check_part_of_move(model: Model, parameter: syntax.Parameter, place: int) -> None:
    if (parameter.name.text in ("from", "to")) != bool(place):
        message = "after the card come `from` and `to`" if place else "the card comes before `from` and `to`"
        hint = "Write it as `move(card, from hand, to board)`. Either zone may be left out."
        raise Problem.at(parameter.name.span, "E416", message, hint)
    if place and parameter.type:
        zones_named(model, parameter.type)


def holders(model: Model, ability: Ability) -> dict[Variable | None, set[int]]:
    """Where an ability works, and for which members: in a zone, in a player's role, or with None always."""
    kind, having = ability.kind, set(ability.attribute.values)
    found: dict[Variable | None, set[int]]
    if any(kind is deck.kind for deck in model.decks.values()):
        found = {zone: cards & having for zone, cards in model.active.items() if zone.type is kind}
    else:
        roles = [one for one in model.variables if (one.owner, one.shape, one.type) == (model.player, "value", kind)]
        is_role = roles and kind is not model.space
        found = {role: having for role in roles if role.visible == "all"} if is_role else {None: having}
    # A value that changed for no reason that all can see would give the card away.
    return {
        holder: members
        for holder, members in found.items()
        if members and not (holder and holder.visible != "all" and ability.timing == "modify")
    }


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
    if not zones or any(zone.visible in ("nobody", "others") for zone in zones):
        unseen = "is seen by nobody" if any(zone.visible == "nobody" for zone in zones) else "is hidden from its owner"
        why = unseen if zones else f"holds no cards of `{deck.name}`"
        hint = "Abilities work in a zone of their own deck that everyone sees, or that its owner does."
        raise Problem.at(span, "E416", f"`{node.span.text}` {why}", hint)
    return zones
