"""Loops that test something in every round: over a hand, a board, or the neighbours of a space.

A loop that only looks for something, counts or adds up becomes a few operations on bit sets. Any other visits only the
rounds in which it has something to do.
"""

from collections.abc import Callable
from contextlib import suppress

from rulekit.backends.native.optimiser import bits
from rulekit.backends.native.optimiser.effects import Effect, Kind, Path, Summary
from rulekit.backends.native.optimiser.masks import Masks, Varies
from rulekit.backends.native.optimiser.scope import Scope
from rulekit.backends.native.optimiser.speculation import Unsuitable
from rulekit.backends.native.optimiser.usage import new_label, redirected, size
from rulekit.backends.native.optimiser.values import is_truth
from rulekit.ir import statements as ir
from rulekit.ir import walk
from rulekit.ir.expressions import FALSE, TRUE, Binary, Const, Expr, Local, Select, bare, binary, select, within

_MOST_PARTS = 6
# A shorter loop is quick as it is, unless it has a branch that is hard to predict.
_FEWEST_SKIPPED = 10
_SURPRISING = 0.15
_MOST_ADDED = 63
# Sets that take no more instructions than this are made even for a loop that the profile never got to.
_CHEAP = 16


def parts_of(summary: Summary) -> list[Masks]:
    """The rounds of a loop in a few parts, each of which fits a bit set."""
    loop = summary.loop
    rounds = loop.stop.high - loop.start.low
    fixed = isinstance(loop.start, Const) and isinstance(loop.stop, Const)
    if not 2 <= rounds <= bits.MOST_BITS * (_MOST_PARTS if fixed else 1):
        raise Unsuitable
    starts = range(0, rounds, bits.MOST_BITS)
    return [Masks(summary, loop.start + start, min(rounds - start, bits.MOST_BITS)) for start in starts]


