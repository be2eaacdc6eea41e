"""How a `before` ability answers: it cancels the event, or changes some of its parameters.

It leaves the answer in an array beside the position as it returns, and the event reads that at once.
"""

from collections.abc import Sequence

from rulekit.compiler.lower import assignments
from rulekit.compiler.lower.context import Context
from rulekit.compiler.lower.values import Binding, Num
from rulekit.compiler.secrets.secrecy import Secrecy
from rulekit.diagnostics import Problem, Span
from rulekit.ir.expressions import Array, Expr, Storage, within
from rulekit.ir.types import INT_MAX, INT_MIN, bounds
from rulekit.language import syntax
from rulekit.model.data import Code


def _box(cx: Context, places: int) -> Array:
    """Entry 0 says whether it is cancelled. Each parameter has two: whether it is changed, and to what."""
    box = cx.once(_box, lambda: cx.array(Storage.BESIDE, 1, INT_MIN, INT_MAX))
    box.size = max(box.size, 1 + 2 * places)
    return box


def changed_by(cx: Context, code: Code) -> list[int]:
    """The places of the parameters that an ability assigns to."""
    outline = cx.resolved.outline(code)
    assigned = {name.text for name in outline.free if name in outline.targets}
    return [place for place, one in enumerate(code.parameters) if one.name.text in assigned]


def can_cancel(cx: Context, code: Code) -> bool:
    return any(name.text == "cancel" for name in cx.resolved.outline(code).free)


def prepare(cx: Context, code: Code, places: int) -> None:
    """Makes the function being written answer on every way out. `places` is the number of the event's parameters."""
    if cx.scope.code is not code:
        if cx.scope.code and (changed_by(cx, cx.scope.code) or can_cancel(cx, cx.scope.code)):
            hint = "Copy that code into this ability, in place of `base()`."
            raise Problem.at(code.span, "E305", "`base()` cannot cancel the event or change its parameters", hint)
        return
    changed = {place: cx.scope.names[code.parameters[place].name.text] for place in changed_by(cx, code)}
    changed = {place: binding for place, binding in changed.items() if binding.value is not None}
    for place, binding in changed.items():
        if not isinstance(binding.value, Num):
            hint = "To put another in its place, call the function again with that, and then `cancel`."
            raise Problem.at(code.parameters[place].span, "E303", "an ability can change only a single value", hint)
        cx.routine.secrecy.follow(binding.secrecy)

    def answer(cancelled: bool) -> None:
        box = _box(cx, places)
        cx.store(box, 0, cancelled)
        for place in range(places):
            cx.store(box, 1 + 2 * place, place in changed)
        for place, binding in changed.items():
            assert isinstance(binding.value, Num)
            cx.store(box, 2 + 2 * place, binding.value.expr)

    cx.routine.on_exit = answer


def read(cx: Context, names: Sequence[str], changeable: set[int], secrecy: Secrecy, span: Span) -> Expr:
    """Takes the answer of the ability that has just run into the event's parameters. Gives whether it cancelled."""
    box = _box(cx, len(names))
    for place in sorted(changeable):
        held = cx.scope.names[names[place]].value
        if isinstance(held, Num):
            if not held.type:
                message = f"an ability changes `{names[place]}`, which is only `none` here"
                raise Problem.at(
                    span, "E301", message, f"Declare its kind in the function, as in `{names[place]} Player`."
                )
            with cx.when(box[1 + 2 * place].ne(0)), cx.inside(cx.scope.child()):
                new = Num(within(box[2 + 2 * place], *bounds(held.type)), held.type)
                cx.scope.names["the answer"] = Binding(new, span, secrecy)
                target, value = syntax.Name(span, names[place]), syntax.Name(span, "the answer")
                assignments.assign(cx, syntax.Assign(span, target, "=", value))
    return box[0].ne(0)
