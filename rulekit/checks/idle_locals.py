"""Picks, changes and values that come to nothing, because no rule reads them afterwards."""

from collections import defaultdict
from collections.abc import Iterator

from rulekit.compiler.resolve import Piece, Signature
from rulekit.compiler.resolve.tree import Given
from rulekit.diagnostics import Diagnostic
from rulekit.language import syntax, walk
from rulekit.model.data import Attribute, Model


def idle_locals(piece: Piece) -> Iterator[Diagnostic]:
    outline = piece.outline
    given = {name: symbol for name, symbol in piece.symbols.items() if isinstance(symbol, Given)}
    reads: dict[syntax.Name | Given, set[syntax.Name]] = defaultdict(set)
    changes: dict[syntax.Name | Given, syntax.Name] = {}
    for name in (*outline.locals, *given):
        local = outline.locals.get(name) or given[name]
        if name in outline.targets:
            changes.setdefault(local, name)
        elif name is not local:
            reads[local].add(name)
    for option in (node for node in outline.nodes if isinstance(node, syntax.Option) and node.arguments):
        # The `where` only says what is offered. A later argument that rests on an earlier one uses it.
        offering = set(walk(option.where or ()))
        for name in (clause.name for clause in option.arguments if reads[clause.name] <= offering):
            message = f"nothing uses the `{name.text}` that the player picks, so every pick does the same"
            hint = f"Use it, as in `move(from, to, {name.text})`. If it is only announced, `say` it."
            yield Diagnostic("W814", message, hint, name.span)
    for local, name in changes.items():
        # `base()` is given the parameters as they are by then.
        # So is the event, after a `before` ability.
        if not reads[local] and not (
            isinstance(local, Given) and ("base" in outline.called or "cancel" in piece.given)
        ):
            message = f"this changes only the local `{name.text}`, which nothing reads"
            hint = "A local is a copy. To change a variable, assign to it by its own name, as in `me.gold += 1`."
            yield Diagnostic("W814", message, hint, name.span)


def dropped_values(piece: Piece, model: Model) -> Iterator[Diagnostic]:
    """A line such as `ahead(me.at, roll(die))`. It loads because the roll does something."""
    body, owner = piece.code.body, piece.owner
    acting = {code.span for code in (model.setup, model.flow, *(phase.do for phase in model.phases)) if code}
    acts = piece.code.span in acting or (isinstance(owner, Attribute) and owner.name == "effect")
    result = body[0] if len(body) == 1 and not acts else None
    for line in (node for node in piece.outline.nodes if isinstance(node, syntax.Evaluate) and node is not result):
        called = piece.symbols.get(line.value.function) if isinstance(line.value, syntax.Call) else None
        if isinstance(called, Signature) and not called.acts:
            hint = "Assign it, as in `me.at = ahead(me.at, roll(die))`."
            yield Diagnostic("W814", "this works out a value, and nothing is done with it", hint, line.span)