def _in_parts(
    summary: Summary, write: Callable[[Masks], ir.Block], may_copy: bool = True
) -> tuple[list[Masks], ir.Block]:
    """The code for each part in turn: written out, or in a loop if there are many parts or they are large."""
    loop = summary.loop
    with suppress(Unsuitable):
        parts = parts_of(summary)
        short = 0 < summary.scope.profile.longest(loop) <= 16 < parts[0].width // 2
        if not short and (may_copy or len(parts) == 1):
            return parts, [statement for part in parts for statement in _after(part, write(part))]
    rounds = loop.stop.high - loop.start.low
    if not 2 <= rounds <= 2**20:
        raise Unsuitable
    width = 16 if 0 < summary.scope.profile.longest(loop) <= 16 else bits.MOST_BITS
    number = Local(0, (rounds - 1) // width)
    part = Masks(summary, number * width + loop.start, width)
    count = (binary("max", loop.stop - loop.start, 0) + (width - 1)) // width
    return [part], [ir.For(number, FALSE, count, _after(part, write(part)), loop.span)]


def _after(part: Masks, code: ir.Block) -> ir.Block:
    return [*part.code, *code]


def is_worth(scope: Scope, loop: ir.For, parts: list[Masks]) -> bool:
    cost = sum(part.cost for part in parts)
    return cost <= _CHEAP * len(parts) or cost < scope.profile.cost(loop)


def summed_up(scope: Scope, loop: ir.For, unroll: bool) -> Summary:
    if (loop, unroll) not in scope.summaries:
        scope.summaries[loop, unroll] = None
        scope.summaries[loop, unroll] = Summary(scope, loop, unroll)
    if not isinstance(summary := scope.summaries[loop, unroll], Summary):
        raise Unsuitable
    return summary


def exactly(scope: Scope, loop: ir.For) -> Summary:
    """The summary of a loop that does nothing but offer, fail, and change locals."""
    acting = (ir.Call, ir.Choose, ir.Chance, ir.Random)
    if any(isinstance(one, acting) for one in walk.statements(loop.body)):
        raise Unsuitable
    summary = summed_up(scope, loop, bool(scope.profile.runs(loop)))
    if any(one.kind is Kind.OTHER for one in summary.effects):
        raise Unsuitable
    return summary


def of_kind(summary: Summary, kind: Kind) -> list[Effect]:
    return [one for one in summary.effects if one.kind is kind]


def changes(summary: Summary) -> dict[Local, Expr]:
    """The carried locals that may have another value in the next round."""
    values = summary.onward.locals if summary.onward else {}
    return {local: values[local] for local in summary.carried if values.get(local, local) is not local}


def faults_found(summary: Summary, part: Masks) -> Expr:
    """The rounds that may fail. A check that is the same in all of them is taken to fail whichever gets to it."""
    paths = [one.path for one in of_kind(summary, Kind.FAIL)]
    steady = [tuple(term for term in path if not part.varies(part.here(term))) for path in paths]
    return part.any_of([own if own and own[-1] is path[-1] else path for path, own in zip(paths, steady, strict=True)])


def checked(summary: Summary, failing: Expr) -> ir.Block:
    """Where a round might fail, the loop itself runs first, to find out whether and how."""
    if not failing.high:
        return []
    copies = {local: Local(local.low, local.high) for local in summary.carried}
    loop = walk.rewrite([summary.loop], lambda found: [] if isinstance(found, ir.Offer) else [found])
    before = [ir.Assign(copy, local) for local, copy in copies.items()]
    after = [ir.Assign(local, copy) for local, copy in copies.items()]
    return [ir.If(bits.expected(failing.ne(0), False), [*before, *loop, *after], [])]


def with_long_reductions(scope: Scope, loop: ir.Statement) -> ir.Block | None:
    """Comes first, so that a loop around this one sees a plain value."""
    long = isinstance(loop, ir.For) and loop.stop.high - loop.start.low >= _FEWEST_SKIPPED
    return with_reductions(scope, loop) if long else None


def with_reductions(scope: Scope, loop: ir.Statement) -> ir.Block | None:
    if not isinstance(loop, ir.For) or scope.usage.of(loop).jumps or not scope.usage.of(loop).assigned:
        return None
    summary, done = exactly(scope, loop), new_label()
    if of_kind(summary, Kind.OFFER) or (summary.leaving and changes(summary)):
        return None
    found = summary.joined(summary.leaving.get(ir.Break, []))
    failing: list[Expr] = []

    def write(part: Masks) -> ir.Block:
        failing.append(faults_found(summary, part))
        if not found:
            return [ir.Assign(local, _total(part, local, value)) for local, value in changes(summary).items()]
        rounds = part.of(found.path)
        new = {local: found.locals[local] for local in summary.carried if found.locals[local] is not local}
        lane = part.keep(bits.lowest(rounds))
        values = {local: part.at(value, lane) for local, value in new.items()}
        if part.width < loop.stop.high - loop.start.low:
            return [ir.If(rounds.ne(0), [*map(ir.Assign, values, values.values()), ir.Exit(done)], [])]
        return [ir.Assign(local, _either(rounds.ne(0), value, local)) for local, value in values.items()]

    parts, code = _in_parts(summary, write)
    if not (all(part.exact for part in parts) and is_worth(scope, loop, parts)):
        return None
    if any(one.high for one in failing):
        if len(parts) > 1 or parts[0].width < loop.stop.high - loop.start.low:
            return None
        code[len(parts[0].code) : len(parts[0].code)] = checked(summary, failing[0])
    return [ir.Labelled(done, code)] if any(isinstance(one, ir.Exit) for one in walk.statements(code)) else code


def _either(condition: Expr, then: Expr, otherwise: Expr) -> Expr:
    return (
        otherwise | condition
        if then.low == 1 and is_truth(then) and is_truth(otherwise)
        else select(condition, then, otherwise)
    )


def contribution(summary: Summary, local: Local, value: Expr) -> tuple[str, Expr]:
    """What a round makes of a carried local, as `or`, `and` or `+` with a value that does not depend on the local."""
    values = summary.values
    if is_truth(local) and is_truth(value):
        if_not, if_so = (values.replaced(value, {local: truth}) for truth in (values.false, values.true))
        if if_so is values.true:
            return "or", if_not
        if if_not is values.false:
            return "and", if_so
    return "+", _added(summary, local, value)


def verdict(scope: Scope, loop: ir.For) -> tuple[Summary, Local, str, Expr]:
    """For a loop that only tests its rounds: the local that gathers the answers, how it does, and the test."""
    touched = scope.usage.of(loop)
    if len(touched.assigned) != 1 or touched.jumps or (summary := exactly(scope, loop)).effects:
        raise Unsuitable
    (target,) = summary.carried
    found, changed = summary.joined(summary.leaving.get(ir.Break, [])), changes(summary)
    if found and not changed and is_truth(target) and found.locals[target] is summary.values.true:
        return summary, target, "or", summary.all_of(found.path)
    if found or not changed:
        raise Unsuitable
    op, test = contribution(summary, target, changed[target])
    if not is_truth(test):
        raise Unsuitable
    return summary, target, op, test


def _added(summary: Summary, local: Local, value: Expr) -> Expr:
    values = summary.values
    if value is local:
        return values.false
    if type(value) is Select:
        return values.select(value.condition, *(_added(summary, local, arm) for arm in (value.then, value.otherwise)))
    if type(value) is Binary and value.op == "+":
        for one, other in (value.left, value.right), (value.right, value.left):
            with suppress(Unsuitable):
                return values.binary("+", _added(summary, local, one), other)
    raise Unsuitable


def _total(part: Masks, local: Local, value: Expr) -> Expr:
    op, own = contribution(part.summary, local, value)
    if op == "and":
        return local & part.of([part.values.negation(own)]).eq(0)
    return local | part.of([own]).ne(0) if op == "or" else local + _sum(part, (), own)


def _sum(part: Masks, path: Path, amount: Expr) -> Expr:
    """Over the rounds in which a path holds. Each binary digit of the amount has a set of its own."""
    values = part.values
    if is_truth(amount):
        return bits.count(part.of((*path, amount)))
    varies = part.varies(part.here(amount))
    if varies is Varies.NOT:
        return bits.count(part.of(path)) * part.steady(part.here(amount))
    if varies is Varies.BY_TABLES and 0 <= amount.low <= amount.high <= _MOST_ADDED:
        digits = range(amount.high.bit_length())
        return sum((_sum(part, path, values.of(amount.has_bit(digit))) * (1 << digit) for digit in digits), FALSE)
    if type(amount) is Select:
        unless = values.negation(amount.condition)
        return _sum(part, (*path, amount.condition), amount.then) + _sum(part, (*path, unless), amount.otherwise)
    if type(amount) is Binary and amount.op == "+":
        return _sum(part, path, amount.left) + _sum(part, path, amount.right)
    if type(amount) is Binary and amount.op == "*" and (is_truth(amount.left) or is_truth(amount.right)):
        factor, rest = (amount.left, amount.right) if is_truth(amount.left) else (amount.right, amount.left)
        return _sum(part, (*path, factor), rest)
    raise Unsuitable


def _each_bit(part: Masks, rounds: Expr, lane: Local, body: ir.Block) -> ir.Block:
    rest = Local(0, part.everything.value)
    head: ir.Block = [
        ir.If(rest.eq(0), [ir.Break()], []),
        ir.Assign(lane, bits.lowest(rest)),
        ir.Assign(rest, bits.without_lowest(rest)),
    ]
    return [ir.Assign(rest, rounds), ir.Loop(head + body, part.summary.loop.span, part.width)]


def offered(scope: Scope, loop: ir.For) -> Summary:
    """The summary of a loop that only offers."""
    summary = exactly(scope, loop)
    if summary.leaving or changes(summary) or not of_kind(summary, Kind.OFFER):
        raise Unsuitable
    return summary


def with_listed_sets(scope: Scope, loop: ir.Statement) -> ir.Block | None:
    """A loop that lists options finds them all at once, and then only has to write them down."""
    if not isinstance(loop, ir.For) or not any(isinstance(one, ir.Offer) for one in walk.statements(loop.body)):
        return None
    summary = offered(scope, loop)
    if not summary.nested and scope.profile.rate(loop) < _FEWEST_SKIPPED:
        return None

    def write(part: Masks) -> ir.Block:
        offers, lane = of_kind(summary, Kind.OFFER), Local(0, part.width - 1)
        failing, sets = faults_found(summary, part), [part.of(one.path) for one in offers]
        rounds: Expr = FALSE
        for one in sets:
            rounds = part.either(rounds, one)
        actions = [action_table(part, [one])(FALSE, lane) for one in offers]
        holds = [one.has_bit(lane) if len(sets) > 1 else TRUE for one in sets]
        return [*checked(summary, failing), *_each_bit(part, rounds, lane, list(map(ir.Offer, actions, holds)))]

    parts, code = _in_parts(summary, write)
    return code if all(part.exact for part in parts) and is_worth(scope, loop, parts) else None


def action_table(part: Masks, offers: list[Effect]) -> Callable[[Expr, Expr], Expr]:
    """The action of one of some offers, in one of the rounds."""
    case, found = part.columns(*(part.here(one.value or FALSE) for one in offers))
    numbers = [number for columns in zip(*found, strict=True) for column in columns for number in column]
    if numbers == list(range(numbers[0], numbers[0] + part.width)):
        return lambda _, lane: lane + numbers[0]
    table = part.summary.scope.whole.table(numbers)
    return lambda offer, lane: table[(case * len(offers) + offer) * part.width + lane]


def _merged(part: Masks, paths: list[Path]) -> list[Path]:
    """Paths as far as they can be told, with one in place of two that part at their last test."""
    told = [
        tuple(term for term in path if part.varies(part.here(term)) is not Varies.UNKNOWN or _is_logical(term))
        for path in paths
    ]
    for path in sorted(told, key=len, reverse=True):
        while path and (*path[:-1], part.values.negation(path[-1])) in told:
            told.append(path := path[:-1])
    return told


def _is_logical(value: Expr) -> bool:
    return type(value) is Select or (type(value) is Binary and (value.op in ("and", "or") or is_truth(value.left)))


def _busy(summary: Summary) -> list[Path]:
    """A round in which none of these holds has nothing to do."""
    paths = [one.path for one in summary.effects] + [way.path for ways in summary.leaving.values() for way in ways]
    if onward := summary.onward:
        paths += [(*onward.path, summary.change(value, local)) for local, value in changes(summary).items()]
    return paths


def with_single_rounds(scope: Scope, loop: ir.Statement) -> ir.Block | None:
    """A loop that looks for one value of its counter, as `count(c == card for c in hand)` does, goes straight there."""
    if not (isinstance(loop, ir.For) and all(isinstance(one, ir.Assign) for one in loop.body)):
        return None
    parts = (part for one in loop.body for part in walk.parts(*walk.operands(one)))
    if not any(type(part) is Binary and part.op == "==" and _other_side(part, loop.counter) for part in parts):
        return None
    summary = summed_up(scope, loop, False)
    needs = [[_other_side(term, loop.counter) for one in path for term in chain(one, "and")] for path in _busy(summary)]
    for wanted in needs[0] if needs else ():
        if type(wanted) is Local and wanted not in summary.unknown and all(wanted in own for own in needs):
            inside = (loop.start <= wanted) & (wanted < loop.stop)
            counter = within(wanted, loop.start.low, loop.stop.high - 1)
            return [ir.If(inside, [ir.Assign(loop.counter, counter), *loop.body], [])]
    return None


def _other_side(test: Expr, one: Local) -> Expr | None:
    """What a test wants a local to be equal to."""
    if type(test) is not Binary or test.op != "==":
        return None
    return test.right if bare(test.left) is one else test.left if bare(test.right) is one else None


def chain(value: Expr, op: str) -> list[Expr]:
    return chain(value.left, op) + chain(value.right, op) if isinstance(value, Binary) and value.op == op else [value]


def with_sparse_rounds(scope: Scope, loop: ir.Statement) -> ir.Block | None:
    if not isinstance(loop, ir.For):
        return None
    profile = scope.profile
    erratic = any(isinstance(one, ir.If) and profile.surprise(one) > _SURPRISING for one in loop.body)
    rounds = profile.rate(loop) if profile.runs(loop) else loop.stop.low - loop.start.high
    straight = all(not walk.blocks(one) or walk.leaves(walk.blocks(one)[0]) for one in loop.body)
    if rounds < _FEWEST_SKIPPED * (2 if straight and size(loop.body) < 8 else 1) and not erratic:
        return None
    summary, done = summed_up(scope, loop, False), new_label()
    paths = _busy(summary)
    body = redirected(scope.apply(loop.body), done, None)

    def write(part: Masks) -> ir.Block:
        lane = Local(0, part.width - 1)
        busy = part.any_of(_merged(part, paths))
        if not part.selective or busy is part.running or busy.low == part.everything.value:
            raise Unsuitable
        return _each_bit(part, busy, lane, [ir.Assign(loop.counter, lane + part.steady(part.first)), *body])

    parts, code = _in_parts(summary, write, may_copy=size(body) < 20)
    return [ir.Labelled(done, code)] if is_worth(scope, loop, parts) else None
