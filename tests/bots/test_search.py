"""`mcts`: that it plays well, plays fair, and says when it cannot play."""

import random
from collections import Counter
from functools import cache

import pytest
from support import cli, game_from, library

import rulekit
from rulekit.analysis.simulate.simulation import Run
from rulekit.backends.machine import row_of
from rulekit.bots.lineup import Lineup
from rulekit.bots.native import _sights

SETTINGS = {"fabulantis": {"players": 3}, "hearts": {"params": {"limit": 1}}}


@cache
def load(name):
    return rulekit.load(name, backend="native", **SETTINGS.get(name, {}))


def move(game, state, stream, bot="mcts"):
    return str(Lineup(game._rules, bot).bots[0](rulekit.Decision(state, [stream] * (game.players + 1))))


def after(game, *steps):
    state = game.start(chance="manual")
    for step in steps:
        state.apply(step)
    return state


@pytest.mark.parametrize("name", library(variants=False))
def test_it_plays_every_bundled_game(name):
    """Where there are clues, the guesses for one game take seconds."""
    found = rulekit.simulate(load(name), 1 if load(name)._rules.program.has_clues else 3, 1, bots="mcts:10")
    assert found["outcomes"]["error"] == found["outcomes"]["unfinished"] == 0


@pytest.mark.parametrize(
    "name", ["connect_four", "crazy_eights", "goofspiel", pytest.param("fabulantis", marks=pytest.mark.slow)]
)
def test_stepping_through_a_game_of_a_batch_gives_that_game(name):
    game = load(name)
    run = Run(game, 4, 5, ["mcts:30", "casual", "mcts:9"][: game.players], rotate=True)
    rows = [n for batch in run.play(rows=True) for n in batch.rows]
    stepped = [list(run.lineup.steps(5, index))[-1] for index in range(4)]
    assert rows == [n for state in stepped for n in row_of(game._rules.program, state._machine)]


@pytest.mark.parametrize(
    ("name", "budget", "games", "at_least"),
    [
        ("connect_four", 1000, 100, 0.95),
        ("fabulantis", 200, 50, 0.6),
        pytest.param("hearts", 100, 100, 0.4, marks=pytest.mark.slow),
    ],
)
def test_it_beats_random_from_the_last_seat(name, budget, games, at_least):
    game = load(name)
    found = rulekit.simulate(game, games, 1, bots=[*["random"] * (game.players - 1), f"mcts:{budget}"])
    seat = found["seats"][-1]
    assert (seat["wins"] + seat["shared"]) / games >= at_least


def test_it_beats_random_at_crazy_eights():
    first, last = rulekit.simulate(load("crazy_eights"), 100, 1, bots="random,mcts:100")["seats"]
    assert last["win_rate"]["low"] > first["win_rate"]["high"]


def test_it_takes_a_win_and_blocks_a_loss():
    game = load("connect_four")
    threat = after(game, 0, 6, 1, 6, 2)
    assert {move(game, threat, stream) for stream in range(10)} == {str(threat.actions()[3])}
    threat.apply(6)
    assert {move(game, threat, stream) for stream in range(10)} == {str(threat.actions()[3])}


LOCK = """
    name: Lock
    players: 2
    dice: {die: 1..6}
    turn: |
      choose:
        gamble:
          win(me if roll(die) > 1 else first(others))
        unlock:
          choose key(a in 1..10)
          choose turn(b in 1..10)
          win(me if a == 7 and b == 3 else first(others))
"""


def test_a_proven_win_counts_for_more_than_a_good_mean():
    """The right code wins for sure, though nearly all that the search tries on the way to it lose."""
    game = game_from(LOCK, "native")
    assert {move(game, game.start(1), stream, "mcts:400") for stream in range(20)} == {"unlock"}


GAMBLE = """
    name: Gamble
    players: 1
    dice: {die: 1..6}
    state: {game: {gain: 0..100}}
    turn: |
      choose:
        safe: gain = 10
        gamble: gain = 100 if roll(die) == 6 else 0
      win(me)
    end:
      payoff: {value: gain, min: 0, max: 1000}
"""


def test_it_weighs_chance_by_the_payoff_of_the_game():
    game = game_from(GAMBLE, "native")
    moves = Counter(move(game, game.start(1), stream, "mcts:5000") for stream in range(20))
    assert moves["gamble"] >= 18  # 16.7 against 10, though it mostly gives nothing


