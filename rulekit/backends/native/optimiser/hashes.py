"""A running hash, `h = (h * 31 + x) % m`, becomes a sum of products with one remainder at the end.

No round then has to wait for the division of the round before. A sum over a board is not even worked out:
each store to the board keeps it up to date.
"""

from contextlib import suppress

from rulekit.backends.native.optimiser import bits, loops
from rulekit.backends.native.optimiser.masks import Masks
from rulekit.backends.native.optimiser.scope import Scope
from rulekit.backends.native.optimiser.speculation import Unsuitable
from rulekit.backends.native.optimiser.values import Values, is_calculated
from rulekit.ir import statements as ir
from rulekit.ir import walk
from rulekit.ir.expressions import FALSE, Binary, Const, Expr, Load, Local, Storage

_FEWEST_ROUNDS, _MOST_ROUNDS = 8, 10_000
_FEWEST_KEPT, _MOST_VALUES = 32, 16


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
    with suppress(Unsuitable):
        return [ir.Assign(local, (first + _kept(part, part.here(added), weights.values)) % modulus)]
    adding = ir.For(lane, FALSE, Const(rounds), [*part.code, ir.Assign(total, total + term)], loop.span)
    return [ir.Assign(total, first), adding, ir.Assign(local, total % modulus)]


def _kept(part: Masks, added: Expr, weights: list[int]) -> Expr:
    """The sum as one that the stores keep up to date, if round by round it reads just the entries of one array."""
    entries = {one for one in walk.parts(added) if type(one) is Load and not is_calculated(one)}
    if len(entries) != 1 or part.width < _FEWEST_KEPT:
        raise Unsuitable
    (entry,) = entries
    array, lanes = entry.array, range(part.width)
    numbers = range(array.high + 1)
    if array.storage is not Storage.POSITION or array.low < 0 or array.size != part.width or array.high >= _MOST_VALUES:
        raise Unsuitable
    if part.values.grid({part.lane: lanes}).column(entry.index) != list(lanes):
        raise Unsuitable
    column = part.values.grid({part.lane: lanes, entry: numbers}).column(added)
    terms = part.summary.scope.whole.table(one * weights[at // len(numbers)] for at, one in enumerate(column))
    return bits.kept_sum(array, terms)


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
