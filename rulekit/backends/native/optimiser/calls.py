"""Which functions to write into their callers. The C compiler cannot tell which calls are frequent; a profile can."""

from collections import Counter

from rulekit.backends.native.optimiser.profile import Bodies, Profile
from rulekit.backends.native.optimiser.usage import size
from rulekit.ir import statements as ir
from rulekit.ir import walk

# The time to compile a function grows faster than its size, so there is a limit to what one takes in.
_LARGEST = 2_500
_LARGEST_COPIED = 60


def worth_inlining(bodies: Bodies, profile: Profile, main: ir.Function, cold: set[ir.Function]) -> set[ir.Function]:
    calls = {
        function: [found.function for found in walk.statements(body) if isinstance(found, ir.Call)]
        for function, body in bodies.items()
    }
    places = Counter(callee for callees in calls.values() for callee in callees)
    kept = cold.union(*(calls[function] for function in cold if function in calls))
    sizes: dict[ir.Function, int] = {}
    under_way: set[ir.Function] = set()
    recursive: set[ir.Function] = set()
    chosen: set[ir.Function] = set()

    def visit(function: ir.Function) -> None:
        under_way.add(function)
        # Lists count too, since they would add up on the caller's stack.
        body = bodies[function]
        total = (
            0 if function in cold else size(body) + sum(array.size for array in walk.arrays(body) if array.length) // 16
        )
        for callee in calls[function]:
            if callee in under_way:
                recursive.add(callee)
                continue
            if callee not in sizes:
                visit(callee)
            frequent = profile.calls(callee) > profile.games and callee not in recursive and callee not in kept
            cheap = places[callee] == 1 or sizes[callee] <= _LARGEST_COPIED
            if callee in chosen or (frequent and cheap and total + sizes[callee] <= _LARGEST):
                chosen.add(callee)
                total += sizes[callee]
        under_way.remove(function)
        sizes[function] = total

    visit(main)
    return chosen
