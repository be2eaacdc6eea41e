"""Local lists: finds where they grow, and does without those that one loop fills for another."""

from collections import Counter
from dataclasses import dataclass, replace

from rulekit.backends.native.optimiser import bits
from rulekit.backends.native.optimiser.scope import Whole
from rulekit.backends.native.optimiser.usage import Usage, new_label, redirected, size
from rulekit.backends.native.optimiser.values import is_truth
from rulekit.diagnostics import Span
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
    Storage,
    bare,
    binary,
    same,
    within,
)

_LARGEST_COPIES = 120
_MOST_MARKS = 1_024


def is_copy(loop: ir.For) -> bool:
    """Whether a loop only fills an array from its start."""
    store = loop.body[0] if len(loop.body) == 1 else None
    return isinstance(store, ir.Store) and bare(store.index) is loop.counter and same(loop.start, FALSE)


def with_appends(block: ir.Block) -> ir.Block:
    """The lowering adds to a list by writing past its end, and then adding 0 or 1 to its length."""
    result: ir.Block = []
    for statement in block:
        match result[-1:], statement:
            case [ir.Store(array, index, value)], ir.Assign(length, Binary(op="+", left=old, right=step)) if (
                array.length is length is index is old and is_truth(step)
            ):
                result[-1] = ir.Append(array, value, step)
                result[-4:] = _once(result[-4:])
                continue
        result.append(walk.with_blocks(statement, with_appends))
    return result


def _once(code: ir.Block) -> ir.Block:
    """To leave out repeats, the lowering first goes through the list."""
    match code:
        case [
            ir.Assign(fresh, guard),
            ir.Assign(stop, length),
            ir.For(body=[ir.Assign() as step]) as loop,
            ir.Append(array, value) as append,
        ]:
            test = fresh & array[loop.counter].ne(value)
            whole = bare(length) is array.length and loop.stop is stop and same(loop.start, FALSE)
            alike = step.target is fresh is append.condition and walk.shape(step.value) == walk.shape(test)
            if whole and alike:
                return [ir.Append(array, value, guard, True, fresh)]
    return code


def with_plain_copies(body: ir.Block) -> ir.Block:
    """A list that is only ever a copy of a row need not count its items one by one."""
    changes: Counter[object] = Counter()
    for statement in walk.statements(body):
        changes[
            statement.array.length if isinstance(statement, (ir.Append, ir.Store)) else walk.assigned(statement)
        ] += 1

    def change(block: ir.Block) -> ir.Block:
        result: ir.Block = []
        for loop in block:
            append = _row_appended(loop)
            length = append.array.length if append else None
            emptied = any(
                isinstance(one, ir.Assign) and one.target is length and same(one.value, FALSE) for one in result[-3:]
            )
            if append and length and emptied and changes[length] == 2 and isinstance(loop, ir.For):
                result.append(replace(loop, body=[*loop.body[:-1], ir.Store(append.array, loop.counter, append.value)]))
                result.append(ir.Assign(length, binary("max", loop.stop, 0)))
            else:
                result.append(walk.with_blocks(loop, change))
        return result

    return change(body)


def _row_appended(loop: ir.Statement) -> ir.Append | None:
    if not (isinstance(loop, ir.For) and same(loop.start, FALSE) and loop.body):
        return None
    *steps, append = loop.body
    if not (isinstance(append, ir.Append) and append.condition.low and not append.once):
        return None
    if len(steps) > 1 or not all(isinstance(step, ir.Assign) for step in steps):
        return None
    value = bare(
        walk.operands(steps[0])[0] if steps and same(append.value, walk.assigned(steps[0]) or FALSE) else append.value
    )
    reads_itself = any(part is append.array.length for one in loop.body for part in walk.parts(*walk.operands(one)))
    return append if isinstance(value, Load) and not reads_itself else None


@dataclass
class Collector:
    """The arrays in which a function gathers what it yields, and a local list to stand for them."""

    items: Array
    count: Array
    marks: Array
    own: Array

    @property
    def start(self) -> ir.Statement:
        assert self.own.length
        return ir.Assign(self.own.length, FALSE)

    def appending(self, code: ir.Block) -> ir.Block:
        """No value is marked, so each looks fresh, and the append leaves out the repeats."""
        result: ir.Block = []
        for statement in code:
            if isinstance(statement, ir.Store) and statement.array is self.count:
                store, step = result.pop(), bare(statement.value)
                assert isinstance(store, ir.Store) and isinstance(step, Binary)
                result.append(ir.Append(self.own, store.value, step.right, once=True))
            elif not (isinstance(statement, ir.Store) and statement.array is self.marks):
                result.append(walk.with_blocks(walk.renamed(statement, self._unmarked), self.appending))
        return result

    def _unmarked(self, part: Expr) -> Expr:
        return FALSE if isinstance(part, Load) and part.array is self.marks else part

    def without_emptying(self, code: ir.Block) -> ir.Block:
        """The count stays 0 now."""
        return [
            one for one in code if not (isinstance(one, ir.Store) and one.array is self.count and not one.value.high)
        ]

    def taking(self, code: ir.Block) -> ir.Block:
        def own(part: Expr) -> Expr:
            if isinstance(part, Load) and part.array is self.count:
                return self.own.length or part
            return self.own[part.index] if isinstance(part, Load) and part.array is self.items else part

        def change(statement: ir.Statement) -> ir.Block:
            unmarks = isinstance(statement, ir.Store) and statement.array is self.marks
            return [] if unmarks else [walk.renamed(statement, own)]

        return walk.rewrite(code, change)


