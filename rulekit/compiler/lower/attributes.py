"""What follows a dot: a variable of a member, or one of its attributes.

Constant attributes become tables. Others become a function of `self`, in which members with the same code share it.
"""

from collections.abc import Hashable, Sequence
from dataclasses import replace

from rulekit.compiler.abilities import answers
from rulekit.compiler.cards import copies, zones
from rulekit.compiler.lower import calls, convert, names, results, sequences, variables
from rulekit.compiler.lower.context import Context
from rulekit.compiler.lower.layout import layout
from rulekit.compiler.lower.operands import Operand, lower_all
from rulekit.compiler.lower.values import Ambiguous, Binding, Num, Place, Value, Void, Zone, describe, type_of
from rulekit.compiler.secrets.secrecy import Secrecy
from rulekit.diagnostics import Problem, Span, did_you_mean, listing
from rulekit.ir import statements as ir
from rulekit.ir.expressions import Const, Expr, Load, table
from rulekit.ir.types import Kind, bounds, domain
from rulekit.language import syntax
from rulekit.language.habits import method_hint, usage
from rulekit.model import resolve_type, symbols
from rulekit.model.abilities import trigger_of
from rulekit.model.amounts import Amounts
from rulekit.model.data import MOVE, Attribute, Code, Constant
from rulekit.model.values import blank


def _unknown(cx: Context, name: syntax.Name, whose: str, known: list[str]) -> Problem:
    hint = did_you_mean(name.text, known, f"It has {listing(known)}." if known else "Declare it under `state`.")
    return names.unknown(cx, name.span, "E203", f"{whose} has no `{name.text}`", hint, name.text)


def lookup(cx: Context, node: syntax.Attribute) -> Value:
    """The value of `owner.name`, with a variable left as its `Place`."""
    name, model = node.name, cx.model
    if found := names.piece(cx).qualified(model, node):
        return convert.member(found)
    with cx.watching() as secrecy:
        owner = cx.value(node.owner)
    if isinstance(owner, Zone) and (deck := layout(cx).decks[owner.kind]).pile is owner.variable:
        if part := symbols.of_deck(deck, name.text):
            return sequences.members(cx, part) if isinstance(part, Kind) else zones.of_game(cx, part)
        if hint := _as_a_call(cx, node) or method_hint(name.text, deck.name):
            raise Problem.at(name.span, "E203", f"the deck `{deck.name}` has no `{name.text}`", hint)
        raise _unknown(cx, name, f"the deck `{deck.name}`", [*symbols.DECK_FIELDS, *deck.kind.members])
    return of_member(cx, Operand(owner, node.owner, secrecy), node)


def of_member(cx: Context, owner: Operand, node: syntax.Attribute) -> Value:
    name, member = node.name, _member(cx, owner.value, node)
    assert isinstance(member.type, Kind)
    own = symbols.field(cx.model, member.type, name.text)
    if own is None:
        if hint := _as_a_call(cx, node):
            raise Problem.at(name.span, "E203", f"`{name.text}` is a function, and follows no dot", hint)
        raise _unknown(cx, name, describe(member), symbols.fields(cx.model, member.type))
    present = convert.present(cx, member, node.owner.span)
    if not isinstance(own, Attribute):
        if node.call:
            hint = "Leave the brackets out. An entry of a variable with a `per` stands in square ones."
            raise Problem.at(name.span, "E302", f"`{name.text}` is a variable, and takes no values", hint)
        return variables.place(cx, own, copies.holder(cx, member.type, own, present, node.owner.span))
    subject = replace(owner, value=Num(cx.keep(present) if node.arguments else present, member.type))
    return cx.modified(own, subject, name.span, _arguments(cx, own, node))


def _arguments(cx: Context, attribute: Attribute, node: syntax.Attribute) -> list[Operand]:
    """Members may name the parameters as they like, so arguments go by their order."""
    longest = cx.once((attribute, "parameters"), lambda: attribute.parameters)
    if len(node.arguments) != len(longest) or (node.call and node.call.named):
        shown = f"{attribute.name}({', '.join(one.name.text for one in longest)})" if longest else attribute.name
        message = f"`{attribute.name}` takes {len(longest) or 'no'} value{'s' * (len(longest) != 1)}, in order"
        raise Problem.at(node.name.span, "E302", message, f"It is written `{convert.quote(node.owner.span)}.{shown}`.")
    unused = cx.unused
    found = lower_all(cx, node.arguments, passing_on=False)
    cx.unused = unused
    return found


