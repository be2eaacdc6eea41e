"""A person plays at the terminal."""

import json
from pathlib import Path

import pytest
from support import game_from

import rulekit
from rulekit.cli.terminal.person import clear_screen
from rulekit.present.tabletop import lay_out


@pytest.fixture
def play(command):
    """Plays with some typed lines, and gives what was printed and the saved choices."""

    def run(game, bots, *typed, rules=None):
        done = command("run", game, "--bots", bots, "--seed", 1, "--save", "out.json", typed=typed, rules=rules)
        assert done.status == 0, done.err
        steps = json.loads(Path("out.json").read_text(encoding="utf-8"))["steps"]
        return done.out, [step for step in steps if not step.startswith("chance")]

    return run


def test_two_people_play_to_the_end(play):
    out, steps = play("tic_tac_toe", "human", "1", "mark a2", "B1", "b2", "c1")
    assert steps == ["p1: mark a1", "p2: mark a2", "p1: mark b1", "p2: mark b2", "p1: mark c1"]
    assert out.endswith("3  .   .   .\n2  p2  p2  .\n1  p1  p1  p1\n   a   b   c\n\nAfter 5 turns, p1 wins.\n")
    assert "keyboard" not in out


def test_a_wrong_line_is_explained_and_asked_again(play):
    out, steps = play(
        "tic_tac_toe", "human", "b2", "b2", "0", "99", "9" * 5000, "", "mrak a1", "²", "undo it", "\x1b[2J"
    )
    assert steps == ["p1: mark b2"]
    assert "p2 cannot choose `mark b2`: `cell.owner == none` does not hold (" in out and "tic_tac_toe.yaml:" in out
    assert out.count("Type a number from 1 to 8") == 4 and "Did you mean `mark a1`?" in out
    assert "\x1b" not in out and out.endswith("The game is not over.\n")


MENU = """
    players: 1
    turn: |
      choose:
        bid(n in 1..200) where n != 7: pass
        quit: pass
        swap(a in 1..2, b in 1..2) where a != b: pass
"""


def test_words_narrow_a_long_menu_but_never_mend_an_illegal_action(play):
    out, steps = play("g.yaml", "human", "bid 7", "swap", "swap 1 1", "bid 77", "quit", "/quit", "bid 1", rules=MENU)
    assert steps == ["p1: bid 77", "p1: quit"]
    assert "... and 142 more (bid, quit, swap)" in out and "202) swap 2 1" in out and "`a != b` does not hold" in out


def test_undo_restores_the_bots_and_the_dice(play):
    straight, steps = play("pig", "human,random", "roll", "hold", "roll")
    undone, same = play("pig", "human,random", "undo", "hold", "undo", "roll", "roll", "undo", "hold", "roll")
    assert steps == same and len(steps) > 3
    assert "no choice to take back" in undone and undone[-150:] == straight[-150:]


def test_a_game_is_saved_and_played_on(play, command):
    Path("notes.txt").write_text("mine")
    out, _ = play("tic_tac_toe", "human", "a1", "save notes.txt", "save no/such.json", "save my game.json", "a2")
    assert Path("notes.txt").read_text() == "mine" and out.count("Not saved") == 2
    assert "rulekit replay 'my game.json' --bots human,human" in out
    done = command("replay", "my game.json", "--bots", "human", typed=["b2", "a2", "c3", "a3"])
    assert done.status == 0 and done.out.endswith("p1 wins.\n")


def test_a_person_sees_only_their_own_cards(play, command):
    out, _ = play(
        "crazy_eights", "human,random", "view", "log", "all", "about", "help", "play card_clubs_2", "nonsense"
    )
    hands = rulekit.load("crazy_eights", backend="interpreter").start(1).view(None)
    assert all(card in out for card in hands["p1.hand"])
    assert not [card for card in hands["p2.hand"] if card in out and card != "card_clubs_2"]
    assert "seed" not in out


def test_people_who_share_a_screen_take_turns_to_look(play):
    out, steps = play("kuhn_poker", "human", "", "bet", "", "", "pass")
    view = rulekit.load("kuhn_poker", backend="interpreter").start(1).view(None)
    before, first, second = out.split("Pass the keyboard to ")
    assert steps == ["p1: bet", "p2: pass"]
    for seat, own, others in (("p1", first, before + second), ("p2", second, before + first)):
        (card,) = view[f"{seat}.hand"]
        assert own.startswith(seat) and card in own and card not in others


def test_a_person_plays_against_the_search(play):
    _, steps = play("tic_tac_toe", "human,mcts", "a1", "undo", "c3")
    assert len(steps) == 2 and steps == play("tic_tac_toe", "human,mcts", "c3")[1]


