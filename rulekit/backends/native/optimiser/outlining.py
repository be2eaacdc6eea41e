"""Choices that are written alike, as in the effects of many cards, become one function that is optimised once."""

from rulekit.backends.native.optimiser.profile import Bodies
from rulekit.ir import liveness, walk
from rulekit.ir import statements as ir
from rulekit.ir.expressions import Array, Local, Storage
from rulekit.ir.fingerprint import description

_FEWEST_ALIKE = 3


def needs(block: ir.Block) -> list[Local] | None:
    """The locals that a block takes from the code around it, in a fixed order; or None if it takes a list."""
    needed = liveness.needed(block)
    filled = {one.array for one in walk.statements(block) if isinstance(one, ir.Store)}
    own: list[Array] = [array for array in walk.arrays(block) if array.storage is Storage.LOCAL]
    if any(array not in filled or array.length in needed for array in own):
        return None
    parts = (part for one in walk.statements(block) for part in walk.parts(*walk.operands(one)))
    return [part for part in dict.fromkeys(parts) if isinstance(part, Local) and part in needed]


def is_laborious(statement: ir.Statement) -> bool:
    """Whether this is a choice whose options take a loop or a call to list."""
    offers = statement.offers if isinstance(statement, ir.Choose) else []
    return any(isinstance(one, (ir.For, ir.Call)) for one in walk.statements(offers))


def outlined(bodies: Bodies) -> Bodies:
    alike: dict[object, list[tuple[ir.Choose, list[Local]]]] = {}
    for statement in (one for body in bodies.values() for one in walk.statements(body)):
        if isinstance(statement, ir.Choose) and is_laborious(statement) and (given := needs([statement])) is not None:
            key = description([given, statement.player, statement.offers])
            alike.setdefault(key, []).append((statement, given))
    calls: dict[Local, ir.Call] = {}
    shared: Bodies = {}
    span = next(iter(bodies)).span
    for group in (group for group in alike.values() if len(group) >= _FEWEST_ALIKE):
        first, parameters = group[0]
        function = ir.Function(parameters, span, [first, ir.Return(first.target)])
        shared[function] = function.body
        calls.update((one.target, ir.Call(one.target, function, tuple(given), span)) for one, given in group)

    def change(statement: ir.Statement) -> ir.Block:
        return [calls.get(statement.target, statement) if isinstance(statement, ir.Choose) else statement]

    return {function: walk.rewrite(body, change) for function, body in bodies.items()} | shared if calls else bodies
