"""The library as a whole: `rulekit games` finds each kind of game, and the manual lists them all."""

import json
import re

import pytest
from support import ROOT, cli

from rulekit.cli.commands import games as listing
from rulekit.cli.output import Failure
from rulekit.document import bundled_games


@pytest.fixture(scope="module")
def games():
    return json.loads(cli("games", "--json").stdout)["games"]


def found(games, *words):
    return [game["name"] for game in listing.matching(games, list(words))]


def test_every_game_has_mechanics_scenarios_and_a_row_in_the_manual(games):
    own = [game for game in games if not game["extends"]]
    rows = re.findall(r"^\| \[?`(\w+)`", (ROOT / "docs/games.md").read_text(encoding="utf-8"), re.MULTILINE)
    assert len(own) >= 50 and sorted(rows) == sorted(game["name"] for game in own)
    assert [game["name"] for game in own if not game["mechanics"]] == []
    assert [game["name"] for game in own if not bundled_games()[game["name"]].with_suffix(".test.yaml").exists()] == []


@pytest.mark.parametrize(
    ("words", "name"),
    [
        (["draughts"], "checkers"),
        (["sowing"], "oware"),
        (["Trick taking", "bidding", "teams"], "spades"),
        (["rummy"], "gin_rummy"),
        (["side pots"], "holdem"),
        (["patience"], "klondike"),
        (["draft"], "picnic"),
        (["auction"], "estate_sale"),
        (["tile-laying"], "canals"),
        (["area", "control"], "provinces"),
        (["connection"], "hex"),
        (["roll and write"], "allotments"),
        (["worker placement"], "homestead"),
        (["cooperative"], "blight"),
        (["deck-building", "reactions"], "freeport"),
        (["hidden movement"], "fox_hunt"),
    ],
)
def test_a_kind_of_game_is_found(games, words, name):
    assert name in found(games, *words)


def test_whole_words_and_mechanics_come_first(games):
    assert found(games, "go") == ["go", "go_fish"]
    assert found(games, "chess") == ["chess"]
    assert "hearts" not in found(games, "trick-taking", "teams")


@pytest.mark.parametrize(
    ("words", "message"),
    [(["aution"], "Did you mean `auction`?"), (["?"], "The mechanics are"), (["sowing", "poker"], "Try fewer")],
)
def test_a_search_that_finds_nothing_says_what_to_try(games, words, message):
    with pytest.raises(Failure, match=re.escape(message)):
        found(games, *words)


def test_a_search_prints_what_each_game_is_about():
    printed = cli("games", "sowing").stdout
    assert "\noware " in printed and "twelve houses" in printed and "chess" not in printed
