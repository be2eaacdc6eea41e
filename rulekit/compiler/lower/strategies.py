"""Strategies: a score for each action, which may read its arguments and the locals of the rule that offers it."""

from dataclasses import dataclass, field, replace

from rulekit.compiler.lower import calls, names, results, sequences, verbs
from rulekit.compiler.lower.context import Context
from rulekit.compiler.lower.operands import Operand
from rulekit.compiler.lower.values import Binding, Items, Num
from rulekit.compiler.secrets.secrecy import Secrecy
from rulekit.diagnostics import Problem, Span, did_you_mean, listing
from rulekit.ir import statements as ir
from rulekit.ir.expressions import FALSE, Array, Expr, Storage
from rulekit.language import syntax
from rulekit.model.data import Code


@dataclass(eq=False)
class _Kept:
    """Where a local is left for strategies, and what each `choose` of the verb has by that name."""

    values: Array
    length: Array
    found: list[tuple[Binding | None, Expr, Span]] = field(default_factory=list)


def _slot(cx: Context) -> Array:
    return cx.array(Storage.BESIDE, 1, 0, 0)


def keep_locals(cx: Context, option: syntax.Option) -> None:
    """Belongs in the listing of options, which runs again for a stored position."""
    for name in cx.resolved.scored_locals.get(option.verb.text, ()):
        kept = cx.once((_Kept, option.verb.text, name), lambda: _Kept(_slot(cx), _slot(cx)))
        binding = cx.scope.names.get(name)
        value = names.local(cx, binding) if binding and isinstance(binding.value, Num | Items) else None
        kept.found.append((binding if value else None, cx.scope.me, option.verb.span))
        if isinstance(value, Num):
            kept.values.low, kept.values.high = (
                min(kept.values.low, value.expr.low),
                max(kept.values.high, value.expr.high),
            )
            cx.store(kept.values, 0, value.expr)
        elif isinstance(value, Items):
            results.send(cx, value, kept.values)
            kept.length.high = max(kept.length.high, value.capacity)
            cx.store(kept.length, 0, value.length)


def _local(cx: Context, strategy: str, verb: str, name: str, span: Span) -> Operand:
    kept: _Kept = cx.made((_Kept, verb, name))
    first = kept.found[0][0]
    value = first.value if first else None
    for binding, chooser, offered in kept.found:
        own = binding.value if binding else None
        if not (binding and isinstance(own, Num | Items) and isinstance(value, type(own)) and own.type is value.type):
            message = f"`{name}` is not a value of one type wherever `{verb}` is offered"
            hint = "Make that local before each such `choose`, or keep the value under `state`."
            raise Problem.at(span, "E201", message, hint, ("offered here", offered))
        if not binding.secrecy.known_to(chooser):
            raise _unseen(strategy, span)
    assert isinstance(value, Num | Items)
    if isinstance(value, Num):
        return Operand(Num(kept.values[0], value.type), syntax.Name(span, name), Secrecy())
    items = Items(kept.values, FALSE, kept.length[0], value.type, kept.values.low, kept.values.high, axis=value.axis)
    return Operand(items, syntax.Name(span, name), Secrecy())


def _unseen(strategy: str, span: Span) -> Problem:
    hint = "A strategy may use what is visible to all, and what `me` owns."
    return Problem.at(span, "E309", f"the strategy `{strategy}` reads something that `me` cannot see", hint)


def write(cx: Context, strategy: str, me: Expr, action: Expr) -> None:
    for verb, (span, code) in cx.model.strategies[strategy].items():
        with cx.reporter.recovering(), cx.inside(replace(cx.purely("a strategy", code.span), me=me)):
            _score(cx, strategy, verb, span, code, action)


def _score(cx: Context, strategy: str, name: str, span: Span, code: Code, action: Expr) -> None:
    verb, me = cx.verbs.get(name), cx.scope.me
    if not verb:
        if f"{name}_done" in cx.verbs.keys() - cx.survey.verbs.keys():
            parts = [one for one in cx.verbs if one.startswith(f"{name}_") and one not in cx.survey.verbs]
            message = f"`{name}` has so many picks that it is chosen part by part, so this score would never count"
            raise Problem.at(span, "E305", message, f"Score its parts: {listing(parts)}.")
        if name in cx.survey.verbs or cx.survey.broken:
            return
        hint = did_you_mean(name, [*cx.survey.verbs, *cx.verbs], "A strategy lists the verbs that `choose` offers.")
        raise names.unknown(cx, span, "E201", f"unknown action `{name}`", hint, name)
    with cx.when(verbs.is_verb(verb, action)), cx.watching() as secrecy:
        given = {
            one.name: Operand(
                verbs.decode(cx, verb, place, action, one.low, one.high), syntax.Name(span, one.name), Secrecy()
            )
            for place, one in enumerate(verb.arguments)
        }
        for local in cx.resolved.locals_scored_by(code):
            given[local] = _local(cx, strategy, name, local, code.span)
        source = calls.Source(code, strategy, code, list(given))
        cx.add(ir.Return(sequences.rank(calls.run(cx, source, list(given.values()), code.span), code.span)))
    if not secrecy.known_to(me):
        raise _unseen(strategy, code.span)
