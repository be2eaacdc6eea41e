import pytest
from corpus.fuzz import attempt


@pytest.mark.parametrize("first", range(0, 24, 8))
def test_random_programs(first):
    ends = [end for seed in range(first, first + 8) for end in attempt(seed, "interpreter")]
    assert "games checked: ends" in ends


@pytest.mark.parametrize("seed", [100, 102, 104])
def test_random_programs_on_both_back_ends(seed, quick_builds):
    assert "played on the native back end" in attempt(seed, "native")