def test_a_view_is_laid_out_for_reading():
    rules = """
        boards:
          isle: {hex: 1}
        decks:
          deck: {shuffled: false, cards: {coin: 9, gem: 1}}
        state:
          game: {round: 0..9}
          Space:
            tree: {type: bool, start: self.index == 4}
          Player:
            at: {type: Space, start: "isle.spaces[self.seat - 1]"}
            plan: {type: 0..9, start: 7, visible: owner}
            hand: {hand: deck, visible: owner}
            tried: {type: bool, per: 1..3}
        setup: |
          draw(deck, p1.hand, count=4)
          draw(deck, p2.hand, count=2)
          p2.tried[3] = true
        turn: choose wait
    """
    game = game_from(rules)
    assert lay_out(game.start(1), 0) == [
        "       c1      c2",
        "   b1    b2:tree   b3",
        "      a1:p1   a2:p2",
        "",
        "       p1 (you)   p2",
        "at     a1         a2",
        "plan   7          ?",
        "hand   4 cards    2 cards",
        "",
        "deck: 4 cards",
        "p1.hand: coin x4",
        "p2.tried: 3",
        "round=0",
    ]


SHOP = """
    players: 1
    kinds: {Good: [wood, ore]}
    decks:
      wares:
        cards:
          hut: {cost: [wood, wood], points: 2}
          fair:
            cost: [ore]
            points: len(offer)
            effect: |
              let prize = len(offer) + 1
              choose cheer
              me.stock[ore] += prize
    state:
      game: {offer: {hand: wares}}
      Player: {stock: {type: 0..9, per: Good}}
    setup: draw(wares, offer, count=2)
    turn: |
      choose buy(ware in offer)
      ware.effect
"""


def test_the_menu_shows_costs_and_about_tells_the_rest(play):
    out, _ = play("g.yaml", "human", "about", "about hut", "about hat", "about wood", rules=SHOP)
    menu, everything, hut, hat, wood, _ = out.split("p1> ")
    assert menu.endswith("  hut   cost: wood, wood; points: 2\n  fair  cost: ore; points: len(offer)\n")
    assert "effect: let prize = len(offer) + 1 choose cheer" in everything and "hut" in everything
    assert hut == "about hut\n  hut  cost: wood, wood; points: 2\n"
    assert "Did you mean `hut`?" in hat and "no attributes" in wood


def test_empty_stocks_stay_in_the_table_and_locals_are_labelled(play):
    out, _ = play("g.yaml", "human", "buy fair", rules=SHOP)
    assert "stock[wood]   0\nstock[ore]    0\n" in out
    assert "\nIn the rule under way: prize=3\n" in out and "self" not in out


def test_the_arrow_keys_bring_back_nothing_of_the_last_person():
    readline = pytest.importorskip("readline")
    readline.add_history("bid 4")
    clear_screen()
    assert readline.get_current_history_length() == 0


TRADE = """
    players: 4
    kinds: {Good: [wood, stone, grain, wool, coin]}
    state:
      Player:
        bag: {list: Good, max: 20, start: [wood, wood, stone, stone, grain, grain, wool, wool, coin, coin]}
    turn: |
      choose offer(p in others, give in subsets(me.bag, 1..4), want in subsets(p.bag, 1..4))
      end game
"""


def test_a_large_pick_is_made_part_by_part(play):
    typed = ["2", "done", "wood wood wood", "wood wood", "stone", "back", "done", "99", "coin", "done"]
    out, steps = play("g.yaml", "human,random,random,random", *typed, rules=TRADE)
    assert steps == ["p1: offer p3 [wood wood] [coin]"]
    assert "offer p3 [wood wood] [] ... add to `want`:" in out and out.count("cannot come next") == 3
    assert len(out.splitlines()) < 120
    for line in ("offer p2 [wool] [coin coin]", "p2 wool done coin coin done"):
        assert play("g.yaml", "human", line, rules=TRADE)[1] == ["p1: offer p2 [wool] [coin coin]"]


DUEL = """
    decks: {army: {cards: {imp: {count: 4, label: Cinder Imp, cost: 1, doc: It bites.}}}}
    state:
      Player:
        hand: {hand: army, visible: owner, start: [imp]}
        life: {type: int, start: 5}
        gold: 0..9
        plan: {type: 0..9, visible: owner}
    dice: {die: [0]}
    setup: |
      as p2: me.plan = roll(die, secretly=true)
    turn: |
      choose cast(card in me.hand)
      as p2:
        choose:
          counter where me.plan > 0: pass
          allow: pass
      me.plan += 1
      p2.life -= 7
      p2.life += 5
      me.gold += 1
      say "{me} has {me.gold} gold."
      end game
"""


def test_narration_has_labels_and_changes_and_no_forced_pass(command):
    def told(*words):
        lines = command("run", "g.yaml", *words, rules=DUEL).out.partition("Turn 1: p1\n")[2].partition("\n\n")[0]
        return [line.strip() for line in lines.splitlines()]

    start, life = ["p1 chooses: cast Cinder Imp", "p1 has 1 gold."], "p2: life -2 (now 3)."
    assert told() == [*start, life, "p1: plan +1 (now 1)."]
    assert told("--as", "p2") == [*start, life]
    assert "p2 chooses: allow" in told("--as", "p1"), "leaving it out would tell p1 that p2 had no counter"
    log = command("run", "g.yaml", "--json").json["log"]
    assert log[1:] == ["Turn 1: p1", "  p1 chooses: cast imp", "  p2 chooses: allow", "  p1 has 1 gold."]


def test_about_shows_the_text_of_a_card(play):
    out, _ = play("g.yaml", "human,random", "about imp", rules=DUEL)
    assert 'about imp\n  imp  Cinder Imp; cost: 1; "It bites."\n' in out
