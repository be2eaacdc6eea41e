"""Build syntax nodes as Lark reduces the rules of the grammar, bottom up and so without recursion.

Each method gets the span of the whole rule, and then the values of its parts. Punctuation and keywords that tell
nothing are left out, and an optional part that is absent is None.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

from lark import Token as LarkToken
from lark import Transformer, v_args

from rulekit.diagnostics import Problem, Span
from rulekit.language import syntax as s
from rulekit.language.limits import MAX_DEPTH, too_deep
from rulekit.language.syntax import Block, Expression, Name
from rulekit.language.tokens import LAYOUT, Token

T = TypeVar("T")

_MEANINGFUL = frozenset(
    {"NAME", "NUMBER", "CONSTANT", "TEXT", "BREAK", "CONTINUE", "FROM", "SECRETLY", "NOT"}
    | {"ASSIGN", "INCREASE", "DECREASE", "COMPARE", "PLUS", "MINUS", "TIMES"}
)
_NOTHING = object()


class Piece(NamedTuple):
    """A value on the parser's stack. Its span takes in any brackets round it; its depth counts levels of nodes."""

    value: Any
    span: Span | None
    depth: int


def terminal(token: Token, depth: int = 0) -> LarkToken:
    result = LarkToken(token.kind, "")
    value = token.value if token.kind in _MEANINGFUL else _NOTHING
    result.value = Piece(value, None if token.kind in LAYOUT else token.span, depth)
    return result


def piece_of(child: LarkToken | Piece) -> Piece:
    return child if isinstance(child, Piece) else child.value


def _reduce(build: Callable[..., object], _rule: str, children: list[LarkToken | Piece | None], _meta: None) -> Piece:
    pieces = [Piece(None, None, 0) if child is None else piece_of(child) for child in children]
    spans = [piece.span for piece in pieces if piece.span]
    span = Span(spans[0].source, spans[0].start, spans[-1].end) if spans else None
    values = [piece.value for piece in pieces if piece.value is not _NOTHING]
    value = build(span, *values)
    depth = max((piece.depth for piece in pieces), default=0)
    if isinstance(value, s.Node) and not isinstance(value, s.Keyword | s.Literal) and value not in values:
        depth += 1
    if depth > MAX_DEPTH:
        raise too_deep(spans[0])
    return Piece(value, span, depth)


def _call(span: Span, function: Name, given: tuple[Expression | tuple[Name, Name, Expression], ...]) -> s.Call:
    arguments: list[Expression] = []
    named: list[tuple[Name, Expression]] = []
    for argument in given:
        if isinstance(argument, tuple):
            named.append((argument[0], argument[2]))
        elif named:
            name = named[0][0].text
            hint = f"Move it in front of `{name}=`, or give it a name too. To compare two values, write `==`."
            raise Problem.at(argument.span, "E117", "this argument has no name, but follows one that has", hint)
        else:
            arguments.append(argument)
    return s.Call(span, function, tuple(arguments), tuple(named))


