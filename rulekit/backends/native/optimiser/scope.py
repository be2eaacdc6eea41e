"""What a pass knows about the whole program, and about the function that it rewrites."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

from rulekit.backends.native.optimiser.profile import Bodies, Profile
from rulekit.backends.native.optimiser.speculation import Unsuitable
from rulekit.backends.native.optimiser.usage import Usage, new_label
from rulekit.diagnostics import Span
from rulekit.ir import statements as ir
from rulekit.ir import walk
from rulekit.ir.expressions import Array, Local, Storage, table
from rulekit.ir.program import Program


@dataclass
class Whole:
    """The functions of random play."""

    program: Program
    bodies: Bodies
    # Whether nothing but `main` is called from outside, and nothing but its result is looked at.
    results_only: bool
    left_out: frozenset[str]
    # For a build that is to be timed: where in the rules the rewritten code in some labelled blocks comes from.
    places: dict[Local, Span] | None
    profile: Profile = field(default_factory=Profile)
    _tables: dict[tuple[int, ...], Array] = field(default_factory=dict)
    _changes: dict[ir.Function, set[Array]] = field(default_factory=dict)
    _direct: dict[ir.Function, tuple[set[Array], list[ir.Function]]] = field(default_factory=dict)

    def does(self, name: str) -> bool:
        return name not in self.left_out

    def table(self, values: Iterable[int]) -> Array:
        key = tuple(values)
        return self._tables.get(key) or self._tables.setdefault(key, table(key))

    def changes(self, statement: ir.Call | ir.Choose) -> set[Array]:
        """The arrays that a choice itself may change, or a call, also in the functions that it calls."""
        if isinstance(statement, ir.Choose):
            return {self.program.counters}
        if statement.function not in self._changes:
            found, waiting, seen = set(), [statement.function], {statement.function}
            while waiting:
                stores, callees = self._own(waiting.pop())
                found |= stores
                waiting += set(callees) - seen
                seen.update(callees)
            self._changes[statement.function] = found
        return self._changes[statement.function]

    def _own(self, function: ir.Function) -> tuple[set[Array], list[ir.Function]]:
        if function not in self._direct:
            every = list(walk.statements(self.bodies[function]))
            stores = {
                one.array for one in every if isinstance(one, ir.Store) and one.array.storage is not Storage.LOCAL
            }
            if any(isinstance(one, ir.Choose) for one in every):
                stores.add(self.program.counters)
            self._direct[function] = stores, walk.called(self.bodies[function])
        return self._direct[function]


def place_of(program: Program, statement: ir.Statement) -> Span | None:
    if isinstance(statement, (ir.Choose, ir.Chance)):
        return program.sites[statement.site].span
    return statement.span if isinstance(statement, (ir.For, ir.Loop)) else None


# Gives what is to replace a statement; or None, or raises `Unsuitable`.
Rewrite = Callable[["Scope", ir.Statement], ir.Block | None]


class Scope:
    """One pass over a body. Each statement gets the first rewrite that suits it; if none does, its blocks are next."""

    def __init__(self, whole: Whole, body: ir.Block, rewrites: Sequence[Rewrite]) -> None:
        self.whole, self.profile, self._body, self._rewrites = whole, whole.profile, body, rewrites
        # What the rewrites have found out about each loop.
        self.summaries: dict[object, object] = {}

    @cached_property
    def usage(self) -> Usage:
        return Usage(self._body, self.whole.changes)

    @cached_property
    def lengths(self) -> set[Local | None]:
        """The locals that appends change."""
        return {one.array.length for one in walk.statements(self._body) if isinstance(one, ir.Append)}

    def apply(self, block: ir.Block) -> ir.Block:
        return [new for statement in block for new in self._rewritten(statement)]

    def _rewritten(self, statement: ir.Statement) -> ir.Block:
        for rewrite in self._rewrites:
            with suppress(Unsuitable):
                if (changed := rewrite(self, statement)) is not None:
                    return self._placed(statement, changed)
        return [self.descend(statement)]

    def _placed(self, statement: ir.Statement, code: ir.Block) -> ir.Block:
        span = place_of(self.whole.program, statement)
        if self.whole.places is None or not span:
            return code
        self.whole.places[label := new_label()] = span
        return [ir.Labelled(label, code)]

    def descend(self, statement: ir.Statement) -> ir.Statement:
        return walk.with_blocks(statement, self.apply)
