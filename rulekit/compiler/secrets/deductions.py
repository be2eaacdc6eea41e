"""What an open choice gives away of the chooser's hand. A player who did not follow suit holds none of it.

For each card, the `where` of the chosen option is worked out from what all know, and from the assumption that the hand
holds that card. That settles some uses of `any` and `all` over the hand. Everything else that reads a secret could go
either way. If the option would have been refused even so, the hand lacks the card.
"""

from collections import ChainMap
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

from rulekit.compiler.cards import knowledge, sight
from rulekit.compiler.lower import convert
from rulekit.compiler.lower.context import Context
from rulekit.compiler.lower.layout import layout
from rulekit.compiler.lower.values import BOOL, Binding, Num, Value, Zone
from rulekit.compiler.secrets import hidden_branches
from rulekit.compiler.secrets.secrecy import NOBODY, Secrecy
from rulekit.diagnostics import Problem
from rulekit.ir import statements as ir
from rulekit.ir import walk as ir_walk
from rulekit.ir.expressions import FALSE, TRUE, Const, Expr, Late
from rulekit.language import syntax, walk
from rulekit.model.data import Function

# The calls of functions that are followed for one option.
_MOST_CALLS = 16


class _Truth(NamedTuple):
    surely: Expr
    maybe: Expr

    def negated(self) -> "_Truth":
        return _Truth(~self.maybe, ~self.surely)

    def both(self, other: "_Truth") -> "_Truth":
        return _Truth(self.surely & other.surely, self.maybe & other.maybe)

    def either(self, other: "_Truth") -> "_Truth":
        return _Truth(self.surely | other.surely, self.maybe | other.maybe)


_UNKNOWN, _YES = _Truth(FALSE, TRUE), _Truth(TRUE, TRUE)


def record(cx: Context, option: syntax.Option, is_chosen: Expr, argument: Callable[[int], Value]) -> None:
    """To be written right after an open choice. `argument` lowers the chosen value at a place."""
    if not option.where or cx.covered:
        return
    asked, copied = set(_asked_of(cx, option.where, set())), cx.copied
    for variable, slots in layout(cx).slots.items() if asked else ():
        is_hand = slots.name in asked and slots.shape == "hand" and slots.axes == (cx.model.player,)
        if not is_hand or slots.visible == "all":
            continue
        hand = sight.instance_of(cx, Zone(variable, slots, FALSE, None), cx.scope.me - 1)
        if hand.kind.copies:
            continue
        with (
            cx.instrument(ir.Watch.KNOWLEDGE),
            cx.when(is_chosen & _is_public(hidden_branches.way_here(cx))),
            cx.inside(cx.purely("the options of `choose`", option.span)),
            cx.watching(passing_on=False),
        ):
            for place, clause in enumerate(option.arguments):
                cx.scope.names[clause.name.text] = Binding(argument(place), clause.span)
            _rule_out(cx, option.where, hand)
    cx.copied = copied


def _rule_out(cx: Context, where: syntax.Expression, hand: Zone) -> None:
    known = knowledge.of(cx, hand.kind)
    with cx.count(1, len(hand.kind.members) + 1) as card:
        cx.store(known.ruled_out, card - 1, 0)
        with cx.loop(1):
            cx.store(known.ruled_out, card - 1, ~_Supposing(cx, hand, card).truth(where).maybe)
            cx.add(ir.Break())
    known.lacks(hand)


def _is_public(secrecy: Secrecy) -> Expr:
    return Late(lambda: secrecy.level is None, 0, 1)


def _function_of(cx: Context, node: syntax.Call) -> Function | None:
    return cx.model.functions.get(node.function.text)


def _quantified(cx: Context, node: syntax.Node) -> syntax.Comprehension | None:
    """What `any` or `all` goes through."""
    if isinstance(node, syntax.Call) and node.function.text in ("any", "all") and not _function_of(cx, node):
        only = node.arguments[0] if len(node.arguments) == 1 and not node.named else None
        return only if isinstance(only, syntax.Comprehension) and not only.by else None
    return None


def _asked_of(cx: Context, root: syntax.Node, seen: set[Function]) -> Iterator[str]:
    """The names of the variables that some code goes through with `any` or `all`, itself or in its functions."""
    for node in walk(root):
        if (found := _quantified(cx, node)) and isinstance(source := found.clauses[0].source, syntax.Attribute):
            yield source.name.text
        if isinstance(node, syntax.Call) and (function := _function_of(cx, node)) and function not in seen:
            seen.add(function)
            for statement in function.code.body:
                yield from _asked_of(cx, statement, seen)


def _without_faults(block: ir.Block) -> ir.Block:
    """Code that leaves the loop around it where it would fail. Raises `Problem` if it has no such form."""
    safe: ir.Block = []
    for statement in block:
        if isinstance(statement, ir.If):
            then, otherwise = map(_without_faults, (statement.then, statement.otherwise))
            safe.append(replace(statement, then=then, otherwise=otherwise))
        elif isinstance(statement, ir.Fail):
            safe.append(ir.Break())
        elif any(isinstance(inner, ir.Fail | ir.Call) for inner in ir_walk.statements([statement])):
            raise Problem
        else:
            safe.append(statement)
    return safe


