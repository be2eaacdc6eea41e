"""Sums up a piece of code as a list of what it may do, each with the condition under which it does so.

Private locals are replaced by their values, and short loops and small functions are written out. After an effect of
the kinds FAIL, BREAK and OTHER nothing more is noted on that path, so later conditions are right only where none of
those came about.
"""

from dataclasses import dataclass
from enum import Enum, auto
from itertools import islice

from rulekit.backends.native.optimiser.scope import Whole, assigned, size
from rulekit.backends.native.optimiser.speculation import Unsuitable, truth
from rulekit.ir import statements as ir
from rulekit.ir import walk
from rulekit.ir.expressions import FALSE, TRUE, Binary, Const, Expr, Local, Storage, bare, select

_MOST_STEPS = 400
_MOST_PARTS = 400
_MOST_ROUNDS = 13
_LARGEST_CALLEE = 120
Values = dict[Local, Expr]


class Kind(Enum):
    OFFER = auto()  # offers the action `value`
    SET = auto()  # gives `target` the constant `value`
    COUNT = auto()  # adds 1 to `target`
    LIST = auto()  # writes past the end of a list, which matters only together with the COUNT that follows
    FAIL = auto()
    BREAK = auto()
    OTHER = auto()


@dataclass(frozen=True)
class Effect:
    kind: Kind
    condition: Expr
    target: Local | None = None
    value: Expr = FALSE


def effects(whole: Whole, block: ir.Block, private: set[Local]) -> list[Effect]:
    summary = _Summary(whole, private)
    summary.run(block, TRUE, {})
    return summary.effects


def _is_truth(value: Expr) -> bool:
    return value.low >= 0 and value.high <= 1


def _not_zero(value: Expr) -> Expr:
    value = bare(value)
    if isinstance(value, Binary) and value.op == "*":
        return _not_zero(value.left) & _not_zero(value.right)
    return truth(value)


def _small(value: Expr) -> Expr:
    if any(islice(walk.parts(value), _MOST_PARTS, None)):
        raise Unsuitable
    return value


