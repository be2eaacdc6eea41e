"""Runs through a function as far as can be done before play, and writes what remains to do.

Constants and copies are passed on, a value is worked out once, checks that earlier ones settle drop out, short loops
are written out, and arithmetic on small numbers becomes a look-up. In the result each local is assigned once, but for
those in which ways meet: they are assigned on each way in.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from rulekit.backends.memory import width
from rulekit.backends.native.optimiser.facts import Bounds, Contents, Facts
from rulekit.backends.native.optimiser.scope import Whole
from rulekit.backends.native.optimiser.usage import Usage, new_label, size
from rulekit.backends.native.optimiser.values import Values, children, is_calculated
from rulekit.ir import statements as ir
from rulekit.ir import walk
from rulekit.ir.expressions import (
    FALSE,
    Array,
    Binary,
    Const,
    Expr,
    Load,
    Local,
    Select,
    Storage,
    Within,
    bare,
    range_of,
    within,
)

_MOST_ROUNDS, _LARGEST_UNROLLED = 5, 500
_FEWEST_SCANNED = 4
# What a value must cost to be looked up instead, and to be worth a branch.
_COSTLY, _LARGEST_ARMS = 5, 30


@dataclass
class _Way:
    """A way to a place where ways meet: the code that it ends in, and what is known there."""

    code: ir.Block
    facts: Facts
    jumps: bool = False

    def add(self, statement: ir.Statement) -> None:
        self.code.insert(len(self.code) - self.jumps, statement)


def propagated(whole: Whole, given: Iterable[Local], body: ir.Block, unroll: bool) -> ir.Block:
    run = _Run(whole, body, unroll)
    for local in given:
        run.facts.locals[local] = run.values.of(local)
    run.block(body)
    return run.code


class _Run:
    def __init__(self, whole: Whole, body: ir.Block, unroll: bool) -> None:
        self.whole, self.usage, self.unroll = whole, Usage(body, whole.changes), unroll
        self.values = Values()
        self.facts = Facts(self.values)
        self.code: ir.Block = []
        # The lengths of lists that grow stay as they are, since an append changes them.
        self.lists = {found.array.length: found.array for found in walk.statements(body) if type(found) is ir.Append}
        # For each jump: the statement that stands for it, and the ways that have taken it.
        self.targets: dict[object, tuple[ir.Statement, list[_Way]]] = {}
        self.loaded: dict[Expr, tuple[Array, Contents, Expr]] = {}
        every = (found for found in walk.statements(body) if isinstance(found, (ir.Store, ir.Append)))
        self.stores = Counter(found.array for found in every if found.array.storage is Storage.LOCAL)
        self.offered: list[Bounds] = []
        self.last_store = self.values.false, self.values.false

    def fresh(self, low: int, high: int, value: Expr | None = None) -> Local:
        """A local of which nothing is known but its range."""
        local = Local(low, high)
        self.values.of(local)
        if value:
            self.code.append(ir.Assign(local, value))
        return local

    def value(self, expr: Expr) -> Expr:
        facts = self.facts
        if type(expr) is Local:
            if expr in self.lists:
                if expr in facts.lengths:
                    return self.values.of(facts.lengths[expr])
                return self._held((facts.contents(self.lists[expr]), expr), expr)
            return facts.current(facts.locals[expr])
        if type(expr) is Within:
            return self.value(expr.value)
        if type(expr) is Const:
            return self.values.of(expr)
        parts = list(map(self.value, children(expr)))
        if type(expr) is Load:
            return self._entry(expr.array, parts[0])
        if type(expr) is Select:
            parts[0] = facts.decided(parts[0])
        result = self.values.rebuilt(expr, parts)
        if type(expr) is Binary and (parts[0] in facts.bounds or parts[1] in facts.bounds):
            return facts.narrowed(result, *range_of(expr.op, *map(facts.ranged, parts)))
        return facts.current(result)

    def _held(self, key: object, expr: Expr) -> Expr:
        if key not in self.facts.holders:
            self.facts.holders[key] = self.fresh(expr.low, expr.high, expr)
        return self.facts.current(self.facts.holders[key])

    def _entry(self, array: Array, index: Expr) -> Expr:
        facts = self.facts
        if array.storage is Storage.TABLE:
            reach = array[facts.ranged(index)]
            return facts.narrowed(self.values.load(array, index), reach.low, reach.high)
        contents = facts.contents(array)
        while contents.stored:
            before, place, stored = contents.stored
            if place is index:
                return facts.current(stored)
            if place.low <= index.high and index.low <= place.high:
                break
            contents = before
        if contents.copied and facts.contents(contents.copied[0]) is contents.copied[1]:
            return self._entry(contents.copied[0], self.values.binary("+", index, contents.copied[2]))
        entry = self._held((contents, index), Load(array, self.written(index), array.low, array.high))
        self.loaded[entry] = array, contents, index
        return entry

    def written(self, value: Expr) -> Expr:
        """A value as an expression that can stand here."""
        low, high = self.facts.range(value)
        if low == high:
            return Const(low)
        if type(value) is Local or value in self.facts.holders:
            return within(self.facts.holders.get(value, value), low, high)
        return self._spelt_out(value) if not self._is_looked_up(value) else self._looked_up(value)

    def _spelt_out(self, value: Expr) -> Expr:
        parts, (low, high) = list(map(self.written, children(value))), self.facts.range(value)
        if type(value) is Binary:
            return Binary(value.op, parts[0], parts[1], low, high)
        return Load(value.array, parts[0], low, high) if type(value) is Load else within(Select(*parts), low, high)

    def _is_looked_up(self, value: Expr) -> bool:
        inputs, cost = self.values.inputs[value], self.values.cost[value]
        if not self.whole.does("tables") or cost < 4:
            return False
        if type(value) is Load and len(inputs) == 1:
            return True
        return min(cost, self._effort(value) + 1) >= _COSTLY + 2 * (len(inputs) - 1)

    def _effort(self, value: Expr) -> int:
        """The instructions that a value takes, given the locals at hand."""
        if value in self.facts.holders or not children(value):
            return 0
        own = 2 if type(value) is not Binary else 4 if value.op in "/%" else 1
        return own + sum(map(self._effort, children(value)))

    def _looked_up(self, value: Expr) -> Expr:
        ranges = {}
        index: Expr = FALSE
        for one in self.values.inputs[value]:
            low, high = self.facts.range(one)
            low = 0 if low == 1 < high else low  # saves a subtraction
            ranges[one] = range(low, high + 1)
            index = index * len(ranges[one]) + (self.written(one) - low)
        low, high = self.facts.range(value)
        column = [low if n < low else high if n > high else n for n in self.values.grid(ranges).column(value)]
        return self.whole.table(column)[index]

    def expr(self, expr: Expr) -> Expr:
        return self.written(self.value(expr))

    def hold(self, value: Expr) -> Expr:
        if children(value) and value not in self.facts.holders:
            written = self.written(value)
            self.facts.holders[value] = self.fresh(written.low, written.high, written)
            return self.facts.narrowed(value, written.low, written.high)
        return value

    def forget(self, arrays: Iterable[Array]) -> None:
        self.facts.memory.update((array, Contents()) for array in arrays)

    def block(self, block: ir.Block) -> bool:
        """Says whether play can get to the end."""
        return all(map(self.statement, block))

    def statement(self, statement: ir.Statement) -> bool:
        match statement:
            case ir.Assign():
                self._assign(statement.target, self.value(statement.value))
            case ir.Store(array=array):
                index, value = self.value(statement.index), self.hold(self.value(statement.value))
                self.code.append(ir.Store(array, self.written(index), self.written(value)))
                self.facts.memory[array] = Contents(stored=(self.facts.contents(array), index, value))
                self.last_store = index, value
            case ir.If():
                return self._branch(statement)
            case ir.For() | ir.Loop():
                return self._loop(statement)
            case ir.Labelled():
                return self._labelled(statement, [statement.label], statement.body)
            case ir.Break() | ir.Continue() | ir.Exit():
                jump, ways = self.targets[statement.label if isinstance(statement, ir.Exit) else type(statement)]
                self.code.append(jump)
                ways.append(_Way(self.code, self.facts, jumps=True))
                return False
            case ir.Choose():
                self._choose(statement)
            case _:
                return self._plain(statement)
        return True

    def _assign(self, target: Local, value: Expr) -> None:
        if target in self.lists:
            self.code.append(ir.Assign(target, self.written(value)))
            self.forget([self.lists[target]])
            self._note_length(target, value.value if type(value) is Const else None)
            return
        value = self.hold(value)
        low, high = self.facts.range(value)
        if max(low, target.low) <= min(high, target.high) and (low < target.low or high > target.high):
            # The compiler knows more of this local than follows from its value.
            claim = Within(self.written(value), max(low, target.low), min(high, target.high))
            source, value = value, self._held((value, claim.low, claim.high), claim)
            if type(source) is Load:
                self.loaded[value] = source.array, self.facts.contents(source.array), source.index
            elif source in self.loaded:
                self.loaded[value] = self.loaded[source]
        self.facts.locals[target] = value

    def _note_length(self, length: Local | None, known: int | None) -> None:
        if known is not None and self.whole.does("lengths"):
            self.facts.lengths[length] = known
        else:
            self.facts.lengths.pop(length, None)

    def _grow(self, append: ir.Append, before: dict[Local | None, int], times: int) -> None:
        known = before.get(append.array.length) if append.condition.low and not append.once else None
        self._note_length(append.array.length, None if known is None else known + times)

    def _plain(self, statement: ir.Statement) -> bool:
        new = walk.with_operands(statement, self.expr)
        if isinstance(new, (ir.Offer, ir.Append)) and not new.condition.high:
            self.facts.locals.update((local, self.values.false) for local in [walk.assigned(new)] if local)
            return True
        if isinstance(new, ir.Offer):
            self.offered.append((new.action.low, new.action.high))
        if target := walk.assigned(statement):
            self.facts.locals[target] = self.fresh(target.low, target.high)
            new = walk.changed(new, {"target": self.facts.locals[target]})
        self.code.append(new)
        if isinstance(new, ir.Append):
            self._grow(new, self.facts.lengths, 1)
        if isinstance(statement, (ir.Call, ir.Append)):
            self.forget(self.usage.of(statement).written)
        return not walk.leaves([statement])

    def _choose(self, choose: ir.Choose) -> None:
        player, before, self.offered = self.expr(choose.player), self.facts, []
        offers, _ = self._apart(choose.offers, before.copy())
        self.facts = before
        self._unsettle(choose)
        highest = min(max((high for _, high in self.offered), default=0), choose.target.high)
        target = self.facts.locals[choose.target] = self.fresh(-1, highest)
        self.code.append(ir.Choose(target, player, offers, choose.most, choose.site))

    def _written_by(self, statement: ir.Statement) -> list[Array]:
        touched = self.usage.of(statement)
        return [*touched.written, *(self.lists[local] for local in touched.assigned if local in self.lists)]

    def _unsettle(self, statement: ir.Statement) -> None:
        self.forget(self._written_by(statement))
        for length in _resized([statement]) if self.facts.lengths else ():
            self._note_length(length, None)

    def _apart(self, block: ir.Block, facts: Facts) -> tuple[ir.Block, list[_Way]]:
        """The code of an inner block, and the way off its end if there is one."""
        outer, self.code, self.facts = self.code, [], facts
        ways = [_Way(self.code, self.facts)] if self.block(block) else []
        code, self.code = self.code, outer
        return code, ways

    def _variables(self, statement: ir.Statement) -> list[Local]:
        return [local for local in self.usage.of(statement).assigned if local not in self.lists]

    def _meet(self, statement: ir.Statement, before: Facts, ways: list[_Way]) -> bool:
        if len(ways) <= 1:
            self.facts = ways[0].facts if ways else before
            return bool(ways)
        for local in self._variables(statement):
            arriving = [(way, way.facts.locals[local]) for way in ways if local in way.facts.locals]
            if len(arriving) < len(ways):
                before.locals.pop(local, None)
            elif all(value is arriving[0][1] is before.locals.get(local) for _, value in arriving):
                continue
            else:
                lows, highs = zip(*(way.facts.range(value) for way, value in arriving), strict=True)
                merged = before.locals[local] = self.fresh(min(lows), max(highs))
                before.origins[merged] = [(value, way.facts.bounds) for way, value in arriving]
                for way, value in arriving:
                    self._hand_over(way, merged, value)
        self.facts = before
        first = ways[0].facts
        before.lengths = dict(set(first.lengths.items()).intersection(*(way.facts.lengths.items() for way in ways)))
        changed = (one for one in self._written_by(statement))
        self.forget(one for one in changed if any(way.facts.contents(one) is not before.contents(one) for way in ways))
        for value, _ in first.bounds.items() - before.bounds.items():
            lows, highs = zip(*(way.facts.range(value) for way in ways), strict=True)
            before.narrowed(value, min(lows), max(highs))
        return True

    def _hand_over(self, way: _Way, target: Local, value: Expr) -> None:
        self.facts = way.facts
        way.add(ir.Assign(target, self.written(value)))

    def _branch(self, branch: ir.If) -> bool:
        condition = self.facts.decided(self.values.truth(self.value(branch.condition)))
        if type(condition) is Const:
            return self.block(branch.then if condition.value else branch.otherwise)
        before, test = self.facts, self.written(condition)
        if type(test) is Const:
            return self.block(branch.then if test.value else branch.otherwise)
        arms, ways = [], []
        for arm, holds in (branch.then, True), (branch.otherwise, False):
            facts = before.copy()
            facts.assume(condition, holds)
            code, onward = self._apart(arm, facts)
            arms.append(code)
            ways += onward
        if len(ways) == 2 and self._as_selects(branch, condition, before, ways):
            return True
        # The profile knows a branch by its condition, so that is an object of its own.
        self.code.append(ir.If(Within(test, 0, 1) if type(test) is Local else test, *arms))
        return self._meet(branch, before, ways)

    def _as_selects(self, branch: ir.If, condition: Expr, before: Facts, ways: list[_Way]) -> bool:
        """Arms that only calculate a little need no branch."""
        code = [*ways[0].code, *ways[1].code]
        if (
            not all(type(one) is ir.Assign and one.target not in self.lists for one in code)
            or size(code) > _LARGEST_ARMS
        ):
            return False
        made = set(map(walk.assigned, code))
        merged = {}
        for local in self._variables(branch):
            one, other = (way.facts.locals.get(local) for way in ways)
            if one and other:
                if not (self._is_safe(one, before, made) and self._is_safe(other, before, made)):
                    return False
                lows, highs = zip(ways[0].facts.range(one), ways[1].facts.range(other), strict=True)
                merged[local] = self.values.select(condition, one, other), min(lows), max(highs)
        self.facts = before
        for local, (value, low, high) in merged.items():
            before.locals[local] = self.hold(before.narrowed(value, low, high))
        return True

    def _is_safe(self, value: Expr, facts: Facts, made: set[Local | None]) -> bool:
        """Whether a value can be worked out with no more than these facts, and without some locals."""
        if value in facts.holders or not children(value):
            return value not in made
        if type(value) is Load:
            low, high = facts.range(value.index)
            if low < 0 or high >= value.array.size:
                return False
        elif (
            type(value) is Binary
            and value.op in ("/", "%", "<<", ">>")
            and not 0 < value.right.low <= value.right.high < 32
        ):
            return False
        return (
            is_calculated(value)
            and max(-value.low, value.high) < 2**62
            and all(self._is_safe(part, facts, made) for part in children(value))
        )

    def _labelled(self, statement: ir.Statement, jumps: list[object], body: ir.Block | list[Expr]) -> bool:
        """A block that some jumps leave; or for a loop, its rounds with these values of the counter."""
        label, before, outer = new_label(), self.facts, self.targets
        ways: list[_Way] = []
        self.targets = outer | dict.fromkeys(jumps, (ir.Exit(label), ways))
        around, self.code, self.facts = self.code, [], before.copy()
        if isinstance(statement, ir.For) and ir.Break in jumps:
            goes_on = all(self._round(statement, number) for number in body)  # type: ignore[arg-type]
        else:
            goes_on = self.block(body)  # type: ignore[arg-type]
        code, self.code, self.targets = self.code, around, outer
        if ways and ways[-1].code is code:
            del code[-1], ways[-1]
            goes_on = True
        if not ways:
            self.code += code
            for way in (way for _, others in outer.values() for way in others if way.code is code):
                way.code = self.code
            return goes_on
        self.code.append(ir.Labelled(label, code))
        return self._meet(statement, before, [*ways, *[_Way(code, self.facts)] * goes_on])

    def _round(self, loop: ir.For, number: Expr) -> bool:
        self.facts.locals[loop.counter] = number
        return self._labelled(loop, [ir.Continue], loop.body)

    def _loop(self, loop: ir.For | ir.Loop) -> bool:
        if isinstance(loop, ir.Loop):
            return self._repeated(loop, loop.most)
        start, stop = self.hold(self.value(loop.start)), self.hold(self.value(loop.stop))
        first, last = max(self.facts.range(start)[0], loop.start.low), min(self.facts.range(stop)[1], loop.stop.high)
        if first >= last:
            return True
        if type(start) is Const and type(stop) is Const and self._is_unrolled(loop, last - first):
            return self._labelled(loop, [ir.Break], [self.values.of(n) for n in range(first, last)])
        ends = within(self.written(start), first, start.high), within(self.written(stop), stop.low, last)
        return self._repeated(loop, last - first, (self.fresh(first, last - 1), *ends))

    def _is_unrolled(self, loop: ir.For, rounds: int) -> bool:
        if rounds == 1:
            return True
        if not (self.unroll and rounds <= _MOST_ROUNDS and size(loop.body) * rounds <= _LARGEST_UNROLLED):
            return False
        if rounds >= _FEWEST_SCANNED and _reads_a_row(loop):
            return False  # one scan will do for all its rounds
        return not any(isinstance(one, (ir.Call, ir.Choose, ir.Chance)) for one in walk.statements(loop.body))

    def _repeated(
        self, loop: ir.For | ir.Loop, most: int | None, counting: tuple[Local, Expr, Expr] | None = None
    ) -> bool:
        before, outer, around = self.facts, self.targets, self.code
        carried: dict[Local, Local] = {}
        starts: dict[Local, Bounds] = {}
        for local in self._variables(loop):
            if local in before.locals and local is not walk.assigned(loop):
                low, high = starts[local] = before.range(before.locals[local])
                first = self.written(before.locals[local])
                carried[local] = self.fresh(min(low, local.low), max(high, local.high), first)
        lengths = before.lengths.copy()
        self._unsettle(loop)
        breaks: list[_Way] = []
        rounds: list[_Way] = []
        self.targets = outer | {ir.Break: (ir.Break(), breaks), ir.Continue: (ir.Continue(), rounds)}
        self.code, self.facts = [], before.copy()
        heads = {local: self.fresh(home.low, home.high, home) for local, home in carried.items()}
        self.facts.locals.update(heads)
        if counting:
            self.facts.locals[walk.assigned(loop) or counting[0]] = counting[0]
        if self.block(loop.body):
            rounds.append(_Way(self.code, self.facts))
        body, self.code, self.targets = self.code, around, outer
        onward = rounds + breaks if counting else rounds
        for local, home in carried.items():
            arriving = [(way, way.facts.locals[local]) for way in onward]
            for way, value in arriving:
                if value is not heads[local]:
                    self._hand_over(way, home, value)
            home.low, home.high = _reach(heads[local], starts[local], arriving, most)
        if not counting:
            self.code.append(ir.Loop(body, loop.span, most))
            return self._meet(loop, before, breaks)
        self.code.append(ir.For(*counting, body, loop.span))
        self.facts = before
        for local, home in carried.items():
            before.locals[local] = self.fresh(home.low, home.high, home)
        if lengths and type(counting[1]) is type(counting[2]) is Const and not walk.jumps(body):
            for append in (one for one in body if isinstance(one, ir.Append)):
                if _resized(body).count(append.array.length) == 1:
                    self._grow(append, lengths, counting[2].low - counting[1].low)
        if not (carried or breaks) and counting[1].high == 0 == counting[1].low:
            self._note_copy(counting[0], body)
        return True

    def _note_copy(self, counter: Local, body: ir.Block) -> None:
        """After a loop that copies a row into a local array, reads of that array can go to the row."""
        *steps, store = body or [ir.Break()]
        if not (isinstance(store, ir.Store) and self.stores[store.array] == 1 and self.whole.does("copies")):
            return
        index, value = self.last_store
        if index is not counter or not all(type(step) is ir.Assign for step in steps):
            return
        table = (value.array, self.facts.contents(value.array), value.index) if type(value) is Load else None
        if (source := table or self.loaded.get(value)) and source[0] is not store.array:
            offset = self._less(source[2], counter)
            inside = {counter, *map(walk.assigned, steps)}
            if offset and not any(part in inside for part in walk.parts(offset)):
                self.facts.memory[store.array] = Contents(copied=(source[0], self.facts.contents(source[0]), offset))

    def _less(self, total: Expr, term: Expr) -> Expr | None:
        """A sum without one of its terms."""
        if total is term:
            return self.values.false
        if type(total) is Binary and total.op == "+":
            for one, other in (total.left, total.right), (total.right, total.left):
                if rest := self._less(one, term):
                    return self.values.binary("+", rest, other)
        return None


def _resized(block: ir.Block) -> list[Local | None]:
    """The length of each list that is appended to, among all locals that are assigned."""
    return [one.array.length if isinstance(one, ir.Append) else walk.assigned(one) for one in walk.statements(block)]


def _reads_a_row(loop: ir.For) -> bool:
    parts = (part for one in walk.statements(loop.body) for part in walk.parts(*walk.operands(one)))
    entries = (part for part in parts if type(part) is Load and part.array.storage is Storage.POSITION)
    return any(width(one.array) == 1 and _has_term(one.index, loop.counter) for one in entries)


def _has_term(total: Expr, term: Local) -> bool:
    total = bare(total)
    return total is term or (
        type(total) is Binary and total.op == "+" and any(_has_term(one, term) for one in children(total))
    )


def _reach(head: Local, start: Bounds, arriving: list[tuple[_Way, Expr]], most: int | None) -> Bounds:
    """The bounds of a local that a loop carries, from its first value and from what each round makes of it."""
    ends = [start, *(way.facts.range(value) for way, value in arriving if value is not head)]
    low, high = min(end[0] for end in ends), max(end[1] for end in ends)
    changes = [_change(way.facts, value, head) for way, value in arriving]
    if most is not None and None not in changes:
        low = max(low, start[0] + (most + 1) * min([0, *(change[0] for change in changes if change)]))
        high = min(high, start[1] + (most + 1) * max([0, *(change[1] for change in changes if change)]))
    return max(low, head.low), min(high, head.high)


def _change(facts: Facts, value: Expr, head: Local, depth: int = 6) -> Bounds | None:
    """How much more than `head` a value is, where that is plain."""
    if value is head:
        return 0, 0
    if depth and type(value) is Binary and value.op == "+":
        for one, other in (value.left, value.right), (value.right, value.left):
            if change := _change(facts, one, head, depth - 1):
                return change[0] + other.low, change[1] + other.high
    ways = children(value)[1:] if type(value) is Select else [one for one, _ in facts.origins.get(value, ())]
    changes = [_change(facts, one, head, depth - 1) for one in ways if depth]
    found = [change for change in changes if change]
    return (min(low for low, _ in found), max(high for _, high in found)) if found and found == changes else None
