"""A secret choice whose options each set one variable to a constant, such as cooperate or defect.

It is lowered as one assignment of a secret pick, which a guess can make afresh.
"""

from dataclasses import replace

from rulekit.compiler.lower import assignments
from rulekit.compiler.lower.context import Context
from rulekit.compiler.lower.values import Binding, Num, Redo
from rulekit.compiler.secrets.secrecy import Secrecy
from rulekit.diagnostics import Problem
from rulekit.ir.expressions import FALSE, Const, Expr, table
from rulekit.language import syntax


def _assignments(node: syntax.Choose) -> list[syntax.Assign]:
    bodies = [option.body for option in node.options if not (option.arguments or option.where)]
    return [body[0] for body in bodies if len(body) == 1 and isinstance(body[0], syntax.Assign)]


def constants(cx: Context, node: syntax.Choose) -> list[Num]:
    """The value that each option assigns, if the choice has this form. Otherwise nothing."""
    found = [one for one in _assignments(node) if one.operator == "=" and node.secretly]
    if len(found) < len(node.options) or len({one.target.span.text for one in found}) > 1:
        return []
    if not all(isinstance(one.value, syntax.Literal | syntax.Name) for one in found):
        return []
    try:
        with cx.capture(), cx.watching(passing_on=False):
            values = [cx.value(one.value) for one in found]
    except Problem:
        return []
    fixed = [value for value in values if isinstance(value, Num) and isinstance(value.expr, Const)]
    return fixed if len(fixed) == len(found) and len({value.type for value in fixed}) == 1 else []


def assign(cx: Context, node: syntax.Choose, picked: list[Expr], values: list[Num], secrecy: Secrecy) -> None:
    """`picked` says of each option whether it is the one."""
    numbers, odds = table(value.expr.low for value in values), table([1] * len(values))
    redo = Redo(cx.scope.me, lambda _: numbers[cx.random(odds, FALSE, odds.size, Const(odds.size))], cx.scope.loops)
    with cx.watching(passing_on=False) as known, cx.inside(cx.scope.child()), cx.reporter.recovering():
        known.follow(secrecy)
        index = cx.variable(0, 0, len(values) - 1)
        for place, option in enumerate(node.options):
            cx.usage.reached.add(option.body[0].span)
            with cx.when(picked[place]):
                cx.cover(option.span)
                cx.cover(option.body[0].span)
                cx.assign(index, place)
        first = _assignments(node)[0]
        name = syntax.Name(first.value.span, "the pick")
        cx.scope.names[name.text] = Binding(Num(numbers[index], values[0].type, redo), name.span, known)
        assignments.assign(cx, replace(first, value=name))
