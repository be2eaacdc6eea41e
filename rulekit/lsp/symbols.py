"""Every name that a game declares, read without compiling its code, so that it is quick and survives mistakes."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Literal

from rulekit.compiler.builtins import BUILT_INS
from rulekit.compiler.resolve import BUILT_IN_VALUES
from rulekit.diagnostics import Reporter, Span
from rulekit.document import Document, Files, Mapping, Node, Scalar, read_document
from rulekit.ir import types
from rulekit.model import Model, build_model
from rulekit.model.data import Member, Variable

Role = Literal["key", "keyword", "local", "variable", "attribute", "param", "member", "kind", "function", "file"]


@dataclass(frozen=True)
class Symbol:
    name: str
    role: Role
    what: str = ""
    doc: str = ""
    span: Span | None = None


@dataclass
class Symbols:
    values: dict[str, Symbol] = field(default_factory=dict)
    functions: dict[str, Symbol] = field(default_factory=dict)
    # What can follow a dot: after a member, by the name of its kind; after a kind or a deck, by its own name.
    of_member: dict[str, dict[str, Symbol]] = field(default_factory=lambda: defaultdict(dict))
    of_name: dict[str, dict[str, Symbol]] = field(default_factory=lambda: defaultdict(dict))
    document: Document | None = None
    model: Model | None = None
    # Whether every declaration could be read.
    whole: bool = False

    def fill_from(self, older: "Symbols") -> None:
        """Takes over the names that a mistake hides for now."""
        self.values, self.functions = older.values | self.values, older.functions | self.functions
        for mine, theirs in ((self.of_member, older.of_member), (self.of_name, older.of_name)):
            for owner, symbols in theirs.items():
                mine[owner] = symbols | mine[owner]
        self.document = self.document or older.document
        if older.whole or not self.model:
            self.model = older.model


@cache
def _built_in() -> tuple[dict[str, Symbol], dict[str, Symbol]]:
    values = {name: Symbol(name, "variable", value.doc) for name, value in BUILT_IN_VALUES.items()}
    return values, {name: Symbol(name, "function", f"`{one.signature}`", one.doc) for name, one in BUILT_INS.items()}


def read_symbols(path: str, files: Files) -> Symbols:
    values, functions = _built_in()
    symbols = Symbols(values.copy(), functions.copy(), document=read_document(path, Reporter(), files=files))
    if symbols.document:
        model = symbols.model = build_model(symbols.document, Reporter())
        symbols.whole = not model.damaged and not model.broken
        _add_kinds(symbols, model)
        _add_state(symbols, model)
        for name, function in model.functions.items():
            if signature := function.signature:
                doc = node_at(symbols.document, ("functions", name, "doc"))
                symbols.functions[name] = Symbol(
                    name,
                    "function",
                    f"the function `{signature.span.text}`",
                    doc.text if isinstance(doc, Scalar) else "",
                    signature.name.span,
                )
    return symbols


def node_at(document: Document | None, path: tuple[str, ...]) -> Node | None:
    node: Node | None = document.root if document else None
    for key in path:
        node = node.get(key) if isinstance(node, Mapping) else None
    return node


def _add_kinds(symbols: Symbols, model: Model) -> None:
    for name, kind in model.kinds.items():
        symbols.values[name] = Symbol(name, "kind", f"the kind `{name}`", "", model.declared.get(kind))
        for number, member in enumerate(kind.members, 1):
            symbols.of_name[name][member] = _member(model, Member(kind, number))
    for name, members in model.members.items():
        symbols.values[name] = _member(model, members[0])
    for kind, attributes in model.attributes.items():
        for name, attribute in attributes.items():
            if " " not in name:  # an ability follows no dot
                what = f"an attribute of each `{kind.name}`"
                symbols.of_member[kind.name][name] = Symbol(name, "attribute", what, "", attribute.span)


def _member(model: Model, member: Member) -> Symbol:
    what = f"a member of `{member.kind.name}`"
    return Symbol(member.name, "member", what, "", model.declared.get(member))


def _add_state(symbols: Symbols, model: Model) -> None:
    symbols.of_member["Player"]["out"] = Symbol("out", "variable", "whether the player is out; it can be set")
    # No rule can name the supply of tokens.
    for variable in (variable for variable in model.variables if " " not in variable.name):
        prefix, _, name = variable.name.rpartition(".")
        symbol = Symbol(name, "variable", "".join(_described(variable)), variable.doc, variable.span)
        if isinstance(variable.owner, types.Kind):
            symbols.of_member[variable.owner.name][name] = symbol
        else:
            (symbols.of_name[prefix] if prefix else symbols.values)[name] = symbol
    for name, deck in model.decks.items():
        symbols.of_name[name]["cards"] = Symbol("cards", "attribute", "each card once", "", deck.span)
    for name, param in model.params.items():
        value = param.value.name if isinstance(param.value, Member) else str(param.value).lower()
        symbols.values[name] = Symbol(name, "param", f"a param, by default `{value}`", param.doc, param.span)


def _described(variable: Variable) -> Iterator[str]:
    owner = variable.owner
    yield "a variable" if variable.shape == "value" else f"a {variable.shape}"
    yield f" of each `{owner.name}`" if isinstance(owner, types.Kind) else f" of the {owner}"
    yield f": `{_spelt(variable.type)}`"
    if variable.per:
        yield f", per `{', '.join(map(_spelt, variable.per))}`"
    if variable.visible != "all":
        yield f", visible to {'its ' * (variable.visible in ('owner', 'team'))}{variable.visible}"


def _spelt(type: types.Scalar) -> str:
    if isinstance(type, types.Int):
        return "int" if type == types.Int() else f"{type.low}..{type.high}"
    return type.name if isinstance(type, types.Kind) else "bool"
