"""Named bots in native code: whole batches of games, and single searches."""

import ctypes
from collections.abc import Mapping, Sequence
from ctypes import byref, c_char_p, c_double, c_int64, c_uint64, c_void_p
from typing import Any

from rulekit.backends.machine import Totals
from rulekit.backends.memory import Memory, packing
from rulekit.backends.native import Native
from rulekit.backends.native.library import Batch
from rulekit.bots.agents import ENVIRONMENT, Agent, Joined
from rulekit.bots.decision import Decision, state_of, streams_of
from rulekit.bots.policies import Policy
from rulekit.bots.records import Table, interruptibly, record, table
from rulekit.diagnostics import RulesError
from rulekit.engine import faults
from rulekit.engine.access import machine_of, witness_of
from rulekit.engine.actions import Action
from rulekit.engine.guesses import guessed_positions
from rulekit.engine.places import Places
from rulekit.engine.rules import Rules
from rulekit.engine.state import level_payoff
from rulekit.engine.views import secret_arrays
from rulekit.ir import walk
from rulekit.ir.expressions import Storage
from rulekit.ir.program import Program
from rulekit.ir.statements import Emit, Watch

# As in `runtime/policies.h`.
_KINDS = ("random", "casual", "strategy", "mcts", "agent")
_BOT_FAULT, _STOPPED, _NO_MEMORY = -1, -2, -3


class Stopped(Exception):
    """The games were no longer wanted."""


class Line(ctypes.Structure):
    """Native code gives up soon after `stop` is set, and leaves a bot's fault here."""

    _fields_ = (
        ("stop", c_int64),
        ("fault_site", c_int64),
        ("fault_values", c_int64 * 4),
        ("guesses", c_char_p),
        ("guess_count", c_int64),
    )


class NativeBots:
    """The library that plays one lineup. Raises `NativeUnavailable`."""

    # Files of `runtime/` that a subclass builds on top of `lineup.c`.
    more_parts: tuple[str, ...] = ()

    def __init__(self, rules: Rules, backend: Native, policies: Sequence[Policy], rotate: bool) -> None:
        self.rules, program = rules, rules.program
        searches = any(policy.kind == "mcts" for policy in policies)
        parts = ["totals.h", *ENVIRONMENT, *["playouts.h", "sight.h", "endgame.h", "search.h"] * searches, "lineup.c"]
        self._watch = Watch.KNOWLEDGE if searches and program.has_secrets else Watch.NOTHING
        self._library = backend.library([*parts, *self.more_parts], fast=searches)
        joined = {policy.agent: policy.agent.join(rules) for policy in dict.fromkeys(policies) if policy.agent}
        for agent in joined.values():
            self._watch |= agent.watch
        self._memory = Memory(program)
        # The guesses of a game with clues are made in Python, for one search at a time.
        self.plays_batches = not (searches and program.has_clues)
        self._plan = _plan(rules, policies, rotate, joined)

    def play(self, seed: int, first: int, count: int, rows: bool, line: Line) -> Totals:
        assert self.plays_batches
        batch = Batch(self.rules.program, first, count, rows)
        games = c_uint64(seed), c_int64(first), c_int64(count)
        play = self._library.rk_play_lineup
        self._check(play(byref(self._plan), byref(line), self._watch, *games, batch.totals, batch.rows), line)
        return batch.result()

    def search(self, budget: int, decision: Decision) -> Action:
        """The move that a batch makes in this state with this stream."""
        if len(decision.actions) == 1:
            return decision.actions[0]
        state, streams, line = state_of(decision), streams_of(decision), Line()
        machine = witness_of(state).machine if self._watch & Watch.KNOWLEDGE else machine_of(state)
        stream = c_uint64(streams[decision.seat + 1])
        if not self.plays_batches:
            guesses = guessed_positions(witness_of(state), decision.seat, stream.value)
            line.guesses, line.guess_count = b"".join(guesses), len(guesses)
        arguments: list[object] = [
            byref(self._plan),
            byref(line),
            self._watch & Watch.KNOWLEDGE,
            c_int64(budget),
            byref(stream),
        ]
        arguments.append(machine.position())
        for storage in (Storage.BESIDE, Storage.KNOWLEDGE):
            arrays = self._memory.sections[storage]
            section = packing(arrays).pack(*(value for array in arrays for value in machine.read(array)))
            arguments += [section, c_int64(len(section))]
        action = self._check(interruptibly(lambda: self._library.rk_search(*arguments), line), line)
        streams[decision.seat + 1] = stream.value
        return self.rules.vocabulary.choices[action]

    def _check(self, result: int, line: Line) -> int:
        if result == _BOT_FAULT:
            program = self.rules.program
            values = tuple(line.fault_values[: len(program.sites[line.fault_site].types)])
            raise RulesError([faults.diagnose(program, (line.fault_site, values))])
        if result < 0:
            raise {_STOPPED: Stopped, _NO_MEMORY: MemoryError}[result]
        return result