MARATHON = """
    name: Marathon
    players: 1
    limits: {turns: 100000}
    state: {Player: {at: -100000..100000}}
    turn: |
      choose step(way in [-1, 0, 1])
      me.at += way
      if me.at == 300:
        win(me)
    end:
      estimate: ESTIMATE
"""


def test_an_estimate_leads_where_playouts_never_get():
    found = rulekit.simulate(game_from(MARATHON.replace("ESTIMATE", "1000 * me.at"), "native"), 2, 1, bots="mcts:50")
    assert found["seats"][0]["wins"] == 2
    assert found["metrics"]["turns"]["max"] < 330


def test_a_fault_in_the_estimate_is_reported():
    game = game_from(MARATHON.replace("ESTIMATE", "10 / me.at"), "native")
    with pytest.raises(rulekit.RulesError, match=r"g.yaml:12:.*divides by zero"):
        rulekit.simulate(game, 2, 1, bots="mcts:50")


def test_it_cannot_see_the_card_of_the_other_player():
    game = load("kuhn_poker")
    ahead, behind = after(game, "jack", "queen", "bet"), after(game, "king", "queen", "bet")
    assert ahead.knowledge(1) == behind.knowledge(1)
    moves = [[move(game, state, stream, "mcts:6") for stream in range(60)] for state in (ahead, behind)]
    assert moves[0] == moves[1]
    assert set(moves[0]) == {"pass", "bet"}


def test_it_cannot_see_a_sealed_bid():
    game = load("goofspiel")
    states = [after(game, "prize_3", f"bid card_{value}") for value in range(1, 5)]
    moves = {tuple(move(game, state, stream, "mcts:20") for stream in range(30)) for state in states}
    assert len(moves) == 1
    assert len(set(moves.pop())) > 1


@pytest.mark.parametrize("name", ["crazy_eights", "hearts", "smugglers", "hugo", "orchard", "fabulantis"])
def test_equal_knowledge_and_an_equal_stream_give_the_same_move(name):
    """A guess has other secrets and other dice to come, but the same knowledge."""
    game, chance, compared = load(name), random.Random(1), 0
    for index in range(4):
        state = game.start(2, index=index)
        for step in range(40):
            if state.over:
                break
            if len(state.actions()) > 1 and step % 3 == 0:
                twin = state.guess(state.player, step)
                assert move(game, state, step, "mcts:25") == move(game, twin, step, "mcts:25")
                compared += 1
            state.apply(chance.choice(state.actions()))
    assert compared > 5


@pytest.mark.parametrize("name", ["crazy_eights", "goofspiel", "smugglers"])
def test_a_node_of_the_tree_stands_for_what_its_player_sees(name):
    game, chance = load(name), random.Random(1)
    program = game._rules.program
    masks = _sights(program)
    pairs, positions = set(), set()
    state = game.start(3)
    while not state.over:
        seat = state.player
        for twin in (state, state.guess(seat, 1), state.guess(seat, 2)):
            position = twin._machine.position()
            sight = bytes(map(int.__and__, position, masks[seat * len(position) :]))
            pairs.add(((seat, sight), twin.view(seat)))
            positions.add(position)
        state.apply(chance.choice(state.actions()))
    assert len({sight for sight, _ in pairs}) == len({view for _, view in pairs}) == len(pairs) < len(positions)


PEEK = """
    name: Peek
    players: 2
    decks:
      pack:
        cards:
          card: {for: {rank: 1..6}}
    state: {Player: {hand: {hand: pack, visible: owner}}}
    setup: |
      for p in players:
        draw(pack, p.hand, count=2)
    turn: |
      choose take(card in first(others).hand)
      move(first(others).hand, pack.discards, card=card)
      if card.rank > 4:
        win(me)
    end:
      when: turn_count == 4
"""


def test_it_plays_a_legal_move_where_the_options_depend_on_a_secret():
    game = game_from(PEEK, "native")
    run = Run(game, 200, 1, "mcts:200")
    for _ in run.play():
        pass
    assert run.document()["outcomes"]["error"] == 0
    # The first player sees two of six cards, and wins at once if either is a 5 or a 6.
    assert run.document()["seats"][0]["win_rate"]["high"] > 0.6


UNGUESSABLE = """
    name: Sum
    players: 2
    dice: {die: 1..6}
    state: {Player: {total: {type: 0..12, visible: owner}}}
    turn: |
      let pips = roll(die, secretly=true)
      as first(others):
        choose call(n in 1..6)
        if n == pips: me.total += 1
    end:
      when: turn_count == 2
      rank: me.total
"""


