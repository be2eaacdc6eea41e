"""Variables, lists and zones, and what they start with."""

from collections.abc import Iterator
from math import prod
from typing import Literal, cast, get_args

from rulekit.diagnostics import Problem
from rulekit.document.nodes import Mapping, Node, Scalar, Sequence
from rulekit.ir import types
from rulekit.ir.types import Bool, Int, Kind
from rulekit.language import syntax
from rulekit.model import copies, limits
from rulekit.model.data import Member, Variable, Visibility
from rulekit.model.decks import DeckBuilder
from rulekit.model.fields import Reader, declarations, prose
from rulekit.model.names import check_name, clash
from rulekit.model.types import evaluate_type
from rulekit.model.values import Scope, Value, stored

Owner = Kind | Literal["game", "turn"]


class State:
    def __init__(self, reader: Reader, decks: dict[Kind, DeckBuilder]) -> None:
        self._reader, self._model = reader, reader.model
        self._decks = decks
        hint = "Use a smaller `per` or `max`, or put the variable under a kind with fewer members."
        self._slots = limits.Allowance(limits.STATE_SLOTS, "slots of state", "E522", hint)
        self._refills: list[tuple[Variable, Node]] = []

    def build(self, node: Node | None, rejected: set[Mapping]) -> None:
        """`rejected` holds the variables of the game and the turn whose names could not be declared."""
        reader, model = self._reader, self._model
        for owner_name, owner_key, variables in declarations(node):
            owner = None
            with reader.reporter.recovering():
                owner = self._owner(owner_name, owner_key)
            for name, key, body in declarations(variables):
                count = len(model.variables)
                if owner and body not in rejected:
                    with reader.reporter.recovering():
                        self._variable(owner, name, key, body)
                if len(model.variables) == count:
                    model.broken.add(name)
        for kind, builder in self._decks.items():
            for name, key, body in declarations(builder.body.get("state")):
                model.broken.add(name)
                with reader.reporter.recovering():
                    self._variable(kind, name, key, body)
                    copies.adopt(model, builder.deck, model.variables[-1], body)
                    model.broken.discard(name)
        for builder in self._decks.values():
            builder.fill_pile()
            with reader.reporter.recovering():
                copies.finish(model, builder.deck)
            if refill := builder.body.get("refill"):
                self._refills.append((builder.deck.pile, refill))
        by_name = {(variable.owner, variable.name): variable for variable in model.variables}
        for variable in (variable for variable in model.variables if variable.visible not in ("all", "nobody")):
            with reader.reporter.recovering():
                variable.viewers = self._viewers(variable, by_name.get((model.player, "team")))
        for pile, refill in self._refills:
            with reader.reporter.recovering():
                branches = reader.evaluator.branches(reader.expression(refill), Scope())
                pile.refill, *_ = [self._refill(pile, branch, by_name) for branch in branches]

    def _owner(self, name: str, key: Scalar) -> Owner:
        if name in ("game", "turn"):
            return "game" if name == "game" else "turn"
        if name in self._model.kinds:
            return self._model.kinds[name]
        hint = "Variables stand under `game`, `turn`, `Player` or another kind."
        if name in self._model.board.members:
            message = f"`{name}` is a board, not a kind"
            raise Problem.at(key.span, "E404", message, "For a variable on each space, write `Space`.")
        raise self._reader.names.unknown(name, key.span, "kind", ["game", "turn", *self._model.kinds], hint)

    def _check_name(self, owner: Kind, name: str, key: Scalar) -> None:
        check_name(name, key.span)
        if owner is self._model.player and name in ("out", "seat"):
            message = f"every player has a built-in `{name}`"
            raise Problem.at(key.span, "E402", message, "Remove this variable and use that one, or rename it.")
        if attribute := self._model.attributes.get(owner, {}).get(name):
            hint = f"Members of `{owner.name}` have an attribute of this name. Rename the variable."
            hint += f" {as_a_variable(owner, name)}"
            raise clash(name, key.span, attribute.span, hint)

    def _type(self, node: Node) -> types.Scalar:
        return evaluate_type(self._reader.expression(node), self._reader.evaluator)

    def _variable(self, owner: Owner, name: str, key: Scalar, body: Mapping) -> None:
        reader = self._reader
        if isinstance(owner, Kind):
            self._check_name(owner, name, key)
        form = next((form for form in ("type", "list", "hand", "pile") if body.get(form)), None)
        if form is None:
            raise Problem
        shape = cast(Literal["value", "list", "hand", "pile"], "value" if form == "type" else form)
        node = body.entries[form].value
        type = self._deck(node) if shape in ("hand", "pile") else self._type(node)
        variable = Variable(name, key.span, owner, shape, type, doc=prose(body, "doc"))
        if per := body.get("per"):
            variable.per = tuple(map(self._type, per.items if isinstance(per, Sequence) else [per]))
        self._size(variable, body)
        with reader.reporter.recovering():
            variable.visible = self._visibility(body.get("visible"), owner)
        if shape == "pile":
            variable.shuffled = reader.switch(body.get("shuffled"), True)
            if refill := body.get("refill"):
                self._refills.append((variable, refill))
        else:
            reader.misplaced(body, "shuffled", "only a pile has an order to shuffle")
            reader.misplaced(body, "refill", "only a pile can be refilled")
        copies = prod(len(types.domain(index)) for index in variable.per)
        owners = len(owner.members) if isinstance(owner, Kind) else 1
        self._slots.spend(owners * copies * (variable.capacity + 1 if shape == "list" else 1), key.span)
        start = body.get("start")
        if isinstance(start, Mapping) and shape == "value" and variable.per:
            self._start_by_entry(variable, start, copies)
            start = None
        variable.start = list(self._starts(variable, start, copies))
        self._model.variables.append(variable)

    def _deck(self, node: Node) -> Kind:
        reader, decks = self._reader, self._model.decks
        found = []
        for branch in reader.evaluator.branches(reader.expression(node), Scope()):
            text = branch.text if isinstance(branch, syntax.Name) else ""
            if not text or (text in self._model.kinds and text not in decks):
                hint = "A hand or pile holds the cards of a deck. For other values, use `list` with a `max`."
                raise Problem.at(branch.span, "E404", "this must be the name of a deck", hint)
            if text not in decks:
                raise reader.names.unknown(text, branch.span, "deck", decks, "Declare it under `decks`.")
            found.append(decks[text].kind)
        return found[0]

    def _size(self, variable: Variable, body: Mapping) -> None:
        reader = self._reader
        if variable.shape == "list":
            most = body.get("max")
            if most is None:
                raise Problem.at(variable.span, "E404", "a list needs a `max`", "Say how many values it can hold.")
            variable.capacity = reader.number(most, "the `max` of a list", low=0)
            return
        reader.misplaced(body, "max", "only a list has a `max`", "Remove it. To bound a number, use a range as type.")
        if variable.shape != "value":
            assert isinstance(variable.type, Kind)
            variable.capacity = self._decks[variable.type].deck.pile.capacity
            if variable.owner == "turn":
                message = "a zone cannot stand under `turn`, because its cards would be lost when the turn ends"
                raise Problem.at(variable.span, "E414", message, "Put it under `game`, and empty it in a last phase.")

    def _visibility(self, node: Node | None, owner: Owner) -> Visibility:
        if node is None:
            return "all"
        words = self._reader.keywords(node, get_args(Visibility))
        for text, branch in words:
            if text not in ("all", "nobody") and owner is not self._model.player:
                hint = "Move the variable under `Player`, or write `all` or `nobody`."
                raise Problem.at(branch.span, "E414", "only a variable of `Player` has an owner to see it", hint)
        return cast(Visibility, words[0][0])

    def _viewers(self, variable: Variable, team: Variable | None) -> tuple[int, ...]:
        seats = range(self._model.player_count)
        if variable.visible != "team":
            flip = (1 << len(seats)) - 1 if variable.visible == "others" else 0
            return tuple(1 << seat ^ flip for seat in seats)
        if not team or team.shape != "value" or team.per:
            hint = (
                "Give `Player` a variable `team` that never changes, as in `team: {type: 0..1, start: self.seat % 2}`."
            )
            raise Problem.at(variable.span, "E414", "nothing says who is on which team", hint)
        self._model.used.add(team)
        return tuple(sum(1 << other for other in seats if team.start[other] == own) for own in team.start)

    def _starts(self, variable: Variable, node: Node | None, copies: int) -> Iterator[int | tuple[int, ...]]:
        owner, type = variable.owner, variable.type
        default: int | tuple[int, ...] = ()
        if variable.shape == "value":
            default = max(type.low, min(0, type.high)) if isinstance(type, Int) else 0
        for number in range(1, len(owner.members) + 1 if isinstance(owner, Kind) else 2):
            start = default
            if node:
                with self._reader.reporter.recovering():
                    scope = Scope(member=Member(owner, number) if isinstance(owner, Kind) else None)
                    start = self._start(variable, node, scope, copies)
            yield start

    def _start_by_entry(self, variable: Variable, node: Mapping, copies: int) -> None:
        """`{food: 2}`, by the members of the first `per`."""
        axis = variable.per[0]
        if not isinstance(axis, Kind):
            hint = "Give one value for all entries, and change some in `setup`."
            raise Problem.at(node.span, "E404", "a `start` by name needs a `per` that is a kind", hint)
        for name, entry in node.entries.items():
            with self._reader.reporter.recovering():
                member = self._reader.names.member_of(axis, name)
                if member is None:
                    hint = f"Name a member of `{axis.name}`."
                    raise self._reader.names.unknown(name, entry.key.span, "member", axis.members, hint)
                width = copies // len(axis.members)
                for owner, value in enumerate(self._starts(variable, entry.value, copies)):
                    assert isinstance(value, int)
                    first = owner * copies + (member.number - 1) * width
                    variable.start_at.update(dict.fromkeys(range(first, first + width), value))

    def _start(self, variable: Variable, node: Node, scope: Scope, copies: int) -> int | tuple[int, ...]:
        reader, type = self._reader, variable.type
        what = f"the start of `{variable.name}`"

        def read(item: Node) -> Value:
            if isinstance(type, Bool):
                return reader.switch_or_value(item, scope)
            return reader.value(item, scope, type if isinstance(type, Kind) else None)

        if variable.shape == "value":
            return stored(read(node), type, node.span, what)
        if variable.shape != "list":
            assert isinstance(type, Kind)
            return self._decks[type].cards(node, scope, copies)
        items = node.items if isinstance(node, Sequence) else reader.evaluator.as_items(read(node), node.span, scope)
        if len(items) > variable.capacity:
            message = f"`{variable.name}` starts with {len(items)} values, but holds at most {variable.capacity}"
            raise Problem.at(node.span, "E406", message, "Raise its `max`, or start with fewer.")
        return tuple(
            stored(read(item), type, item.span, what) if isinstance(item, Node) else stored(item, type, node.span, what)
            for item in items
        )

    def _refill(
        self, pile: Variable, node: syntax.Expression, by_name: dict[tuple[Owner, str], Variable]
    ) -> Variable | None:
        assert isinstance(pile.type, Kind)
        deck = self._decks[pile.type].deck
        hint = f"Name another zone of `{deck.name}` with the same owner or under `game`, or `{deck.discards.name}`."
        match node:
            case syntax.Literal(value=None):
                return None
            case syntax.Name(text="discards") if pile is deck.pile:
                name = deck.discards.name
            case syntax.Name(text=name):
                pass
            case syntax.Attribute(owner=syntax.Name(text="self"), name=syntax.Name(text=name)):
                pass
            case syntax.Attribute(owner=syntax.Name(text=first), name=syntax.Name(text=second)):
                name = f"{first}.{second}"
            case _:
                raise Problem.at(node.span, "E413", "`refill` must name a zone", hint)
        source = by_name.get((pile.owner, name)) or by_name.get(("game", name))
        if source is None:
            if any(name == other for _, other in by_name):
                raise Problem.at(node.span, "E413", f"`{name}` has another owner than `{pile.name}`", hint)
            if name.partition(".")[0] in self._model.broken:
                raise Problem
            known = [each.name for each in by_name.values() if each.type is pile.type and each is not pile]
            raise self._reader.names.unknown(name, node.span, "zone", known + ["discards"] * (pile is deck.pile), hint)
        faults = {
            "is not a zone": source.shape in ("value", "list"),
            f"does not hold cards of `{deck.name}`": source.type is not pile.type,
            "cannot refill itself": source is pile,
            "is several zones, because of its `per`": bool(source.per),
        }
        for fault, found in faults.items():
            if found:
                raise Problem.at(node.span, "E413", f"`{name}` {fault}", hint)
        self._model.used.add(source)
        return source


def as_a_variable(kind: Kind, name: str) -> str:
    """The hint for an attribute that is meant to change in play."""
    form = f"{kind.name}: {{{name}: {{type: int, start: self.first_{name}}}}}"
    return f"To let it change, call the attribute `first_{name}`, and put `{form}` under `state`."
