"""Diagnostics for programs: plain JSON, and SARIF 2.1.0 for code scanning."""

import os
from collections import Counter
from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path
from typing import Any
from urllib.parse import quote

from rulekit.diagnostics import explain
from rulekit.diagnostics.diagnostic import Diagnostic, related_to, span_of
from rulekit.diagnostics.span import Span

_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
_LONGEST_DESCRIPTION = 1024


def as_json(diagnostic: Diagnostic) -> dict[str, Any]:
    keys = ("code", "severity", "message", "hint", "file", "line", "column")
    return {key: getattr(diagnostic, key) for key in keys}


def as_sarif(diagnostics: Iterable[Diagnostic]) -> dict[str, Any]:
    """One run. Files under the working folder get paths relative to it, which is what GitHub needs."""
    found = list(diagnostics)
    rules = {diagnostic.code: diagnostic for diagnostic in found}
    codes = sorted(rules)
    seen: Counter[str] = Counter()
    results = []
    for diagnostic in found:
        fingerprint = _fingerprint(diagnostic)
        seen[fingerprint] += 1
        results.append(_result(diagnostic, codes.index(diagnostic.code), f"{fingerprint}:{seen[fingerprint]}"))
    driver = {"name": "rulekit", "rules": [_rule(code, rules[code].severity) for code in codes]}
    run = {"tool": {"driver": driver}, "columnKind": "unicodeCodePoints", "results": results}
    return {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}


def _message(text: str) -> dict[str, str]:
    """In SARIF, single braces mark placeholders."""
    return {"text": text.replace("{", "{{").replace("}", "}}")}


def _rule(code: str, severity: str) -> dict[str, Any]:
    try:
        page = explain.page(code)
        title, text = page.title, " ".join(page.text.split()) or page.title
    except KeyError:
        title = text = f"rulekit {severity} {code}"
    # Doubling the braces adds a character for each, which must fit too.
    room = _LONGEST_DESCRIPTION - text.count("{") - text.count("}")
    return {
        "id": code,
        "shortDescription": _message(title),
        "fullDescription": _message(text[:room]),
        "help": _message(f"{text}\n\nMore: rulekit explain {code}"),
        "defaultConfiguration": {"level": severity},
    }


def _result(diagnostic: Diagnostic, rule: int, fingerprint: str) -> dict[str, Any]:
    result = {
        "ruleId": diagnostic.code,
        "ruleIndex": rule,
        "level": diagnostic.severity,
        "message": _message(f"{diagnostic.message}. {diagnostic.hint}".rstrip()),
        "locations": [_location(span_of(diagnostic))],
        "partialFingerprints": {"rulekitLine/v1": fingerprint},
    }
    if related_to(diagnostic):
        result["relatedLocations"] = [
            {"id": number, "message": _message(label or "related"), **_location(span)}
            for number, (label, span) in enumerate(related_to(diagnostic), 1)
        ]
    return result


def _fingerprint(diagnostic: Diagnostic) -> str:
    """Stays the same when lines are added above, or the line is indented anew."""
    line = span_of(diagnostic).source.line(diagnostic.line).strip()
    return sha256(f"{diagnostic.code} {line}".encode(errors="replace")).hexdigest()[:16]


def _location(span: Span) -> dict[str, Any]:
    end_line, end_column = span.source.locate(max(span.start, span.end))
    region = {"startLine": span.line, "startColumn": span.column, "endLine": end_line, "endColumn": end_column}
    return {"physicalLocation": {"artifactLocation": {"uri": _uri(span.source.name)}, "region": region}}


def _uri(name: str) -> str:
    path, here = Path(os.path.realpath(name)), Path.cwd().resolve()
    if not path.is_relative_to(here):
        return path.as_uri()
    return quote(os.fsencode(path.relative_to(here).as_posix()))
