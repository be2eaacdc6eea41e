"""The checks that know about games. In a file, `§` marks where the one diagnostic must point."""

from textwrap import dedent

import pytest
from support import game_from

import rulekit
from rulekit.checks import check
from rulekit.document import Files

GOLD = "state: {Player: {gold: 0..99}}\n"
END = "end: {when: me.gold >= 10, rank: me.gold}\n"
EARN = GOLD + END + "turn: me.gold += 1\n"
SWITCHES = "params: {a: false, b: false}\n"


def game(*parts):
    return "rulekit: 1\n" + "".join(dedent(part).lstrip("\n") for part in parts)


def turn(*lines, head=""):
    return game(head, GOLD, END, "turn: |\n  me.gold += 1\n" + "".join(f"  {line}\n" for line in lines))


def found_in(text, base="", **asked):
    return check("g.yaml", Files.of({"g.yaml": text.replace("§", ""), "base.yaml": base}), **asked).diagnostics


def expect(text, code, words="", **asked):
    found = found_in(text, **asked)
    assert [(each.code, each._span.start) for each in found] == ([(code, text.index("§"))] if code else [])
    assert not code or words in f"{found[0].message} {found[0].hint}"


@pytest.mark.parametrize(
    ("text", "code", "words"),
    [
        (turn("if a:", "  me.gold = §true", head="params: {a: false}\n"), "E301", "(with `--set a=true`)"),
        (turn("if a == y:", "  §yes = 1", head="params: {a: {one_of: [x, y]}}\n"), "E201", "`--set a=y`"),
        (turn("§p3.gold = 1", head="players: {min: 2, max: 3, default: 3}\n"), "E201", "`--players 2`"),
        (turn("if player_count == 4:", "  me.gold = §100", head="players: 2..4\n"), "E308", "`--players 4`"),
        (turn("me.gold = §n", head="params: {n: {default: 1, min: 0, max: 100}}\n"), "E308", "`--set n=100`"),
        (turn("if a and b:", "  me.gold = §true", head=SWITCHES), "E301", "`--set a=true --set b=true`"),
    ],
)
def test_an_error_cannot_hide_behind_a_setting(text, code, words):
    expect(text, code, words)


def test_an_error_of_every_setting_is_reported_once_and_names_none():
    (found,) = found_in(turn("me.gold = 100 + player_count", head="players: 2..6\n"))
    assert "(with" not in found.message


def test_what_is_asked_for_stays_fixed():
    text = turn(
        "if a:", "  me.gold = §100", "if player_count == 3:", "  me.gold = 0", head="params: {a: no}\nplayers: 2..3\n"
    )
    expect(text, None, params={"a": False}, players=2)
    expect(text, "E308", params={"a": True})
    assert "(with" not in found_in(text, params={"a": True})[0].message
    for asked in {"players": 5}, {"players": 2.5}, {"players": True}, {"params": {"a": 7}}, {"params": {"zz": 1}}:
        with pytest.raises(ValueError, match=r"player|param"):
            found_in(text, **asked)


def test_a_dotted_path_changes_the_file():
    (found,) = found_in(turn(), params={"end.rank": "me.glod"})
    assert (found.code, found.file) == ("E203", "--set end.rank")


def test_a_missing_game_raises():
    with pytest.raises(FileNotFoundError, match="hugo"):
        rulekit.validate("hugoo")


def test_an_editor_gets_the_model_and_the_references_of_every_setting():
    text = turn("if a:", "  me.gold += b", head="params: {a: false, b: 2}\n")
    checked = check("g.yaml", Files.of({"g.yaml": text}))
    assert checked.model.params["a"].value is False
    assert {use.text: target.line for use, (_, target) in checked.references.items() if target} == {
        "a": 2,
        "b": 2,
        "gold": 3,
    }


@pytest.mark.parametrize(
    ("code", "expected", "words"),
    [("me.§glod += n", "E203", "`gold`"), ("me.gold += §nn", "E201", "`n`"), ("§rol(n)", "E204", "`roll`")],
)
def test_unknown_names_in_a_function_that_nothing_calls(code, expected, words):
    expect(game(EARN, f"functions:\n  idle(n): {code}\n"), expected, words)


def test_a_function_may_state_its_result_without_brackets():
    base = turn("me.gold += tip()", head="functions:\n  tip -> int: 2\n")
    expect(base, None)
    expect(game("extends: base.yaml\nfunctions:\n  tip: §true\n"), "E301", base=base)


