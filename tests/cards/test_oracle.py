"""Generated card programs do what the oracle does. `benchmarks/card_oracle.py` runs many more."""

import pytest
from cards.comparison import Comparison
from cards.programs import RulesFile


@pytest.mark.parametrize(
    "seed", [*range(8), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(8, 14)), 100157]
)
def test_odds_secrets_and_guesses_agree_with_the_oracle(seed):
    assert Comparison(RulesFile(seed)).run().situations


@pytest.mark.parametrize("seed", [0, 2, pytest.param(1, marks=pytest.mark.slow)])
def test_with_clues_the_guesses_are_exactly_the_oracles_worlds(seed):
    assert Comparison(RulesFile(seed, clues=True)).run().situations


@pytest.mark.parametrize("backend", ["native"])
def test_native_code_agrees_too(backend):
    assert Comparison(RulesFile(30), backend).run().situations
