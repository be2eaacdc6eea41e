"""Which locals a paused call still needs. Only those enter the position, so equal situations have equal keys."""

from rulekit.ir import statements as ir
from rulekit.ir import walk
from rulekit.ir.expressions import Load, Local

Live = frozenset[Local]


def pauses(statement: ir.Statement) -> bool:
    """Whether play can pause in the statement itself, or in the function that it calls."""
    return isinstance(statement, ir.Choose | ir.Chance) or (
        isinstance(statement, ir.Call) and statement.function.pauses
    )


def needed(block: ir.Block) -> Live:
    """The locals that a block may read before it assigns them."""
    return _Analysis().block(block, frozenset(), frozenset(), frozenset())


def live_at_pauses(function: ir.Function) -> dict[ir.Statement, list[Local]]:
    """The locals to save at each pausing statement, in the order in which the function first assigns them."""
    analysis = _Analysis()
    analysis.block(function.body, frozenset(), frozenset(), frozenset())
    every = list(walk.statements(function.body))
    order = dict.fromkeys([*function.parameters, *filter(None, map(walk.assigned, every))])
    # What instrumentation or a listing of options assigns is of no use outside it.
    passing = [walk.blocks(found)[0] for found in every if isinstance(found, ir.Instrumentation | ir.Choose)]
    scratch = {walk.assigned(found) for block in passing for found in walk.statements(block)}
    place = {local: index for index, local in enumerate(order) if local not in scratch}
    return {
        statement: sorted(analysis.saved[statement] & place.keys(), key=place.__getitem__)
        for statement in every
        if statement in analysis.saved
    }


def _reads(statement: ir.Statement) -> Live:
    found = set()
    for part in walk.parts(*walk.operands(statement)):
        if isinstance(part, Local):
            found.add(part)
        elif isinstance(part, Load) and part.array.length:
            found.add(part.array.length)
    return frozenset(found)


class _Analysis:
    def __init__(self) -> None:
        self.saved: dict[ir.Statement, Live] = {}
        self._exposed: dict[ir.Statement, Live] = {}

    def block(self, block: ir.Block, live: Live, at_break: Live, at_continue: Live) -> Live:
        for statement in reversed(block):
            live = self._statement(statement, live, at_break, at_continue)
        return live

    def _statement(self, statement: ir.Statement, after: Live, at_break: Live, at_continue: Live) -> Live:
        reads = _reads(statement)
        match statement:
            case ir.Break():
                return at_break
            case ir.Continue():
                return at_continue
            case ir.Return() | ir.Fail() | ir.Stop():
                return reads
            case ir.If(then=then, otherwise=otherwise):
                return reads.union(*(self.block(arm, after, at_break, at_continue) for arm in (then, otherwise)))
            case ir.Instrumentation(body=body):
                # What instrumentation assigns, only instrumentation reads.
                return self.block(body, after, at_break, at_continue)
            case ir.Candidate(body=body):
                return self.block(body, after, at_break, at_continue)
            case ir.For() | ir.Loop():
                return self._loop(statement, after, reads)
        kept = after - {walk.assigned(statement)}
        before = kept | reads
        if isinstance(statement, ir.Choose):
            before |= self.block(statement.offers, frozenset(), frozenset(), frozenset())
        if pauses(statement):
            self.saved[statement] = kept if isinstance(statement, ir.Call) else before
        return before

    def _loop(self, loop: ir.For | ir.Loop, after: Live, reads: Live) -> Live:
        # What the body reads before writing does not depend on what follows the loop, so it is worked out once.
        if loop not in self._exposed:
            self._exposed[loop] = self.block(loop.body, frozenset(), frozenset(), frozenset())
        head = self._exposed[loop] | after
        if isinstance(loop, ir.For):
            head |= _reads(ir.Return(loop.stop)) | {loop.counter}
        self.block(loop.body, head, after, head)
        return (head - {walk.assigned(loop)}) | reads