def test_more_lines_than_could_be_compiled_are_refused_unread():
    expect(turn(*["me.gold += 1"] * 200_000).replace("turn: |", "turn: §|"), "E532", "200,000 lines")


def test_two_slips_in_one_line_are_both_reported():
    assert [found._span.text for found in found_in(turn("me.gold = one + two"))] == ["one", "two"]


def test_code_that_a_variant_replaced_is_not_checked():
    base = game("state: {Player: {gold: 0..99, debt: 0..9}}\n", END, "turn: me.gold += 1 + me.debt\n")
    expect(game("extends: base.yaml\nstate: {Player: {debt: null}}\nturn: me.gold += 1\n"), None, base=base)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (game(EARN, "params: {§bonus: 3}\n"), "the param `bonus`"),
        (game(EARN, "functions:\n  §idle: helper()\n  helper: pass\n"), "`idle`"),
        (game(EARN, "functions:\n  §again: again()\n"), "`again`"),
        (
            game("state: {Player: {gold: 0..99, §n: int}}\nsetup: p1.n += 1\nturn: me.gold += 1\n", END),
            "`n` of `Player`",
        ),
        (game(EARN, "decks: {d: {cards: {a: {§cuont: 3}}}}\n"), "Did you mean `count`?"),
        (game(EARN, "decks: {d: {cards: {a: {§effect: me.gold += 1}}}}\n"), "`play(zone)`"),
        (turn("me.gold += sum(k.cost for k in K)", head="kinds: {K: {a: {cost: 1}, b: {§cots: 1}}}\n"), "`cost`?"),
        (
            turn("me.gold += sum(k.cost for k in K)", head="kinds: {K: {a: {cost: 1}, b: {for: {§cots: [1]}}}}\n"),
            "`cost`?",
        ),
    ],
)
def test_unused(text, words):
    expect(text, "W801", words)


@pytest.mark.parametrize(
    "text",
    [
        turn("if a and b:", "  pay()", head=SWITCHES + "functions: {pay: me.gold += 1}\n"),
        turn("if a:", "  pay()", head=SWITCHES + "functions:\n  pay: |\n    if b:\n      me.gold += 1\n"),
        turn("let both = a and b", "if both:", "  me.gold += 1", head=SWITCHES),
        turn("if a and player_count == 3:", "  me.gold += 1", head="params: {a: no}\nplayers: 2..4\n"),
        turn("if n == 7:", "  me.gold += tip", head="params: {n: 0, tip: 1}\n"),
        turn("if roll(die) > 6:", "  me.gold += 1", head="params: {n: 6}\ndice: {die: 1..n}\n"),
        turn("pay(n)", head="params: {n: 0}\nfunctions:\n  pay(k): |\n    repeat k:\n      me.gold += 1\n"),
        turn("if n > 5:", '  say "{road_9}"', head="params: {n: 5}\nboards: {road: {track: 0..n}}\n"),
        turn("if not a:", "  return", "if b:", "  me.gold += 1", head=SWITCHES),
        game(EARN, "params: {n: 2}\nlimits: {turns: n * 100}\n"),
    ],
)
def test_what_some_setting_uses_is_neither_dead_nor_unused(text):
    expect(text, None)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (turn("end turn", "§me.gold += 1", "me.gold += 1"), "never gets past"),
        (turn("if me.gold < 0:", "  §me.gold += 1"), "never holds"),
        (turn("if me.gold >= 0:", "  pass", "else:", "  §me.gold += 1"), "always holds"),
        (turn("if a and b and not a:", "  §me.gold += 1", head=SWITCHES), "never holds"),
        (turn("if a and b:", "  return", "  §me.gold += 1", head=SWITCHES), "never gets past"),
        (turn("me.gold += n", "repeat 0:", "  §me.gold += 1", head="params: {n: 1}\n"), "never has a round"),
        (turn("choose:", "  stay: pass", "  §go where me.gold > 99: pass"), "`go` is never offered"),
        (game(GOLD, END, "turn: {phases: {a: me.gold += 1, b: {when: me.gold > 99, do: §me.gold = 0}}}\n"), "`when`"),
        (game(GOLD, "turn: §me.gold += 1\nflow: p1.gold = 1\nend: {rank: me.gold}\n"), "`take_turn(player)`"),
        (game(GOLD, "turn:\n  phases:\n    a: end game\n    §b: me.gold = 1\nend: {rank: me.gold}\n"), "earlier phase"),
    ],
)
def test_dead_code(text, words):
    expect(text, "W802", words)


