import pytest

from rulekit.diagnostics import Problem
from rulekit.ir.types import Bool, Int
from rulekit.language import syntax
from rulekit.model import SettingError, resolve_type
from rulekit.model.data import Code

WORLD = """
players: {min: 2, max: 4, default: 3}
params: {n: 4, flag: true, mode: {one_of: [easy, hard]}}
boards: {road: {track: 0..3}, field: {grid: [3, 2]}}
decks: {loot: {cards: {coin: 2, gem: 1}}}
state: {game: {gold: int}}
functions: {twice(x): 2 * x}
kinds:
  Suit: {hearts: {red: true, worth: 2}, spades: {}}
  Probe:
    probe:
      it: |
        %s
"""


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("-7 / 2", -4),
        ("-7 % 3", 2),
        ("7 % -3", -2),
        ("n * player_count + 1", 13),
        ("1 < n <= 4 and not spades.red", True),
        ("spades.worth + hearts.worth", 2),
        ("mode == easy", True),
        ("mode.hard", "hard"),
        ("Suit", ["hearts", "spades"]),
        ("Suit[1]", "spades"),
        ("Suit.hearts in [spades]", False),
        ("loot.cards", ["coin", "gem"]),
        ("coin.count", 2),
        ("road[0]", "road_0"),
        ("road.last.index", 3),
        ("field[2, 2]", "b2"),
        ("len(field)", 6),
        ("north_east.opposite", "south_west"),
        ("p2.seat", 2),
        ("self", "probe"),
        ("yes", True),
        ("OFF", False),
        ("1..3", [1, 2, 3]),
        ("[a * b for a in 1..3 where a != 2 for b in a..3]", [1, 2, 3, 9]),
        ("sum(s.x for s in field) + max(1, n) + min([3, 2]) + abs(-1)", 19),
        ("p4 if player_count > 3 else none", None),
        ("road_9 if n > 9 else road_1", "road_1"),
    ],
)
def test_attribute_becomes_a_constant(build, text, value):
    found = build(WORLD % text).values("Probe", "it")["probe"]
    assert found == value
    assert type(found) is type(value)


@pytest.mark.parametrize(
    "text",
    [
        *["gold + 1", "twice(2)", "nowhere", "1 + true", "1 / 0", "2147483647 + 1", "1..1001", "gold = 1"],
        *["len(loot)", "players[0]", "1 if flag else gold", "1 if flag else nowhere", "flag or self.nothing"],
        *["road[4]", "[1, hearts]", "sum(a for a in 1..1000 for b in 1..1000)"],
    ],
)
def test_any_other_attribute_stays_code_without_a_word(build, text):
    assert isinstance(build(WORLD % text).values("Probe", "it")["probe"], Code)


def test_effects_are_always_code_and_copies_share_a_body(build):
    built = build("decks: {d: {cards: {c: {for: {n: 1..2}, effect: 3, pair: [n, me]}}}}")
    one, two = built.values("d", "effect").values()
    assert one.body is two.body
    assert (one.variables, two.variables) == ({"n": 1}, {"n": 2})
    assert isinstance(built.values("d", "pair")["c_1"].body[0].value, syntax.List)


def test_long_chains_of_attributes_settle_in_any_order(build):
    built = build("""
        boards:
          road:
            track: 1..2000
            each:
              left: 0 if self == road.last else road[self.index + 1].left + 1
    """)
    assert built.values("Space", "left")["road_1"] == 1999


@pytest.mark.parametrize("length", [1, 2, 100])
def test_a_circle_of_attributes_is_one_error(attempt, length):
    members = ", ".join(f"m{n}: {{v: m{(n + 1) % length}.v}}" for n in range(length))
    built = attempt(f"kinds: {{K: {{{members}}}}}\nstate: {{game: {{x: {{type: int, start: m0.v}}}}}}")
    assert built.errors == [("E405", "v")]


