"""Rewrites for the functions in which every seat plays at random. None of them changes what a game does.

The code is first made plain: helpers are written into their callers, lists are done without, and what is known before
play is worked out. `profile` then finds out which code runs and which way it branches, and the rewrites in `_PASSES`
each take the statements that they suit. Most remove a branch that chance decides, since the C compiler cannot.
"""

from rulekit.backends.native.optimiser import branches, calls, groups, lists, loops, picks, profile, steps, stores
from rulekit.backends.native.optimiser.dead import without_dead_code
from rulekit.backends.native.optimiser.inlining import Inliner
from rulekit.backends.native.optimiser.profile import Bodies
from rulekit.backends.native.optimiser.propagation import propagated
from rulekit.backends.native.optimiser.scope import Rewrite, Scope, Whole
from rulekit.ir import liveness, simplify, walk
from rulekit.ir import statements as ir
from rulekit.ir.expressions import Storage
from rulekit.ir.program import Program

_PASSES: list[dict[str, Rewrite]] = [
    {"groups": groups.with_group_sets, "reductions": loops.with_long_reductions},
    {
        "direct picks": picks.with_direct_picks,
        "bit picks": picks.with_bit_picks,
        "card picks": picks.with_card_picks,
        "reductions": loops.with_reductions,
        "listed sets": loops.with_listed_sets,
        "sparse rounds": loops.with_sparse_rounds,
    },
    {"branches": branches.without_branches},
]
# Each of these can be left out, to see what it does.
NAMES = ("steps", "inlining", "copies", "fusion", "unrolling", "tables", *{name: 0 for one in _PASSES for name in one})
# So many statements are optimised. In a larger game, those that run most are.
_MOST_STATEMENTS = 4_000


class Optimiser:
    """With `results_only`, nothing but `main` is called from outside, and nothing but its result is looked at."""

    def __init__(self, program: Program, results_only: bool, left_out: frozenset[str] = frozenset()) -> None:
        bodies = _unwatched(program)
        if results_only:
            bodies = stores.for_results_only(program, bodies)
        if "steps" not in left_out:
            bodies = steps.without_steps(
                bodies, program.main, () if results_only else program.entries.values(), program.steps
            )
        self.whole = Whole(program, bodies, results_only, left_out)
        # The functions that are not worth optimising, or compiling with care.
        self.cold = self._seldom_run()
        # For a choice of a stepping function, a function that lists its options for a machine that watches nothing.
        self.listings: dict[ir.Choose, ir.Function] = {}
        if not results_only:
            self._add_listings()
        plain = self._plain_bodies()
        self.whole.profile = profile.measure(
            program, {one: lists.without_appends(body, one.span) for one, body in plain.items()}
        )
        self.bodies = {
            function: body if function in self.cold else self._optimised(function, body)
            for function, body in plain.items()
        }
        self.inlined = calls.worth_inlining(self.bodies, self.whole.profile, program.main) - self.cold

    def _seldom_run(self) -> set[ir.Function]:
        whole = self.whole
        sizes = {function: sum(1 for _ in walk.statements(body)) for function, body in whole.bodies.items()}
        if sum(sizes.values()) <= _MOST_STATEMENTS:
            return set()
        work, room, cold = profile.measure(whole.program, whole.bodies).work, _MOST_STATEMENTS // 2, set()
        for function in sorted(sizes, key=lambda one: -work[one] / (sizes[one] + 1)):
            if work[function] and sizes[function] <= room:
                room -= sizes[function]
            else:
                cold.add(function)
        return cold

    def _add_listings(self) -> None:
        """Each is called before its choice until the profile is taken, so that it has one of its own."""
        bodies = self.whole.bodies
        for function in [one for one in bodies if one.pauses and one not in self.cold]:
            own = {found.target: found for found in walk.statements(function.body) if isinstance(found, ir.Choose)}
            order = dict.fromkeys([*function.parameters, *map(walk.assigned, walk.statements(bodies[function]))])

            def add(choose: ir.Statement, function: ir.Function = function, own=own, order=order) -> ir.Block:  # type: ignore[no-untyped-def]
                if not isinstance(choose, ir.Choose) or not any(
                    isinstance(one, (ir.For, ir.Call)) for one in walk.statements(choose.offers)
                ):
                    return [choose]
                needed = liveness.needed(choose.offers)
                filled = {one.array for one in walk.statements(choose.offers) if isinstance(one, ir.Store)}
                local = [array for array in walk.arrays(choose.offers) if array.storage is Storage.LOCAL]
                if any(array not in filled or array.length in needed for array in local):
                    return [choose]
                listing = ir.Function([one for one in order if one in needed], function.span, choose.offers)
                self.listings[own[choose.target]], bodies[listing] = listing, choose.offers
                return [ir.Call(None, listing, tuple(listing.parameters), function.span), choose]

            bodies[function] = walk.rewrite(bodies[function], add)

    def _plain_bodies(self) -> Bodies:
        whole, plain = self.whole, {}
        inliner = Inliner(
            whole.bodies, self.cold | set(self.listings.values()) if whole.does("inlining") else set(whole.bodies)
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
        body = lists.fused(whole, body) if whole.does("fusion") else body
        return without_dead_code(propagated(whole, function.parameters, body, whole.does("unrolling")))

    def _optimised(self, function: ir.Function, body: ir.Block) -> ir.Block:
        listings = set(self.listings.values())
        if listings:
            body = walk.rewrite(
                body, lambda one: [] if isinstance(one, ir.Call) and one.function in listings else [one]
            )
        for rewrites in _PASSES:
            body = Scope(self.whole, body, [one for name, one in rewrites.items() if self.whole.does(name)]).apply(body)
        return lists.without_appends(without_dead_code(body), function.span)


def _unwatched(program: Program) -> Bodies:
    bodies: Bodies = {}
    waiting = [program.main]
    while waiting:
        function = waiting.pop()
        if function not in bodies:
            bodies[function] = simplify.unwatched(function.body)
            waiting += walk.called(bodies[function])
    return bodies
