"""Random picks with no list of options: the options are the bits of a set, and one bit is picked."""

from rulekit.backends import memory
from rulekit.backends.native.optimiser import bits, loops
from rulekit.backends.native.optimiser.effects import Effect, Kind, effects
from rulekit.backends.native.optimiser.masks import Masks
from rulekit.backends.native.optimiser.scope import Scope, assigned
from rulekit.backends.native.optimiser.speculation import Unsuitable, safe, truth
from rulekit.ir import statements as ir
from rulekit.ir import walk
from rulekit.ir.expressions import FALSE, Const, Expr, Load, Local, Storage, binary, table
from rulekit.ir.program import ACTIONS, DECISIONS

# With fewer outcomes, adding up their weights is as quick.
_FEWEST_CARDS = 8
_MOST_PACKED = 7


def with_bit_picks(scope: Scope, statement: ir.Statement) -> ir.Block | None:
    if isinstance(statement, ir.Choose):
        return _choice(scope, statement)
    return _card(statement) if isinstance(statement, ir.Chance) else None


def _card(chance: ir.Chance) -> ir.Block | None:
    """A card from a deck in which no two are alike."""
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
    if not all(isinstance(step, ir.Assign) for step in steps) or assigned(steps) - scope.private(loop.body):
        return None
    with scope.inside(choose):
        listing = scope.apply(before)
    count, place = Local(0, loop.stop.high - loop.start.low), Local(0, loop.stop.high - loop.start.low - 1)
    taking = [ir.Assign(loop.counter, loop.start + place), *steps, ir.Assign(choose.target, offer.action)]
    return [
        *listing,
        ir.Assign(count, binary("max", loop.stop - loop.start, 0)),
        _pick(scope, choose, count, place, taking),
    ]


def _choice(scope: Scope, choose: ir.Choose) -> ir.Block:
    options = _Options(scope)
    with scope.inside(choose):
        listing = options.block(choose.offers)
    actions = options.actions
    if not actions:
        raise Unsuitable
    options.set.high = bits.full(len(actions))
    count, place = Local(0, len(actions)), Local(0, len(actions) - 1)
    taking: ir.Block = [ir.Assign(choose.target, _action(actions, options.set, place))]
    return [
        ir.Assign(options.set, FALSE),
        *listing,
        ir.Assign(count, bits.count(options.set)),
        _pick(scope, choose, count, place, taking),
    ]


def _action(actions: list[int], offered: Expr, place: Expr) -> Expr:
    least = min(actions)
    if len(actions) <= _MOST_PACKED and max(actions) - least < 256:
        # For each set, its actions as the bytes of one number. That is fetched while the random number is being made.
        lists = (
            [one - least for bit, one in enumerate(actions) if held >> bit & 1] for held in range(offered.high + 1)
        )
        packed = table(int.from_bytes(bytes(listed), "little") for listed in lists)
        return binary("&", binary(">>", packed[offered], place * 8), 255) + least
    bit = bits.nth(offered, place)
    return bit + least if actions == list(range(least, least + len(actions))) else table(actions)[bit]


def _pick(scope: Scope, choose: ir.Choose, count: Local, place: Local, taking: ir.Block) -> ir.If:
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


class _Options:
    """Gives each action that may be offered a bit, in the order of the offers."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.set = Local(0, bits.full(bits.MOST_BITS))
        self.actions: list[int] = []

    def block(self, block: ir.Block) -> ir.Block:
        result: ir.Block = []
        for statement in block:
            result += self._statement(statement) if _offers(statement) else self.scope.apply([statement])
            self.scope.passed(statement)
        return result

    def _add(self, actions: list[int], offered: Expr) -> ir.Statement:
        place = len(self.actions)
        self.actions += actions
        if len(self.actions) > bits.MOST_BITS:
            raise Unsuitable
        return ir.Assign(self.set, binary("|", self.set, offered * (1 << place)))

    def _statement(self, statement: ir.Statement) -> ir.Block:
        if isinstance(statement, ir.Offer) and isinstance(statement.action, Const):
            return [self._add([statement.action.value], statement.condition)]
        if isinstance(statement, ir.If):
            return [walk.with_blocks(statement, lambda arm: self._arm(statement, arm))]
        if not isinstance(statement, ir.For):
            raise Unsuitable
        try:
            failing, code = self._at_once(statement)
        except Unsuitable:
            failing, code = self._one_by_one(statement)
        # The loop itself says how it fails.
        bare_loop = walk.rewrite([statement], lambda found: [] if isinstance(found, ir.Offer) else [found])
        return [ir.If(bits.expected(failing.ne(0), False), bare_loop, []), *code] if failing.high else code

    def _arm(self, branch: ir.If, arm: ir.Block) -> ir.Block:
        with self.scope.inside(branch):
            return self.block(arm)

    def _sorted(self, block: ir.Block) -> tuple[list[Effect], list[Effect]]:
        found = effects(self.scope.whole, block, self.scope.private(block))
        if any(one.kind not in (Kind.OFFER, Kind.FAIL) for one in found):
            raise Unsuitable
        return [one for one in found if one.kind is Kind.OFFER], [one for one in found if one.kind is Kind.FAIL]

    def _at_once(self, loop: ir.For) -> tuple[Expr, ir.Block]:
        masks = Masks(self.scope, loop)
        offers, faults = self._sorted(loop.body)
        if len(offers) != 1:
            raise Unsuitable
        actions, offered = masks.column(offers[0].value), masks.of(offers[0].condition)
        failing = loops.union(masks, faults)
        if not masks.exact:
            raise Unsuitable
        return failing, [self._add(actions, offered)]

    def _one_by_one(self, loop: ir.For) -> tuple[Expr, ir.Block]:
        offers, faults = self._sorted([loop])
        if not all(isinstance(one.value, Const) for one in offers):
            raise Unsuitable
        failing: Expr = FALSE
        for one in faults:
            failing |= truth(safe(one.condition, self.scope.known))
        # Offers that share their condition take one multiplication between them.
        groups: dict[object, tuple[Expr, int]] = {}
        for place, one in enumerate(offers):
            condition, places = groups.get(walk.shape(one.condition), (one.condition, 0))
            groups[walk.shape(one.condition)] = condition, places | 1 << place
        offered: Expr = FALSE
        for condition, places in groups.values():
            offered += truth(safe(condition, self.scope.known)) * places
        return failing, [self._add([one.value.low for one in offers], offered)]
