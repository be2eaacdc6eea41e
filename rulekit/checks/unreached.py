"""Mistakes in code that the lowering never gets to, such as a function that nothing calls.

A name that means nothing anywhere is an error. Any other mistake is a warning, since the game still plays.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from rulekit.checks.evidence import Evidence
from rulekit.compiler import Options, compile_model
from rulekit.compiler.builtins import BUILT_INS
from rulekit.compiler.resolve import BUILT_IN_VALUES, Piece, hints
from rulekit.diagnostics import Diagnostic, Reporter, did_you_mean, span_of
from rulekit.language import syntax
from rulekit.model import Model
from rulekit.model.symbols import DECK_FIELDS

# Looking for a near name is slow, and nobody reads further than this.
_MOST_COMPARISONS = 100_000
# The errors that do not depend on where code is called from, or on the ranges of its arguments.
_ABOUT_TYPES = ("E201", "E202", "E203", "E301", "E302", "E303")


def check_names(model: Model, evidence: Evidence, reporter: Reporter) -> None:
    if evidence.damaged:
        return
    values = {*model.params, *model.members, *model.kinds, *(name for owner, name in model.state if not owner)}
    known = {
        "E201": sorted(values | BUILT_IN_VALUES.keys()),
        "E203": sorted(evidence.attributes.union(DECK_FIELDS)),
        "E204": sorted({*model.functions, *BUILT_INS}),
    }
    # A number that was not tried could make a board longer, and so give it more spaces.
    may_grow = any(not param.listed for param in model.params.values())
    families = {_family(name) for name in evidence.attributes} if may_grow else set()
    faulty = {(span_of(one).source, span_of(one).start) for one in reporter.diagnostics if one.severity == "error"}
    comparisons = 0
    for piece in evidence.pieces.values():
        for name, code in _unknown(piece, evidence):
            text, span = name.text, name.span
            if text in evidence.broken or (span.source, span.start) in faulty:
                continue
            if _family(text) in families and text[-1].isdigit():
                continue
            comparisons += len(known[code])
            near = known[code] if comparisons < _MOST_COMPARISONS else []
            if code == "E204":
                message, hint = f"unknown function `{text}`", hints.for_function(text, near)
            elif code == "E203":
                message, hint = f"nothing has `{text}`", did_you_mean(text, near, "Declare it under `state`.")
            else:
                near = [*piece.given, *piece.code.variables, *sorted(piece.outline.declared), *near]
                message, hint = f"unknown name `{text}`", hints.for_name(piece, text, near)
            reporter.report(span, code, message, hint)


def _unknown(piece: Piece, evidence: Evidence) -> Iterator[tuple[syntax.Name, str]]:
    outline = piece.outline
    for name in (*outline.free, *(node.name for node in outline.shifted)):
        # A local outside its block means something, only not here.
        if name not in evidence.bound and name.text not in outline.declared:
            yield name, "E201"
    for node in outline.attributes:
        if node.name.text not in evidence.attributes and node.name.text not in DECK_FIELDS:
            yield node.name, "E203"
    yield from ((call.function, "E204") for call in outline.calls if call.function not in evidence.bound)


def _family(name: str) -> str:
    return re.sub("[0-9]+", "0", name)


def wrong_types(evidence: Evidence) -> Iterator[Diagnostic]:
    """Lowers what no setting ran, and keeps what is wrong with it however it is called."""
    resolved = evidence.resolved[0]
    owners = [piece.owner for piece in resolved.pieces if piece.owner and not evidence.has_run(piece)]
    paths = [edge.condition for edge in resolved.model.edges if edge.condition]
    conditions = {code.span: code for code in paths if not evidence.has_run(resolved.piece(code))}
    if owners or conditions:
        reporter, options = Reporter(), Options(uncalled=(*dict.fromkeys(owners), *conditions.values()))
        compile_model(resolved.model, reporter, options, link=False)
        for found in reporter.diagnostics:
            if found.code in _ABOUT_TYPES:
                yield replace(found, code="W811", message=f"{found.message} (in code that nothing runs yet)")