class _Summary:
    def __init__(self, whole: Whole, private: set[Local]) -> None:
        self.whole, self.private = whole, private
        self.effects: list[Effect] = []
        self._steps = 0
        self._calling: list[ir.Function] = []

    def note(self, kind: Kind, condition: Expr, target: Local | None = None, value: Expr = FALSE) -> bool:
        """Says whether the path goes on."""
        if condition.high:
            self.effects.append(Effect(kind, _small(condition), target, value))
        return kind in (Kind.OFFER, Kind.SET, Kind.COUNT)

    def run(self, block: ir.Block, path: Expr, values: Values) -> bool:
        """Says whether the path goes on after the block."""
        for place, statement in enumerate(block):
            self._steps += 1
            if self._steps > _MOST_STEPS:
                raise Unsuitable
            if _is_tentative(statement, block[place + 1 : place + 2]):
                self.note(Kind.LIST, path)
            elif not self._step(statement, path, values):
                return False
        return True

    def _step(self, statement: ir.Statement, path: Expr, values: Values) -> bool:
        def now(value: Expr) -> Expr:
            return _small(
                walk.substitute(value, lambda part: values.get(part, part) if isinstance(part, Local) else part)
            )

        match statement:
            case ir.Assign(target=target) if target in self.private:
                values[target] = now(statement.value)
                return True
            case ir.Assign():
                return self._assign(statement.target, bare(now(statement.value)), path)
            case ir.Offer():
                return self.note(Kind.OFFER, path & now(statement.condition), None, now(statement.action))
            case ir.If():
                return self._branch(statement, truth(now(statement.condition)), path, values)
            case ir.For():
                return self._loop(statement, now(statement.start), now(statement.stop), path, values)
            case ir.Call():
                return self._call(statement, list(map(now, statement.arguments)), path, values)
            case ir.Fail():
                return self.note(Kind.FAIL, path)
            case ir.Break():
                return self.note(Kind.BREAK, path)
        return self.note(Kind.OTHER, path)

    def _assign(self, target: Local, value: Expr, path: Expr) -> bool:
        if isinstance(value, Const):
            return self.note(Kind.SET, path, target, value)
        if isinstance(value, Binary) and bare(value.left) is target and value.op in ("or", "|", "+"):
            if not _is_truth(value.right) or (value.op != "+" and not _is_truth(target)):
                self.note(Kind.OTHER, path & _not_zero(value.right))
                return True
            return self.note(Kind.COUNT if value.op == "+" else Kind.SET, path & value.right, target, TRUE)
        return self.note(Kind.OTHER, path)

    def _branch(self, branch: ir.If, condition: Expr, path: Expr, values: Values) -> bool:
        if isinstance(condition, Const):
            return self.run(branch.then if condition.value else branch.otherwise, path, values)
        one, other = dict(values), dict(values)
        first, second = (
            self.run(branch.then, path & condition, one),
            self.run(branch.otherwise, path & ~condition, other),
        )
        if first and second:
            # A private local that one arm alone assigns is not read after the other.
            values.update(one | other)
            values.update({local: _merged(condition, one[local], other[local]) for local in one if local in other})
        else:
            values.update(one if first else other)
        return first or second

    def _loop(self, loop: ir.For, start: Expr, stop: Expr, path: Expr, values: Values) -> bool:
        short = isinstance(start, Const) and isinstance(stop, Const) and stop.value - start.value <= _MOST_ROUNDS
        if not short or any(isinstance(found, ir.Break | ir.Continue) for found in walk.statements(loop.body)):
            self.note(Kind.OTHER, path & (start < stop))
            return True
        return all(self._round(loop, index, path, values) for index in range(start.low, stop.low))

    def _round(self, loop: ir.For, index: int, path: Expr, values: Values) -> bool:
        values[loop.counter] = Const(index)
        return self.run(loop.body, path, values)

    def _call(self, call: ir.Call, arguments: list[Expr], path: Expr, values: Values) -> bool:
        callee, body = call.function, self.whole.bodies[call.function]
        if call.target not in self.private or callee in self._calling or size(body) > _LARGEST_CALLEE:
            return self.note(Kind.OTHER, path)
        assert call.target
        result = Local(call.target.low, call.target.high)
        own = dict(zip(callee.parameters, arguments, strict=True)) | {result: FALSE}
        # The callee may be the very function that is being summed up, with the same locals.
        outer, self.private = self.private, assigned(body) | own.keys()
        self._calling.append(callee)
        goes_on = self.run(_without_returns(body, result), path, own)
        self._calling.pop()
        self.private = outer
        values[call.target] = own[result]
        return goes_on


def _merged(condition: Expr, one: Expr, other: Expr) -> Expr:
    """`one if condition else other`, as `and` or `or` where that is what the code spelt out."""
    if one is not other and _is_truth(one) and _is_truth(other):
        if other is condition or other.high == 0:
            return condition & one
        if (
            isinstance(condition, Binary)
            and condition.op == "=="
            and condition.left is other
            and not condition.right.high
        ):
            return other | one
    return select(condition, one, other)


def _is_tentative(statement: ir.Statement, following: ir.Block) -> bool:
    """Whether this writes past the end of a list, and so counts only if the next statement lengthens the list."""
    if not (isinstance(statement, ir.Store) and statement.array.storage is Storage.LOCAL and following):
        return False
    length, step = statement.array.length, following[0]
    return (
        statement.index is length
        and isinstance(step, ir.Assign)
        and step.target is length
        and isinstance(step.value, Binary)
        and (step.value.op, step.value.left) == ("+", length)
        and _is_truth(step.value.right)
    )


def _without_returns(block: ir.Block, result: Local) -> ir.Block:
    """A function's body, assigning to `result` in place of returning. A return inside a loop stays."""
    for place, statement in enumerate(block):
        if isinstance(statement, ir.Return):
            return [*block[:place], ir.Assign(result, statement.value)]
        if isinstance(statement, ir.If) and any(isinstance(one, ir.Return) for one in walk.statements([statement])):
            if not (walk.leaves(statement.then) or walk.leaves(statement.otherwise)) and size(block[place + 1 :]) > 20:
                raise Unsuitable
            then, otherwise = (_without_returns(arm + block[place + 1 :], result) for arm in walk.blocks(statement))
            return [*block[:place], ir.If(statement.condition, then, otherwise)]
    return block
