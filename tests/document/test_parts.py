"""`include`."""

import pytest
from document.reading import data, read
from support import game_from

from rulekit.document import diff, dump
from rulekit.document.files import bundled_parts

MARKET = """\
rulekit: 1
name: Market
params: {price: 3}
decks: {wares: {cards: {fish: 2}}}
state: {Player: {gold: int}}
functions: {buy: me.gold -= price}
setup: me.gold = 5
"""
HEAD = "rulekit: 1\ninclude: [market.yaml]\n"


def test_a_game_adds_a_category_of_any_name_to_the_score_of_its_part():
    game = data(HEAD + "end: {score: {hand: 1}}", market=MARKET + "end: {score: {gold: me.gold}}")
    assert list(game["end"]["score"]) == ["gold", "hand"]


def test_a_game_adds_to_its_part():
    text = (
        HEAD
        + "params: {price: 4}\ndecks: {wares: {cards: {figs: 1}}}\nsetup: base()\nstate: {Player: {gold: {start: 1}}}"
    )
    game = data(text, market=MARKET)
    assert (game["name"], game["params"]["price"], list(game["decks"]["wares"]["cards"])) == (
        "g",
        {"default": "4"},
        ["fish", "figs"],
    )
    document = read(text, market=MARKET)[0]
    assert diff(document) == "" and "include" not in dump(document) and "me.gold = 5" in dump(document)


@pytest.mark.parametrize(
    ("text", "other", "name"),
    [
        (HEAD + "functions: {buy(n): pass}", "", "buy"),
        (HEAD + "state: {Player: {gold: 0..9}}", "", "gold"),
        (HEAD + "setup: pass", "", "setup"),
        ("rulekit: 1\ninclude: [market.yaml, other.yaml]", "params: {price: 1}", "price"),
        (HEAD + "extends: other.yaml", "decks: {wares: {cards: [figs]}}", "wares"),
    ],
)
def test_a_name_that_is_defined_twice_shows_both_places(text, other, name):
    (found,) = read(text, market=MARKET, other=f"rulekit: 1\n{other}")[1]
    assert (found.code, found.message) == ("E065", f"`{name}` is defined twice")
    assert {found.file, found._related[0][1].source.name} > {"market.yaml"}


def test_a_variant_may_replace_what_a_part_gave_its_base():
    text = "rulekit: 1\nextends: base.yaml\ninclude: market.yaml\nfunctions: {buy: pass}"
    assert data(text, base=HEAD, market=MARKET)["functions"] == {"buy": {"do": "pass"}}


def test_a_part_that_two_parts_share_is_merged_once():
    game = data("rulekit: 1\ninclude: [a.yaml, b.yaml]", a=HEAD, b=HEAD + "setup: base()", market=MARKET)
    assert game["setup"] == "base()"


@pytest.mark.parametrize(
    ("market", "words"),
    [("include: g.yaml", "circle"), ("extends: pig", "cannot extend"), ("include: a.txt", "no part")],
)
def test_what_cannot_be_included(market, words):
    (found,) = read(HEAD, market=f"rulekit: 1\n{market}")[1]
    assert (found.code, found.file) == ("E064", "market.yaml") and words in found.message


def test_the_bundled_parts_have_their_cards():
    sizes = {"standard_deck": ("pack", 52), "piquet_deck": ("pack", 32), "double_six": ("boneyard", 28)}
    assert sizes.keys() == bundled_parts().keys()
    for part, (deck, size) in sizes.items():
        game = game_from(f"include: {part}\nturn: win(me)\nmetrics: {{size: len({deck})}}")
        assert game.start(1).result.metrics["size"] == size
