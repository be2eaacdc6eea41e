"""Each rewrite takes hold where it is meant to, and the optimised games are the interpreter's, row for row."""

import os
import re
import subprocess
import sys
from importlib.util import find_spec

import pytest
from support import game_from

from rulekit.backends.machine import ERROR
from rulekit.backends.native import Native
from rulekit.backends.native.emit import module
from rulekit.ir.statements import Status

CARDS = """
    players: 2
    limits: {turns: 24}
    kinds: {Suit: [a, b, c, d]}
    decks:
      pack:
        refill: discards
        cards: {card: {for: {suit: Suit, rank: 1..RANKS}, count: COPIES}}
    state:
      game: {led: Suit, n: int, x: 0..9, y: 0..30}
      Player: {hand: {hand: pack}}
    dice: {die: 1..6}
    setup: |
      for p in players:
        draw(pack, p.hand, count=6)
      led = a
    metrics: {total: n, last: x, other: y}
"""
BOARD = """
    players: 2
    limits: {turns: 14}
    boards: {field: {grid: [SIDE, SIDE]}}
    dice: {die: 1..6}
    state:
      game: {n: int}
      Space: {owner: Player}
      Player: {at: Space}
    metrics: {total: n}
"""
SWAP = ["choose lay(card in me.hand)", "discard(me.hand, card)", "draw(pack, me.hand)", "led = card.suit"]
MARK = ["choose mark(cell in field) where cell.owner == none", "cell.owner = me"]


def text(head, lines, functions=()):
    parts = [head, "    turn: |", *(f"      {line}" for line in lines)]
    return "\n".join([*parts, *(["    functions:"] if functions else []), *(f"      {line}" for line in functions), ""])


def cards(*lines, ranks=10, copies=1, functions=()):
    return text(CARDS.replace("RANKS", str(ranks)).replace("COPIES", str(copies)), lines, functions)


def board(*lines, side=4):
    return text(BOARD.replace("SIDE", str(side)), lines)


def optimised_code(program):
    """The game's own functions in C."""
    source = module.source(program, [], stepping=False, fast=True)
    return source[re.search(r"int64_t f\d+\(", source).start() :]


# The rules, and what their C must hold.
CASES = {
    "a pick from a hand": (
        cards(
            "choose:",
            "  lay(card in me.hand) where card.suit == led or card.rank > 7: n += card.rank",
            "  wait where n % 2 == 0: n += 1",
            "  skip: pass",
            "led = discard(me.hand).suit",
            "draw(pack, me.hand)",
        ),
        "nth_bit",
    ),
    "a pick among few": (
        cards("choose bid(k in 1..3, up in [true, false]) where up or k > n % 3", "n += k * 2 if up else k"),
        "& 255",
    ),
    "a pick from a list": (cards("choose bid(k in n % 5..n % 7 + 1)", "else: n += 3", "n += k + 1"), "most("),
    "any, all and count": (
        cards(
            *SWAP,
            "n += count(c.rank >= card.rank for c in me.hand)",
            "if any(c.suit == led for c in me.hand) and not all(c.rank < 9 for c in me.hand):",
            "  n += 100",
        ),
        "bit_count",
    ),
    "a hand with copies": (
        cards(*SWAP, "n += sum(c.rank for c in me.hand where c.suit != led)", copies=3),
        "lowest_bit",
    ),
    "more cards than bits": (
        cards(*SWAP, "n += sum(c.rank for c in me.hand) + count(c.suit == led for c in me.hand)", ranks=40),
        "lowest_bit",
    ),
    "a loop that changes what it tests": (
        cards(*SWAP, "for k in 0..20:", "  if k % 7 == x:", "    x = (x + roll(die)) % 10", "    n += k"),
        "",
    ),
    "a function in a condition": (
        cards(
            "choose lay(card in me.hand) where fits(card)",
            "else: end turn",
            *SWAP[1:],
            "n += card.rank",
            functions=["fits(c): |", "  if c.rank < 4:", "    return true", "  return c.suit == led"],
        ),
        "nth_bit",
    ),
    "a function that calls itself in a loop": (
        cards(
            "n += ways(roll(die) * 2)",
            functions=[
                "ways(k int): |",
                "  if k < 8:",
                "    return 1",
                "  let total = 0",
                "  for j in 1..12:",
                "    if j < k:",
                "      let more = ways(j)",
                "      total += 1 if more > 0 else 0",
                "  return total",
            ],
        ),
        "",
    ),
    "a branch on a die": (
        cards(
            "let pips = roll(die)",
            "if pips > 3:",
            "  x = [5, 7, 9][pips - 4]",
            "else:",
            "  n += (pips - 9) / pips + (pips - 9) / 4 + (pips - 9) % 4",
        ),
        "opaque",
    ),
    "lines": (
        board(
            *MARK,
            "if any(all(c.owner == me for c in line) for line in lines(cell, 3)):",
            "  n += 1",
            "if all(any(c.owner == none for c in line) for line in lines(cell, 3)):",
            "  n += 100",
        ),
        "g->sets[0][",
    ),
    "a board of more than 62 spaces": (
        board(*MARK, "n += count(c.owner == me and c.index % 2 == 0 for c in field)", side=9),
        "bit_count",
    ),
    "neighbours": (
        board(
            *MARK,
            "me.at = cell if me.at == none else me.at",
            "for near in neighbours(cell) where near != me.at:",
            "  n += near.index * roll(die)",
            "me.at = first(neighbours(cell))",
            side=3,
        ).replace("turns: 14", "turns: 9"),
        "",
    ),
}
FAULTS = {
    "out of range in a branch": cards("if roll(die) > 3:", "  y += 3"),
    "an attribute of none in a search": cards(
        *SWAP,
        "let high = first(c for c in me.hand where c.rank > 4)",
        "if any(c.rank == high.rank for c in me.hand):",
        "  n += 1",
    ),
    "an attribute of none in a choice": cards(
        "let high = first(c for c in me.hand where c.rank > 4)",
        "choose lay(card in me.hand) where card.rank <= high.rank",
        *SWAP[1:],
    ),
}


