"""The random search: faults planted in copies of the games are found and pointed at."""

import json
from itertools import combinations

import pytest
from in_process import called
from support import ROOT, game_from, rules_text

import rulekit
from rulekit.diagnostics import explain
from rulekit.engine.replays import Replay
from rulekit.testing.search import Search
from rulekit.testing.settings import MOST_SETTINGS, settings_to_try

FABULANTIS = {"lake_crossing": False, "secret_goals": False, "portals": "compulsory"}
HUGO = {"must_match": True, "wait_rule": "same_stage", "door_removed": True}


def planted(game, old, new):
    text = (ROOT / "games" / f"{game}.yaml").read_text(encoding="utf-8")
    assert text.count(old) == 1
    return text.replace(old, new)


def search(text, games, backend="interpreter", players=None, **params):
    found = Search(game_from(text, backend, players, **params)._rules, games, seed=1)
    found.run()
    return found


def line_of(text, words):
    (number,) = (number for number, line in enumerate(text.splitlines(), 1) if words in line)
    return number


def only_finding(found, text, code, words):
    """The one finding stands at these words, and its replay leads there again."""
    (finding,) = found.findings()
    assert (finding.diagnostic.code, finding.diagnostic.line) == (code, line_of(text, words))
    replay = Replay.of(finding.state)
    *_, state = replay.play(finding.state._rules)
    assert state.view(None) == finding.state.view(None) and state._fault() == finding.state._fault()
    return finding


def test_a_card_with_no_legal_target():
    text = planted("fabulantis", "choose swap(other in others)", "choose swap(other in others) where other.at == lake")
    finding = only_finding(search(text, 20, players=3, **FABULANTIS), text, "E605", "choose swap(")
    assert "stuck" in finding.diagnostic.message and "plays swap" in finding.state.log(None)[-1]


@pytest.mark.slow
def test_a_rare_endless_loop():
    loop = "    while me.safe_gold == 23:\n      me.lives = 3\n"
    text = planted("hugo", "    me.safe_gold += sacks\n", f"    me.safe_gold += sacks\n{loop}")
    found = search(text, 60_000, "native", 2, **HUGO)
    assert only_finding(found, text, "E606", "while me.safe_gold").games < found.games / 2000


def test_an_endless_loop_is_blamed_and_not_the_loops_inside_it():
    text = rules_text("""
        state: {Player: {at: 0..99}}
        functions:
          crowd: sum(p.at + i + j for p in players for i in 0..99 for j in 0..20)
        turn: |
          while me.at == 0:
            tally crowds += crowd() % 2
          win(me)
    """)
    only_finding(search(text, 1), text, "E606", "while me.at")


def test_a_broken_invariant():
    text = planted("fabulantis", "          other.at = here\n", "")
    finding = only_finding(search(text, 20, players=3, **FABULANTIS), text, "E611", "one_figure_a_field")
    assert "`p1.at` is" in finding.diagnostic.hint


def test_a_card_that_can_never_be_drawn():
    text = planted(
        "fabulantis", "      swap:\n        count: 2", "      swap:\n        count: 2 if player_count > 6 else 0"
    )
    found = search(text, 10, players=3, **FABULANTIS)
    coverage = found.coverage()
    assert not found.findings()
    assert [(card["card"], card["line"]) for card in coverage["cards"]["unreached"]] == [
        ("swap", line_of(text, "      swap:"))
    ]
    assert "swap" in [action["action"] for action in coverage["actions"]["unreached"]]
    assert line_of(text, "other.at = here") in [line["line"] for line in coverage["lines"]["unreached"]]


def test_a_card_that_is_buried_under_the_others():
    text = planted(
        "hugo", "      captive:\n", "      curse:\n        count: 3\n        effect: me.safe_gold = 0\n      captive:\n"
    )
    burial = "    move(doors, door.cards, card=curse)\n  for door in Door:\n    draw(doors, door.cards, count=4)"
    text = text.replace("    draw(doors, door.cards, count=pile_size)", burial)
    missed = search(text, 40, players=4, **HUGO).coverage()["lines"]["unreached"]
    assert line_of(text, "effect: me.safe_gold = 0") in [line["line"] for line in missed]


def test_hugo_never_deadlocks_and_every_rule_is_reached_under_some_setting():
    found = search(planted("hugo", "turns: 1000", "turns: 880"), 15)
    assert len(found.trials) > 5 and not found.findings()
    assert all(part["total"] == part["reached"] > 0 for part in found.coverage().values())


