"""The syntax tree of the rules language. Names are in NFC, and every node knows its place in the YAML file."""

from dataclasses import dataclass

from rulekit.diagnostics import Span


@dataclass(frozen=True, slots=True, eq=False)
class Node:
    span: Span


@dataclass(frozen=True, slots=True, eq=False)
class Name(Node):
    text: str


@dataclass(frozen=True, slots=True, eq=False)
class Literal(Node):
    """A whole number, `true`, `false` or `none`. A minus sign right before a number is part of it."""

    value: int | bool | None


@dataclass(frozen=True, slots=True, eq=False)
class Shifted(Node):
    """`bridge@-1`: a member of another copy of the enclosing part."""

    name: Name
    shift: int


@dataclass(frozen=True, slots=True, eq=False)
class Attribute(Node):
    owner: "Expression"
    name: Name
    # The arguments of `card.on_death(victim)`.
    call: "Call | None" = None

    @property
    def arguments(self) -> tuple["Expression", ...]:
        return self.call.arguments if self.call else ()


@dataclass(frozen=True, slots=True, eq=False)
class Index(Node):
    owner: "Expression"
    indices: tuple["Expression", ...]


@dataclass(frozen=True, slots=True, eq=False)
class Call(Node):
    function: Name
    arguments: tuple["Expression", ...]
    named: tuple[tuple[Name, "Expression"], ...]

    def by_name(self, parameters: list[str]) -> dict[str, "Expression"]:
        """The argument for each parameter that has one."""
        return dict(zip(parameters, self.arguments, strict=False)) | {name.text: value for name, value in self.named}


@dataclass(frozen=True, slots=True, eq=False)
class Unary(Node):
    operator: str  # "-" or "not"
    operand: "Expression"


@dataclass(frozen=True, slots=True, eq=False)
class Arithmetic(Node):
    """A flat chain of `+` and `-`, or of `*`, `/` and `%`. Each operator is a `Name` that holds its sign."""

    operands: tuple["Expression", ...]
    operators: tuple[Name, ...]


@dataclass(frozen=True, slots=True, eq=False)
class Comparison(Node):
    """A flat chain of `==`, `!=`, `<`, `<=`, `>`, `>=`, `in` and `not in`."""

    operands: tuple["Expression", ...]
    operators: tuple[Name, ...]


@dataclass(frozen=True, slots=True, eq=False)
class Logic(Node):
    operator: str  # "and" or "or"
    operands: tuple["Expression", ...]


@dataclass(frozen=True, slots=True, eq=False)
class Conditional(Node):
    then: "Expression"
    condition: "Expression"
    otherwise: "Expression"


@dataclass(frozen=True, slots=True, eq=False)
class Range(Node):
    """`low..high`, both ends included."""

    low: "Expression"
    high: "Expression"


@dataclass(frozen=True, slots=True, eq=False)
class List(Node):
    items: tuple["Expression", ...]


@dataclass(frozen=True, slots=True, eq=False)
class Amounts(Node):
    """`{wood: 2, stone: 1}`."""

    names: tuple[Name, ...]
    values: tuple["Expression", ...]


@dataclass(frozen=True, slots=True, eq=False)
class Clause(Node):
    """`name in source`, and the `where` that follows it, if any."""

    name: Name
    source: "Expression"
    where: "Expression | None"


@dataclass(frozen=True, slots=True, eq=False)
class Comprehension(Node):
    """`item for a in xs where c for b in ys by key`, in brackets or as the first argument of a call."""

    item: "Expression"
    clauses: tuple[Clause, ...]
    by: "Expression | None"


Expression = (
    Name
    | Literal
    | Shifted
    | Attribute
    | Index
    | Call
    | Unary
    | Arithmetic
    | Comparison
    | Logic
    | Conditional
    | Range
    | List
    | Amounts
    | Comprehension
)


@dataclass(frozen=True, slots=True, eq=False)
class Let(Node):
    name: Name
    value: Expression


@dataclass(frozen=True, slots=True, eq=False)
class Assign(Node):
    target: Expression
    operator: str  # "=", "+=" or "-="
    value: Expression


@dataclass(frozen=True, slots=True, eq=False)
class Evaluate(Node):
    """An expression on a line of its own."""

    value: Expression


@dataclass(frozen=True, slots=True, eq=False)
class If(Node):
    """`if` and each `elif`, as (condition, body). With no `else`, `otherwise` is empty."""

    branches: tuple[tuple[Expression, "Block"], ...]
    otherwise: "Block"


@dataclass(frozen=True, slots=True, eq=False)
class For(Node):
    clause: Clause
    body: "Block"


@dataclass(frozen=True, slots=True, eq=False)
class While(Node):
    condition: Expression
    body: "Block"


@dataclass(frozen=True, slots=True, eq=False)
class Repeat(Node):
    times: Expression
    body: "Block"


@dataclass(frozen=True, slots=True, eq=False)
class As(Node):
    """`as who:`, or with `each`, `as each of who where condition:`. The condition sees each of them as `me`."""

    who: Expression
    each: bool
    where: Expression | None
    body: "Block"


@dataclass(frozen=True, slots=True, eq=False)
class Option(Node):
    """`verb(a in xs, b in ys) where condition: body`. The clauses have no `where` of their own."""

    verb: Name
    arguments: tuple[Clause, ...]
    where: Expression | None
    body: "Block"


@dataclass(frozen=True, slots=True, eq=False)
class Choose(Node):
    """In the one-line form there is one option with an empty body, and its arguments stay bound afterwards."""

    options: tuple[Option, ...]
    one_line: bool
    secretly: bool
    otherwise: "Block | None"


@dataclass(frozen=True, slots=True, eq=False)
class Say(Node):
    """`say "text {value}"`, perhaps followed by `to player`."""

    parts: tuple[str | Expression, ...]
    to: Expression | None


@dataclass(frozen=True, slots=True, eq=False)
class Tally(Node):
    """`tally name`, or `tally name += amount`."""

    name: Name
    amount: Expression | None


@dataclass(frozen=True, slots=True, eq=False)
class Return(Node):
    value: Expression | None


@dataclass(frozen=True, slots=True, eq=False)
class Yield(Node):
    """`yield value`, or with `each`, `yield from values`."""

    value: Expression
    each: bool


@dataclass(frozen=True, slots=True, eq=False)
class Keyword(Node):
    word: str  # "pass", "break", "continue", "end turn" or "end game"


@dataclass(frozen=True, slots=True, eq=False)
class Broken(Node):
    """Stands for code that did not parse. The error is already reported."""


Statement = (
    Let | Assign | Evaluate | If | For | While | Repeat | As | Choose | Say | Tally | Return | Yield | Keyword | Broken
)
Block = tuple[Statement, ...]


@dataclass(frozen=True, slots=True, eq=False)
class Parameter(Node):
    name: Name
    type: Expression | None


@dataclass(frozen=True, slots=True, eq=False)
class Signature(Node):
    """A key under `functions`: `name`, `name(a, b Space, n 0..6)` or `name(a) -> bool`."""

    name: Name
    parameters: tuple[Parameter, ...]
    result: Expression | None
