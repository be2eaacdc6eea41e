"""What each statement of a body touches, its blocks included."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

from rulekit.ir import statements as ir
from rulekit.ir import walk
from rulekit.ir.expressions import Array, Load, Local, Storage

# The arrays that a call or a choice may change.
Changes = Callable[[ir.Call | ir.Choose], set[Array]]
LOOPS = (ir.For, ir.Loop)


def own_size(statement: ir.Statement) -> int:
    """Roughly, the instructions that a statement compiles to, without those of its blocks."""
    operations = sum(part.depth > 0 for part in walk.parts(*walk.operands(statement)))
    return operations + (type(statement) not in (ir.Assign, ir.Labelled))


def size(block: ir.Block) -> int:
    return sum(map(own_size, walk.statements(block)))


def mentions(statement: ir.Statement) -> list[Local | Array]:
    """The locals and local arrays in the statement itself, as often as they stand there."""
    found: list[Local | Array] = []
    for part in walk.parts(*walk.operands(statement)):
        if type(part) is Local:
            found.append(part)
        elif type(part) is Load and part.array.storage is Storage.LOCAL:
            found.append(part.array)
    if target := walk.assigned(statement):
        found.append(target)
    array = getattr(statement, "array", None) or getattr(statement, "weights", None)
    if array and array.storage is Storage.LOCAL:
        found += [array, array.length] if isinstance(statement, ir.Append) else [array]
    return found


@dataclass
class Touched:
    # How often each local or local array stands here, of those that stand elsewhere too.
    shared: dict[Local | Array, int] = field(default_factory=dict)
    # The shared locals that are assigned, in a fixed order.
    assigned: dict[Local, None] = field(default_factory=dict)
    written: set[Array] = field(default_factory=set)
    # Where control may go but onwards: `ir.Break`, `ir.Continue`, `ir.Return`, or a label.
    jumps: set[object] = field(default_factory=set)


class Usage:
    """For a body that assigns each local before it reads it. So one that is not shared brings in no value."""

    def __init__(self, body: ir.Block, changes: Changes) -> None:
        self._mentions = {statement: mentions(statement) for statement in walk.statements(body)}
        self.total = Counter(one for statement in walk.statements(body) for one in self._mentions[statement])
        self._changes = changes
        self._found: dict[ir.Statement, Touched] = {}

    def grouped(self, block: ir.Block) -> ir.Statement:
        """Some statements of the body as one, which can be asked about like the others."""
        self._mentions[group := ir.Labelled(new_label(), block)] = []
        return group

    def of(self, statement: ir.Statement) -> Touched:
        if statement not in self._found:
            self._found[statement] = self.of_block([statement], enter=True)
        return self._found[statement]

    def of_block(self, block: ir.Block, enter: bool = False) -> Touched:
        whole = Touched()
        counts = whole.shared
        for statement in block:
            inner = walk.blocks(statement)
            if enter or not inner:
                self._note(statement, whole)
                parts = list(map(self.of_block, inner))
            else:
                parts = [self.of(statement)]
            for part in parts:
                for one, count in part.shared.items():
                    counts[one] = counts.get(one, 0) + count
                whole.assigned |= part.assigned
                whole.written |= part.written
                whole.jumps |= part.jumps
            if enter and isinstance(statement, LOOPS):
                whole.jumps -= {ir.Break, ir.Continue}
            elif enter and isinstance(statement, ir.Labelled):
                whole.jumps.discard(statement.label)
        whole.shared = {one: count for one, count in counts.items() if count < self.total[one]}
        whole.assigned = {local: None for local in whole.assigned if local in whole.shared}
        return whole

    def _note(self, statement: ir.Statement, whole: Touched) -> None:
        for one in self._mentions[statement]:
            whole.shared[one] = whole.shared.get(one, 0) + 1
        if target := walk.assigned(statement):
            whole.assigned[target] = None
        if isinstance(statement, (ir.Store, ir.Append)):
            whole.written.add(statement.array)
        elif isinstance(statement, (ir.Call, ir.Choose)):
            whole.written |= self._changes(statement)
        elif isinstance(statement, (ir.Break, ir.Continue, ir.Return)):
            whole.jumps.add(type(statement))
        elif isinstance(statement, ir.Exit):
            whole.jumps.add(statement.label)


def redirected(block: ir.Block, at_break: Local | None, at_continue: Local | None) -> ir.Block:
    """The body of a loop, with exits to labels in place of its own `break` and `continue`."""
    result: ir.Block = []
    for statement in block:
        label = at_break if isinstance(statement, ir.Break) else at_continue
        if isinstance(statement, (ir.Break, ir.Continue)) and label:
            statement = ir.Exit(label)
        elif not isinstance(statement, LOOPS):
            statement = walk.with_blocks(statement, lambda inner: redirected(inner, at_break, at_continue))
        result.append(statement)
    return result


def new_label() -> Local:
    return Local(0, 0)
