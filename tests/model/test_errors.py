import random
import re

import pytest

from rulekit.diagnostics import Reporter
from rulekit.document import Files, read_document
from rulekit.model import build_model

LOOT = "decks: {loot: {cards: {coin: 2}}, spells: {cards: [fire]}}\n"
MISTAKES = [
    ("params: {flag: true}\nlimits: {turns: 5 if flag else flgg}", "E201", "flgg"),
    ("kinds: {K: {k: {a: 1}}}\nlimits: {turns: 5 if true else k.b}", "E201", "b"),
    ("kinds: {K: {k: {a: nn}}}\nlimits: {turns: k.a}", "E201", "nn"),
    ("params: {mode: easy}", "E201", "easy"),
    ("boards: {b: {spaces: [gate, well], paths: {p: [gate, wel]}}}", "E201", "wel"),
    ("boards: {b: {parts: {arm: {for: {k: 0..2}, spaces: [s], paths: {p: [s, t@+1]}}}}}", "E201", "t"),
    ("kinds: {K: [sun, rain]}\ndice: {d: [sun, rian]}", "E201", "rian"),
    ("state: {Playr: {x: int}}", "E201", "Playr"),
    ("state: {Player: {x: {type: int, visible: all if true else onwer}}}", "E201", "onwer"),
    ("state: {game: {x: bool if true else boool}}", "E201", "boool"),
    (LOOT + "state: {game: {z: {hand: lot}}}", "E201", "lot"),
    (LOOT + "state: {game: {z: {pile: loot, refill: loot.discard}}}", "E201", "loot.discard"),
    ("kinds: {A: [x], B: [x], C: {c: {for: {v: [x]}}}}", "E202", "x"),
    ("kinds: {Player: [a]}", "E401", "Player"),
    ("kinds: {K: [me]}", "E401", "me"),
    ("kinds: {K: [True]}", "E401", "True"),
    ("kinds: {K: {k: {while: 1}}}", "E401", "while"),
    ("state: {Player: {self: int}}", "E401", "self"),
    ("functions: {me: pass}", "E401", "me"),
    ("kinds: {K: [gold]}\nstate: {game: {gold: int}}", "E402", "gold"),
    ("state: {game: {gold: int}, turn: {gold: int}}", "E402", "gold"),
    ("kinds: {K: {k: {for: {n: 1..2}}, k_2: {}}}", "E402", "k_2"),
    ("kinds: {K: {k: {for: {n: 1..2}, n: 3}}}", "E402", "n"),
    ("kinds: {K: {k: {size: 1}}}\nstate: {K: {size: int}}", "E402", "size"),
    ("state: {Player: {out: bool}}", "E402", "out"),
    ("state: {Player: {seat: int}}", "E402", "seat"),
    ("boards: {b: {grid: [2, 2], each: {x: 1}}}", "E402", "x"),
    ("boards: {b: {spaces: {s: {index: 1}}}}", "E402", "index"),
    ("state: {game: {x: int, y: 0..x}}", "E403", "x"),
    ("state: {Player: {x: int, y: {type: int, start: self.x}}}", "E403", "x"),
    ("state: {game: {y: {type: Player, start: me}}}", "E403", "me"),
    ("state: {game: {x: 3}}", "E404", "3"),
    ("state: {game: {x: {type: bool, start: 1}}}", "E404", "1"),
    ("state: {game: {x: {list: int}}}", "E404", "x"),
    ("dice: {d: 6}", "E404", "6"),
    ("boards: {b: {grid: [2, 2, 2]}}", "E404", "[2, 2, 2]"),
    ("params: {a: b, b: a}", "E405", "a"),
    ("kinds: {A: {a: {for: {x: B}}}, B: {b: {for: {x: A}}}}", "E405", "A"),
    ("players: 31\nstate: {game: {x: {type: Player, start: p9}}}", "E406", "31"),
    ("players: {min: 2, max: 3, default: 4}", "E406", "4"),
    ("params: {n: {default: 0, min: 1}}\nlimits: {turns: n}", "E406", "0"),
    ("params: {n: {default: 3, one_of: [1, 2]}}", "E406", "3"),
    ("decks: {d: {cards: {c: -1}}}\nstate: {game: {z: {hand: d, start: [c]}}}", "E406", "-1"),
    ("state: {game: {x: {list: int, max: 1, start: [1, 2]}}}", "E406", "[1, 2]"),
    ("boards: {b: {track: 3, spaces: {4: {a: 1}}}}", "E406", "4"),
    ("boards: {b: {track: 3..1, spaces: {2: {a: 1}}, paths: {p: [b_1, b_3]}}}", "E407", "3..1"),
    ("kinds: {K: {k: {for: {n: 3..1}}}}\nstate: {game: {x: {type: K, start: k_1}}}", "E407", "3..1"),
    ("end: {payoff: {value: 0, min: 1, max: -1}}", "E407", "-1"),
    ("limits: {turns: 65536 * 65536}", "E408", "65536 * 65536"),
    ("dice: {d: {faces: {1: 0}}}", "E409", "{1: 0}"),
    ("dice: {d: {faces: {1: 2147483647, 2: 1}}}", "E409", "{1: 2147483647, 2: 1}"),
    ("dice: {d: [1, p1]}", "E409", "p1"),
    ("boards: {b: {track: 3, paths: {p: [b_1, 3]}}}", "E410", "3"),
    (LOOT + "state: {game: {z: {hand: loot, start: [fire]}}}", "E411", "fire"),
    (LOOT + "state: {game: {z: {hand: loot, per: 1..3, start: [coin]}}}", "E412", "coin"),
    (LOOT + "state: {game: {z: {hand: loot, start: {coin: 2000000000}}}}", "E412", "coin"),
    (LOOT + "state: {game: {z: {pile: loot, refill: spells.discards}}}", "E413", "spells.discards"),
    (LOOT + "state: {game: {z: {pile: loot, refill: y}}, Player: {y: {hand: loot}}}", "E413", "y"),
    (LOOT + "state: {turn: {z: {hand: loot}}}", "E414", "z"),
    ("state: {game: {x: {type: int, visible: owner}}}", "E414", "owner"),
    ("boards: {b: {track: 3, ring: 3}}", "E414", "ring"),
    ("boards: {b: {length: 3}}\nstate: {game: {x: {type: Space, start: b.first}}}", "E415", "b"),
    ("boards: {b: {grid: [200, 200]}}", "E520", "[200, 200]"),
    ("boards: {b: {hex: 2000000000}}", "E520", "2000000000"),
    ("kinds: {K: {k: {for: {a: 1..200, b: 2..2000000000}}}}", "E520", "2..2000000000"),
    ("kinds: {K: {a: {for: {n: 1..32767}}, b: {}, c: {}}}", "E520", "b"),
    ("dice: {d: 1..2000000000}", "E520", "1..2000000000"),
    ("decks: {d: {cards: {a: 32767, b: 1, c: 2}}}", "E521", "1"),
    ("state: {game: {x: {list: int, max: 2000000000}}}", "E522", "x"),
    ("limits: {turns: sum(1..2000000000)}", "E524", "sum(1..2000000000)"),
]


