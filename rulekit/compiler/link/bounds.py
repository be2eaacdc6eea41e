"""Finds the most rounds of a `while` that walks across a board: it steps through a table, and ends at `none`.

Such a loop needs no count of its steps, and the optimiser can write it out as it does a `ray`.
"""

from dataclasses import replace
from itertools import product
from math import prod

from rulekit.ir import statements as ir
from rulekit.ir import walk
from rulekit.ir.expressions import FALSE, Array, Const, Expr, Load, Local, Storage, bare

_MOST_CASES = 4_000
_DEEPEST = 12
Known = dict[Expr, Expr]


def bound_walks(functions: list[ir.Function]) -> None:
    def change(loop: ir.Statement) -> ir.Block:
        return [replace(loop, most=_most_rounds(loop)) if _is_open(loop) and isinstance(loop, ir.Loop) else loop]

    for function in functions:
        if any(map(_is_open, walk.statements(function.body))):
            function.body = walk.rewrite(function.body, change)


def _is_open(loop: ir.Statement) -> bool:
    return isinstance(loop, ir.Loop) and loop.most is None


def _most_rounds(loop: ir.Loop) -> int | None:
    every = list(walk.statements(loop.body))
    if ir.Continue in walk.jumps(loop.body) or any(isinstance(one, ir.Choose | ir.Chance) for one in every):
        return None
    changing = set(map(walk.assigned, every))
    for walker, onward in (_followed(loop.body, {}) or {}).items():
        parts = list(walk.parts(onward))
        given = [one for one in dict.fromkeys(parts) if isinstance(one, Local) and one is not walker]
        reads_state = any(isinstance(one, Load) and one.array.storage is not Storage.TABLE for one in parts)
        if walker.low or not any(one is walker for one in parts) or reads_state or not changing.isdisjoint(given):
            continue
        few = prod(one.high - one.low + 1 for one in (walker, *given)) <= _MOST_CASES
        if few and _followed(loop.body, {walker: FALSE}) is None and (steps := _longest(walker, onward, given)):
            return steps + 1
    return None


def _filled(value: Expr, known: Known) -> Expr:
    return walk.substitute(value, lambda part: known.get(part, bare(part)))


def _followed(block: ir.Block, known: Known) -> Known | None:
    """The locals at the end of a round, in terms of those at its start; or None if it surely leaves the loop."""
    for statement in block:
        if isinstance(statement, ir.Break | ir.Return | ir.Fail | ir.Stop):
            return None
        if isinstance(statement, ir.If) and isinstance(test := _filled(statement.condition, known), Const):
            if _followed(statement.then if test.value else statement.otherwise, known) is None:
                return None
        elif isinstance(statement, ir.Assign) and (value := _filled(statement.value, known)).depth < _DEEPEST:
            known[statement.target] = value
        else:
            for local in filter(None, map(walk.assigned, walk.statements([statement]))):
                known[local] = Array(Storage.BESIDE, 1, local.low, local.high)[0]  # may be anything
    return known


def _longest(walker: Expr, onward: Expr, given: list[Local]) -> int | None:
    """The most steps from any space to `none`, unless some go round in a circle."""
    most = 0
    for case in product(*(range(one.low, one.high + 1) for one in given)):
        own = _filled(onward, dict(zip(given, map(Const, case), strict=True)))
        steps = {0: 0}
        for space in range(1, walker.high + 1):
            way: dict[int, None] = {}
            while space not in steps:
                following = _filled(own, {walker: Const(space)})
                if space in way or not (isinstance(following, Const) and 0 <= following.value <= walker.high):
                    return None
                way[space], space = None, following.value
            steps.update((one, steps[space] + count) for count, one in enumerate(reversed(way), 1))
        most = max(most, *steps.values())
    return most
