"""A match, with no server."""

import json
import random

import pytest
from support import game_from, library

import rulekit
from rulekit.bots.lineup import Lineup
from rulekit.engine import seeds
from rulekit.engine.replays import Replay
from rulekit.present.parts import DONE, Menu, part_of, verb_part
from rulekit.table.match import Match, Refused
from rulekit.table.players import Players
from rulekit.table.stage import Stage


def match_of(game, bots="human", seed=1, saved=None):
    rules = game._rules
    return Match(Stage(rules), Players(rules, bots), seeds.streams(seed, 0, rules.program.players), saved)


def let_bots_move(match):
    while work := match.thinking():
        action, match.streams = work()
        match.play(action)


def click_at_random(match, picker):
    seat = match.state.player
    prompt = match.frame(seat)["prompt"]
    while prompt:
        verb = picker.choice(prompt["verbs"])
        onward = [[value["part"]] for value in verb.get("values", ())] + [[DONE]] * bool(verb.get("done"))
        prompt = match.act(seat, match.step, [*prompt["parts"], verb["part"], *picker.choice(onward or [[]])])


@pytest.mark.parametrize("name", library())
def test_a_game_takes_moves_part_by_part_and_its_replay_opens(name, bundled):
    match, picker = match_of(bundled(name)), random.Random(1)
    for _ in range(30):
        if not match.state.over:
            click_at_random(match, picker)
    assert match.step > 0
    assert match.replay().steps == Replay.of(match.state).steps
    again = match_of(bundled(name), seed=2, saved=match.replay())
    assert not again.parted and again.frame(0)["frames"] == match.frame(0)["frames"]


PICKS = """
    kinds: {Good: [wood, ore, wool]}
    state: {Player: {bag: {list: Good, max: 9, start: [wood, wood, ore, wool]}}}
    turn: |
      choose:
        trade(give in subsets(me.bag, 0..2), want in subsets(me.bag, 1..3), p in others) where len(give) != 1: pass
        burn(good in me.bag): pass
        keep(good in me.bag, twice in [true, false]) where good != ore: pass
        rest: pass
"""


def test_the_parts_lead_to_every_option_and_to_nothing_else():
    game = game_from(PICKS)
    options = game.start().actions()
    menu, reached = Menu(game._rules.vocabulary, options), set()

    def follow(parts):
        found = menu.follow(parts)
        if isinstance(found, int):
            return reached.add(found)
        assert found, "a part that was offered leads nowhere"
        for step in found:
            onward = [part_of(step.argument.type, value) for value in step.values] + [DONE] * step.can_end
            for part in onward or [verb_part(step.verb)]:
                follow([*parts, part])

    follow([])
    assert reached == set(options)
    assert menu.follow(["Good:3", "Good:3"]) == menu.follow(["!:burn", "!:rest"]) == []


def test_a_seed_gives_the_game_that_run_plays(bundled):
    game = bundled("crazy_eights")
    let_bots_move(match := match_of(game, "casual", seed=5))
    *_, state = Lineup(game._rules, "casual").steps(5, 0)
    assert match.state.over and match.replay() == Replay.of(state)


def test_a_wrong_move_changes_nothing_and_is_answered(bundled):
    match = match_of(bundled("tic_tac_toe"))
    match.act(0, 0, "mark b2")
    for seat, step, move, answer in [
        (0, 0, "mark b2", "moved on"),
        (1, 0, "mark a1", "moved on"),
        (0, 1, "mark a1", "not your move"),
        (None, 1, "mark a1", "not your move"),
        (1, 1, "mark b2", "not allowed"),
        (1, 1, ["Space:5"], "You cannot mark b2 now. The rules ask for `cell.owner == none`."),
        (1, 1, ["Space:99"], "no part of a move"),
        (1, 1, ["Space:²", ""], "no part of a move"),
    ]:
        with pytest.raises(Refused, match=answer):
            match.act(seat, step, move)
    assert (match.step, match.replay().steps) == (1, [("p1", "mark b2")])


