"""What names and attributes mean in a constant expression."""

from collections.abc import Callable, Iterator
from itertools import chain

from rulekit.diagnostics import Problem, Reporter, Span, listing
from rulekit.ir.types import Kind
from rulekit.language import syntax
from rulekit.language.outline import outline
from rulekit.model.attributes import Attributes
from rulekit.model.built_ins import BUILT_INS, FOLDED
from rulekit.model.data import Constant, Member, Param, PartCopy
from rulekit.model.names import IN_PLAY, Names, not_yet
from rulekit.model.symbols import Ambiguous, Fixed, meaning
from rulekit.model.values import Scope, Value, mismatch


def not_constant(what: str, span: Span) -> Problem:
    hint = "Use numbers, members, params and `player_count` here, or set the value in `setup`."
    return Problem.at(span, "E403", f"{what} is not known until the game is played", hint)


def _local_names(part: PartCopy | None) -> Iterator[str]:
    while part:
        yield from part.names
        part = part.parent


def _members_hint(kind: Kind) -> str:
    if len(kind.members) > 12:
        return f"Name a member of `{kind.name}`, such as {listing(kind.members[:3], 'or')}."
    return f"`{kind.name}` has {listing(kind.members) or 'no members'}."


class Lookup:
    def __init__(self, names: Names, attributes: Attributes, spend: Callable[[int, Span, Scope], None]) -> None:
        self._names = names
        self._model = names.model
        self._attributes = attributes
        self._spend = spend
        # Attributes named in code that was not run. Whose they are is not known, and they may be declared later.
        self._mentioned: dict[syntax.Name, None] = {}

    def _is_local(self, text: str, scope: Scope) -> bool:
        return text in scope.variables or bool(scope.part and scope.part.find(text))

    def name(self, node: syntax.Name, scope: Scope, expect: Kind | None = None) -> Constant:
        text, names, model = node.text, self._names, self._model
        if text == "self" and scope.member:
            return scope.member
        if not self._is_local(text, scope) and (expected := self._declare(node, scope, expect)):
            return expected
        match found := meaning(model, text, scope.variables, scope.part):
            case Fixed():
                return found.value
            case Member():
                return found
            case Param():
                model.used.add(found)
                return found.value
            case Ambiguous():
                options = listing((f"{member.kind.name}.{text}" for member in found.members), "or")
                raise Problem.at(node.span, "E202", f"several kinds have a member `{text}`", f"Write {options}.")
            case Kind():
                return names.all_of(found, node.span)
        if text == "player_count" or (text == "players" and not scope.in_attribute):
            players = names.all_of(model.player, node.span)
            return players if text == "players" else len(players)
        raise self._missing(node, scope, expect)

    def _declare(self, node: syntax.Name, scope: Scope, expect: Kind | None) -> Member | None:
        """Runs the declarations that could give a name its meaning. Gives the member of the expected kind, if any."""
        text, names = node.text, self._names
        if not names.run(names.param_tasks.get(text)):
            raise not_yet(text, node.span)
        if text in self._model.params:
            return None
        if text in self._model.broken:
            raise Problem
        if expect and text not in names.taken and (member := names.member_of(expect, text)):
            return member
        if text in names.variables or (text in names.decks and scope.in_attribute):
            raise not_constant(f"`{text}`", node.span)
        names.members(text)
        return None

    def _missing(self, node: syntax.Name, scope: Scope, expect: Kind | None) -> Problem:
        text, names = node.text, self._names
        if scope.trial:
            return Problem()
        if text in IN_PLAY:
            return not_constant(f"`{text}`", node.span)
        if text in names.decks:
            message = f"the pile `{text}` is not known until the game is played"
            return Problem.at(node.span, "E403", message, f"For all cards of the deck, write `{text}.cards`.")
        if any(task.state == "running" for task in names.promised.get(text, ())):
            return not_yet(text, node.span)
        if text == "self":
            return names.unknown(text, node.span, "name", (), "`self` is a member, and this belongs to none.")
        if scope.member and text in self._model.attributes.get(scope.member.kind, ()):
            return names.unknown(text, node.span, "name", (), f"For the member's own attribute, write `self.{text}`.")
        known = chain(scope.variables, _local_names(scope.part), expect.members if expect else names.values())
        if expect:
            what = "space" if expect is self._model.space else "card" if expect.name in names.decks else "name"
            hint = _members_hint(expect)
            return names.unknown(text, node.span, what, chain(known, names.param_tasks), hint)
        return names.unknown(text, node.span, "name", known, "Declare it, or check the spelling.")

    def shifted(self, node: syntax.Shifted, scope: Scope) -> Member:
        text = node.name.text
        # In a part with one copy, every shift comes round to that copy.
        found = scope.part and (scope.part.find(text, node.shift) or scope.part.find(text))
        if found:
            return found
        if scope.trial:
            raise Problem
        hint = "`@` works inside a part, on the names of its own spaces and parts."
        raise self._names.unknown(text, node.name.span, "space or part", _local_names(scope.part), hint)

    def qualified(self, node: syntax.Attribute, scope: Scope) -> Constant:
        """`Kind.member` or `deck.cards`, and None for any other attribute."""
        names, owner, text = self._names, node.owner, node.name.text
        if not isinstance(owner, syntax.Name) or self._is_local(owner.text, scope):
            return None
        kind = self._model.kinds.get(owner.text)
        if kind is None:
            return None
        if member := names.member_of(kind, text):
            return member
        if owner.text in names.decks and text == "cards":
            return names.all_of(kind, owner.span)
        if owner.text in names.decks and text in ("discards", "in_play"):
            raise not_constant(f"`{owner.text}.{text}`", node.span)
        if owner.text in self._model.members:
            return None
        names.all_of(kind, owner.span)
        if scope.trial:
            raise Problem
        hint = _members_hint(kind)
        raise names.unknown(text, node.name.span, "member", kind.members, hint)

    def attribute(self, owner: Value, node: syntax.Attribute, scope: Scope) -> Constant:
        if not isinstance(owner, Member):
            raise mismatch(node.owner.span, "a member of a kind", owner, "Only members have attributes.")
        names, model, text = self._names, self._model, node.name.text
        attribute = model.attributes.get(owner.kind, {}).get(text)
        if attribute is None or owner.number not in attribute.values:
            complete = names.run(names.kind_tasks.get(model.space if owner.kind is model.board else owner.kind))
            attribute = model.attributes.get(owner.kind, {}).get(text)
            if not complete and owner.kind is model.board and text in ("spaces", "first", "last"):
                raise not_yet(owner.name, node.owner.span)
        if owner.name in names.lost:
            raise Problem
        if attribute:
            return self._attributes.read(attribute, owner, node.name.span, scope.trial)
        if scope.trial:
            raise Problem
        if text in names.owned:
            raise not_constant(f"`{text}`", node.name.span)
        known = model.attributes.get(owner.kind, {})
        hint = f"Members of `{owner.kind.name}` have {listing(known) or 'no attributes'}."
        raise names.unknown(text, node.name.span, "attribute", known, hint)

    def function(self, node: syntax.Call, scope: Scope) -> None:
        text = node.function.text
        if text in (FOLDED if scope.folding else BUILT_INS) and text not in self._names.functions:
            return
        if scope.trial:
            raise Problem
        message = f"`{text}` cannot be called while the game loads"
        hint = f"A constant can call only the built-in {listing(BUILT_INS, most=len(BUILT_INS))}."
        raise Problem.at(node.function.span, "E403", message, hint)

    def skim(self, root: syntax.Expression, scope: Scope) -> None:
        """Checks the names in code that may not be run in this setting, and notes what it reads."""
        found = outline(root)
        self._spend(len(found.nodes), root.span, scope)
        for call in found.calls:
            self.function(call, scope)
        for shifted in found.shifted:
            self.shifted(shifted, scope)
        kinds: set[syntax.Node] = set()
        for node in found.attributes:
            owner = node.owner
            if isinstance(owner, syntax.Name) and owner not in found.locals and self._is_qualified(node, scope):
                kinds.add(owner)
            else:
                self._mention(node.name, scope)
        for name in found.free:
            if name not in kinds:
                self._skim_name(name, scope)

    def _is_qualified(self, node: syntax.Attribute, scope: Scope) -> bool:
        assert isinstance(node.owner, syntax.Name)
        if node.owner.text in self._model.kinds and self._names.in_other_setting(node.name.text):
            return node.name.text not in self._attributes.names
        return self.qualified(node, scope) is not None

    def _mention(self, name: syntax.Name, scope: Scope) -> None:
        if name.text not in self._attributes.names:
            if name.text in self._names.owned:
                raise not_constant(f"`{name.text}`", name.span)
            if scope.trial:
                raise Problem
        self._mentioned[name] = None

    def _skim_name(self, node: syntax.Name, scope: Scope) -> None:
        text, names = node.text, self._names
        plain = text not in names.taken and not self._is_local(text, scope)
        if not (plain and (names.members(text) or names.in_other_setting(text))):
            self.name(node, scope)

    def finish(self, reporter: Reporter) -> None:
        """Settles the attributes that `skim` met, now that all are declared."""
        mentioned = {name.text for name in self._mentioned}
        for table in self._model.attributes.values():
            self._model.used.update(attribute for name, attribute in table.items() if name in mentioned)
        for name in self._mentioned:
            if name.text not in self._attributes.names:
                with reporter.recovering():
                    known = self._attributes.names
                    raise self._names.unknown(name.text, name.span, "attribute", known, "No member has it.")
