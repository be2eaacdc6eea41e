"""Rewrites for the functions in which every seat plays at random. None of them changes what a game does.

`profile` finds out which code runs and which way it branches. Then the rewrites in `_PASSES` each take the statements
that they suit. Most remove a branch that chance decides, since the C compiler cannot. The rest is left to it.
"""

from rulekit.backends.native.optimiser import branches, calls, groups, loops, picks, profile, stores, tables
from rulekit.backends.native.optimiser.profile import Bodies
from rulekit.backends.native.optimiser.scope import Rewrite, Scope, Whole
from rulekit.ir import simplify, walk
from rulekit.ir import statements as ir
from rulekit.ir.program import Program

_PASSES: list[list[Rewrite]] = [
    [picks.with_direct_picks, picks.with_bit_picks, loops.with_bit_sets, groups.with_group_sets],
    [branches.without_branches],
    [tables.with_joined_tables],
]


class Optimiser:
    """With `results_only`, nothing but `main` is called from outside, and nothing but its result is looked at."""

    def __init__(self, program: Program, results_only: bool) -> None:
        bodies = _unwatched(program)
        if results_only:
            bodies = stores.for_results_only(program, bodies)
        self.whole = Whole(program, bodies, profile.measure(program, bodies))
        self.inlined = calls.worth_inlining(self.whole)
        self.bodies = {function: self._optimised(function, body) for function, body in bodies.items()}

    def offers(self, function: ir.Function, choose: ir.Choose) -> ir.Block:
        """The listing of a choice's options, for a stepping function on a machine that watches nothing."""
        return self._optimised(function, simplify.unwatched(choose.offers))

    def _optimised(self, function: ir.Function, body: ir.Block) -> ir.Block:
        for rewrites in _PASSES if self.whole.profile.calls(function) else ():
            body = Scope(self.whole, function.parameters, body, rewrites).apply(body)
        return body


def _unwatched(program: Program) -> Bodies:
    bodies: Bodies = {}
    waiting = [program.main]
    while waiting:
        function = waiting.pop()
        if function not in bodies:
            bodies[function] = simplify.unwatched(function.body)
            waiting += walk.called(bodies[function])
    return bodies
