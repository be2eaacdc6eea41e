"""`let`, and assignment to locals, variables and the items of lists."""

from dataclasses import replace

from rulekit.compiler.lower import amounts, convert, expressions, names, operators, sequences, variables
from rulekit.compiler.lower.context import Context
from rulekit.compiler.lower.layout import layout
from rulekit.compiler.lower.operands import Operand, lower_all, saved
from rulekit.compiler.lower.values import INT, Binding, Items, Num, Place, Stream, Value, Void, Zone, describe
from rulekit.compiler.secrets import determinization
from rulekit.compiler.secrets.secrecy import Secrecy
from rulekit.diagnostics import Problem, Span
from rulekit.ir import walk
from rulekit.ir.expressions import FALSE, Expr, Load, Local, bare, same
from rulekit.ir.types import Kind, bounds
from rulekit.language import syntax
from rulekit.model.state import as_a_variable


def let(cx: Context, node: syntax.Let) -> None:
    name = node.name
    if name.text in ("me", "self"):
        raise Problem.at(name.span, "E205", f"`{name.text}` cannot be redefined", "Pick another name.")
    if earlier := cx.scope.names.maps[0].get(name.text):
        hint = f"To change it, leave out `let`: `{name.text} = ...`."
        cx.reporter.report(name.span, "E205", f"`{name.text}` is defined twice", hint, ("first here", earlier.span))
    try:
        with cx.watching() as secrecy:
            define(cx, name, cx.value(node.value), secrecy, node.value.span)
    except Problem:
        cx.bind(name, None, Secrecy())
        raise


def define(cx: Context, name: syntax.Name, value: Value, secrecy: Secrecy, span: Span) -> None:
    """Binds a local name to the value as it is now."""
    if isinstance(value, Void | Place):
        raise convert.mismatch(span, "a value", value)
    if isinstance(value, Num | Items):
        value = replace(determinization.remembered(cx, value), place=None)
    if name.text not in cx.routine.assigned or isinstance(value, Zone):
        if isinstance(value, Num) and same(value.expr, cx.scope.me):
            cx.bind(name, value, secrecy)
        else:
            cx.bind(name, sequences.frozen(cx, value, span), secrecy)
        return
    secrecy, value = Secrecy(secrecy, cx.routine.exits), cx.foreseen(name, value)
    if isinstance(value, Items | Stream):
        cx.bind(name, sequences.growable(cx, value, span), secrecy, mutable=True)
    else:
        found = convert.scalar(value, span)
        local = cx.variable(found.expr, *(bounds(found.type) if found.type else (0, 32_767)))
        cx.bind(name, Num(local, found.type), secrecy, mutable=True)


def assign(cx: Context, node: syntax.Assign) -> None:
    target = node.target
    if isinstance(target, syntax.Name) and (binding := cx.scope.names.get(target.text)):
        _assign_local(cx, node, target, binding)
        return
    settable = ("next_player", "turn_order")
    if isinstance(target, syntax.Name) and target.text in settable and not expressions.place_named(cx, target):
        _assign_built_in(cx, node, target.text)
        return
    with cx.watching() as where:
        place = _place(cx, target.owner if isinstance(target, syntax.Index) else target)
        indices = lower_all(cx, target.indices) if isinstance(target, syntax.Index) else []
        while isinstance(place, Place) and indices and place.given < len(place.variable.per):
            index = indices.pop(0)
            place = variables.index(cx, place, index.value, index.span)
    # The right side may change what the place was worked out from.
    if isinstance(place, Place) and any(isinstance(part, Load) for part in walk.parts(place.instance)):
        place = replace(place, instance=cx.keep(place.instance))
    if len(indices) == 1 and (isinstance(place, Binding) or (isinstance(place, Place) and place.slots.shape == "list")):
        _assign_item(cx, node, place, indices[0])
    elif isinstance(place, Place) and not indices:
        _assign_variable(cx, node, place, where)
    else:
        hint = "Only variables from `state`, and locals from `let`, can change."
        if isinstance(target, syntax.Attribute):
            for kind, table in cx.model.attributes.items():
                if (fixed := table.get(target.name.text)) and fixed.span:
                    hint = f"It is an attribute, which is fixed. {as_a_variable(kind, fixed.name)}"
        raise Problem.at(target.span, "E303", f"`{convert.quote(target.span)}` cannot be changed", hint)


def _place(cx: Context, node: syntax.Expression) -> Value | Binding:
    if isinstance(node, syntax.Name):
        binding = cx.scope.names.get(node.text)
        if binding and binding.mutable and isinstance(binding.value, Items):
            return binding
        if place := expressions.place_named(cx, node):
            return place
    return expressions.target(cx, node)


def _new_value(cx: Context, node: syntax.Assign, old: Value | None) -> tuple[Value, Secrecy]:
    """What is assigned, and the secrecy of the right side. `old` is the present value, for `+=` and `-=`."""
    effects = cx.effects
    with cx.capture() as code:
        right = lower_all(cx, [node.value])[0]
    left = old and Operand(old, node.target, Secrecy())
    if left and cx.effects != effects:
        left = saved(cx, left)
    cx.code += code
    with cx.watching() as secrecy:
        secrecy.follow(right.secrecy)
        value = operators.combine(cx, node.operator[0], left, right, node.span) if left else right.value
        return sequences.copy(cx, value, node.span) if isinstance(
            value, Stream | Zone
        ) and left is None else value, secrecy


