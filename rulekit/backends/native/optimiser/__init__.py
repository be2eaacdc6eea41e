"""Rewrites for the functions in which every seat plays at random. None of them changes what a game does.

The code is first made plain: helpers are written into their callers, lists are done without, and what is known before
play is worked out. `profile` then finds out which code runs and which way it branches, and the rewrites in `_PASSES`
each take the statements that they suit. Most remove a branch that chance decides, since the C compiler cannot.
"""

from functools import partial

from rulekit.backends.native.optimiser import (
    branches,
    calls,
    groups,
    hashes,
    lists,
    loops,
    members,
    outlining,
    paths,
    picks,
    profile,
    ranges,
    steps,
    stores,
    tiers,
)
from rulekit.backends.native.optimiser.dead import without_dead_code
from rulekit.backends.native.optimiser.inlining import Inliner
from rulekit.backends.native.optimiser.profile import Bodies
from rulekit.backends.native.optimiser.propagation import propagated
from rulekit.backends.native.optimiser.scope import Rewrite, Scope, Whole
from rulekit.ir import lots, simplify, walk
from rulekit.ir import statements as ir
from rulekit.ir.expressions import Local
from rulekit.ir.fingerprint import description
from rulekit.ir.program import Program

_PASSES: list[dict[str, Rewrite]] = [
    {"member sets": members.with_member_sets, "single rounds": loops.with_single_rounds},
    {
        "hashes": hashes.with_summed_hashes,
        "row sets": members.with_row_sets,
        "groups": groups.with_group_sets,
        "reductions": loops.with_long_reductions,
    },
    {
        "direct picks": picks.with_direct_picks,
        "bit picks": picks.with_bit_picks,
        "card picks": picks.with_card_picks,
        "path sets": paths.with_path_sets,
        "reductions": loops.with_reductions,
        "listed sets": loops.with_listed_sets,
        "sparse rounds": loops.with_sparse_rounds,
    },
    {"branches": branches.without_branches},
]
# Each of these can be left out, to see what it does.
NAMES = (
    "steps",
    "outlining",
    "inlining",
    "copies",
    "fusion",
    "unrolling",
    "tables",
    "lengths",
    "ranges",
    *{name: 0 for one in _PASSES for name in one},
)


class Optimiser:
    """With `results_only`, nothing but `main` is called from outside, and nothing but its result is looked at."""

    def __init__(self, program: Program, results_only: bool, left_out: frozenset[str], timed: bool) -> None:
        bodies = _unwatched(program)
        if results_only:
            bodies = stores.for_results_only(program, bodies)
        if "steps" not in left_out:
            bodies = steps.without_steps(
                bodies, program.main, () if results_only else program.entries.values(), program.steps
            )
        self.whole = Whole(program, bodies, results_only, left_out, {} if timed else None)
        # For a choice of a stepping function, a call that lists its options for a machine that watches nothing.
        self.listings: dict[ir.Choose, ir.Call] = {}
        if not results_only:
            self._add_listings()
        self.listers = {call.function for call in self.listings.values()}
        by_lot = lots.sites(program)
        self.whole.bodies = {
            one: lots.written_out(program, by_lot, one, body) for one, body in self.whole.bodies.items()
        }
        if self.whole.does("outlining"):
            self.whole.bodies = outlining.outlined(self.whole.bodies)
        self.cold = tiers.cold(program, self.whole.bodies) - self.listers
        plain = self._plain_bodies()
        written = {
            one: body if one in self.cold else lists.without_appends(body, one.span) for one, body in plain.items()
        }
        self.whole.profile = profile.measure(program, written, self.cold)
        self.bodies = {function: self._optimised(function, body) for function, body in plain.items()}
        self.inlined = calls.worth_inlining(self.bodies, self.whole.profile, program.main, self.cold)

    def _add_listings(self) -> None:
        """Each is called before its choice until the profile is taken, so that it has one of its own."""
        bodies = self.whole.bodies
        made: dict[object, ir.Function] = {}
        for function in [one for one in bodies if one.pauses]:
            own = {found.target: found for found in walk.statements(function.body) if isinstance(found, ir.Choose)}
            calls: dict[Local | None, ir.Call] = {}
            for choose in filter(outlining.is_laborious, walk.statements(bodies[function])):
                offers, target = lots.all_tested(walk.blocks(choose)[0]), walk.assigned(choose)
                if target and (given := outlining.needs(offers)) is not None:
                    listing = made.setdefault(description([given, offers]), ir.Function(given, function.span, offers))
                    bodies[listing] = listing.body
                    self.listings[own[target]] = calls[target] = ir.Call(None, listing, tuple(given), function.span)
            bodies[function] = walk.rewrite(bodies[function], partial(_listed_first, calls))

    def _plain_bodies(self) -> Bodies:
        whole, plain = self.whole, {}
        inliner = Inliner(
            whole.program, whole.bodies, self.cold | self.listers if whole.does("inlining") else set(whole.bodies)
        )
        waiting = [whole.program.main] if whole.results_only else list(whole.bodies)
        while waiting:
            function = waiting.pop()
            if function not in plain:
                plain[function] = (
                    whole.bodies[function]
                    if function in self.cold
                    else self._plain(function, inliner.function(function))
                )
                waiting += walk.called(plain[function])
        return plain

    def _plain(self, function: ir.Function, body: ir.Block) -> ir.Block:
        whole = self.whole
        body = without_dead_code(propagated(whole, function.parameters, lists.with_plain_copies(body), False))
        body = lists.fused(whole, lists.only_counted(body)) if whole.does("fusion") else body
        body = ranges.with_narrow_lists(body) if whole.does("ranges") else body
        return without_dead_code(propagated(whole, function.parameters, body, whole.does("unrolling")))

    def _optimised(self, function: ir.Function, body: ir.Block) -> ir.Block:
        if listers := self.listers:
            body = walk.rewrite(body, lambda one: [] if isinstance(one, ir.Call) and one.function in listers else [one])
        if function in self.cold:
            return body
        for rewrites in _PASSES:
            body = Scope(self.whole, body, [one for name, one in rewrites.items() if self.whole.does(name)]).apply(body)
        return lists.without_appends(without_dead_code(body), function.span)


def _listed_first(calls: dict[Local | None, ir.Call], statement: ir.Statement) -> ir.Block:
    call = calls.get(statement.target) if isinstance(statement, ir.Choose) else None
    return [call, statement] if call else [statement]


def _unwatched(program: Program) -> Bodies:
    bodies: Bodies = {}
    waiting = [program.main]
    while waiting:
        function = waiting.pop()
        if function not in bodies:
            bodies[function] = simplify.unwatched(function.body)
            waiting += walk.called(bodies[function])
    return bodies