def both_ways(rules, games=150):
    rules = game_from(rules, "native")._rules
    totals = rules.backend.play_random(7, 0, games, rows=True)
    assert totals == rules.interpreter.play_random(7, 0, games, rows=True)
    return rules.program, totals


@pytest.mark.parametrize("name", CASES)
def test_optimised_games_are_the_same_games(name):
    rules, sign = CASES[name]
    program, totals = both_ways(rules)
    assert totals.outcomes[ERROR] == 0
    assert totals.lowest[3] < totals.highest[3]
    assert sign in optimised_code(program)


@pytest.mark.parametrize("name", FAULTS)
def test_just_the_same_games_fail(name):
    _, totals = both_ways(FAULTS[name])
    assert 0 < totals.outcomes[ERROR] < 150


@pytest.mark.parametrize(
    "rules", [CASES["lines"][0], FAULTS["an attribute of none in a choice"]], ids=["lines", "fault"]
)
def test_stepping_with_optimised_code_meets_the_same_options_and_faults(rules):
    rules = game_from(rules)._rules
    native = Native(rules.program)
    for seed in range(40):
        optimised, plain = native.start(seed), rules.interpreter.start(seed)
        while plain.status == Status.CHOICE:
            assert (optimised.options(), optimised.position()) == (plain.options(), plain.position())
            option = plain.options()[seed % len(plain.options())]
            optimised = optimised.copy()
            assert optimised.step(option) == plain.step(option)
        assert optimised.read(rules.program.counters) == plain.read(rules.program.counters)
        assert plain.status != Status.FAULT or optimised.fault() == plain.fault()


@pytest.mark.parametrize("name", ["a pick from a hand", "lines"])
def test_processors_without_the_special_instructions_play_the_same(name, monkeypatch):
    monkeypatch.setenv("RULEKIT_CFLAGS", "-U__BMI2__ -U__SSE2__")
    both_ways(CASES[name][0])


@pytest.mark.skipif(not find_spec("ziglang"), reason="needs the extra `cc`")
def test_ziglang_builds_the_same_games(monkeypatch):
    monkeypatch.delenv("CC", raising=False)
    monkeypatch.setenv("PATH", "")
    both_ways(CASES["any, all and count"][0])


def test_a_wide_deck_deals_the_same_cards():
    both_ways(cards("n += discard(pack).rank", ranks=100, copies=2), games=30)


def test_the_source_is_the_same_in_every_process():
    """Otherwise the build cache would never be hit."""
    code = (
        "import hashlib, rulekit; from rulekit.backends.native.emit import module;"
        "programs = [rulekit.load(name)._rules.program for name in ('fabulantis', 'connect_four')];"
        "print(hashlib.sha256(''.join(module.source(one, [], True, True) for one in programs).encode()).hexdigest())"
    )
    runs = [
        subprocess.check_output([sys.executable, "-c", code], env={**os.environ, "PYTHONHASHSEED": n}) for n in "12"
    ]
    assert runs[0] == runs[1]
