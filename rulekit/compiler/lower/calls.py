"""Calls of the designer's code: functions, attributes, phases and conditions.

Code of one expression is written in place. Other code becomes one IR function for each combination of argument types
that it is called with, so parameters need no declared type. `me` is the first parameter of every such function.
"""

from collections import ChainMap, Counter
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from rulekit.compiler.lower import convert, parameters, results, sequences
from rulekit.compiler.lower.context import MOST_CALLS, Collector, Context, Routine, Scope
from rulekit.compiler.lower.operands import Operand, lower_all, saved
from rulekit.compiler.lower.values import Binding, Items, Num, Stream, Value, Void, Zone, type_of
from rulekit.compiler.resolve.types import Type
from rulekit.compiler.secrets import hidden_branches
from rulekit.compiler.secrets.secrecy import NOBODY, Secrecy
from rulekit.diagnostics import Problem, Span, did_you_mean, listing
from rulekit.ir import statements as ir
from rulekit.ir import walk as ir_walk
from rulekit.ir.expressions import Const, Expr, Local
from rulekit.ir.types import Scalar
from rulekit.language import syntax, walk
from rulekit.model import resolve_type
from rulekit.model.data import Code, Function

_MOST_INLINED = 3
_MOST_COPIED, _SHORT = 30_000, 20  # in syntax nodes


@dataclass(frozen=True, eq=False)
class Source:
    """A piece of the designer's code, with its parameters."""

    key: Hashable
    name: str
    code: Code
    parameters: Sequence[str] = ()
    result: Scalar | None = None
    places: Sequence[Span] = ()
    phase: str | None = None
    # Adds further names to the scope, once the parameters are bound.
    prepare: Callable[[], None] | None = None
    # The types that parameters are declared with.
    types: Mapping[str, Scalar] = field(default_factory=dict)
    # Whether it is run for what it does, and so is a function of statements however short it is.
    acts: bool = False


@dataclass(frozen=True, eq=False)
class Callee:
    """Something that becomes an IR function. `write` lowers its body, with the parameters in scope."""

    key: Hashable
    name: str
    parameters: Sequence[str]
    write: Callable[[], None]
    source: Source | None = None
    # For one with no source: the type of its result, the locals that it changes, and its place if not the call's.
    result: Callable[[], Type] = lambda: None
    assigned: frozenset[str] = frozenset()
    span: Span | None = None


def arrange(node: syntax.Call, names: Sequence[str], required: int, hint: str) -> list[str]:
    """The parameter that each argument of a call is for, in the order written. `hint` says how it is called."""
    name = node.function.text
    if len(node.arguments) > len(names):
        raise Problem.at(node.arguments[len(names)].span, "E302", f"`{name}` is given too many values", hint)
    given = list(names[: len(node.arguments)])
    for label, _ in node.named:
        if label.text not in names:
            raise Problem.at(
                label.span, "E302", f"`{name}` takes no `{label.text}`", did_you_mean(label.text, names, hint)
            )
        if label.text in given:
            raise Problem.at(label.span, "E302", f"`{name}` is given `{label.text}` twice", hint)
        given.append(label.text)
    if absent := [parameter for parameter in names[:required] if parameter not in given]:
        raise Problem.at(node.function.span, "E302", f"`{name}` still needs {listing(absent)}", hint)
    return given


def argument_nodes(node: syntax.Call) -> list[syntax.Expression]:
    return [*node.arguments, *(value for _, value in node.named)]


def source_of(cx: Context, function: Function) -> Source:
    signature = function.signature
    if not signature:
        raise Problem
    names = [parameter.name.text for parameter in signature.parameters]
    places = [parameter.name.span for parameter in signature.parameters]
    result = resolve_type(signature.result, cx.model) if signature.result else None
    types = {one.name.text: resolve_type(one.type, cx.model) for one in signature.parameters if one.type}
    return Source(function, signature.name.text, function.code, names, result, places, types=types)


