"""Rules that load, and do not mean what a designer would read in them. A `§` marks where the warning stands."""

import re

import pytest
from support import ROOT, game_from, rules_text

from rulekit import RulesError
from rulekit.checks import check
from rulekit.document import Files

GAME = """
players: 2
dice: {die: 1..6}
decks:
  d: {cards: {ruby: {count: 4%(ruby)s}, coal: 4}}
state:
  d: {wear: int}
  Player:
    gold: {type: int%(gold)s}
    bid: {type: 0..3, visible: owner}
    hand: {hand: d, visible: owner}
    down: {hand: d, visible: owner}
turn: |
  %(turn)s
end: {when: turn_count > 3, rank: %(rank)s}
"""
QUIET = {"ruby": "", "gold": "", "turn": "me.gold += 1", "rank": "me.gold"}


def found_in(text):
    found = check("g.yaml", Files.of({"g.yaml": text})).diagnostics
    return [one for one in found if one.code != "W801" or "qty" in one.message]


def faults_of(text, backend="interpreter"):
    with pytest.raises(RulesError) as raised:
        state = game_from(text, backend).start(1)
        while not state.over:
            state.apply(state.actions()[0])
    return raised.value.diagnostics[0]


@pytest.mark.parametrize(
    ("code", "key", "written"),
    [
        ("W812", "ruby", ", damage: §2-4"),
        ("W812", "ruby", ", damage: §2 - 4"),
        ("W812", "ruby", ", damage: §1/2"),
        ("W812", "ruby", ", power: §2/2"),
        ("W812", "ruby", ", damage: [1, §2-4]"),
        ("W812", "gold", ", start: §1-3"),
        ("W812", "turn", "me.gold += §1/2 * me.gold"),
        ("W812", "turn", "me.gold = random([§2-4])"),
        (None, "turn", "me.gold = me.gold * 1 / 2 + 12 / 4 + (52 - 13)"),
        (None, "ruby", ", doc: Deals 2-4 damage."),
        ("W801", "ruby", ", §qty: 3"),
        ("W813", "turn", "me.out = true"),
        ("W814", "turn", "choose pick(§card in d)\n  draw(d, me.hand)"),
        ("W814", "turn", "choose pick(§n in 1..3) where n > 1"),
        ("W814", "turn", "let gold = me.gold\n  §gold += 1"),
        (None, "turn", "choose pick(a in 1..3, b in 1..a)\n  me.gold += b"),
        ("W815", "turn", "draw(d, me.hand).§wear += 1"),
        (None, "turn", "for sort in d.cards: sort.wear += 1\n  ruby.wear = 0"),
        ("W816", "turn", "move(d, me.hand, first(c for c in §d where c != coal))"),
        ("W816", "turn", "for c in §d:\n    if c == ruby: break\n    me.gold += 1"),
        (None, "turn", "me.gold += count(c == ruby for c in d)"),
        ("W817", "turn", "choose secretly:\n    commit: §draw(d, me.down)\n    pass"),
        ("W817", "turn", "choose secretly bet(n in 0..1)\n  §draw(d, me.down, count=n)"),
        ("W817", "turn", "choose secretly bet(n in 0..1)\n  me.§gold = n"),
        (None, "turn", "choose secretly bet(n in 0..1)\n  me.bid = n"),
        (None, "turn", "draw(d, me.hand)\n  choose secretly lay(c in me.hand)\n  move(me.hand, me.down, c)"),
        ("W818", "turn", "draw(d, me.hand)\n  §move_all(me.hand, d)"),
        (None, "turn", "draw(d, me.hand)\n  move_all(me.hand, d)\n  shuffle(d)"),
        (None, "turn", "draw(d, me.hand)\n  move_all(me.hand, d.discards)"),
        ("W819", "turn", "if roll(die) == 1 or §roll(die) == 6: me.gold += 1"),
        (None, "turn", "if roll(die) == 6 and roll(die) == 6: me.gold += 1"),
        ("W809", "turn", "for p in players: §me.gold += 1"),
        (None, "turn", "for p in players: me.gold += p.seat\n  for _ in players: me.gold += 1"),
        ("W814", "turn", "§abs(roll(die))"),
        ("W814", "turn", "if me.gold == 0: §max(me.gold, roll(die))"),
        (None, "ruby", ", worth: abs(roll(die))"),
        ("W822", "rank", "§max(p.gold for p in players)"),
        ("W822", "rank", "§current_player.gold"),
        (None, "rank", "first(players).gold"),
        (None, "rank", "-sum(p.gold for p in others)"),
        (None, "rank", "p1.gold, eligible: true"),
        ("W823", "turn", "§me.gold =- 1"),
        ("W823", "turn", "§me.gold =-1"),
        (None, "turn", "me.gold = -1\n  me.gold=-1\n  me.gold -= 1"),
    ],
)
def test_a_trap(code, key, written):
    text = rules_text(GAME % (QUIET | {key: written} | ({"rank": "§me.gold"} if code == "W813" else {})))
    expected = [(code, text.index("§"))] if code else []
    assert [(one.code, one._span.start) for one in found_in(text.replace("§", ""))] == expected