def test_undo_needs_every_person_and_brings_the_same_dice(bundled):
    match = match_of(bundled("pig"), "human,human")
    before = json.dumps(match.frame(0)["frames"])
    match.act(0, 0, "roll")
    rolled = match.replay().steps
    match.undo([0], match.step)
    assert match.replay().steps == rolled and match.frame(1)["undoing"] == [0]
    match.undo([1], match.step, agree=False)
    assert match.frame(1)["undoing"] == []
    match.undo([0], match.step)
    match.undo([1], match.step)
    assert json.dumps(match.frame(0)["frames"]) == before
    with pytest.raises(Refused, match="moved on"):
        match.act(0, 0, "hold")
    match.act(0, match.step, "roll")
    assert match.replay().steps == rolled


def test_undo_against_bots_needs_nobody(bundled):
    match = match_of(bundled("tic_tac_toe"), "human,random")
    match.act(0, 0, "mark b2")
    let_bots_move(match)
    match.undo([0], match.step)
    assert match.replay().steps == []
    with pytest.raises(Refused, match="no choice to take back"):
        match.undo([0], match.step)


def test_a_hint_comes_from_a_strategy_where_there_is_no_search_and_changes_nothing(bundled):
    match = match_of(bundled("pig"))
    streams = match.streams.copy()
    hint = match.advising(0, 0)()
    assert (hint["bot"], hint["move"], match.streams, match.step) == ("hold_at_20", "roll", streams, 0)


def test_the_last_card_of_a_trick_is_seen_before_it_is_taken(bundled):
    match, picker = match_of(bundled("hearts")), random.Random(1)
    for _ in range(16):
        click_at_random(match, picker)
    played = [item.key for item in match.stage.furniture.items if item.slots.name == "played"]
    scene, on_table = {}, []
    for frame in match.frame(0)["frames"]:
        scene |= frame["set"]
        on_table.append(sum(len(scene[key]) for key in played))
    assert on_table[-5:] == [1, 2, 3, 4, 0]


def test_the_ranking_shows_its_keys_but_no_secret_one(bundled):
    def result(game, seat):
        let_bots_move(match := match_of(game, "random"))
        return match.frame(seat)["frames"][-1]["set"]["result"], match.state

    ranking, state = result(bundled("hearts", limit=1), 0)
    assert ranking["heads"] == ["Score (lowest wins)"]
    assert [row["values"][0] for row in ranking["rows"]] == sorted(state.view(0)[f"p{n}.score"] for n in range(1, 5))
    poker = rulekit.load("kuhn_poker", backend="interpreter")
    assert (result(poker, 0)[0]["heads"], result(poker, None)[0]["heads"]) == (["Payoff"], ["Rank", "Payoff"])


def test_cards_show_current_values_but_none_that_reads_a_secret():
    game = game_from("""
        decks:
          wares:
            cards:
              hut: {count: 3, cost: 1 + round, risk: len(wares) + p2.plan, rest: grow()}
        state:
          game: {round: 0..9, shop: {hand: wares, start: [hut]}}
          Player: {plan: {type: 0..9, visible: owner}}
        dice: {die: [1, 2]}
        functions: {grow: round += 1}
        turn: |
          choose wait
          hut.rest
          me.plan = roll(die, secretly=true)
    """)
    match = match_of(game)
    match.act(0, 0, "wait")
    assert [now for frame in match.frame(0)["frames"] if (now := frame["set"].get("vwares:1"))] == [
        {"cost": 1},
        {"cost": 2},
    ]
    assert match.frame(None)["frames"][0]["set"]["vwares:1"] == {"cost": 1, "risk": 2}


COPIES = """
    decks:
      army:
        state: {damage: 0..9}
        cards:
          soldier: {count: 3, label: Soldier, health: 3 - self.damage}
    state: {Player: {board: {hand: army}}}
    setup: draw(army, p1.board, count=2)
    turn: |
      choose hit(target in p1.board)
      target.damage += 2
      if target.health <= 0:
        discard(target.zone, target)
    end:
      when: len(p1.board) == 0
      score: {standing: 5 * len(me.board), hurt: -sum(card.damage for card in me.board)}
"""


def test_each_copy_shows_its_own_state_and_values_and_the_score_its_categories():
    match = match_of(game_from(COPIES))
    for seat in (0, 1):
        match.act(seat, seat, "hit soldier#1")
    first, second, third = match.frame(0)["frames"]
    assert (first["set"]["varmy:2"], second["set"]["varmy:2"]) == ({"health": 3}, {"health": 1})
    assert second["set"]["marmy:2"] == [["Damage", "💥", "2"]] and "varmy:3" not in second["set"]
    assert (second["set"]["score0"], second["set"]["parts0"]) == (8, "Standing 10 · Hurt -2")
    assert third["says"][1:3] == ["  Soldier: damage +2 (now 4).", "  p1 discards Soldier."]


