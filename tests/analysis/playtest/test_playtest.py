"""`rulekit playtest` on small games whose answers are known."""

import json
from contextlib import closing

import pytest
from pages import text_of
from support import game_from

import rulekit
from rulekit.analysis.figures import Figure, widened
from rulekit.analysis.playtest.bench import Bench
from rulekit.analysis.playtest.study import Study
from rulekit.report.playtest import playtest_page
from rulekit.testing.playtesting import Playtest

pytestmark = pytest.mark.usefixtures("quick_builds")

# Each player draws one card of four, and the higher wins. A giant adds 10, and so beats any dwarf. Cards count in the
# half of the games that are between equals. There a four adds 1/2 for the first to draw and on average 1/3 for the
# second, and a three adds 1/6 and 1/9.
HIGH_CARD = """
    name: <b>High</b> card
    kinds: {Folk: [dwarf, giant]}
    dice: {coin: 1..2}
    decks:
      pack:
        cards:
          one: {value: 1}
          two: {value: 2}
          three: {value: 3}
          four: {value: 4, assumed: Not on the photograph.}
    state:
      Player: {folk: Folk, hand: {hand: pack}}
    setup: |
      for p in players:
        p.folk = random(Folk)
    turn: |
      draw(pack, me.hand)
      if len(me.hand) > 1:
        tally greed
    end:
      when: len(p2.hand) == 1
      score: {cards: sum(c.value for c in me.hand), size: 10 if me.folk == giant else 0}
"""
EFFECTS = {"one": -5 / 24, "two": -5 / 72, "three": 5 / 72, "four": 5 / 24}
CHOICES = """
    dice: {die: 1..6}
    state: {Player: {at: 0..99}}
    turn: |
      choose:
        run: me.at += roll(die) + 2
        walk: me.at += 1
    end: {when: turn_count == 10, rank: me.at}
"""
COMMON_CAUSE = """
    players: {min: 2, max: 3}
    dice: {die: 1..5}
    turn: win(players if roll(die) <= player_count else [])
"""


def topics(report):
    return [finding["topic"] for finding in report["findings"]]


def holds(figure, exact):
    """Within twice the 95% interval, so that a change of seeds cannot fail a test."""
    return abs(figure["value"] - exact) < figure["high"] - figure["low"] < 0.1


def test_groups_and_cards_get_their_exact_values():
    report = rulekit.playtest(game_from(HIGH_CARD), seed=1)
    assert all(holds(card["effect"], EFFECTS[card["name"]]) for card in report["cards"]) and len(report["cards"]) == 4
    assert [(group["by"], group["name"]) for group in report["groups"]] == [("me.folk", "dwarf"), ("me.folk", "giant")]
    assert holds(report["groups"][1]["share"], 0.75) and holds(report["seats"][0]["share"], 0.5)
    assert report["findings"][0]["headline"] == "`giant` is too strong." and "seats" not in topics(report)
    assert [one["text"] for one in report["unreached"]] == ["tally greed"] and report["team"] is None
    assert [(one["category"], round(one["mean"] * 2)) for one in report["scores"]] == [("cards", 5), ("size", 10)]


def test_a_seed_gives_one_report_whatever_the_jobs():
    one, other = (rulekit.playtest(game_from(HIGH_CARD), seed=2, jobs=jobs) for jobs in (1, 3))
    assert json.dumps(one) == json.dumps(other)


def test_the_page_names_stand_ins_beside_the_findings_and_keeps_text_as_text(command):
    done = command("playtest", "g.yaml", "--seed", 1, "--html", "page.html", rules=HIGH_CARD)
    assert done.status == 0 and " 1. `giant` is too strong." in done.out and "stand-ins" in done.out
    with open("page.html", encoding="utf-8") as file:
        page = file.read()
    text = text_of(page)
    assert "<b>High" not in page and text.index("decks.pack.cards.four") < text.index("giant is too strong")
    assert "rulekit playtest g.yaml --seed 1 --html page.html" in text


