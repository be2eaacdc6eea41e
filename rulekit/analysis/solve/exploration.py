"""From rules to their graph, within a limit on its size. A fault that play can reach is raised as `RulesError`."""

import time
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace

import numpy as np

from rulekit.analysis.solve.explorers import MOST_IN_BATCH, Explorer, Rows, best_options, clear_counters, explorer_for
from rulekit.analysis.solve.graph import Graph, Progress, quietly
from rulekit.backends.machine import Faulted, column_count
from rulekit.backends.memory import Memory
from rulekit.diagnostics import Diagnostic, RulesError
from rulekit.engine import faults
from rulekit.engine.rules import Rules
from rulekit.ir.statements import Status

_MOST_POSITIONS = 10**9  # positions are numbered in 32 bits
_USUAL_POSITIONS, _USUAL_BYTES, _STEPS_A_POSITION = 5_000_000, 500_000_000, 8
# Turns are counted afresh at each step, so this only stops play that has no choice and no chance left in it.
_TURNS_IN_A_STEP = 100_000
_INTERPRETER_SHARE = 25
_BATCH_SECONDS = 0.05
_STEPS_SHOWN = 40


class TooLarge(Exception):
    """Says what there is too much of. All positions up to `depth` steps from the start did fit."""

    def __init__(self, what: str, depth: int) -> None:
        super().__init__(what)
        self.depth = depth


def _usual_limit(rules: Rules) -> int:
    """Low enough for a refusal to be quick and to take little memory."""
    fitting = _USUAL_BYTES // (Memory(rules.program).position.size + 4 * column_count(rules.program))
    limit = min(_USUAL_POSITIONS, round(fitting, 1 - len(str(fitting))))
    return limit if rules.backend.name == "native" else max(limit // _INTERPRETER_SHARE, 1)


def unlimited(rules: Rules) -> Rules:
    limits = {"limits.turns": str(_TURNS_IN_A_STEP), "limits.actions": str(_TURNS_IN_A_STEP)}
    params = {name: value for name, value in rules.setting.params.items() if name not in limits}
    return Rules(replace(rules.setting, params=params | limits), rules.wanted)


def explore(
    rules: Rules,
    strategies: Sequence[str | None] | None = None,
    depth: int | None = None,
    limit: int | None = None,
    progress: Progress = quietly,
) -> Graph:
    """All positions, or those within `depth` steps; the farthest then have no steps. Raises `TooLarge`."""
    rules = unlimited(rules)
    seats = strategies or [None] * rules.program.players
    nodes, steps = [np.empty((0, 2), np.int32)], [np.empty((0, 4), np.int32)]
    with closing(rules.use(lambda backend: explorer_for(backend, seats))) as explorer:
        explorer.set_out()
        _expand(explorer, nodes, steps, depth, min(limit or _usual_limit(rules), _MOST_POSITIONS), progress)
        if explorer.fault is not None:
            way = _way_to(explorer.expanded, np.concatenate(nodes), np.concatenate(steps))
            raise RulesError([fault_after(rules, seats, [*way, explorer.fault] if explorer.found else [])])
        nodes.append(np.zeros((explorer.found - explorer.expanded, 2), np.int32))
        effect_rows = explorer.effects()
    players, sizes = (np.concatenate([batch[:, column] for batch in nodes]) for column in range(2))
    targets, options, weights, effects = (np.concatenate([batch[:, column] for batch in steps]) for column in range(4))
    return Graph(players, sizes, targets, options, weights, effects, effect_rows)


def _expand(
    explorer: Explorer, nodes: list[Rows], steps: list[Rows], depth: int | None, limit: int, progress: Progress
) -> None:
    """Batches are sized by the clock, so that Ctrl-C is heard however slow the rules are."""
    most_steps = _STEPS_A_POSITION * max(limit, _USUAL_POSITIONS)
    reached, layer_end, batch, step_count = 0, 1, 1, 0
    while explorer.fault is None and explorer.expanded < explorer.found and reached != depth:
        began, first = time.perf_counter(), explorer.expanded
        # Only a count needs to know where one depth ends.
        new_nodes, new_steps = explorer.expand(first + batch if depth is None else min(first + batch, layer_end), limit)
        nodes.append(new_nodes)
        steps.append(new_steps)
        step_count += len(new_steps)
        if explorer.fault is None and explorer.found > limit:
            raise TooLarge(f"more than {limit:,} positions", reached)
        if explorer.fault is None and step_count > most_steps:
            raise TooLarge(f"more than {most_steps:,} steps between positions", reached)
        if explorer.expanded == layer_end:
            reached, layer_end = reached + 1, explorer.found
        quick = time.perf_counter() - began < _BATCH_SECONDS
        batch = min(2 * len(new_nodes) + 1, MOST_IN_BATCH) if quick else max(batch // 2, 1)
        progress("Finding positions", explorer.found, limit)


def _way_to(position: int, nodes: Rows, steps: Rows) -> list[int]:
    """The options of a shortest way from the start: the step that first found a position lies on one."""
    ends, highest = np.cumsum(nodes[:, 1]), np.maximum.accumulate(steps[:, 0])
    way = []
    while position:
        step = highest.searchsorted(np.int32(position))
        way.append(int(steps[step, 1]))
        position = int(ends.searchsorted(step, side="right"))
    return way[::-1]


def fault_after(rules: Rules, strategies: Sequence[str | None], way: list[int]) -> Diagnostic:
    """Plays up to a fault in the interpreter. A stored position alone would not tell the phase that it lies in."""
    machine, told, event = rules.interpreter.start(0, manual=True), [], None
    for option in way:
        clear_counters(rules.program, machine)
        if option < 0:
            try:
                best_options(machine, strategies[machine.player - 1])
            except Faulted as faulted:
                event = faulted.fault
        elif machine.status == Status.CHANCE:
            told.append(f"chance: {rules.vocabulary.outcomes[option]}")
        else:
            told.append(f"p{machine.player}: {rules.vocabulary.choices[option]}")
        machine.step(option)
    found = faults.diagnose(rules.program, event or machine.fault())
    if not told:
        return found
    if len(told) > _STEPS_SHOWN:
        told[:-_STEPS_SHOWN] = [f"({len(told) - _STEPS_SHOWN:,} steps)"]
    return replace(found, hint=f"{found.hint} The shortest way here is {'; '.join(told)}.".lstrip())
