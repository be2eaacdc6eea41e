"""The places at which the lowering asks whether abilities listen: a call, a phase, and the reading of an attribute."""

from collections.abc import Callable, Sequence

from rulekit.compiler.abilities import events
from rulekit.compiler.lower import attributes, calls
from rulekit.compiler.lower.context import Collector, Context
from rulekit.compiler.lower.operands import Operand
from rulekit.compiler.lower.values import Num, Value, Void, type_of
from rulekit.compiler.resolve.types import Type, general
from rulekit.compiler.secrets.secrecy import Secrecy
from rulekit.diagnostics import Problem, Span
from rulekit.ir.types import Kind
from rulekit.language import syntax
from rulekit.model.data import Attribute, Function, Trigger


def call(cx: Context, function: Function, node: syntax.Call, into: Collector | None = None) -> Value:
    """A call of one of the game's `functions`. With `into`, what it yields goes straight into that set."""
    source, span = calls.source_of(cx, function), node.span
    unused = cx.unused
    arguments = calls.checked_arguments(cx, source, node)
    abilities = events.abilities_for(cx, Trigger("function", source.name))
    if not abilities:
        return calls.run(cx, source, arguments, span, into)
    if cx.resolved.outline(source.code).yields:
        message = f"`{source.name}` yields values, so no ability can listen for it"
        raise Problem.at(abilities[0].attribute.span or span, "E416", message, "Listen for a function that calls it.")

    def perform(given: list[Operand]) -> Value:
        return calls.run(cx, source, calls.as_declared(cx, source, given), span)

    def check(value: Value) -> Value:
        found = Operand(value, node, Secrecy())
        return calls.declared(cx, found, source.name, source.result).value if source.result else value

    def result() -> Type:
        instance = cx.resolved.instance(source.code, dict(zip(source.parameters, types, strict=True)))
        return general(source.result) if source.result else instance.result if instance else None

    types = [type_of(cx.model, argument.value) for argument in arguments]
    event = events.Event(function, source.name, source.parameters, abilities, perform, result, check)
    cx.unused = unused
    return events.run(cx, event, arguments, span)


def phase(cx: Context, trigger: Trigger, span: Span, perform: Callable[[], None]) -> None:
    """A phase, the whole turn, or setup."""
    abilities = events.abilities_for(cx, trigger)
    if not abilities:
        perform()
        return

    def whole(_: list[Operand]) -> Value:
        perform()
        return Void()

    with cx.reporter.recovering():
        cx.unused = span
        events.run(cx, events.Event((phase, span), trigger.name, (), abilities, whole, is_phase=True), [], span)


def attribute(cx: Context, own: Attribute, subject: Operand, span: Span, arguments: Sequence[Operand]) -> Value:
    abilities = events.abilities_for(cx, Trigger("attribute", own.name))
    if not abilities:
        return attributes.evaluate(cx, own, subject, span, arguments)
    assert isinstance(subject.value, Num) and isinstance(subject.value.type, Kind)
    kind, types = subject.value.type, tuple(type_of(cx.model, argument.value) for argument in arguments)
    event = events.Event(
        own,
        own.name,
        ["the member", *map(str, range(len(arguments)))],
        abilities,
        lambda given: attributes.evaluate(cx, own, given[0], span, given[1:]),
        lambda: cx.resolved.type_of_attribute(own, kind, types),
    )
    return events.run(cx, event, [subject, *arguments], span)
