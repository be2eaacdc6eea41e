"""What all settings of a game show together. Each has a model of its own, so things are known by name and place."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from rulekit.checks.settings import Setting
from rulekit.compiler import Compiled
from rulekit.compiler.resolve import Piece, Resolved
from rulekit.diagnostics import Span
from rulekit.ir.types import Kind
from rulekit.language import syntax
from rulekit.model.data import Attribute, Function, Model, Param, Variable


@dataclass(frozen=True)
class Declaration:
    what: str  # "param", "function", "variable" or "attribute"
    name: str
    # The kind that has it, if any.
    owner: str = ""


class Evidence:
    def __init__(self) -> None:
        # Each piece of code, as the first setting that has it resolves it.
        self.pieces: dict[Span, Piece] = {}
        # The settings that brought a new piece, the first one included.
        self.resolved: list[Resolved] = []
        # The settings under which each statement and option was compiled.
        self.reached: dict[Span, list[Setting]] = defaultdict(list)
        # The names that mean something under some setting.
        self.bound: set[syntax.Name] = set()
        self.declared: dict[Declaration, Span] = {}
        self.used: set[Declaration] = set()
        # All that can follow a dot.
        self.attributes: set[str] = set()
        self.broken: set[str] = set()
        self.damaged = False

    def add(self, setting: Setting, compiled: Compiled) -> None:
        resolved, model, known = compiled.resolved, compiled.resolved.model, len(self.pieces)
        for piece in resolved.pieces:
            self.pieces.setdefault(piece.code.span, piece)
            self.bound.update(piece.symbols)
        if len(self.pieces) > known or not self.resolved:
            self.resolved.append(resolved)
        for span in compiled.usage.reached:
            self.reached[span].append(setting)
        declarations = list(_declarations(model))
        for declaration, span, _ in declarations:
            self.declared.setdefault(declaration, span)
        if idle := [(declaration, symbol) for declaration, _, symbol in declarations if declaration not in self.used]:
            self.used.update(declaration for declaration, symbol in idle if symbol in resolved.read)
        self.attributes.update(name for owner, name in model.state if owner)
        for kind in model.kinds.values():
            self.attributes.update(kind.members, model.attributes.get(kind, ()))
        self.broken |= model.broken
        self.damaged |= model.damaged or any(function.signature is None for function in model.functions.values())

    def nodes(self) -> Iterator[syntax.Node]:
        for piece in self.pieces.values():
            yield from piece.outline.nodes

    def has_run(self, piece: Piece) -> bool:
        return not piece.code.body or piece.code.body[0].span in self.reached


def _declarations(model: Model) -> Iterator[tuple[Declaration, Span, Param | Function | Variable | Attribute]]:
    for name, param in model.params.items():
        yield Declaration("param", name), param.span, param
    for name, function in model.functions.items():
        if function.signature:
            yield Declaration("function", name), function.signature.name.span, function
    for variable in model.variables:
        owner = variable.owner.name if isinstance(variable.owner, Kind) else ""
        if owner or variable.name.partition(".")[0] not in model.decks:
            yield Declaration("variable", variable.name, owner), variable.span, variable
    for kind, table in model.attributes.items():
        for name, attribute in table.items():
            if attribute.span:
                yield Declaration("attribute", name, kind.name), attribute.span, attribute
