"""Writes functions that only look into their callers, where the other passes can see through them.

A list goes in and out of a function through an array beside the position. Here that array becomes a local one.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from itertools import takewhile

from rulekit.backends.native.optimiser import lists
from rulekit.backends.native.optimiser.usage import LOOPS, new_label, size
from rulekit.ir import liveness, walk
from rulekit.ir import statements as ir
from rulekit.ir.expressions import FALSE, Array, Expr, Load, Local, Storage
from rulekit.ir.program import Program

Bodies = dict[ir.Function, ir.Block]
# The largest function to copy: anywhere; into a loop; and into its only caller. Then the most that a function takes in.
_SMALL, _IN_LOOPS, _ONLY_CALL, _MOST_ADDED = 25, 300, 1_000, 3_000


def initialised(parameters: Iterable[Local], body: ir.Block) -> ir.Block:
    """With 0 assigned first to each local that may be read before it is assigned."""
    unsure = liveness.needed(body) - set(parameters)
    targets = dict.fromkeys(map(walk.assigned, walk.statements(body))) if unsure else {}
    return [*(ir.Assign(local, FALSE) for local in targets if local in unsure), *body]


class Inliner:
    def __init__(self, program: Program, bodies: Bodies, kept: set[ir.Function]) -> None:
        """The `kept` functions are never written into others."""
        self.bodies, self._kept = bodies, kept
        every = [statement for body in bodies.values() for statement in walk.statements(body)]
        self._calls = Counter(statement.function for statement in every if isinstance(statement, ir.Call))
        self._acting = walk.holding(bodies.items(), partial(_acts, program))
        self._done: dict[ir.Function, tuple[ir.Block, int] | None] = {}
        self._recursive: set[ir.Function] = set()
        self._room = 0

    def function(self, function: ir.Function) -> ir.Block:
        if function not in self._done:
            self._done[function] = None
            body = self.block(lists.with_appends(initialised(function.parameters, self.bodies[function])))
            self._done[function] = body, size(body)
        if not (done := self._done[function]):
            under_way = [one for one, finished in self._done.items() if not finished]
            self._recursive.update(under_way[under_way.index(function) :])
            return []
        return done[0]

    def block(self, block: ir.Block) -> ir.Block:
        outer, self._room = self._room, _MOST_ADDED
        result = self._block(block, False)
        self._room = outer
        return result

    def _is_copied(self, function: ir.Function, in_loop: bool) -> bool:
        if function in self._acting or function in self._kept:
            return False
        self.function(function)
        done = self._done[function]
        largest = _ONLY_CALL if self._calls[function] == 1 else _IN_LOOPS if in_loop else _SMALL
        if not done or function in self._recursive:
            return False
        if done[1] > min(max(largest, _IN_LOOPS * bool(_boxes(done[0]))), self._room):
            return False
        self._room -= done[1]
        return True

    def _block(self, block: ir.Block, in_loop: bool) -> ir.Block:
        result: ir.Block = []
        rest = block[::-1]
        while rest:
            statement = rest.pop()
            if isinstance(statement, ir.Call) and self._is_copied(statement.function, in_loop):
                self._write_in(statement, result, rest)
            else:
                looping = in_loop or isinstance(statement, (*LOOPS, ir.Choose))
                result.append(walk.with_blocks(statement, lambda inner, looping=looping: self._block(inner, looping)))  # type: ignore[misc]
        return result

    def _write_in(self, call: ir.Call, before: ir.Block, rest: ir.Block) -> None:
        """Adds the callee's code to `before`. `rest` has what follows the call, last first."""
        names, label = _Renaming(), new_label()
        body = self.function(call.function)
        stored = {one.array for one in walk.statements(body) if isinstance(one, ir.Store)}
        sending = list(takewhile(_is_copying, reversed(before)))[::-1]
        taking = rest[: -2 - len(list(takewhile(lambda one: isinstance(one, ir.Assign), reversed(rest)))) : -1]
        # What the functions that it still calls use must stay where it is.
        fixed = {array for callee in walk.reachable(walk.called(body)) for array in walk.arrays(callee.body)}
        collector = lists.collector(taking)
        if collector and collector.items not in stored - fixed:
            collector = None
        sent = {one.array for one in walk.statements(sending) if isinstance(one, ir.Store)} - stored
        received = set() if collector or not _is_receiving(taking) else stored & set(_boxes(taking))
        inward, outward = (_Renaming(only=boxes & set(_boxes(body)) - fixed) for boxes in (sent, received))
        before[len(before) - len(sending) :] = inward.block(sending)
        if received:
            rest[len(rest) - len(taking) :] = outward.block(taking)[::-1]
        names.arrays = inward.arrays | outward.arrays

        def leaving(statement: ir.Statement) -> ir.Block:
            if not isinstance(statement, ir.Return):
                return [statement]
            return [*([ir.Assign(call.target, statement.value)] if call.target else []), ir.Exit(label)]

        code = walk.rewrite(names.block(body if walk.leaves(body) else [*body, ir.Return(FALSE)]), leaving)
        before += map(ir.Assign, map(names.local, call.function.parameters), call.arguments)
        if collector:
            before.append(collector.start)
            code = collector.appending(code)
            rest[len(rest) - len(taking) :] = collector.taking(taking)[::-1]
            rest[:] = collector.without_emptying(rest)
        before.append(ir.Labelled(label, code))


