"""Ways to visit and rewrite the IR, for passes that care about few of its nodes."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from typing import Any

from rulekit.ir import statements as ir
from rulekit.ir.expressions import Array, Binary, Const, Expr, Load, Local, Select, Within, binary, select, within

_EXPRESSIONS: dict[type, tuple[str, ...]] = {
    ir.Assign: ("value",),
    ir.Store: ("index", "value"),
    ir.If: ("condition",),
    ir.For: ("start", "stop"),
    ir.Call: ("arguments",),
    ir.Return: ("value",),
    ir.Offer: ("action", "condition"),
    ir.Candidate: ("action",),
    ir.Choose: ("player",),
    ir.Chance: ("row", "total"),
    ir.Random: ("bound", "stream"),
    ir.Emit: ("values",),
    ir.Fail: ("values",),
    ir.Append: ("value", "condition"),
}
_BLOCKS: dict[type, tuple[str, ...]] = {
    ir.If: ("then", "otherwise"),
    ir.For: ("body",),
    ir.Loop: ("body",),
    ir.Choose: ("offers",),
    ir.Instrumentation: ("body",),
    ir.Candidate: ("body",),
    ir.Labelled: ("body",),
}


def changed(statement: ir.Statement, fields: Mapping[str, object]) -> ir.Statement:
    """`dataclasses.replace`, in a third of its time."""
    kind: Any = type(statement)
    return kind(*[fields[name] if name in fields else getattr(statement, name) for name in kind.__match_args__])  # type: ignore[no-any-return]


def blocks(statement: ir.Statement) -> list[ir.Block]:
    return [getattr(statement, name) for name in _BLOCKS.get(type(statement), ())]


def statements(block: ir.Block) -> Iterator[ir.Statement]:
    """Every statement in a block, however deep, outer ones first."""
    waiting = block[::-1]
    while waiting:
        statement = waiting.pop()
        yield statement
        if type(statement) in _BLOCKS:
            for name in _BLOCKS[type(statement)][::-1]:
                waiting += getattr(statement, name)[::-1]


def parts(*roots: Expr) -> Iterator[Expr]:
    """The expressions and all that they are made of."""
    waiting = list(roots)
    while waiting:
        value = waiting.pop()
        yield value
        if isinstance(value, Binary):
            waiting += (value.left, value.right)
        elif isinstance(value, Load):
            waiting.append(value.index)
        elif isinstance(value, Within):
            waiting.append(value.value)
        elif isinstance(value, Select):
            waiting += (value.condition, value.then, value.otherwise)


def shape(value: Expr) -> Hashable:
    """Equal for expressions that are written alike."""
    if isinstance(value, Binary):
        return value.op, shape(value.left), shape(value.right)
    if isinstance(value, Load):
        return value.array, shape(value.index)
    if isinstance(value, Select):
        return None, shape(value.condition), shape(value.then), shape(value.otherwise)
    return shape(value.value) if isinstance(value, Within) else value.value if isinstance(value, Const) else value


def operands(statement: ir.Statement) -> list[Expr]:
    """The expressions of the statement itself, not those of its blocks."""
    found: list[Expr] = []
    for name in _EXPRESSIONS.get(type(statement), ()):
        value = getattr(statement, name)
        found += value if isinstance(value, tuple) else (value,)
    return found


def assigned(statement: ir.Statement) -> Local | None:
    target: Local | None = statement.counter if isinstance(statement, ir.For) else getattr(statement, "target", None)
    return target


def arrays(block: ir.Block) -> list[Array]:
    """The arrays that a block touches, each once, in a fixed order."""
    found: dict[Array, None] = {}
    for statement in statements(block):
        if isinstance(statement, (ir.Store, ir.Append, ir.Chance)):
            found[statement.weights if isinstance(statement, ir.Chance) else statement.array] = None
        found.update((part.array, None) for part in parts(*operands(statement)) if isinstance(part, Load))
    return list(found)


def called(block: ir.Block) -> list[ir.Function]:
    return list(dict.fromkeys(found.function for found in statements(block) if isinstance(found, ir.Call)))


def reachable(roots: Iterable[ir.Function]) -> list[ir.Function]:
    found = list(dict.fromkeys(roots))
    seen = set(found)
    for function in found:
        fresh = [callee for callee in called(function.body) if callee not in seen]
        seen.update(fresh)
        found.extend(fresh)
    return found


def holding(bodies: Iterable[tuple[ir.Function, ir.Block]], test: Callable[[ir.Statement], bool]) -> set[ir.Function]:
    """The functions that hold a certain statement, or call one that does."""
    callers: dict[ir.Function, list[ir.Function]] = {}
    waiting = []
    for function, body in bodies:
        for statement in statements(body):
            if test(statement):
                waiting.append(function)
            elif isinstance(statement, ir.Call):
                callers.setdefault(statement.function, []).append(function)
    found = set()
    while waiting:
        found.add(function := waiting.pop())
        waiting += callers.pop(function, [])
    return found


def leaves(block: ir.Block) -> bool:
    """Whether a block never runs off its end."""
    last = block[-1] if block else None
    if isinstance(last, ir.If):
        return leaves(last.then) and leaves(last.otherwise)
    return isinstance(last, (ir.Break, ir.Continue, ir.Exit, ir.Return, ir.Fail, ir.Stop))


def jumps(block: ir.Block) -> set[type]:
    """Which of `Break` and `Continue` the body of a loop has for that loop."""
    found: set[type] = {type(one) for one in block if isinstance(one, (ir.Break, ir.Continue))}
    return found.union(
        *(jumps(inner) for one in block if not isinstance(one, (ir.For, ir.Loop)) for inner in blocks(one))
    )


def with_blocks(statement: ir.Statement, change: Callable[[ir.Block], ir.Block]) -> ir.Statement:
    names = _BLOCKS.get(type(statement))
    return changed(statement, {name: change(getattr(statement, name)) for name in names}) if names else statement


def rewrite(block: ir.Block, change: Callable[[ir.Statement], ir.Block]) -> ir.Block:
    """A new block, with each statement replaced by what `change` makes of it, inner ones first."""
    result: ir.Block = []
    for statement in block:
        if type(statement) is ir.If:
            then, otherwise = rewrite(statement.then, change), rewrite(statement.otherwise, change)
            statement = ir.If(statement.condition, then, otherwise)
        elif type(statement) in _BLOCKS:
            statement = with_blocks(statement, lambda inner: rewrite(inner, change))
        result += change(statement)
    return result


def substitute(value: Expr, change: Callable[[Expr], Expr]) -> Expr:
    """An expression with `change` applied to each part, inner ones first, and folded again."""
    if isinstance(value, Binary):
        left, right = substitute(value.left, change), substitute(value.right, change)
        if left is not value.left or right is not value.right:
            value = binary(value.op, left, right)
    elif isinstance(value, Load):
        index = substitute(value.index, change)
        if index is not value.index:
            value = within(value.array[index], value.low, value.high)
    elif isinstance(value, Within):
        inner = substitute(value.value, change)
        if inner is not value.value:
            value = within(inner, value.low, value.high)
    elif isinstance(value, Select):
        value = select(*(substitute(part, change) for part in (value.condition, value.then, value.otherwise)))
    return change(value)


def with_operands(statement: ir.Statement, change: Callable[[Expr], Expr]) -> ir.Statement:
    fields: dict[str, object] = {}
    for name in _EXPRESSIONS.get(type(statement), ()):
        old = getattr(statement, name)
        new = tuple(map(change, old)) if isinstance(old, tuple) else change(old)
        if new is not old:
            fields[name] = new
    return changed(statement, fields) if fields else statement


def renamed(statement: ir.Statement, change: Callable[[Expr], Expr]) -> ir.Statement:
    """The statement with `change` applied once to each local and each entry of an array. Nothing is folded."""

    def inner(value: Expr) -> Expr:
        if type(value) is Binary:
            return Binary(value.op, inner(value.left), inner(value.right), value.low, value.high)
        if type(value) is Load:
            return change(Load(value.array, inner(value.index), value.low, value.high))
        if type(value) is Within:
            return Within(inner(value.value), value.low, value.high)
        if type(value) is Select:
            return Select(inner(value.condition), inner(value.then), inner(value.otherwise))
        return change(value)

    return with_operands(statement, inner)


def substitute_in(statement: ir.Statement, change: Callable[[Expr], Expr]) -> ir.Statement:
    """The statement with `substitute` applied to its own expressions."""
    return with_operands(statement, lambda value: substitute(value, change))
