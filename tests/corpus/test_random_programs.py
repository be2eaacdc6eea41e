import pytest
from corpus.fuzz import attempt


@pytest.mark.parametrize("first", [0, *(pytest.param(first, marks=pytest.mark.slow) for first in (8, 16))])
def test_random_programs(first):
    ends = [end for seed in range(first, first + 8) for end in attempt(seed, "interpreter")]
    assert "games checked: ends" in ends


@pytest.mark.parametrize("seed", [100, 102, pytest.param(104, marks=pytest.mark.slow)])
def test_random_programs_on_both_back_ends(seed, quick_builds):
    assert "played on the native back end" in attempt(seed, "native")
