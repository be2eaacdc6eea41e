"""Loops that test something in every round: over a hand, a board, or the neighbours of a space.

A loop that only looks for something, or counts, becomes a few operations on a bit set. Any other visits only the rounds
in which it has something to do.
"""

from dataclasses import replace

from rulekit.backends.native.optimiser import bits
from rulekit.backends.native.optimiser.effects import Effect, Kind, effects
from rulekit.backends.native.optimiser.masks import Masks
from rulekit.backends.native.optimiser.scope import Scope, size
from rulekit.backends.native.optimiser.speculation import Unsuitable
from rulekit.ir import statements as ir
from rulekit.ir import walk
from rulekit.ir.expressions import FALSE, Binary, Const, Expr, Local, select, within

_LARGEST_BODY = 2_000
_MOST_PARTS = 4
# A shorter loop is quick as it is, unless it has a branch that is hard to predict.
_FEWEST_SKIPPED = 10
_SURPRISING = 0.15


def with_bit_sets(scope: Scope, loop: ir.Statement) -> ir.Block | None:
    if not isinstance(loop, ir.For) or size(loop.body) > _LARGEST_BODY:
        return None
    found = effects(scope.whole, loop.body, scope.private(loop.body))
    code: ir.Block = []
    for part in _parts(loop):
        try:
            code += _reduced(scope, part, found)
        except Unsuitable:
            code += _sparse(scope, part, found)
    return code


def _parts(loop: ir.For) -> list[ir.For]:
    """A loop with too many rounds for one set as a few shorter ones, if nothing breaks out of it."""
    first, stop = loop.start.low, loop.stop.high
    count = -((first - stop) // bits.MOST_BITS)
    if not (isinstance(loop.start, Const) and isinstance(loop.stop, Const) and 1 < count <= _MOST_PARTS):
        return [loop]
    if size(loop.body) > 100 or any(isinstance(found, ir.Break) for found in walk.statements(loop.body)):
        return [loop]
    ends = [Const(first + (stop - first) * part // count) for part in range(count + 1)]
    return [replace(loop, start=ends[part], stop=ends[part + 1]) for part in range(count)]


def union(masks: Masks, found: list[Effect]) -> Expr:
    """The rounds in which any of some effects may come about."""
    terms = [_terms(one.condition) for one in found]
    rounds: Expr = FALSE
    for place, one in enumerate(found):
        # An effect that needs all that another needs adds no round.
        if not any(other < terms[place] for other in terms) and terms[place] not in terms[:place]:
            rounds = bits.either(rounds, masks.of(one.condition), masks.width)
    return rounds


def _terms(condition: Expr) -> set[Expr]:
    if isinstance(condition, Binary) and condition.op == "and":
        return _terms(condition.left) | _terms(condition.right)
    return {condition}


def _is_erratic(scope: Scope, loop: ir.For) -> bool:
    return any(isinstance(found, ir.If) and scope.profile.surprise(found) > _SURPRISING for found in loop.body)


def results_of(found: list[Effect]) -> list[Effect]:
    """What a loop does that only looks for something or counts, but for failing."""
    results = [one for one in found if one.kind is not Kind.FAIL]
    kinds = [one.kind for one in results]
    if kinds == [Kind.SET, Kind.BREAK] and results[0].condition is results[1].condition:
        return results[:1]
    if not set(kinds) <= {Kind.SET, Kind.COUNT} or len({one.target for one in results}) < len(results):
        raise Unsuitable
    return results


def result(effect: Effect, rounds: Expr) -> ir.Statement:
    """Does at once what a loop would have done in these rounds."""
    target = effect.target
    assert target
    if effect.kind is Kind.COUNT:
        return ir.Assign(target, target + bits.count(rounds))
    if effect.value.low == 1 and (target.low, target.high) == (0, 1):
        return ir.Assign(target, target | rounds.ne(0))
    return ir.Assign(target, select(rounds.ne(0), effect.value, target))


def _reduced(scope: Scope, loop: ir.For, found: list[Effect]) -> ir.Block:
    """No loop at all, unless it might fail: then the loop itself finds out how."""
    masks = Masks(scope, loop)
    code = [result(one, masks.of(one.condition)) for one in results_of(found)]
    failing = union(masks, [one for one in found if one.kind is Kind.FAIL])
    if not masks.exact or (masks.written_out and not _is_erratic(scope, loop)):
        raise Unsuitable
    return [ir.If(bits.expected(failing.ne(0), False), [loop], code)] if failing.high else code


def _sparse(scope: Scope, loop: ir.For, found: list[Effect]) -> ir.Block:
    masks = Masks(scope, loop)
    if scope.profile.rate(loop) < _FEWEST_SKIPPED and not _is_erratic(scope, loop):
        raise Unsuitable
    busy = union(masks, [one for one in found if one.kind is not Kind.LIST])
    if not masks.selective:
        raise Unsuitable
    rest, inner = Local(0, bits.full(masks.width)), scope.descend(loop)
    assert isinstance(inner, ir.For)
    head: ir.Block = [
        ir.If(rest.eq(0), [ir.Break()], []),
        ir.Assign(loop.counter, bits.lowest(rest) + loop.start),
        ir.Assign(rest, bits.both(rest, within(rest - 1, 0, rest.high), masks.width)),
    ]
    return [ir.Assign(rest, busy), ir.Loop(head + inner.body, loop.span)]