def test_it_refuses_a_game_whose_secrets_cannot_be_guessed():
    game = game_from(UNGUESSABLE)
    with pytest.raises(rulekit.RulesError, match="`pips`"):
        rulekit.simulate(game, 1, 1, bots="random,mcts")
    assert rulekit.simulate(game, 5, 1, bots="casual")["games"] == 5


@pytest.mark.parametrize(
    ("options", "env", "said"),
    [(["--backend", "interpreter"], {}, "Leave out `--backend interpreter`"), ([], {"CC": "no-such-cc"}, "C compiler")],
)
def test_without_native_code_it_says_how_to_get_it(options, env, said):
    done = cli("simulate", "tic_tac_toe", "--bots", "mcts", *options, env=env)
    assert (done.returncode, done.stdout) == (3, "")
    assert "`mcts` searches in native code only" in done.stderr
    assert said in done.stderr


DAWDLING = """
    players: 2
    state: {Player: {gold: 0..30}}
    setup: p1.gold = 20
    turn: |
      choose:
        work(hours in 1..OPTIONS): me.gold = min(30, me.gold + 1)
        finish where me.gold >= 20: win(me)
"""


@pytest.mark.parametrize("options", [2, pytest.param(900, marks=pytest.mark.slow)])
def test_a_win_is_taken_at_once(options):
    game = game_from(DAWDLING.replace("OPTIONS", str(options)), "native")
    assert rulekit.simulate(game, 30, 1, bots="mcts:200")["metrics"]["turns"]["max"] == 1


def test_no_move_loses_tic_tac_toe():
    """In every position, the move keeps the value that plain minimax gives."""
    game, values = load("tic_tac_toe"), {}
    search = Lineup(game._rules, "mcts").bots[0]

    def value(state):
        if state.over:
            return state.result.payoffs[0]
        if (key := state._machine.position()) not in values:
            worth = {}
            for action in state.actions():
                worth[action] = value((twin := state.copy(), twin.apply(action))[0])
            values[key] = (min if state.player else max)(worth.values())
            for stream in range(10 if len(worth) > 7 else len(worth) > 4):
                assert worth[search(rulekit.Decision(state, [stream] * 3))] == values[key], str(state)
        return values[key]

    assert value(game.start()) == 0.5


def test_a_team_plays_to_win_with_the_default_payoff():
    text = "players: 2\nturn: |\n  choose door(n in 1..9)\n  win([p for p in players where n == 7])\n"
    assert rulekit.simulate(game_from(text, "native"), 20, 1, bots="mcts:100")["outcomes"]["shared"] == 20


SEALED_SAVINGS = """
    players: 3
    state: {Player: {saves: {type: bool, visible: owner}, due: 0..99, score: 0..999}}
    turn: |
      choose secretly decide(wait in [false, true])
      me.saves = wait
    flow: |
      repeat 20:
        for p in players:
          take_turn(p)
        for p in players:
          show(p.saves)
          p.score += p.due + (0 if p.saves else 10)
          p.due = 11 if p.saves else 0
    end: {rank: me.score, estimate: me.score}
"""
CHICKEN = """
    players: 2
    state: {Player: {bold: {type: bool, visible: owner}}}
    turn: |
      as each of players:
        choose secretly dare(much in [false, true])
        me.bold = much
      end game
    end:
      rank: me.bold
      payoff:
        value: 6 if not me.bold else 0 if first(others).bold else 9
        min: 0
        max: 9
"""


def shares_by_seat(game, action, bot):
    """How often each seat makes its first pick so, in a game where all pick at once."""
    state, shares = game.start(1), []
    for _ in range(game.players):
        shares.append(sum(move(game, state, stream, bot) == action for stream in range(200)) / 200)
        state.apply(state.actions()[0])
    return shares


def test_where_all_pick_at_once_every_seat_looks_equally_far_ahead():
    """Waiting pays a round later. The last seat once saw the end of one more round than the others did."""
    shares = shares_by_seat(game_from(SEALED_SAVINGS, "native"), "decide true", "mcts:16")
    assert max(shares) - min(shares) < 0.15


def test_where_all_pick_at_once_every_seat_expects_the_same_of_the_others():
    """Chicken. Against a random rival it is best to be timid. The first seat once counted on that, and was bold."""
    first, second = shares_by_seat(game_from(CHICKEN, "native"), "dare true", "mcts:400")
    assert first < 0.05 and second < 0.05