def as_declared(cx: Context, source: Source, arguments: Sequence[Operand]) -> list[Operand]:
    """The arguments, each held to the type that its parameter is declared with."""
    return [
        declared(cx, argument, name, source.types[name]) if name in source.types else argument
        for name, argument in zip(source.parameters, arguments, strict=True)
    ]


def checked_arguments(cx: Context, source: Source, node: syntax.Call) -> list[Operand]:
    return as_declared(cx, source, _arguments(cx, source, node))


def _arguments(cx: Context, source: Source, node: syntax.Call) -> list[Operand]:
    names = source.parameters
    given = arrange(node, names, len(names), f"It is called as `{node.function.text}({', '.join(names)})`.")
    by_name = dict(zip(given, lower_all(cx, argument_nodes(node), passing_on=False), strict=True))
    return [by_name[name] for name in names]


def declared(cx: Context, argument: Operand, name: str, type: Scalar) -> Operand:
    if isinstance(argument.value, Zone) and argument.value.kind is type:
        return argument
    found = convert.typed(cx, argument.value, type, argument.span)
    return replace(argument, value=replace(found, expr=convert.fitted(cx, found.expr, type, argument.span, name)))


def parameter(cx: Context, name: str, span: Span) -> Operand:
    """A parameter of the function being written, to pass on."""
    return lower_all(cx, [syntax.Name(span, name)], passing_on=False)[0]


def call_span(node: syntax.Expression) -> Span:
    """The place by which a call, or the reading of an attribute, knows that its value is not wanted."""
    return node.name.span if isinstance(node, syntax.Attribute) else node.span


def _lone_expression(code: Code) -> syntax.Expression | None:
    only = code.body[0] if len(code.body) == 1 else None
    return only.value if isinstance(only, syntax.Evaluate | syntax.Return) else None


def evaluate(cx: Context, code: Code, name: str) -> Value:
    """The value of a condition, a rank or the like."""
    return run(cx, Source(code, name, code), [], code.span)


def run(cx: Context, source: Source, arguments: list[Operand], span: Span, into: Collector | None = None) -> Value:
    code = source.code
    lone = None if source.acts else _lone_expression(code)
    around = cx.scope.inlining
    if lone and not source.phase and source.key not in around and len(around) < _MOST_INLINED and _affordable(cx, lone):
        return _inline(cx, source, lone, arguments, span)

    def write() -> None:
        with cx.inside(_scope_of(cx, source, cx.scope)):
            if source.prepare:
                source.prepare()
            if lone and not source.phase:
                _return_lone(cx, code, lone, span)
            else:
                cx.block(code.body)
                if cx.routine.on_exit and not ir_walk.leaves(cx.code):
                    cx.routine.on_exit(False)

    return invoke(cx, Callee(source.key, source.name, source.parameters, write, source), arguments, span, into)


def _affordable(cx: Context, lone: syntax.Expression) -> bool:
    """Copies within copies multiply. So after many, only short code is still written in place, one level deep."""
    size: int = cx.once((_affordable, id(lone)), lambda: sum(1 for _ in walk(lone)))
    cx.copied += size
    return cx.copied <= _MOST_COPIED or (size <= _SHORT and not cx.scope.inlining)


def _return_lone(cx: Context, code: Code, lone: syntax.Expression, span: Span) -> None:
    with cx.watching() as secrecy:
        value = _lower_lone(cx, code, lone, span)
    if not isinstance(value, Void):
        results.give(cx, value, lone.span, secrecy)


def _lower_lone(cx: Context, code: Code, lone: syntax.Expression, span: Span) -> Value:
    cx.usage.reached.add(code.body[0].span)
    cx.cover(code.body[0].span)
    outer = cx.unused
    cx.unused = call_span(lone) if outer is span else None
    try:
        return cx.value(lone)
    finally:
        cx.unused = outer