def _acts(program: Program, statement: ir.Statement) -> bool:
    if isinstance(statement, ir.Store):
        return statement.array.storage is Storage.POSITION or statement.array in (program.counters, program.payoffs)
    return isinstance(statement, (ir.Choose, ir.Chance, ir.Random, ir.Stop))


def _is_copying(statement: ir.Statement) -> bool:
    return isinstance(statement, ir.Assign) or (isinstance(statement, ir.For) and lists.is_copy(statement))


def _is_receiving(code: ir.Block) -> bool:
    return bool(code) and isinstance(loop := code[-1], ir.For) and list(map(type, loop.body)) == [ir.Append]


def _boxes(block: ir.Block) -> list[Array]:
    """The arrays beside the position that a loop of this block goes through from the start."""
    found: dict[Array, None] = {}
    for loop in walk.statements(block):
        if isinstance(loop, ir.For) and not any(map(walk.blocks, loop.body)):
            entries: list[ir.Store | Load] = [one for one in loop.body if isinstance(one, ir.Store)]
            entries += [part for one in loop.body for part in walk.parts(*walk.operands(one)) if isinstance(part, Load)]
            found.update(
                (one.array, None)
                for one in entries
                if one.array.storage is Storage.BESIDE and walk.shape(one.index) is loop.counter
            )
    return list(found)


class _Renaming:
    """Gives code locals and local arrays of its own; or with `only`, makes just those arrays local."""

    def __init__(self, only: set[Array] | None = None) -> None:
        self.only = only
        self.locals: dict[Local, Local] = {}
        self.arrays: dict[Array, Array] = {}

    def local(self, local: Local) -> Local:
        if self.only is not None:
            return local
        return self.locals.get(local) or self.locals.setdefault(local, Local(local.low, local.high))

    def array(self, array: Array) -> Array:
        if array not in self.arrays and (array.storage is Storage.LOCAL if self.only is None else array in self.only):
            length = self.local(array.length) if array.length else Local(0, array.size)
            self.arrays[array] = replace(array, storage=Storage.LOCAL, length=length)
        return self.arrays.get(array, array)

    def _part(self, part: Expr) -> Expr:
        if isinstance(part, Load) and self.array(part.array) is not part.array:
            return Load(self.array(part.array), part.index, part.low, part.high)
        return self.local(part) if isinstance(part, Local) else part

    def block(self, block: ir.Block) -> ir.Block:
        return walk.rewrite(block, self._statement)

    def _statement(self, statement: ir.Statement) -> ir.Block:
        fields: dict[str, object] = {}
        for name in ("target", "counter", "label"):
            if local := getattr(statement, name, None):
                fields[name] = self.local(local)
        if isinstance(statement, (ir.Store, ir.Append)):
            fields["array"] = self.array(statement.array)
        return [walk.changed(walk.renamed(statement, self._part), fields)]