def _member(cx: Context, owner: Value, node: syntax.Attribute) -> Num:
    """The owner as a member of a known kind. Where its kind is open, the attribute's name may settle it."""
    text = node.name.text
    if isinstance(owner, Ambiguous):
        able = [found for found in owner.members if symbols.field(cx.model, found.kind, text)]
        return convert.member(able[0]) if len(able) == 1 else convert.scalar(owner, node.owner.span)
    if isinstance(owner, Num) and owner.type is None and owner.expr.high:
        kinds = symbols.kinds_with(cx.model, text)
        if len(kinds) == 1:
            return convert.settle(cx, owner, kinds[0])
    if isinstance(owner, Num) and isinstance(owner.type, Kind):
        return owner
    if (kind := getattr(owner, "kind", None)) and not isinstance(owner, Zone):
        raise _unknown(cx, node.name, f"the kind `{kind.name}`", kind.members)
    whose = convert.quote(node.owner.span)
    hint = "Only members have attributes: players, spaces, cards and the like."
    if isinstance(owner, Zone) or not isinstance(owner, Num | Place):
        hint = "Use `len(...)` for its size, `top(...)` for the top of a pile, or loop over it."
        if symbols.kinds_with(cx.model, text):
            hint = f"Each of them has its own. Write `for x in {whose}:`, or `sum(x.{text} for x in {whose})`."
    hint = method_hint(text, whose) or _as_a_call(cx, node) or hint
    raise Problem.at(node.name.span, "E203", f"{describe(owner)} has no `{text}`", hint)


def _as_a_call(cx: Context, node: syntax.Attribute) -> str | None:
    """The hint for a function that is written after a dot, as in `deck.shuffle()`."""
    text = node.name.text
    if not node.call or text not in (*cx.model.functions, *cx.resolved.built_ins):
        return None
    if node.arguments and text not in cx.model.functions:
        # What stands before the dot need not come first: `hand.draw(deck)` is `draw(deck, hand)`.
        return usage(text, cx.resolved.built_ins[text].signature)
    return f"Write `{text}({convert.quote(node.owner.span)}{', ...' * bool(node.arguments)})`."


def evaluate(
    cx: Context, attribute: Attribute, subject: Operand, span: Span, arguments: Sequence[Operand] = ()
) -> Value:
    """An attribute of a member that is not `none`."""
    member = subject.value
    assert isinstance(member, Num) and isinstance(member.type, Kind)
    kind = member.type
    groups = cx.once((attribute, "groups"), lambda: _groups(attribute))
    if not groups:
        return _constant(cx, attribute, kind, attribute.values, member.expr, span)
    if len(groups) == 1 and len(groups[0]) == len(kind.members):
        return _run(cx, attribute, groups[0], subject, span, arguments)
    if isinstance(member.expr, Const) and isinstance(attribute.values.get(member.expr.value), Code):
        return _run(cx, attribute, [member.expr.value], subject, span, arguments)
    unused = cx.unused is span
    given = tuple(type_of(cx.model, argument.value) for argument in arguments)
    callee = calls.Callee(
        (attribute, unused),
        attribute.name,
        ["self", *map(str, range(len(arguments)))],
        lambda: _dispatch(cx, attribute, kind, groups, span, unused, len(arguments)),
        result=lambda: cx.resolved.type_of_attribute(attribute, kind, given),
    )
    return calls.invoke(cx, callee, [subject, *arguments], span)


def _groups(attribute: Attribute) -> list[list[int]]:
    groups: dict[Hashable, list[int]] = {}
    for number, code in attribute.values.items():
        if isinstance(code, Code):
            base = code.base and id(code.base.body)
            groups.setdefault((id(code.body), code.part, base, tuple(code.variables)), []).append(number)
    return list(groups.values())


def _constant(
    cx: Context, key: Hashable, kind: Kind, values: dict[int, Constant | Code], at: Expr, span: Span
) -> Value:
    """A lookup among constants by member. Code, and what is left out, count as the type's empty value."""

    def make() -> convert.ListTable | tuple[convert.ListTable, list[int], list[int]] | Num:
        spans = key.spans if isinstance(key, Attribute) else {}
        given = {number: value for number, value in values.items() if not isinstance(value, Code)}
        places = [spans.get(number, span) for number in range(len(kind.members) + 1)]
        lists = [value for value in given.values() if isinstance(value, tuple)]
        if not lists:
            type = convert.constant_type(list(given.values()), [places[number] for number in given])
            numbers = [convert.stored(given.get(number)) for number in domain(kind)]
            return Num(Load(table(numbers[:1] + numbers), Const(0), 0, 0), type)
        sample = next((row for row in lists if isinstance(row, Amounts)), None)
        if sample:
            for number, row in given.items():
                if row != () and not (isinstance(row, Amounts) and row.kind is sample.kind):
                    message = f"this must be amounts of `{sample.kind.name}`, as for the other members"
                    raise Problem.at(places[number], "E301", message, "For none at all, write `{}`.")
        rows = [
            given.get(number) or blank(sample) if sample else given.get(number, ())
            for number in range(len(kind.members) + 1)
        ]
        rows[0] = rows[1]
        if not any(isinstance(item, tuple) for row in lists for item in row):
            return convert.ListTable(rows, places)
        inner = [row if isinstance(row, tuple) else (row,) for row in rows]
        starts, total = [], 0
        for row in inner:
            starts.append(total)
            total += len(row)
        flat = [item for row in inner for item in row]
        return convert.ListTable(flat, [span] * len(flat)), starts, [len(row) for row in inner]

    made, at = cx.once((key, "table"), make), copies.face(cx, kind, at)
    if isinstance(made, Num):
        assert isinstance(made.expr, Load)
        return Num(made.expr.array[at], made.type)
    if isinstance(made, convert.ListTable):
        return replace(made.row(cx.simple(at)), axis=made.axis)
    lists, starts, lengths = made
    return convert.rows(cx, table(starts)[at], table(lengths)[at], lists)