@pytest.mark.parametrize(("text", "code", "at"), MISTAKES)
def test_one_mistake_gives_one_error(attempt, text, code, at):
    assert attempt(text).errors == [(code, at)]


def test_independent_errors_come_together(attempt):
    built = attempt("""
        dice: {d: 6..1}
        boards: {b: {spaces: [gate, well], paths: {p: [gat, wel]}}}
        state: {game: {x: {type: 0..1, start: 2}, y: Nothing}}
    """)
    assert [code for code, _ in built.errors] == ["E407", "E201", "E201", "E406", "E201"]
    assert built.diagnostics[1].hint == "Did you mean `gate`?"
    assert built.model.broken == {"d", "y"}


def test_a_clash_shows_both_places(attempt):
    (found,) = attempt("params: {gold: 1}\nkinds: {K: [gold]}").diagnostics
    assert (found.line, [span.line for _, span in found._related]) == (3, [2])


def test_a_long_chain_of_declarations_is_refused(attempt):
    params = ", ".join(f"n{number}: n{number + 1}" for number in range(500))
    assert [code for code, _ in attempt(f"params: {{{params}, n500: 1}}").errors] == ["E524"]


EVERYTHING = """rulekit: 1
players: {min: 2, max: 4}
params: {n: {default: 3, min: 1}, flag: true, mode: {one_of: [easy, hard], default: hard}}
kinds:
  Suit: {hearts: {worth: n, twin: spades}, spades: {worth: hearts.worth + 1}}
  Pawn: {pawn: {for: {owner: Player, suit: Suit}, home: "road[owner.seat]"}}
dice: {die: 1..n, coin: {faces: {heads: 1, tails: 2}}}
boards:
  road: {track: 0..5, spaces: {2: {toll: 1}}, each: {toll: 0}}
  field: {grid: [2, n], diagonals: flag, paths: {link: [a1, road.last]}}
  forest:
    parts:
      arm:
        for: {k: 0..2}
        turned: 60 * k
        spaces: {gate: {xy: [k, 1], twin: gate@+1}}
        parts: {table: {spaces: [ta, tb]}}
        paths: {out: {for: {s: table.spaces}, along: [s, gate], while: flag}}
decks:
  loot: {refill: discards, cards: {gem: n * 4, card: {for: {suit: Suit}, count: suit.worth}}}
state:
  game: {shop: {pile: loot, start: [card_hearts], refill: loot.discards}, best: Suit}
  Player:
    hand: {hand: loot, start: {gem: 1}, visible: owner if flag else all}
    rolls: {list: 1..6, max: n, start: [1], per: Suit}
  Pawn: {at: {type: road, start: self.home}}
end: {payoff: {value: 0, min: -1, max: 1, sum: 0}}
"""


@pytest.mark.slow
def test_swapping_words_never_ends_in_a_traceback(build):
    build(EVERYTHING)
    words = list(re.finditer(r"\w+", EVERYTHING))
    others = [found[0] for found in words] + ["none", "-1", "[]", "Space", "me", "players", "[1, 2]", "Board"]
    chance = random.Random(1)
    refused = 0
    for _ in range(300):
        text = EVERYTHING
        for found in sorted(chance.sample(words, chance.randint(1, 2)), key=lambda found: -found.start()):
            text = text[: found.start()] + chance.choice(others) + text[found.end() :]
        reporter = Reporter()
        if document := read_document("g.yaml", reporter, files=Files.of({"g.yaml": text})):
            build_model(document, reporter)
        assert reporter.failed == bool(reporter.diagnostics), text
        refused += reporter.failed
    assert refused > 150