def collector(code: ir.Block) -> Collector | None:
    """If this code takes over what a function has yielded, and clears the marks of those values."""
    match code:
        case [
            *_,
            ir.Assign(value=count),
            ir.For(body=[ir.Assign(target=item, value=entry), ir.Append(), ir.Store() as mark]),
        ]:
            count, entry = bare(count), bare(entry)
            if isinstance(count, Load) and isinstance(entry, Load) and mark.index is item and same(mark.value, FALSE):
                room = item.high - item.low + 1
                own = Array(Storage.LOCAL, room + 1, min(item.low, 0), max(item.high, 0), length=Local(0, room))
                arrays = entry.array, count.array, mark.array
                return Collector(*arrays, own) if all(one.storage is Storage.BESIDE for one in arrays) else None
    return None


def only_counted(body: ir.Block) -> ir.Block:
    """A list of which nothing but the length is read is just that number."""
    every = list(walk.statements(body))
    parts = (part for one in every for part in walk.parts(*walk.operands(one)))
    read = {part.array for part in parts if isinstance(part, Load)}
    read |= {one.weights for one in every if isinstance(one, ir.Chance)}
    read |= {one.array for one in every if isinstance(one, ir.Append) and one.once}

    def change(one: ir.Statement) -> ir.Block:
        if isinstance(one, ir.Append) and one.array not in read and one.array.length:
            return [ir.Assign(one.array.length, one.array.length + one.condition)]
        return [one]

    return walk.rewrite(body, change)


def fused(whole: Whole, body: ir.Block) -> ir.Block:
    """Where a list is filled only to be looped over, the body of that loop takes the place of each append."""
    while any(isinstance(statement, ir.Append) for statement in walk.statements(body)):
        fusion = _Fusion(whole, Usage(body, whole.changes))
        body = fusion.block(body)
        if not fusion.happened:
            break
    return body


