"""Searches in a graph, such as that of calls. Importing networkx for these would take longer than compiling a game."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from rulekit.ir.headroom import headroom

T = TypeVar("T")


def reachable(starts: Iterable[T], onward: Callable[[T], Iterable[T]]) -> list[T]:
    """The starts and all that they lead to, each once."""
    found = dict.fromkeys(starts)
    waiting = list(found)
    while waiting:
        fresh = dict.fromkeys(one for one in onward(waiting.pop()) if one not in found)
        found |= fresh
        waiting += fresh
    return list(found)


@headroom
def strong_components(starts: Iterable[T], callees: Callable[[T], Iterable[T]]) -> list[list[T]]:
    """The sets of those that call each other, callees before their callers (Tarjan's algorithm)."""
    groups: list[list[T]] = []
    reach: dict[T, float] = {}
    stack: list[T] = []

    def visit(caller: T) -> None:
        place = reach[caller] = len(stack)
        stack.append(caller)
        for callee in callees(caller):
            if callee not in reach:
                visit(callee)
            reach[caller] = min(reach[caller], reach[callee])
        if reach[caller] == place:
            groups.append(stack[place:])
            reach.update(dict.fromkeys(stack[place:], float("inf")))
            del stack[place:]

    for start in starts:
        if start not in reach:
            visit(start)
    return groups
