"""Where each variable and zone lives in the position."""

from collections import Counter
from math import prod

from rulekit.compiler.lower.context import MOST_SLOTS, Context
from rulekit.diagnostics import Problem, Span
from rulekit.ir.expressions import Array, Storage, table
from rulekit.ir.program import Slots
from rulekit.ir.types import INT_MAX, Int, Kind, Scalar, bounds, domain
from rulekit.model.data import Deck, Variable

_UNUSED = table([0])


def too_many_slots(span: Span, what: str) -> Problem:
    message = f"with {what}, a position holds more than {MOST_SLOTS:,} numbers, which is the limit"
    return Problem.at(span, "E530", message, "Use fewer or smaller variables, lists and zones.")


class Layout:
    def __init__(self, cx: Context) -> None:
        model, written = cx.model, cx.survey.written
        self._cx = cx
        self._used = 0
        self.decks: dict[Kind, Deck] = {deck.kind: deck for deck in model.decks.values()}
        self.slots: dict[Variable, Slots] = {}
        # Piles that can hold cards which chance has yet to place.
        self.lazy = {pile for pile in model.variables if pile.is_declared_shuffled}
        for variable in model.variables:
            self._add(variable)
        self.out = self._supply(model.out, "out" in written)
        self.current = self._built_in("current_player", model.player, True)
        self.forced = self._built_in("next_player", model.player, "next_player" in written)
        self.order = self._built_in("turn_order", Int(-1, 1), "turn_order" in written, start=1)
        self.turn_count = self._built_in("turn_count", Int(0, INT_MAX), "turn_count" in cx.survey.names)
        self.winners = cx.array(Storage.POSITION, 1, 0, cx.everyone.value)
        payoff = model.end.payoff
        self.payoffs = None
        if payoff:
            self.payoffs = cx.array(Storage.POSITION, model.player_count, min(payoff.low, 0), max(payoff.high, 0))

    def _built_in(self, name: str, type: Scalar, changes: bool, start: int = 0) -> Slots:
        model = self._cx.model
        hidden = name != "current_player" and (None, name) in model.state
        return self._supply(Variable(name, model.span, "game", "value", type, start=[start]), changes and not hidden)

    def _supply(self, variable: Variable, changes: bool) -> Slots:
        """A built-in variable that no rule changes is a constant."""
        if changes:
            slots = self._allocate(variable)
        else:
            fixed = table(start for start in variable.start if isinstance(start, int))
            owner, type = variable.owner if isinstance(variable.owner, Kind) else None, variable.type
            slots = Slots(variable.name, owner, (), "value", type, "all", fixed, 0, _UNUSED, _UNUSED, _UNUSED, False)
        self.slots[variable] = slots
        return slots

    def _add(self, variable: Variable) -> None:
        try:
            self.slots[variable] = self._allocate(variable)
        except Problem as problem:
            assert problem.diagnostic
            if not self._cx.model.damaged:
                self._cx.reporter.add(problem.diagnostic)
            self._cx.model.damaged = True

    def _allocate(self, variable: Variable) -> Slots:
        owner = variable.owner if isinstance(variable.owner, Kind) else None
        axes = (*([owner] if owner else []), *variable.per)
        copies = prod(len(domain(axis)) for axis in variable.per)
        count, shape, capacity = copies * len(variable.start), variable.shape, variable.capacity
        low, high = bounds(variable.type)
        high = len(domain(variable.type)) if shape in ("hand", "pile") else high
        self._used += count * {"value": 1, "list": capacity + 1, "hand": high + 1, "pile": capacity + high + 2}[shape]
        if self._used > MOST_SLOTS:
            raise too_many_slots(variable.span, f"`{variable.name}`")

        def array(low: int, high: int, values: list[int]) -> Array:
            return self._cx.array(Storage.POSITION, max(len(values), 1), low, high, values)

        starts = [start for start in variable.start for _ in range(copies)]
        starts = [variable.start_at.get(place, start) for place, start in enumerate(starts)]
        values = sizes = counts = loose = _UNUSED
        if shape == "value":
            values = array(low, high, [start for start in starts if isinstance(start, int)])
        else:
            lists = [start if isinstance(start, tuple) else () for start in starts]
            sizes = array(0, capacity, [len(items) for items in lists])
            unplaced = [items if shape == "hand" or (shape == "pile" and variable.shuffled) else () for items in lists]
            if shape != "hand":
                placed = [
                    () if bag else items[:: -1 if shape == "pile" else 1]
                    for items, bag in zip(lists, unplaced, strict=True)
                ]
                padded = [value for items in placed for value in (*items, *[0] * (capacity - len(items)))]
                values = array(min(low, 0), max(high, 0), padded)
            if shape != "list":
                assert isinstance(variable.type, Kind)
                most = max(self.decks[variable.type].counts.values(), default=0)
                counts = array(0, most, [bag[card] for bag in map(Counter, unplaced) for card in range(1, high + 1)])
            if shape == "pile":
                loose = array(0, capacity, [len(bag) for bag in unplaced])
        stored = values, capacity, sizes, counts, loose
        return Slots(
            variable.name, owner, axes, shape, variable.type, variable.visible, *stored, viewers=variable.viewers
        )


def layout(cx: Context) -> Layout:
    return cx.once(Layout, lambda: Layout(cx))
