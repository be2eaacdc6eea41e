"""What someone who is no programmer writes first. The hint must show a form that works, which each case then tries."""

import pytest
from support import rules_text

from rulekit.checks import check
from rulekit.document import Files

GAME = """
kinds: {Suit: {hearts: {worth: 2}}}
dice: {die: 1..6}
boards: {road: {track: 0..9}}
params: {rounds: 3}
decks:
  deck: {cards: {gem: {count: 20, suit: hearts, points: 1}}}
state:
  game: {table: {pile: deck}}
  Player: {gold: int, at: {type: Space, start: road_0}, hand: {hand: deck}}
turn: {phases: {spin: pass, refill: pass}}
end: {when: turn_count > 3, rank: me.gold}
"""


def errors(text):
    files = Files.of({"base.yaml": rules_text(GAME), "g.yaml": f"rulekit: 1\nextends: base.yaml\n{text}\n"})
    return [found for found in check("g.yaml", files).diagnostics if found.severity == "error"]


def assert_mends(around, written, hinted, mended):
    assert f"`{hinted}`" in errors(around % written)[0].hint
    assert errors(around % (mended or hinted)) == []


@pytest.mark.parametrize(
    ("written", "hinted", "mended"),
    [
        ("me wins", "win(me)", ""),
        ("win", "win(me)", ""),
        ("winner = me", "win(me)", ""),
        ("game over", "end game", ""),
        ("end_turn()", "end turn", ""),
        ("do nothing", "pass", ""),
        ("lose(me)", "me.out = true", ""),
        ("deal(deck, 5)", "draw(deck, p.hand, 5)", "for p in players: draw(deck, p.hand, 5)"),
        ("draw(2)", "draw(deck, me.hand, 2)", ""),
        ("me.hand.draw(deck)", "draw(deck, me.hand, 2)", ""),
        ("deck.shuffle()", "shuffle(deck)", ""),
        ("move(gem, table)", "move(me.hand, table, card)", "move(me.hand, table, gem)"),
        ("discard(me.hand, 2)", "count=2", "discard(me.hand, count=2)"),
        ("card = draw(deck, me.hand)", "let card = ...", "let card = draw(deck, me.hand)"),
        ("me.at += 3", "me.at = ahead(me.at, 3)", ""),
        ("others.gold -= 1", "for x in others:", "for x in others: x.gold -= 1"),
        ("until me.gold > 3:\n    pass", "while not (me.gold > 3):", "while not (me.gold > 3): me.gold += 1"),
        ("choose(card in me.hand)", "choose lay(card in me.hand)", ""),
        ("Gain two gold.", "me.gold += 2", ""),
    ],
)
def test_a_statement(written, hinted, mended):
    assert_mends("turn:\n phases:\n  spin: |\n   %s", written, hinted, mended)


@pytest.mark.parametrize(
    ("written", "hinted"),
    [
        ("roll(2d6)", "sum(roll(die, count=2))"),
        ("roll(d6)", "roll(die)"),
        ("die", "roll(die)"),
        ("random(1, 6)", "random(1..6)"),
        ("8 * players", "player_count"),
        ("me.hand.size", "len(me.hand)"),
        ("sum(me.hand.points)", "sum(x.points for x in me.hand)"),
        ("count(gem in me.hand)", "count(card == gem for card in me.hand)"),
    ],
)
def test_a_number(written, hinted):
    assert_mends("setup: me.gold = %s", written, hinted, "")


@pytest.mark.parametrize(
    ("written", "hinted"),
    [
        ("deck is empty", "len(deck) == 0"),
        ("me.hand is not empty", "len(me.hand) > 0"),
        ("me.hand contains gem", "gem in me.hand"),
        ("hearts in me.hand", "any(card.suit == hearts for card in me.hand)"),
        ("me.gold between 1 and 3", "me.gold in 1..3"),
        ("me.gold == 1 or 2", "me.gold in [1, 2]"),
        ("round > rounds", "turn_count == 5 * player_count"),
        ("after 10 rounds", "turn_count == 10 * player_count"),
    ],
)
def test_a_condition(written, hinted):
    assert_mends("end:\n  when: %s", written, hinted, "")


@pytest.mark.parametrize(
    ("around", "written", "hinted", "mended"),
    [
        ("dice: {die: %s}", "d8", "1..8", ""),
        ("dice: {die: %s}", "8", "1..8", ""),
        ("dice: {die: %s}", "1-8", "1..8", ""),
        ("setup: me.gold = me.%s", "gold * 10%", "gold * 10 / 100", ""),
        ("end: {rank: %s}", "most gold", "me.gold", ""),
        ("end: {%s}", "winner: me", "rank: me.points", "rank: me.gold"),
        ("decks: {deck: {cards: {gem: {%s}}}}", "text: Take another turn!", "doc", "doc: Take another turn!"),
        ("decks: {deck: {cards: {gem: {%s}}}}", "text: Shiny", "doc", "doc: Shiny"),
        ("state: {game: {table: {start: {%s: 1}}}}", "Big Gem", "big_gem", "gem"),
        ("decks: {d: {cards: %s}}", "[1, 2]", "card: {for: {n: 1..9}}", "{card: {for: {n: 1..9}}}"),
        ("boards: {b: {grid: %s}}", "3x4", "[3, 4]", ""),
        ("state: {Suit: {price: {type: int, start: %s}}}", "worth", "self.worth", ""),
        ("turn: {phases: {shop: {before: %s, do: pass}}}", "roll", "spin", ""),
    ],
)
def test_a_key(around, written, hinted, mended):
    assert_mends(around, written, hinted, mended)


def test_an_attribute_that_is_meant_to_change():
    setup, state = "setup: hearts.worth += 1\n", "Suit: {worth: {type: int, start: self.first_worth}}"
    assert f"`{state}`" in errors(setup)[0].hint
    assert f"`{state}`" in errors("state: {Suit: {worth: int}}")[0].hint
    assert errors(f"{setup}kinds: {{Suit: {{hearts: {{worth: null, first_worth: 2}}}}}}\nstate: {{{state}}}") == []


def test_code_that_never_runs_gets_the_same_hints():
    assert "`end turn`" in errors("setup: |\n  if false: end_turn()")[0].hint
