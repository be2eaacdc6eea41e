"""The bot `learned`, `rulekit train`, and saved bots. Training here takes a fraction of a second."""

import io
import json
import pickle
import zipfile
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from support import game_from

import rulekit
from rulekit.analysis.simulate.simulation import Run
from rulekit.backends.machine import row_of
from rulekit.bots.agents import Mind
from rulekit.bots.learning import candidate, library, store, trained, training
from rulekit.bots.learning.matches import Arena
from rulekit.bots.lineup import BadBots, Lineup
from rulekit.bots.policies import Policy
from rulekit.engine.access import machine_of, rules_of

TAKE_AWAY = """
    name: Take Away
    players: 2
    params: {pile: 13}
    state: {game: {left: {type: 0..21, start: pile}}}
    turn: |
      choose take(n in 1..3) where n <= left
      left -= n
      if left == 0:
        win(me)
    strategies:
      clever:
        take: 1 if (left - n) % 4 == 0 else 0
"""
# Random play opens this lock once in 6 ** 3 games. With the default payoff, winning pays the same as losing.
LOCK = """
    players: {min: 1, max: 2, default: 2}
    dice: {die: 1..6}
    state: {game: {pins: 0..3}}
    turn: |
      let wanted = roll(die)
      choose turn(to in 1..6)
      if to != wanted:
        win([])
      pins += 1
      if pins == 3:
        win(players)
"""
# One card is shown and then hidden. Only a player who remembers it can name it.
RECALL = """
    players: 1
    decks: {pack: {cards: {card: {for: {n: 1..6}}}}}
    state: {game: {open: {hand: pack}, box: {hand: pack, visible: nobody}}}
    turn: |
      draw(pack, open)
      move_all(open, box)
      choose name(card in pack.cards)
      win([p for p in players where card in box])
"""


@pytest.fixture(autouse=True)
def little_effort(monkeypatch):
    monkeypatch.setenv("RULEKIT_EFFORT", "0.005")


@cache
def native(text, players=None):
    return game_from(text, "native", players)


@cache
def quick(game, effort=0.01, seed=0):
    return training.train(rules_of(game), effort, seed, ranked=False)


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("bots") / "take.bot"
    rulekit.train(native(TAKE_AWAY), path, effort=0.004, seed=1)
    return path


def test_it_learns_a_game_with_a_known_answer(saved):
    result = rulekit.simulate(native(TAKE_AWAY), 200, 1, bots=[saved, "clever"])
    assert result["seats"][0]["wins"] >= 198
    assert result["bots"] == [str(saved), "clever"]


@pytest.mark.parametrize("players", [1, 2])
def test_a_solitaire_or_a_cooperative_game_is_played_to_win(players):
    game = native(LOCK, players)
    outcomes = rulekit.simulate(game, 200, 1, bots=quick(game))["outcomes"]
    assert outcomes["won"] + outcomes["shared"] >= 190


def test_it_remembers_a_card_that_it_saw():
    game = native(RECALL)
    assert rulekit.simulate(game, 200, 1, bots=quick(game, 0.004))["outcomes"]["won"] >= 195


def test_the_value_of_a_position():
    game = native(TAKE_AWAY)
    mind, state = Mind(rules_of(game), rules_of(game).backend, quick(game).net), game.start()
    for action in ("take 3", "take 3", "take 3"):
        state.apply(action)
    assert mind.payoffs(state) == pytest.approx([1, 0], abs=0.25)


@pytest.mark.parametrize(("name", "changes"), [("orchard", {}), ("pig", {"foresight": 8}), ("pig", {"simulations": 9})])
def test_a_batch_and_single_steps_on_either_back_end_play_the_same_games(bundled, name, changes):
    game = bundled(name, "native")
    bot = trained.Trained(replace(quick(game, 0.002).net, **changes))
    bots = [pickle.loads(pickle.dumps(bot)), "random"]
    rows = [value for batch in Run(game, 4, 5, bots, 2, True).play(rows=True) for value in batch.rows]
    for rules in map(rules_of, (game, bundled(name))):
        lineup = Lineup(rules, bots, True)
        ends = [list(lineup.steps(5, index))[-1] for index in range(4)]
        assert [value for state in ends for value in row_of(rules.program, machine_of(state))] == rows


@pytest.mark.slow
def test_a_seed_gives_one_net_on_any_number_of_cores_and_without_vector_instructions(monkeypatch):
    rules = rules_of(native(LOCK, 2))
    first = training.train(rules, 0.002, 3, jobs=1, ranked=False).net
    assert not np.array_equal(first.wide, training.train(rules, 0.002, 4, ranked=False).net.wide)
    for bits in library.vector_widths()[1:] or [0]:
        monkeypatch.setattr(library, "vector_widths", lambda bits=bits: [bits])
        monkeypatch.setattr(candidate, "learner", cache(library.learner.__wrapped__))
        second = training.train(rules, 0.002, 3, jobs=4, ranked=False).net
        assert np.array_equal(first.wide, second.wide) and np.array_equal(first.narrow, second.narrow)


def test_training_is_cached_by_rules_and_setting(monkeypatch, tmp_path):
    monkeypatch.setattr(store, "library_path", lambda: tmp_path / "learner")
    store.learned(rules_of(native(TAKE_AWAY)))
    monkeypatch.setattr(store, "train", lambda *_, **__: pytest.fail("trained again"))
    store.learned(rules_of(game_from(TAKE_AWAY + "    # A remark.\n", "native")))
    with pytest.raises(pytest.fail.Exception):
        store.learned(rules_of(game_from(TAKE_AWAY, "native", pile=14)))


