"""Infers the type of every expression.

Parameters need no declared type, so a piece of code has one `Instance` for each combination of argument types. Most
types follow in one reading. Two show only later: that of a local which starts as `none` or `[]`, and the result of a
function that calls itself. Those are joined with what each reading finds, and the code is read until nothing changes.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field

from rulekit.compiler.resolve import types
from rulekit.compiler.resolve.tree import BuiltInValue, Given, Piece, Signature, Symbol
from rulekit.compiler.resolve.types import BOOL, INT, AmountsOf, ListOf, Odd, TableOf, Type, ZoneOf, join
from rulekit.diagnostics import Problem
from rulekit.ir.headroom import headroom
from rulekit.ir.types import Kind
from rulekit.language import syntax
from rulekit.model import resolve_type, symbols
from rulekit.model.amounts import kind_of_amounts
from rulekit.model.data import MOVE, Attribute, Code, Deck, Function, Member, Model, Param, Trigger, Variable

# Past these, a call has no known type. The lowering refuses calls that are nested deeper.
_DEEPEST_CALL, _MOST_INSTANCES = 160, 256


@dataclass(eq=False, kw_only=True)
class _Estimate:
    result: Type = None
    # The reading in which it was last worked out; whether that is under way; whether it has been used meanwhile.
    reading: int = -1
    open: bool = False
    recursive: bool = False
    settled: bool = False


@dataclass(eq=False)
class Instance(_Estimate):
    piece: Piece
    arguments: Mapping[str, Type]
    types: dict[syntax.Node, Type] = field(default_factory=dict)
    # What each name after a dot means. Where the owner's type is not known, all that it could mean.
    fields: dict[syntax.Name, list[Symbol]] = field(default_factory=dict)
    # All that is given to each local or parameter that starts as `none` or `[]`, by its declaration or its name.
    later: dict[syntax.Name | str, Type] = field(default_factory=dict)


class Inference:
    def __init__(
        self, model: Model, piece: Callable[[Code], Piece], decide: Callable[[Piece, syntax.Expression], bool | None]
    ) -> None:
        """`decide` gives the value of a condition that is constant."""
        self.model, self.piece, self.decide = model, piece, decide
        self.instances: dict[Hashable, Instance] = {}
        # The types of each verb's arguments and of the locals around it, where it is first offered.
        self.verbs: dict[str, dict[str, Type]] = {}
        self.changed = False
        self._versions: Counter[Piece] = Counter()
        self._attributes: dict[Hashable, _Estimate] = {}
        self._unsettled: list[_Estimate] = []
        self._reading = self._depth = 0

    @headroom
    def settle(self, ask: Callable[[], Type]) -> Type:
        """Asks for a type again and again, until no type that shows later has changed."""
        self.changed = True
        while self.changed:
            self.changed, self._reading, self._unsettled = False, self._reading + 1, []
            found = ask()
        for estimate in self._unsettled:
            estimate.settled = True
        return found

    def instance(self, code: Code, arguments: Mapping[str, Type]) -> Instance | None:
        piece = self.piece(code)
        key = (piece, *(arguments.get(name) for name in piece.given))
        if key not in self.instances:
            if self._depth > _DEEPEST_CALL or self._versions[piece] >= _MOST_INSTANCES:
                return None
            self._versions[piece] += 1
            self.instances[key] = Instance(piece, arguments)
        instance = self.instances[key]
        self._update(instance, lambda: _Reader(self, instance).read())
        return instance

    def _update(self, estimate: _Estimate, read: Callable[[], Type]) -> None:
        estimate.recursive |= estimate.open
        if not estimate.settled and estimate.reading != self._reading:
            estimate.reading, estimate.open, self._depth = self._reading, True, self._depth + 1
            self._unsettled.append(estimate)
            result = _valued([read(), estimate.result])
            self.changed |= estimate.recursive and result != estimate.result
            estimate.result, estimate.open, self._depth = result, False, self._depth - 1

    def result(self, code: Code, arguments: Mapping[str, Type]) -> Type:
        instance = self.instance(code, arguments)
        return instance.result if instance else None

    def declared(self, node: syntax.Expression | None) -> Type:
        try:
            return types.of_scalar(self.model, resolve_type(node, self.model)) if node else None
        except Problem:
            return None

    def call(self, function: Function, arguments: Mapping[str, Type]) -> Type:
        if not (signature := function.signature):
            return None
        given: dict[str, Type] = {}
        for parameter in signature.parameters:
            passed = arguments.get(parameter.name.text)
            declared = None if isinstance(passed, ZoneOf) else self.declared(parameter.type)
            given[parameter.name.text] = declared or passed
        result = self.result(function.code, given)
        result = result if isinstance(result, ListOf | ZoneOf) else self.declared(signature.result) or result
        self.listen(Trigger("function", signature.name.text), tuple(given.values()), result)
        return result

    def listen(self, trigger: Trigger, arguments: tuple[Type, ...], result: Type) -> None:
        """Reads the abilities for an event. A modifier's last argument is `value`."""
        for ability in self.model.abilities.get(trigger, ()):
            self.attribute(ability.attribute, ability.kind, (*arguments, *[result] * (ability.timing == "modify")))

    def listen_for_moves(self, deck: Deck) -> None:
        zone = ZoneOf(deck.pile)
        self.listen(MOVE, (types.of_scalar(self.model, deck.kind), zone, zone), None)

    def attribute(self, attribute: Attribute, kind: Kind, arguments: tuple[Type, ...] = ()) -> Type:
        def given(code: Code) -> dict[str, Type]:
            pairs = zip(code.parameters, (*arguments, *[None] * len(code.parameters)), strict=False)
            own = {
                one.name.text: type if isinstance(type, ZoneOf) else self.declared(one.type) or type
                for one, type in pairs
            }
            value = {"value": arguments[-1]} if arguments and attribute.name.startswith("modify ") else {}
            return {"self": types.of_scalar(self.model, kind), **value, **own}

        def read() -> Type:
            values = attribute.values.values()
            codes = {id(value.body): value for value in reversed(values) if isinstance(value, Code)}
            constants = dict.fromkeys(value for value in values if not isinstance(value, Code))
            fixed = dict.fromkeys(types.of_constant(self.model, value) for value in constants)
            return _valued([*fixed, *(self.result(code, given(code)) for code in codes.values())])

        estimate = self._attributes.setdefault((attribute, arguments), _Estimate())
        self._update(estimate, read)
        return estimate.result


