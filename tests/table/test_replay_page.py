from collections import defaultdict
from dataclasses import replace

import pytest
from pages import bundled, frames_in, page_of, random_game, scripted
from support import game_from

from rulekit.engine.access import witness_of
from rulekit.engine.replays import Replay
from rulekit.present.story import Story
from rulekit.table.appearance import Appearance
from rulekit.table.pages import replay_page

# A secret roll places a figure, turns a part and opens a path; and a secret hand decides whether a draw pauses.
SECRETS = """
dice: {coin: [1, 2]}
boards:
  map:
    spaces: {cave: {xy: [0, 0]}, hill: {xy: [2, 0]}}
    parts:
      wheel: {turned: 90 * p2.luck, spaces: {rim: {xy: [0, 2]}}}
    paths:
      tunnel: {along: [cave, hill], while: p2.luck == 1}
decks:
  pack: {cards: {ace: 2, king: 1}}
state:
  Player:
    luck: {type: 0..2, visible: owner}
    lair: {type: Space, visible: owner}
    hand: {hand: pack, visible: owner}
  Space:
    trap: {type: bool, visible: nobody}
setup: |
  as p2:
    me.luck = roll(coin, secretly=true)
    choose secretly hide(space in map)
    me.lair = space
    space.trap = true
    draw(pack, me.hand, count=2)
turn: |
  choose wait
  win(me)
"""


def every_game(state):
    if state.over:
        yield state
    for action in state.actions():
        following = state.copy()
        following.apply(action)
        yield from every_game(following)


@pytest.mark.parametrize("game", [lambda: game_from(SECRETS), lambda: bundled("kuhn_poker")], ids=["secrets", "kuhn"])
def test_games_that_a_seat_cannot_tell_apart_give_it_one_page(game):
    states = list(every_game(game().start(chance="manual")))
    for seat in (0, 1):
        pages = defaultdict(set)
        for state in states:
            pages[state.knowledge(seat)].add(page_of(state, seat))
        assert {len(alike) for alike in pages.values()} == {1}
        assert len(set.union(*pages.values())) == len(pages)
        assert seat == 1 or len(pages) < len(states)
    assert len({page_of(state) for state in states}) == len(states)


def test_a_page_holds_no_seed():
    seed = 8_123_456_789_012_345
    state = random_game(bundled("smugglers"), seed)
    for seat in (None, 0):
        page = page_of(state, seat)
        assert str(seed) not in page
        assert str(state._origin.stream) not in page


@pytest.mark.parametrize("name", ["hugo", "smugglers", "crazy_eights", "cant_stop", "goofspiel"])
@pytest.mark.parametrize("seat", [None, 1])
def test_the_frames_tell_the_whole_log(name, seat):
    state = random_game(bundled(name))
    story, witness = Story(state._rules, seat and [seat], words=Appearance(state._rules).word), witness_of(state)
    told = story.news(witness.events, 0, len(witness.events), witness.forced)
    assert [line for frame in frames_in(page_of(state, seat)) for line in frame["says"]] == told


def test_a_seat_sees_only_its_own_options():
    state = scripted(bundled("tic_tac_toe"), "mark b2")
    assert [len(frame["set"].get("options") or ()) for frame in frames_in(page_of(state, 1))] == [0, 8]


def test_a_game_of_draws_alone_has_a_frame_for_each_turn():
    game = game_from("""
        decks: {pack: {cards: {card: {for: {n: 1..6}}}}}
        state: {Player: {won: {hand: pack}}}
        turn: draw(pack, me.won)
        end: {when: len(pack) == 1}
    """)
    assert len(frames_in(page_of(random_game(game)))) == 6


def test_the_page_ends_where_the_rules_part_and_tells_a_seat_no_more():
    state = scripted(bundled("tic_tac_toe"), "mark b2", "mark a1")
    replay = replace(Replay.of(state), steps=[("p1", "mark b2"), ("p2", "mark b2")])
    referee, seat = (frames_in(replay_page(state._rules, replay, one))[-1]["set"]["parted"] for one in (None, 0))
    assert seat == "These rules part from the saved game here."
    assert referee.startswith(f"{seat} Saved step 2:")


def test_a_fault_ends_the_page():
    game = game_from("state: {game: {x: 0..1}}\nturn: |\n  choose go\n  x += 1\nend: {when: x == 0}")
    assert frames_in(page_of(random_game(game)))[-1]["set"]["result"]["fault"].startswith("`x`")