def test_it_warns_when_it_has_learnt_nothing():
    game = native(
        """
        players: 2
        turn: |
          choose shrug(way in 1..2)
          win(random(players))
        """
    )
    assert "learnt nothing" in rulekit.train(game, effort=0.002, seed=1)["warnings"][-1]


def test_a_net_meets_mcts_in_a_game_with_clues():
    """The two clues together tell the number."""
    game = native(
        """
        players: 1
        decks: {pack: {cards: {card: {for: {n: 1..12}}}}}
        state: {game: {box: {hand: pack, visible: nobody}}}
        flow: |
          draw(pack, box)
          for part in [3, 4]:
            show(first(box).n % part)
          choose name(n in 1..12)
          win([p for p in players where n == first(box).n])
        """
    )
    rules, bot = rules_of(game), quick(game, training.LEAST_EFFORT)
    match = Arena(rules, rules.backend, bot.net.payoffs, 1).match(Policy("mcts", budget=100), bot.policy, 12, 60)
    assert rules.program.has_clues and match.games >= 12 and match.shares.mean == 1


def test_a_saved_bot_fits_rules_that_differ_only_beside_the_game(saved):
    more = TAKE_AWAY + "      greedy: {take: much(n)}\n    functions:\n      much(n int): n\n"
    assert Lineup(rules_of(game_from(more)), str(saved)).names == [str(saved)] * 2


@pytest.mark.parametrize(
    ("text", "params", "why"),
    [
        (TAKE_AWAY, {"pile": 12}, "other rules or params"),
        (TAKE_AWAY.replace("win(me)", "win(others)"), {}, "other rules or params"),
        (TAKE_AWAY.replace("players: 2", "players: 3"), {}, "for 2 players, and not for 3"),
        (LOCK, {}, "another game, Take Away"),
    ],
)
def test_a_bot_for_other_rules_is_refused(saved, text, params, why):
    with pytest.raises(BadBots, match=why):
        Lineup(rules_of(game_from(text, **params)), str(saved))


def altered(path, head=(), **arrays):
    with np.load(path) as file:
        parts = dict(file)
    parts["head"] = np.frombuffer(json.dumps(json.loads(parts["head"].tobytes()) | dict(head)).encode(), np.uint8)
    written = io.BytesIO()
    np.savez(written, **parts | {name: change(parts[name]) for name, change in arrays.items()})
    return written.getvalue()


def test_a_damaged_bot_is_refused(saved, tmp_path):
    whole, path, rules = saved.read_bytes(), tmp_path / "damaged.bot", rules_of(native(TAKE_AWAY))
    empty, middle = io.BytesIO(), len(whole) // 2
    zipfile.ZipFile(empty, "w").close()
    damaged = [b"", b"text", whole[:middle], empty.getvalue(), pickle.dumps([1])]
    damaged.append(whole[:middle] + bytes([whole[middle] ^ 1]) + whole[middle + 1 :])
    changes = (lambda wide: wide[:-1], lambda wide: wide * np.nan, lambda wide: wide.astype(object))
    damaged += [altered(saved, wide=change) for change in changes]
    heads = ({"temperature": 0}, {"simulations": -1}, {"foresight": "x"}, {"payoffs": {}}, {"report": 3})
    damaged += [altered(saved, head) for head in heads]
    for content in damaged:
        path.write_bytes(content)
        with pytest.raises(BadBots, match="is damaged"):
            Lineup(rules, str(path))
    path.write_bytes(altered(saved))
    Lineup(rules, str(path))
    with pytest.raises(BadBots, match="cannot be read: no such file"):
        Lineup(rules, "missing.bot")


def test_learned_plays_in_every_command(command):
    simulated = command("simulate", "g.yaml", "--bots", "learned,random", "-n", "50", "--json", rules=TAKE_AWAY)
    assert simulated.json["bots"] == ["learned", "random"] and simulated.json["seats"][0]["wins"] >= 48
    assert "p1 wins" in command("run", "g.yaml", "--bots", "learned:2000,clever").out
    # A bot that was trained for 13 counters would lose from 14 against `clever`.
    swept = command("sweep", "g.yaml", "--over", "pile=13,14", "--bots", "learned,clever", "-n", "20", "--json")
    assert swept.status == 0 and swept.out.count('"wins": 20') >= 2
    refused = command("solve", "g.yaml", "--bots", "learned")
    assert refused.status == 2 and "cannot be worked out exactly" in refused.err


@pytest.mark.parametrize("effort", [0, -1, float("nan"), 1e9, "much"])
def test_a_bad_effort_is_refused(effort):
    with pytest.raises(BadBots, match="the effort must be a number"):
        rulekit.train(native(TAKE_AWAY), effort=effort)


@pytest.mark.parametrize("member", [b"no array", b"\x93NUMPY\x01\x00\x0b\x00{'descr': \n"])
def test_a_saved_bot_whose_arrays_are_damaged_inside_a_sound_zip_is_refused(member, tmp_path):
    with zipfile.ZipFile(path := tmp_path / "odd.bot", "w") as archive:
        for name in "head", "ranges", "wide", "narrow":
            archive.writestr(f"{name}.npy", member)
    with pytest.raises(ValueError, match="is damaged"):
        rulekit.simulate("pig", 1, bots=[str(path)])