def test_a_quantity_points_to_count():
    (found,) = found_in(rules_text(GAME % (QUIET | {"ruby": ", qty: 3"})))
    assert found.hint == "Did you mean `count`?"


def test_a_rank_that_reads_out_needs_no_eligible():
    assert found_in(rules_text(GAME % (QUIET | {"turn": "me.out = true", "rank": "[not me.out, me.gold]"}))) == []


def test_the_hint_for_brackets_in_a_rank_works():
    text = "rulekit: 1\nstate: {Player: {stock: {type: int, per: 1..2}}}\nturn: end game\nend: {rank: [1, me.stock[2]]}"
    (found,) = found_in(text)
    quoted = re.search(r"`(.*)`", found.hint)[1]
    assert found_in(text.replace("me.stock[2]", quoted)) == []


def test_the_recipe_for_a_skip_passes_over_those_who_are_out():
    recipe = re.search(r"```yaml\n(.*?)```", (ROOT / "docs/recipes.md").read_text(encoding="utf-8"), re.DOTALL)[1]
    text = recipe.replace("next_player = random(players)", "p2.out = true")
    state, played = game_from(text, players=4).start(chance="manual"), []
    for face in "skip", "point", "point":
        played.append(state.view(None)["current_player"])
        state.apply(face)
    assert played == ["p1", "p4", "p1"]


def test_a_stuck_game_says_why_each_option_is_closed():
    turn = "choose:\n    lay(c in me.hand): discard(me.hand, c)\n    buy where me.gold > 2: me.gold -= 3"
    message = faults_of(GAME % (QUIET | {"turn": turn})).message
    assert "`lay`: `me.hand` is empty; `buy`: `me.gold > 2` is false" in message


def test_a_cycle_of_calls_names_its_members():
    text = """
        decks: {d: {cards: {echo: {effect: ping()}}}}
        state: {game: {x: int}}
        functions: {ping: pong(), pong: echo.effect, idle: x += 1}
        turn: play(d)
    """
    assert "`echo.effect`, `ping` and `pong` keep calling each other" in faults_of(text).message


def test_yes_and_no_are_truths_in_attributes():
    text = "kinds: {Ev: {bell: {armed: no}, horn: {armed: Yes}}}\nturn: choose reply(e in Ev) where e.armed"
    assert list(map(str, game_from(text).start().actions())) == ["reply horn"]


def test_chance_picks_from_a_constant_list_of_any_width():
    text = "state: {game: {x: int}}\nsetup: x = random([1000000, 1, 1000, 1])\nturn: choose wait"
    state = game_from(text).start(chance="manual")
    assert {str(face): share for face, share in state.chances()} == {"1": 0.5, "1000": 0.25, "1000000": 0.25}
    state.apply("1000000")
    assert state.view(None)["x"] == 1_000_000


LONG = """
players: 1
state: {game: {xs: {list: 0..9, max: 52, start: [3]}, hits: int}}
turn: |
  for i in 1..%d:
    if i %% 10 in xs:
      hits += 1
  win(me)
"""


def test_steps_are_not_charged_by_the_room_in_a_list():
    assert game_from(LONG % 25_000).start().view(None)["hits"] == 2500


def test_the_limit_on_steps_can_be_set():
    assert "limits" in faults_of(LONG % 25_000 + "limits: {steps: 1000}").hint
    assert faults_of(LONG % 400_000).code == "E606"
    assert game_from(LONG % 400_000 + "limits: {steps: 9000000}").start().view(None)["hits"] == 40_000


HIDDEN_ABILITIES = """
params: {secret: %s}
kinds:
  Role: {spy: {after work: §me.gold += 1}, cook: {}}
decks:
  charms: {active: Player.hand, cards: {luck: {count: 2, modify wage: §value + 1}}}
state:
  Player:
    gold: int
    role: {type: Role, start: spy, visible: owner if secret else all}
    hand: {hand: charms, start: [luck], visible: owner if secret else all}
functions:
  wage: 1
  work: me.gold += wage()
turn: work()
end: {when: turn_count > 3, rank: me.gold}
"""


