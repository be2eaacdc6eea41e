"""What abilities make of a call, a phase, a move of a card or the reading of an attribute.

Each becomes one function: the `before` abilities, then the event itself, its modifiers, and the `after` abilities.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass

from rulekit.compiler.abilities import answers, reactions
from rulekit.compiler.abilities.listeners import Listener, Listeners
from rulekit.compiler.lower import assignments, attributes, calls, results, sequences
from rulekit.compiler.lower.context import Context
from rulekit.compiler.lower.operands import Operand
from rulekit.compiler.lower.values import Binding, Items, Num, Value, Void
from rulekit.compiler.resolve.graphs import reachable
from rulekit.compiler.resolve.types import Type
from rulekit.compiler.secrets.secrecy import Secrecy
from rulekit.diagnostics import Problem, Span
from rulekit.ir import walk
from rulekit.ir.expressions import FALSE, Const, Expr
from rulekit.language import syntax
from rulekit.language.outline import outline, target_name
from rulekit.model.data import Ability, Code, Trigger

_VALUE = "the value"


@dataclass(frozen=True, eq=False)
class Event:
    key: Hashable
    name: str
    parameters: Sequence[str]
    abilities: Sequence[Ability]
    # Writes the event itself, given its arguments as the `before` abilities left them.
    perform: Callable[[list[Operand]], Value]
    result: Callable[[], Type] = lambda: None
    # Checks a value that modifiers have changed.
    check: Callable[[Value], Value] = lambda value: value
    # For a move: the arguments of the `after` abilities, and the entry of the card if it listened where it came from.
    moved: Callable[[Listeners, Value], tuple[list[Operand], Expr]] | None = None
    is_phase: bool = False

    def at(self, timing: str) -> list[Ability]:
        return [ability for ability in self.abilities if ability.timing == timing]


def abilities_for(cx: Context, trigger: Trigger) -> Sequence[Ability]:
    """Inside a modifier, what it modifies is read as it is written."""
    found = cx.model.abilities.get(trigger, ())
    owner = cx.resolved.piece(cx.scope.code).owner if found and cx.scope.code else None
    return () if any(one.timing == "modify" and one.attribute is owner for one in found) else found


def _codes(abilities: Sequence[Ability], timing: str) -> Iterator[Code]:
    for ability in abilities:
        if ability.timing == timing:
            yield from (code for code in ability.attribute.values.values() if isinstance(code, Code))


def can_be_cancelled(cx: Context, abilities: Sequence[Ability]) -> bool:
    return any(answers.can_cancel(cx, code) for code in _codes(abilities, "before"))


def changeable_by(cx: Context, abilities: Sequence[Ability]) -> set[int]:
    """The places of the parameters that some `before` ability assigns to."""
    codes = _codes(abilities, "before")
    return cx.once((changeable_by, *abilities), lambda: {at for code in codes for at in answers.changed_by(cx, code)})


def run(cx: Context, event: Event, arguments: list[Operand], span: Span) -> Value:
    unused = cx.unused is span
    changeable = changeable_by(cx, event.abilities)
    callee = calls.Callee(
        (run, event.key, unused),
        event.name,
        event.parameters,
        lambda: _Writer(cx, event, changeable, span).write(unused),
        result=event.result,
        assigned=frozenset([_VALUE, *(event.parameters[place] for place in changeable)]),
        span=span if event.is_phase else None,
    )
    return calls.invoke(cx, callee, arguments, span)


class _Writer:
    def __init__(self, cx: Context, event: Event, changeable: set[int], span: Span) -> None:
        self._cx, self._event, self._changeable, self._span = cx, event, changeable, span

    def _arguments(self) -> list[Operand]:
        return [calls.parameter(self._cx, name, self._span) for name in self._event.parameters]

    def write(self, unused: bool) -> None:
        cx, event = self._cx, self._event
        cx.routine.phase = event.name if event.is_phase else None
        cancelled = self._before() if event.at("before") else FALSE
        with cx.capture() as rest, cx.watching() as secrecy:
            after = Listeners(cx, event.at("after"), self._span)
            leavers = [] if event.moved or not after.sources else list(self._own_entries(after))
            cx.unused = self._span if unused else None
            value = event.perform(self._arguments())
            if event.at("modify"):
                value = event.check(self._modified(value))
            if after.sources and not walk.leaves(cx.code):
                value = sequences.frozen(cx, value, self._span)
                self._after(after, leavers, value)
            if not isinstance(value, Void):
                results.give(cx, value, self._span, secrecy)
        cx.branch(~cancelled, rest)
        if cancelled.high:
            results.give_empty(cx)

    def _visit(
        self, listeners: Listeners, entries: Items, body: Callable[[Listener], None], stop: Expr = FALSE
    ) -> None:
        cx = self._cx
        with cx.count(0, entries.length) as index:
            for listener in listeners.cases(entries.at(index)):
                with cx.reporter.recovering(), listeners.as_owner(listener):
                    body(listener)
            cx.break_if(stop)

    def _use(self, listener: Listener, member: Num, arguments: Sequence[Operand]) -> Value:
        cx, ability = self._cx, listener.source.ability
        cx.unused = None if ability.timing == "modify" else self._span
        subject = Operand(member, syntax.Name(self._span, "self"), Secrecy())
        return attributes.evaluate(cx, ability.attribute, subject, self._span, arguments)

    def _before(self) -> Expr:
        cx, event = self._cx, self._event
        listeners = Listeners(cx, event.at("before"), self._span)
        cancelled = cx.variable(0, 0, 1)

        def body(listener: Listener) -> None:
            def use(member: Num) -> None:
                with cx.watching(passing_on=False) as secrecy:
                    self._use(listener, member, self._arguments())
                if can_be_cancelled(cx, [listener.source.ability]):
                    cx.routine.secrecy.follow(secrecy)
                cx.assign(cancelled, answers.read(cx, event.parameters, self._changeable, secrecy, self._span))

            def react(member: Num) -> None:
                use(member)
                cx.break_if(cancelled)

            if listener.source.is_hidden:
                reactions.offer(listeners, listener, self._arguments, react, self._span)
            else:
                with cx.when(listeners.holds(listener) > 0):
                    use(listener.member)

        self._visit(listeners, listeners.listed(), body, cancelled)
        return cancelled if can_be_cancelled(cx, event.abilities) else FALSE

    def _own_entries(self, after: Listeners) -> list[tuple[Expr, Expr]]:
        """For each argument that is a listening card: its entry, and how often it is there, before the event."""
        found = []
        for card in (one.value for one in self._arguments()):
            if isinstance(card, Num) and any(one.ability.kind is card.type and one.is_zone for one in after.sources):
                entry = after.find(card)
                found.append((entry, self._held(after, entry)))
        return found

    def _held(self, listeners: Listeners, entry: Expr) -> Expr:
        cx = self._cx
        held = cx.variable(0, 0, 2**15)
        with cx.when(entry >= 0):
            for listener in listeners.cases(entry):
                cx.assign(held, FALSE if listener.source.is_hidden else listeners.holds(listener))
        return held

    def _after(self, listeners: Listeners, before: list[tuple[Expr, Expr]], value: Value) -> None:
        """A card that the event is about, and that it took out of its zone, still hears of that, and first."""
        cx, event = self._cx, self._event
        if event.moved:
            arguments, entry = event.moved(listeners, value)
            leavers = [(entry, entry >= 0)]
        else:
            arguments = self._arguments()
            leavers = [(entry, cx.keep(self._held(listeners, entry) < held)) for entry, held in before]
        gone: Expr = cx.keep(sum((guard for _, guard in leavers), start=Const(0)))
        visited = cx.variable(0, 0, 2**15)

        def body(listener: Listener) -> None:
            def use(member: Num) -> None:
                with cx.watching(passing_on=False):
                    self._use(listener, member, arguments)

            cx.assign(visited, visited + 1)
            if listener.source.is_hidden:
                reactions.offer(listeners, listener, lambda: arguments, use, self._span)
            else:
                with cx.when((visited <= gone) | (listeners.holds(listener) > 0)):
                    use(listener.member)

        self._visit(listeners, listeners.listed(leavers), body)

    def _modified(self, value: Value) -> Value:
        """Modifiers that set the value come before those that add to it."""
        cx, span, abilities = self._cx, self._span, self._event.at("modify")
        if isinstance(value, Void):
            message, hint = f"`{self._event.name}` gives no value to modify", "Use `before` or `after`."
            raise Problem.at(abilities[0].attribute.span or span, "E416", message, hint)
        name, listeners = syntax.Name(span, _VALUE), Listeners(cx, abilities, span)
        assignments.define(cx, name, value, cx.reading, span)
        entries = listeners.listed()

        def apply(setting: bool) -> None:
            def body(listener: Listener) -> None:
                source = listener.source
                codes = source.ability.attribute.values
                if due := {member for member, code in codes.items() if _sets(cx, code) == setting}:
                    with cx.when(listeners.hears(source.only(due), listener.member.expr)):
                        with cx.watching(passing_on=False) as secrecy:
                            arguments = [*self._arguments(), calls.parameter(cx, _VALUE, span)]
                            new = self._use(listener, listener.member, arguments)
                        place = source.ability.attribute.span or span
                        cx.scope.names["the new value"] = Binding(new, place, secrecy)
                        assignments.assign(cx, syntax.Assign(place, name, "=", syntax.Name(place, "the new value")))

            if any(_sets(cx, code) == setting for code in _codes(abilities, "modify")):
                self._visit(listeners, entries, body)

        with cx.inside(cx.purely("a modifier", span)):
            apply(True)
            apply(False)
        return cx.value(name)


def _sets(cx: Context, code: object) -> bool:
    """Whether a modifier can give something that does not rest on `value`."""
    assert isinstance(code, Code)
    whole = cx.resolved.outline(code)
    given = [node.value for node in whole.nodes if isinstance(node, syntax.Return) and node.value]
    if len(code.body) == 1 and isinstance(code.body[0], syntax.Evaluate):
        given.append(code.body[0].value)
    # The locals that each name flows into.
    feeds: dict[str, list[str]] = defaultdict(list)
    for step in (node for node in whole.nodes if isinstance(node, syntax.Let | syntax.Assign)):
        if target := step.name if isinstance(step, syntax.Let) else target_name(step):
            for name in outline(step.value).names:
                feeds[name].append(target.text)
    starts = ["value", *(["base"] if code.base and not _sets(cx, code.base) else [])]
    resting = set(reachable(starts, lambda name: feeds[name]))
    while given:
        node = given.pop()
        if isinstance(node, syntax.Conditional):
            given += [node.then, node.otherwise]
        elif not resting & outline(node).names:
            return True
    return False