@v_args(wrapper=_reduce)
class Builder(Transformer[LarkToken, Piece]):
    """Keeps no state, so threads can share it."""

    def only(self, span: Span, value: T) -> T:
        return value

    def several(self, span: Span, *values: T) -> tuple[T, ...]:
        return values

    def block(self, span: Span, *statements: s.Statement) -> Block:
        return statements

    def value(self, span: Span, value: Expression) -> Expression:
        return value

    def signature(
        self, span: Span, name: Name, parameters: tuple[s.Parameter, ...] | None, result: Expression | None
    ) -> s.Signature:
        return s.Signature(span, name, parameters or (), result)

    def parameter(self, span: Span, name: Name, kind: Expression | None) -> s.Parameter:
        return s.Parameter(span, name, kind)

    # Statements

    def let(self, span: Span, name: Name, _sign: Name, value: Expression) -> s.Let:
        return s.Let(span, name, value)

    def assign(self, span: Span, target: Expression, sign: Name, value: Expression) -> s.Assign:
        return s.Assign(span, target, sign.text, value)

    def evaluate(self, span: Span, value: Expression) -> s.Evaluate | s.Keyword:
        if isinstance(value, Name) and value.text == "pass":
            return s.Keyword(span, "pass")
        return s.Evaluate(span, value)

    def keyword(self, span: Span, word: Name) -> s.Keyword:
        if word.text in ("break", "continue"):
            return s.Keyword(span, word.text)
        if word.text not in ("turn", "game"):
            raise Problem.at(word.span, "E102", f"`{word.text}` cannot be ended", "Write `end turn` or `end game`.")
        return s.Keyword(span, f"end {word.text}")

    def return_(self, span: Span, value: Expression | None) -> s.Return:
        return s.Return(span, value)

    def yield_(self, span: Span, each: Name | None, value: Expression) -> s.Yield:
        return s.Yield(span, value, each is not None)

    def say(self, span: Span, parts: tuple[str | Expression, ...], to: Expression | None) -> s.Say:
        return s.Say(span, parts, to)

    def tally(self, span: Span, name: Name, amount: Expression | None) -> s.Tally:
        return s.Tally(span, name, amount)

    def amount(self, span: Span, _sign: Name, value: Expression) -> Expression:
        return value

    def if_(self, span: Span, *parts: Any) -> s.If:
        return s.If(span, tuple(zip(parts[:-1:2], parts[1::2], strict=True)), parts[-1] or ())

    def for_(self, span: Span, clause: s.Clause, body: Block) -> s.For:
        return s.For(span, clause, body)

    def while_(self, span: Span, condition: Expression, body: Block) -> s.While:
        return s.While(span, condition, body)

    def repeat(self, span: Span, times: Expression, body: Block) -> s.Repeat:
        return s.Repeat(span, times, body)

    def as_one(self, span: Span, who: Expression, body: Block) -> s.As:
        return s.As(span, who, False, None, body)

    def as_each(self, span: Span, who: Expression, where: Expression | None, body: Block) -> s.As:
        return s.As(span, who, True, where, body)

    def choose_one(
        self, span: Span, secretly: Name | None, offer: s.Option, otherwise: Block | None = None
    ) -> s.Choose:
        return s.Choose(span, (offer,), True, secretly is not None, otherwise)

    def choose_block(self, span: Span, secretly: Name | None, *parts: Any) -> s.Choose:
        return s.Choose(span, parts[:-1], False, secretly is not None, parts[-1])

    def offer(self, span: Span, verb: Name, picks: tuple[s.Clause, ...] | None, where: Expression | None) -> s.Option:
        return s.Option(span, verb, picks or (), where, ())

    def option(self, span: Span, offer: s.Option, body: Block) -> s.Option:
        return replace(offer, span=span, body=body)

    def clause(self, span: Span, name: Name, source: Expression, where: Expression | None = None) -> s.Clause:
        return s.Clause(span, name, source, where)

    # Expressions

    def conditional(self, span: Span, then: Expression, condition: Expression, otherwise: Expression) -> s.Conditional:
        return s.Conditional(span, then, condition, otherwise)

    def disjunction(self, span: Span, *operands: Expression) -> s.Logic:
        return s.Logic(span, "or", operands)

    def conjunction(self, span: Span, *operands: Expression) -> s.Logic:
        return s.Logic(span, "and", operands)

    def unary(self, span: Span, sign: Name, operand: Expression) -> s.Unary | s.Literal:
        match operand:
            case s.Literal(value=int(value)) if sign.text == "-" and operand.span.end == span.end:
                if not isinstance(value, bool) and not operand.span.text.startswith("-"):
                    return s.Literal(span, -value)
        return s.Unary(span, sign.text, operand)

    def comparison(self, span: Span, *parts: Any) -> s.Comparison:
        return s.Comparison(span, parts[::2], parts[1::2])

    def is_in(self, span: Span) -> Name:
        return Name(span, "in")

    def not_in(self, span: Span, _word: Name) -> Name:
        return Name(span, "not in")

    def range(self, span: Span, low: Expression, high: Expression) -> s.Range:
        return s.Range(span, low, high)

    def sum(self, span: Span, *parts: Any) -> s.Arithmetic:
        return s.Arithmetic(span, parts[::2], parts[1::2])

    def product(self, span: Span, *parts: Any) -> s.Arithmetic:
        return s.Arithmetic(span, parts[::2], parts[1::2])

    def attribute(self, span: Span, owner: Expression, name: Name) -> s.Attribute:
        return s.Attribute(span, owner, name)

    def attribute_call(self, span: Span, owner: Expression, name: Name, *given: Any) -> s.Attribute:
        return s.Attribute(span, owner, name, _call(span, name, given))

    def amounts(self, span: Span, *entries: tuple[Name, Expression]) -> s.Amounts:
        return s.Amounts(span, tuple(name for name, _ in entries), tuple(value for _, value in entries))

    def index(self, span: Span, owner: Expression, *indices: Expression) -> s.Index:
        return s.Index(span, owner, indices)

    def shifted(self, span: Span, name: Name, sign: Name, steps: s.Literal) -> s.Shifted:
        return s.Shifted(span, name, int(f"{sign.text}{steps.value}"))

    def call(self, span: Span, function: Name, *given: Expression | tuple[Name, Name, Expression]) -> s.Call:
        return _call(span, function, given)

    def list_(self, span: Span, *items: Expression) -> s.List:
        return s.List(span, items)

    def comprehension(self, span: Span, item: Expression, *parts: Any) -> s.Comprehension:
        return s.Comprehension(span, item, parts[:-1], parts[-1])

    def bracketed(self, span: Span, comprehension: s.Comprehension) -> s.Comprehension:
        return replace(comprehension, span=span)
