"""Counts steps, so that no loop or call can run for ever."""

from dataclasses import replace
from math import inf
from typing import NamedTuple

from rulekit.compiler.link.passes import is_recursive
from rulekit.compiler.lower.context import Context
from rulekit.ir import lots, walk
from rulekit.ir import statements as ir
from rulekit.ir.expressions import FALSE, Operand, binary

MOST_STEPS = 1_000_000
# A loop or call that is sure to take fewer steps than this is counted by the loop around it.
_UNCOUNTED = 256
# A counted loop whose charge is less than this is charged for all its rounds at once, before it starts. The
# second limit is for one that may be left early, and so is charged too much.
_CHARGED_AT_ONCE, _CHARGED_IF_LEFT_EARLY = 32_768, 2_048
# Code that is counted so takes at most this many times the steps that it is charged.
_SLACK = 16
# A condition of an option that may take so many steps is tested only where random play needs it: see `ir.lots`.
_COSTLY = 1_000


def _is_charged_at_once(loop: ir.For, cost: "_Cost") -> bool:
    rounds = loop.stop.high - loop.start.low
    if rounds * (cost.most + 1) <= _UNCOUNTED or rounds * cost.charge > _CHARGED_AT_ONCE:
        return False
    exits = (found for found in walk.statements(loop.body) if isinstance(found, ir.Break | ir.Return))
    return rounds * cost.charge <= _CHARGED_IF_LEFT_EARLY or not any(exits)


class _Cost(NamedTuple):
    """The steps that code takes without counting them itself."""

    fewest: int = 0
    most: int = 0

    @property
    def charge(self) -> int:
        """A list is seldom full and a branch seldom the longest, so the worst case would refuse sound games."""
        return max(self.fewest, self.most // _SLACK) + 1


class StepCounter:
    """Instrumentation is not counted."""

    def __init__(self, cx: Context) -> None:
        self._cx, self._limit = cx, cx.model.step_limit or MOST_STEPS
        self._costs: dict[ir.Function, _Cost] = {}
        self._worst_of: dict[ir.Function, float] = {}

    def count(self, groups: list[list[ir.Function]]) -> None:
        for group in groups:
            recursive = is_recursive(group)
            self._worst_of.update((one, inf if recursive else self._worst(one.body)) for one in group)
            for function in group:
                body, cost = self._block(function.body)
                if recursive or cost.most > _UNCOUNTED:
                    body, cost = [*self._tick(cost.charge, function), *body], _Cost()
                function.body, self._costs[function] = body, cost

    def _worst(self, block: ir.Block) -> float:
        """The most steps that a block can take. A `while` counts as a short loop, which most are."""
        total = 0.0
        for one in block:
            inner = max(map(self._worst, walk.blocks(one)), default=0)
            if isinstance(one, ir.For):
                inner = max(one.stop.high - one.start.low, 1) * (inner + 1)
            elif isinstance(one, ir.Loop):
                inner = (one.most or _SLACK) * (inner + 1)
            elif isinstance(one, ir.Call):
                inner = self._worst_of.get(one.function, 0) + 1
            total += 0 if isinstance(one, ir.Instrumentation) else inner
        return total

    def _narrowed(self, statement: ir.Statement) -> ir.Block:
        if isinstance(statement, ir.Candidate) and self._worst(statement.body) >= _COSTLY:
            return lots.narrowed(statement, lambda block: self._worst(block) < _UNCOUNTED)
        return [statement]

    def _tick(self, steps: Operand, place: ir.Function | ir.For | ir.Loop) -> ir.Block:
        counter = self._cx.steps
        text = f"this has run for more than {self._limit:,} steps with no choice and no new turn, which is the limit"
        hint = "If it is an endless loop, check what should end it. If it is only long, raise `steps` under `limits`."
        fault = self._cx.fault(place.span, "E606", text, hint)
        # Other code gets some slack, so that an endless `while` is blamed and not the harmless loops inside it.
        limit = self._limit if isinstance(place, ir.Loop) and place.most is None else self._limit * 5 // 4
        total = counter[0] + binary("min", steps, limit + 1)
        return [ir.Store(counter, FALSE, total), ir.If(counter[0] > limit, [fault], [])]

    def _block(self, block: ir.Block) -> tuple[ir.Block, _Cost]:
        """The block with its ticks."""
        result: ir.Block = []
        fewest = most = 0
        for statement in block:
            match statement:
                case ir.If():
                    (then, one), (otherwise, other) = self._block(statement.then), self._block(statement.otherwise)
                    statement = ir.If(statement.condition, then, otherwise)
                    cost = _Cost(min(one.fewest, other.fewest), max(one.most, other.most))
                case ir.For() | ir.Loop():
                    statement, cost = self._loop(statement, result)
                case ir.Choose():
                    offers, cost = self._block(walk.rewrite(statement.offers, self._narrowed))
                    statement = replace(statement, offers=offers)
                case ir.Candidate():
                    body, cost = self._block(statement.body)
                    is_costly = self._worst(statement.body) >= _COSTLY and isinstance(body[-1], ir.Offer)
                    *before, statement = [replace(statement, body=body)] if is_costly else body
                    result += before
                case ir.Call():
                    cost = _Cost(*(steps + 1 for steps in self._costs.get(statement.function, _Cost())))
                case ir.Chance():
                    cost = _Cost(0, statement.width // 16)
                case _:
                    cost = _Cost()
            result.append(statement)
            fewest, most = fewest + cost.fewest, most + cost.most
        return result, _Cost(fewest, most)

    def _loop(self, loop: ir.For | ir.Loop, before: ir.Block) -> tuple[ir.Statement, _Cost]:
        body, cost = self._block(loop.body)
        most = loop.stop.high - loop.start.low if isinstance(loop, ir.For) else loop.most
        if isinstance(loop, ir.For) and _is_charged_at_once(loop, cost):
            before += self._tick(binary("max", loop.stop - loop.start, 0) * cost.charge, loop)
            most = 0
        elif most is None or (most > 1 and most * (cost.most + 1) > _UNCOUNTED):
            body, most = [*self._tick(cost.charge, loop), *body], 0
        sure = loop.stop.low - loop.start.high if isinstance(loop, ir.For) else 0
        rounds = max(min(sure, most), 0), max(most, 0)
        return replace(loop, body=body), _Cost(rounds[0] * (cost.fewest + 1), rounds[1] * (cost.most + 1))