def _scope_of(cx: Context, source: Source, scope: Scope) -> Scope:
    """The scope of a piece of code, given one that holds its parameters."""
    earlier = source.code.base

    def base(node: syntax.Call) -> Value:
        assert earlier
        replaced = replace(source, key=(source.key, "base"), code=earlier, phase=None)
        if argument_nodes(node):
            return run(cx, replaced, _arguments(cx, source, node), node.span)
        return run(cx, replaced, lower_all(cx, [syntax.Name(node.span, name) for name in source.parameters]), node.span)

    return replace(scope, code=source.code, base=base if earlier else None, loops=0)


def _inline(cx: Context, source: Source, lone: syntax.Expression, arguments: list[Operand], span: Span) -> Value:
    names: dict[str, Binding] = {}
    for place, (name, argument) in enumerate(zip(source.parameters, arguments, strict=True)):
        if not (isinstance(argument.value, Num) and isinstance(argument.value.expr, Const | Local)):
            argument = saved(cx, argument)
        names[name] = Binding(argument.value, source.places[place] if source.places else span, argument.secrecy)
    scope = replace(cx.scope, names=ChainMap(names), inlining=(*cx.scope.inlining, source.key))
    with cx.inside(_scope_of(cx, source, scope)):
        if source.prepare:
            source.prepare()
        value = _lower_lone(cx, source.code, lone, span)
    if source.result:
        return declared(cx, Operand(value, lone, Secrecy()), source.name, source.result).value
    return value


def invoke(cx: Context, callee: Callee, arguments: list[Operand], span: Span, into: Collector | None = None) -> Value:
    code = callee.source and callee.source.code
    outline = cx.resolved.outline(code) if code else None
    is_set, assigned = (outline.yields, outline.assigned) if outline else (False, callee.assigned)
    arguments = [saved(cx, found) if isinstance(found.value, Stream | Items) else found for found in arguments]
    arguments = [
        replace(found, value=sequences.copy(cx, found.value, found.span)) if isinstance(found.value, Stream) else found
        for found in arguments
    ]
    versions: Counter[Hashable] = cx.once(Callee, Counter)
    opened: list[Hashable] = cx.once(invoke, list)
    if is_set and not into and callee.key in opened:
        raise Problem.at(
            span, "E310", f"`{callee.name}` needs its own result here", "It can call itself only in `yield from`."
        )
    collector = (into or cx.once((Collector, callee.key), lambda: results.new_collector(cx))) if is_set else None
    types = callee.source.types if callee.source else {}
    passed = [
        parameters.Passing((callee.key, name), name, types.get(name), name in assigned).prepare(
            cx, found, versions[callee.key], callee.key in opened
        )
        for name, found in zip(callee.parameters, arguments, strict=True)
    ]
    arguments, shapes = [found for found, _ in passed], tuple(shape for _, shape in passed)
    pure = cx.scope.pure or (("a function that yields", span) if is_set else None)
    trial = cx.scope.trial and not is_set
    key = (callee.key, shapes, bool(pure), trial, cx.routine.part, collector)
    routine: Routine | None = cx.made(key)
    if routine is None:
        if len(opened) > MOST_CALLS:
            hint = "Use a loop in place of a long chain of functions."
            raise Problem.at(
                span, "E533", f"calls are nested more than {MOST_CALLS} deep here, which is the limit", hint
            )
        versions[callee.key] += 1
        function = ir.Function([], code.span if code else callee.span or span)
        fresh = Routine(function, callee.name, cx.routine.part, assigned=assigned, collector=collector, trial=trial)
        _consult(cx, fresh, callee, arguments)
        routine = cx.once(key, lambda: fresh)
        opened.append(callee.key)
        try:
            _write(cx, routine, callee, shapes, [found.value for found in arguments], pure)
        finally:
            opened.pop()
    elif not routine.finished:
        routine.recursive = True
        between = cx.open_routines[cx.open_routines.index(routine) :]
        if any(other.collector is not collector for other in between if other.collector):
            raise Problem.at(
                span, "E310", f"`{callee.name}` needs its own result here", "Call it outside the function that yields."
            )
    return _enter(cx, routine, shapes, arguments, span, into)


