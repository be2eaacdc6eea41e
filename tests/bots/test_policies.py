"""`casual`, strategies and bots in Python, on both back ends."""

from fractions import Fraction
from functools import cache

import pytest
from support import game_from

import rulekit
from rulekit.analysis.simulate.simulation import Run
from rulekit.backends.machine import row_of
from rulekit.bots.decision import random_below
from rulekit.bots.lineup import BadBots, Lineup
from rulekit.bots.policies import _groups, named

AUCTION = """
    name: Auction
    players: 3
    dice: {die: 1..6}
    state:
      Player:
        score: 0..1000
    turn: |
      let worth = roll(die)
      choose:
        bid(amount in 1..50):
          me.score += amount
        hint(side in [1, 2]):
          me.score += side * worth
        pass:
          tally passes
    end:
      when: turn_count == 12
      rank: me.score
    strategies:
      modest:
        bid: -abs(2 * amount - 21)
        hint: -5
        pass: -5
      shy:
        bid: -1
      broken:
        pass: 1 / (me.score - me.score)
"""


@cache
def auction(backend):
    return game_from(AUCTION, backend)


def rows(game, games, bots, **more):
    found = [n for batch in Run(game, games, 7, bots, **more).play(rows=True) for n in batch.rows]
    width = len(found) // games
    return [tuple(found[start : start + width]) for start in range(0, len(found), width)]


def chances(name):
    game = auction("interpreter")
    state = game.start(1)
    groups = _groups(game._rules, named(game._rules, name), state._machine)
    found = {option: Fraction(1, len(groups) * len(group)) for group in groups for option in group}
    return {str(action): found[action] for action in state.actions() if action in found}


def test_casual_picks_the_verb_first():
    found = chances("casual")
    assert (found["pass"], found["hint 1"], found["bid 50"]) == (Fraction(1, 3), Fraction(1, 6), Fraction(1, 150))
    passes = rulekit.simulate(auction("native"), 5000, 1, bots="casual")["metrics"]["passes"]["mean"]
    assert passes == pytest.approx(12 / 3, abs=0.1)


def test_a_strategy_takes_the_best_score_and_breaks_ties_at_random():
    assert chances("modest") == {"bid 10": Fraction(1, 2), "bid 11": Fraction(1, 2)}
    lineup = Lineup(auction("interpreter")._rules, "modest")
    assert {str(action) for action in list(lineup.steps(1, 0))[-1].history} == {"bid 10", "bid 11"}


def test_a_verb_that_a_strategy_leaves_out_scores_zero():
    assert chances("shy") == dict.fromkeys(["hint 1", "hint 2", "pass"], Fraction(1, 3))


@pytest.mark.parametrize("rotate", [False, True])
def test_a_seed_gives_the_same_games_on_both_back_ends_and_step_by_step(rotate):
    bots = "casual,shy,random"
    native = rows(auction("native"), 30, bots, rotate=rotate)
    assert native == rows(auction("interpreter"), 30, bots, rotate=rotate)
    assert len(set(native)) > 5
    rules = auction("native")._rules
    lineup = Lineup(rules, bots, rotate)
    for index in (0, 4, 29):
        for same in (lineup, Lineup(rules, lineup.seated(index))):
            assert row_of(rules.program, list(same.steps(7, index))[-1]._machine) == native[index]


def test_random_plays_alike_among_other_bots():
    def also_random(decision):
        return decision.actions[random_below(decision, len(decision.actions))]

    assert rows(auction("native"), 20, ["random", also_random, "random"]) == rows(auction("native"), 20, "random")


def test_a_fault_in_a_strategy_stops_the_run_and_points_at_it(backend):
    with pytest.raises(rulekit.RulesError) as raised:
        rulekit.simulate(auction(backend), 10, 1, bots="broken")
    (found,) = raised.value.diagnostics
    assert "me.score - me.score" in found._span.source.text.splitlines()[found.line - 1]


def test_a_strategy_hides_a_built_in_bot():
    rules = game_from(AUCTION.replace("modest", "casual"))._rules
    assert named(rules, "casual").kind == "strategy"


@pytest.mark.parametrize(
    ("bots", "said"),
    [
        ("modst", "Did you mean `modest`?"),
        ("MCTS", "Did you mean `mcts`?"),
        ("zzz", "`modest`, `shy`, `broken`, `random`, `casual`, `mcts` and `learned`"),
        ("human", "rulekit run"),
        ("random,,random", "missing"),
        ("random,casual", "2 bots for 3 players"),
        ([], "0 bots for 3 players"),
        ("casual:5", "only `mcts` and `learned` take a budget"),
        *((f"mcts:{budget}", "`mcts:2000`") for budget in ("", "0", "-1", "1e3", "²", "9" * 5000)),
        (None, "a function that takes a Decision"),
        (["random", 3, "random"], "a function that takes a Decision"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_wrong_bot_is_explained(bots, said):
    with pytest.raises(BadBots) as raised:
        Lineup(auction("interpreter")._rules, bots)
    assert said in str(raised.value)


def test_a_python_bot_may_answer_with_text_and_is_named_in_the_report():
    def lavish(decision):
        assert decision.seat == decision.view.seat == 1
        return "bid 50"

    found = rulekit.simulate(auction("native"), 20, 1, bots=["shy", lavish, "shy"])
    assert found["bots"] == ["shy", "lavish", "shy"]
    assert found["seats"][1]["wins"] == 20


def test_a_python_bot_that_cheats_or_fails_is_not_hushed():
    with pytest.raises(rulekit.IllegalAction):
        rulekit.simulate(auction("native"), 5, 1, bots=lambda decision: "bid 51")
    with pytest.raises(ZeroDivisionError):
        rulekit.simulate(auction("native"), 5, 1, bots=lambda decision: 1 // 0)


def test_p10_deals_differ_between_games_and_do_not_depend_on_the_bots():
    game = rulekit.load("crazy_eights", backend="interpreter")

    def deals(bot, draws):
        hands = []

        def first_seat(decision):
            if not decision._state.history:
                hands.append(decision.view["p1.hand"])
            for _ in range(draws):
                decision.random.random()
            return decision.actions[0]

        rulekit.simulate(game, 100, 3, bots=[first_seat, bot])
        return hands

    dealt = deals("random", 0)
    assert len(set(dealt)) == 100
    assert deals("casual", 3) == dealt
    assert game.start(3, index=57).view(0)["p1.hand"] == dealt[57]