def _valued(results: list[Type]) -> Type:
    """Members whose code gives no value count as giving the empty value of the others' type."""
    return join(*(result for result in results if result is not Odd.VOID)) or join(*results)


class _Reader:
    """One reading of one instance."""

    def __init__(self, inference: Inference, instance: Instance) -> None:
        self._inference, self._instance, self._model = inference, instance, inference.model
        self._piece, self._types = instance.piece, instance.types
        self._results: list[Type] = []
        # False under a condition that cannot hold. What such code gives or assigns says nothing.
        self._live = True

    def read(self) -> Type:
        match self._piece.code.body:
            case (syntax.Evaluate(value=value),):
                return self._type(value)
        self._block(self._piece.code.body)
        if self._piece.outline.yields:
            return types.list_of(join(*self._results))
        return join(*self._results) if self._results else Odd.VOID

    def _block(self, block: syntax.Block, runs: bool = True) -> None:
        outer, self._live = self._live, self._live and runs
        for statement in block:
            self._statement(statement)
        self._live = outer

    def _statement(self, node: syntax.Statement) -> None:
        match node:
            case syntax.Let():
                self._types[node.name] = self._with_later(node.name, self._type(node.value))
            case syntax.Assign():
                self._assign(node)
            case syntax.If():
                reached = True
                for test, body in node.branches:
                    holds = self._condition(test)
                    self._block(body, reached and holds is not False)
                    reached &= not holds
                self._block(node.otherwise, reached)
            case syntax.For():
                self._clause(node.clause)
                self._block(node.body)
            case syntax.While(condition=head) | syntax.Repeat(times=head):
                self._type(head)
                self._block(node.body)
            case syntax.As():
                self._each(node.who, node.where)
                self._block(node.body)
            case syntax.Choose():
                for option in node.options:
                    arguments = {clause.name.text: self._clause(clause) for clause in option.arguments}
                    if option.verb.text not in self._inference.verbs:
                        locals = {name.text: self._types.get(name) for name in self._piece.outline.locals.values()}
                        self._inference.verbs[option.verb.text] = {**self._instance.arguments, **locals, **arguments}
                    self._each(option.where)
                    self._block(option.body)
                self._block(node.otherwise or ())
            case syntax.Return(value=value) | syntax.Yield(value=value) if value:
                found = self._type(value)
                if self._live:
                    is_many = isinstance(node, syntax.Yield) and node.each
                    self._results.append(types.item_of(self._model, found) if is_many else found)
                    # A call of itself further down can already use this.
                    if not self._piece.outline.yields and not self._instance.recursive:
                        self._instance.result = join(self._instance.result, found)
            case syntax.Evaluate():
                self._type(node.value)
            case syntax.Say():
                self._each(node.to, *(part for part in node.parts if not isinstance(part, str)))
            case syntax.Tally():
                self._each(node.amount)

    def _each(self, *nodes: syntax.Expression | None) -> list[Type]:
        return [self._type(node) for node in nodes if node]

    def _condition(self, node: syntax.Expression) -> bool | None:
        self._type(node)
        return self._inference.decide(self._piece, node)

    def _clause(self, node: syntax.Clause) -> Type:
        item = types.item_of(self._model, self._type(node.source))
        self._types[node.name] = item = self._with_later(node.name, item)
        self._each(node.where)
        return item

    def _with_later(self, local: syntax.Name | str, first: Type) -> Type:
        later = self._instance.later.get(local)
        return later if types.is_open(first) and later and later is not Odd.MIXED else first

    def _assign(self, node: syntax.Assign) -> None:
        target, value = self._each(node.target, node.value)
        if not isinstance(node.target, syntax.Name) or not self._live:
            return
        local, later = self._piece.outline.locals.get(node.target, node.target.text), self._instance.later
        if types.is_open(target) or local in later:
            if isinstance(target, ListOf):
                value = types.list_of(types.item_of(self._model, value))
            found = join(later.get(local), value)
            if not types.is_open(found) and found != later.get(local):
                later[local], self._inference.changed = found, True

    def _type(self, node: syntax.Expression) -> Type:
        found = self._types[node] = self._infer(node)
        return found

    def _infer(self, node: syntax.Expression) -> Type:
        model = self._model
        match node:
            case syntax.Name():
                local = self._piece.outline.locals.get(node)
                return self._types.get(local) if local else self._symbol(self._piece.symbols.get(node))
            case syntax.Literal():
                return types.of_constant(model, node.value)
            case syntax.Shifted():
                return self._symbol(self._piece.symbols.get(node.name))
            case syntax.Attribute():
                return self._attribute(node)
            case syntax.Index():
                return self._index(node)
            case syntax.Call():
                return self._call(node)
            case syntax.Unary():
                self._type(node.operand)
                return BOOL if node.operator == "not" else INT
            case syntax.Arithmetic():
                operands = self._each(*node.operands)
                if amounts := [found for found in operands if isinstance(found, AmountsOf)]:
                    return amounts[0]
                if any(isinstance(found, ListOf | ZoneOf) or found is model.board for found in operands):
                    return types.list_of(join(*(types.item_of(model, found) for found in operands)))
                return INT if any(operands) or node.operators[0].text not in "+-" else None
            case syntax.Comparison() | syntax.Logic():
                self._each(*node.operands)
                return BOOL
            case syntax.Conditional():
                holds, (then, otherwise) = self._condition(node.condition), self._each(node.then, node.otherwise)
                if holds is None and (isinstance(then, ListOf) or isinstance(otherwise, ListOf)):
                    then, otherwise = (ListOf(model.space) if one is model.board else one for one in (then, otherwise))
                return join(then, otherwise) if holds is None else then if holds else otherwise
            case syntax.Range():
                self._each(node.low, node.high)
                return ListOf(INT)
            case syntax.List():
                return types.list_of(join(*self._each(*node.items)))
            case syntax.Amounts():
                self._each(*node.values)
                with suppress(Problem):
                    return AmountsOf(kind_of_amounts(model, node.names))
                return None
            case syntax.Comprehension():
                for clause in node.clauses:
                    self._clause(clause)
                return types.list_of(self._each(node.item, node.by)[0])

    def _symbol(self, symbol: Symbol | None) -> Type:
        model = self._model
        match symbol:
            case Given(name=name):
                return self._with_later(name, self._instance.arguments.get(name))
            case Variable():
                return types.of_variable(model, symbol)
            case Member():
                return types.of_constant(model, symbol)
            case symbols.Fixed(value=value) | Param(value=value):
                return types.of_constant(model, value)
            case Kind():
                return ListOf(types.of_scalar(model, symbol))
            case BuiltInValue():
                return symbol.type(model)
        return symbol if isinstance(symbol, symbols.Ambiguous) else None

    def _attribute(self, node: syntax.Attribute) -> Type:
        model, text, fields = self._model, node.name.text, self._instance.fields
        if member := self._piece.qualified(model, node):
            fields[node.name] = [member]
            return types.of_constant(model, member)
        owner, *arguments = self._each(node.owner, *node.arguments)
        if isinstance(owner, ZoneOf) and (deck := model.decks.get(owner.variable.name)) and deck.pile is owner.variable:
            found = symbols.of_deck(deck, text)
            fields[node.name] = [found] if found else []
            return self._symbol(found)
        kind = types.scalar(model, owner)
        if isinstance(kind, Kind):
            kinds = [kind]
        elif isinstance(owner, symbols.Ambiguous):
            kinds = [member.kind for member in owner.members]
        else:
            kinds = symbols.kinds_with(model, text)
        having = {kind: own for kind in kinds if (own := symbols.field(model, kind, text))}
        fields[node.name] = list(having.values())
        if len(having) != 1:
            return None
        ((kind, own),) = having.items()
        if not isinstance(own, Attribute):
            return self._symbol(own)
        result = self._inference.attribute(own, kind, tuple(arguments))
        self._inference.listen(Trigger("attribute", text), (types.of_scalar(model, kind), *arguments), result)
        return result

    def _index(self, node: syntax.Index) -> Type:
        model, (found, *_) = self._model, self._each(node.owner, *node.indices)
        if found is model.board:
            return model.space
        for _ in node.indices:
            if isinstance(found, TableOf):
                found = types.of_variable(model, found.variable, found.given + 1)
            else:
                found = types.item_of(model, found)
        return found

    def _call(self, node: syntax.Call) -> Type:
        symbol, placed = self._piece.symbols.get(node.function), self._each(*node.arguments)
        named = {label.text: self._type(value) for label, value in node.named}

        def by_name(names: list[str]) -> dict[str, Type]:
            return dict(zip(names, placed, strict=False)) | named

        match symbol:
            case Function(signature=signature) if signature:
                return self._inference.call(symbol, by_name([one.name.text for one in signature.parameters]))
            case Code():
                own = {name: self._symbol(given) for name, given in self._piece.given.items()}
                return self._inference.result(symbol, own | by_name(list(own)))
            case Signature():
                return symbol.gives(self._model, by_name(symbol.names))
        return None
