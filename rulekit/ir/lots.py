"""Random picks by lot, for choices whose conditions take long to test.

One random number puts all actions in a random order, and the first option in that order is picked. That is uniform.
Random play tests the actions in that order, up to the second option, which tells a decision from a forced action.

Each action has a lot, and the lowest comes first. To find it, all candidates must be listed. So where the candidates
are simply a range of actions, as for the points of a board, that range is shuffled instead, one *draw* at a time.
"""

from collections.abc import Callable, Iterator, Sequence

from rulekit.ir import liveness, simplify, walk
from rulekit.ir import statements as ir
from rulekit.ir.builder import Builder
from rulekit.ir.expressions import (
    MOST_LOT,
    TRUE,
    Array,
    Binary,
    Const,
    Expr,
    Local,
    Storage,
    bare,
    binary,
    lot,
    select,
    within,
)
from rulekit.ir.program import ACTIONS, DECISIONS, Program

# With more candidates than this, each is tested where it is listed, if its lot is the lowest so far.
# Their list lies on the stack, which a function that calls itself needs many times over.
_MOST_WAITING, _MOST_IN_RECURSION = 32_767, 1_024
# In that list, these bits of a lot give way to its place.
_PLACES, _TESTED = 32_767, MOST_LOT + 1
_LOWEST_FIRST = 4
_MOST_DRAWN = 16_384
# A draw scales the upper bits of a lot.
_DROPPED_BITS, _KEPT_BITS = 15, 46


def first_option(key: int, options: Sequence[int], drawn: range) -> int:
    """The option that comes first in the order of a key."""
    if drawn:
        return next(filter(set(options).__contains__, shuffled(key, drawn)))
    return min(options, key=lambda one: lot(key, one))


def shuffled(key: int, drawn: range) -> Iterator[int]:
    """Fisher and Yates's shuffle, one draw at a time."""
    actions = list(drawn)
    for done in range(len(actions)):
        place = done + ((lot(key, done) >> _DROPPED_BITS) * (len(actions) - done) >> _KEPT_BITS)
        yield actions[place]
        actions[place] = actions[done]


def sites(program: Program) -> dict[int, range]:
    """The choices that are made by lot, each with the actions that it draws from, which may be none."""
    return {one.site: _drawn_range(one) for one in program.frames if isinstance(one, ir.Choose) and _candidates([one])}


def narrowed(candidate: ir.Candidate, is_cheap: Callable[[ir.Block], bool]) -> ir.Block:
    """With the cheap start of a condition such as `a == b and f(a)` taken out, to be tested for every action."""
    for place in reversed(range(1, len(candidate.body))):
        before, (branch, *rest) = candidate.body[:place], candidate.body[place:]
        if not (isinstance(branch, ir.If) and isinstance(flag := branch.condition, Local) and is_cheap(before)):
            continue
        if not is_cheap([branch, *rest]) and _needs(flag, [branch, *rest]):
            own = Local(0, 1)
            inner = _with_locals([*branch.then, *rest], {flag: own})
            inner[:0] = [ir.Assign(own, TRUE)] if own in liveness.needed(inner) else []
            return [*before, ir.If(flag, narrowed(ir.Candidate(candidate.action, inner), is_cheap), [])]
    return [candidate]


def _needs(flag: Local, block: ir.Block) -> bool:
    """Whether code does nothing, and offers nothing, if a flag is false."""
    false: set[Expr] = {flag}
    for one in block[:-1]:
        if isinstance(one, ir.Assign) and one.value in false:
            false.add(one.target)
        elif not (isinstance(one, ir.If) and one.condition in false and not one.otherwise):
            return False
    return isinstance(last := block[-1], ir.Offer) and last.condition in false


def all_tested(offers: ir.Block) -> ir.Block:
    return walk.rewrite(offers, lambda one: one.body if isinstance(one, ir.Candidate) else [one])


def written_out(program: Program, by_lot: dict[int, range], function: ir.Function, body: ir.Block) -> ir.Block:
    """For code in which every seat plays at random: with its choices by lot written out."""

    def change(one: ir.Statement) -> ir.Block:
        if isinstance(one, ir.Choose) and one.site in by_lot:
            room = _MOST_IN_RECURSION if function in walk.reachable(walk.called(body)) else _MOST_WAITING
            return _Pick(program, one).code(by_lot[one.site], room)
        return [one]

    return walk.rewrite(body, change) if by_lot else body


def _candidates(block: ir.Block) -> list[ir.Candidate]:
    return [one for one in walk.statements(block) if isinstance(one, ir.Candidate)]


def _offers(block: ir.Block) -> list[ir.Offer]:
    return [one for one in walk.statements(block) if isinstance(one, ir.Offer)]


def _assigned(block: ir.Block) -> set[Local | None]:
    return set(map(walk.assigned, walk.statements(block)))


