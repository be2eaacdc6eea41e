"""Each rewrite takes hold where it is meant to, and the optimised games are the interpreter's, row for row."""

import os
import re
import subprocess
import sys
from importlib.util import find_spec

import pytest
import yaml
from support import game_from

from rulekit.backends.machine import ERROR
from rulekit.backends.native import Native, optimiser
from rulekit.backends.native.emit import module
from rulekit.ir.statements import Status

pytestmark = pytest.mark.usefixtures("quick_builds")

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


def optimised_code(program, stepping=False, left_out=()):
    """The game's own functions in C."""
    source = module.source(program, [], stepping, build=module.Build(left_out=left_out))
    return source[re.search(r"int64_t f\d+\(", source).start() :]


MELDS = cards(
    *SWAP,
    "let held = me.hand + [card]",
    "for run in Run:",
    "  if all(c in held for c in run.cards):",
    "    n += 100 * roll(die)",
    "  if any(c in held for c in run.cards):",
    "    n += run.size",
).replace(
    "d]}",
    "d], Run: {run: {for: {low: 1..7, size: 2..4, suit: Suit},"
    ' cards: "[c for c in pack.cards where c.suit == suit and low <= c.rank < low + size]"}}}',
)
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
        "bit_count",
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
        "g->sets + 0",
    ),
    "a board of more than 62 spaces": (
        board(*MARK, "n += count(c.owner == me and c.index % 2 == 0 for c in field)", side=9),
        "bit_count",
    ),
    "all lines of a board": (
        board(
            *MARK,
            "n += count(all(c.owner == me for c in line) for line in lines(field, 3))",
            "n += 100 if all(any(c.owner == none for c in line) for line in lines(field, 3)) else 0",
            "n += 1000 if any(any(c.owner == me for c in line) for line in lines(field, 5)) else 0",
            side=5,
        ),
        ">> 12LL",
    ),
    "the length of a list": (cards(*SWAP, "n += len([c for c in me.hand where c.suit == led])"), "bit_count"),
    "a running hash": (
        board(
            *MARK, "let h = n % 5", "for c in field:", "  h = (h * 31 + (c.x if c.owner == me else 0)) % 97", "n = h"
        ),
        "",
    ),
    "a hash of a whole board": (
        board(
            *MARK,
            "let h = 1",
            "for c in field:",
            "  h = (h * 31 + (0 if c.owner == none else c.owner.seat)) % 10007",
            "n += h",
            "field[1, 1].owner = none",
            side=6,
        ),
        "+= (int64_t)(T",
    ),
    "a long list of numbers": (
        cards("let k = roll(die) * 1000 - 3000", "n += 1 if k in past else 0", "past += [k]").replace(
            "n: int,", "n: int, past: {list: int, max: 100},"
        ),
        "ints_equal",
    ),
    "neighbours but one": (
        board(
            "me.at = field[4, 4] if me.at == none else me.at",
            "choose mark(cell in neighbours(me.at))",
            "for near in neighbours(cell) where near != me.at:",
            "  n += near.index * roll(die)",
            "me.at = cell",
            side=10,
        ),
        "bytes_equal(T",
    ),
    "a list that holds all of another": (MELDS, "<<"),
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


LIST = [
    "near(cell): |",
    "  for dx in -1..1 where field[cell.x + dx, cell.y] != none:",
    "    yield field[cell.x + dx, cell.y]",
]
# For each pass, rules that take more work without it.
NEEDS = {
    "inlining": CASES["a function in a condition"][0],
    "copies": cards("let xs = [(n + k) % 9 for k in 0..20]", "let ys = xs", "let zs = ys", "n += zs[roll(die)] + 1"),
    "fusion": board(
        *MARK, "let mine = [c for c in field where c.owner == me]", "n += count(c.x > 2 for c in mine)", side=8
    ),
    "unrolling": cards("for k in [3, 5, 7]:", "  y = (y + k * k % 4 + k / 2) % 30", "n += y + roll(die)"),
    "tables": board(*MARK, *["n += 1 if field[cell.x * 2 % 5, cell.y + cell.x - 2] == cell else 2"] * 3),
    "lengths": cards("let xs = sorted((n + k * k) % 9 for k in 0..5)", "n += xs[2] + xs[5] + roll(die)"),
    "ranges": cards(
        "let xs = [c.rank for c in me.hand]", "if x == 1: xs = [1, 2]", *SWAP, "n += 9 * len(distinct(xs + xs + xs))"
    ),
    "path sets": board(
        *MARK,
        "for way in Direction:",
        "  n += roll(die) * count(c.owner != none for c in ray(cell, way) + ray(cell, way.opposite))",
        side=8,
    ),
    "member sets": MELDS,
    "row sets": MELDS,
    "single rounds": cards(
        *SWAP, "for one in pack.cards where count(c == one for c in me.hand) == 2:", "  n += roll(die)", copies=3
    ),
    "groups": CASES["lines"][0],
    "reductions": CASES["any, all and count"][0],
    "direct picks": cards("choose bid(k in n % 5..n % 7 + 200)", "n += k"),
    "bit picks": board(*MARK, "n += cell.x", side=8),
    "sparse rounds": board(*MARK, "for c in field where c.owner == me:", "  n += roll(die)", side=8),
}
# Others save no arithmetic, and show in the C alone.
SHOWS = {
    "hashes": (CASES["a running hash"][0], f"* {pow(31, 16, 97)}LL", False),
    "card picks": (cards("n += discard(pack).rank"), "nth_bit", False),
    "branches": (CASES["a branch on a die"][0], "opaque", False),
    "listed sets": (
        text(
            BOARD.replace("SIDE", "6"),
            ["choose mark(c in field, to in near(c)) where to.owner == none", "to.owner = me"],
            LIST,
        ),
        "rotated",
        True,
    ),
}