class _Supposing:
    """Conditions, as far as all can tell them if the hand holds the card. Both sides of every branch are worked out."""

    def __init__(self, cx: Context, hand: Zone, card: Expr) -> None:
        self.cx, self.hand, self.card = cx, hand, card
        self._locals: dict[Binding | None, _Truth] = {}
        self._calls_left = _MOST_CALLS

    def truth(self, node: syntax.Expression) -> _Truth:
        try:
            found = self._truth(node)
        except Problem:
            return _UNKNOWN
        return _Truth(self.cx.keep(found.surely), self.cx.keep(found.maybe))

    def _truth(self, node: syntax.Expression) -> _Truth:
        cx = self.cx
        if isinstance(node, syntax.Unary) and node.operator == "not":
            return self.truth(node.operand).negated()
        if isinstance(node, syntax.Logic):
            # `or` is `and` with everything negated. What a constant cuts off was never checked, so it is left alone.
            is_or, found = node.operator == "or", _YES
            for operand in node.operands:
                part = self.truth(operand) if found.maybe.high else _YES
                found = found.both(part.negated() if is_or else part)
            return found.negated() if is_or else found
        if isinstance(node, syntax.Conditional):
            return self._branch(node.condition, lambda: self.truth(node.then), lambda: self.truth(node.otherwise))
        if isinstance(node, syntax.Name) and (known := self._locals.get(cx.scope.names.get(node.text))):
            return known
        if isinstance(node, syntax.Call) and any(_asked_of(cx, node, set())):
            if function := _function_of(cx, node):
                return self._call(function, node)
            if (over := _quantified(cx, node)) and (settled := self._quantifier(node, over)):
                return settled
        value, secrecy = self._value(node)
        holds, is_public = cx.keep(convert.typed(cx, value, BOOL, node.span).expr), _is_public(secrecy)
        if holds.low == holds.high:
            return _Truth(holds, holds)
        return _Truth(is_public & holds, ~is_public | holds)

    def _value(self, node: syntax.Expression) -> tuple[Value, Secrecy]:
        cx = self.cx
        with cx.capture() as code, cx.watching(passing_on=False) as secrecy:
            value = cx.value(node)
        if not isinstance(value, Num | Zone):
            raise Problem
        code, number = _without_faults(code), value.expr if isinstance(value, Num) else value.instance
        if not isinstance(number, Const):
            kept = cx.variable(number.low, number.low, number.high)
            code, number = [*code, ir.Assign(kept, number)], kept
        # Code that reads a secret does not run, since a fault in it would tell of that secret.
        cx.branch(_is_public(secrecy), code)
        return Num(number, value.type) if isinstance(value, Num) else sight.instance_of(cx, value, number), secrecy

    def _branch(self, test: syntax.Expression, then: Callable[[], _Truth], otherwise: Callable[[], _Truth]) -> _Truth:
        taken = self.truth(test)
        one, other = then() if taken.maybe.high else _UNKNOWN, _UNKNOWN if taken.surely.low else otherwise()
        return taken.both(one).either(taken.negated().both(other)).either(one.both(other))

    def _quantifier(self, node: syntax.Call, over: syntax.Comprehension) -> _Truth | None:
        """One card can make `any` true, or `all` false. None if it goes through something else than such a hand."""
        cx, (clause, *further) = self.cx, over.clauses
        zone, secrecy = self._value(clause.source) if isinstance(clause.source, syntax.Attribute) else (None, Secrecy())
        if not isinstance(zone, Zone) or zone.slots is not self.hand.slots:
            return None
        counts = zone.instance.eq(self.hand.instance) & _is_public(secrecy)
        with cx.inside(cx.scope.child()):
            cx.scope.names[clause.name.text] = Binding(Num(self.card, zone.kind), clause.span)
            counts &= self.truth(clause.where).surely if clause.where else TRUE
            rest = replace(node, arguments=(replace(over, clauses=tuple(further)),)) if further else over.item
            item = self.truth(rest)
        if node.function.text == "any":
            return _Truth(counts & item.surely, TRUE)
        return _Truth(FALSE, ~counts | item.maybe)

    def _call(self, function: Function, node: syntax.Call) -> _Truth:
        cx, parameters = self.cx, function.signature.parameters if function.signature else ()
        self._calls_left -= 1
        if self._calls_left < 0 or function.code.base or node.named or len(parameters) != len(node.arguments):
            return _UNKNOWN
        bound: dict[str, Binding] = {}
        for parameter, argument in zip(parameters, node.arguments, strict=True):
            value, secrecy = self._value(argument)
            bound[parameter.name.text] = Binding(value, parameter.span, secrecy)
        with cx.inside(replace(cx.scope, names=ChainMap(bound), code=function.code, base=None)):
            return self._result(function.code.body, is_whole=True)

    def _result(self, block: syntax.Block, is_whole: bool = False) -> _Truth:
        """What some statements return. Only `let`, `if` and `return` are followed."""
        first, rest = block[0] if block else None, block[1:]
        if isinstance(first, syntax.Return | syntax.Evaluate) and first.value:
            gives = isinstance(first, syntax.Return) or (is_whole and not rest)
            return self.truth(first.value) if gives else _UNKNOWN
        with self.cx.inside(self.cx.scope.child()):
            if isinstance(first, syntax.Let):
                self._let(first)
                return self._result(rest)
            if isinstance(first, syntax.If):
                (test, body), *others = first.branches
                after = (replace(first, branches=tuple(others)), *rest) if others else (*first.otherwise, *rest)
                return self._branch(test, lambda: self._result(body), lambda: self._result(after))
        return _UNKNOWN

    def _let(self, node: syntax.Let) -> None:
        cx, value = self.cx, node.value
        is_test = isinstance(value, syntax.Logic) or (isinstance(value, syntax.Unary) and value.operator == "not")
        if is_test or _quantified(cx, value):
            known, secret = self.truth(value), Secrecy()
            secret.rise(NOBODY)
            binding = Binding(Num(cx.variable(0, 0, 1), BOOL), node.span, secret)
            self._locals[binding] = known
        else:
            found, secrecy = self._value(value)
            binding = Binding(found, node.span, secrecy)
        cx.scope.names[node.name.text] = binding
