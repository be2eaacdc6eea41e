"""The bots that have names, and how those that do not search choose. `runtime/policies.h` does the same in C."""

import os
from dataclasses import dataclass
from itertools import groupby
from typing import Literal
from unicodedata import normalize

from rulekit.backends import random
from rulekit.backends.machine import Faulted, Machine
from rulekit.bots.agents import Agent
from rulekit.bots.decision import Decision, random_below, state_of, streams_of
from rulekit.diagnostics import RulesError, did_you_mean, listing, printable
from rulekit.engine import faults
from rulekit.engine.access import machine_of
from rulekit.engine.actions import Action
from rulekit.engine.rules import Rules

DEFAULT_BUDGET, MOST_BUDGET = 1000, 1_000_000_000


class BadBots(ValueError):
    """A bot is unknown, or the bots do not fit the seats."""


@dataclass(frozen=True)
class Policy:
    """`learned` and `saved` are only names, which a lineup turns into an `agent`."""

    kind: Literal["random", "casual", "strategy", "mcts", "agent", "learned", "saved"]
    entry: str = ""  # a strategy's key in `Program.entries`, or the path of a saved bot
    budget: int = 0  # the simulations of a search; for `learned`, -1 leaves them to its training
    agent: Agent | None = None


def named(rules: Rules, name: str) -> Policy:
    """Like any name of the designer's, a strategy hides a built-in bot."""
    path, name = name, normalize("NFC", name)
    if name in rules.model.strategies:
        return Policy("strategy", entry=f"strategy {name}")
    kind, colon, budget = name.partition(":")
    if kind == "mcts":
        return Policy("mcts", budget=_budget(kind, budget, 1) if colon else DEFAULT_BUDGET)
    if kind == "learned":
        return Policy("learned", budget=_budget(kind, budget, 0) if colon else -1)
    if name == "random":
        return Policy("random")
    if name == "casual":
        return Policy("casual")
    if name != "human" and (name.endswith(".bot") or os.path.isfile(path)):
        return Policy("saved", entry=path)
    known = [*rules.model.strategies, "random", "casual", "mcts", "learned"]
    all_known = f"This game can be played by {listing(known)}."
    if name == "human":
        problem = f"`human` plays one game at the terminal, with `rulekit run GAME --bots human,mcts`. {all_known}"
    elif not name:
        problem = f"the name of a bot is missing. {all_known}"
    elif colon and kind in known:
        problem = f"only `mcts` and `learned` take a budget. Write `{kind}` alone."
    else:
        problem = f"there is no bot called `{name[:80]}`. {did_you_mean(kind, known, all_known)}"
    raise BadBots(printable(problem))


def _budget(bot: str, text: str, least: int) -> int:
    if text.isascii() and text.isdigit() and len(text) < 20 and least <= int(text) <= MOST_BUDGET:
        return int(text)
    rule = f"a whole number of simulations from {least} to {MOST_BUDGET:,}, as in `{bot}:2000`"
    raise BadBots(printable(f"the budget of `{bot}` must be {rule}, not `{text[:80]}`."))


def best_scored(machine: Machine, strategy: str, options: list[int]) -> list[int]:
    """The options that a strategy rates highest. Raises `Faulted`."""
    scores = [machine.call(strategy, machine.player, option) for option in options]
    best = max(scores)
    return [option for option, score in zip(options, scores, strict=True) if score == best]


def _groups(rules: Rules, policy: Policy, machine: Machine) -> list[list[int]]:
    """The options that a policy would play. It takes one group, and then one option in it, each at random."""
    options = machine.options()
    if policy.kind == "casual":
        choices = rules.vocabulary.choices
        return [list(group) for _, group in groupby(options, lambda option: choices[option].verb)]
    if policy.kind == "strategy":
        try:
            return [best_scored(machine, policy.entry, options)]
        except Faulted as faulted:
            raise RulesError([faults.diagnose(rules.program, faulted.fault)]) from None
    assert policy.kind == "random"
    return [options]


def pick(rules: Rules, policy: Policy, decision: Decision) -> Action:
    machine = machine_of(state_of(decision))
    if policy.kind == "random":
        by_lot = rules.backend.by_lot.get(machine.site)
        option = random.pick(streams_of(decision), decision.seat + 1, machine.options(), by_lot)
        return rules.vocabulary.choices[option]
    groups = _groups(rules, policy, machine)
    group = groups[random_below(decision, len(groups)) if policy.kind == "casual" else 0]
    return rules.vocabulary.choices[group[random_below(decision, len(group))]]
