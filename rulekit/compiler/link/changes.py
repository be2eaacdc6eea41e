"""Adds an event to each change of a resource, for narration: a number of a player, a card or the like."""

from rulekit.compiler.lower.context import Context
from rulekit.compiler.lower.layout import layout
from rulekit.ir import statements as ir
from rulekit.ir import walk
from rulekit.ir.types import Int


def untold(cx: Context) -> set[ir.Function]:
    """The functions whose changes are no news, such as the one that resets a card's state."""
    return cx.once(untold, set)


def announce(cx: Context, functions: list[ir.Function]) -> None:
    """Numbers of the game and of the board are left out: most are bookkeeping, or are seen on the board."""
    model = cx.model
    scenery = {None, model.space, *(part.member.kind for part in model.parts)}
    sites = {
        slots.values: cx.site("change", variable.span, "", slots)
        for variable, slots in layout(cx).slots.items()
        if slots.shape == "value" and isinstance(slots.type, Int) and slots.owner not in scenery and slots.shown
    }

    def told(statement: ir.Statement) -> ir.Block:
        if not isinstance(statement, ir.Store) or statement.array not in sites:
            return [statement]
        values = statement.index, statement.array[statement.index], statement.value
        return [ir.Instrumentation(ir.Watch.EVENTS, [ir.Emit(sites[statement.array], values)]), statement]

    for function in functions if sites else ():
        if function not in untold(cx):
            function.body = walk.rewrite(function.body, told)