def _assign_variable(cx: Context, node: syntax.Assign, place: Place, where: Secrecy) -> None:
    cx.act(node.target.span, f"changing `{place.variable.name}`", undoable=True)
    if node.operator == "=":
        value, secrecy = _new_value(cx, node, None)
        variables.write(cx, place, value, node.value.span, Secrecy(where, secrecy))
        return
    old = variables.read(cx, place)
    if isinstance(old, Zone | Place):
        variables.write(cx, place, old, node.target.span, where)
    kept: Expr = FALSE
    if node.operator == "+=" and isinstance(old, Items) and not old.axis and _is_plain(node.value):
        kept, old = cx.keep(old.length), replace(old, length=FALSE)
    value, secrecy = _new_value(cx, node, old)
    variables.write(cx, place, value, node.span, Secrecy(where, secrecy), kept)
    determinization.record_change(cx, place, node.span, secrecy)


def _is_plain(node: syntax.Expression) -> bool:
    """Whether a value is a list of names, so that working it out surely changes nothing."""
    return isinstance(node, syntax.List) and all(isinstance(item, syntax.Name) for item in node.items)


def _assign_item(cx: Context, node: syntax.Assign, place: Place | Binding, index: Operand) -> None:
    items = variables.read(cx, place) if isinstance(place, Place) else place.value
    assert isinstance(items, Items)
    at = cx.keep(variables.list_index(cx, items.length, amounts.entry(cx, items, index), index.span))
    value, secrecy = _new_value(cx, node, None if node.operator == "=" else Num(items.at(at), items.type))
    secrecy = Secrecy(secrecy, index.secrecy, cx.control)
    if isinstance(place, Place):
        cx.act(node.target.span, f"changing `{place.variable.name}`", undoable=True)
        determinization.record_change(cx, place, node.span, secrecy)
        type, name = place.slots.type, place.variable.name
    else:
        place.secrecy.follow(secrecy)
        type, name = items.type or INT, convert.quote(node.target.span)
    found = convert.typed(cx, value, type, node.value.span)
    # What the right side did may have made the list shorter.
    at = variables.list_index(cx, items.length, Num(at, INT), index.span)
    cx.store(items.array, items.offset + at, convert.fitted(cx, found.expr, type, node.value.span, name))


def _assign_local(cx: Context, node: syntax.Assign, name: syntax.Name, binding: Binding) -> None:
    old = names.resolve(cx, name)
    if not binding.mutable:
        hint = f"Make a copy that can change: `let other = {name.text}`."
        what = "a zone" if isinstance(old, Zone) else "given by the game"
        raise Problem.at(name.span, "E303", f"`{name.text}` is {what}, and cannot be changed", hint)
    value, secrecy = _new_value(cx, node, None if node.operator == "=" else old)
    for source in (secrecy, cx.control):
        binding.secrecy.follow(source)
    held, span = binding.value, node.value.span
    if isinstance(held, Items):
        value = amounts.over(cx, held.axis, value, span) if held.axis else value
        if not held.axis and amounts.axis_of(value):
            raise convert.mismatch(span, "a list", value, "Start the local as amounts, such as `{wood: 0}`.")
        _refill(cx, name, binding, held, sequences.copy(cx, value, span))
        return
    assert isinstance(held, Num)
    if held.type:
        found = convert.typed(cx, value, held.type, span)
    else:
        found = convert.scalar(value, span)
        if isinstance(found.type, Kind):
            convert.settle(cx, replace(held, binding=binding), found.type)
        elif found.type:
            hint = f"Start it with a value of that type, as in `let {name.text} = 0`."
            raise Problem.at(span, "E301", f"`{name.text}` starts as `none`, so it cannot be {describe(found)}", hint)
    local = bare(held.expr)
    assert isinstance(local, Local)
    cx.assign(local, found.expr)


def _refill(cx: Context, name: syntax.Name, binding: Binding, held: Items, new: Items) -> None:
    if held.type is None and new.type:
        held = binding.value = Items(held.array, held.offset, held.length, new.type, *bounds(new.type))
        cx.label(name.text, held, binding.secrecy)
    text = f"`{name.text}` would hold {{}} values, but has room for {held.capacity}"
    hint = "Keep a longer list in `state`, with a `max`."
    length = cx.fit(new.length, 0, held.capacity, name.span, "E609", text, hint)
    assert isinstance(held.length, Local)
    cx.assign(held.length, length)
    if new.capacity and held.type:
        with cx.count(0, length) as index:
            cx.store(held.array, index, convert.typed(cx, Num(new.at(index), new.type), held.type, name.span).expr)


def _assign_built_in(cx: Context, node: syntax.Assign, name: str) -> None:
    cx.act(node.target.span, f"changing `{name}`", undoable=True)
    value, _ = _new_value(cx, node, None if node.operator == "=" else cx.value(node.target))
    span = node.value.span
    if name == "next_player":
        if cx.model.flow:
            hint = "In a game with a `flow`, the flow says who is next. Keep the player in a variable of your own."
            raise Problem.at(node.target.span, "E305", "setting `next_player` has no effect in this game", hint)
        cx.store(layout(cx).forced.values, 0, convert.typed(cx, value, cx.model.player, span).expr)
        return
    order = cx.simple(convert.typed(cx, value, INT, span).expr)
    wrong = order.ne(1) & order.ne(-1)
    cx.fail_if(wrong, span, "E601", "`turn_order` would be {}", "It is 1 or -1.", Num(order, INT))
    cx.store(layout(cx).order.values, 0, order)