def _drawn_range(choose: ir.Choose) -> range:
    """All actions of a choice, if the code for any one of them can run by itself, and few numbers between are left."""
    actions: set[int] = set()
    for statement in simplify.unwatched(choose.offers):
        if own := _actions_of(statement):
            actions.update(own)
        elif all(isinstance(one.action, Const) for one in _offers([statement])):
            actions.update(one.action.low for one in _offers([statement]))
        else:
            return range(0)
    found = range(min(actions, default=0), max(actions, default=-1) + 1)
    return found if len(found) <= min(2 * len(actions), _MOST_DRAWN) else range(0)


def _actions_of(loop: ir.Statement) -> range | None:
    """For a loop whose rounds offer one action after the other, and have nothing else to do with each other."""
    if not (isinstance(loop, ir.For) and isinstance(loop.start, Const) and isinstance(loop.stop, Const)):
        return None
    if len(offers := _offers(loop.body)) != 1 or walk.jumps(loop.body):
        return None
    filled = {one.array.length for one in walk.statements(loop.body) if isinstance(one, ir.Store)}
    if liveness.needed(loop.body) & (_assigned(loop.body) | filled):
        return None
    assigns = [one for one in walk.statements(loop.body) if walk.assigned(one)]
    value, shift = bare(offers[0].action), 0
    while value is not loop.counter:
        sources = [one for one in assigns if walk.assigned(one) is value]
        if isinstance(value, Binary) and value.op == "+" and isinstance(value.right, Const):
            shift += value.right.value
            value = bare(value.left)
        elif len(sources) == 1 and isinstance(sources[0], ir.Assign):
            value = bare(sources[0].value)
        else:
            return None
    return range(loop.start.value + shift, loop.stop.value + shift)


