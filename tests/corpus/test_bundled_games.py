import pytest
from corpus.agreement import Comparison
from support import library

from rulekit.engine.rules import Rules, Setting


@pytest.mark.parametrize("name", library(variants=False))
def test_all_ways_to_play_a_bundled_game_agree(name, monkeypatch):
    monkeypatch.delenv("RULEKIT_CFLAGS")  # as users build it
    comparison = Comparison(Rules(Setting(name), "native"))
    comparison.play(2)
    assert comparison.faults == []
    assert comparison.guesses or not comparison.program.has_secrets