def test_a_card_shows_a_number_as_it_is_modified():
    game = game_from("""
        decks:
          army:
            active: Player.board
            cards:
              imp: {attack: 2}
              drummer:
                attack: 1
                modify attack(other): value + 1 if other != self else value
        state: {Player: {board: {hand: army}}}
        turn: |
          choose call(card in [imp, drummer]) where card not in me.board
          move(army, me.board, card)
    """)
    match = match_of(game)
    match.act(0, 0, "call imp")
    match.act(1, 1, "call drummer")
    assert [frame["set"].get("varmy:1") for frame in match.frame(0)["frames"]] == [None, {"attack": 2}, {"attack": 3}]


def scene_of(match, seat):
    scene = {key: value for frame in match.frame(seat)["frames"] for key, value in frame["set"].items()}
    return {key: value for key, value in scene.items() if value is not None}


def test_a_number_that_ends_a_move_is_shown_as_what_it_does(bundled):
    match = match_of(bundled("allotments"))
    (plant,) = match.act(0, 0, ["Space:15"])["verbs"]
    shapes = [{piece["at"] for piece in value["adds"]} for value in plant["values"]]
    assert match.step == 0 and len(shapes) == 4
    match.act(0, 0, ["Space:15", plant["values"][1]["part"]])
    assert {piece["at"] for key, piece in scene_of(match, 0).items() if key[0] == "k"} == shapes[1] != shapes[0]

    match = match_of(bundled("backgammon"))
    seat = match.state.player
    start, way = ((14, -1), (13, 1))[seat]
    (move,) = match.act(seat, 0, [f"Space:{start}"])["verbs"]
    assert move["values"]
    assert all(one["spaces"] == [f"Space:{start + way * int(one['label'])}"] for one in move["values"])


def test_no_move_is_tried_out_where_it_could_tell_a_secret():
    rules = """
        boards: {field: {grid: [2, 2]}}
        dice: {die: [1, 2]}
        state: {Space: {dug: bool}, game: {depth: {type: 0..2, visible: %s}}}
        setup: depth = roll(die, secretly=%s)
        turn: |
          choose dig(cell in field, n in 1..2)
          cell.dug = n == depth
    """
    for seen, hidden, previews in ("all", "false", 1), ("nobody", "true", 0), ("nobody", "false", 0):
        (dig,) = match_of(game_from(rules % (seen, hidden))).act(0, 0, ["Space:1"])["verbs"]
        assert sum("adds" in value for value in dig["values"]) == previews


def test_behind_screens_each_player_has_a_copy_of_the_board(bundled):
    match = match_of(bundled("battleship"))
    assert match.frame(0)["prompt"]["verbs"][0]["values"][0]["spaces"] == ["Space:1"]
    for row in range(1, 6):
        for seat in (0, 1):
            match.act(seat, match.step, f"hide {'af'[seat]}{row} east")
    assert match.frame(0)["prompt"]["verbs"][0]["values"][0]["spaces"] == ["Space:101"]
    match.act(0, match.step, "shoot f1")
    match.act(1, match.step, "shoot f1")
    pieces = {(piece["at"], piece["shape"]) for key, piece in scene_of(match, 1).items() if key[0] == "k"}
    assert pieces == {(6, "peg"), (106, "symbol"), *((106 + 10 * row, "bar") for row in range(5))}


def test_names_lose_what_tells_nothing(bundled):
    def word(game, kind, name):
        stage = Stage(bundled(game)._rules)
        kind = stage.rules.model.kinds[kind]
        return stage.appearance.word(kind, kind.members.index(name) + 1)

    assert word("estate_sale", "lots", "lot_vase_2") == "vase 2"
    assert word("blight", "lore", "map_town_red_5") == "map red 5"
    assert word("go_fish", "pond", "rank_9") == "rank 9"
    assert word("dominoes", "boneyard", "tile_2_5") == "2–5"
    assert word("kalah", "Space", "pits_3") == "pit 3"
    spells = "decks: {book: {cards: {magic_bolt: 1, magic_ward: 1, magic_mist: 1, magic_lamp: 1}}}\nturn: choose wait"
    assert Stage(game_from(spells)._rules).cards[0].name == "Magic bolt"