@pytest.mark.slow
def test_a_dominant_action_is_found_by_a_bot_that_has_learnt_it():
    report = rulekit.playtest(game_from(CHOICES), seed=1, effort=4)
    assert report["findings"][0]["headline"] == "`run` is a dominant action."
    assert report["findings"][0]["standing"] == "firm" and report["ladder"][0]["bot"] == "random"
    run, walk = report["options"]
    assert run["effect"]["low"] > 0 > walk["effect"]["high"] and run["without"]["high"] < -0.4


def test_a_game_without_chance_gets_no_firm_verdict_on_seats():
    rules = """
        state: {Player: {at: 0..9}}
        turn: |
          choose:
            step: me.at += 1
            pass_by where me.at < 2: pass
          if me.at == 3: win(me)
    """
    (seats,) = (one for one in rulekit.playtest(game_from(rules), seed=1)["findings"] if one["topic"] == "seats")
    assert seats["standing"] != "firm" and "no proof" in seats["detail"]


def test_a_strong_card_comes_with_the_command_that_finds_its_cost():
    rules = """
        decks: {army: {cards: {imp: {for: {n: 1..6}, power: 1, cost: 1}, titan: {power: 9, cost: 2}}}}
        state: {Player: {might: 0..9}}
        turn: |
          let card = discard(army)
          me.might = card.power - card.cost
        end: {when: turn_count == 2, rank: me.might}
    """
    (card,) = (one for one in rulekit.playtest(game_from(rules), seed=1)["findings"] if one["topic"] == "cards")
    assert card["headline"] == "`titan` is the strongest card, by far."
    assert "--over decks.army.cards.titan.cost=2..6 --goal titan" in card["next"]


def test_a_team_gets_its_rate_at_each_number_of_players():
    report = rulekit.playtest(game_from(COMMON_CAUSE), seed=1, all_players=True)
    assert holds(report["team"], 0.4) and holds(report["by_players"][1]["seats"][0]["wins"], 0.6)
    assert "seats" not in topics(report)
    assert any(one["headline"].startswith("With 3 players, the team wins") for one in report["findings"])


def test_unfinished_games_come_first_and_leave_the_seats_open():
    rules = "dice: {die: 1..4}\nlimits: {turns: 1}\nturn: |\n  if roll(die) == 1: win(p1)"
    report = rulekit.playtest(game_from(rules), seed=1)
    assert topics(report)[0] == "stalls"
    assert [one["standing"] for one in report["findings"] if one["topic"] == "seats"] == ["unclear"]


def test_rules_that_always_fail_get_a_report(command):
    rules = "state: {game: {x: 0..1}}\nturn: x += 1\nend: {when: x == 0}"
    done = command("playtest", "g.yaml", "--json", "--html", "page.html", rules=rules)
    assert done.status == 1 and done.json["findings"][0]["level"] == "fault" and done.json["seats"] == []


def test_an_interruption_leaves_what_was_found(monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    monkeypatch.setattr(Study, "_trained", interrupt)
    with closing(Bench(1)) as bench, pytest.raises(KeyboardInterrupt):
        test = Playtest(game_from(CHOICES)._rules.setting, bench, 1)
        test.run()
    report = test.document()
    assert not report["complete"] and report["best"]["bot"] == "random" and report["turns"]["value"] == 10
    assert "This playtest was cut short." in text_of(playtest_page(test.rules, report, "again"))


@pytest.mark.parametrize(
    ("words", "status", "said"),
    [
        (["--effort", "fast"], 2, "`quick`, `deep` or a number"),
        (["--by", "me.fokl"], 2, "Did you mean `folk`?"),
        (["--bots", "random,casual"], 2, "one bot for all seats"),
        (["--html", "g.yaml"], 2, "cannot write"),
        (["--cluster", "nowhere"], 2, "not the address"),
        (["--backend", "interpreter"], 3, "native code only"),
    ],
)
def test_wrong_usage_is_refused_before_any_work(command, words, status, said):
    done = command("playtest", "g.yaml", *words, rules=HIGH_CARD)
    assert done.status == status and said in done.err


def test_training_seeds_widen_an_interval_only_if_they_disagree():
    figure = Figure(0.5, 0.01)
    assert widened(figure, [Figure(0.51, 0.01), Figure(0.49, 0.01)]) == figure
    assert widened(figure, [Figure(0.6, 0.01), Figure(0.4, 0.01)]).error == pytest.approx(0.0707, abs=0.001)
