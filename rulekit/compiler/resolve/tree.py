"""The resolved tree: each piece of the designer's code, with a symbol for every name in it that is no local."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field

from rulekit.compiler.resolve.types import INT, ListOf, Type
from rulekit.diagnostics import Span
from rulekit.language import syntax
from rulekit.language.outline import Outline
from rulekit.model.data import Attribute, Code, Function, Member, Model
from rulekit.model.symbols import DECK_FIELDS, Meaning, meaning


@dataclass(frozen=True)
class Signature:
    """What the resolver must know of a built-in function."""

    name: str
    # As the reference writes them: `to=` is optional, and `...` takes any further values.
    parameters: tuple[str, ...]
    doc: str
    # Whether it pauses or changes the game. Such a built-in says itself how secret its result is.
    acts: bool
    # The type of its result, from the types of its arguments by name.
    gives: Callable[[Model, Mapping[str, Type]], Type]

    @property
    def names(self) -> list[str]:
        """The parameters as a call names them."""
        return [name.rstrip("=") for name in self.parameters if name != "..."]

    @property
    def signature(self) -> str:
        return f"{self.name}({', '.join(self.parameters)})"


@dataclass(frozen=True)
class BuiltInValue:
    name: str
    doc: str
    type: Callable[[Model], Type]


def _player(model: Model) -> Type:
    return model.player


def _players(model: Model) -> Type:
    return ListOf(model.player)


BUILT_IN_VALUES = {
    value.name: value
    for value in (
        BuiltInValue("me", "the player being played as", _player),
        BuiltInValue("players", "all players, in turn order from `me`", _players),
        BuiltInValue("others", "the other players, in turn order from `me`", _players),
        BuiltInValue("player_count", "the number of players", lambda _: INT),
        BuiltInValue("current_player", "the player whose turn it is", _player),
        BuiltInValue("next_player", "who takes the next turn; it can be set", _player),
        BuiltInValue("turn_order", "1 or -1: the direction of play; it can be set", lambda _: INT),
        BuiltInValue("turn_count", "the number of turns begun so far", lambda _: INT),
        BuiltInValue("winners", "the winners, once the game is over", _players),
    )
}


@dataclass(frozen=True)
class Given:
    """A name that code gets from where it stands: a parameter, `self`, or an argument of the action that it scores."""

    name: str
    span: Span | None


# A `Code` is what `base()` calls. An `Attribute` is met only after a dot.
Symbol = Meaning | BuiltInValue | Given | Function | Signature | Code | Attribute


@dataclass(eq=False)
class Piece:
    code: Code
    outline: Outline
    # The function or attribute that it is the code of.
    owner: Function | Attribute | None
    given: Mapping[str, Given]
    # A name that means nothing is left out. What follows a dot depends on types: see `Resolved.fields`.
    symbols: dict[syntax.Name, Symbol] = field(default_factory=dict)

    def bind(self, model: Model, built_ins: Mapping[str, Signature]) -> None:
        """Locals come first, then the designer's names, then the built-in ones."""
        code, found = self.code, dict[syntax.Name, Symbol | None]()
        for name in self.outline.free:
            found[name] = self.given.get(name.text) or self.of_game(model, name.text)
        for node in self.outline.shifted:
            found[node.name] = code.part.find(node.name.text, node.shift) if code.part else None
        for call in self.outline.calls:
            text = call.function.text
            supplied = code.base if text == "base" else None if text in model.broken else built_ins.get(text)
            found[call.function] = model.functions.get(text) or supplied
        self.symbols = {name: symbol for name, symbol in found.items() if symbol is not None}

    def of_game(self, model: Model, text: str) -> Symbol | None:
        built_in = None if text in model.broken else BUILT_IN_VALUES.get(text)
        return meaning(model, text, self.code.variables, self.code.part) or built_in

    def qualified(self, model: Model, node: syntax.Attribute) -> Member | None:
        """`Suit.hearts`, if this is the name of a kind and of one of its members."""
        owner, text = node.owner, node.name.text
        if not isinstance(owner, syntax.Name) or owner in self.outline.locals or owner.text in self.given:
            return None
        kind = model.kinds.get(owner.text)
        if kind and text not in DECK_FIELDS and text in kind.members:
            return Member(kind, kind.members.index(text) + 1)
        return None


def all_code(model: Model) -> Iterator[tuple[Code, Function | Attribute | None]]:
    """Every piece of code that the game names, with its owner. What it replaced hangs on `Code.base`."""
    end = model.end
    loose: list[object] = [
        model.setup,
        model.flow,
        end.when,
        end.eligible,
        *end.rank,
        end.estimate,
        *end.score.values(),
    ]
    loose += [end.payoff and end.payoff.value, *model.invariants.values(), *model.metrics.values()]
    loose += [code for phase in model.phases for code in (phase.when, phase.do)]
    yield from ((code, None) for code in loose if isinstance(code, Code))
    yield from ((function.code, function) for function in model.functions.values())
    loose = [code for scores in model.strategies.values() for _, code in scores.values()]
    loose += [edge.condition for edge in model.edges] + [part.turned for part in model.parts]
    yield from ((code, None) for code in loose if isinstance(code, Code))
    for attributes in model.attributes.values():
        for attribute in attributes.values():
            yield from ((code, attribute) for code in attribute.values.values() if isinstance(code, Code))
