"""Drops what nothing needs: values and local lists that are never read, and the branches and loops around them."""

from rulekit.backends.native.optimiser.usage import mentions
from rulekit.ir import statements as ir
from rulekit.ir import walk
from rulekit.ir.expressions import Array, Local, Storage


def without_dead_code(body: ir.Block) -> ir.Block:
    needed: set[Local | Array] = set()
    kept: set[ir.Statement] = set()

    def mark(block: ir.Block) -> bool:
        found = False
        for statement in reversed(block):
            inner = [mark(one) for one in walk.blocks(statement)]
            if statement not in kept and (any(inner) or _matters(statement, needed)):
                kept.add(statement)
                needed.update(mentions(statement))
            found |= statement in kept
        return found

    def sweep(block: ir.Block) -> ir.Block:
        return [walk.with_blocks(statement, sweep) for statement in block if statement in kept]

    count = -1
    while count != len(kept):
        count = len(kept)
        mark(body)
    return sweep(body)


def _matters(statement: ir.Statement, needed: set[Local | Array]) -> bool:
    if isinstance(statement, ir.Assign):
        return statement.target in needed
    if isinstance(statement, (ir.Store, ir.Append)):
        array = statement.array
        counted = isinstance(statement, ir.Append) and (array.length in needed or statement.target in needed)
        return array.storage is not Storage.LOCAL or array in needed or counted
    return not isinstance(statement, (ir.If, ir.For, ir.Labelled))
