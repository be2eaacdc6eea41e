"""Places in a rules file, and what there is to say about them."""

from rulekit.diagnostics.diagnostic import Diagnostic, Problem, Reporter, RulesError, related_to, span_of, with_related
from rulekit.diagnostics.span import Source, Span
from rulekit.diagnostics.wording import closest, did_you_mean, listing, printable, slip_for

__all__ = [
    "Diagnostic",
    "Problem",
    "Reporter",
    "RulesError",
    "Source",
    "Span",
    "closest",
    "did_you_mean",
    "listing",
    "printable",
    "related_to",
    "slip_for",
    "span_of",
    "with_related",
]
