"""How a built-in function is declared and called."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from rulekit.compiler.lower import calls, convert
from rulekit.compiler.lower.context import Context
from rulekit.compiler.lower.operands import Operand, lower_all, saved
from rulekit.compiler.lower.values import BOOL, INT, Value, Zone
from rulekit.compiler.resolve import Signature
from rulekit.compiler.resolve.types import Type, item_of, list_of
from rulekit.diagnostics import Span
from rulekit.ir.expressions import Expr
from rulekit.ir.types import Kind
from rulekit.language import syntax
from rulekit.language.habits import usage
from rulekit.model.data import Model


class Arguments(dict[str, Operand]):
    """The arguments of one call, by parameter. Those that a `...` takes are in `rest`."""

    def __init__(self, cx: Context, span: Span) -> None:
        self.cx, self.span = cx, span
        self.rest: list[Operand] = []
        # For a lazy built-in, the arguments as they are written.
        self.nodes: dict[str, syntax.Expression] = {}

    def number(self, name: str) -> Expr:
        return convert.typed(self.cx, self[name].value, INT, self[name].span).expr

    def truth(self, name: str) -> Expr:
        return convert.typed(self.cx, self[name].value, BOOL, self[name].span).expr

    def member(self, name: str, kind: Kind) -> Expr:
        """A member of the kind, checked not to be `none`."""
        found = convert.typed(self.cx, self[name].value, kind, self[name].span)
        return self.cx.simple(convert.present(self.cx, found, self[name].span))

    def zone(self, name: str) -> Zone:
        return convert.zone(self[name].value, self[name].span)


Lowering = Callable[[Context, Arguments], Value]


@dataclass(frozen=True)
class BuiltIn(Signature):
    lower: Lowering
    # Whether it lowers its arguments itself, and whether `after` can undo what it does.
    lazy: bool = False
    undoable: bool = False


# The type of a result, from the types of the arguments by name.
Gives = Callable[[Model, Mapping[str, Type]], Type]


def always(type: Type) -> Gives:
    return lambda _model, _given: type


def an_item(model: Model, given: Mapping[str, Type]) -> Type:
    """An item or a card of the list or zone that is given."""
    return item_of(model, given.get("items") or given.get("from") or given.get("pile"))


def a_space(model: Model, _given: Mapping[str, Type]) -> Type:
    return model.space


def a_list(of: Gives) -> Gives:
    return lambda model, given: list_of(of(model, given))


BUILT_INS: dict[str, BuiltIn] = {}


def built_in(
    name: str, parameters: str, acts: bool = False, gives: Gives = an_item, lazy: bool = False, undoable: bool = False
) -> Callable[[Lowering], Lowering]:
    def register(lower: Lowering) -> Lowering:
        BUILT_INS[name] = BuiltIn(
            name, tuple(parameters.split()), lower.__doc__ or "", acts, gives, lower, lazy, undoable
        )
        return lower

    return register


def call(cx: Context, function: BuiltIn, node: syntax.Call) -> Value:
    names = function.names
    required = sum(name in names for name in function.parameters)
    placed = function.parameters.index("...") if "..." in function.parameters else len(node.arguments)
    extra = [f"#{place}" for place in range(len(node.arguments) - placed)]
    hint = usage(function.name, function.signature)
    given = calls.arrange(node, names[:placed] + extra + names[placed:], required, hint)
    if function.acts:
        cx.act(node.function.span, f"`{function.name}`", function.undoable)
    arguments = Arguments(cx, node.span)
    if function.lazy:
        arguments.nodes = dict(zip(given, calls.argument_nodes(node), strict=True))
        return function.lower(cx, arguments)
    for name, operand in zip(given, lower_all(cx, calls.argument_nodes(node), not function.acts), strict=True):
        if name in extra:
            arguments.rest.append(saved(cx, operand) if function.acts else operand)
        else:
            arguments[name] = saved(cx, operand) if function.acts else operand
    return function.lower(cx, arguments)