def _consult(cx: Context, routine: Routine, callee: Callee, arguments: list[Operand]) -> None:
    """Lets a function ask the resolver for its types."""
    routine.foreseen = callee.result
    if source := callee.source:
        given = {name: type_of(cx.model, found.value) for name, found in zip(callee.parameters, arguments, strict=True)}
        routine.inferred = partial(cx.resolved.instance, source.code, given)
        routine.foreseen = lambda: instance.result if (instance := routine.inferred()) else None


def _enter(
    cx: Context,
    routine: Routine,
    shapes: Sequence[parameters.Shape],
    arguments: list[Operand],
    span: Span,
    into: Collector | None,
) -> Value:
    passed: list[Expr] = [cx.scope.me]
    routine.callers.follow(hidden_branches.way_here(cx).passed(cx.scope.me, routine.function.parameters[0]))
    boxes = iter(routine.inboxes)
    for shape, argument in zip(shapes, arguments, strict=True):
        value = argument.value
        if isinstance(value, Items):
            results.send(cx, value, next(boxes))
            passed.append(value.length)
        elif shape.form != "me":
            passed.append(value.instance if isinstance(value, Zone) else convert.scalar(value, argument.span).expr)
    if routine.acts or not (routine.finished or (cx.scope.pure and not cx.scope.trial)):
        cx.effects += 1
        cx.moves += 1
        cx.routine.acts = True
    if routine.secrecy.level is not None:
        mine = routine.secrecy.only(routine.function.parameters[0])
        cx.reading.rise(cx.scope.me if mine else NOBODY, routine.secrecy.shown)
    outer, cx.span = cx.span, span
    value = results.receive(cx, routine, passed, cx.unused is not span, span)
    cx.span = outer
    if routine.failed and isinstance(value, Void):
        raise Problem
    return results.take_collected(cx, routine.collector) if routine.collector and not into else value


def _write(
    cx: Context,
    routine: Routine,
    callee: Callee,
    shapes: Sequence[parameters.Shape],
    examples: list[Value],
    pure: tuple[str, Span] | None,
) -> None:
    function, source = routine.function, callee.source
    me = Local(1, cx.model.player_count)
    function.parameters.append(me)
    routine.declared, routine.phase = (source.result, source.phase) if source else (None, None)
    failed, cx.reporter.failed = cx.reporter.failed, False
    try:
        with cx.writing(routine, me, pure), cx.reporter.recovering():
            routine.secrecy.follow(routine.exits)
            for place, (name, shape) in enumerate(zip(callee.parameters, shapes, strict=True)):
                span = source.places[place] if source and source.places else function.span
                parameters.bind(cx, syntax.Name(span, name), shape, examples[place])
            with cx.reporter.recovering():
                callee.write()
            _close(cx, routine)
    finally:
        routine.failed = cx.reporter.failed
        cx.reporter.failed |= failed


def _close(cx: Context, routine: Routine) -> None:
    """Checks that a function which gives a value does so on every way out."""
    if routine.result is None:
        if routine.guessed and not cx.reporter.failed:
            message = f"`{routine.name}` calls itself for a value, but no `return` shows what it gives"
            hint = f"Return a plain value in some case, or declare one, as in `{routine.name}(...) -> bool`."
            raise Problem.at(routine.function.span, "E310", message, hint)
    elif routine.bare_return:
        hint = "Elsewhere this function gives a value, so give one here too."
        raise Problem.at(routine.bare_return, "E301", "this `return` has no value", hint)
    elif not ir_walk.leaves(routine.function.body):
        text = f"`{routine.name}` came to its end without a `return`"
        cx.add(cx.fault(routine.function.span, "E610", text, "Add a last `return` for the remaining cases."))
