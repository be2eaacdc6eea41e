"""Makes code shorter: no instrumentation where nobody watches, no values that nothing reads, no arrays that stay 0."""

from collections.abc import Callable, Iterable

from rulekit.ir import statements as ir
from rulekit.ir import walk
from rulekit.ir.expressions import FALSE, Array, Const, Expr, Load, Local, Storage


def unwatched(body: ir.Block) -> ir.Block:
    return pruned(
        walk.rewrite(body, lambda statement: [] if isinstance(statement, ir.Instrumentation) else [statement])
    )


def folded(body: ir.Block, known: Callable[[Expr], Expr]) -> ir.Block:
    """With expressions replaced, and without the branches that become constant."""

    def change(statement: ir.Statement) -> ir.Block:
        statement = walk.substitute_in(statement, known)
        if isinstance(statement, ir.If) and isinstance(statement.condition, Const):
            return statement.then if statement.condition.value else statement.otherwise
        return [statement]

    return walk.rewrite(body, change)


def always_zero(arrays: Iterable[Array], bodies: Iterable[ir.Block]) -> set[Array]:
    """The arrays of the position that start as 0, and in which this code stores nothing else."""
    zero = {array for array in arrays if array.storage is Storage.POSITION and not any(array.values)}
    for statement in (found for body in bodies for found in walk.statements(body)):
        if isinstance(statement, ir.Store) and not (isinstance(statement.value, Const) and statement.value.value == 0):
            zero.discard(statement.array)
    return zero


def without_arrays(body: ir.Block, zero: set[Array]) -> ir.Block:
    if zero.isdisjoint(walk.arrays(body)):
        return body
    body = walk.rewrite(body, lambda found: [] if isinstance(found, ir.Store) and found.array in zero else [found])
    return folded(body, lambda value: FALSE if isinstance(value, Load) and value.array in zero else value)


def pruned(body: ir.Block) -> ir.Block:
    """Without assignments to locals that nothing reads, and without the branches and loops that this leaves empty."""
    for _ in range(8):
        read: set[Local | Array] = set()
        every = list(walk.statements(body))
        for statement in every:
            own = statement.target if isinstance(statement, ir.Assign) else None
            for part in walk.parts(*walk.operands(statement)):
                if isinstance(part, Load):
                    read.add(part.array)
                elif isinstance(part, Local) and part is not own:
                    read.add(part)
        if all(_matters(statement, read) for statement in every):
            break
        body = walk.rewrite(body, lambda statement, read=read: [statement] if _matters(statement, read) else [])  # type: ignore[misc]
    return body


def _matters(statement: ir.Statement, read: set[Local | Array]) -> bool:
    match statement:
        case ir.Assign():
            return statement.target in read
        case ir.Store():
            return statement.array.storage is not Storage.LOCAL or statement.array in read
        case ir.If() | ir.For():
            return any(walk.blocks(statement))
    return True
