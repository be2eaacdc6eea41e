"""An expression that was made safe never leaves an array or its own range, and keeps its value where it had one."""

import random
from itertools import product

import pytest

from rulekit.backends.native.optimiser.speculation import Unsuitable, safe
from rulekit.ir.expressions import (
    OPERATIONS,
    Array,
    Binary,
    Const,
    Load,
    Local,
    Select,
    Storage,
    Within,
    binary,
    select,
    within,
)

ARRAY = Array(Storage.POSITION, 4, -3, 9, [9, -3, 0, 2])
A, B = Local(-4, 6), Local(1, 5)


class Undefined(Exception):
    pass


def evaluate(value, given):
    match value:
        case Const():
            result = value.value
        case Local():
            return given[value]
        case Within():
            result = evaluate(value.value, given)
        case Load():
            index = evaluate(value.index, given)
            if not 0 <= index < value.array.size:
                raise Undefined
            result = value.array.values[index]
        case Select():
            condition, one, other = (evaluate(part, given) for part in (value.condition, value.then, value.otherwise))
            result = one if condition else other
        case Binary():
            left, right = evaluate(value.left, given), evaluate(value.right, given)
            if (value.op in ("/", "%") and right == 0) or (value.op == ">>" and not 0 <= right < 64):
                raise Undefined
            result = int(OPERATIONS[value.op](left, right))
    if not value.low <= result <= value.high:
        raise Undefined
    return result


def expression(rng, depth):
    """With claims about ranges that hold for only some values of the locals, as they do after a check."""
    if depth == 0:
        return rng.choice([A, B, Const(rng.randrange(-2, 5))])
    one, other = expression(rng, depth - 1), expression(rng, rng.randrange(depth))
    return rng.choice(
        [
            lambda: binary(rng.choice(["+", "-", "*", "<", "==", "min", "max"]), one, other),
            lambda: binary(rng.choice(["/", "%"]), one, within(other, 1, 9)),
            lambda: binary(">>", 77, within(one, 0, 5)),
            lambda: ARRAY[within(one, 0, 3)],
            lambda: select(one < other, one, other),
        ]
    )()


def test_safe_expressions_are_defined_everywhere_and_agree():
    rng, compared, rescued = random.Random(1), 0, 0
    for _ in range(400):
        value = expression(rng, 3)
        try:
            guarded = safe(value, {})
        except Unsuitable:
            continue
        for a, b in product(range(-4, 7), range(B.low, B.high + 1)):
            found = evaluate(guarded, {A: a, B: b})
            try:
                assert found == evaluate(value, {A: a, B: b})
                compared += 1
            except Undefined:
                rescued += 1
    assert min(compared, rescued) > 2000


def test_a_list_is_not_read_past_its_length():
    with pytest.raises(Unsuitable):
        safe(Array(Storage.LOCAL, 3, 0, 1, length=Local(0, 2))[1], {})
