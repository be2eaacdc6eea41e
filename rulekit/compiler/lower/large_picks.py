"""An option with more actions than can be numbered, such as any five of 52 cards, is chosen part by part.

Each argument becomes a choice of its own, `VERB_ARGUMENT`. A pick takes one item at a time, and ends with `VERB_done`.
Only parts that lead to a whole action are offered, so the player can never be stranded half way.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

from rulekit.compiler.lower import assignments, choices, convert, operators, sequences
from rulekit.compiler.lower.context import Context
from rulekit.compiler.lower.operands import Operand
from rulekit.compiler.lower.values import BOOL, Binding, Item, Items, Num, Stream, Value, Visit
from rulekit.compiler.lower.verbs import TooManyPicks
from rulekit.compiler.secrets.secrecy import Secrecy
from rulekit.diagnostics import Span
from rulekit.ir import statements as ir
from rulekit.ir.expressions import FALSE, TRUE, Expr
from rulekit.language import syntax
from rulekit.language.outline import outline


def choose(cx: Context, node: syntax.Choose) -> None:
    """`choose`, whatever its size."""
    try:
        with cx.capture() as code:
            choices.choose(cx, node)
    except TooManyPicks as many:
        if node.one_line:
            _alone(cx, node)
        else:
            _among_others(cx, node, many.option)
    else:
        cx.code += code


def _given(cx: Context, text: str, value: Value, secrecy: Secrecy, span: Span) -> syntax.Name:
    """A name for a value, in code that the compiler writes. No rule can spell it."""
    cx.scope.names[text] = Binding(value, span, secrecy)
    return syntax.Name(span, text)


def _possible(cx: Context, option: syntax.Option) -> tuple[Expr, syntax.Name]:
    with cx.watching(passing_on=False) as secrecy, cx.inside(cx.purely("the options of `choose`", option.span)):
        found = _exists(cx, option.arguments, option.where)
    return found, _given(
        cx, f"{option.verb.text} is possible", Num(found, BOOL), secrecy, (option.where or option).span
    )


def _among_others(cx: Context, node: syntax.Choose, large: syntax.Option) -> None:
    """The verb is chosen first, with no arguments."""
    parts = syntax.Choose(large.span, (replace(large, body=()),), True, node.secretly, None)
    bare = replace(large, arguments=(), where=_possible(cx, large)[1], body=(parts, *large.body))
    choose(cx, replace(node, options=tuple(bare if option is large else option for option in node.options)))


def _alone(cx: Context, node: syntax.Choose) -> None:
    (option,) = node.options
    possible, _ = _possible(cx, option)
    with cx.when(~possible):
        cx.block(node.otherwise) if node.otherwise is not None else cx.add(choices.stuck(cx, node))
    for place, clause in enumerate(option.arguments):
        with cx.inside(cx.scope.child()):
            value, secrecy = _part(cx, node, place, possible)
        assignments.define(cx, clause.name, value, secrecy, clause.span)


def _exists(cx: Context, clauses: Sequence[syntax.Clause], where: syntax.Expression | None) -> Expr:
    """Whether there are values for these arguments that pass the `where`."""
    if not clauses:
        return convert.truth(cx, where) if where else TRUE
    found = cx.variable(0, 0, 1)

    def hit(_value: Value) -> None:
        cx.assign(found, 1)
        cx.add(ir.Break())

    source = cx.value(clauses[0].source)
    if isinstance(source, Stream) and source.pool and _is_free(clauses, where):
        items, fewest, most = source.pool
        return cx.keep((fewest <= most) & (fewest <= items.length) & _exists(cx, clauses[1:], None))
    _each_way(cx, source, clauses, where, hit, found)
    return found


def _is_free(clauses: Sequence[syntax.Clause], where: syntax.Expression | None) -> bool:
    """Whether nothing depends on the first argument, so that every pick is as good as another."""
    return not where and clauses[0].name.text not in outline(clauses[1:]).names


def _each_way(
    cx: Context,
    source: Value,
    clauses: Sequence[syntax.Clause],
    where: syntax.Expression | None,
    body: Callable[[Value], None],
    stop: Expr = FALSE,
) -> None:
    """Loops over the values of the first argument that lead to a whole action."""

    def visit(item: Item) -> None:
        with cx.when(item.guard), cx.inside(cx.scope.child()):
            value = sequences.frozen(cx, item.value, clauses[0].span) if isinstance(item.value, Num) else item.value
            cx.scope.names[clauses[0].name.text] = Binding(value, clauses[0].name.span)
            with cx.when(_exists(cx, clauses[1:], where)):
                body(value)

    sequences.each(cx, source, clauses[0].source.span, Visit(visit, stop))


def _part(cx: Context, node: syntax.Choose, place: int, possible: Expr) -> tuple[Value, Secrecy]:
    """Asks for one argument, if there is any action. Otherwise it is 0, `none` or empty."""
    (option,) = node.options
    clauses, clause, span = option.arguments[place:], option.arguments[place], option.verb.span
    pure = cx.purely("the options of `choose`", node.span)
    with cx.capture(), cx.watching(passing_on=False), cx.inside(pure):
        sample = cx.value(clause.source)
        listed = sample.pool[0] if isinstance(sample, Stream) and sample.pool else sequences.copy(cx, sample, span)
    pool = sample.pool if isinstance(sample, Stream) else None
    picked = sequences.NewList(cx, max(pool[2].high, 0) if pool else 1)
    picked.widen(listed.type, listed.low, listed.high)
    secrecy, so_far = Secrecy(), picked.done()
    secrecy.rise(cx.scope.me if node.secretly else None)
    cx.label(clause.name.text, so_far, secrecy)
    with cx.when(possible), cx.loop(so_far.capacity + 1):
        with cx.watching(passing_on=False) as known, cx.inside(pure):
            known.follow(secrecy)
            allowed, whole = _next_parts(cx, so_far, clauses, option.where)
        verb, name = option.verb.text, syntax.Name(clause.name.span, clause.name.text)
        among = syntax.Clause(clause.span, name, _given(cx, "the parts", allowed, known, clause.source.span), None)
        # The picked item is handed over in a local of the compiler's.
        item, taken = cx.variable(so_far.low, so_far.low, so_far.high), cx.variable(0, 0, 1)
        cx.scope.names["the item"] = Binding(Num(item, listed.type), span, secrecy, mutable=True)
        cx.scope.names["it is taken"] = Binding(Num(taken, BOOL), span, secrecy, mutable=True)
        take = (
            syntax.Assign(span, syntax.Name(span, "the item"), "=", name),
            syntax.Assign(span, syntax.Name(span, "it is taken"), "=", syntax.Literal(span, True)),
        )
        options = [syntax.Option(option.span, syntax.Name(span, f"{verb}_{name.text}"), (among,), None, take)]
        if pool:
            ready = _given(cx, "the pick is whole", Num(whole, BOOL), known, span)
            options.append(syntax.Option(option.span, syntax.Name(span, f"{verb}_done"), (), ready, ()))
        choices.choose(cx, syntax.Choose(node.span, tuple(options), False, node.secretly, None))
        cx.break_if(~taken)
        picked.add(Num(item, listed.type))
        cx.break_if(FALSE if pool else TRUE)
    if not pool:
        first = cx.variable(0, min(so_far.low, 0), max(so_far.high, 0))
        with cx.when(possible):
            cx.assign(first, so_far.at(0))
        return Num(first, listed.type), secrecy
    sequences.sort(cx, so_far)
    return so_far, secrecy


def _next_parts(
    cx: Context, picked: Items, clauses: Sequence[syntax.Clause], where: syntax.Expression | None
) -> tuple[Items, Expr]:
    """What may come next, and whether what is picked is a whole argument."""
    span, source = clauses[0].source.span, cx.value(clauses[0].source)

    def less(items: Items) -> Items:
        left, right = (Operand(one, clauses[0].source, Secrecy()) for one in (items, picked))
        return operators.without(cx, left, right)

    if isinstance(source, Stream) and source.pool and _is_free(clauses, where):
        items, fewest, most = source.pool
        rest = less(items)
        return replace(rest, length=cx.keep(rest.length * (picked.length < most))), cx.keep(picked.length >= fewest)
    marks, whole = cx.scratch(picked.high - picked.low + 1, 0, 1), cx.variable(0, 0, 1)

    def mark(value: Value) -> None:
        if not isinstance(value, Items):
            cx.store(marks, convert.scalar(value, span).expr - picked.low, 1)
            return
        rest = less(value)
        with cx.when((rest.length + picked.length).eq(value.length)):
            cx.assign(whole, whole | rest.length.eq(0))
            with cx.count(0, rest.length) as index:
                cx.store(marks, rest.at(index) - picked.low, 1)

    _each_way(cx, source, clauses, where, mark)
    allowed = sequences.NewList(cx, marks.size)
    with cx.count(picked.low, picked.high + 1) as value:
        allowed.add(Num(value, picked.type), marks[value - picked.low])
    return allowed.done(distinct=True), whole
