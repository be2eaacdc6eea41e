"""Sums up one round of a loop: what it may do, and how it may end, each with the conditions under which it does so.

Locals are replaced by their values, and short inner loops are written out. What cannot be followed, such as an array
that the loop changes, becomes an *unknown*. A fault is noted, and the round goes on as if there had been none.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto
from functools import reduce

from rulekit.backends.native.optimiser import bits
from rulekit.backends.native.optimiser.scope import Scope
from rulekit.backends.native.optimiser.speculation import Unsuitable
from rulekit.backends.native.optimiser.values import Values, children
from rulekit.ir import statements as ir
from rulekit.ir import walk
from rulekit.ir.expressions import Array, Binary, Const, Expr, Load, Local, Select, Storage, Within, bare

_MOST_STEPS = 2_500
_MOST_ROUNDS = 20
# Conditions that all hold.
Path = tuple[Expr, ...]


class Kind(Enum):
    OFFER = auto()  # offers the action `value`
    FAIL = auto()
    OTHER = auto()


@dataclass(frozen=True)
class Effect:
    kind: Kind
    path: Path
    value: Expr | None = None


@dataclass
class Way:
    path: Path
    locals: dict[Local, Expr]


class Summary:
    """`onward` is the way to the next round, and `leaving` has the ways out of the loop, by their kind of jump."""

    def __init__(self, scope: Scope, loop: ir.For, unroll: bool) -> None:
        self.scope, self.loop, self._unroll = scope, loop, unroll
        self.values, self.touched = Values(), scope.usage.of(loop)
        self.effects: list[Effect] = []
        # Whether an inner loop was written out, or might have been.
        self.nested = False
        # Whether an attempt to make sets of its tests took too long, so that no other need try.
        self.is_tangled = False
        # Under which conditions each entry of an array is read.
        self.reads: dict[Expr, list[Path]] = {}
        self.carried = [local for local in self.touched.assigned if local is not loop.counter]
        self.unknown: set[Expr] = {*self.carried, *(array.length for array in self.touched.written if array.length)}
        # The items of each list that the round builds, and of the list that a local has the length of.
        self._lists: dict[Local | None, list[tuple[Path, Expr]]] = {}
        self._lengths: dict[Expr, tuple[Local, list[tuple[Path, Expr]]]] = {}
        self._items: dict[tuple[Local | None, Expr], Expr] = {}
        self._own_lists = {array.length for array in self.touched.written if self._is_private(array)}
        self._possible: dict[Expr, int] = {}
        self._steps = 0
        self._jumps: dict[object, list[Way]] = {}
        onward = self.block(loop.body, Way((), {local: self.values.of(local) for local in self.carried}))
        self.onward = self.joined([*self._jumps.pop(ir.Continue, []), *filter(None, [onward])])
        self.leaving = self._jumps

    def _is_private(self, array: Array) -> bool:
        shared = self.touched.shared
        return array.storage is Storage.LOCAL and array not in shared and array.length not in shared

    def new_unknown(self, like: Expr) -> Expr:
        self.unknown.add(local := Local(like.low, like.high))
        return self.values.of(local)

    def all_of(self, path: Iterable[Expr]) -> Expr:
        return reduce(lambda a, b: self.values.binary("and", a, b), path, self.values.true)

    def value(self, expr: Expr, way: Way) -> Expr:
        if type(expr) is Local:
            return way.locals.get(expr) or self.values.of(expr)
        if type(expr) is Within:
            return self.value(expr.value, way)
        if type(expr) is Const:
            return self.values.of(expr)
        if bits.reads_a_table(expr):
            return self.new_unknown(expr)
        parts = [self.value(part, way) for part in children(expr)]
        if type(expr) is Load and expr.array in self.touched.written:
            return self._items.get((expr.array.length, parts[0])) or self.new_unknown(expr)
        if type(expr) is Binary and expr.op in bits.HINTS:
            return parts[0]
        result = self.values.rebuilt(expr, parts)
        if type(expr) is Load and expr.array.storage is not Storage.TABLE:
            self.reads.setdefault(result, []).append(way.path)
        return result

    def where(self, way: Way, *conditions: Expr) -> Way | None:
        """The way on under more conditions, unless no round can meet them."""
        path = list(way.path)
        self._steps += len(path) // 16
        waiting = list(conditions[::-1])
        while waiting:
            term = self.values.truth(waiting.pop())
            if type(term) is Binary and term.op == "and":
                waiting += term.right, term.left
            elif not term.high or self.values.negation(term) in path:
                return None
            elif not term.low and term not in path:
                path.append(term)
        return Way(tuple(path), way.locals.copy()) if reduce(int.__and__, map(self._rounds, path), -1) else None

    def _rounds(self, term: Expr) -> int:
        """A bit for each round in which a condition may hold, as far as tables tell."""
        if term not in self._possible:
            counter, inputs, found = self.loop.counter, self.values.inputs[term], -1
            if counter in inputs:
                ranges = {one: range(one.low, one.high + 1) for one in sorted(inputs, key=lambda one: one is counter)}
                width = len(ranges[counter])
                places = {place % width for place, holds in enumerate(self.values.grid(ranges).column(term)) if holds}
                found = sum(1 << place for place in places)
            self._possible[term] = found
        return self._possible[term]

    def joined(self, ways: list[Way], path: Path | None = None) -> Way | None:
        """One way for several. `path` holds exactly when one of theirs does, if that is known."""
        if len(ways) <= 1:
            return Way(ways[0].path if path is None else path, ways[0].locals) if ways else None
        common = tuple(term for term in ways[0].path if all(term in way.path for way in ways))
        own = [self.all_of(term for term in way.path if term not in common) for way in ways]
        merged = ways[-1].locals.copy()
        for way, condition in zip(ways[-2::-1], own[-2::-1], strict=True):
            for local, one in way.locals.items():
                # A local that only some ways assign is not read after the others.
                other = merged.get(local, one)
                merged[local] = one if one is other else self.values.select(condition, one, other)
        if path is None:
            either = reduce(lambda a, b: self.values.binary("or", a, b), own)
            path = common if either.low else (*common, either)
        return Way(path, merged)

    def block(self, block: ir.Block, way: Way | None) -> Way | None:
        for statement in block:
            self._steps += 1
            if self._steps > _MOST_STEPS:
                raise Unsuitable
            way = way and self._step(statement, way)
        return way

    def _step(self, statement: ir.Statement, way: Way) -> Way | None:
        match statement:
            case ir.Assign(target=target) if target in self._own_lists:
                self._lists.pop(target, None)
                if statement.value.high == 0:
                    self._lists[target] = []
            case ir.Assign(target=target):
                source = bare(statement.value)
                way.locals[target] = self.value(source, way)
                if isinstance(source, Local) and source in self._own_lists:
                    way.locals[target] = self.new_unknown(target)
                    if source in self._lists:
                        self._lengths[way.locals[target]] = source, self._lists[source].copy()
            case ir.Offer():
                if offering := self.where(way, self.value(statement.condition, way)):
                    self.effects.append(Effect(Kind.OFFER, offering.path, self.value(statement.action, offering)))
            case ir.Append():
                self._append(statement, way)
            case ir.Store(array=array) if self._is_private(array):
                self._lists.pop(array.length, None)
            case ir.If():
                return self._branch(statement, way)
            case ir.Labelled():
                onward = self.block(statement.body, Way(way.path, way.locals))
                return self._after(statement, way, [*self._jumps.pop(statement.label, []), *filter(None, [onward])])
            case ir.For() | ir.Loop():
                return self._loop(statement, way)
            case ir.Break() | ir.Continue() | ir.Return() | ir.Exit():
                jump = statement.label if isinstance(statement, ir.Exit) else type(statement)
                self._jumps.setdefault(jump, []).append(way)
                return None
            case ir.Fail():
                self.effects.append(Effect(Kind.FAIL, way.path))
            case _:
                self.effects.append(Effect(Kind.OTHER, way.path))
                self._lose_track(statement, way)
        return way

    def _append(self, append: ir.Append, way: Way) -> None:
        adding, length = self.where(way, self.value(append.condition, way)), append.array.length
        if adding and length not in self._own_lists:
            self.effects.append(Effect(Kind.OTHER, adding.path))
        elif adding and length in self._lists:
            value = self.value(append.value, adding)
            self._steps += len(self._lists[length]) * append.once
            for path, earlier in self._lists[length] if append.once else ():
                same = self.values.binary("==", value, earlier)
                if adding and self.where(adding, *path, same):
                    self._steps += len(path) + len(adding.path)
                    adding = self.where(adding, self.values.negation(self.all_of((*path, same))))
            self._lists[length] += [(adding.path, value)] if adding else []
        if append.target:
            added = self.all_of(term for term in adding.path if term not in way.path) if adding else self.values.false
            known = self.values.true if length in self._lists else self.new_unknown(append.target)
            way.locals[append.target] = self.values.binary("and", added, known)

    def _after(self, statement: ir.Statement, before: Way, ways: list[Way]) -> Way | None:
        return self.joined(ways, None if self.scope.usage.of(statement).jumps else before.path)

    def _branch(self, branch: ir.If, way: Way) -> Way | None:
        condition = self.values.truth(self.value(branch.condition, way))
        then, otherwise = self.where(way, condition), self.where(way, self.values.negation(condition))
        hinted = isinstance(branch.condition, Binary) and branch.condition.op == "rarely"
        if hinted or list(map(type, branch.then)) == [ir.Fail]:
            # An earlier pass keeps a loop in such a branch, only to find out how it fails.
            self.effects += [Effect(Kind.FAIL, then.path)] if then else []
            return self.block(branch.otherwise, way)
        ways = self.block(branch.then, then), self.block(branch.otherwise, otherwise)
        return self._after(branch, way, [one for one in ways if one])

    def _lose_track(self, statement: ir.Statement, way: Way) -> None:
        touched = self.scope.usage.of(statement)
        way.locals.update((local, self.new_unknown(local)) for local in touched.assigned)
        for array in touched.written:
            self._lists.pop(array.length, None)

    def _loop(self, loop: ir.For | ir.Loop, before: Way) -> Way | None:
        outer = {jump: self._jumps.pop(jump) for jump in (ir.Break, ir.Continue) if jump in self._jumps}
        way: Way | None = Way(before.path, before.locals)
        if (
            isinstance(loop, ir.For)
            and (listed := self._lengths.get(self.value(loop.stop, before)))
            and self._unroll
            and not loop.start.high
        ):
            way = self._each_item(loop, way, *listed)
        elif self._is_short(loop):
            way = self._unrolled(loop, before, way)
        elif way:
            way = self._any_round(loop, way)
        ways = [*self._jumps.pop(ir.Break, []), *filter(None, [way])]
        self._jumps.update(outer.items())
        return self._after(loop, before, ways)

    def _is_short(self, loop: ir.For | ir.Loop) -> bool:
        self.nested = True
        if isinstance(loop, ir.Loop):
            return self._unroll and loop.most is not None and loop.most <= 2 * _MOST_ROUNDS
        rounds = loop.stop.high - loop.start.low
        seen = isinstance(loop.start, Const) or not self.scope.profile.runs(loop)
        return self._unroll and (rounds if seen else self.scope.profile.longest(loop)) <= _MOST_ROUNDS

    def _round(self, loop: ir.For | ir.Loop, way: Way | None) -> Way | None:
        if not way:
            return None
        path, onward = way.path, self.block(loop.body, way)
        stays = not self.scope.usage.of_block(loop.body).jumps - {ir.Continue}
        return self.joined([*self._jumps.pop(ir.Continue, []), *filter(None, [onward])], path if stays else None)

    def _unrolled(self, loop: ir.For | ir.Loop, before: Way, way: Way | None) -> Way | None:
        ends = [self.value(end, before) for end in walk.operands(loop)]
        for number in range(_MOST_ROUNDS + 1):
            if way and isinstance(loop, ir.For):
                way.locals[loop.counter] = counter = self.values.binary("+", ends[0], number)
                goes_on = self.values.binary("<", counter, ends[1])
                self._jumps.setdefault(ir.Break, []).extend(
                    filter(None, [self.where(way, self.values.negation(goes_on))])
                )
                way = self.where(way, goes_on)
            if not way:
                return None
            way = self._round(loop, way)
        return way and self._any_round(loop, way)

    def _each_item(self, loop: ir.For, way: Way | None, length: Local, items: list[tuple[Path, Expr]]) -> Way | None:
        self.nested = True
        stays = not self.scope.usage.of_block(loop.body).jumps - {ir.Continue}
        for path, item in items:
            if way and (inside := self.where(way, *path)):
                own = self.all_of(term for term in inside.path if term not in way.path)
                inside.locals[loop.counter] = counter = self.new_unknown(loop.counter)
                self._items[length, counter] = item
                ways = self._round(loop, inside), self.where(way, self.values.negation(own))
                way = self.joined([one for one in ways if one], way.path if stays else None)
        return way

    def _any_round(self, loop: ir.For | ir.Loop, way: Way) -> Way:
        """A loop of which nothing is known but what one of its rounds may do."""
        self._lose_track(loop, way)
        inside = self.where(way, self.new_unknown(Local(0, 1)))
        if inside and isinstance(loop, ir.For):
            inside.locals[loop.counter] = self.new_unknown(loop.counter)
        breaks = self._jumps.pop(ir.Break, [])
        self._round(loop, inside)
        self._jumps[ir.Break] = breaks
        self._lose_track(loop, way)
        if self.scope.usage.of(loop).jumps:
            way.path = (*way.path, self.new_unknown(Local(0, 1)))
        return way

    def change(self, value: Expr, local: Local) -> Expr:
        """A condition that holds in at least the rounds which give a carried local another value."""
        values = self.values
        if value is local:
            return values.false
        if type(value) is Select:
            return values.select(value.condition, self.change(value.then, local), self.change(value.otherwise, local))
        if type(value) is Binary and value.op in ("+", "or", "|", "and"):
            for one, other in (value.left, value.right), (value.right, value.left):
                if (inner := self.change(one, local)) is not values.true:
                    acts = values.negation(other) if value.op == "and" else self._not_zero(other)
                    return values.binary("or", inner, acts)
        return values.true

    def _not_zero(self, value: Expr) -> Expr:
        if type(value) is Binary and value.op == "*":
            return self.values.binary("and", self._not_zero(value.left), self._not_zero(value.right))
        return self.values.truth(value)
