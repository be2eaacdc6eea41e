"""The resolved game. Each part is worked out when it is first asked for, so a game that only loads pays for little."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from functools import cached_property, partial

from rulekit.compiler.resolve import types
from rulekit.compiler.resolve.graphs import reachable, strong_components
from rulekit.compiler.resolve.inference import Inference, Instance
from rulekit.compiler.resolve.survey import Survey
from rulekit.compiler.resolve.tree import BUILT_IN_VALUES, Given, Piece, Signature, Symbol, all_code
from rulekit.compiler.resolve.types import Type, ZoneOf
from rulekit.diagnostics import Problem, Reporter, Span
from rulekit.ir.types import Kind
from rulekit.language import syntax
from rulekit.language.outline import Outline, outline
from rulekit.model.constants import Evaluator
from rulekit.model.data import MOVE, Attribute, Code, Constant, Function, Member, Model, Param, Variable
from rulekit.model.limits import TooLarge
from rulekit.model.names import Names
from rulekit.model.symbols import Fixed, meaning
from rulekit.model.values import Scope

# The names that an ability has beside its parameters.
_SUPPLIED = {"before": ["cancel"], "modify": ["value"]}


class NotConstant(Exception):
    """Only play can tell the value."""


class Resolved:
    def __init__(self, model: Model, built_ins: Mapping[str, Signature], extra: Iterable[Code] = ()) -> None:
        """`extra` is code that is compiled with the game, such as the checks of a scenario."""
        self.model, self.built_ins = model, built_ins
        self._outlines: dict[int, Outline] = {}
        self._pieces: dict[Code, Piece] = {}
        self._owners: dict[Code, Function | Attribute | None] = {}
        # What a variant replaced, with the code that replaced it.
        self._replaced: dict[Code, Code] = {}
        for code, owner in (*all_code(model), *((code, None) for code in extra)):
            self._owners[code] = owner
            while code.base:
                self._replaced[code.base], code = code, code.base
                self._owners[code] = owner
        self.survey = Survey(dict.fromkeys(map(self.outline, self._owners)))
        self._inference = Inference(model, self.piece, self._decide)

    # Bindings

    def outline(self, code: Code) -> Outline:
        if id(code.body) not in self._outlines:
            self._outlines[id(code.body)] = outline(code.body)
        return self._outlines[id(code.body)]

    def piece(self, code: Code, given: Mapping[str, Given] | None = None) -> Piece:
        """`given` is for code that is no part of the game."""
        if code not in self._pieces:
            given = self._given(code) if given is None else given
            piece = self._pieces[code] = Piece(code, self.outline(code), self._owners.get(code), given)
            piece.bind(self.model, self.built_ins)
        return self._pieces[code]

    def _given(self, code: Code) -> Mapping[str, Given]:
        owner = self._owners.get(code)
        if isinstance(owner, Attribute):
            supplied = ["self", *_SUPPLIED.get(owner.name.rpartition(" ")[0], ())]
            own = {one.name.text: Given(one.name.text, one.name.span) for one in code.parameters}
            return {name: Given(name, None) for name in supplied} | own
        if code in self._replaced:
            return self._given(self._replaced[code])
        if owner:
            parameters = owner.signature.parameters if owner.signature else ()
            return {one.name.text: Given(one.name.text, one.name.span) for one in parameters}
        if code not in self._scored:
            return {}
        places = self.survey.arguments(self._scored[code]) | dict.fromkeys(self.locals_scored_by(code))
        return {name: Given(name, span) for name, span in places.items()}

    def locals_scored_by(self, code: Code) -> list[str]:
        """The names in a score that mean nothing else, and are locals of a rule that offers its verb."""
        options = self.survey.verbs.get(self._scored.get(code, ""), ())
        arguments = {clause.name.text for option in options for clause in option.arguments}
        names: dict[str, None] = {}
        own: Code | None = code if options else None
        while own:
            names.update((name.text, None) for name in self.outline(own).free if name.text not in arguments)
            own = own.base
        if unknown := [
            name for name in names if name not in BUILT_IN_VALUES and not meaning(self.model, name, {}, None)
        ]:
            rules = [
                one
                for one in self._owners
                if one not in self._scored and any(option in self.outline(one).nodes for option in options)
            ]
            return [
                name
                for name in unknown
                if any(name in self.outline(one).declared or name in self._given(one) for one in rules)
            ]
        return []

    @cached_property
    def scored_locals(self) -> dict[str, list[str]]:
        """For each verb, the locals that some strategy reads."""
        found: dict[str, list[str]] = {}
        for code, verb in self._scored.items():
            found[verb] = list(dict.fromkeys([*found.get(verb, ()), *self.locals_scored_by(code)]))
        return found

    @cached_property
    def _scored(self) -> dict[Code, str]:
        """The verb that each score of a strategy is for."""
        return {code: verb for scores in self.model.strategies.values() for verb, (_, code) in scores.items()}

    @cached_property
    def pieces(self) -> list[Piece]:
        """All code but what a variant replaced and does not call. Of copies whose names mean alike, only the first."""
        found: dict[Hashable, Piece] = {}
        dropped: set[Code] = set()
        for code, owner in self._owners.items():
            later = self._replaced.get(code)
            if later and (later in dropped or "base" not in self.outline(later).called):
                dropped.add(code)
            elif (key := (id(code.body), owner, code.part and code.part.member.kind, *code.variables)) not in found:
                found[key] = self.piece(code)
        return list(found.values())

    # Constants

    @cached_property
    def _evaluator(self) -> Evaluator:
        return Evaluator(Names(self.model), Reporter())

    def constant(self, piece: Piece, node: syntax.Expression, known: Mapping[str, Constant] = {}) -> Constant:
        """The value of an expression that is the same all through play. `known` has the values of some locals."""
        for name in outline(node).free:
            is_local = name in piece.outline.locals or isinstance(piece.symbols.get(name), Given)
            if is_local and name.text not in known:
                raise NotConstant
        scope = Scope({**piece.code.variables, **known}, piece.code.part, in_attribute=True, trial=True)
        try:
            return self._evaluator.constant(node, scope)
        except (Problem, TooLarge):
            raise NotConstant from None

    def _decide(self, piece: Piece, node: syntax.Expression) -> bool | None:
        symbols = (piece.symbols.get(name) for name in outline(node).free)
        if all(isinstance(one, Param | Member | Fixed) or one is BUILT_IN_VALUES["player_count"] for one in symbols):
            try:
                return self.constant(piece, node) is True
            except NotConstant:
                pass
        return None

    # Types

    def instance(self, code: Code, arguments: Mapping[str, Type]) -> Instance | None:
        """The types in some code, when its parameters have these."""
        self._inference.settle(partial(self._inference.result, code, arguments))
        return self._inference.instance(code, arguments)

    def declared(self, type: syntax.Expression | None) -> Type:
        return self._inference.declared(type)

    def type_of_attribute(self, attribute: Attribute, kind: Kind, arguments: tuple[Type, ...] = ()) -> Type:
        return self._inference.settle(partial(self._inference.attribute, attribute, kind, arguments))

    @cached_property
    def instances(self) -> dict[Piece, list[Instance]]:
        """The instances of every piece. One that nothing calls has one, with the types that are declared."""
        model, inference = self.model, self._inference
        kinds = {attribute: kind for kind, own in model.attributes.items() for attribute in own.values()}
        roots = [piece for piece in self.pieces if piece.code not in self._replaced]
        for piece in roots:
            if isinstance(piece.owner, Attribute) and not piece.code.parameters:
                self.instance(piece.code, {"self": types.of_scalar(model, kinds[piece.owner])})
            elif not piece.owner and piece.code not in self._scored:
                self.instance(piece.code, {})
        for deck in model.decks.values() if MOVE in model.abilities else ():
            inference.settle(partial(inference.listen_for_moves, deck))
        for code, verb in self._scored.items():
            self.instance(code, inference.verbs.get(verb, {}))
        called = {instance.piece for instance in inference.instances.values()}
        for piece in roots:
            if isinstance(piece.owner, Function) and piece not in called:
                inference.settle(partial(inference.call, piece.owner, {}))
            elif isinstance(piece.owner, Attribute) and piece not in called:
                self.type_of_attribute(piece.owner, kinds[piece.owner])
        found: dict[Piece, list[Instance]] = {piece: [] for piece in self.pieces}
        for instance in inference.instances.values():
            if instance.settled and instance.piece in found:
                found[instance.piece].append(instance)
        return found

    def types_of(self, piece: Piece, node: syntax.Node) -> list[Type]:
        """The different types that an expression or a declared name has, as far as they are known."""
        return [type for type in dict.fromkeys(one.types.get(node) for one in self.instances[piece]) if type]

    # Who uses what

    def references(self, piece: Piece) -> Iterator[tuple[syntax.Name, Symbol]]:
        """Each name that is no local, with all that it can mean. `play` stands for the effect that it runs, too."""
        yield from piece.symbols.items()
        for instance in self.instances[piece]:
            yield from ((name, symbol) for name, symbols in instance.fields.items() for symbol in symbols)
            for call in piece.outline.calls:
                if piece.symbols.get(call.function) is self.built_ins["play"]:
                    zones = [instance.types.get(node) for node in (*call.arguments, *dict(call.named).values())]
                    decks = {zone.variable.type for zone in zones if isinstance(zone, ZoneOf)}
                    for deck in self.model.decks.values():
                        effect = self.model.attributes[deck.kind].get("effect")
                        if effect and (deck.kind in decks or not decks):
                            yield call.function, effect

    @cached_property
    def read(self) -> set[Symbol]:
        """All that code or a declaration reads. Changing a variable is no reading, nor a function's call of itself."""
        found: set[Symbol] = set(self.model.used)
        found.update(ability.attribute for abilities in self.model.abilities.values() for ability in abilities)
        for piece in self.pieces:
            for name, symbol in self.references(piece):
                is_changed = isinstance(symbol, Variable) and name in piece.outline.targets
                if not is_changed and not (isinstance(symbol, Function) and symbol is piece.owner):
                    found.add(symbol)
        return found

    @cached_property
    def _call_graph(self) -> dict[Piece | Symbol, list[Piece | Symbol]]:
        """A piece leads to the functions, attributes and bases that it names, and each of those to its code."""
        graph: dict[Piece | Symbol, list[Piece | Symbol]] = {}
        for piece in self.pieces:
            graph.setdefault(piece.code, []).append(piece)
            if piece.owner and piece.code not in self._replaced:
                graph.setdefault(piece.owner, []).append(piece)
            named = (symbol for _, symbol in self.references(piece))
            graph[piece] = [symbol for symbol in named if isinstance(symbol, Function | Attribute | Code)]
        for (sort, name), abilities in self.model.abilities.items():
            events: list[Symbol] = [self.model.functions[name]] if sort == "function" else []
            events += [own[name] for own in self.model.attributes.values() if sort == "attribute" and name in own]
            for symbol in events:
                graph.setdefault(symbol, []).extend(ability.attribute for ability in abilities)
        return graph

    def reach(self, *starts: Piece | Symbol) -> list[Piece]:
        """Some code, and all that it may run."""
        found = reachable(starts, lambda caller: self._call_graph.get(caller, ()))
        return [piece for piece in found if isinstance(piece, Piece)]

    @cached_property
    def _cycles(self) -> list[tuple[Piece, list[str]]]:
        """Each piece that can come to call itself, with the names of all that lie on such a way."""
        found = []
        for group in strong_components(self._call_graph, lambda caller: self._call_graph.get(caller, ())):
            pieces = [piece for piece in group if isinstance(piece, Piece)] if group[1:] else []
            pieces.sort(key=lambda piece: piece.code.span.start)
            names = list(dict.fromkeys(filter(None, map(self.name_of, pieces))))
            found += [(piece, names) for piece in pieces]
        return found

    def cycle(self, call: Span) -> list[str]:
        """The names of the code that a call can go round through."""
        for piece, names in self._cycles:
            own = piece.code.span
            if own.source is call.source and own.start <= call.start < own.end:
                return names
        return []

    def name_of(self, piece: Piece) -> str:
        """As a message calls a function or the code of an attribute."""
        owner = piece.owner
        if isinstance(owner, Attribute):
            member = self._members.get(piece.code)
            if member and " " in owner.name:
                return f"{member.name}: {owner.name}"
            return f"{member.name}.{owner.name}" if member else owner.name
        return owner.signature.name.text if owner and owner.signature else ""

    @cached_property
    def _members(self) -> dict[Code, Member]:
        return {
            code: Member(kind, number)
            for kind, attributes in self.model.attributes.items()
            for attribute in attributes.values()
            for number, code in attribute.values.items()
            if isinstance(code, Code)
        }
