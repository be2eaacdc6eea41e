"""Works out a condition for up to 64 rounds of a loop at once, as a bit set.

`and`, `or` and `not` become operations on sets. A test of constant attributes is looked up in a table of sets, by
whatever else it depends on. A test of a row of bytes, such as the cards of a hand, is one scan; and a test of the next
space in some direction is that scan, shifted.
"""

from collections.abc import Iterable
from enum import IntEnum
from functools import cached_property

from rulekit.backends import memory
from rulekit.backends.native.optimiser import bits
from rulekit.backends.native.optimiser.effects import Path, Summary
from rulekit.backends.native.optimiser.speculation import Unsuitable, clamped, operation, truth
from rulekit.backends.native.optimiser.usage import size
from rulekit.backends.native.optimiser.values import COMPARISONS, cases, children, is_calculated, is_truth
from rulekit.ir import statements as ir
from rulekit.ir import walk
from rulekit.ir.expressions import FALSE, Binary, Const, Expr, Load, Local, Select, Storage, binary, select

_MOST_CELLS = 32_000
_MOST_SHIFTS = 8
_MOST_VALUES = 8
# So short a row is scanned by itself, and not cut from a scan of its whole array.
_NARROW = 4
# Up to this many rounds, a test that fits no pattern is written out for each.
_MOST_WRITTEN_OUT = 9
_MOST_CODE = 1_500
# Taking a test apart by cases can go on and on.
_MOST_NEW_VALUES = 2_500
_MIRRORED = {"==": "==", "!=": "!=", "<": ">", "<=": ">="}


class Varies(IntEnum):
    """How a value differs from round to round."""

    NOT = 0
    BY_TABLES = 1
    BY_STATE = 2
    UNKNOWN = 3