SMALL = rules_text("""
    players: {min: 2, max: 3}
    limits: {turns: 12}
    params: {harsh: false}
    dice: {die: [1, 1, 2, 6]}
    decks: {deck: {refill: discards, cards: {up: 3, down: 2, ghost: 0}}}
    state: {Player: {score: -9..30}}
    functions:
      for_bots: me.score
      unused: me.score = 0
    turn: |
      choose:
        roll: me.score += roll(die)
        draw: me.score += 1 if discard(deck) == up else -1
        cheat where me.score > 25: me.score = 0
      if harsh and player_count == 3:
        tally ratio += 6 / me.score
    end: {when: me.score > 8, rank: me.score, estimate: for_bots()}
    invariants: {modest: me.score != -3}
""")


def test_both_back_ends_find_the_same():
    one, other = (search(SMALL, 400, backend, 3, harsh=True) for backend in ("interpreter", "native"))
    assert one.document(one.findings()) == other.document(other.findings())
    assert one.coverage() == other.coverage()


def test_a_fault_that_needs_a_switch_and_a_player_count_and_what_no_setting_reaches():
    found = search(SMALL, 300)
    division, invariant, unfinished = found.findings()
    assert [one.diagnostic.code for one in (division, invariant, unfinished)] == ["E602", "E611", "W750"]
    assert (division.setting.players, division.setting.params) == (3, {"harsh": "true"})
    # Four draws, of which the last two are certain: no game can be shorter.
    assert len(division.state.history) == 6
    lines, cards, actions = (part["unreached"] for part in found.coverage().values())
    assert [line["text"].split()[0] for line in lines] == ["unused:", "cheat"]
    assert ([card["card"] for card in cards], [action["action"] for action in actions]) == (["ghost"], ["cheat"])


def test_a_setting_that_does_not_compile_is_a_finding():
    (finding,) = search("params: {odd: false}\nturn: |\n  if odd:\n    nonsense()\n  win(me)", 1).findings()
    assert (finding.diagnostic.line, finding.setting.params, finding.state) == (5, {"odd": "true"}, None)


def test_settings_cover_every_pair_of_values_and_leave_alone_what_is_given():
    rules = rulekit.load("fabulantis", backend="interpreter")._rules
    rows = [
        {"players": one.players or 4, **FABULANTIS, **one.params} for one in settings_to_try(rules.setting, rules.model)
    ]
    pairs = {pair for row in rows for pair in combinations([(k, str(v).lower()) for k, v in row.items()], 2)}
    assert len(pairs) == sum(a * b for a, b in combinations([4, 2, 2, 3], 2)) and len(rows) < 16
    rules = rulekit.load("fabulantis", 5, {"portals": "off"}, "interpreter")._rules
    assert {(one.players, one.params["portals"]) for one in settings_to_try(rules.setting, rules.model)} == {(5, "off")}
    rules = game_from("params: {n: {one_of: 1..500}, on: false}\nturn: win(me)")._rules
    assert len(settings_to_try(rules.setting, rules.model)) == MOST_SETTINGS


@pytest.mark.parametrize(("part", "codes"), [("mistake", ["W750"]), ("fix", [])])
def test_the_page_on_games_that_never_finish(part, codes):
    assert [one.diagnostic.code for one in search(getattr(explain.page("W750"), part), 5).findings()] == codes


def test_the_command_reports_saves_and_fails(tmp_path):
    (tmp_path / "g.yaml").write_text(SMALL)
    (tmp_path / "g.test.yaml").write_text("good:\n  steps: [waits_for: p1]\nbad:\n  steps: [expect: p1.score == 1]\n")
    common = "-n", 100, "--seed", 1, "--backend", "interpreter"
    done = called("test", "g.yaml", *common, cwd=tmp_path)
    assert done.returncode == 1
    for words in ("1 passed, 1 failed", "`p1.score` is 0", "--players 3 --set harsh=true", "never chosen: `cheat`"):
        assert words in done.stdout
    document = json.loads(called("test", "g.test.yaml", *common, "--json", "--save", "out", cwd=tmp_path).stdout)
    assert [document["passed"], *(one["passed"] for one in document["scenarios"])] == [False, True, False]
    finding = document["search"]["findings"][0]
    saved = json.loads((tmp_path / "out" / f"E602-line-{finding['line']}.json").read_text())
    assert saved["steps"] == finding["steps"] and saved["players"] == 3
    assert called("test", "g.yaml", "--only", "GOOD", cwd=tmp_path).returncode == 0
    assert called("test", "g.yaml", "--only", "ugly", cwd=tmp_path).returncode == 2


def test_unreached_rules_fail_only_when_strict(tmp_path):
    (tmp_path / "g.yaml").write_text(rules_text("turn: |\n  if turn_count > 1:\n    end game\n  win(me)"))
    command = "test", "g.yaml", "-n", 5, "--backend", "interpreter"
    assert [called(*command, *more, cwd=tmp_path).returncode for more in ([], ["--strict"])] == [0, 1]
