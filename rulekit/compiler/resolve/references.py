"""What each name in the code is, in a designer's words, and where it is declared. Editors show this."""

from rulekit.compiler.resolve.resolved import Resolved
from rulekit.compiler.resolve.tree import BuiltInValue, Given, Piece, Signature, Symbol
from rulekit.compiler.resolve.types import AmountsOf, DieOf, ListOf, Odd, TableOf, Type, ZoneOf
from rulekit.diagnostics import Span
from rulekit.ir.types import Bool, Int, Kind
from rulekit.language import syntax
from rulekit.model.data import Attribute, Code, Function, Member, Model, Param, Variable
from rulekit.model.symbols import Ambiguous

Reference = tuple[str, Span | None]


def references(resolved: Resolved) -> dict[Span, Reference]:
    found: dict[Span, Reference] = {}
    for piece in resolved.pieces:
        for use, declaration in piece.outline.locals.items():
            found[use.span] = _local(resolved, piece, use), declaration.span
        for name, symbol in resolved.references(piece):
            if isinstance(symbol, Given):
                found[name.span] = _local(resolved, piece, name), symbol.span
            else:
                found.setdefault(name.span, _symbol(resolved.model, symbol))
    for options in resolved.survey.verbs.values():
        found.update((option.verb.span, ("an action", options[0].verb.span)) for option in options)
    return found


def _local(resolved: Resolved, piece: Piece, name: syntax.Name) -> str:
    return ", or ".join(dict.fromkeys(map(describe, resolved.types_of(piece, name)))) or "a local"


def describe(type: Type) -> str:
    match type:
        case Kind():
            return f"a member of `{type.name}`"
        case Bool():
            return "true or false"
        case Int():
            return "a number"
        case DieOf():
            return "a die"
        case Ambiguous(members=members):
            return describe(members[0].kind)
        case ListOf(item=Kind(name=name)):
            return f"a list of members of `{name}`"
        case AmountsOf():
            return f"amounts of `{type.kind.name}`"
        case ListOf():
            return "a list"
        case ZoneOf(variable=Variable(type=Kind(name=name))):
            return f"a zone of `{name}` cards"
        case TableOf():
            return "a variable that still needs an index in `[...]`"
    return "`none`" if type is Odd.NONE else "code that gives no value" if type is Odd.VOID else "a value"


def _symbol(model: Model, symbol: Symbol) -> Reference:
    match symbol:
        case Variable(owner=owner):
            whose = f" of each `{owner.name}`" if isinstance(owner, Kind) else ""
            return f"a variable{whose}. {symbol.doc}".strip(), symbol.span if symbol is not model.out else None
        case Param():
            return f"a param. {symbol.doc}".strip(), symbol.span
        case Member():
            return describe(symbol.kind), model.declared.get(symbol)
        case Ambiguous(members=members):
            return _symbol(model, members[0])
        case Kind():
            return f"the whole kind `{symbol.name}`", model.declared.get(symbol)
        case Attribute():
            return "an attribute", symbol.span
        case Function(signature=signature) if signature:
            return f"the function `{signature.span.text}`", signature.name.span
        case Signature():
            return f"`{symbol.signature}`: {symbol.doc}", None
        case BuiltInValue():
            return symbol.doc, None
        case Code():
            return "the code that this replaces in the base game", symbol.span
    return "a value", None