@pytest.mark.parametrize(("secret", "is_dead"), [("{one_of: [true]}", True), ("true", False)])
def test_an_ability_that_is_always_hidden_never_runs(secret, is_dead):
    text = rules_text(HIDDEN_ABILITIES % secret)
    expected = [("W802", found.start() - number) for number, found in enumerate(re.finditer("§", text))]
    assert [(one.code, one._span.start) for one in found_in(text.replace("§", ""))] == expected * is_dead


def test_setup_is_not_counted_where_an_ability_may_give_cards_back():
    text = """
        decks: {d: {cards: {a: 2}}}
        abilities:
          after move(card, to discards): move(d.discards, d, card)
        setup: |
          repeat 3: draw(d, d.discards)
        turn: win(me)
    """
    assert found_in(rules_text(text)) == []


def test_a_strategy_can_name_the_arguments_of_a_reaction_and_of_the_parts_of_a_pick():
    text = """
        decks: {d: {active: Player.hand, cards: {a: {count: 2, worth: 1, before gain: cancel}}}}
        state: {Player: {gold: int, hand: {hand: d, visible: owner, start: [a]}}}
        functions:
          gain(n): me.gold += n
        turn: |
          choose swap(numbers in subsets(1..52, 5))
          gain(sum(numbers))
        end: {when: turn_count > 3, rank: me.gold}
        strategies:
          keen: {react: card.worth, swap_numbers: numbers}
    """
    assert found_in(rules_text(text)) == []


@pytest.mark.parametrize(
    ("warns", "lines"),
    [
        (True, "draw(row, me.hand); me.gold += count(c == ruby for c in §row)"),
        (True, "shuffle(row, me.hand); if ruby in §row: me.gold += 1"),
        (True, "shuffle(row, d.discards, d); me.gold += len(distinct(§row))"),
        (True, 'draw(row, me.hand); say "{§row}"'),
        (False, "draw(row, me.hand); me.gold += len(row); show(row)"),
        (False, "discard(row); shuffle(row, d.discards); me.gold += count(c == ruby for c in row)"),
        (False, "choose take(c in row); move(row, me.hand, c)"),
    ],
)
def test_a_list_of_face_down_cards(warns, lines):
    text = GAME % (QUIET | {"turn": lines.replace("; ", "\n  ")})
    text = rules_text(text.replace("d: {wear: int}", "game: {row: {pile: d, start: [ruby, coal]}}"))
    found = [(one.code, one._span.start) for one in found_in(text.replace("§", ""))]
    assert found == ([("W820", text.index("§"))] if warns else [])


@pytest.mark.parametrize(
    ("code", "more", "turn"),
    [
        ("W821", "functions:\n  f(a, §a): a", "me.gold += f(1, 2)"),
        ("W821", "kinds:\n  K:\n    k:\n      f(a, §a): a", "me.gold += k.f(1, 2)"),
        (None, "functions:\n  f(_, _, a): a", "me.gold += f(0, 1, 2)"),
    ],
)
def test_a_parameter_named_twice_takes_the_last_value(code, more, turn):
    text = rules_text(f"{GAME % (QUIET | {'turn': turn})}{more}")
    expected = [(code, text.index("§"))] if code else []
    assert [(one.code, one._span.start) for one in found_in(text.replace("§", ""))] == expected
    assert game_from(f"{text.replace('§', '')}\nmetrics: {{x: p1.gold}}").start(1).result.metrics["x"] == 4


@pytest.mark.parametrize(("payoff", "warns"), [("{min: 0, max: 9}", True), ("{value: 1, min: 0, max: 9}", False)])
def test_a_payoff_with_no_value(payoff, warns):
    text = rules_text(GAME % (QUIET | {"rank": f"me.gold, payoff: {payoff}"}))
    found = check("g.yaml", Files.of({"g.yaml": text})).diagnostics
    assert [one.code for one in found if "payoff" in one.message] == ["W801"] * warns


def test_a_number_may_have_a_plus():
    text = "state: {game: {x: {type: int, start: +2}}}\nturn: |\n  x += sum([-1, +3, 2 +1]) - +1\n  end game"
    assert game_from(f"{text}\nmetrics: {{total: x}}").start(1).result.metrics["total"] == 6
    for slip in "x =+ 1", "x =+1":
        assert [one.code for one in found_in(rules_text(text.replace("end game", slip)))] == ["E103"]


@pytest.mark.parametrize(
    "setup",
    ["§me.gold = 3", "draw(d, §me.hand)", "p1.gold = 3", "me.gold = 3\n  p2.gold = 4", "as random([p1]): me.gold = 3"],
)
def test_a_setup_that_serves_only_the_first_player(setup):
    text = rules_text(f"{GAME % QUIET}setup: |\n  {setup}")
    found = [(one.code, one._span.start) for one in found_in(text.replace("§", ""))]
    assert found == ([("W809", text.index("§"))] if "§" in text else [])
