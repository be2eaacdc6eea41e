"""Which functions of a large game are *cold*: not worth optimising, nor compiling with care."""

from collections import Counter

from rulekit.backends.native.optimiser import profile
from rulekit.backends.native.optimiser.profile import Bodies
from rulekit.ir import statements as ir
from rulekit.ir import walk
from rulekit.ir.program import Program

# A function that picks among so many others, as for the effects of a deck, seldom runs any one of them.
_MANY_CALLEES = 24
_FEW_ROUNDS = 8
# So many statements are optimised. In a larger game, those that run most are.
_MOST_STATEMENTS = 4_000


def cold(program: Program, bodies: Bodies) -> set[ir.Function]:
    callees = {function: walk.called(body) for function, body in bodies.items()}
    callers = Counter(callee for called in callees.values() for callee in called)
    found = set()
    for function, called in callees.items():
        if len(called) >= _MANY_CALLEES:
            found |= {one for one in [function, *called] if callers[one] <= 1 and not _has_long_loop(bodies[one])}
    sizes = {one: sum(1 for _ in walk.statements(body)) for one, body in bodies.items() if one not in found}
    if sum(sizes.values()) > _MOST_STATEMENTS:
        work, room = profile.measure(program, bodies, found).work, _MOST_STATEMENTS * 3 // 4
        for function in sorted(sizes, key=lambda one: -work[one] / (sizes[one] + 1)):
            if work[function] and sizes[function] <= room:
                room -= sizes[function]
            else:
                found.add(function)
    return found


def _has_long_loop(body: ir.Block) -> bool:
    return any(
        isinstance(one, ir.Loop) or (isinstance(one, ir.For) and one.stop.high - one.start.low > _FEW_ROUNDS)
        for one in walk.statements(body)
    )
