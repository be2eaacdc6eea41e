"""Functions of the engine's own, which are written once and called from wherever the rules need them."""

from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any

from rulekit.compiler.cards import sight
from rulekit.compiler.lower.context import Context
from rulekit.compiler.lower.values import Zone
from rulekit.ir import statements as ir
from rulekit.ir.expressions import TRUE, Expr, Local, Operand, lift
from rulekit.ir.types import INT_MAX


def shared(*parameters: str) -> Callable[[Callable[..., Expr | None]], Callable[..., Local]]:
    """Makes a method write one IR function for its deck, and a call of it. Parameters name entries of `ranges`."""

    def decorate(write: Callable[..., Expr | None]) -> Callable[..., Local]:
        @wraps(write)
        def call(self: Any, *arguments: Operand) -> Local:
            cx: Context = self.cx

            def body(*given: Expr) -> None:
                if (result := write(self, *given)) is not None:
                    cx.add(ir.Return(result))

            result = cx.local(0, INT_MAX)
            ranges = [self.ranges[name] for name in parameters]
            cx.call(cx.helper((self, write), ranges, body), *arguments, result=result)
            return result

        return call

    return decorate


def functions(cx: Context) -> set[ir.Function]:
    """The functions that were made by `call`."""
    return cx.once(functions, set)


def call(
    cx: Context, key: Hashable, zones: list[Zone], write: Callable[..., None], *values: tuple[Operand, int]
) -> ir.Call:
    """A call of a function that all instances of some zones share. Each further value comes with its highest.

    `write` gets the zones and the values, and may come to call its own function. It may depend on nothing but its key.
    """
    ranges = [(0, zone.slots.sizes.size - 1) for zone in zones] + [(0, high) for _, high in values]
    function = cx.helper((call, key, *(zone.slots for zone in zones)), ranges, lambda *_: None)
    if function not in functions(cx):
        functions(cx).add(function)
        given = function.parameters
        with cx.writing(cx.routines[function], TRUE):
            own = [sight.instance_of(cx, zone, instance) for zone, instance in zip(zones, given, strict=False)]
            write(*own, *given[len(zones) :])
    return ir.Call(None, function, (*(zone.instance for zone in zones), *(lift(value) for value, _ in values)), cx.span)
