"""The built-in functions that a constant can call. Each gives what it gives in play, which a property test checks."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import combinations
from math import comb
from typing import TYPE_CHECKING

from rulekit.diagnostics import Problem
from rulekit.ir.types import Kind
from rulekit.language import syntax
from rulekit.model.data import Board, Constant, Member
from rulekit.model.values import Scope, Value, as_number, as_rank, as_truth, checked, mismatch

if TYPE_CHECKING:
    from rulekit.model.constants import Evaluator


@dataclass
class Call:
    evaluator: "Evaluator"
    node: syntax.Call
    scope: Scope
    arguments: list[syntax.Expression]

    def items(self) -> list[Constant]:
        items = self.evaluator.items(self.arguments[0], self.scope)
        self.evaluator.spend(len(items), self.node.span, self.scope)
        return list(items)

    def keyed(self, key: Callable[[Constant], int]) -> list[tuple[tuple[int, ...], Constant]]:
        """Each item after its `by`, or else after this key."""
        source = self.arguments[0]
        if isinstance(source, syntax.Comprehension) and source.by:
            return self.evaluator.keyed(source, self.scope)
        return [((key(item),), item) for item in self.items()]

    def number(self, place: int) -> int:
        return self.evaluator.number(self.arguments[place], self.scope)

    def member(self, place: int, kind: Kind, or_none: bool = False) -> int:
        found = self.evaluator.value(self.arguments[place], self.scope, kind)
        if isinstance(found, Member) and found.kind is kind:
            return found.number
        if found is None and or_none:
            return 0
        raise mismatch(self.arguments[place].span, f"a member of `{kind.name}`", found)

    def place(self, item: Constant) -> int:
        """Where an item stands when its list is sorted."""
        return item.number if isinstance(item, Member) else as_rank(item or 0, self.arguments[0].span)

    def empty(self) -> Problem:
        message = f"an empty list has no `{self.node.function.text}`"
        return Problem.at(self.node.span, "E408", message, "Give it at least one number.")


def _extreme(call: Call) -> Value:
    span = call.arguments[0].span
    several = [call.number(place) for place in range(len(call.arguments))] if call.arguments[1:] else None
    if not (numbers := several or [as_number(item, span) for item in call.items()]):
        raise call.empty()
    return min(numbers) if call.node.function.text == "min" else max(numbers)


def _truths(call: Call) -> list[bool]:
    return [as_truth(item, call.arguments[0].span) for item in call.items()]


def _sum(call: Call) -> Value:
    number = as_number if call.scope.folding else as_rank
    return checked(sum(number(item, call.arguments[0].span) for item in call.items()), call.node.span)


def _best(call: Call) -> Value:
    keyed = call.keyed(lambda item: as_rank(item, call.arguments[0].span))
    return max(keyed, key=lambda pair: pair[0])[1] if keyed else None


def _subsets(call: Call) -> Value:
    items = sorted(call.items(), key=call.place)
    size = call.evaluator.value(call.arguments[1], call.scope) if call.arguments[1:] else range(len(items) + 1)
    sizes = size if isinstance(size, range) else [as_number(size, call.arguments[1].span)]
    picks: set[tuple[Constant, ...]] = set()
    for count in (count for count in range(len(items) + 1) if count in sizes):
        call.evaluator.spend(comb(len(items), count), call.node.span, call.scope)
        picks.update(combinations(items, count))
    return tuple(sorted(picks, key=lambda pick: list(map(call.place, pick))))


def _board_of(call: Call, space: int) -> Board:
    model = call.evaluator.model
    board = model.attributes[model.space]["board"].values[space]
    assert isinstance(board, Member)
    return call.evaluator.board(board, call.node.span)


def _ahead(call: Call) -> Value:
    kind = call.evaluator.model.space
    space = call.member(0, kind)
    board = _board_of(call, space)
    place, count = space - board.spaces.start + call.number(1), len(board.spaces)
    return Member(kind, board.spaces[place % count if board.shape == "ring" else max(0, min(place, count - 1))])


def _onward(call: Call, or_none: bool) -> Iterator[Member]:
    model = call.evaluator.model
    start = here = call.member(0, model.space, or_none)
    steps = _board_of(call, start).steps.get(call.member(1, model.direction), {}) if start else {}
    while (here := steps.get(here, 0)) and (or_none or here != start):
        call.evaluator.spend(1, call.node.span, call.scope)
        yield Member(model.space, here)


# The parameters of each, as the reference writes them.
BUILT_INS: dict[str, tuple[str, Callable[[Call], Value]]] = {
    "min": ("items ...", _extreme),
    "max": ("items ...", _extreme),
    "abs": ("number", lambda call: checked(abs(call.number(0)), call.node.span)),
    "len": ("items", lambda call: checked(len(call.evaluator.items(call.arguments[0], call.scope)), call.node.span)),
    "sum": ("items", _sum),
    "any": ("items", lambda call: any(_truths(call))),
    "all": ("items", lambda call: all(_truths(call))),
    "count": ("items", lambda call: sum(item is not False for item in call.items())),
    "first": ("items", lambda call: next(iter(call.items()), None)),
    "best": ("items", _best),
    "sorted": ("items", lambda call: tuple(item for _, item in sorted(call.keyed(call.place), key=lambda one: one[0]))),
    "distinct": ("items", lambda call: tuple(dict.fromkeys(call.items()))),
    "subsets": ("items size=", _subsets),
    "ahead": ("space steps", _ahead),
    "step": ("space direction", lambda call: next(_onward(call, True), None)),
    "ray": ("space direction", lambda call: tuple(_onward(call, False))),
}

# Those that an attribute is folded through: see `Scope.folding`.
FOLDED = ("min", "max", "abs", "len", "sum", "any", "all")


def call(evaluator: "Evaluator", node: syntax.Call, scope: Scope) -> Value:
    name = node.function.text
    written, work = BUILT_INS[name]
    names = [parameter.rstrip("=") for parameter in written.split() if parameter != "..."]
    named = {label.text: value for label, value in node.named}
    arguments = [*node.arguments, *(named.pop(text) for text in names[len(node.arguments) :] if text in named)]
    fewest, most = sum(text in names for text in written.split()), len(arguments) if "..." in written else len(names)
    if named or not fewest <= len(arguments) <= most or (node.named and scope.folding):
        message = f"`{name}` is called as `{name}({', '.join(written.split())})`"
        raise Problem.at(node.span, "E404", message, "Change what stands in the brackets.")
    return work(Call(evaluator, node, scope, arguments))