class _Fusion:
    def __init__(self, whole: Whole, usage: Usage) -> None:
        self.whole, self.usage, self.happened = whole, usage, False

    def block(self, block: ir.Block) -> ir.Block:
        lengths: dict[Expr, int] = {}
        for place, statement in enumerate(block):
            if isinstance(statement, ir.Assign):
                lengths[statement.target] = place
            elif isinstance(statement, ir.For) and bare(statement.stop) in lengths and same(statement.start, FALSE):
                joined = self._joined(block, lengths[bare(statement.stop)], place)
                if joined is not None:
                    self.happened = True
                    return joined
        return [walk.with_blocks(statement, self.block) for statement in block]

    def _joined(self, block: ir.Block, measured: int, place: int) -> ir.Block | None:
        measuring, loop, total = block[measured], block[place], self.usage.total
        assert isinstance(measuring, ir.Assign) and isinstance(loop, ir.For)
        length = bare(measuring.value)
        filling = [at for at in range(measured) if length in self.usage.of(block[at]).shared]
        if len(filling) < 2 or not isinstance(length, Local) or total[measuring.target] != 2:
            return None
        if len(filling) > 2:
            # Lists that are joined, as in `a + b`, are filled one after the other.
            whole = self.usage.grouped(block[filling[1] : filling[-1] + 1])
            shorter = filling[-1] - filling[1]
            return self._joined(
                [*block[: filling[1]], whole, *block[filling[-1] + 1 :]], measured - shorter, place - shorter
            )
        emptying, producer = (block[at] for at in filling)
        appends = [
            one for one in walk.statements([producer]) if isinstance(one, ir.Append) and one.array.length is length
        ]
        if not (appends and isinstance(emptying, ir.Assign) and same(emptying.value, FALSE)):
            return None
        array = appends[0].array
        parts = [part for one in walk.statements(loop.body) for part in walk.parts(*walk.operands(one))]
        reads = sum(
            isinstance(part, Load) and part.array is array and bare(part.index) is loop.counter for part in parts
        )
        if (total[length], total[array], total[loop.counter]) != (len(appends) + 2, len(appends) + reads, reads + 1):
            return None
        between = [one for one in block[filling[1] + 1 : place] if one is not measuring]
        if any(one.once for one in appends) or (len(appends) - 1) * size(loop.body) > _LARGEST_COPIES:
            return None
        if not self._can_wait(producer, array, between, loop):
            return None
        item, done, onward = Local(array.low, array.high), new_label(), new_label()

        def as_item(part: Expr) -> Expr:
            return item if isinstance(part, Load) and part.array is array else part

        def in_place(statement: ir.Statement) -> ir.Block:
            if not (isinstance(statement, ir.Append) and statement.array is array):
                return [statement]
            body = walk.rewrite(redirected(loop.body, done, onward), lambda one: [walk.renamed(one, as_item)])
            return [ir.If(statement.condition, [ir.Assign(item, statement.value), ir.Labelled(onward, body)], [])]

        before = [one for one in block[: filling[1]] if one is not emptying]
        return [*before, *between, ir.Labelled(done, walk.rewrite([producer], in_place)), *block[place + 1 :]]

    def _can_wait(self, producer: ir.Statement, array: Array, between: ir.Block, loop: ir.For) -> bool:
        """Whether it is all the same if the list is filled later, by turns with the loop, and perhaps in part."""
        own, later = self.usage.of(producer), self.usage.of_block([*between, loop])
        private = all(one is array or (one.storage is Storage.LOCAL and one not in own.shared) for one in own.written)
        every = list(walk.statements([producer]))
        if own.assigned or own.jumps or not private or later.written & set(walk.arrays([producer])):
            return False
        if any(isinstance(one, (ir.Call, ir.Chance, ir.Random, ir.Stop, ir.Offer)) for one in every):
            return False
        if own.shared.keys() & later.assigned.keys() or self.usage.of_block(between).jumps:
            return False
        if not any(isinstance(one, ir.Fail) for one in every):
            return True
        # The fault must still come about, and be the first where it matters which one does.
        ending = (
            (ir.Stop, ir.Call, ir.Choose)
            if self.whole.results_only
            else (ir.Stop, ir.Call, ir.Fail, ir.Chance, ir.Choose)
        )
        lasting = any(one.storage is not Storage.LOCAL for one in later.written) and not self.whole.results_only
        stops = any(isinstance(one, ending) for one in walk.statements([*between, loop]))
        return not (lasting or stops or self.usage.of_block(loop.body).jumps - {ir.Continue})


def without_appends(body: ir.Block, span: Span) -> ir.Block:
    """Writes appends out. What a list holds already is kept in a bit set, or for more values in an array of marks.

    With still more, the list is searched.
    """
    ranges: dict[Local | None, tuple[int, int]] = {}
    for one in walk.statements(body):
        if isinstance(one, ir.Append) and one.once:
            low, high = ranges.get(one.array.length, (one.value.low, one.value.high))
            ranges[one.array.length] = min(low, one.value.low), max(high, one.value.high)
    held = {
        length: Local(0, bits.full(bits.MOST_BITS))
        if high - low < bits.MOST_BITS
        else Array(Storage.LOCAL, high - low + 1, 0, 1, length=length)
        for length, (low, high) in ranges.items()
        if high - low < max(_MOST_MARKS, length.high if length else 0)
    }

    def change(statement: ir.Statement) -> ir.Block:
        if isinstance(statement, ir.Assign) and (marks := held.get(statement.target)):
            if isinstance(marks, Local):
                return [statement, ir.Assign(marks, FALSE)]
            place = Local(0, marks.size - 1)
            return [statement, ir.For(place, FALSE, Const(marks.size), [ir.Store(marks, place, FALSE)], span)]
        if not isinstance(statement, ir.Append):
            return [statement]
        array, length, value, adds = statement.array, statement.array.length, statement.value, statement.condition
        assert length
        code: ir.Block = []
        if marks := held.get(length):
            place_, adds = value - ranges[length][0], statement.target or Local(0, 1)
            if isinstance(marks, Local):
                code.append(ir.Assign(adds, statement.condition & marks.has_bit(place_).eq(0)))
                code.append(ir.Assign(marks, binary("|", marks, binary("<<", statement.condition, place_))))
            else:
                code.append(ir.Assign(adds, statement.condition & marks[place_].eq(0)))
                code.append(ir.Store(marks, place_, marks[place_] | adds))
        elif statement.once:
            adds, place = statement.target or Local(0, 1), Local(0, length.high)
            search = ir.For(place, FALSE, length, [ir.Assign(adds, adds & array[place].ne(value))], span)
            code += ir.Assign(adds, statement.condition), search
        return [*code, ir.Store(array, length, value), ir.Assign(length, within(length + adds, 0, length.high))]

    return walk.rewrite(body, change)
