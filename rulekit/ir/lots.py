"""Random picks by lot, for choices whose conditions take long to test.

Each action draws a lot, which follows from one random number and the action's own, and the option with the lowest lot
is picked. That is uniform. An action whose lot is higher than that of an option found so far cannot be picked, so
random play need not test it: of n options it tests about ln(n).
"""

from rulekit.ir import statements as ir
from rulekit.ir import walk
from rulekit.ir.expressions import FALSE, MOST_LOT, Const, Local, binary, select
from rulekit.ir.program import ACTIONS, DECISIONS, Program


def is_by_lot(statement: ir.Statement) -> bool:
    offers = statement.offers if isinstance(statement, ir.Choose) else []
    return any(isinstance(one, ir.Candidate) for one in walk.statements(offers))


def sites(program: Program) -> frozenset[int]:
    return frozenset(one.site for one in program.frames if isinstance(one, ir.Choose) and is_by_lot(one))


def all_tested(offers: ir.Block) -> ir.Block:
    return walk.rewrite(offers, lambda one: one.body if isinstance(one, ir.Candidate) else [one])


def drawn(program: Program, body: ir.Block) -> ir.Block:
    """For code in which every seat plays at random: with its choices by lot written out."""
    if not any(isinstance(one, ir.Candidate) for one in walk.statements(body)):
        return body
    return walk.rewrite(
        body, lambda one: _drawn(program, one) if isinstance(one, ir.Choose) and is_by_lot(one) else [one]
    )


def _drawn(program: Program, choose: ir.Choose) -> ir.Block:
    key, lowest, found = Local(0, MOST_LOT), Local(0, MOST_LOT + 1), Local(0, choose.most)

    def change(statement: ir.Statement) -> ir.Block:
        if isinstance(statement, ir.Candidate):
            # It takes two options to tell a decision from a forced action.
            wanted = (binary("lot", key, statement.action) < lowest) | (found < 2)
            return [ir.If(wanted, statement.body, [])]
        if not isinstance(statement, ir.Offer):
            return [statement]
        lot, wins = Local(0, MOST_LOT), Local(0, 1)
        return [
            ir.Assign(lot, binary("lot", key, statement.action)),
            ir.Assign(wins, statement.condition & (lot < lowest)),
            ir.Assign(choose.target, select(wins, statement.action, choose.target)),
            ir.Assign(lowest, select(wins, lot, lowest)),
            ir.Assign(found, found + statement.condition),
        ]

    counters, bound = program.counters, Const(MOST_LOT + 1)
    picked: ir.Block = [
        ir.Random(key, bound, choose.player),
        ir.Store(counters, Const(ACTIONS), counters[ACTIONS] + 1),
        ir.Store(counters, Const(DECISIONS), counters[DECISIONS] + (found > 1)),
    ]
    return [
        ir.Random(key, bound, choose.player, advances=False),
        ir.Assign(lowest, bound),
        ir.Assign(found, FALSE),
        ir.Assign(choose.target, Const(-1)),
        *walk.rewrite(choose.offers, change),
        ir.If(found > 0, picked, []),
    ]