def test_declarations_use_each_other_in_any_order(build):
    built = build("""
        players: seats
        params: {seats: half * 2, half: 2}
        kinds:
          Guard: {guard: {for: {post: "[s for s in Space where s.gate]", rank: Rank}}}
          Rank: {rank: {for: {n: -1..0}}}
        boards: {wall: {spaces: {door: {gate: true}, tower: {}}}}
    """)
    assert built.model.player.members == ["p1", "p2", "p3", "p4"]
    assert built.model.kinds["Guard"].members == ["guard_door_rank_minus1", "guard_door_rank_0"]


def test_the_branch_not_taken_counts_as_use(build):
    built = build("""
        params: {flag: true, spare: 1, idle: 2}
        kinds: {K: {k: {a: 1, b: 2}}}
        state: {game: {x: {type: int, start: 0 if flag else spare + k.a}}}
    """)
    assert {each.name for each in built.model.used} == {"flag", "spare", "a"}


def test_words_for_true_and_false_are_names_except_in_switches(build):
    built = build("""
        params: {a: Yes, b: off, c: TRUE, answer: {one_of: [yes, no], default: no}}
        kinds: {K: {on: {reply: yes}}}
        state: {game: {x: {type: bool, start: ON}}}
    """)
    assert [built.model.params[name].value for name in "abc"] == [True, False, True]
    assert built.model.params["answer"].value.name == "no"
    assert built.values("K", "reply") == {"on": "yes"}
    assert built.variable("x").start == [1]


@pytest.mark.parametrize("text", ["010", "1:30"])
def test_a_number_is_never_read_as_octal_or_minutes(attempt, text):
    built = attempt(f"decks:\n  d:\n    cards:\n      c: {text}")
    assert built.errors or built.model.decks["d"].counts == {1: 10}


SETTINGS = """
players: 2..4
params: {flag: true, size: {default: 5, min: 1, max: 20}, mode: {one_of: [easy, hard]}, step: {one_of: [2, 4]}}
"""


def test_settings_may_be_text(build):
    model = build(SETTINGS, players=4, params={"flag": "false", "size": "20", "mode": "hard", "step": 4}).model
    flag, size, mode, step = model.params.values()
    assert (model.player_count, model.player_counts) == (4, range(2, 5))
    assert (flag.value, size.value, mode.value.name, step.value) == (False, 20, "hard", 4)
    assert (size.values, size.listed, mode.values, mode.listed) == ((1, 5, 20), False, ("easy", "hard"), True)


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ({"players": 5}, "for 2 to 4 players, not 5"),
        ({"players": 0}, "not 0"),
        ({"params": {"flg": True}}, "Did you mean `flag`"),
        ({"params": {"flag": 1}}, "`false` or `true`"),
        ({"params": {"size": 21}}, "from 1 to 20"),
        ({"params": {"size": True}}, "from 1 to 20"),
        ({"params": {"size": 2.5}}, "from 1 to 20"),
        ({"params": {"mode": "medium"}}, "`easy` or `hard`"),
        ({"params": {"step": 3}}, "`2` or `4`"),
    ],
)
def test_a_setting_that_the_game_does_not_allow(build, setting, message):
    with pytest.raises(SettingError, match=message):
        build(SETTINGS, **setting)


def test_types_in_signatures(build):
    model = build("""
        params: {n: 4}
        boards: {road: {track: 3}}
        decks: {loot: {cards: [coin]}}
        functions:
          f(a bool, b int, c 1..n + player_count, d road, e loot, g Playr): pass
    """).model
    *sound, slip = (parameter.type for parameter in model.functions["f"].signature.parameters)
    expected = [Bool(), Int(), Int(1, 6), model.space, model.kinds["loot"]]
    assert [resolve_type(each, model) for each in sound] == expected
    with pytest.raises(Problem) as raised:
        resolve_type(slip, model)
    assert raised.value.diagnostic.hint == "Did you mean `Player`?"


def test_lists_that_double_stay_code(build):
    members = ", ".join(f"m{n}: {{v: [m{n - 1}.v, m{n - 1}.v]}}" for n in range(1, 60))
    values = build(f"kinds: {{K: {{m0: {{v: 1}}, {members}}}}}").values("K", "v")
    assert values["m2"] == [[1, 1], [1, 1]]
    assert isinstance(values["m59"], Code)
