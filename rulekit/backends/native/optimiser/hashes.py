"""A running hash, `h = (h * 31 + x) % m`, becomes a sum of products with one remainder at the end.

No round then has to wait for the division of the round before.
"""

from rulekit.backends.native.optimiser import loops
from rulekit.backends.native.optimiser.masks import Masks
from rulekit.backends.native.optimiser.scope import Scope
from rulekit.backends.native.optimiser.values import Values
from rulekit.ir import statements as ir
from rulekit.ir import walk
from rulekit.ir.expressions import FALSE, Binary, Const, Expr, Local

_FEWEST_ROUNDS, _MOST_ROUNDS = 8, 10_000


def with_summed_hashes(scope: Scope, loop: ir.Statement) -> ir.Block | None:
    if not (isinstance(loop, ir.For) and isinstance(loop.start, Const) and isinstance(loop.stop, Const)):
        return None
    rounds = loop.stop.value - loop.start.value
    parts = (part for one in loop.body for part in walk.parts(*walk.operands(one)))
    if not _FEWEST_ROUNDS <= rounds <= _MOST_ROUNDS or not any(type(one) is Binary and one.op == "%" for one in parts):
        return None
    summary = loops.exactly(scope, loop)
    changes = loops.changes(summary)
    if summary.effects or summary.leaving or len(changes) != 1:
        return None
    ((local, value),) = changes.items()
    if not (type(value) is Binary and value.op == "%" and type(value.right) is Const and value.right.value > 0):
        return None
    modulus, (factor, added) = value.right.value, _linear(summary.values, value.left, local)
    part, lane = Masks(summary, loop.start, rounds), Local(0, rounds - 1)
    weights = scope.whole.table(pow(factor, rounds - 1 - place, modulus) for place in range(rounds))
    term, first = part.at(added, lane) * weights[lane], local * pow(factor, rounds, modulus)
    total = Local(first.low + rounds * min(term.low, 0), first.high + rounds * max(term.high, 0))
    if max(-total.low, total.high) >= 2**62:
        return None
    adding = ir.For(lane, FALSE, Const(rounds), [*part.code, ir.Assign(total, total + term)], loop.span)
    return [ir.Assign(total, first), adding, ir.Assign(local, total % modulus)]


def _linear(values: Values, value: Expr, local: Local) -> tuple[int, Expr]:
    """A value as a multiple of a local, and the rest."""
    if value is local:
        return 1, values.false
    if type(value) is Binary and value.op == "+":
        (a, b), (c, d) = _linear(values, value.left, local), _linear(values, value.right, local)
        return a + c, values.binary("+", b, d)
    if type(value) is Binary and value.op == "*" and type(value.right) is Const:
        factor, rest = _linear(values, value.left, local)
        return factor * value.right.value, values.binary("*", rest, value.right)
    return 0, value