def test_a_variant_may_leave_its_base_idle_but_not_itself():
    base = turn("pay()", head="functions: {pay: me.gold += 1}\n")
    expect(game("extends: base.yaml\nturn: me.gold += 1\n"), None, base=base)
    expect(game("extends: base.yaml\nfunctions: {§pya: me.gold += 2}\n"), "W801", "`pay`?", base=base)


def test_a_misspelt_declaration_gives_one_error_and_is_pointed_out():
    found = found_in(turn("me.gold -= 1").replace("{gold:", "{glod:"))
    assert [(each.code, each.line) for each in found] == [("W801", 2), ("E203", 3)]
    assert (found[0].hint, found[1]._related[0][1].text) == ("Did you mean `gold`?", "glod")


def test_a_misspelt_member_is_shown_beside_its_one_use():
    (found,) = found_in(turn("me.gold += roll(big_die)", head="dice: {bgi_die: 1..6}\n"))
    assert (found.code, found._related[0][1].text) == ("E201", "bgi_die")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (game("name: §Endless\nturn: pass\n"), "no way to end"),
        (game(GOLD, "turn: me.gold += 1\nend: {when: §me.gold > 99}\n"), "never hold"),
        (game(GOLD, "turn: me.gold += 1\nend:\n  when: §any(p.gold > 99 for p in players)\n"), "never hold"),
        (game(GOLD, "turn: pass\nend: {when: §me.gold > 9}\n"), "`gold`, which no rule changes"),
        (game("turn: pass\nend:\n  when: §all(p.out for p in players)\n"), "`out`"),
        (game("turn: pass\nflow: |\n  §while true:\n    take_turn(p1)\n"), "no way to end"),
        (game("name: §A\nparams: {a: true}\nturn: |\n  if a:\n    win(me)\n"), "`--set a=false`"),
    ],
)
def test_no_way_to_end(text, words):
    expect(text, "W803", words)


@pytest.mark.parametrize(
    "ending",
    ["turn: end game", "turn: win(me)", "turn: pass\nflow: take_turn(p1)", "turn: pass\nend: {when: turn_count > 3}"],
)
def test_ways_to_end(ending):
    expect(game(ending), None)


def town(spaces, paths, start="gate", more="pass"):
    return game(f"""
        boards:
          town:
            spaces: {spaces}
            paths: {paths}
        state: {{Player: {{at: {{type: Space, start: {start}}}}}}}
        setup: {more}
        turn: |
          choose go(next in neighbours(me.at))
          me.at = next
        end: {{when: me.at == well}}
    """)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (town("[gate, inn, §well]", "{a: [gate, inn]}"), "W804"),
        (town("[gate, inn, §well]", "{a: [gate, inn], b: {along: [well, inn], one_way: true}}"), "W804"),
        (town("[gate, inn, §well]", "{a: [gate, inn]}", start="none", more="p1.at = town.first"), "W804"),
        (town("[gate, inn, well]", "{a: [gate, inn], b: {along: [inn, well], while: turn_count > 3}}"), None),
        (town("[gate, inn, well]", "{a: [gate, inn]}", more="p2.at = well"), None),
        (town("{gate: {exit: well}, inn: , well: }", "{a: [gate, inn]}", more="p2.at = gate.exit"), None),
        (town("[gate, inn, well]", "{a: [gate, inn, §wel]}"), "E201"),
    ],
)
def test_unreachable_spaces(text, code):
    expect(text, code, "well")


def test_a_variant_that_cuts_off_part_of_its_base():
    found = found_in(
        game("extends: fabulantis\nboards: {forest: {parts: {arm: {paths: {inner: [lake, in1, in2, in3, in4, in6]}}}}}")
    )
    assert [(each.code, each._span.text) for each in found] == [("W804", "in5")]
    assert "`in5_0`, `in5_1`, `in5_2` and 3 more" in found[0].message


def dealing(*lines):
    setup = "setup: |\n" + "".join(f"  {line}\n" for line in lines)
    functions = "functions:\n  deal(who, n): §draw(coins, who.hand, count=n)\n" if "deal(" in setup else ""
    coins = "decks: {coins: {refill: discards, cards: {penny: 10}}}\nstate: {Player: {hand: {hand: coins}}}\n"
    return game("players: 2..3\nturn: end game\n", coins, setup, functions)


