"""Random picks with no list of options: the options are the bits of some sets, and one bit is picked."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import accumulate

from rulekit.backends import memory
from rulekit.backends.native.optimiser import bits, loops
from rulekit.backends.native.optimiser.effects import Effect, Kind
from rulekit.backends.native.optimiser.masks import Masks
from rulekit.backends.native.optimiser.scope import Scope
from rulekit.backends.native.optimiser.speculation import Unsuitable
from rulekit.ir import statements as ir
from rulekit.ir import walk
from rulekit.ir.builder import Builder
from rulekit.ir.expressions import FALSE, Array, Const, Expr, Load, Local, Storage, binary, within
from rulekit.ir.program import ACTIONS, DECISIONS

# With fewer outcomes, adding up their weights is as quick.
_FEWEST_CARDS = 8
_MOST_PACKED = 7
_MOST_SETS = 32
_MOST_SPREAD = 10


def with_card_picks(scope: Scope, chance: ir.Statement) -> ir.Block | None:
    """A card from a deck in which no two are alike."""
    if not isinstance(chance, ir.Chance):
        return None
    weights = chance.weights
    if weights.storage is Storage.TABLE or weights.high > 1 or memory.width(weights) != 1:
        return None
    if not _FEWEST_CARDS <= chance.width <= bits.MOST_BITS:
        return None
    cards = bits.scan(Load(weights, chance.row * chance.width, 0, 0), chance.width, "==", 1)
    place = Local(0, chance.width - 1)
    return [ir.Random(place, chance.total), ir.Assign(chance.target, bits.nth(cards, place))]


def with_direct_picks(scope: Scope, choose: ir.Statement) -> ir.Block | None:
    """A choice among all items of a list or a range runs just the round that is picked."""
    if not (isinstance(choose, ir.Choose) and choose.offers):
        return None
    *before, loop = choose.offers
    if not (isinstance(loop, ir.For) and loop.body) or any(map(_offers, before)):
        return None
    *steps, offer = loop.body
    if not (isinstance(offer, ir.Offer) and offer.condition.low == 1):
        return None
    if not all(isinstance(step, ir.Assign) for step in steps) or scope.usage.of(loop).assigned:
        return None
    count, place = Local(0, loop.stop.high - loop.start.low), Local(0, loop.stop.high - loop.start.low - 1)
    taking = [ir.Assign(loop.counter, loop.start + place), *steps, ir.Assign(choose.target, offer.action)]
    return [
        *scope.apply(before),
        ir.Assign(count, binary("max", loop.stop - loop.start, 0)),
        pick(scope, choose, count, place, taking),
    ]


def pick(scope: Scope, choose: ir.Choose, count: Expr, place: Local, taking: ir.Block) -> ir.If:
    counters = scope.whole.program.counters
    picking: ir.Block = [
        ir.Random(place, count, choose.player),
        *taking,
        ir.Store(counters, Const(ACTIONS), counters[ACTIONS] + 1),
        ir.Store(counters, Const(DECISIONS), counters[DECISIONS] + (count > 1)),
    ]
    return ir.If(count.ne(0), picking, [ir.Assign(choose.target, Const(-1))])


def _offers(statement: ir.Statement) -> bool:
    return any(isinstance(found, ir.Offer) for found in walk.statements([statement]))


@dataclass
class _Words:
    """Options that are the same actions in every position, a bit each, in as many sets as they need."""

    scope: Scope
    sets: list[Local] = field(default_factory=list)
    actions: list[list[int]] = field(default_factory=list)

    def add(self, actions: list[int], offered: Expr) -> ir.Statement:
        if not self.sets or len(self.actions[-1]) + len(actions) > bits.MOST_BITS:
            self.sets.append(Local(0, 0))
            self.actions.append([])
        word, place = self.sets[-1], len(self.actions[-1])
        self.actions[-1] += actions
        word.high = bits.full(place + len(actions))
        return ir.Assign(word, binary("|", word, binary("<<", offered, place) if place else offered))

    def taken(self, code: Builder, place: Expr) -> Expr:
        table = self.scope.whole.table
        if len(self.sets) == 1:
            return self._of_one(self.sets[0], self.actions[0], place)
        starts: list[Expr] = [FALSE]
        for one in self.sets[:-1]:
            starts.append(code.keep(starts[-1] + bits.count(one)))
        word = code.keep(sum((start <= place for start in starts[1:]), FALSE))
        sets, firsts = (
            Array(Storage.LOCAL, len(starts), 0, high, length=Local(0, 0)) for high in (bits.full(64), 2**20)
        )
        for number, start in enumerate(starts):
            code.store(sets, number, self.sets[number])
            code.store(firsts, number, start)
        bit = bits.nth(sets[word], within(place - firsts[word], 0, bits.MOST_BITS - 1))
        return table(one for listed in self.actions for one in (listed + listed[:1] * 64)[:64])[word * 64 + bit]

    def _of_one(self, offered: Expr, actions: list[int], place: Expr) -> Expr:
        least, table = min(actions), self.scope.whole.table
        if len(actions) <= _MOST_PACKED and max(actions) - least < 256:
            # For each set, its actions as the bytes of one number. That is fetched while the random number is made.
            lists = (
                [one - least for bit, one in enumerate(actions) if held >> bit & 1] for held in range(offered.high + 1)
            )
            packed = table(int.from_bytes(bytes(listed), "little") for listed in lists)
            return binary("&", binary(">>", packed[offered], within(place, 0, len(actions) - 1) * 8), 255) + least
        bit = bits.nth(offered, place)
        return bit + least if actions == list(range(least, least + len(actions))) else table(actions)[bit]


@dataclass
class _Rounds:
    """The options of a loop whose rounds offer several, with one set for each offer. They count round by round."""

    sets: list[Local]
    width: int
    action: Callable[[Expr, Expr], Expr]

    def taken(self, code: Builder, place: Expr) -> Expr:
        if len(self.sets) == 1:
            return self.action(FALSE, code.keep(bits.nth(self.sets[0], place)))
        # For each binary digit, the rounds whose number of options has it.
        digits: list[Expr] = []
        for number, one in enumerate(self.sets, 1):
            carry: Expr = one
            for digit, old in enumerate(digits):
                digits[digit], carry = code.keep(binary("^", old, carry)), code.keep(binary("&", old, carry))
            digits += [carry] * (number.bit_length() - len(digits))

        def before(lane: Expr) -> Expr:
            lower = code.keep(bits.low(lane))
            return sum((bits.count(binary("&", one, lower)) * (1 << digit) for digit, one in enumerate(digits)), FALSE)

        lane: Expr = FALSE
        for digit in reversed(range((self.width - 1).bit_length())):
            lane = code.keep(lane + bits.opaque(before(lane + (1 << digit)) <= place) * (1 << digit))
        lane = within(lane, 0, self.width - 1)
        own = code.keep(sum((one.has_bit(lane) * (1 << number) for number, one in enumerate(self.sets)), FALSE))
        return self.action(code.keep(bits.nth(own, within(place - before(lane), 0, len(self.sets) - 1))), lane)


def with_bit_picks(scope: Scope, choose: ir.Statement) -> ir.Block | None:
    if not isinstance(choose, ir.Choose):
        return None
    options, code = _Options(scope), Builder(scope.whole.program.main.span)
    listing = options.block(choose.offers)
    if not options.groups:
        return None
    code.code += [*(ir.Assign(one, FALSE) for group in options.groups for one in group.sets), *listing]
    counts = [code.keep(sum(map(bits.count, group.sets), FALSE)) for group in options.groups]
    ends = list(accumulate(counts, lambda a, b: code.keep(a + b)))
    place = Local(0, max(ends[-1].high - 1, 0))
    arms: list[tuple[ir.Block, Expr, ir.Block]] = []
    for group, count, start, end in zip(options.groups, counts, [FALSE, *ends], ends, strict=False):
        with code.capture() as arm:
            code.assign(choose.target, group.taken(code, within(place - start, 0, max(count.high - 1, 0))))
        arms.append(([], place < end if end is not ends[-1] else Const(1), arm))
    with code.capture() as taking:
        code.first_of(arms)
    picking, sets = pick(scope, choose, ends[-1], place, taking), [one for own in options.groups for one in own.sets]
    # The C compiler sees more easily that a set is not empty than that its count is not 0.
    return [*code.code, replace(picking, condition=sets[0].ne(0)) if len(sets) == 1 else picking]


class _Options:
    """Gives each action that may be offered a bit, in the order of the offers."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.groups: list[_Words | _Rounds] = []

    def block(self, block: ir.Block) -> ir.Block:
        return [new for one in block for new in (self._statement(one) if _offers(one) else self.scope.apply([one]))]

    def _add(self, actions: list[int], offered: Expr) -> ir.Statement:
        if not (self.groups and isinstance(self.groups[-1], _Words)):
            self.groups.append(_Words(self.scope))
        words = self.groups[-1]
        assert isinstance(words, _Words)
        return words.add(actions, offered)

    def _statement(self, statement: ir.Statement) -> ir.Block:
        if isinstance(statement, ir.Offer) and isinstance(statement.action, Const):
            return [self._add([statement.action.value], statement.condition)]
        if isinstance(statement, (ir.If, ir.Labelled)):
            return [walk.with_blocks(statement, self.block)]
        if not isinstance(statement, ir.For):
            raise Unsuitable
        summary, code = loops.offered(self.scope, statement), []
        offers, parts = loops.of_kind(summary, Kind.OFFER), loops.parts_of(summary)
        failing: Expr = FALSE
        for part in parts:
            failing = binary("|", failing, loops.faults_found(summary, part))
            adding = self._part(part, offers)
            code += [*part.code, *adding]
        if (
            len(offers) > _MOST_SETS
            or not all(part.exact for part in parts)
            or not loops.is_worth(self.scope, statement, parts)
        ):
            raise Unsuitable
        return [*code, *loops.checked(summary, failing)]

    def _part(self, part: Masks, offers: list[Effect]) -> ir.Block:
        sets = [part.of(one.path) for one in offers]
        if not part.exact:
            raise Unsuitable
        case, found = part.columns(*(part.here(one.value or FALSE) for one in offers))
        if isinstance(case, Const) and len(offers) == 1:
            return [self._add(found[0][case.value], sets[0])]
        if isinstance(case, Const) and part.width <= _MOST_SPREAD and part.width * len(offers) <= bits.MOST_BITS:
            # The bits of each set are spread out, so that those of one round stand together.
            lanes, gap, joined = range(part.width), len(offers), FALSE + 0
            spread = self.scope.whole.table(
                sum((held >> at & 1) << at * gap for at in lanes) for held in range(1 << part.width)
            )
            for number, one in enumerate(sets):
                joined = binary("|", joined, binary("<<", spread[one], number))
            return [self._add([columns[case.value][at] for at in lanes for columns in found], joined)]
        group = _Rounds([Local(0, part.everything.value) for _ in sets], part.width, loops.action_table(part, offers))
        self.groups.append(group)
        return list(map(ir.Assign, group.sets, sets))
