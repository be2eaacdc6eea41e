"""Bots that were saved in format 1 must open, and play the same, in every later version. Never edit one in bots1/."""

from pathlib import Path

import pytest

import rulekit

FOLDER = Path(__file__).with_name("bots1")


@pytest.mark.parametrize(
    ("game", "bot", "wins"),
    [("purse", "purse", 424), ("climb", "climb", 270), ("climb", "climb_searching", 371), ("bluff", "bluff", 340)],
)
def test_a_saved_bot_plays_the_same_games(game, bot, wins):
    rules = rulekit.load(FOLDER / f"{game}.yaml", backend="native")
    found = rulekit.simulate(rules, 500, 1, bots=[FOLDER / f"{bot}.bot", "random"], jobs=1)
    assert found["seats"][0]["wins"] == wins
