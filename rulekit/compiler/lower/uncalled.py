"""Lowers code that nothing calls, only for the mistakes in it. What rests on a parameter of no type is passed over."""

from rulekit.compiler.lower import attributes, calls, endings
from rulekit.compiler.lower.context import Context, Routine
from rulekit.compiler.lower.operands import Operand
from rulekit.compiler.lower.values import Binding, Num
from rulekit.compiler.resolve.types import general
from rulekit.compiler.secrets.secrecy import Secrecy
from rulekit.ir import statements as ir
from rulekit.ir.expressions import Local
from rulekit.ir.types import bounds, domain
from rulekit.language import syntax
from rulekit.model.data import Attribute, Code, Function


def check(cx: Context, uncalled: Function | Attribute | Code) -> None:
    """A `Code` is the condition of a path."""
    routine = Routine(ir.Function([], cx.model.span), "", "turn")
    with cx.writing(routine, Local(1, cx.model.player_count)), cx.reporter.recovering():
        if isinstance(uncalled, Function):
            _function(cx, uncalled)
        elif isinstance(uncalled, Attribute):
            _attribute(cx, uncalled)
        else:
            endings.holds(cx, uncalled, "while")


def _function(cx: Context, function: Function) -> None:
    source = calls.source_of(cx, function)

    def prepare() -> None:
        for name, span in zip(source.parameters, source.places, strict=True):
            type = source.types.get(name)
            # A parameter that is declared as a card may be given a zone.
            is_known = type and not any(type is deck.kind for deck in cx.model.decks.values())
            value = Num(Local(*bounds(type)), general(type)) if type and is_known else None
            cx.scope.names[name] = Binding(value, span, mutable=True)

    code = function.code
    calls.run(
        cx, calls.Source((check, function), source.name, code, result=source.result, prepare=prepare), [], code.span
    )


def _attribute(cx: Context, attribute: Attribute) -> None:
    kind = next(kind for kind, own in cx.model.attributes.items() if own.get(attribute.name) is attribute)
    span, members = attribute.span or cx.model.span, domain(kind)
    subject = Operand(Num(Local(members[0], members[-1]), kind), syntax.Name(span, "self"), Secrecy())
    cx.unused = span if attribute.name == "effect" else None
    attributes.evaluate(cx, attribute, subject, span)
