"""Card rules that the first release got wrong."""

from collections import Counter

import pytest
from in_process import called
from support import ROOT, game_from

import rulekit


def case(name):
    return rulekit.load(ROOT / "tests" / "release" / "cards1" / f"{name}.yaml", backend="interpreter")


def played(game, *steps):
    state = game.start(chance="manual")
    for step in steps:
        state.apply(step)
    return state


def guessed(state, seat, name, count=300):
    return Counter(state.guess(seat, seed).view(None)[name] for seed in range(count))


def test_a_shuffle_into_a_visible_pile_gives_no_card_away():
    hands = guessed(played(case("guess_leak"), "king"), 0, "p2.hand")
    assert len(hands) == 4 and min(hands.values()) > 50


def test_nobody_sees_the_order_of_shuffled_cards_that_go_on_top():
    state = case("shuffle_on_top_leak").start(seed=1)
    assert state.log(0)[-1] == "  6 cards go from the discards to the draw pile."
    tops = Counter(pile[0] for pile in guessed(state, 0, "pack").elements())
    assert len(tops) == 6 and min(tops.values()) > 30


def test_a_seat_remembers_which_cards_lie_on_top():
    state = played(case("shuffle_on_top_forgets"), "c_3", "c_7", "c_3")
    piles = guessed(state, 0, "pack")
    assert {pile[:3] for pile in piles} == {("c_3", "c_7", None), ("c_7", "c_3", None)} and min(piles.values()) > 120


@pytest.mark.parametrize(
    ("name", "metric", "mean"),
    [("peek_then_fetch", "drew_the_peeked_card", 0.25), ("hand_onto_pile", "ace_on_top", 0)],
)
def test_exact_odds(name, metric, mean):
    def expected(state):
        if state.over:
            return state.result.metrics[metric]
        return sum(share * expected(played(game, *state.history, outcome)) for outcome, share in state.chances())

    game = case(name)
    assert expected(played(game)) == pytest.approx(mean)


FOUR = """
    players: 3
    decks: {pack: {cards: [ace, king, queen, jack]}}
    state:
      game: {stock: {pile: pack}}
      Player: {hand: {hand: pack, visible: owner}}
    flow: |
"""


def flow(*lines):
    return game_from(FOUR + "".join(f"      {line}\n" for line in lines))


def test_a_peeked_card_stays_near_its_place_after_a_fetch():
    game = flow("show(pack[1])", "discard(pack, ace)", "choose wait")
    one, other = played(game, "king", "depth=0"), played(game, "king", "depth=2")
    assert guessed(one, 0, "pack", 60) == guessed(other, 0, "pack", 60)
    assert {pile.index("king") for pile in guessed(one, 0, "pack", 60)} == {0, 1}


def test_a_card_that_was_seen_is_followed_through_a_hidden_pass():
    game = flow("show(draw(pack, p2.hand))", "draw(pack, p2.hand)", "move(p2.hand, p3.hand)", "choose wait")
    views = [played(game, "ace", "king", "ace").guess(0, seed).view(None) for seed in range(200)]
    holders = Counter(name for view in views for name in ("p2.hand", "p3.hand") if "ace" in view[name])
    assert holders.total() == 200 and min(holders.values()) > 75


def test_a_card_drawn_face_down_is_a_secret_local():
    game = flow("let card = draw(stock, p1.hand, up_to=1)", "shuffle(stock, pack)", "choose wait", "show(card)")
    assert "card" in played(game).view(0) and "card" not in played(game).view(1)


def test_more_hidden_piles_than_lots_can_still_be_guessed():
    rules = """
        decks: {pack: {cards: {a: 40, b: 40}}}
        state: {game: {heap: {pile: pack, per: 1..40, visible: nobody, start: [a, b]}, hand: {hand: pack}}}
        flow: |
          for n in 1..40: draw(heap[n], hand)
          choose wait
    """
    state = game_from(rules).start(seed=1)
    guess = state.guess(0, 1)
    assert guess.view(0) == state.view(0)
    assert all(guess.view(None)[f"heap[{n}]"] == (None,) for n in range(1, 41))


def test_players_are_not_shown_code():
    game = flow("show(len(pack) + 1)", "let pick = top(pack)", "show(pick)", "show(pack[1])", "choose wait")
    told = ["5", "pick is ace", "card 2 from the top of pack is king"]
    assert played(game, "ace", "king").log(1) == [f"  Shown to all: {text}" for text in told]


@pytest.mark.parametrize(("refill", "advised"), [("", True), ("refill: discards, ", False)])
def test_only_a_pile_without_a_refill_is_advised_to_get_one(refill, advised):
    rules = f"decks: {{pack: {{{refill}cards: [ace]}}}}\nturn: |\n  choose go\n  draw(pack, pack.in_play)"
    with pytest.raises(rulekit.RulesError) as raised:
        played(game_from(rules), "go", "go")
    assert ("Give the pile a `refill`" in str(raised.value)) == advised


def test_a_secret_choice_between_top_and_bottom_stays_secret():
    game = flow(
        "show(draw(pack, p1.hand))",
        "choose secretly:",
        "  high: move(p1.hand, pack)",
        "  low: move(p1.hand, pack, under=true)",
        "choose wait",
    )
    high, low = played(game, "ace", "high"), played(game, "ace", "low")
    assert guessed(high, 1, "pack", 20) == guessed(low, 1, "pack", 20)
    assert set(guessed(low, 0, "pack", 5)) == {(None, None, None, "ace")}


@pytest.mark.parametrize(("steps", "drawn"), [("chance: king", "king"), ("chance: [king, depth=2, jack]", "jack")])
def test_a_scenario_need_not_say_where_a_fetched_card_lay(steps, drawn, tmp_path):
    rules = (ROOT / "tests" / "release" / "cards1" / "peek_then_fetch.yaml").read_text(encoding="utf-8")
    (tmp_path / "g.yaml").write_text(rules, encoding="utf-8")
    scenarios = f"fetch:\n  steps:\n    - {steps}\n    - expect: drawn == {drawn}\n"
    (tmp_path / "g.test.yaml").write_text(scenarios, encoding="utf-8")
    done = called("test", tmp_path / "g.yaml", "-n", 0, "--backend", "interpreter")
    assert done.returncode == 0, done.stdout + done.stderr