def _plan(rules: Rules, policies: Sequence[Policy], rotate: bool, joined: Mapping[Agent, Joined]) -> ctypes.Structure:
    program, model, payoff = rules.program, rules.model, rules.model.end.payoff
    entries = {name: number for number, name in enumerate(program.entries)}
    seats, ends = c_int64 * program.players, [verb.first + verb.size for verb in program.verbs]
    alone = program.players == 1
    worst, best = (payoff.low, max(payoff.high, payoff.low + 1)) if payoff else (0, 1)
    # By the default payoff, a player who is alone gets the point even without winning. The search plays to win.
    # So that a team does too, a game that nobody wins counts for a little less than one that all do.
    level = level_payoff(rules) * (1 if payoff else 0 if alone else 0.999)
    agents = [joined[policy.agent] if policy.agent else None for policy in policies]
    fields: dict[str, Any] = {
        "kinds": seats(*(_KINDS.index(policy.kind) for policy in policies)),
        "details": seats(*(entries.get(policy.entry, policy.budget) for policy in policies)),
        "rotate": c_int64(rotate),
        "guess": c_int64(entries["guess"]),
        "estimate": c_int64(entries.get("estimate", -1)),
        "turn_limit": c_int64(model.turn_limit),
        "action_limit": c_int64(model.action_limit),
        "worst": c_double(worst),
        "level": c_double(level),
        "best": c_double(best),
        "common_cause": c_int64(alone or bool(payoff and payoff.sum is None)),
        "verb_ends": ctypes.cast((ctypes.c_int32 * len(ends))(*ends), ctypes.POINTER(ctypes.c_int32)),
        "sights": ctypes.cast(ctypes.create_string_buffer(_sights(program)), c_void_p),
        "is_secret": _secret_choices(program) if any(policy.kind == "mcts" for policy in policies) else c_void_p(),
        "agents": (c_void_p * program.players)(*(one and one.functions for one in agents)),
        "bots": (c_void_p * program.players)(*(one and ctypes.addressof(one.bot) for one in agents)),
    }
    plan: ctypes.Structure = record(**fields)
    plan.agents_at_work = agents  # keeps them alive
    return plan


def _secret_choices(program: Program) -> Table:
    """For each site, whether it is a choice that not all are told of."""
    found, everyone = table([0] * len(program.sites)), (1 << program.players) - 1
    for function in walk.reachable([program.main]) if program.has_secrets else ():
        for event in walk.statements(function.body) if function.pauses else ():
            if isinstance(event, Emit) and program.sites[event.site].kind == "choice":
                found[event.site] = event.values[2].low != everyone
    return found


def _sights(program: Program) -> bytes:
    """For each seat, a mask over the position with 0 where it cannot see."""
    places = Places(program)
    masks = [bytearray(b"\xff" * places.size) for _ in range(program.players)]
    for seat, mask in enumerate(masks):
        for slots in program.variables:
            for span in (span for array in secret_arrays(slots) for span in places.spans(slots, array, seat, False)):
                mask[span.start : span.stop] = bytes(len(span))
    return b"".join(masks)
