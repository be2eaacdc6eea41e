"""The one evaluator of constants, for the model, the resolver and the checks.

It gives what play would. Anything that only play can tell is a `Problem`.
"""

import operator
from collections.abc import Callable

from rulekit.diagnostics import Problem, Reporter, Span
from rulekit.ir.types import Kind
from rulekit.language import syntax
from rulekit.model import built_ins, limits
from rulekit.model.amounts import Amounts, kind_of_amounts
from rulekit.model.attributes import Attributes
from rulekit.model.data import Board, Constant, Member
from rulekit.model.lookup import Lookup, not_constant
from rulekit.model.names import Names, not_yet
from rulekit.model.values import (
    Items,
    Scope,
    Value,
    alike,
    as_number,
    as_rank,
    as_truth,
    checked,
    describe,
    kind_of,
    mismatch,
    uniform,
)

_ARITHMETIC: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
    "%": operator.mod,
}
_ORDER: dict[str, Callable[[int, int], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def _in_play_only(span: Span) -> Problem:
    hint = "Use one entry, as in `cost[wood]`, or work this out in a rule."
    return Problem.at(span, "E403", "amounts are added and compared only in play", hint)


class Evaluator:
    def __init__(self, names: Names, reporter: Reporter) -> None:
        self.names = names
        self.model = names.model
        self.attributes = Attributes(names, reporter, self.constant)
        self.lookup = Lookup(names, self.attributes, self.spend)
        hint = "Use smaller ranges, or write the result out."
        self._steps = limits.Allowance(limits.STEPS, "steps to work out its constants", "E524", hint)
        # Attributes have steps of their own. When those run out, the rest stay code.
        self._trial_steps = limits.STEPS
        self._depth = 0

    def spend(self, steps: int, span: Span, scope: Scope) -> None:
        if not scope.trial:
            self._steps.spend(steps, span)
        elif steps > self._trial_steps:
            raise Problem
        else:
            self._trial_steps -= steps

    def constant(self, node: syntax.Expression, scope: Scope, expect: Kind | None = None) -> Constant:
        return self._written_out(self.value(node, scope, expect), node.span, scope)

    def _written_out(self, value: Value, span: Span, scope: Scope) -> Constant:
        if isinstance(value, tuple | range):
            self._weigh(value, span, scope)
            return value if isinstance(value, tuple) else tuple(value)
        return value

    def _weigh(self, items: Items, span: Span, scope: Scope) -> None:
        """Charges for every item at any depth. Lists share their inner lists, so a short text can mean very many."""
        lists = [items]
        for _ in range(limits.NESTED_LISTS):
            self.spend(sum(map(len, lists)), span, scope)
            lists = [item for each in lists for item in each if isinstance(item, tuple)]
            if not lists:
                return
        message = f"these lists are nested more than {limits.NESTED_LISTS} deep, which is the limit"
        raise Problem.at(span, "E524", message, "Use fewer lists within lists.")

    def number(self, node: syntax.Expression, scope: Scope) -> int:
        return as_number(self.value(node, scope), node.span)

    def truth(self, node: syntax.Expression, scope: Scope) -> bool:
        return as_truth(self.value(node, scope), node.span)

    def items(self, node: syntax.Expression, scope: Scope, expect: Kind | None = None) -> Items:
        return self.as_items(self.value(node, scope, expect), node.span, scope)

    def as_items(self, value: Value, span: Span, scope: Scope) -> Items:
        if isinstance(value, tuple | range):
            return value
        if isinstance(value, Member):
            if value.kind is self.model.board:
                spaces = self.board(value, span).spaces
                self.spend(len(spaces), span, scope)
                return tuple(Member(self.model.space, number) for number in spaces)
            # A die or a part that shares its name with its kind.
            if value.name in self.model.kinds and not scope.in_attribute:
                return self.names.all_of(self.model.kinds[value.name], span)
        raise mismatch(span, "a list, a range or a kind", value, "Write a list like `[1, 2]`, or a range like `1..6`.")

    def branches(self, node: syntax.Expression, scope: Scope) -> list[syntax.Expression]:
        """Every alternative of `a if c else b`, the one that is taken first."""
        if not isinstance(node, syntax.Conditional):
            return [node]
        taken, other = node.then, node.otherwise
        if not self.truth(node.condition, scope):
            taken, other = other, taken
        return [*self.branches(taken, scope), *self._untaken(other, scope)]

    def _untaken(self, node: syntax.Expression, scope: Scope) -> list[syntax.Expression]:
        if not isinstance(node, syntax.Conditional):
            return [node]
        self.lookup.skim(node.condition, scope)
        return [*self._untaken(node.then, scope), *self._untaken(node.otherwise, scope)]

    def value(self, node: syntax.Expression, scope: Scope, expect: Kind | None = None) -> Value:
        """`expect` picks among members that share a name."""
        self.spend(1, node.span, scope)
        if self._depth >= limits.DEPTH:
            raise Problem() if scope.trial else limits.too_deep(node.span)
        self._depth += 1
        try:
            match node:
                case syntax.Name():
                    return self.lookup.name(node, scope, expect)
                case syntax.Literal(value=value):
                    return checked(value, node.span) if type(value) is int else value
                case syntax.Amounts():
                    return self._amounts(node, scope)
                case syntax.Attribute(call=syntax.Call()):
                    raise not_constant(f"`{node.name.text}(...)`", node.span)
                case syntax.Attribute():
                    found = self.lookup.qualified(node, scope)
                    if found is not None:
                        return found
                    return self.lookup.attribute(self.value(node.owner, scope), node, scope)
                case syntax.Arithmetic():
                    return self._arithmetic(node, scope)
                case syntax.Comparison():
                    return self._comparison(node, scope)
                case syntax.Shifted():
                    return self.lookup.shifted(node, scope)
                case syntax.Index():
                    return self._index(node, scope)
                case syntax.Call():
                    self.lookup.function(node, scope)
                    return built_ins.call(self, node, scope)
                case syntax.Unary(operator="not"):
                    return not self.truth(node.operand, scope)
                case syntax.Unary():
                    return checked(-self.number(node.operand, scope), node.span)
                case syntax.Logic():
                    return self._logic(node, scope)
                case syntax.Conditional():
                    taken, *others = self.branches(node, scope)
                    for other in others:
                        self.lookup.skim(other, scope)
                    return self.value(taken, scope, expect)
                case syntax.Range():
                    numbers = range(self.number(node.low, scope), self.number(node.high, scope) + 1)
                    if scope.trial and len(numbers) > limits.FOLDED_RANGE:
                        raise Problem
                    return numbers
                case syntax.List():
                    return uniform([self.constant(item, scope, expect) for item in node.items], node.span)
                case syntax.Comprehension():
                    if node.by:
                        raise Problem.at(node.by.span, "E404", "`by` has no meaning here", "Use `best` or `sorted`.")
                    return uniform([self.constant(node.item, each) for each in self._scopes(node, scope)], node.span)
        finally:
            self._depth -= 1

    def _arithmetic(self, node: syntax.Arithmetic, scope: Scope) -> Value:
        first = self.value(node.operands[0], scope)
        if isinstance(first, Amounts):
            raise _in_play_only(node.span)
        is_list = isinstance(first, tuple | range) or kind_of(first) is self.model.board
        if is_list and node.operators[0].text in "+-" and not scope.folding:
            return self._joined(self.as_items(first, node.operands[0].span, scope), node, scope)
        result = as_number(first, node.operands[0].span)
        for sign, operand in zip(node.operators, node.operands[1:], strict=True):
            number = self.number(operand, scope)
            if number == 0 and sign.text in "/%":
                raise Problem.at(operand.span, "E408", "this divides by zero", "Divide by a number that is never 0.")
            result = checked(_ARITHMETIC[sign.text](result, number), node.span)
        return result

    def _amounts(self, node: syntax.Amounts, scope: Scope) -> Amounts:
        for name in node.names:
            self.names.members(name.text)
        kind = kind_of_amounts(self.model, node.names)
        members = self.names.all_of(kind, node.span)
        self.spend(len(members), node.span, scope)
        given = {name.text: self.number(value, scope) for name, value in zip(node.names, node.values, strict=True)}
        return Amounts(kind, (given.get(member.name, 0) for member in members))

    def _joined(self, first: Items, node: syntax.Arithmetic, scope: Scope) -> Items:
        self.spend(len(first), node.span, scope)
        items: list[Constant] = list(first)
        for sign, operand in zip(node.operators, node.operands[1:], strict=True):
            other = self.items(operand, scope, kind_of(items[0]) if items else None)
            if isinstance(other, Amounts):
                raise _in_play_only(node.span)
            self.spend(len(other) * (len(items) + 1 if sign.text == "-" else 1), operand.span, scope)
            uniform([*items[:1], *other], operand.span)
            for item in other:
                if sign.text == "+":
                    items.append(item)
                elif item in items:
                    items.remove(item)
        return tuple(items)

    def _logic(self, node: syntax.Logic, scope: Scope) -> bool:
        decisive = node.operator == "or"
        decided = False
        for operand in node.operands:
            if decided:
                self.lookup.skim(operand, scope)
            else:
                decided = self.truth(operand, scope) == decisive
        return decided == decisive

    def _comparison(self, node: syntax.Comparison, scope: Scope) -> bool:
        holds = True
        left = self.value(node.operands[0], scope)
        for sign, before, operand in zip(node.operators, node.operands, node.operands[1:], strict=False):
            if not holds:
                self.lookup.skim(operand, scope)
                continue
            right = self.value(operand, scope, kind_of(left))
            if sign.text in _ORDER:
                rank = as_number if scope.folding else as_rank
                holds = _ORDER[sign.text](rank(left, before.span), rank(right, operand.span))
            else:
                if isinstance(left, Amounts) or isinstance(right, Amounts):
                    raise _in_play_only(node.span)
                if isinstance(left, tuple | range):
                    if scope.folding:
                        raise Problem
                    left, right = (self._written_out(side, node.span, scope) for side in (left, right))
                among = (right,) if sign.text in ("==", "!=") else self.as_items(right, operand.span, scope)
                if among and not alike(left, among[0]):
                    message = f"this compares {describe(left)} with {describe(among[0])}"
                    raise Problem.at(sign.span, "E404", message, "Compare two values of the same type.")
                if isinstance(among, tuple):
                    self.spend(len(among), operand.span, scope)
                holds = (left in among) == (sign.text in ("==", "in")) if among else sign.text == "not in"
            left = right
        return holds

    def board(self, member: Member, span: Span) -> Board:
        self.names.run(self.names.kind_tasks.get(self.model.space))
        if member.name in self.model.broken:
            raise Problem
        if member.number > len(self.model.boards):
            raise not_yet(member.name, span)
        return self.model.boards[member.number - 1]

    def _index(self, node: syntax.Index, scope: Scope) -> Constant:
        owner = self.value(node.owner, scope)
        if isinstance(owner, Amounts):
            index = node.indices[-1]
            member = self.value(index, scope, owner.kind)
            if len(node.indices) > 1 or not isinstance(member, Member) or member.kind is not owner.kind:
                raise mismatch(index.span, f"one member of `{owner.kind.name}`", member)
            return owner[member.number - 1]
        at = [self.number(index, scope) for index in node.indices]
        if isinstance(owner, Member) and owner.kind is self.model.board:
            board = self.board(owner, node.owner.span)
            if len(at) == 2 and (at[0], at[1]) in board.cells:
                return Member(self.model.space, board.cells[at[0], at[1]])
            if len(at) == 2 and board.cells and not scope.folding:
                return None
            if len(at) == 1 and 0 <= at[0] - board.first_index < len(board.spaces):
                return Member(self.model.space, board.spaces[at[0] - board.first_index])
            hint = f"Its spaces are numbered {board.first_index} to {board.first_index + len(board.spaces) - 1}."
            if len(at) > 1:
                hint = "Give the `x` and `y` of a space on a grid or hex board."
            raise Problem.at(node.span, "E408", f"`{owner.name}` has no space at {at}", hint)
        items = self.as_items(owner, node.owner.span, scope)
        if len(at) != 1 or not 0 <= at[0] < len(items):
            message = f"this list of {len(items)} has no item at {at}"
            raise Problem.at(node.span, "E408", message, "Give one number. The first item is number 0.")
        return items[at[0]]

    def keyed(self, node: syntax.Comprehension, scope: Scope) -> list[tuple[tuple[int, ...], Constant]]:
        """Each item of a comprehension, after the values of its `by`."""
        keys = node.by.items if isinstance(node.by, syntax.List) else tuple(filter(None, [node.by]))
        return [
            (tuple(as_rank(self.value(key, each), key.span) for key in keys), self.constant(node.item, each))
            for each in self._scopes(node, scope)
        ]

    def _scopes(self, node: syntax.Comprehension, scope: Scope) -> list[Scope]:
        self.lookup.skim(node, scope)
        scopes = [scope]
        for clause in node.clauses:
            outer, scopes = scopes, []
            for each in outer:
                items = self.items(clause.source, each)
                self.spend(len(items) * (1 + len(each.variables)), clause.source.span, scope)
                for item in items:
                    inner = each.with_variables({clause.name.text: item})
                    if clause.where is None or self.truth(clause.where, inner):
                        scopes.append(inner)
        return scopes