def both_ways(rules, games=150):
    rules = game_from(rules, "native")._rules
    checked = Native(rules.program, module.Build(checked=True))
    totals = checked.play_random(7, 0, games, rows=True)
    assert checked.claims()[1] == []
    assert totals == rules.interpreter.play_random(7, 0, games, rows=True)
    return rules.program, totals


@pytest.mark.parametrize("name", CASES)
def test_optimised_games_are_the_same_games(name):
    rules, sign = CASES[name]
    program, totals = both_ways(rules)
    assert totals.outcomes[ERROR] == 0
    assert totals.lowest[3] < totals.highest[3]
    assert sign in optimised_code(program)


def test_many_effects_share_their_choices_and_are_compiled_without_care():
    effect = "effect: |\n  choose toss(card in me.hand) where card.size > SIZE\n  else: pass\n  n += NUMBER * roll(die)"
    listed = {
        f"c{n}": {"size": n % 4, **yaml.safe_load(effect.replace("SIZE", str(n % 2)).replace("NUMBER", str(n)))}
        for n in range(30)
    }
    rules = {
        "players": 2,
        "limits": {"turns": 12},
        "dice": {"die": "1..6"},
        "decks": {"pack": {"cards": listed}},
        "state": {"game": {"n": "int"}, "Player": {"hand": {"hand": "pack"}}},
        "metrics": {"total": "n"},
        "turn": "draw(pack, me.hand)\nplay(pack)",
    }
    program, totals = both_ways(yaml.safe_dump(rules), 40)
    assert totals.outcomes[ERROR] == 0
    shared, apart = (optimised_code(program, left_out=names) for names in ((), ("outlining",)))
    assert shared.count("below(") + 28 == apart.count("below(")
    assert shared.count("COLD") >= 60


def test_steps_are_counted_only_where_the_limit_can_be_reached():
    def counts(rounds, left_out=()):
        rules = board(*MARK, "for a in field:", f"  for k in 0..a.x * {rounds}:", "    n = (n + k) % 7")
        return "1250000" in optimised_code(game_from(rules)._rules.program, left_out=left_out)

    assert [counts(4_000), counts(4_000, ("steps",)), counts(400_000)] == [False, True, True]


@pytest.mark.parametrize("name", [name for name in optimiser.NAMES if name not in ("steps", "outlining")])
def test_each_pass_earns_its_place(name):
    if name in SHOWS:
        rules, sign, stepping = SHOWS[name]
        program, others = game_from(rules)._rules.program, ("bit picks",) * stepping
        assert sign in optimised_code(program, stepping, others)
        assert sign not in optimised_code(program, stepping, (name, *others))
        return
    program = game_from(NEEDS[name])._rules.program
    whole, lacking = (Native(program, module.Build(True, left_out)) for left_out in ((), (name,)))
    assert whole.play_random(1, 0, 20, rows=True) == lacking.play_random(1, 0, 20, rows=True)
    assert whole.claims()[0] < 0.9 * lacking.claims()[0]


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


@pytest.mark.parametrize("name", ["a pick from a hand", "lines", "a long list of numbers"])
def test_processors_without_the_special_instructions_play_the_same(name, monkeypatch):
    monkeypatch.setenv("RULEKIT_CFLAGS", "-U__BMI2__ -U__SSE2__")
    both_ways(CASES[name][0])


@pytest.mark.skipif(not find_spec("ziglang"), reason="needs the extra `cc`")
def test_ziglang_builds_the_same_games(monkeypatch):
    monkeypatch.delenv("CC", raising=False)
    monkeypatch.setenv("PATH", "")
    both_ways(CASES["any, all and count"][0])
    both_ways(CASES["a long list of numbers"][0])


def test_a_wide_deck_deals_the_same_cards():
    both_ways(cards("n += discard(pack).rank", ranks=100, copies=2), games=30)


@pytest.mark.slow
def test_the_source_is_the_same_in_every_process():
    """Otherwise the build cache would never be hit."""
    code = (
        "import hashlib, rulekit; from rulekit.backends.native.emit import module;"
        "programs = [rulekit.load(name)._rules.program for name in ('fabulantis', 'connect_four')];"
        "print(hashlib.sha256(''.join(module.source(one, [], True) for one in programs).encode()).hexdigest())"
    )
    runs = [
        subprocess.check_output([sys.executable, "-c", code], env={**os.environ, "PYTHONHASHSEED": n}) for n in "12"
    ]
    assert runs[0] == runs[1]
