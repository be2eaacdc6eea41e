"""What a pass knows about the function that it rewrites, and about the place that it has reached."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cached_property

from rulekit.backends.native.optimiser.profile import Bodies, Profile
from rulekit.backends.native.optimiser.speculation import Unsuitable
from rulekit.ir import liveness, walk
from rulekit.ir import statements as ir
from rulekit.ir.expressions import Array, Expr, Local, within
from rulekit.ir.program import Program


@dataclass
class Whole:
    """The functions of random play, as they were before any was optimised."""

    program: Program
    bodies: Bodies
    profile: Profile
    # Tables that stand for two, by the outer one, the inner one and what is added in between.
    joined: dict[tuple[Array, Array, int], Array] = field(default_factory=dict)

    @cached_property
    def _direct(self) -> dict[ir.Function, tuple[set[Array], list[ir.Function]]]:
        return {function: (self._stores(body), walk.called(body)) for function, body in self.bodies.items()}

    def written(self, block: ir.Block) -> set[Array]:
        """The arrays that a block may change, also in the functions that it calls."""
        found, waiting = self._stores(block), walk.called(block)
        seen = set(waiting)
        while waiting:
            stores, callees = self._direct[waiting.pop()]
            found |= stores
            waiting += set(callees) - seen
            seen.update(callees)
        return found

    def _stores(self, block: ir.Block) -> set[Array]:
        return {
            found.array if isinstance(found, ir.Store) else self.program.counters
            for found in walk.statements(block)
            if isinstance(found, ir.Store | ir.Choose)
        }


def size(block: ir.Block) -> int:
    """Roughly, the instructions that a block compiles to."""
    return sum(1 + sum(part.depth > 0 for part in walk.parts(*walk.operands(one))) for one in walk.statements(block))


def assigned(block: ir.Block) -> set[Local]:
    return set(filter(None, map(walk.assigned, walk.statements(block))))


def _reads(block: ir.Block) -> Counter[Local]:
    parts = (part for found in walk.statements(block) for part in walk.parts(*walk.operands(found)))
    return Counter(part for part in parts if isinstance(part, Local))


# Gives what is to replace a statement; or None, or raises `Unsuitable`.
Rewrite = Callable[["Scope", ir.Statement], ir.Block | None]


class Scope:
    """One pass over a body. Each statement gets the first rewrite that suits it; if none does, its blocks are next."""

    def __init__(self, whole: Whole, parameters: list[Local], body: ir.Block, rewrites: Sequence[Rewrite]) -> None:
        self.whole, self.profile, self._body, self._rewrites = whole, whole.profile, body, rewrites
        self.known: dict[Local, Expr] = {local: local for local in parameters}

    @cached_property
    def _all_reads(self) -> Counter[Local]:
        return _reads(self._body)

    def private(self, block: ir.Block) -> set[Local]:
        """The locals whose values neither come into a block nor leave it."""
        reads = _reads(block)
        return {local for local in assigned(block) if reads[local] == self._all_reads[local]} - liveness.needed(block)

    @contextmanager
    def inside(self, statement: ir.Statement) -> Iterator[None]:
        before = len(self.known)
        if isinstance(statement, ir.For):
            first = statement.start.low
            self.known[statement.counter] = within(statement.counter, first, max(first, statement.stop.high - 1))
        try:
            yield
        finally:
            while len(self.known) > before:
                self.known.popitem()

    def passed(self, statement: ir.Statement) -> None:
        if not isinstance(statement, ir.For) and (target := walk.assigned(statement)):
            self.known.setdefault(target, target)

    def apply(self, block: ir.Block) -> ir.Block:
        result: ir.Block = []
        for statement in block:
            result += self._rewritten(statement)
            self.passed(statement)
        return result

    def _rewritten(self, statement: ir.Statement) -> ir.Block:
        for rewrite in self._rewrites:
            with suppress(Unsuitable):
                if (changed := rewrite(self, statement)) is not None:
                    return changed
        return [self.descend(statement)]

    def descend(self, statement: ir.Statement) -> ir.Statement:
        def inner(block: ir.Block) -> ir.Block:
            with self.inside(statement):
                return self.apply(block)

        return walk.with_blocks(statement, inner)
