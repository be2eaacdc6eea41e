import pytest
from corpus.chunks import Chunk, all_chunks
from corpus.conformance import check

from rulekit.document.loading import no_collections


@pytest.mark.parametrize("chunk", all_chunks(), ids=str)
def test_chunk(chunk, quick_builds):
    with no_collections():  # a million events would be searched for cycles again and again
        check(chunk)


@pytest.mark.slow
@pytest.mark.parametrize("chunk", all_chunks(), ids=str)
def test_every_value_lies_in_its_range(chunk, monkeypatch):
    monkeypatch.setenv("RULEKIT_CFLAGS", "-O0")
    check(chunk, claims=True)


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("expect x == 1", "does not hold"),
        ("if x == 1:\n    expect true", "is never reached"),
        ("x = true", "E301"),
        ('x = 1  # error: E301 "needs"', "missing"),
        ("x = 1 / x", "E602"),
        ('x = 1  # fault: E602 "zero"', "missing"),
        ('x = 1 / x  # fault: E602 "other words"', "missing"),
        ("choose go\nsteps:\n  - options: stay", "found 'go'"),
    ],
)
def test_the_runner_notices(line, complaint):
    chunk = Chunk("g.yaml", f"# Wrong.\nstate: {{game: {{x: int}}}}\nflow: |\n  {line}\n")
    with pytest.raises(AssertionError, match=complaint):
        check(chunk, "interpreter")
