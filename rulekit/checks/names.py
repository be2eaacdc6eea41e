"""Unknown names in code that the compiler never gets to, such as a function that nothing calls."""

import re
from collections.abc import Collection

from rulekit.checks.evidence import Evidence, Piece
from rulekit.checks.mentions import Mention
from rulekit.compiler.builtins import BUILT_INS
from rulekit.compiler.lower.names import BUILT_IN_VALUES
from rulekit.diagnostics import Reporter, did_you_mean, span_of
from rulekit.model import Model

_ATTRIBUTES = ("out", "discards", "in_play", "cards")
# Looking for a near name is slow, and nobody reads further than this.
_MOST_COMPARISONS = 100_000


def check_names(model: Model, evidence: Evidence, reporter: Reporter) -> None:
    """Without types, a name passes if it means anything at all in its place."""
    if evidence.damaged:
        return
    known = {
        "value": evidence.values | BUILT_IN_VALUES.keys(),
        "attribute": evidence.attributes.union(_ATTRIBUTES),
        "function": {*model.functions, *BUILT_INS},
    }
    # A number that was not tried could make a board longer, and so give it more spaces.
    may_grow = any(not param.listed for param in model.params.values())
    families = {_family(name) for name in evidence.attributes} if may_grow else set()
    faulty = {
        (span_of(found).source, span_of(found).start) for found in reporter.diagnostics if found.severity == "error"
    }
    comparisons = 0
    for piece, mention in evidence.unchecked():
        text, span = mention.name.text, mention.name.span
        if text in known[mention.role] or text in evidence.broken or (span.source, span.start) in faulty:
            continue
        if _family(text) in families and text[-1].isdigit():
            continue
        if mention.role == "function" and text == "base" and piece.code.base:
            continue
        comparisons += len(known[mention.role])
        _report(piece, mention, known[mention.role] if comparisons < _MOST_COMPARISONS else (), reporter)


def _family(name: str) -> str:
    return re.sub("[0-9]+", "0", name)


def _report(piece: Piece, mention: Mention, known: Collection[str], reporter: Reporter) -> None:
    text, span, names = mention.name.text, mention.name.span, sorted(known)
    if mention.role == "function":
        hint = did_you_mean(text, names, "Declare it under `functions`.")
        reporter.report(span, "E204", f"unknown function `{text}`", hint)
    elif mention.role == "attribute":
        reporter.report(span, "E203", f"nothing has `{text}`", did_you_mean(text, names, "Declare it under `state`."))
    else:
        otherwise = f"Declare it under `state`, or make it here with `let {text} = ...`."
        hint = did_you_mean(text, [*sorted(piece.locals), *names], otherwise)
        reporter.report(span, "E201", f"unknown name `{text}`", hint)
