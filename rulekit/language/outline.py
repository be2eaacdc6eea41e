"""The lexical half of resolving: which local each name means, and which names are left for the game to explain.

It needs no model, so constants use it while the model is still being built.
"""

from collections import ChainMap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from rulekit.ir.headroom import headroom
from rulekit.language import syntax
from rulekit.language.traversal import walk


@dataclass(eq=False)
class Outline:
    roots: Sequence[syntax.Node]
    # For each use of a local, the name that declares it. A declaration maps to itself.
    locals: dict[syntax.Name, syntax.Name] = field(default_factory=dict)
    # The names of values that the code does not declare, in the order of evaluation.
    free: list[syntax.Name] = field(default_factory=list)
    shifted: list[syntax.Shifted] = field(default_factory=list)
    attributes: list[syntax.Attribute] = field(default_factory=list)
    calls: list[syntax.Call] = field(default_factory=list)
    # The name of the local or variable that each assignment changes.
    targets: dict[syntax.Name, syntax.Assign] = field(default_factory=dict)
    # For a free name, the local of that name whose block has ended.
    ended: dict[syntax.Name, syntax.Name] = field(default_factory=dict)
    # The locals in reach of the name that `outline` was asked about.
    in_reach: list[syntax.Name] = field(default_factory=list)
    yields: bool = False

    @cached_property
    def nodes(self) -> list[syntax.Node]:
        return list(walk(self.roots))

    @cached_property
    def declared(self) -> set[str]:
        return {name.text for name in self.locals.values()}

    @cached_property
    def assigned(self) -> frozenset[str]:
        """The bare names that are assigned to, as a whole or through one index."""
        targets = (node.target for node in self.targets.values())
        roots = (target.owner if isinstance(target, syntax.Index) else target for target in targets)
        return frozenset(root.text for root in roots if isinstance(root, syntax.Name))

    @cached_property
    def called(self) -> set[str]:
        return {call.function.text for call in self.calls}

    @cached_property
    def uses(self) -> list[syntax.Name]:
        """Each use of a local, a value of the game, an attribute or a function."""
        own = [use for use, declaration in self.locals.items() if use is not declaration]
        dotted = [node.name for node in self.attributes] + [node.name for node in self.shifted]
        return [*own, *self.free, *dotted, *(call.function for call in self.calls)]

    @cached_property
    def names(self) -> set[str]:
        return {name.text for name in self.uses}


@headroom
def outline(root: syntax.Node | Iterable[syntax.Node], about: int | None = None) -> Outline:
    """`about` is the offset of a name, for which `in_reach` is wanted."""
    found = Outline((root,) if isinstance(root, syntax.Node) else tuple(root))
    _Scopes(found, about).block(found.roots)
    return found


def target_name(node: syntax.Assign) -> syntax.Name | None:
    """`gold` in `me.gold[2] += 1`."""
    target = node.target
    while isinstance(target, syntax.Index):
        target = target.owner
    if isinstance(target, syntax.Attribute):
        return target.name
    return target if isinstance(target, syntax.Name) else None


class _Scopes:
    def __init__(self, found: Outline, about: int | None) -> None:
        self._found, self._about = found, about
        self._names: ChainMap[str, syntax.Name] = ChainMap()
        self._ended: dict[str, syntax.Name] = {}

    def block(self, nodes: Iterable[syntax.Node | None]) -> None:
        """Visits nodes in a scope of their own."""
        self._names = self._names.new_child()
        for node in nodes:
            self._visit(node)
        self._ended.update(self._names.maps[0])
        self._names = self._names.parents

    def _declare(self, name: syntax.Name) -> None:
        self._names[name.text] = self._found.locals[name] = name

    def _use(self, name: syntax.Name) -> None:
        found = self._found
        if name.span.start == self._about:
            found.in_reach = list(self._names.values())
        if declaration := self._names.get(name.text):
            found.locals[name] = declaration
            return
        found.free.append(name)
        if name.text in self._ended:
            found.ended[name] = self._ended[name.text]

    def _visit(self, *nodes: syntax.Node | None) -> None:
        found = self._found
        for node in nodes:
            match node:
                case syntax.Name():
                    self._use(node)
                case syntax.Attribute():
                    self._visit(node.owner, *node.arguments)
                    found.attributes.append(node)
                case syntax.Call():
                    self._visit(*node.arguments, *(value for _, value in node.named))
                    found.calls.append(node)
                case syntax.Arithmetic() | syntax.Comparison() | syntax.Logic():
                    self._visit(*node.operands)
                case syntax.Evaluate() | syntax.Return():
                    self._visit(node.value)
                case syntax.Assign():
                    self._visit(node.target, node.value)
                    if name := target_name(node):
                        found.targets[name] = node
                case syntax.Let():
                    self._visit(node.value)
                    if node.name.text not in ("me", "self"):  # the lowering refuses those
                        self._declare(node.name)
                case syntax.Index():
                    self._visit(node.owner, *node.indices)
                case syntax.Unary():
                    self._visit(node.operand)
                case syntax.Conditional():
                    self._visit(node.condition, node.then, node.otherwise)
                case syntax.Range():
                    self._visit(node.low, node.high)
                case syntax.List():
                    self._visit(*node.items)
                case syntax.Amounts():
                    self._visit(*node.values)
                case syntax.Shifted():
                    found.shifted.append(node)
                case syntax.Clause():
                    self._visit(node.source)
                    self._declare(node.name)
                    self._visit(node.where)
                case syntax.Comprehension():
                    self.block([*node.clauses, node.item, node.by])
                case syntax.If():
                    for test, body in node.branches:
                        self._visit(test)
                        self.block(body)
                    self.block(node.otherwise)
                case syntax.For():
                    self.block([node.clause, *node.body])
                case syntax.While(condition=head) | syntax.Repeat(times=head):
                    self._visit(head)
                    self.block(node.body)
                case syntax.As():
                    self._visit(node.who, node.where)
                    self.block(node.body)
                case syntax.Option():
                    self.block([*node.arguments, node.where, *node.body])
                case syntax.Choose():
                    self._visit(*node.options)
                    self.block(node.otherwise or ())
                    for clause in node.options[0].arguments if node.one_line else ():
                        self._declare(clause.name)
                case syntax.Say():
                    self._visit(node.to, *(part for part in node.parts if not isinstance(part, str)))
                case syntax.Tally():
                    self._visit(node.amount)
                case syntax.Yield():
                    self._visit(node.value)
                    found.yields = True
