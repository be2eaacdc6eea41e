"""The numbers that rank the players, as the rules work them out at a pause."""

from rulekit.backends.machine import Faulted, Machine
from rulekit.engine.rules import Rules
from rulekit.ir.statements import Status

TOTAL = "in all"


def _values(rules: Rules, machine: Machine, name: str, count: int, discreet: bool) -> list[list[int | None]]:
    """For each of `count` keys, each seat's value. With `discreet` there are none if one reads a secret."""
    program = rules.program
    entry = name if discreet or name in program.entries else f"secret {name}"

    def value(seat: int, place: int) -> int | None:
        try:
            return machine.copy().call(entry, seat + 1, place)
        except Faulted:  # the rules never needed it, as for a player who is not eligible
            return None

    known = entry in program.entries and machine.status != Status.FAULT
    return [[value(seat, place) for seat in range(program.players)] for place in range(count * known)]


def ranks(rules: Rules, machine: Machine, discreet: bool) -> list[list[int | None]]:
    """By the keys of `end.rank`."""
    return _values(rules, machine, "rank", len(rules.model.end.rank), discreet)


def scores(rules: Rules, machine: Machine, discreet: bool) -> dict[str, list[int | None]]:
    """By the categories of `end.score`, and then their `TOTAL`."""
    names = rules.model.end.score
    rows = _values(rules, machine, "score", len(names), discreet)
    totals = [None if None in column else sum(filter(None, column)) for column in zip(*rows, strict=True)]
    return {**dict(zip(names, rows, strict=True)), TOTAL: totals} if rows else {}