class Masks:
    """For `width` rounds from `first` on. The sets hold once `code` has run."""

    def __init__(self, summary: Summary, first: Expr, width: int) -> None:
        self.summary, self.values, self.width = summary, summary.values, width
        self.lane = Local(0, width - 1)
        self.first = self.values.of(first)
        self.everything = Const(bits.full(width))
        self.code: ir.Block = []
        # Whether all tests so far were worked out, and whether any tells rounds apart.
        self.exact, self.selective = True, False
        self._changes: dict[Expr, Expr] = {summary.loop.counter: self.values.binary("+", self.lane, self.first)}
        self._varies: dict[Expr, Varies] = {self.lane: Varies.BY_TABLES}
        self._sets: dict[tuple[Expr, bool], Expr] = {}
        self._kept: dict[object, Expr] = {}
        self._steady: dict[Expr, Expr] = {}
        self._old_values = len(self.values.inputs)

    def here(self, value: Expr) -> Expr:
        """A value of the summary, in terms of the place among these rounds."""
        return self.values.replaced(value, self._changes)

    def keep(self, value: Expr) -> Expr:
        if not value.depth:
            return value
        key = walk.shape(value), value.high
        if key not in self._kept:
            self._kept[key] = local = Local(value.low, value.high)
            self.code.append(ir.Assign(local, value))
        return self._kept[key]

    def both(self, a: Expr, b: Expr) -> Expr:
        a, b = (b, a) if isinstance(a, Const) else (a, b)
        covers = isinstance(b, Const) and not bits.full(a.high.bit_length()) & ~b.value
        return a if covers or a is b else self.keep(binary("&", a, b))

    def either(self, a: Expr, b: Expr) -> Expr:
        if self.everything.value in (a.low, b.low):
            return self.everything
        return a if a is b else self.keep(binary("|", a, b))

    def others(self, a: Expr) -> Expr:
        return self.keep(binary("^", a, self.everything))

    @cached_property
    def running(self) -> Expr:
        """The rounds that come before the loop's end."""
        rounds = self.steady(self.values.binary("-", self.summary.loop.stop, self.first))
        return self.keep(bits.low(clamped(rounds, 0, self.width)))

    def of(self, path: Iterable[Expr]) -> Expr:
        """The rounds in which some conditions hold; and, unless `exact` stays true, perhaps more."""
        found = self.running
        for term in path:
            found = self.both(found, self._set(self.here(term), True))
        return found

    def any_of(self, paths: list[Path]) -> Expr:
        found: Expr = FALSE
        terms = list(map(set, paths))
        for place, path in enumerate(paths):
            # A path that needs all that another needs adds no round.
            if not any(other < terms[place] for other in terms) and terms[place] not in terms[:place]:
                own = self.of(path)
                found = self.running if self.running in (own, found) else self.either(found, own)
        return found

    def at(self, value: Expr, lane: Expr) -> Expr:
        """A value of the summary in one of the rounds."""
        return self.steady(self.values.replaced(self.here(value), {self.lane: self.values.of(lane)}))

    def varies(self, value: Expr) -> Varies:
        if value not in self._varies:
            found = max(map(self.varies, children(value)), default=Varies.NOT)
            if value in self.summary.unknown or (found and not is_calculated(value) and type(value) is not Load):
                found = Varies.UNKNOWN
            elif found and not is_calculated(value):
                found = max(found, Varies.BY_STATE)
            self._varies[value] = found
        return self._varies[value]

    def steady(self, value: Expr) -> Expr:
        """Works out what is the same in every round, safely even if no round would get to it."""
        if self.varies(value):
            raise Unsuitable
        if value not in self._steady:
            self._steady[value] = self.keep(self._safely(value))
        return self._steady[value]

    def _safely(self, value: Expr) -> Expr:
        if type(value) is Binary and value.op in bits.SCANS.values():
            assert isinstance(value.left, Load)
            first = clamped(self.steady(value.left.index), 0, value.left.array.size - 1)
            return Binary(value.op, Load(value.left.array, first, 0, 0), self.steady(value.right), 0, value.high)
        parts = list(map(self.steady, children(value)))
        if type(value) is Binary:
            own = value.op in bits.NAMES and value.op != "nth_bit"
            return Binary(value.op, parts[0], parts[1], value.low, value.high) if own else operation(value.op, *parts)
        if type(value) is Load:
            if value.array.storage is Storage.LOCAL:
                raise Unsuitable  # beyond its length, it may hold anything
            return value.array[clamped(parts[0], 0, value.array.size - 1)]
        return select(*parts) if parts else value

    def _set(self, test: Expr, generous: bool) -> Expr:
        """What cannot be worked out counts as true if `generous`, and else as false."""
        self.summary.is_tangled |= len(self.values.inputs) - self._old_values > _MOST_NEW_VALUES
        if len(self.code) > _MOST_CODE or len(self._sets) > 4 * _MOST_CODE or self.summary.is_tangled:
            raise Unsuitable
        if (test, generous) not in self._sets:
            was_exact, self.exact = self.exact, True
            self._sets[test, generous] = found = self._new_set(test, generous)
            if self.exact:
                self._sets[test, not generous] = found
            self.exact &= was_exact
        return self._sets[test, generous]

    def _new_set(self, test: Expr, generous: bool) -> Expr:
        varies = self.varies(test)
        logical = type(test) is Select or (type(test) is Binary and test.op in ("and", "or"))
        try:
            if varies is Varies.NOT:
                return self.keep(binary("*", truth(self.steady(test)), self.everything))
            if varies is Varies.BY_TABLES and not (logical and cases(self._inputs(test)) > 64):
                self.selective = True
                return self._looked_up(test)
        except Unsuitable:
            pass
        if type(test) is Binary and logical:
            join = self.both if test.op == "and" else self.either
            return join(self._set(test.left, generous), self._set(test.right, generous))
        if type(test) is Binary and test.op == "==" and is_truth(test.left) and test.right is self.values.false:
            return self.others(self._set(test.left, not generous))
        if type(test) is Select:
            return self._by_cases(
                test.condition, self.values.truth(test.then), self.values.truth(test.otherwise), generous
            )
        for way in (self._scanned, self._written_out, self._split) if Varies.NOT < varies < Varies.UNKNOWN else ():
            try:
                found = way(test, generous)
            except Unsuitable:
                continue
            self.selective = True
            return found
        self.exact = False
        return self.everything if generous else FALSE

    def _by_cases(self, condition: Expr, then: Expr, otherwise: Expr, generous: bool) -> Expr:
        one = self.both(self._set(condition, generous), self._set(then, generous))
        unless = self.others(self._set(condition, not generous))
        return self.either(one, self.both(unless, self._set(otherwise, generous)))

    def _inputs(self, *values: Expr) -> list[Expr]:
        """The values, alike in every round, on which some others depend beside the round."""
        found: dict[Expr, None] = {}
        waiting, seen = list(values), set(values)
        while waiting:
            value = waiting.pop()
            if self.varies(value):
                waiting += [part for part in dict.fromkeys(children(value)) if part not in seen]
                seen.update(children(value))
            else:
                deeper = self.values.inputs[value]
                found.update(dict.fromkeys(deeper if cases(deeper) <= 2 * cases([value]) else [value]))
        return list(found)

    def columns(self, *values: Expr) -> tuple[Expr, list[list[list[int]]]]:
        """The number of the combination of inputs at hand; and for each value and combination, its column."""
        inputs = self._inputs(*values)
        if cases(inputs) * self.width > _MOST_CELLS or max(map(self.varies, values)) > Varies.BY_TABLES:
            raise Unsuitable
        grid = self.values.grid({one: range(one.low, one.high + 1) for one in [*inputs, self.lane]})
        case: Expr = FALSE
        for one in inputs:
            case = case * (one.high - one.low + 1) + (clamped(self.steady(one), one.low, one.high) - one.low)
        starts = range(0, grid.size, self.width)
        return self.keep(case), [[grid.column(value)[at : at + self.width] for at in starts] for value in values]

    def by_case(self, case: Expr, numbers: Iterable[int]) -> Expr:
        return self.keep(self.summary.scope.whole.table(numbers)[case])

    def _looked_up(self, test: Expr) -> Expr:
        case, (columns,) = self.columns(test)
        return self.by_case(case, (sum(1 << at for at, holds in enumerate(column) if holds) for column in columns))

    def comparison(self, test: Expr) -> tuple[Load, str, Expr]:
        """A test as an entry of an array that can be scanned, a sign, and a value that is the same in every round."""
        entry, sign, value = test, "!=", self.values.false
        if type(test) is Binary and test.op in COMPARISONS:
            mirrored = self.varies(test.right) > self.varies(test.left)
            entry, value = (test.right, test.left) if mirrored else (test.left, test.right)
            sign = _MIRRORED[test.op] if mirrored else test.op
        if type(entry) is not Load:
            raise Unsuitable
        wide = memory.width(entry.array) == 4 and entry.array.size > bits.MOST_BITS and sign in ("==", "!=")
        limit = 2**31 if wide else 128
        if not (wide or memory.width(entry.array) == 1) or value.low < -limit or value.high >= limit:
            raise Unsuitable
        return entry, sign, self.steady(value)

    def _scanned(self, test: Expr, generous: bool) -> Expr:
        entry, sign, value = self.comparison(test)
        array, (start, case, shifts) = entry.array, self._shifts(entry)
        found: Expr = FALSE
        for column in zip(*shifts, strict=True):
            lanes = self.by_case(case, (lanes for _, lanes in column))
            if array.size <= bits.MOST_BITS and not (self.width <= _NARROW and len(shifts[0]) == 1 and start.low >= 0):
                whole = self.keep(bits.scan(Load(array, FALSE, 0, 0), array.size, sign, value))
                moved = bits.rotated(whole, start + self.by_case(case, (shift for shift, _ in column)))
            else:
                skipped = [max((lanes & -lanes).bit_length() - 1, 0) for _, lanes in column]
                first = start + self.by_case(case, (one[0] + skip for one, skip in zip(column, skipped, strict=True)))
                if first.low < 0:
                    raise Unsuitable  # the rounds that count might begin later than the first
                row = Load(array, clamped(first, 0, array.size - 1), 0, 0)
                scanned = self.keep(bits.scan(row, self.width - min(skipped), sign, value))
                moved = (
                    Binary("<<", scanned, self.by_case(case, skipped), 0, bits.full(bits.MOST_BITS))
                    if any(skipped)
                    else scanned
                )
            found = self.either(found, self.both(self.keep(moved), lanes))
        return found

    @cached_property
    def _reads(self) -> dict[Expr, list[Path]]:
        found: dict[Expr, list[Path]] = {}
        for entry, paths in self.summary.reads.items():
            found.setdefault(self.here(entry), []).extend(paths)
        return found

    def _shifts(self, entry: Load) -> tuple[Expr, Expr, list[list[tuple[int, int]]]]:
        """Where a row starts; and in each case, how far from their own place which rounds read it."""
        start, offset = self.terms(entry.index)
        # An index may be anything in a round that does not get this far.
        wanted = self.values.false if entry in self._reads else self.values.true
        inputs = set(self._inputs(offset))
        for path in self._reads.get(entry, ()):
            terms = (term for term in map(self.here, path) if self.varies(term) is Varies.BY_TABLES)
            known = self.summary.all_of(term for term in terms if inputs.issuperset(self._inputs(term)))
            wanted = self.values.binary("or", wanted, known)
        case, (offsets, reading) = self.columns(offset, wanted)
        places = range(-start.high, entry.array.size - start.low)
        shifts = []
        for column, flags in zip(offsets, reading, strict=True):
            lanes: dict[int, int] = {}
            for lane, place in enumerate(column):
                if flags[lane] and place in places:
                    lanes[place - lane] = lanes.get(place - lane, 0) | 1 << lane
            shifts.append(sorted(lanes.items()))
        most = max(map(len, shifts))
        if most > min(_MOST_SHIFTS, max(self.width // 3, 1)):
            raise Unsuitable
        return self.steady(start), case, [one + [(0, 0)] * (most - len(one)) for one in shifts]

    def terms(self, index: Expr) -> tuple[Expr, Expr]:
        """A sum as a variable part that is the same in every round, and the rest."""
        if type(index) is Binary and index.op == "+" and self.varies(index):
            (a, b), (c, d) = self.terms(index.left), self.terms(index.right)
            return self.values.binary("+", a, c), self.values.binary("+", b, d)
        return (self.values.false, index) if self.varies(index) or type(index) is Const else (index, self.values.false)

    def _split(self, test: Expr, generous: bool) -> Expr:
        """Takes each value that one part of the test can have in turn."""
        part = self._deciding(test)
        if type(part) is Select:
            then, otherwise = (self.values.replaced(test, {part: arm}) for arm in (part.then, part.otherwise))
            return self._by_cases(part.condition, then, otherwise, generous)
        if part is test or part.high - part.low >= _MOST_VALUES:
            raise Unsuitable
        tests = [self.values.binary("==", part, number) for number in range(part.low, part.high + 1)]
        if test in tests or self.values.negation(test) in tests:
            raise Unsuitable
        found: Expr = FALSE
        for number, is_so in enumerate(tests, part.low):
            if (rest := self._set(self.values.replaced(test, {part: self.values.of(number)}), generous)).high:
                found = self.either(found, self.both(rest, self._set(is_so, generous)))
        return found

    def _deciding(self, value: Expr) -> Expr:
        for part in children(value):
            if self.varies(part) is Varies.BY_STATE:
                return (
                    part if type(part) is Select or (is_truth(part) and type(part) is Binary) else self._deciding(part)
                )
        return value

    def _written_out(self, test: Expr, generous: bool) -> Expr:
        if self.width > _MOST_WRITTEN_OUT:
            raise Unsuitable
        found: Expr = FALSE
        for lane in range(self.width):
            holds = truth(self.steady(self.values.replaced(test, {self.lane: self.values.of(lane)})))
            found = found + holds * (1 << lane)
        return self.keep(found)

    @property
    def cost(self) -> int:
        return size(self.code)