class _Pick:
    """The code of one choice. `lowest` is the lot of the first option that was found so far."""

    def __init__(self, program: Program, choose: ir.Choose) -> None:
        self.choose, self.counters = choose, program.counters
        self.out = Builder(program.sites[choose.site].span)
        self.key, self.lowest, self.found = Local(0, MOST_LOT), Local(0, MOST_LOT + 1), Local(0, 2)

    def code(self, drawn: range, room: int) -> ir.Block:
        out, choose, counters, bound = self.out, self.choose, self.counters, Const(MOST_LOT + 1)
        out.add(ir.Random(self.key, bound, choose.player, advances=False))
        out.assign(self.lowest, bound)
        out.assign(self.found, 0)
        out.assign(choose.target, -1)
        if drawn:
            self._by_draws(drawn)
        else:
            self._by_lots(room)
        with out.when(self.found > 0):
            out.add(ir.Random(self.key, bound, choose.player))
            out.increase(counters, ACTIONS, 1)
            out.increase(counters, DECISIONS, self.found > 1)
        return out.code

    def _lot(self, action: Expr) -> Expr:
        return binary("lot", self.key, action)

    def _noted(self, offer: ir.Statement) -> ir.Block:
        if not isinstance(offer, ir.Offer):
            return [offer]
        own, wins = Local(0, MOST_LOT), Local(0, 1)
        return [
            ir.Assign(own, self._lot(offer.action)),
            ir.Assign(wins, offer.condition & (own < self.lowest)),
            ir.Assign(self.choose.target, select(wins, offer.action, self.choose.target)),
            ir.Assign(self.lowest, select(wins, own, self.lowest)),
            ir.Assign(self.found, binary("min", self.found + offer.condition, 2)),
        ]

    def _by_draws(self, drawn: range) -> None:
        """As `shuffled` does, but `moved` holds how far each entry is from its own place, which is 0 at first."""
        out, size, target = self.out, len(drawn), self.choose.target
        out.code += [one for one in self.choose.offers if not _offers([one])]
        moved = out.scratch(size, -size, size)

        def change(one: ir.Statement) -> ir.Block:
            if not isinstance(one, ir.Offer):
                return [one]
            first = select(self.found.eq(0), one.action, target)
            counted = binary("min", self.found + 1, 2)
            return [ir.If(one.condition, [ir.Assign(target, first), ir.Assign(self.found, counted)], [])]

        with out.count(0, size) as done:
            share = binary(">>", self._lot(done), _DROPPED_BITS) * (Const(size) - done)
            place = out.keep(within(binary(">>", share, _KEPT_BITS) + done, 0, size - 1))
            action = out.keep(within(place + moved[place], 0, size - 1) + drawn.start)
            out.store(moved, place, within(done + moved[done] - place, -size, size))
            for statement in (one for one in self.choose.offers if _offers([one])):
                out.code += walk.rewrite(all_tested(_only(statement, action)), change)
            out.break_if(self.found > 1)

    def _by_lots(self, room: int) -> None:
        """Lists the candidates, with the locals that their tests need, and tests them afterwards."""
        out, most = self.out, self.choose.most
        waiting = dict(self._able_to_wait()) if most <= room else {}
        count = out.variable(0, 0, most)

        def column(low: int, high: int) -> Array:
            return Array(Storage.LOCAL, most + 1, min(low, 0), max(high, 0), length=count)

        lots, kinds = column(0, _TESTED), column(0, len(waiting))
        saved = {local: column(local.low, local.high) for own in waiting.values() for local in own}

        def listed(block: ir.Block) -> ir.Block:
            with out.capture() as code:
                for one in block:
                    if not isinstance(one, ir.Candidate):
                        out.code += self._noted(walk.with_blocks(one, listed))
                    elif one not in waiting:
                        out.branch(self._is_wanted(self._lot(one.action)), walk.rewrite(one.body, self._noted))
                    else:
                        out.store(lots, count, binary("&", self._lot(one.action), MOST_LOT - _PLACES) + count)
                        out.store(kinds, count, list(waiting).index(one))
                        for local in waiting[one]:
                            out.store(saved[local], count, local)
                        out.assign(count, within(count + 1, 0, most))
            return code

        def test(place: Expr) -> None:
            arms: list[tuple[ir.Block, Expr, ir.Block]] = []
            for kind, (candidate, own) in enumerate(waiting.items()):
                with out.capture() as code:
                    copies = {local: out.keep(within(saved[local][place], local.low, local.high)) for local in own}
                    out.code += walk.rewrite(_with_locals(candidate.body, copies), self._noted)
                arms.append(([], kinds[place].eq(kind) if kind < len(waiting) - 1 else TRUE, code))
            out.first_of(arms)

        out.code += listed(self.choose.offers)
        if waiting:
            self._take_out(lots, count, test)

    def _take_out(self, lots: Array, count: Local, test: Callable[[Expr], None]) -> None:
        """The few lowest lots first, which mostly settles it; then the rest as they were listed."""
        out = self.out
        with out.count(Const(0) - _LOWEST_FIRST, count) as number:
            own = out.variable(_TESTED, 0, _TESTED)
            with out.capture() as searching:
                with out.count(0, count) as other:
                    out.assign(own, binary("min", own, lots[other]))
                out.break_if(own.eq(_TESTED) | ~self._is_wanted(binary("&", own, MOST_LOT - _PLACES)))
            out.branch(number < 0, searching, [ir.Assign(own, lots[within(number, 0, count.high)])])
            with out.when(own.ne(_TESTED) & self._is_wanted(binary("&", own, MOST_LOT - _PLACES))):
                place = out.keep(within(binary("&", own, _PLACES), 0, count.high))
                out.store(lots, place, _TESTED)
                test(place)

    def _is_wanted(self, own: Expr) -> Expr:
        return (own < self.lowest) | (self.found < 2)

    def _able_to_wait(self) -> Iterator[tuple[ir.Candidate, list[Local]]]:
        """Each candidate that takes no list from the listing around it, and the locals that it does take."""
        around = _without_candidates(self.choose.offers)
        changing = _assigned(around)
        filled = {one.array for one in walk.statements(around) if isinstance(one, ir.Store) and one.array.length}
        for candidate in _candidates(self.choose.offers):
            taken = liveness.needed(candidate.body) & changing
            if filled.isdisjoint(walk.arrays(candidate.body)) and taken.isdisjoint(_assigned(candidate.body)):
                parts = (part for one in walk.statements(candidate.body) for part in walk.parts(*walk.operands(one)))
                yield candidate, [part for part in dict.fromkeys(parts) if isinstance(part, Local) and part in taken]


def _without_candidates(block: ir.Block) -> ir.Block:
    return walk.rewrite(block, lambda one: [] if isinstance(one, ir.Candidate) else [one])


def _with_locals(block: ir.Block, copies: dict[Local, Expr]) -> ir.Block:
    def copy(part: Expr) -> Expr:
        return copies.get(part, part) if isinstance(part, Local) else part

    def change(one: ir.Statement) -> ir.Block:
        target = getattr(one, "target", None)
        return [walk.renamed(walk.changed(one, {"target": copy(target)}) if target else one, copy)]

    return walk.rewrite(block, change)


def _only(statement: ir.Statement, action: Expr) -> ir.Block:
    """The code that offers one action."""
    if isinstance(statement, ir.For) and (own := _actions_of(statement)):
        counter = within(action - (own.start - statement.start.low), statement.start.low, statement.stop.low - 1)
        inside = (action >= own.start) & (action < own.stop)
        return [ir.If(inside, [ir.Assign(statement.counter, counter), *statement.body], [])]

    def change(one: ir.Statement) -> ir.Block:
        return [ir.If(action.eq(one.action), [one], [])] if isinstance(one, ir.Offer | ir.Candidate) else [one]

    actions = [one.action for one in _offers([statement])]
    among = (action >= min(one.low for one in actions)) & (action <= max(one.high for one in actions))
    return [ir.If(among, walk.rewrite([statement], change), [])]
