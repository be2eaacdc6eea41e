"""Rules too long to keep as files: each limit of the compiler, and shapes of code that could make it slow."""

import pytest
from corpus.chunks import Chunk, diagnostics_of
from corpus.conformance import check

from rulekit.compiler import pipeline
from rulekit.compiler.link import program
from rulekit.compiler.lower import context

pytestmark = pytest.mark.usefixtures("quick_builds")

STATE = "state: {game: {x: int, one: {type: int, start: 1}}}\n"


def codes(text):
    return [found.code for found in diagnostics_of(f"rulekit: 1\n{STATE}{text}")]


def chain(length, body, last="x += 1"):
    """Functions f0, f1, ..., in each of which `next` is the one after it."""
    lines = [f"  f{place}(n): |\n    {body.replace('next', f'f{place + 1}')}\n" for place in range(length)]
    return f"functions:\n{''.join(lines)}  f{length}(n): |\n    {last}\n"


def holds(functions, *lines):
    flow = "".join(f"  {line}\n" for line in lines)
    check(Chunk("g.yaml", f"# Large.\ngames: 1\n{STATE}{functions}flow: |\n{flow}"), "native")


def test_a_chain_of_calls_has_a_limit():
    holds(chain(62, "x += 1\n    next(n)"), "f0(0)", "expect x == 63")
    assert codes(chain(70, "x += 1\n    next(n)") + "flow: f0(0)") == ["E533"]


def test_the_number_of_statements_has_a_limit(monkeypatch):
    for module in (context, pipeline, program):
        monkeypatch.setattr(module, "MOST_STATEMENTS", 500)
    assert codes("flow: |\n" + "  x = 1\n" * 100) == []
    assert codes("flow: |\n" + "  x = 1\n" * 600) == ["E532"]


def test_calls_that_double_do_not_double_the_code():
    assert codes(chain(40, "max(next(n), next(n + 1))", "n") + "flow: x = f0(0)") == []


def test_copies_of_one_line_functions_do_not_multiply():
    assert codes(chain(3, " + ".join(["next(n)"] * 70), "one") + "flow: x = f0(0)") == []


@pytest.mark.slow
def test_deep_and_long_code():
    nested = [f"{'  ' * depth}{'if one == 1' if depth % 2 else 'repeat one'}:" for depth in range(44)]
    lines = [*nested, "  " * 44 + "x += 1", "expect x == 1", f"expect {' + '.join(['one'] * 300)} == 300"]
    lines += [f"expect {' and '.join(f'one != {n}' for n in range(2, 300))}"]
    lines += [f"expect {'sum([n for n in [' * 12}one{']])' * 12} == 1"]
    lines += [f"expect ({' else '.join(f'{n} if one * 60 == {n}' for n in range(70))} else -1) == 60"]
    lines += [f"{'elif' if n else 'if'} one * 150 == {n}: x = {n}" for n in range(200)]
    holds("", *lines, "expect x == 150")
