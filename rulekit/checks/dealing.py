"""A setup that deals more cards than a deck has.

Setup is followed for as long as it is plain what it does to the draw piles: through loops and conditions that are
constant, and through functions. At anything else that may move a card or leave the code, the count is given up.
"""

from collections import Counter
from contextlib import suppress

from rulekit.compiler.builtins import BUILT_INS
from rulekit.compiler.resolve import BuiltInValue, Resolved, Signature
from rulekit.compiler.resolve.resolved import NotConstant
from rulekit.diagnostics import Reporter, Span
from rulekit.language import syntax, walk
from rulekit.language.outline import outline
from rulekit.model.data import MOVE, Code, Constant, Trigger

_MOST_STEPS = 10_000
_MOST_CALLS = 8


class _Unclear(Exception):
    pass


def check_dealing(resolved: Resolved, reporter: Reporter) -> None:
    if resolved.model.setup and resolved.model.decks:
        dealer = _Dealer(resolved, resolved.model.setup)
        with suppress(_Unclear):
            dealer.block(resolved.model.setup.body, {}, 0)
        for name, span in dealer.ran_out.items():
            message = f"setup deals {dealer.dealt[name]:,} cards from `{name}`, which starts with {dealer.held[name]:,}"
            reporter.report(span, "E801", message, "Deal fewer cards, add cards to the deck, or allow fewer players.")


# The locals in reach, with their value if it is a constant.
_Locals = dict[str, Constant | type[_Unclear]]


class _Dealer:
    def __init__(self, resolved: Resolved, setup: Code) -> None:
        self._resolved, self._piece = resolved, resolved.piece(setup)
        self._model = model = resolved.model
        self._steps = 0
        # A pile that is refilled from a zone which starts with cards has more than it seems to.
        self.held = {
            name: len(start)
            for name, deck in model.decks.items()
            if isinstance(start := deck.pile.start[0], tuple) and not (deck.pile.refill and any(deck.pile.refill.start))
        }
        self.dealt: Counter[str] = Counter()
        self.ran_out: dict[str, Span] = {}

    def block(self, block: syntax.Block, outer: _Locals, depth: int) -> None:
        scope = dict(outer)
        for statement in block:
            self._steps += 1
            if self._steps > _MOST_STEPS:
                raise _Unclear
            if self._is_harmless(statement):
                self._bind(statement, scope)
            else:
                self._statement(statement, scope, depth)

    def _is_harmless(self, statement: syntax.Statement) -> bool:
        """Whether it surely moves no card, and goes on to the next statement."""
        for node in walk(statement):
            if isinstance(node, syntax.Return) or (isinstance(node, syntax.Keyword) and node.word != "pass"):
                return False
            if isinstance(node, syntax.Evaluate) and not isinstance(node.value, syntax.Call):
                return False
        called = [self._piece.symbols.get(call.function) for call in outline(statement).calls]
        return all(isinstance(one, Signature) and (not one.acts or one.name in ("roll", "show")) for one in called)

    def _bind(self, statement: syntax.Statement, scope: _Locals) -> None:
        scope.update(dict.fromkeys(outline(statement).declared, _Unclear))
        if isinstance(statement, syntax.Let) and statement.name.text not in self._piece.outline.assigned:
            with suppress(_Unclear):
                scope[statement.name.text] = self._value(statement.value, scope)

    def _statement(self, node: syntax.Statement, scope: _Locals, depth: int) -> None:
        match node:
            case syntax.Evaluate(value=syntax.Call() as call):
                self._call(call, scope, depth)
            case syntax.If():
                taken = next((body for test, body in node.branches if self._value(test, scope)), node.otherwise)
                self.block(taken, scope, depth)
            case syntax.Repeat():
                for _ in range(self._number(node.times, scope)):
                    self.block(node.body, scope, depth)
            case syntax.As(each=False):
                self.block(node.body, scope, depth)
            case syntax.As(where=None):
                for _ in self._items(node.who, scope):
                    self.block(node.body, scope, depth)
            case syntax.For(clause=syntax.Clause(where=None) as clause) if (
                clause.name.text not in outline(node.body).assigned
            ):
                for item in self._items(clause.source, scope):
                    self.block(node.body, {**scope, clause.name.text: item}, depth)
            case _:
                raise _Unclear

    def _call(self, call: syntax.Call, scope: _Locals, depth: int) -> None:
        name, function = call.function.text, self._model.functions.get(call.function.text)
        inner = [*call.arguments, *(value for _, value in call.named)]
        if not all(self._is_harmless(syntax.Let(call.span, call.function, value)) for value in inner):
            raise _Unclear
        # An ability may cancel the event, or move cards of its own.
        if (Trigger("function", name) if function else MOVE) in self._model.abilities:
            raise _Unclear
        if function and function.signature and depth < _MOST_CALLS:
            names = [parameter.name.text for parameter in function.signature.parameters]
            passed: _Locals = dict.fromkeys(names, _Unclear)
            for parameter, value in call.by_name(names).items():
                if parameter not in self._resolved.outline(function.code).assigned:
                    with suppress(_Unclear):
                        passed[parameter] = self._value(value, scope)
            outer, self._piece = self._piece, self._resolved.piece(function.code)
            self.block(function.code.body, passed, depth + 1)
            self._piece = outer
        elif name in ("draw", "move") and not function:
            self._deal(call, call.by_name(BUILT_INS[name].names), scope)
        elif function or name != "shuffle" or len(inner) > 1:
            raise _Unclear

    def _deal(self, call: syntax.Call, given: dict[str, syntax.Expression], scope: _Locals) -> None:
        source, target = given["from"], given["to"]
        refills = {deck.pile.refill.name.rpartition(".")[2] for deck in self._model.decks.values() if deck.pile.refill}
        # A local may stand for any zone.
        if isinstance(target, syntax.Name) and (target.text in self._model.decks or target.text in scope):
            raise _Unclear
        if (
            "up_to" in given
            or not isinstance(target, syntax.Name | syntax.Attribute | syntax.Index)
            or outline(target).names & refills
        ):
            raise _Unclear
        if isinstance(source, syntax.Name) and source.text in self.held and source.text not in scope:
            self.dealt[source.text] += self._number(given["count"], scope) if "count" in given else 1
            if self.dealt[source.text] > self.held[source.text]:
                self.ran_out.setdefault(source.text, call.span)

    def _value(self, node: syntax.Expression, scope: _Locals) -> Constant:
        known = {name: value for name, value in scope.items() if not isinstance(value, type)}
        try:
            return self._resolved.constant(self._piece, node, known)
        except NotConstant:
            raise _Unclear from None

    def _number(self, node: syntax.Expression, scope: _Locals) -> int:
        value = self._value(node, scope)
        if not isinstance(value, int):
            raise _Unclear
        return value

    def _items(self, node: syntax.Expression, scope: _Locals) -> list[Constant | type[_Unclear]]:
        symbol = self._piece.symbols.get(node) if isinstance(node, syntax.Name) else None
        if isinstance(symbol, BuiltInValue) and symbol.name in ("players", "others"):
            return [_Unclear] * (self._model.player_count - (symbol.name == "others"))
        value = self._value(node, scope)
        if not isinstance(value, tuple):
            raise _Unclear
        return list(value)
