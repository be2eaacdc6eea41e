"""All that is asked of one chunk."""

from corpus.agreement import Comparison
from corpus.chunks import assert_marked, diagnostics_of, rules_of
from corpus.scripts import Script

from rulekit.backends.native import Native
from rulekit.backends.native.emit.module import Build


def check(chunk, backend="native", claims=False):
    """With `claims`, native code also checks every range that the compiler and the optimiser rely on."""
    assert_marked(chunk.errors, diagnostics_of(chunk.text, chunk.file))
    if not chunk.is_valid:
        return
    rules = rules_of(chunk.text, backend, chunk.file)
    if claims:
        rules.backend = Native(rules.program, Build(checked=True))
    comparison = Comparison(rules)
    rows = comparison.play(chunk.games)
    assert_marked(chunk.faults, comparison.faults + Script(rules).run(chunk.steps))
    false_claims = rules.backend.claims()[1] if claims else []
    assert not false_claims, f"a value is outside its range in {false_claims}"
    if backend != "interpreter" and chunk.steps:
        Script(rules_of(chunk.text, "interpreter", chunk.file)).run(chunk.steps)
    wrong = []
    for column, name in enumerate(rules.program.counter_names, 2):
        counts = [row[column] for row in rows]
        if name in chunk.expectations and (min(counts) < 0 or not any(counts)):
            wrong.append(f"{chunk.expectations[name]} {'does not hold' if any(counts) else 'is never reached'}")
    assert not wrong, "\n".join(wrong)
