"""A batch keeps nothing of a game but its result, so it need not write what it never reads."""

from rulekit.backends.native.optimiser.profile import Bodies
from rulekit.ir import simplify, walk
from rulekit.ir import statements as ir
from rulekit.ir.expressions import Array, Load, Storage
from rulekit.ir.program import Program


def for_results_only(program: Program, bodies: Bodies) -> Bodies:
    """A fault keeps no site or values either: the game is played again, step by step, to word its message."""

    def bare_fault(statement: ir.Statement) -> ir.Block:
        return [ir.Fail(-1, ()) if isinstance(statement, ir.Fail) else statement]

    bodies = {function: walk.rewrite(body, bare_fault) for function, body in bodies.items()}
    # Only guesses place the cards of some shuffled piles, for one.
    zero = simplify.always_zero(program.arrays, bodies.values())
    bodies = {function: simplify.without_arrays(body, zero) for function, body in bodies.items()}
    read: set[Array | None] = {program.counters, program.winners, program.payoffs}
    for statement in (found for body in bodies.values() for found in walk.statements(body)):
        own = statement.array if isinstance(statement, ir.Store) else None
        loads = (part.array for part in walk.parts(*walk.operands(statement)) if isinstance(part, Load))
        read.update(array for array in loads if array is not own)
        if isinstance(statement, ir.Chance):
            read.add(statement.weights)

    def needed(statement: ir.Statement) -> ir.Block:
        idle = isinstance(statement, ir.Store) and statement.array.storage is not Storage.LOCAL
        return [] if idle and statement.array not in read else [statement]  # type: ignore[union-attr]

    return {function: simplify.pruned(walk.rewrite(body, needed)) for function, body in bodies.items()}