def _run(
    cx: Context, attribute: Attribute, group: list[int], subject: Operand, span: Span, arguments: Sequence[Operand]
) -> Value:
    """The code that a group of members share. The variables of their `for` are looked up by `self`."""
    codes = {number: code for number in group if isinstance(code := attribute.values[number], Code)}
    code, member = codes[group[0]], subject.value
    assert isinstance(member, Num) and isinstance(member.type, Kind)
    kind, key = member.type, (attribute, group[0], len(group))

    def prepare() -> None:
        own = cx.scope.names["self"]
        assert isinstance(own.value, Num)
        for name in code.variables if len(group) > 1 else ():
            if name in cx.survey.names:
                values: dict[int, Constant | Code] = dict.fromkeys(domain(kind), code.variables[name])
                values.update((number, found.variables[name]) for number, found in codes.items())
                value = _constant(cx, (key, name), kind, values, own.value.expr, span)
                cx.scope.names[name] = Binding(value, code.span, own.secrecy)
        # Code that nothing calls is checked with no arguments.
        for name in cx.resolved.piece(code).given.keys() - given.keys() - {"cancel"}:
            cx.scope.names[name] = Binding(None, code.span, mutable=True)
        if timing == "before":
            answers.prepare(cx, code, len(arguments))

    if len(group) == 1 and not kind.copies:
        subject = replace(subject, value=Num(Const(group[0]), kind))
    given = {"self": subject}
    timing, _, event = attribute.name.rpartition(" ")
    for place, parameter in enumerate(code.parameters[: len(arguments)]):
        name, argument = parameter.name.text, arguments[place]
        if timing and trigger_of(cx.model, timing, event) == MOVE:
            # Its types only say which moves it hears of.
            argument = arguments[("from", "to").index(name) + 1 if place else 0]
        elif parameter.type and not isinstance(argument.value, Zone):
            argument = calls.declared(cx, argument, name, resolve_type(parameter.type, cx.model))
        given[name] = argument
    if timing == "modify" and arguments:
        given.setdefault("value", arguments[-1])
    source = calls.Source(key, attribute.name, code, list(given), prepare=prepare, acts=timing in ("before", "after"))
    return calls.run(cx, source, list(given.values()), span)


def _dispatch(
    cx: Context, attribute: Attribute, kind: Kind, groups: list[list[int]], span: Span, unused: bool, count: int
) -> None:
    """The body of an attribute whose members differ in their code."""
    own = cx.scope.names["self"]
    assert isinstance(own.value, Num)
    subject = Operand(own.value, syntax.Name(span, "self"), Secrecy(own.secrecy))
    arguments = [calls.parameter(cx, str(place), span) for place in range(count)]
    place = {number: index for index, group in enumerate(groups) for number in group}
    cases = table(place.get(kind.face(value), len(groups)) for value in range(bounds(kind)[1] + 1))
    which = cx.keep(cases[own.value.expr])
    cx.routine.secrecy.follow(own.secrecy)

    def branch(first: int, stop: int) -> None:
        if stop - first > 1:
            middle = (first + stop) // 2
            with cx.when(which < middle):
                branch(first, middle)
            branch(middle, stop)
            return
        with cx.when(which.eq(first)), cx.reporter.recovering(), cx.watching() as secrecy:
            code = attribute.values[groups[first][0]]
            assert isinstance(code, Code)
            cx.cover(code.span)
            cx.unused, effects = span if unused else None, cx.effects
            value = _run(cx, attribute, groups[first], subject, span, arguments)
            if isinstance(value, Void) or (unused and cx.effects != effects):
                cx.add(ir.Return(Const(0)))
            elif unused:
                hint = "This code is run for what it does, so it should change something, as in `me.score += 1`."
                raise Problem.at(code.span, "E304", "nothing is done with this value", hint)
            else:
                results.give(cx, value, code.span, secrecy)

    branch(0, len(groups))
    constants = [number for number, value in attribute.values.items() if not isinstance(value, Code)]
    if constants:
        value = _constant(cx, attribute, kind, attribute.values, own.value.expr, span)
        results.give(cx, value, attribute.spans.get(constants[0], span), own.secrecy)
    else:
        results.give_empty(cx)