@pytest.mark.parametrize(
    ("lines", "code", "words"),
    [
        (
            ["for p in players:", "  §draw(coins, p.hand, count=4)"],
            "E801",
            "12 cards from `coins`, which starts with 10",
        ),
        (["repeat 4:", "  as each of players:", "    §draw(coins, me.hand)"], "E801", "`--players 3`"),
        (["for p in players:", "  p.out = false", "  §draw(coins, p.hand, count=4)"], "E801", "12 cards"),
        (["let n = 2 + 2", "for p in players:", "  deal(p, n)"], "E801", "12 cards"),
        (["draw(coins, me.hand, count=§11)"], "E308", "11 cards"),
        (["for p in players:", "  draw(coins, p.hand, count=10 / player_count)"], None, ""),
        (["for p in players:", "  draw(coins, p.hand, up_to=4)"], None, ""),
        (["for p in players:", "  draw(coins, p.hand, count=4)", "  discard(p.hand, count=3)"], None, ""),
        (["for p in players:", "  draw(coins, p.hand, count=4)", "  move(p.hand, coins, count=3)"], None, ""),
        (["draw(coins, p1.hand)", "repeat 11:", "  draw(coins, coins.discards)"], None, ""),
        (["repeat 11:", "  if len(coins) == 0:", "    break", "  draw(coins, p1.hand)"], None, ""),
        (["let n = 6", "for p in players:", "  draw(coins, p.hand, count=n)", "  n = 1"], None, ""),
    ],
)
def test_dealing_too_many_cards(lines, code, words):
    expect(dealing(*lines), code, words)


def test_a_card_in_a_zone_of_another_deck():
    decks = "decks: {red: {cards: [r]}, blue: {cards: [b]}}\nturn: end game\n"
    expect(game(decks, "setup: move(red, §blue.discards)\n"), "E301", "own deck")


@pytest.mark.parametrize(
    ("one", "other", "code"),
    [
        ("rescues", "§resuces", "W805"),
        ("lost_turns", "§Lost_turn", "W805"),
        ("wins_a", "wins_b", None),
        ("round_1", "round_10", None),
        ("bought", "fought", None),
    ],
)
def test_tallies_that_are_spelt_alike(one, other, code):
    expect(turn(f"tally {one}", f"tally {other}"), code, one)


@pytest.mark.parametrize(
    ("name", "code"), [("§captvie", "W807"), ("§Captive", "W807"), ("captive_2", None), ("captain", None)]
)
def test_a_variant_that_adds_a_near_miss(name, code):
    base = game(EARN, "decks: {doors: {cards: {captive: 4}}}\n")
    expect(game(f"extends: base.yaml\ndecks: {{doors: {{cards: {{{name}: 7}}}}}}\n"), code, "`captive`", base=base)


def test_metrics_by_seat():
    expect(game(EARN, "metrics: {gold: §me.gold}\n"), "W809", "for: {p: Player}")
    expect(game(EARN, "metrics: {§gold: {for: {p: Player}}}\n"), "E404", "no `value`")
    text = game(EARN, "metrics: {gold: {for: {p: Player}, value: p.gold}}\n")
    expect(text, None)
    metrics = game_from(text).start(seed=1).result.metrics
    assert (metrics["gold_p1"], metrics["gold_p2"]) == (10, 9)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (game(EARN, "players: 3-6\n"), "`3..6`"),
        (game(EARN, "functions:\n  near(s): [max(s, d) for d in 1..3]\n"), "with its brackets"),
        (game(GOLD, "turn: pass\nend:\n  rank: [abs(me.gold), me.stock[food]]\n"), '`"me.stock[food]"`'),
        (game("extends: hugo\nturn: |\n  pass\n"), "`witch`"),
    ],
)
def test_a_newcomers_slip_gets_one_error_that_shows_the_way(text, words):
    (found,) = found_in(text)
    assert words in found.hint
    assert "`main`" not in found.message


def test_a_start_for_single_entries():
    text = game("""
        kinds: {Good: [wood, food]}
        state:
          Player:
            stock: {type: 1..9, per: [Good, 1..2], start: {food: self.seat + 2}}
        turn: end game
        metrics:
          n: {for: {p: Player, good: Good}, value: "p.stock[good][2]"}
    """)
    metrics = game_from(text).start(seed=1).result.metrics
    assert [value for name, value in metrics.items() if name.startswith("n_")] == [1, 3, 1, 4]
    expect(text.replace("{food:", "{§fod:"), "E201", "`food`?")
